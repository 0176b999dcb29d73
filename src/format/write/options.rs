//! [`WriteOptions`], and the checks and warnings that come before a pattern is written.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use super::document::Document;
use crate::base::budget::{Budget, Watch};
use crate::cells::Cells;
use crate::cells::block::Edit;
use crate::cells::quadtree::Quadtree;
use crate::format::io::output::Output;
use crate::format::io::{atomic, gzip};
use crate::format::kind::Format;
use crate::format::metadata::Metadata;
use crate::format::read::layers::{check_count, outside_grid};
use crate::format::read::parsed::MEMORY_ALLOWANCE;
use crate::format::warning::{Warning, WarningKind, refused_as_strict};
use crate::format::{life106, macrocell, raster, rle};
use crate::simulation::Pattern;
use crate::{Error, ErrorKind, Limits, Progress, Rect, Result, Rule};

/// How to write a [`Board`](crate::Board), a [`Simulation`](crate::Simulation) or a
/// [`History`](crate::History).
///
/// ```
/// use sparse_life::Board;
/// use sparse_life::format::WriteOptions;
///
/// let blinker = Board::from([(4, 7), (5, 7), (6, 7)]);
/// let text = WriteOptions::new().to_text(&blinker)?;
/// assert_eq!(text, "#CXRLE Pos=4,7\nx = 3, y = 1, rule = B3/S23\n3o!\n");
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    limits: Option<Limits>,
    format: Option<Format>,
    gzip: Option<bool>,
    metadata: Metadata,
    rect: Option<Rect>,
    is_strict: bool,
}

impl WriteOptions {
    /// No metadata, and a simulation's own limits or else the default ones.
    /// A file's ending picks its format; all else is plain RLE.
    pub fn new() -> WriteOptions {
        WriteOptions::default()
    }

    /// Refuses to write more than these limits allow.
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> WriteOptions {
        self.limits = Some(limits);
        self
    }

    /// Writes this format, whatever a file's ending.
    #[must_use]
    pub fn with_format(mut self, format: Format) -> WriteOptions {
        self.format = Some(format);
        self
    }

    /// Compresses or not, whatever a file's ending.
    #[must_use]
    pub fn with_gzip(mut self, gzip: bool) -> WriteOptions {
        self.gzip = Some(gzip);
        self
    }

    /// Writes this name, author and comments, as RLE, macrocell or plaintext. The other formats have
    /// no place for them.
    #[must_use]
    pub fn with_metadata(mut self, metadata: Metadata) -> WriteOptions {
        self.metadata = metadata;
        self
    }

    /// Writes just this rectangle, dead margins included, as JSON, CSV, PBM or plaintext. Without it
    /// they cover the bounding box. The other formats always hold every cell.
    ///
    /// Live cells outside it are left out, with a warning.
    ///
    /// ```
    /// use sparse_life::format::{Format, WriteOptions};
    /// use sparse_life::{Board, Rect};
    ///
    /// let options = WriteOptions::new().with_format(Format::Csv).with_rect(Rect::new((0, 0), (2, 1)));
    /// assert_eq!(options.to_text(&Board::from([(1, 1)]))?, "0,0,0\n0,1,0\n");
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    #[must_use]
    pub fn with_rect(mut self, rect: Rect) -> WriteOptions {
        self.rect = Some(rect);
        self
    }

    /// Refuses, with [`ErrorKind::Unsupported`] and before a byte is written, to drop the rule, the
    /// position, the generation, a live cell or a history.
    ///
    /// ```
    /// use sparse_life::Board;
    /// use sparse_life::format::{Format, WriteOptions};
    ///
    /// let strict = WriteOptions::new().with_format(Format::Plaintext).with_strict(true);
    /// assert!(strict.to_text(&Board::from([(0, 0)])).is_ok());
    /// assert!(strict.to_text(&Board::from([(5, 5)])).is_err());
    /// ```
    #[must_use]
    pub fn with_strict(mut self, is_strict: bool) -> WriteOptions {
        self.is_strict = is_strict;
        self
    }

