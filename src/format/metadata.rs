//! The words that travel with a pattern.

use super::output::Output;
use crate::Result;

/// A pattern's name, author and comments.
///
/// ```
/// use sparse_life::format::Metadata;
///
/// let metadata = Metadata::new().with_name("Glider").with_comment("Moves at c/4.");
/// assert_eq!((metadata.name(), metadata.author()), (Some("Glider"), None));
/// assert_eq!(metadata.comments(), ["Moves at c/4."]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    pub(super) name: Option<String>,
    pub(super) author: Option<String>,
    pub(super) comments: Vec<String>,
}

/// What a format puts in front of each kind of line.
pub(super) struct Prefixes {
    pub name: &'static str,
    pub author: &'static str,
    pub comment: &'static str,
    /// The most bytes of text on one line. The rest goes on to another comment.
    pub longest: usize,
}

/// Golly splits a longer line, and takes the second part for cells.
pub(super) const GOLLY_LINE: usize = 19_990;

impl Prefixes {
    pub const HASH: Prefixes = Prefixes {
        name: "#N",
        author: "#O",
        comment: "#C",
        longest: GOLLY_LINE - "#C ".len(),
    };
}

impl Metadata {
    /// No name, author or comments.
    pub fn new() -> Metadata {
        Metadata::default()
    }

    /// What the pattern is called.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Who found or built it.
    pub fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    /// The comments, in order. A file gives one for each line.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// Sets the name. Any lines after its first are written as comments.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<String>) -> Metadata {
        self.name = Some(name.into());
        self
    }

    /// Sets the author. Any lines after its first are written as comments.
    #[must_use]
    pub fn with_author(mut self, author: impl Into<String>) -> Metadata {
        self.author = Some(author.into());
        self
    }

    /// Adds a comment, of any number of lines, after the others.
    #[must_use]
    pub fn with_comment(mut self, comment: impl Into<String>) -> Metadata {
        self.comments.push(comment.into());
        self
    }

    /// Prefixes every line, so that no text can turn into cells.
    pub(super) fn write(&self, prefixes: &Prefixes, out: &mut Output) -> Result<()> {
        let name = self.name.iter().map(|text| (prefixes.name, text));
        let author = self.author.iter().map(|text| (prefixes.author, text));
        let comments = self.comments.iter().map(|text| (prefixes.comment, text));
        for (mut prefix, text) in name.chain(author).chain(comments) {
            let text = text.replace("\r\n", "\n").replace('\0', " ");
            let lines = text.split(['\n', '\r']);
            for line in lines.flat_map(|line| wrap(line, prefixes.longest)) {
                writeln!(out, "{}", format!("{prefix} {line}").trim_end())?;
                prefix = prefixes.comment;
            }
        }
        Ok(())
    }
}

/// Cuts `line` into one or more parts of at most `longest` bytes, at a space where there is one.
fn wrap(line: &str, longest: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        if text.len() <= longest {
            return Some(text);
        }
        let end = (0..=longest).rfind(|&end| text.is_char_boundary(end))?;
        let (end, gap) = text[..end].rfind(' ').map_or((end, 0), |space| (space, 1));
        rest = Some(&text[end + gap..]);
        Some(&text[..end])
    })
}
