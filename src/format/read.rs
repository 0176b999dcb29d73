//! The long form of reading.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use super::detect::detect;
use super::input::{CHUNK, Input};
use super::kind::Format;
use super::loaded::Loaded;
use super::packed_runs::PackedRuns;
use super::parsed::{ALLOWANCE, Parsed, no_pattern};
use super::text::Text;
use super::{apgcode, dblife, grid, gzip, life105, life106, macrocell, mcell, rle};
#[cfg(doc)]
use crate::ErrorKind;
use crate::base::budget::Budget;
use crate::cells::quadtree::Quadtree;
use crate::simulation::Pattern;
use crate::{Limits, Progress, Result, Rule};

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
    is_strict: bool,
    clips: bool,
    has_walls: bool,
}

/// A pattern that has passed every check, and is still to be built.
struct Checked {
    runs: PackedRuns,
    tree: Option<Quadtree>,
    rule: Rule,
    generation: u64,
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

    /// Reads the input as this format, whatever it looks like. That settles an input which could
    /// mean two things.
    ///
    /// ```
    /// use sparse_life::Board;
    /// use sparse_life::format::{Format, ReadOptions};
    ///
    /// let read = |format| ReadOptions::new().with_format(format).parse::<Board>("0,1\n1,1");
    /// assert_eq!(read(Format::Life106)?.pattern(), &Board::from([(0, 1), (1, 1)]));
    /// assert_eq!(read(Format::Csv)?.pattern(), &Board::from([(1, 0), (0, 1), (1, 1)]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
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

    /// Makes every [`Warning`](super::Warning) an error of the kind [`ErrorKind::Parse`], and RLE
    /// that lacks its `!` too.
    ///
    /// ```
    /// use sparse_life::Board;
    /// use sparse_life::format::ReadOptions;
    ///
    /// let strict = ReadOptions::new().with_strict(true);
    /// assert!(strict.parse::<Board>("x = 3, y = 3\nbo$2bo$3o!").is_ok());
    /// assert!(strict.parse::<Board>("x = 3, y = 3\nbo$2bo$o").is_err());
    /// ```
    #[must_use]
    pub fn with_strict(mut self, is_strict: bool) -> ReadOptions {
        self.is_strict = is_strict;
        self
    }

    /// Drops the live cells outside a bounded rule's grid, as Golly does. Otherwise they are an error.
    ///
    /// ```
    /// use sparse_life::Board;
    /// use sparse_life::format::ReadOptions;
    ///
    /// let text = "x = 9, y = 1, rule = B3/S23:T4,4\n9o!";
    /// assert!(text.parse::<Board>().is_err());
    /// assert_eq!(ReadOptions::new().with_clip(true).parse::<Board>(text)?.pattern().population(), 4);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    #[must_use]
    pub fn with_clip(mut self, clips: bool) -> ReadOptions {
        self.clips = clips;
        self
    }

    /// Puts dead walls around the input's own [rectangle](Loaded::rect), or else around its live cells.
    ///
    /// The rule gets a bounded plane of that size, and the cells move onto it. A rule that has walls
    /// already keeps them, and one whose edges are joined is an error.
    ///
    /// ```
    /// use sparse_life::Board;
    /// use sparse_life::format::{Format, ReadOptions, WriteOptions};
    ///
    /// let loaded = ReadOptions::new().with_walls(true).parse::<Board>("[[1,1,1],[0,0,0]]")?;
    /// let json = WriteOptions::new().with_format(Format::Json).with_rect(loaded.rect().unwrap());
    /// let mut board = loaded.into_pattern();
    /// board.step()?;
    /// assert_eq!(board.rule().to_string(), "B3/S23:P3,2");
    /// assert_eq!(json.to_text(&board)?, "[[0,1,0],[0,1,0]]\n");
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    #[must_use]
    pub fn with_walls(mut self, has_walls: bool) -> ReadOptions {
        self.has_walls = has_walls;
        self
    }

    /// Reads a file. [`WriteOptions::save`](super::WriteOptions::save) has an example.
    ///
    /// # Errors
    /// As [`read`](Self::read), with the path in the error.
    pub fn load<P: Pattern>(&self, path: impl AsRef<Path>) -> Result<Loaded<P>> {
        self.load_with(path, |_| ControlFlow::Continue(()))
    }

    /// As [`read_with`](Self::read_with), which has an example, from a file. The progress has the
    /// file's size as its total.
    ///
    /// # Errors
    /// As [`read_with`](Self::read_with), with the path in the error.
    pub fn load_with<P: Pattern>(
        &self,
        path: impl AsRef<Path>,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Loaded<P>> {
        let path = path.as_ref();
        let mut load = || {
            let mut file = File::open(path)?;
            let budget = &mut Budget::new(self.limits).with_watch(&mut watch);
            budget.progress.total = file.metadata().map_or(0, |metadata| metadata.len());
            self.read_within(&mut file, budget)
        };
        load().map_err(|error| error.in_file(path))
    }

    /// Reads a string. [`ReadOptions`] has an example.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn parse<P: Pattern>(&self, text: &str) -> Result<Loaded<P>> {
        self.read(text.as_bytes())
    }

    /// Reads from `input`, which needs no buffer of its own. [`read_with`](Self::read_with) has an
    /// example.
    ///
    /// # Errors
    /// If reading fails, the input is not a valid pattern, its rule is not supported, it is past
    /// one of the limits, or a live cell lies outside the plane or the rule's grid.
    pub fn read<P: Pattern>(&self, mut input: impl Read) -> Result<Loaded<P>> {
        self.read_within(&mut input, &mut Budget::new(self.limits))
    }

