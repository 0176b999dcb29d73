//! Saving the pattern when the user presses `s`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use sparse_life::format::WriteOptions;

use crate::shared::failure::CliResult;
use crate::shared::output;
use crate::shared::pattern::AnyPattern;

/// More live cells than this make megabytes of RLE, so they are saved as macrocell, unless
/// there is a history, which only RLE holds.
const MAX_RLE_POPULATION: u128 = 1 << 22;

pub struct Saver {
    path: Option<PathBuf>,
    options: WriteOptions,
}

impl Saver {
    /// Refuses a name under which nothing could be saved.
    pub fn check(path: &Path) -> CliResult {
        output::pattern_format(path)?;
        output::check_destination(path)
    }

    /// Without a `path`, each save makes a new file.
    pub fn new(path: Option<PathBuf>, options: WriteOptions) -> Saver {
        Saver { path, options }
    }

    /// Saves the pattern unless `poll` cancels, and returns a message for the user.
    pub fn save(
        &self,
        pattern: &AnyPattern,
        poll: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> CliResult<String> {
        let path = self.path.clone().unwrap_or_else(|| unused_name(pattern));
        let options = (self.options.clone()).with_format(output::pattern_format(&path)?);
        let warnings = output::save_pattern(pattern, &options, &path, poll)?;
        let warning_text: String = warnings
            .iter()
            .map(|warning| format!("; {warning}"))
            .collect();
        Ok(format!("saved {}{warning_text}", path.display()))
    }
}

/// A file name for the current generation that is not in use yet.
fn unused_name(pattern: &AnyPattern) -> PathBuf {
    let is_large = pattern.simulation().population() > MAX_RLE_POPULATION;
    let ending = if is_large && pattern.history().is_none() {
        "mc"
    } else {
        "rle"
    };
    let stem = format!("generation-{}", pattern.generation());
    let (mut path, mut copy) = (PathBuf::from(format!("{stem}.{ending}")), 1);
    while path.symlink_metadata().is_ok() {
        copy += 1;
        path = format!("{stem}-{copy}.{ending}").into();
    }
    path
}
