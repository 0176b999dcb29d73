//! The descriptive text that a file holds beside its cells.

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
}
