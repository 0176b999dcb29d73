//! Where the resulting pattern goes, and in what format.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use sparse_life::Simulation;
use sparse_life::format::{Format, Metadata, WriteOptions};

use crate::shared::failure::Outcome;
use crate::shared::input::Opened;
use crate::shared::{output, pattern_file, text};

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

    pub fn format(&self) -> Outcome<Format> {
        match (self.format, self.file()) {
            (Some(format), _) => Ok(format),
            (None, Some(path)) => pattern_file::format_of(path),
            (None, None) => Ok(Format::Rle),
        }
    }

    /// How to write what becomes of `opened`.
    pub fn options(&self, opened: &Opened) -> Outcome<WriteOptions> {
        let options = pattern_file::options(opened).with_format(self.format()?);
        Ok(match self.is_stdout() && io::stdout().is_terminal() {
            true => options.with_metadata(printable(&opened.metadata)),
            false => options,
        })
    }

    pub fn save(
        &self,
        simulation: &Simulation,
        options: &WriteOptions,
        mut poll: fn() -> ControlFlow<()>,
    ) -> Outcome {
        if let Some(path) = self.file() {
            let warnings = pattern_file::save(simulation, options, path, &mut poll)?;
            output::warn(path.display(), &warnings);
        } else if self.is_stdout() {
            let warnings = options.write_with(simulation, output::stdout(), |_| poll())?;
            output::warn("standard output", &warnings);
        }
        Ok(())
    }
}

fn output_help() -> String {
    let endings = pattern_file::writable_formats(".", "or");
    format!("Save the result as {endings}, perhaps with .gz; or - to print it")
}

fn format_help() -> String {
    let names = pattern_file::writable_formats("", "or");
    format!(
        "The output's format, whatever its name: {names} [default: that of its ending, or rle for -]"
    )
}

fn parse_format(text: &str) -> Result<Format, String> {
    match text.parse::<Format>() {
        Ok(format) if format.is_writable() => Ok(format),
        _ => {
            let names = pattern_file::writable_formats("", "and");
            Err(format!("the formats that can be written are {names}"))
        }
    }
}

fn printable(metadata: &Metadata) -> Metadata {
    let [names, authors] =
        [metadata.name(), metadata.author()].map(|line| line.into_iter().map(text::printable));
    let comments = metadata.comments().iter().map(text::printable);
    let named = names.fold(Metadata::new(), Metadata::with_name);
    let credited = authors.fold(named, Metadata::with_author);
    comments.fold(credited, Metadata::with_comment)
}
