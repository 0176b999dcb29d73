//! The long form of reading.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::cell_log::Piece;
use super::contents::Contents;
use super::detect::{detect, no_pattern};
use super::text::Text;
use super::{
    Format, Metadata, Pattern, Warning, apgcode, gzip, life105, life106, macrocell, plaintext, rle,
};
use crate::budget::Budget;
use crate::{Error, Limits, Result, Rule};

/// How to read a pattern into a [`Board`](crate::Board) or a [`Simulation`](crate::Simulation).
///
/// The format, the compression and the encoding are recognised by content.
///
/// ```
/// use sparse_life::format::{ReadOptions, WarningKind};
/// use sparse_life::{Limits, Simulation};
///
/// let options = ReadOptions::new().with_limits(Limits::default().with_live_cells(1000));
/// assert!(options.parse::<Simulation>("1001o!").is_err());
///
/// let loaded = options.parse::<Simulation>("x = 3, y = 3\nbo$2bo")?;
/// assert_eq!(loaded.warnings()[0].kind(), WarningKind::Truncated);
/// assert_eq!(loaded.into_pattern().population(), 2);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    limits: Limits,
    format: Option<Format>,
    rule: Option<Rule>,
}

impl ReadOptions {
    /// The default limits, any format, and the input's own rule.
    pub fn new() -> ReadOptions {
        ReadOptions::default()
    }

    /// Reads under these limits, which a `Simulation` then keeps.
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> ReadOptions {
        self.limits = limits;
        self
    }

    /// Reads the input as this format, whatever it looks like.
    #[must_use]
    pub fn with_format(mut self, format: Format) -> ReadOptions {
        self.format = Some(format);
        self
    }

    /// Reads the input as if it named this rule. Its own may then be one that is not supported.
    #[must_use]
    pub fn with_rule(mut self, rule: Rule) -> ReadOptions {
        self.rule = Some(rule);
        self
    }

    /// Reads a file.
    ///
    /// # Errors
    /// As [`read`](Self::read), with the path in the error.
    pub fn load<P: Pattern>(&self, path: impl AsRef<Path>) -> Result<Loaded<P>> {
        let path = path.as_ref();
        let file = File::open(path).map_err(Error::from);
        file.and_then(|file| self.read(file))
            .map_err(|error| error.in_file(path))
    }

    /// Reads a string.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn parse<P: Pattern>(&self, text: &str) -> Result<Loaded<P>> {
        self.read(text.as_bytes())
    }

    /// Reads from `input`, which needs no buffer of its own.
    ///
    /// # Errors
    /// If reading fails, the input is not a valid pattern, its rule is not supported, it is past
    /// one of the limits, or a live cell lies outside the plane or the rule's grid.
    pub fn read<P: Pattern>(&self, mut input: impl Read) -> Result<Loaded<P>> {
        let (format, mut contents) = self.gather(&mut input)?;
        let budget = &mut Budget::new(self.limits);
        let mut pattern = match contents.tree.take() {
            Some(tree) => P::from_tree(tree, self.limits, budget)?,
            None => P::from_source(&contents.cells, contents.cells.count(), self.limits, budget)?,
        };
        pattern.set_rule_and_generation(contents.rule(), contents.generation)?;
        Ok(Loaded {
            pattern,
            format,
            metadata: contents.metadata,
            warnings: contents.warnings,
        })
    }

    fn gather(&self, input: &mut dyn Read) -> Result<(Format, Contents)> {
        let mut text = Text::new(gzip::unwrap(input, self.limits.decompressed())?);
        let mut contents = Contents::new(self.limits, self.rule);
        let start = detect(&mut text)?;
        text.start_at(start.line);
        contents.warnings.extend(start.warning);
        let format = self.format.unwrap_or(start.format);
        let read = match format {
            Format::Rle => rle::read,
            Format::Plaintext => plaintext::read,
            Format::Life105 => life105::read,
            Format::Life106 => life106::read,
            Format::Macrocell => macrocell::read,
            Format::Apgcode => read_apgcode,
        };
        read(&mut text, &mut contents)?;
        let spans = contents.cells.pieces().map(Piece::span);
        let ends = spans.flat_map(|run| [(run.first, run.y), (run.last, run.y)]);
        contents.rule().topology().check_cells(ends)?;
        Ok((format, contents))
    }
}

fn read_apgcode(text: &mut Text<'_>, contents: &mut Contents) -> Result<()> {
    let mut object = None;
    while let Some(line) = text.next_line()? {
        match line.text {
            "" => {}
            comment if comment.starts_with('#') => life105::read_hash_line(line, contents)?,
            extra if object.is_some() => {
                return Err(line.error(extra, "expected nothing after the apgcode"));
            }
            code => {
                let decoded = apgcode::decode(code, &contents.limits);
                object = Some(decoded.map_err(|error| line.locate(code, error))?);
            }
        }
    }
    let mut cells = object.ok_or_else(no_pattern)?.into_iter();
    cells.try_for_each(|(x, y)| contents.add_bits(x.into(), y.into(), 1))
}

/// A pattern that was read, with what else its input had to say.
#[derive(Clone, Debug)]
pub struct Loaded<P> {
    pattern: P,
    format: Format,
    metadata: Metadata,
    warnings: Vec<Warning>,
}

impl<P> Loaded<P> {
    /// The cells, the rule and the generation.
    pub fn pattern(&self) -> &P {
        &self.pattern
    }

    /// The format that the input was in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The name, the author and the comments.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// What was doubtful about the input.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Takes the pattern.
    pub fn into_pattern(self) -> P {
        self.pattern
    }

    /// Takes the pattern and its metadata.
    pub fn into_parts(self) -> (P, Metadata) {
        (self.pattern, self.metadata)
    }
}
