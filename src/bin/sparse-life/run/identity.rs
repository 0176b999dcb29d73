//! A run's checkpoint: a pattern file whose comments say which run it belongs to.

use std::io::Write;
use std::path::Path;

use sparse_life::format::{Format, Metadata, ReadOptions, WriteOptions};
use sparse_life::{Engine, Limits, Simulation};

use crate::shared::checkpoint::Checkpoint;
use crate::shared::failure::Outcome;

/// All that decides a run's result. The engine, the threads and the memory cap do not.
pub struct Identity {
    input: String,
    settings: String,
}

impl Identity {
    pub fn new(input_digest: &str, settings: &str) -> Identity {
        Identity {
            input: format!("input {input_digest}"),
            settings: settings.into(),
        }
    }

    pub fn write(&self, simulation: &Simulation, file: &mut dyn Write) -> sparse_life::Result<()> {
        // Those two would have to build a tree, for which there may be no room.
        let suits_a_tree = !matches!(simulation.active_engine(), Engine::Sparse | Engine::Tiles)
            || simulation.population() > simulation.limits().live_cells().into();
        let metadata = Metadata::new()
            .with_name("Checkpoint of sparse-life run")
            .with_comment(&self.input)
            .with_comment(&self.settings);
        let options = WriteOptions::new()
            .with_format(if suits_a_tree {
                Format::Macrocell
            } else {
                Format::Rle
            })
            .with_metadata(metadata);
        options.write(simulation, file).map(drop)
    }

    /// Reads `path`, the file of `checkpoint`, and refuses it if it is another run's.
    pub fn load(
        &self,
        path: &Path,
        limits: Limits,
        checkpoint: &Checkpoint,
    ) -> Outcome<Simulation> {
        let loaded = ReadOptions::new()
            .with_limits(limits)
            .with_strict(true)
            .load(path)?;
        let (simulation, metadata) = loaded.into_parts();
        // A long comment may have been wrapped.
        let squeezed = |text: &str| text.replace(' ', "");
        let comments = squeezed(&metadata.comments().concat());
        match comments.strip_prefix(&squeezed(&self.input)) {
            Some(settings) if settings == squeezed(&self.settings) => Ok(simulation),
            Some(_) => Err(checkpoint.refuse("other settings")),
            None => Err(checkpoint.refuse("another input")),
        }
    }
}
