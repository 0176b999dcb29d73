//! Which run a file belongs to. A checkpoint is a pattern file that says so in its comments. A result
//! must be the same file however it was reached, so it says so in a label outside its contents.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::UNIX_EPOCH;

use sha2::{Digest, Sha256};
use sparse_life::format::{Format, Metadata, ReadOptions, WriteOptions};
use sparse_life::{Engine, Limits};

use crate::shared::checkpoint::Checkpoint;
use crate::shared::failure::CliResult;
use crate::shared::input::{InputArgs, Opened};
use crate::shared::pattern::AnyPattern;
use crate::shared::system;

/// The input and the settings that determine a run's result. The engine, the threads and the memory
/// cap are left out, because they do not affect it.
pub struct RunIdentity {
    input: String,
    settings: String,
}

impl RunIdentity {
    pub fn new(input_digest: &str, settings: &str) -> RunIdentity {
        RunIdentity {
            input: format!("input {input_digest}"),
            settings: settings.into(),
        }
    }

    pub fn write(&self, pattern: &AnyPattern, file: &mut dyn Write) -> sparse_life::Result<()> {
        let simulation = pattern.simulation();
        // Writing macrocell from the hash set or the tiles builds a quadtree, which may not fit
        // under the memory cap. They use RLE, unless it would have too many cells to load again.
        let use_macrocell = !matches!(simulation.active_engine(), Engine::Sparse | Engine::Tiles)
            || simulation.population() > simulation.limits().live_cells().into();
        let metadata = Metadata::new()
            .with_name("Checkpoint of sparse-life run")
            .with_comment(&self.input)
            .with_comment(&self.settings);
        let options = WriteOptions::new()
            .with_format(pattern.lossless_format(if use_macrocell {
                Format::Macrocell
            } else {
                Format::Rle
            }))
            .with_metadata(metadata);
        pattern.write(&options, file).map(drop)
    }

    /// Labels the file at `path` as this run's finished result in `format`, if the system can.
    pub fn label_result(&self, path: &Path, format: Format) {
        if let Ok(file) = File::open(path)
            && let Some(label) = self.label_for(&file, format)
        {
            system::set_label(&file, &label);
        }
    }

    /// Whether the file at `path` was labelled as this run's result, and has not changed since.
    pub fn has_result(&self, path: &Path, format: Format) -> bool {
        File::open(path).is_ok_and(|file| {
            system::label_of(&file)
                .is_some_and(|label| Some(label) == self.label_for(&file, format))
        })
    }

    fn label_for(&self, file: &File, format: Format) -> Option<[u8; 32]> {
        let (RunIdentity { input, settings }, found) = (self, file.metadata().ok()?);
        let modified = found.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        let (length, time) = (found.len(), modified.as_nanos());
        Some(Sha256::digest(format!("{input} {settings} {format} {length} {time}")).into())
    }

    /// Reads `path`, the file of `checkpoint`, and refuses it if it is another run's.
    pub fn load(
        &self,
        path: &Path,
        input: &InputArgs,
        limits: Limits,
        checkpoint: &Checkpoint,
    ) -> CliResult<AnyPattern> {
        let options = ReadOptions::new().with_limits(limits).with_strict(true);
        let Opened {
            pattern, metadata, ..
        } = input.load_saved(path, options)?;
        // Compare without spaces, because the writer may have wrapped a long comment.
        let without_spaces = |text: &str| text.replace(' ', "");
        let comments = without_spaces(&metadata.comments().concat());
        match comments.strip_prefix(&without_spaces(&self.input)) {
            Some(settings) if settings == without_spaces(&self.settings) => Ok(pattern),
            Some(_) => Err(checkpoint.refuse("other settings")),
            None => Err(checkpoint.refuse("another input")),
        }
    }
}
