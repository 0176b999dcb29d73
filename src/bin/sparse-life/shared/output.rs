//! Printing and saving. Results go to standard output or a file, and other messages to standard
//! error. Unlike `println!`, these functions do not panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{self, Path};

use serde::Serialize;
use serde_json::ser::Formatter;
use sparse_life::format::{AtomicFile, Format, Warning, WriteOptions};

use super::failure::{CliResult, Failure};
use super::pattern::AnyPattern;
use super::stream::Stream;
use super::{interrupt, system};

/// Standard output, locked and unbuffered.
pub fn stdout() -> impl Write {
    Stream::new(io::stdout().lock())
}

/// Prints a result and ends its line.
pub fn print(result: impl Display) -> CliResult {
    print_with(&|out| writeln!(out, "{result}"))
}

/// Prints a result as one line of JSON.
pub fn print_json(result: &impl Serialize) -> CliResult {
    print_with(&|out| write_json(out, result))
}

/// Prints what `write` writes, as it comes. The whole text of a result may not fit in memory.
pub fn print_with(write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> CliResult {
    let mut out = BufWriter::new(stdout());
    write(&mut out)?;
    Ok(out.flush()?)
}

/// Writes a result as one line of JSON.
pub fn write_json(out: &mut dyn Write, result: &impl Serialize) -> io::Result<()> {
    result.serialize(&mut serde_json::Serializer::with_formatter(
        &mut *out,
        PrintableJson,
    ))?;
    out.write_all(b"\n")
}

/// Compact JSON, in which the control characters that JSON allows in a string are escaped too.
struct PrintableJson;

impl Formatter for PrintableJson {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        out.write_all(escape(text, |c| format!("\\u{:04x}", u32::from(c))).as_bytes())
    }
}

/// Prints a line that is not a result, with any control characters escaped.
pub fn note(message: impl Display) {
    let line = printable(message) + "\n";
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
pub fn check_destination(path: &Path) -> CliResult {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let reason = match folder {
        Some(folder) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
        _ if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) => {
            "this is a folder".to_owned()
        }
        // Do not test a pipe: opening it waits for a reader, who then sees end of file.
        _ if path.exists() && !path.is_file() => return Ok(()),
        // A descriptor may be closed or read-only. An empty write shows that, and changes nothing.
        _ if is_special(path) => {
            let tried = AtomicFile::create(path)?.write(&[]).map(drop);
            return tried.map_err(|error| Failure::from(error).about(path.display()));
        }
        _ => {
            let tried = create(path)?.write_all(b"\n");
            return tried.map_err(|error| Failure::from(error).about(path.display()));
        }
    };
    Err(Failure::Refused(reason).about(path.display()))
}

/// Whether `path` is a pipe, a device or an open descriptor, all of which are written directly.
pub fn is_special(path: &Path) -> bool {
    AtomicFile::is_written_directly(path)
}

/// Atomically replaces `path` with what `fill` writes, even if a signal ends the program.
pub fn save<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> sparse_life::Result<T>,
) -> CliResult<T> {
    save_or_fail(path, |file| Ok(fill(file)?))
}

/// As [`save`], for a `fill` that returns the command's own errors.
pub fn save_or_fail<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> CliResult<T>,
) -> CliResult<T> {
    let complete = |mut file: AtomicFile| {
        let result = fill(&mut file).map_err(|failure| failure.about(path.display()))?;
        file.commit()?;
        Ok(result)
    };
    match is_special(path) {
        // A pipe may block for ever and needs no clean-up, so let a signal quit at once.
        true => interrupt::catching(false, || complete(AtomicFile::create(path)?)),
        false => complete(create(path)?),
    }
}

/// Creates an atomic file, and registers its temporary file for the signal handler to remove.
fn create(path: &Path) -> CliResult<AtomicFile> {
    interrupt::catching(true, || {
        let file = AtomicFile::create(path)?;
        system::set_temporary(file.temporary_path());
        Ok(file)
    })
}

/// Joins two or more `items` as in `a, b or c`.
pub fn prose_list(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    format!("{} {conjunction} {last}", items.join(", "))
}

/// The endings of the writable formats as a list in prose, such as `.rle, .mc or .cells`.
pub fn writable_formats(prefix: &str, conjunction: &str) -> String {
    let endings = Format::writable_endings().map(|ending| format!("{prefix}{ending}"));
    prose_list(endings.collect(), conjunction)
}

/// The format that the extension of `path` names.
pub fn pattern_format(path: &Path) -> CliResult<Format> {
    Format::from_path(path).ok_or_else(|| {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let hint = match ending.to_str() {
            Some("png" | "svg" | "gif") => "; to draw a picture, use `sparse-life render`",
            _ => "",
        };
        Failure::Usage(format!(
            "{}: the ending must be {}, perhaps with .gz{hint}",
            path.display(),
            writable_formats(".", "or")
        ))
    })
}

/// Saves in the format of `options`, compressed if `path` ends in `.gz`, unless `poll` cancels.
pub fn save_pattern(
    pattern: &AnyPattern,
    options: &WriteOptions,
    path: &Path,
    poll: &mut dyn FnMut() -> ControlFlow<()>,
) -> CliResult<Vec<Warning>> {
    let is_gzip = (path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
    let options = options.clone().with_gzip(is_gzip);
    save(path, |file| pattern.write_with(&options, file, poll))
}

/// Makes untrusted `text` safe for a terminal, by writing control characters and line breaks as
/// escapes such as `\u{1b}`.
pub fn printable(text: impl Display) -> String {
    escape(&text.to_string(), |c| c.escape_default().to_string())
}

fn escape(text: &str, spell: fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        // Unicode's bidirectional controls can make a terminal reorder the text after them.
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match character.is_control() || reorders {
            true => escaped += &spell(character),
            false => escaped.push(character),
        }
    }
    escaped
}
