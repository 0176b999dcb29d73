//! Results go to standard output or a file, and all else to standard error. Unlike `println!`, none
//! of this panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{self, Path};

use serde::Serialize;
use sparse_life::format::{AtomicFile, Warning};

use super::failure::{Failure, Outcome};
use super::stream::Stream;
use super::{interrupt, system, text};

/// Standard output, locked and unbuffered.
pub fn stdout() -> impl Write {
    Stream::new(io::stdout().lock())
}

/// Prints a result and ends its line.
pub fn print(result: impl Display) -> Outcome {
    Ok(stdout().write_all(format!("{result}\n").as_bytes())?)
}

/// Prints a result as one line of JSON.
pub fn print_json(result: &impl Serialize) -> Outcome {
    let json = serde_json::to_string(result).map_err(io::Error::from)?;
    print(text::printable_json(&json))
}

/// Prints a line that is not a result, with any control characters escaped.
pub fn note(message: impl Display) {
    let line = text::printable(message) + "\n";
    // There is nowhere left to report a failure.
    let _ = Stream::new(io::stderr().lock()).write_all(line.as_bytes());
}

/// Prints the warnings about a file.
pub fn warn(file: impl Display, warnings: &[Warning]) {
    for warning in warnings {
        note(format_args!("warning: {file}: {warning}"));
    }
}

/// Refuses a file that cannot be written, before any time is spent on its contents.
pub fn check_destination(path: &Path) -> Outcome {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let reason = match folder {
        Some(folder) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
        _ if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) => {
            "this is a folder".to_owned()
        }
        // Opening a pipe would wait for its reader, and closing it would send that away.
        _ if is_special(path) => return Ok(()),
        _ => {
            let tried = create(path)?.write_all(b"\n");
            return tried.map_err(|error| Failure::from(error).about(path.display()));
        }
    };
    Err(Failure::Refused(reason).about(path.display()))
}

/// Whether `path` is a pipe or a device.
pub fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
}

/// Replaces `path` by what `fill` writes, whole or not at all, even if a signal ends the program.
pub fn save<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> sparse_life::Result<T>,
) -> Outcome<T> {
    save_or_fail(path, |file| Ok(fill(file)?))
}

/// As [`save`], for a `fill` that does more than call the library.
pub fn save_or_fail<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Outcome<T>) -> Outcome<T> {
    let complete = |mut file: AtomicFile| {
        let result = fill(&mut file).map_err(|failure| failure.about(path.display()))?;
        file.commit()?;
        Ok(result)
    };
    match is_special(path) {
        // A pipe may block for ever, and has no temporary file to remove.
        true => interrupt::catching(false, || complete(AtomicFile::create(path)?)),
        false => complete(create(path)?),
    }
}

/// Starts a file that a signal will not leave behind.
fn create(path: &Path) -> Outcome<AtomicFile> {
    interrupt::catching(true, || {
        let file = AtomicFile::create(path)?;
        system::set_temporary(file.temporary_path());
        Ok(file)
    })
}
