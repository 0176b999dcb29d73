//! The long form of writing.

use std::io::{BufWriter, Write};
use std::path::Path;

use super::{Format, Metadata, Pattern, Warning, WarningKind};
use super::{atomic, gzip, life106, lower_case_name, macrocell, plaintext, rle};
use crate::{Error, ErrorKind, Limits, Rect, Result, Rule};

/// How to write a [`Board`](crate::Board) or a [`Simulation`](crate::Simulation).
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

    /// Writes this name, author and comments, in every format but Life 1.06.
    #[must_use]
    pub fn with_metadata(mut self, metadata: Metadata) -> WriteOptions {
        self.metadata = metadata;
        self
    }

    /// Writes a file, and returns warnings of what its format cannot hold.
    ///
    /// It goes through a temporary file, so a failure leaves any old file as it was.
    ///
    /// # Errors
    /// As [`write`](Self::write), or if no format was chosen and the ending names none.
    pub fn save(&self, pattern: &impl Pattern, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        let path = path.as_ref();
        let save = || {
            let format = self
                .format
                .or_else(|| Format::from_path(path))
                .ok_or_else(unknown_ending)?;
            let gzip = self
                .gzip
                .unwrap_or_else(|| lower_case_name(path).ends_with(".gz"));
            let warnings = self.check(pattern, format)?;
            atomic::replace(path, |file| self.send(pattern, format, gzip, file))?;
            Ok(warnings)
        };
        save().map_err(|error: Error| error.in_file(path))
    }

    /// Writes to `out`, which needs no buffer of its own, and returns warnings of what the format
    /// cannot hold.
    ///
    /// # Errors
    /// If writing fails, the format is one that is only read, the output would be past one of the
    /// limits, or a live cell lies outside the rule's grid.
    pub fn write(&self, pattern: &impl Pattern, mut out: impl Write) -> Result<Vec<Warning>> {
        let format = self.format.unwrap_or(Format::Rle);
        let warnings = self.check(pattern, format)?;
        self.send(pattern, format, self.gzip == Some(true), &mut out)?;
        out.flush()?;
        Ok(warnings)
    }

    /// Writes to a string, never compressed, and without warnings.
    ///
    /// # Errors
    /// As [`write`](Self::write).
    pub fn to_text(&self, pattern: &impl Pattern) -> Result<String> {
        let mut bytes = Vec::new();
        self.clone().with_gzip(false).write(pattern, &mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Refuses, before a byte is written, what would be too large or would not open again.
    fn check(&self, pattern: &impl Pattern, format: Format) -> Result<Vec<Warning>> {
        let (rule, bounds) = (pattern.rule(), pattern.cells().bounds());
        if format != Format::Macrocell {
            self.limits_for(pattern)
                .check_live_cells(pattern.cells().population())?;
        }
        // An edit may have put a cell outside the grid.
        pattern.cells().check_grid(rule.topology())?;
        if let (Format::Plaintext, Some(bounds)) = (format, bounds) {
            check_picture(bounds, self.limits_for(pattern))?;
        }
        Ok(losses(format, rule, bounds))
    }

    fn limits_for(&self, pattern: &impl Pattern) -> Limits {
        self.limits.unwrap_or_else(|| pattern.limits())
    }

    fn send(
        &self,
        pattern: &impl Pattern,
        format: Format,
        gzip: bool,
        out: &mut dyn Write,
    ) -> Result<()> {
        if gzip {
            gzip::compress(out, self.limits_for(pattern).decompressed(), |out| {
                self.encode(pattern, format, out)
            })
        } else {
            self.encode(pattern, format, out)
        }
    }

    fn encode(&self, pattern: &impl Pattern, format: Format, out: &mut dyn Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        match format {
            Format::Rle => rle::write(pattern, &self.metadata, &mut out)?,
            Format::Plaintext => plaintext::write(pattern, &self.metadata, &mut out)?,
            Format::Life106 => life106::write(pattern, &mut out)?,
            Format::Macrocell => macrocell::write(pattern, &self.metadata, &mut out)?,
            Format::Life105 | Format::Apgcode => {
                let cause = format!("{format} can be read but not written");
                return Err(Error::new(ErrorKind::Unsupported, cause));
            }
        }
        Ok(out.flush()?)
    }
}

fn check_picture(bounds: Rect, limits: Limits) -> Result<()> {
    let (width, height, limit) = (bounds.width(), bounds.height(), limits.array_cells());
    if bounds.area() <= limit.into() {
        return Ok(());
    }
    let cause = format!(
        "a plaintext picture of {width}×{height} cells is more than the limit of {limit}; \
             save it as .rle or .mc"
    );
    Err(Error::new(ErrorKind::LimitExceeded, cause))
}

fn losses(format: Format, rule: Rule, bounds: Option<Rect>) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if matches!(format, Format::Plaintext | Format::Life106) && rule != Rule::LIFE {
        let cause =
            format!("{format} cannot hold the rule {rule}, so the file will open as B3/S23");
        warnings.push(Warning::new(WarningKind::RuleLost, cause));
    }
    let corner = bounds.map_or((0, 0), Rect::min);
    if format == Format::Plaintext && corner != (0, 0) {
        let cause = format!(
            "{format} cannot hold the position {corner:?}, so the file will open at (0, 0)"
        );
        warnings.push(Warning::new(WarningKind::PositionLost, cause));
    }
    warnings
}

fn unknown_ending() -> Error {
    let cause = "the ending names no format; use .rle, .cells, .lif or .mc, perhaps with .gz";
    Error::new(ErrorKind::Unsupported, cause)
}
