//! Where the resulting pattern goes, and in what format.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use sparse_life::format::{Format, Metadata, ReadOptions, WriteOptions};
use sparse_life::{ByteSize, ErrorKind, Limits, Simulation};

use super::failure::{CliResult, Failure};
use super::input::Opened;
use super::output;
use super::pattern::AnyPattern;

/// The memory for reading an old output while an interrupted run still holds its own pattern.
const MEMORY_TO_COMPARE: ByteSize = ByteSize::mib(2);

#[derive(clap::Args)]
pub struct Destination {
    #[arg(short, long, value_name = "OUT", help = output_help())]
    output: Option<PathBuf>,

    #[arg(long, requires = "output", value_parser = parse_format, help = format_help())]
    format: Option<Format>,
}

impl Destination {
    pub fn file(&self) -> Option<&Path> {
        (self.output.as_deref()).filter(|&path| path != Path::new("-"))
    }

    pub fn is_stdout(&self) -> bool {
        self.output.is_some() && self.file().is_none()
    }

    pub fn format(&self) -> CliResult<Format> {
        match (self.format, self.file()) {
            (Some(format), _) => Ok(format),
            (None, Some(path)) => output::pattern_format(path),
            (None, None) => Ok(Format::Rle),
        }
    }

    /// Refuses an unknown format, and `-o -` beside an option that prints to standard output too.
    pub fn check(&self, printing_option: Option<&str>) -> CliResult {
        self.format()?;
        match printing_option.filter(|_| self.is_stdout()) {
            Some(option) => Err(Failure::Usage(format!(
                "-o - and {option} cannot share standard output"
            ))),
            None => Ok(()),
        }
    }

    /// The output file, if it is a regular one.
    pub fn regular_file(&self) -> Option<&Path> {
        self.file().filter(|path| !output::is_special(path))
    }

    /// Whether the output file already holds a pattern that is later than `generation`, or one that
    /// might be: its format has no generation, or it is too large to read now.
    pub fn may_be_later_than(&self, generation: u64) -> bool {
        let Some(path) = self.regular_file().filter(|path| path.exists()) else {
            return false;
        };
        let limits = Limits::default().with_memory(MEMORY_TO_COMPARE);
        match ReadOptions::new()
            .with_limits(limits)
            .load::<Simulation>(path)
        {
            Ok(old) => !keeps_everything(old.format()) || old.pattern().generation() > generation,
            Err(error) => error.kind() != ErrorKind::Parse,
        }
    }

    /// The options for writing the result of running `opened`.
    pub fn options(&self, opened: &Opened<AnyPattern>) -> CliResult<WriteOptions> {
        let options = opened.write_options().with_format(self.format()?);
        Ok(match self.is_stdout() && io::stdout().is_terminal() {
            true => options.with_metadata(escaped(&opened.metadata)),
            false => options,
        })
    }

    pub fn save(
        &self,
        pattern: &AnyPattern,
        options: &WriteOptions,
        mut poll: fn() -> ControlFlow<()>,
    ) -> CliResult {
        if let Some(path) = self.file() {
            let warnings = output::save_pattern(pattern, options, path, &mut poll)?;
            output::warn(path.display(), &warnings);
        } else if self.is_stdout() {
            let warnings = pattern.write_with(options, &mut output::stdout(), &mut poll)?;
            output::warn("standard output", &warnings);
        }
        Ok(())
    }
}

/// Whether a file in `format` keeps the pattern's generation, position and rule.
pub fn keeps_everything(format: Format) -> bool {
    matches!(format, Format::Rle | Format::Macrocell)
}

fn output_help() -> String {
    let endings = output::writable_formats(".", "or");
    format!("Save the result as {endings}, perhaps with .gz; or - to print it")
}

fn format_help() -> String {
    let names = output::writable_formats("", "or");
    format!(
        "The output's format, whatever its name: {names} [default: that of its ending, or rle for -]"
    )
}

fn parse_format(text: &str) -> Result<Format, String> {
    match text.parse::<Format>() {
        Ok(format) if format.is_writable() => Ok(format),
        _ => {
            let names = output::writable_formats("", "and");
            Err(format!("the formats that can be written are {names}"))
        }
    }
}

/// A copy of `metadata` that is safe to print on a terminal.
fn escaped(metadata: &Metadata) -> Metadata {
    let mut escaped = Metadata::new();
    if let Some(name) = metadata.name() {
        escaped = escaped.with_name(output::printable(name));
    }
    if let Some(author) = metadata.author() {
        escaped = escaped.with_author(output::printable(author));
    }
    for comment in metadata.comments() {
        escaped = escaped.with_comment(output::printable(comment));
    }
    escaped
}
