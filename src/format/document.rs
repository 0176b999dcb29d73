//! What the writers are given, whatever holds the pattern.

use super::metadata::Metadata;
use crate::cells::Cells;
use crate::{Rect, Rule};

#[derive(Clone, Copy)]
pub(super) struct Document<'a> {
    pub cells: &'a dyn Cells,
    /// What the file covers: the bounding box, or the rectangle that was chosen for an array.
    pub rect: Option<Rect>,
    pub rule: Rule,
    pub generation: u64,
    pub metadata: &'a Metadata,
}
