//! The pattern that a subcommand works on.

use std::io;
use std::path::{Path, PathBuf};

use sparse_life::format::{Loaded, Pattern, ReadOptions};
use sparse_life::{Limits, Rule};

use super::failure::{Failure, Outcome};
use super::output;

/// The arguments `FILE` and `--rule`, to `#[command(flatten)]` into a subcommand's own.
#[derive(clap::Args)]
pub struct Input {
    /// The pattern, or - for standard input: RLE, plaintext, Life 1.05 or 1.06, macrocell or an
    /// apgcode, gzipped or not
    file: PathBuf,

    /// Use this rule in place of the file's, such as B36/S23 or B3/S23:T100,100
    // Text, because a rule that is not supported is a refusal and not wrong usage.
    #[arg(long)]
    rule: Option<String>,
}

impl Input {
    /// Reads the pattern and prints any warnings.
    pub fn load<P: Pattern>(&self, limits: Limits) -> Outcome<Loaded<P>> {
        let mut options = ReadOptions::new().with_limits(limits);
        if let Some(rule) = &self.rule {
            let refuse = |error| Failure::Refused(format!("--rule: {error}"));
            options = options.with_rule(rule.parse::<Rule>().map_err(refuse)?);
        }
        let (name, loaded) = if self.file == Path::new("-") {
            let name = Path::new("standard input");
            let refuse = |error| Failure::Refused(format!("{}: {error}", name.display()));
            (name, options.read(io::stdin().lock()).map_err(refuse)?)
        } else {
            (self.file.as_path(), options.load(&self.file)?)
        };
        output::warn(name, loaded.warnings());
        Ok(loaded)
    }
}
