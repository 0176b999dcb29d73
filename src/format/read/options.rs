//! [`ReadOptions`], and the steps from an input to a pattern.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use super::layers::PackedLayers;
use super::loaded::Loaded;
use super::packed_runs::PackedRuns;
use super::parsed::{MEMORY_ALLOWANCE, Parsed};
#[cfg(doc)]
use crate::ErrorKind;
use crate::base::budget::Budget;
use crate::cells::quadtree::Quadtree;
use crate::format::detect::alphabet::LiveSymbol;
use crate::format::detect::choice::{self, Hints};
use crate::format::detect::headers::{find_header, read_head};
use crate::format::io::gzip;
use crate::format::io::input::{CHUNK_BYTES, Input};
use crate::format::io::text::Text;
use crate::format::kind::Format;
use crate::format::{life105, life106, macrocell, mcell, raster, rle};
use crate::simulation::Pattern;
use crate::{Limits, Progress, Result, Rule};

/// How to read a pattern into a [`Board`](crate::Board), a [`Simulation`](crate::Simulation) or a
/// [`History`](crate::History).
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
    hints: Hints,
    rule: Option<Rule>,
    is_strict: bool,
    clips: bool,
    has_walls: bool,
}

/// A pattern that has passed every check, and is still to be built.
struct Checked {
    runs: PackedRuns,
    layers: Option<PackedLayers>,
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
        self.hints.format = Some(format);
        self
    }

    /// Reads a picture or an array with this character as its live cells, and the one other symbol as
    /// its dead cells. Two characters, such as `██` or `[]`, mean that every cell is two characters wide.
    /// In an array, the symbol may also be a whole value such as `255` or `true`.
    ///
    /// An input with a header ignores it. There is a warning if it does not occur. Reading fails with
    /// [`ErrorKind::InvalidArgument`] if the symbol is empty, or has a character with another meaning:
    /// a separator, a quote, a bracket, `$`, `!`, `/` or `>`.
    ///
    /// ```
    /// use sparse_life::Board;
    /// use sparse_life::format::ReadOptions;
    ///
    /// let read = |symbol, text| ReadOptions::new().with_live_symbol(symbol).parse::<Board>(text);
    /// assert_eq!(read("o", "xox")?.pattern(), &Board::from([(1, 0)]));
    /// assert_eq!(read("##", "..##..")?.pattern(), &Board::from([(1, 0)]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    #[must_use]
    pub fn with_live_symbol(mut self, symbol: &str) -> ReadOptions {
        self.hints.live_symbol = Some(symbol.into());
        self
    }

    /// Ignores the first `count` lines of the input. Errors and warnings still count them.
    ///
    /// ```
    /// use sparse_life::Board;
    /// use sparse_life::format::ReadOptions;
    ///
    /// let loaded = ReadOptions::new().with_skipped_lines(1).parse::<Board>("0 0\n4 5")?;
    /// assert_eq!(loaded.pattern(), &Board::from([(4, 5)]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    #[must_use]
    pub fn with_skipped_lines(mut self, count: u64) -> ReadOptions {
        self.hints.skipped_lines = count;
        self
    }

    /// Reads the input as if it named this rule. Its own may then be one that is not supported.
    #[must_use]
    pub fn with_rule(mut self, rule: Rule) -> ReadOptions {
        self.rule = Some(rule);
        self
    }

    /// Makes every [`Warning`](crate::format::Warning) an error of the kind [`ErrorKind::Parse`], and RLE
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
    /// The rule gets a bounded plane of that size, and the cells move onto it. A rule that has a grid
    /// already keeps it, with its walls or its joined edges, and the rectangle is then that whole grid. A
    /// torus with an unbounded side is an error. An input with no size and no cells gets no walls.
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

    /// Reads a file. [`WriteOptions::save`](crate::format::WriteOptions::save) has an example.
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
        let budget = &mut Budget::new(self.limits).with_watch(&mut watch);
        let checked = self.check_file(path, P::HAS_LAYERS, budget);
        self.build(checked, budget)
            .map_err(|error| error.in_file(path))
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
        let budget = &mut Budget::new(self.limits);
        self.build(self.check(&mut input, P::HAS_LAYERS, budget), budget)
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
        self.build(self.check(&mut input, P::HAS_LAYERS, budget), budget)
    }

    /// Builds the pattern. This is the only step of reading that depends on the pattern's type.
    fn build<P: Pattern>(
        &self,
        checked: Result<(Checked, Loaded<()>)>,
        budget: &mut Budget,
    ) -> Result<Loaded<P>> {
        let (checked, loaded) = checked?;
        let mut pattern = match checked.tree {
            Some(tree) => P::from_tree(tree, self.limits, budget)?,
            None => P::from_source(&checked.runs, checked.runs.count(), self.limits, budget)?,
        };
        pattern.set_rule_and_generation(checked.rule, checked.generation)?;
        if let Some(layers) = &checked.layers {
            pattern.add_layers(layers.sources(), budget)?;
        }
        Ok(loaded.with_pattern(pattern))
    }

    fn check_file(
        &self,
        path: &Path,
        has_layers: bool,
        budget: &mut Budget,
    ) -> Result<(Checked, Loaded<()>)> {
        let mut file = File::open(path)?;
        budget.progress.total = file.metadata().map_or(0, |metadata| metadata.len());
        self.check(&mut file, has_layers, budget)
    }

    /// Parses the whole input and applies the options. Leaves in `budget` the memory that remains
    /// for building the pattern.
    fn check(
        &self,
        input: &mut dyn Read,
        has_layers: bool,
        budget: &mut Budget,
    ) -> Result<(Checked, Loaded<()>)> {
        // Both the input and the parser poll, so they share the budget.
        let budget = RefCell::new(budget);
        let poll = |bytes: usize| {
            let mut budget = budget.borrow_mut();
            budget.progress.done += bytes as u64;
            Ok(budget.poll()?)
        };
        let mut parsed = Parsed::new(self.limits, self.rule, &poll);
        (parsed.is_strict, parsed.has_walls) = (self.is_strict, self.has_walls);
        parsed.layers = has_layers.then(PackedLayers::default);
        let format = self.parse_input(Input::new(input, &poll), &mut parsed)?;
        parsed.warn_of_losses(format);
        if let Some(warning) = parsed.warnings.first().filter(|_| self.is_strict) {
            return Err(warning.to_error());
        }

        parsed.enclose_cells();
        let rule = if self.has_walls {
            parsed.add_walls()?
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
        // The packed runs stay in memory while the pattern is built from them.
        let of_layers = parsed.layers.as_ref().map_or(0, PackedLayers::memory);
        let held = (parsed.runs.memory() + of_layers).saturating_sub(MEMORY_ALLOWANCE);
        let mut budget = budget.borrow_mut();
        budget.memory = budget.memory.saturating_sub(held);

        let checked = Checked {
            runs: parsed.runs,
            layers: parsed.layers,
            tree: parsed.tree,
            rule,
            generation: parsed.generation,
        };
        let loaded = Loaded {
            pattern: (),
            format,
            rect: parsed.rect,
            metadata: parsed.metadata,
            warnings: parsed.warnings,
        };
        Ok((checked, loaded))
    }

    /// Decompresses the input, detects its format, and runs that format's parser.
    fn parse_input(&self, mut input: Input<'_>, parsed: &mut Parsed) -> Result<Format> {
        let hints = &self.hints;
        LiveSymbol::of(hints.live_symbol.as_deref(), "")?;
        if input.peek()?.starts_with(&gzip::MAGIC) {
            input = gzip::decompress(input, parsed)?;
        }
        if matches!(hints.format, None | Some(Format::Pbm))
            && hints.skipped_lines == 0
            && raster::read_raw_pbm(&mut input, parsed)?
        {
            return Ok(Format::Pbm);
        }
        let text = &mut Text::new(input, self.limits.memory());
        text.skip_lines(hints.skipped_lines)?;
        let is_whole = read_head(text)?;
        let format = match find_header(text, hints.format, parsed)? {
            Some(format) => {
                match format {
                    Format::Rle => rle::read(text, parsed)?,
                    Format::Macrocell => macrocell::read(text, parsed)?,
                    Format::Life105 => life105::read(text, parsed)?,
                    Format::MCell => mcell::read(text, parsed)?,
                    _ => life106::read(text, parsed)?,
                }
                format
            }
            None => choice::read(text, is_whole, hints, parsed)?,
        };
        for line in text.rest(CHUNK_BYTES)? {
            parsed.warn_if_more_pattern(line, line.text);
        }
        Ok(format)
    }
}
