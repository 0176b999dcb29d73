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
    /// Save the result as .rle, .cells, .lif or .mc, perhaps with .gz; or - to print it as RLE
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Destination {
    pub fn file(&self) -> Option<&Path> {
        (self.output.as_deref()).filter(|&path| path != Path::new("-"))
    }

    pub fn is_stdout(&self) -> bool {
        self.output.is_some() && self.file().is_none()
    }

    pub fn check(&self) -> Outcome {
        (self.file()).map_or(Ok(()), |path| pattern_file::format_of(path).map(drop))
    }

    /// How to write what becomes of `opened`.
    pub fn options(&self, opened: &Opened<Simulation>) -> WriteOptions {
        let metadata = match self.is_stdout() && io::stdout().is_terminal() {
            true => printable(&opened.metadata),
            false => opened.metadata.clone(),
        };
        let format = self.file().and_then(Format::from_path);
        (WriteOptions::new().with_metadata(metadata)).with_format(format.unwrap_or(Format::Rle))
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
            let warnings = options.write(simulation, output::stdout())?;
            output::warn("standard output", &warnings);
        }
        Ok(())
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