    /// As [`read`](Self::read), but calls `watch` every few milliseconds with the bytes read so far,
    /// and stops if it breaks. The progress has a total of 0, since that is not known.
    ///
    /// ```
    /// use std::io;
    /// use std::ops::ControlFlow;
    ///
    /// use sparse_life::format::ReadOptions;
    /// use sparse_life::{Board, ErrorKind};
    ///
    /// let endless = io::repeat(b'b');
    /// let outcome = ReadOptions::new().read_with::<Board>(endless, |progress| match progress.done() {
    ///     ..1_000_000 => ControlFlow::Continue(()),
    ///     _ => ControlFlow::Break(()),
    /// });
    /// assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    /// ```
    ///
    /// # Errors
    /// As [`read`](Self::read), or [`ErrorKind::Cancelled`].
    pub fn read_with<P: Pattern>(
        &self,
        mut input: impl Read,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Loaded<P>> {
        let budget = &mut Budget::new(self.limits).with_watch(&mut watch);
        self.read_within(&mut input, budget)
    }

    fn read_within<P: Pattern>(
        &self,
        input: &mut dyn Read,
        budget: &mut Budget,
    ) -> Result<Loaded<P>> {
        let loaded = self.check(input, budget)?;
        let Checked { runs, tree, .. } = loaded.pattern;
        // The runs are held until the pattern is whole.
        budget.memory = (budget.memory).saturating_sub(runs.memory().saturating_sub(ALLOWANCE));
        let mut pattern = match tree {
            Some(tree) => P::from_tree(tree, self.limits, budget)?,
            None => P::from_source(&runs, runs.count(), self.limits, budget)?,
        };
        pattern.set_rule_and_generation(loaded.pattern.rule, loaded.pattern.generation)?;
        Ok(Loaded {
            pattern,
            format: loaded.format,
            rect: loaded.rect,
            metadata: loaded.metadata,
            warnings: loaded.warnings,
        })
    }

    fn check(&self, input: &mut dyn Read, budget: &mut Budget) -> Result<Loaded<Checked>> {
        // The input polls between chunks, and a parser within a long line.
        let budget = RefCell::new(budget);
        let poll = |bytes: usize| {
            let mut budget = budget.borrow_mut();
            budget.progress.done += bytes as u64;
            Ok(budget.poll()?)
        };
        let mut parsed = Parsed::new(self.limits, self.rule, &poll);
        parsed.is_strict = self.is_strict;
        let format = self.parse_input(Input::new(input, &poll), &mut parsed)?;
        if let Some(warning) = parsed.warnings.first().filter(|_| self.is_strict) {
            return Err(warning.to_error());
        }

        parsed.enclose_cells();
        let rule = if self.has_walls {
            parsed.wall_in()?
        } else {
            parsed.rule()
        };
        if let Some(grid) = rule.grid()
            && let Some(bounds) = parsed.bounds()
            && !grid.encloses(bounds)
        {
            if self.clips {
                parsed.clip(grid, &mut budget.borrow_mut())?;
            } else {
                parsed.check_grid(rule)?;
            }
        }
        Ok(Loaded {
            pattern: Checked {
                runs: parsed.runs,
                tree: parsed.tree,
                rule,
                generation: parsed.generation,
            },
            format,
            rect: parsed.rect,
            metadata: parsed.metadata,
            warnings: parsed.warnings,
        })
    }

    fn parse_input(&self, mut input: Input<'_>, parsed: &mut Parsed) -> Result<Format> {
        if input.start()?.starts_with(&gzip::MAGIC) {
            input = gzip::decompress(input, parsed)?;
        }
        if matches!(self.format, None | Some(Format::Pbm))
            && grid::read_raw_pbm(&mut input, parsed)?
        {
            return Ok(Format::Pbm);
        }
        let text = &mut Text::new(input, self.limits.memory());
        let mut format = detect(text, self.format, parsed)?;
        match format {
            Format::Rle => rle::read(text, parsed)?,
            Format::Macrocell => macrocell::read(text, parsed)?,
            Format::Plaintext | Format::Csv => format = grid::read_rows(text, self.format, parsed)?,
            Format::Json => grid::read_brackets(text, self.format, parsed)?,
            Format::Pbm => grid::read_pbm(text, parsed)?,
            Format::Life105 => life105::read(text, parsed)?,
            Format::Life106 => life106::read(text, parsed)?,
            Format::MCell => mcell::read(text, parsed)?,
            Format::DbLife => dblife::read(text, parsed)?,
            Format::Apgcode => read_apgcode(text, parsed)?,
        }
        for line in text.rest(CHUNK)? {
            parsed.pass_over(line, line.text);
        }
        Ok(format)
    }
}

fn read_apgcode(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let mut object = None;
    while let Some(line) = text.next_line()? {
        match line.text {
            "" => {}
            comment if comment.starts_with('#') => life105::read_hash_line(line, parsed)?,
            extra if object.is_some() => {
                return Err(line.error(extra, "expected nothing after the apgcode"));
            }
            code => {
                let decoded = apgcode::decode(code, &parsed.limits);
                object = Some(decoded.map_err(|error| line.locate(code, error))?);
            }
        }
    }
    let mut cells = object.ok_or_else(no_pattern)?.into_iter();
    cells.try_for_each(|(x, y)| parsed.add_bits(x.into(), y.into(), 1))
}
