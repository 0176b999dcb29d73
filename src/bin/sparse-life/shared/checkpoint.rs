//! Saving a long job at intervals, so that it can be resumed.

use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sparse_life::format::AtomicFile;

use super::failure::{CliResult, Failure};
use super::{count, output};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(600);

/// To `#[command(flatten)]` into the arguments of a subcommand that has an `output`.
#[derive(clap::Args)]
pub struct CheckpointOptions {
    /// Save the work so far as OUT.checkpoint this often [default: 600]
    #[arg(long, value_name = "SECONDS", requires = "output", value_parser = count::parse_seconds, allow_negative_numbers = true)]
    checkpoint: Option<Duration>,

    /// Go on from OUT.checkpoint, keep an OUT that this job has finished, or else start afresh
    #[arg(long, requires = "output")]
    resume: bool,
}

impl CheckpointOptions {
    pub fn resumes(&self) -> bool {
        self.resume
    }

    /// Checks that `output` can be written, and prepares the checkpoint beside it. If `output` is
    /// not a regular file, the checkpoint saves nothing.
    pub fn open(&self, output: Option<&Path>) -> CliResult<Checkpoint> {
        output.map_or(Ok(()), output::check_destination)?;
        let path = output.filter(|path| !output::is_special(path)).map(|path| {
            let mut name = path.as_os_str().to_owned();
            name.push(".checkpoint");
            PathBuf::from(name)
        });
        let is_asked_for = self.resume || self.checkpoint.is_some();
        match &path {
            None if is_asked_for => {
                let reason = "--checkpoint and --resume need -o to name a regular file";
                return Err(Failure::Usage(reason.into()));
            }
            Some(path) if is_asked_for => output::check_destination(path)?,
            _ => {}
        }
        if let (true, Some(output), Some(path)) = (self.resume, output, &path) {
            AtomicFile::remove_leftovers(output);
            AtomicFile::remove_leftovers(path);
        }
        let old = path.as_deref().filter(|path| path.exists());
        if let Some(old) = old.filter(|_| !self.resume) {
            let old = old.display();
            output::note(format_args!(
                "warning: starting afresh, though --resume would go on from {old}"
            ));
        }
        Ok(Checkpoint {
            is_ours: self.resume && old.is_some(),
            path,
            interval: self.checkpoint.unwrap_or(DEFAULT_INTERVAL),
            last_save: Instant::now(),
        })
    }
}

/// The file in which a job keeps its work until the result is saved.
pub struct Checkpoint {
    path: Option<PathBuf>,
    /// Whether this job wrote the file or resumed from it. Otherwise an earlier job left it.
    is_ours: bool,
    interval: Duration,
    last_save: Instant,
}

impl Checkpoint {
    /// This job's checkpoint file. Before the first save, there is one only with `--resume`.
    pub fn to_resume(&self) -> Option<&Path> {
        self.path.as_deref().filter(|_| self.is_ours)
    }

    /// The error for a checkpoint that was made with `what`, such as "other settings".
    pub fn refuse(&self, what: impl Display) -> Failure {
        let path = self.path.as_deref().unwrap_or(Path::new("")).display();
        Failure::Refused(format!(
            "{path}: this checkpoint was made with {what}; repeat the command that made it, or \
             leave out --resume to start afresh"
        ))
    }

    /// Whether the job saves its result to a regular file, and so can have a checkpoint.
    pub fn has_file(&self) -> bool {
        self.path.is_some()
    }

    pub fn is_due(&self) -> bool {
        self.has_file() && self.last_save.elapsed() >= self.interval
    }

    /// Saves during the job. A failure is only a warning, and the job continues.
    pub fn save(&mut self, fill: impl FnOnce(&mut dyn Write) -> sparse_life::Result<()>) {
        self.is_ours |= self.try_to_save(fill).is_some();
        self.last_save = Instant::now();
    }

    /// Saves a job that stopped early, and tells the user how to resume it. An earlier job's file
    /// is not overwritten: it may hold hours of work, while this job ran for less than an interval.
    pub fn save_unfinished(&self, fill: impl FnOnce(&mut dyn Write) -> sparse_life::Result<()>) {
        if let Some(old) = self
            .path
            .as_deref()
            .filter(|path| !self.is_ours && path.exists())
        {
            output::note(format_args!(
                "{} is an earlier job's, and was left alone",
                old.display()
            ));
        } else if let Some(path) = self.try_to_save(fill) {
            let path = path.display();
            output::note(format_args!(
                "the work so far is in {path}; add --resume to go on"
            ));
        }
    }

    /// Removes the file, now that the result is saved.
    pub fn finish(&self) {
        // Ignore a failure: resuming from a leftover checkpoint gives the same result.
        let _ = self.to_resume().map(fs::remove_file);
    }

    fn try_to_save(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> sparse_life::Result<()>,
    ) -> Option<&Path> {
        let path = self.path.as_deref()?;
        let warn = |failure| output::note(format_args!("warning: no checkpoint: {failure}"));
        output::save(path, fill).map_err(warn).ok().map(|()| path)
    }
}

/// Tells the user that a job which stopped early has not replaced its `output`.
pub fn note_output_kept(output: &Path) {
    let output = output.display();
    output::note(format_args!(
        "{output} may hold more of the work, and was left alone"
    ));
}
