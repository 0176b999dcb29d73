//! What every format's writer is given, and the writing of its comment lines.

use crate::cells::Cells;
use crate::format::io::output::Output;
use crate::format::metadata::Metadata;
use crate::{Rect, Result, Rule};

/// The longest line that Golly reads whole. It splits a longer one, and would take the second part
/// of a comment for cells.
pub const GOLLY_MAX_LINE_BYTES: usize = 19_990;

/// A pattern to be written, whichever type it comes from.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub cells: &'a dyn Cells,
    /// The envelope, the marks and the start cells of a history. Only RLE holds them.
    pub layers: Option<[&'a dyn Cells; 3]>,
    /// What the file covers: the bounding box, or the rectangle that was chosen for a raster.
    pub rect: Option<Rect>,
    pub rule: Rule,
    pub generation: u64,
    pub metadata: &'a Metadata,
}

/// What a format puts in front of each kind of metadata line.
pub struct Prefixes {
    pub name: &'static str,
    pub author: &'static str,
    pub comment: &'static str,
    /// The most bytes of text after a prefix. Longer text continues on a comment line.
    pub max_text_bytes: usize,
}

impl Prefixes {
    pub const HASH: Prefixes = Prefixes {
        name: "#N",
        author: "#O",
        comment: "#C",
        max_text_bytes: GOLLY_MAX_LINE_BYTES - "#C ".len(),
    };

    /// Writes `text` with `prefix` before its first line, and the comment prefix before the others.
    fn write(&self, mut prefix: &'static str, text: &str, out: &mut Output) -> Result<()> {
        for line in normalised(text).split('\n') {
            let mut rest = Some(line);
            while let Some(unwritten) = rest {
                let part;
                (part, rest) = wrap(unwritten, self.max_text_bytes);
                writeln!(out, "{}", format!("{prefix} {part}").trim_end())?;
                prefix = self.comment;
            }
        }
        Ok(())
    }
}

impl Document<'_> {
    /// Writes the name, author and comments. Every line gets a prefix, so none is read back as cells.
    pub fn write_metadata(&self, prefixes: &Prefixes, out: &mut Output) -> Result<()> {
        if let Some(name) = self.metadata.name() {
            prefixes.write(prefixes.name, name, out)?;
        }
        if let Some(author) = self.metadata.author() {
            prefixes.write(prefixes.author, author, out)?;
        }
        for comment in self.metadata.comments() {
            prefixes.write(prefixes.comment, comment, out)?;
        }
        Ok(())
    }
}

/// `text` with a line feed for every kind of line break, and a space for every NUL.
fn normalised(text: &str) -> String {
    let (mut normal, mut previous) = (String::with_capacity(text.len()), ' ');
    for c in text.chars() {
        match c {
            '\n' if previous == '\r' => {}
            '\r' => normal.push('\n'),
            '\0' => normal.push(' '),
            _ => normal.push(c),
        }
        previous = c;
    }
    normal
}

/// Splits `line` into at most `max_bytes` and any remainder, at a space if there is one.
fn wrap(line: &str, max_bytes: usize) -> (&str, Option<&str>) {
    if line.len() <= max_bytes {
        return (line, None);
    }
    let end = (0..max_bytes + 1)
        .rfind(|&end| line.is_char_boundary(end))
        .unwrap_or(0);
    let (end, gap) = line[..end].rfind(' ').map_or((end, 0), |space| (space, 1));
    (&line[..end], Some(&line[end + gap..]))
}
