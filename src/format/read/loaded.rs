//! What [`ReadOptions`](crate::format::ReadOptions) returns.

use crate::Rect;
use crate::format::kind::Format;
use crate::format::metadata::Metadata;
use crate::format::warning::Warning;

/// A pattern that was read, with what else its input had to say.
///
/// ```
/// use sparse_life::format::{Format, ReadOptions};
/// use sparse_life::{Board, Rect};
///
/// let loaded = ReadOptions::new().parse::<Board>("!Name: Dot\n...\n.O.")?;
/// assert_eq!(loaded.format(), Format::Plaintext);
/// assert_eq!(loaded.rect(), Some(Rect::new((0, 0), (2, 1))));
///
/// let (board, metadata) = loaded.into_parts();
/// assert_eq!((board, metadata.name()), (Board::from([(1, 1)]), Some("Dot")));
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loaded<P> {
    pub(super) pattern: P,
    pub(super) format: Format,
    pub(super) rect: Option<Rect>,
    pub(super) metadata: Metadata,
    pub(super) warnings: Vec<Warning>,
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

    /// The input's own rectangle, dead margins included: that of an array, a picture or an RLE
    /// header. It holds every live cell.
    /// [`WriteOptions::with_rect`](crate::format::WriteOptions::with_rect)
    /// writes the margins back.
    pub fn rect(&self) -> Option<Rect> {
        self.rect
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

    /// Takes the pattern and its metadata. [`format`](mod@crate::format) has an example.
    pub fn into_parts(self) -> (P, Metadata) {
        (self.pattern, self.metadata)
    }
}

impl Loaded<()> {
    pub(super) fn with_pattern<P>(self, pattern: P) -> Loaded<P> {
        Loaded {
            pattern,
            format: self.format,
            rect: self.rect,
            metadata: self.metadata,
            warnings: self.warnings,
        }
    }
}
