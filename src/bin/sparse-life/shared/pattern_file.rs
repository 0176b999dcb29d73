//! Saving a pattern under a name that the user gave.

use std::ops::ControlFlow;
use std::path::Path;

use sparse_life::Simulation;
use sparse_life::format::{Format, Warning, WriteOptions};

use super::failure::{Failure, Outcome};
use super::input::Opened;
use super::output;

/// The endings of the writable formats as a list in prose, such as `.rle, .mc or .cells`.
pub fn writable_formats(prefix: &str, conjunction: &str) -> String {
    let mut endings: Vec<String> = Format::endings()
        .map(|ending| format!("{prefix}{ending}"))
        .collect();
    let last = endings.pop().unwrap_or_default();
    format!("{} {conjunction} {last}", endings.join(", "))
}

/// The format that the ending of `path` names.
pub fn format_of(path: &Path) -> Outcome<Format> {
    Format::from_path(path).ok_or_else(|| {
        Failure::Usage(format!(
            "{}: the ending must be {}, perhaps with .gz",
            path.display(),
            writable_formats(".", "or")
        ))
    })
}

/// Options that keep what came with `opened`.
pub fn options(opened: &Opened) -> WriteOptions {
    let options = WriteOptions::new().with_metadata(opened.metadata.clone());
    opened
        .walled
        .into_iter()
        .fold(options, WriteOptions::with_rect)
}

/// Saves in the format of `options`, compressed if `path` ends in `.gz`, until `poll` breaks.
pub fn save(
    simulation: &Simulation,
    options: &WriteOptions,
    path: &Path,
    poll: &mut dyn FnMut() -> ControlFlow<()>,
) -> Outcome<Vec<Warning>> {
    let is_gzip = (path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
    let options = options.clone().with_gzip(is_gzip);
    output::save(path, |file| {
        options.write_with(simulation, file, |_| poll())
    })
}