    /// Writes a file, and returns warnings of what its format cannot hold.
    ///
    /// It goes through a temporary file, so a failure leaves any old file as it was.
    ///
    /// ```
    /// use sparse_life::Board;
    /// use sparse_life::format::{ReadOptions, WarningKind, WriteOptions};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("dot.json");
    /// let warnings = WriteOptions::new().save(&Board::from([(5, 5)]), &path)?;
    /// assert_eq!(warnings[0].kind(), WarningKind::PositionLost);
    /// assert_eq!(ReadOptions::new().load::<Board>(&path)?.pattern(), &Board::from([(0, 0)]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`write`](Self::write), or if no format was chosen and the ending names none.
    pub fn save(&self, pattern: &impl Pattern, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        self.save_with(pattern, path, |_| ControlFlow::Continue(()))
    }

    /// As [`save`](Self::save), with a watcher like that of [`write_with`](Self::write_with), which has
    /// an example. If it stops the save, any old file stays as it was.
    ///
    /// # Errors
    /// As [`save`](Self::save), or [`ErrorKind::Cancelled`].
    pub fn save_with(
        &self,
        pattern: &impl Pattern,
        path: impl AsRef<Path>,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Warning>> {
        let (document, limits) = (self.document(pattern), self.limits_for(pattern));
        self.write_file(path.as_ref(), document, limits, &mut watch)
    }

    /// Writes to `out`, which needs no buffer of its own, and returns warnings of what the format
    /// cannot hold. The [module](crate::format) has an example.
    ///
    /// # Errors
    /// If writing fails, the format is one that is only read, the output would be past one of the
    /// limits, or a live cell lies outside the rule's grid.
    pub fn write(&self, pattern: &impl Pattern, out: impl Write) -> Result<Vec<Warning>> {
        self.write_with(pattern, out, |_| ControlFlow::Continue(()))
    }

    /// As [`write`](Self::write), but calls `watch` every few milliseconds with the bytes written so
    /// far, before any compression, and stops if it breaks. The progress has a total of 0, since that
    /// is not known.
    ///
    /// ```
    /// use std::io;
    /// use std::ops::ControlFlow;
    ///
    /// use sparse_life::format::WriteOptions;
    /// use sparse_life::{ErrorKind, Simulation, patterns};
    ///
    /// let mut gun = Simulation::from(patterns::get("gosper-glider-gun")?);
    /// gun.advance(1_000_000)?;
    /// let outcome = WriteOptions::new().write_with(&gun, io::sink(), |progress| match progress.done() {
    ///     ..100_000 => ControlFlow::Continue(()),
    ///     _ => ControlFlow::Break(()),
    /// });
    /// assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`write`](Self::write), or [`ErrorKind::Cancelled`].
    pub fn write_with(
        &self,
        pattern: &impl Pattern,
        mut out: impl Write,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Warning>> {
        let (document, limits) = (self.document(pattern), self.limits_for(pattern));
        self.write_to(Target::Stream(&mut out), document, limits, &mut watch)
    }

    /// Writes to a string, never compressed, and without warnings. [`WriteOptions`] has an example.
    ///
    /// # Errors
    /// As [`write`](Self::write).
    pub fn to_text(&self, pattern: &impl Pattern) -> Result<String> {
        self.write_string(self.document(pattern), self.limits_for(pattern))
    }

    fn limits_for(&self, pattern: &impl Pattern) -> Limits {
        self.limits.unwrap_or_else(|| pattern.limits())
    }

    fn document<'a>(&'a self, pattern: &'a impl Pattern) -> Document<'a> {
        Document {
            cells: pattern.cells(),
            layers: pattern.layers(),
            rect: pattern.cells().bounds(),
            rule: pattern.rule(),
            generation: pattern.generation(),
            metadata: &self.metadata,
        }
    }

    fn write_file(
        &self,
        path: &Path,
        document: Document<'_>,
        limits: Limits,
        watch: Watch<'_>,
    ) -> Result<Vec<Warning>> {
        let warnings = self.write_to(Target::File(path), document, limits, watch);
        warnings.map_err(|error| error.in_file(path))
    }

    fn write_string(&self, document: Document<'_>, limits: Limits) -> Result<String> {
        let (options, mut bytes) = (self.clone().with_gzip(false), Vec::new());
        let watch = &mut |_| ControlFlow::Continue(());
        options.write_to(Target::Stream(&mut bytes), document, limits, watch)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Runs every check, and only then writes. All the public ways of writing end here.
    fn write_to(
        &self,
        target: Target<'_>,
        whole: Document<'_>,
        limits: Limits,
        watch: Watch<'_>,
    ) -> Result<Vec<Warning>> {
        let (format, is_gzip) = self.encoding(&target)?;
        // The pattern itself may fill the memory cap, so a writer may add only a little to it.
        let memory = limits.memory().as_usize() / 16 + MEMORY_ALLOWANCE;
        let budget = &mut Budget::new(limits).with_memory(memory).with_watch(watch);
        budget.poll()?;
        // An edit may have put a cell outside the grid.
        whole.cells.check_grid(whole.rule.topology())?;

        let (mut document, mut cropped) = (whole, Quadtree::new());
        let chosen_rect = self.rect.filter(|_| format.is_raster());
        document.rect = chosen_rect.or(whole.rect);
        check_area(format, document.rect, limits)?;
        let mut warnings = losses(format, &document, chosen_rect.is_some());
        if let Some((rect, bounds)) = chosen_rect.zip(whole.rect)
            && !rect.encloses(bounds)
        {
            let budget = &mut budget
                .part()
                .with_memory(memory.max(limits.memory().as_usize() / 4));
            whole
                .cells
                .send_within(rect, &mut cropped, Edit::Add, budget)?;
            document.cells = &cropped;
            let cause = format!("the live cells outside {rect} are left out");
            warnings.push(Warning::new(WarningKind::CellsLost, cause));
        }
        check_population(format, &document, limits)?;
        if let Some(layers) = whole.layers {
            match format {
                Format::Rle => document.rect = check_layers(layers, &whole, limits)?,
                _ => warnings.extend(loss_of_layers(format, layers, &whole)),
            }
        }
        if self.is_strict {
            check_nothing_is_lost(format, &document, &warnings)?;
        }
        warnings.extend(document.rect.and_then(|rect| beyond_golly(format, rect)));

        let mut send = |out: &mut dyn Write| {
            if is_gzip {
                gzip::compress(out, limits.decompressed(), |out| {
                    encode(format, &document, out, budget)
                })?;
            } else {
                encode(format, &document, out, budget)?;
            }
            Ok(out.flush()?)
        };
        match target {
            Target::File(path) => atomic::replace(path, |file| send(file))?,
            Target::Stream(out) => send(out)?,
        }
        Ok(warnings)
    }

    /// The format, and whether it is gzipped.
    fn encoding(&self, target: &Target<'_>) -> Result<(Format, bool)> {
        let (format, is_gzip) = match target {
            Target::File(path) => Format::of_file_name(path),
            Target::Stream(_) => (Some(Format::Rle), false),
        };
        let format = self.format.or(format).ok_or_else(Format::unknown_ending)?;
        if !format.is_writable() {
            let cause = format!("{format} can be read but not written");
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        Ok((format, self.gzip.unwrap_or(is_gzip)))
    }
}

enum Target<'a> {
    File(&'a Path),
    Stream(&'a mut dyn Write),
}

fn encode(
    format: Format,
    document: &Document,
    out: &mut dyn Write,
    budget: &mut Budget,
) -> Result<()> {
    let out = &mut Output::new(out, budget);
    match format {
        Format::Rle => rle::write(document, out)?,
        Format::Macrocell => macrocell::write(document, out)?,
        Format::Life106 => life106::write(document, out)?,
        _ => raster::write(format, document, out)?,
    }
    out.flush()
}

fn check_area(format: Format, rect: Option<Rect>, limits: Limits) -> Result<()> {
    let limit = limits.array_cells();
    let Some(rect) = rect.filter(|rect| format.is_raster() && rect.area() > limit.into()) else {
        return Ok(());
    };
    let cause = format!(
        "{format} is a picture of every cell, and {}×{} are more than the limit of {limit}; RLE (.rle) and \
         macrocell (.mc) skip the dead ones",
        rect.width(),
        rect.height()
    );
    Err(Error::new(ErrorKind::LimitExceeded, cause))
}

fn check_population(format: Format, document: &Document, limits: Limits) -> Result<()> {
    let limit = limits.live_cells();
    if format == Format::Macrocell || document.cells.population() <= limit.into() {
        return Ok(());
    }
    let population = document.cells.population();
    let verb = if population == 1 { "is" } else { "are" };
    let cause = format!(
        "{format} lists every live cell, and {population} {verb} more than the limit of {limit}; \
         macrocell (.mc) holds any number"
    );
    Err(Error::new(ErrorKind::LimitExceeded, cause))
}

/// Refuses the layers of a history that could not be read back. Returns the rectangle around them.
fn check_layers(
    [envelope, marks, _]: [&dyn Cells; 3],
    document: &Document,
    limits: Limits,
) -> Result<Option<Rect>> {
    for layer in [envelope, marks] {
        check_count(layer.population(), limits)?;
        (layer.check_grid(document.rule.topology())).map_err(outside_grid)?;
    }
    let both = envelope.bounds().into_iter().chain(marks.bounds());
    Ok(both.reduce(Rect::union))
}

/// A warning if the layers of a history say more than its live cells do.
fn loss_of_layers(
    format: Format,
    [envelope, marks, _]: [&dyn Cells; 3],
    document: &Document,
) -> Option<Warning> {
    let is_lost = marks.population() > 0 || envelope.population() > document.cells.population();
    is_lost.then(|| {
        let cause = format!(
            "{format} is written with only the live cells; RLE (.rle) holds the envelope and the marks"
        );
        Warning::new(WarningKind::MarksLost, cause)
    })
}

fn check_nothing_is_lost(format: Format, document: &Document, losses: &[Warning]) -> Result<()> {
    let generation = document.generation;
    // A lost generation has no warning, since it is normal to save a raster of a later generation.
    let cause = match losses.first() {
        Some(loss) => loss.to_string(),
        None if generation != 0 && !format.holds_rule_and_generation() => {
            format!("{format} cannot hold the generation {generation}")
        }
        None => return Ok(()),
    };
    Err(refused_as_strict(ErrorKind::Unsupported, &cause))
}

/// Warnings for the rule and the position, if `format` cannot hold them.
fn losses(format: Format, document: &Document, is_chosen_rect: bool) -> Vec<Warning> {
    let Document { rule, rect, .. } = *document;
    // A raster of the whole of a grid loses neither any walls nor the position: reading it with
    // walls restores both. Seams are lost.
    let is_whole_grid = is_chosen_rect && rect == rule.grid();
    let is_walled = is_whole_grid && !rule.topology().has_seams();
    let is_life = rule == Rule::LIFE || is_walled && rule.table() == Rule::LIFE.table();
    let mut warnings = Vec::new();
    if !format.holds_rule_and_generation() && !is_life {
        let cause =
            format!("{format} cannot hold the rule {rule}, so the file will open as B3/S23");
        warnings.push(Warning::new(WarningKind::RuleLost, cause));
    }
    let corner = rect.map_or((0, 0), Rect::min);
    if format.is_raster() && corner != (0, 0) && !is_whole_grid {
        let cause = format!(
            "{format} cannot hold the position {corner:?}, so the file will open at (0, 0)"
        );
        warnings.push(Warning::new(WarningKind::PositionLost, cause));
    }
    warnings
}

/// A warning if Golly would misread the file. It reads the positions and counts of every format
/// except macrocell as 32-bit integers.
fn beyond_golly(format: Format, bounds: Rect) -> Option<Warning> {
    let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
    let fits = [left, top, right, bottom]
        .into_iter()
        .all(|at| i32::try_from(at).is_ok());
    let is_narrow = bounds.width().max(bounds.height()) <= i32::MAX as u128;
    let wraps = match format {
        Format::Rle => !fits || !is_narrow,
        Format::Life106 => !fits,
        _ => false,
    };
    let cause = || {
        format!(
            "Golly would misplace these cells, since it reads {format} in 32 bits; it reads \
             macrocell (.mc) exactly"
        )
    };
    wraps.then(|| Warning::new(WarningKind::BeyondGolly, cause()))
}
