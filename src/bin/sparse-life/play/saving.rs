//! The key that saves.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use sparse_life::Simulation;
use sparse_life::format::WriteOptions;

use crate::shared::failure::Outcome;
use crate::shared::{output, pattern_file};

/// More live cells than this make megabytes of RLE, so they are saved as macrocell.
const MOST_CELLS_IN_RLE: u128 = 1 << 22;

pub struct Saver {
    path: Option<PathBuf>,
    options: WriteOptions,
}

impl Saver {
    /// Refuses a name under which nothing could be saved.
    pub fn check(path: &Path) -> Outcome {
        pattern_file::format_of(path)?;
        output::check_destination(path)
    }

    /// Without a `path`, each save makes a new file.
    pub fn new(path: Option<PathBuf>, options: WriteOptions) -> Saver {
        Saver { path, options }
    }

    /// Saves until `poll` breaks, and gives the words to say so.
    pub fn save(
        &self,
        simulation: &Simulation,
        poll: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Outcome<String> {
        let path = self.path.clone().unwrap_or_else(|| new_name(simulation));
        let options = (self.options.clone()).with_format(pattern_file::format_of(&path)?);
        let warnings = pattern_file::save(simulation, &options, &path, poll)?;
        let doubts: String = warnings
            .iter()
            .map(|warning| format!("; {warning}"))
            .collect();
        Ok(format!("saved {}{doubts}", path.display()))
    }
}

fn new_name(simulation: &Simulation) -> PathBuf {
    let ending = if simulation.population() > MOST_CELLS_IN_RLE {
        "mc"
    } else {
        "rle"
    };
    let stem = format!("generation-{}", simulation.generation());
    let (mut path, mut copy) = (PathBuf::from(format!("{stem}.{ending}")), 1);
    while path.symlink_metadata().is_ok() {
        copy += 1;
        path = format!("{stem}-{copy}.{ending}").into();
    }
    path
}
