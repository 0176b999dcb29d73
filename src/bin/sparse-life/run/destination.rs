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
    /// Save the result as .rle, .cells, .lif, .mc, .json, .csv or .pbm, perhaps with .gz; or - to
    /// print it
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// The output's format, whatever its name: rle, cells, lif, mc, json, csv or pbm [default: that
    /// of its ending, or rle for -]
    #[arg(long, requires = "output", value_parser = parse_format)]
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
    pub fn options(&self, opened: &Opened<Simulation>) -> Outcome<WriteOptions> {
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

fn parse_format(text: &str) -> Result<Format, &'static str> {
    (text
        .parse()
        .ok()
        .filter(|format: &Format| format.is_writable()))
    .ok_or("the formats that can be written are rle, cells, lif, mc, json, csv and pbm")
}

fn printable(metadata: &Metadata) -> Metadata {
    let [names, authors] =
        [metadata.name(), metadata.author()].map(|line| line.into_iter().map(text::printable));
    let comments = metadata.comments().iter().map(text::printable);
    let named = names.fold(Metadata::new(), Metadata::with_name);
    let credited = authors.fold(named, Metadata::with_author);
    comments.fold(credited, Metadata::with_comment)
}
