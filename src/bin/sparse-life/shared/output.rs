//! Results go to standard output and all else to standard error. Unlike `println!`, none of this
//! panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use sparse_life::format::Warning;

use super::failure::{Failure, Outcome};

/// Prints a result and ends its line.
pub fn print(result: impl Display) -> Outcome {
    let mut out = io::BufWriter::new(io::stdout().lock());
    writeln!(out, "{result}")?;
    Ok(out.flush()?)
}

/// Prints a result as one line of JSON.
pub fn print_json(result: &impl Serialize) -> Outcome {
    print(serde_json::to_string(result).map_err(io::Error::from)?)
}

/// Prints a line that is not a result.
pub fn note(message: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Prints the warnings about a file.
pub fn warn(file: &Path, warnings: &[Warning]) {
    for warning in warnings {
        note(format_args!("warning: {}: {warning}", file.display()));
    }
}

/// Refuses a file that plainly cannot be written, before any time is spent on its contents.
pub fn check_destination(path: &Path) -> Outcome {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let reason = match folder {
        Some(folder) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
        _ if path.is_dir() => "this is a folder".to_owned(),
        _ => return Ok(()),
    };
    Err(Failure::Refused(format!("{}: {reason}", path.display())))
}
