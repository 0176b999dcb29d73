//! Finding the copies of a pattern.

use crate::rule::{in_plane, widen};
use crate::{Board, Cell, Rect};

impl Board {
    /// The bounding boxes of all copies of `pattern`, in row order.
    ///
    /// A copy has the pattern's orientation and phase, and no other live cell within `margin` king's
    /// moves of its own. So a margin of 0 asks only that its cells be alive, and 1 that nothing
    /// touch it. An empty pattern has no copies. Rules and the seams of a torus play no part.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// let domino = Board::from([(0, 0), (1, 0)]);
    /// let board = Board::from([(0, 0), (1, 0), (2, 0), (7, 7), (8, 7)]);
    /// assert_eq!(board.find(&domino, 0).len(), 3);
    /// assert_eq!(board.find(&domino, 1), [Rect::new((7, 7), (8, 7))]);
    /// ```
    pub fn find(&self, pattern: &Board, margin: u64) -> Vec<Rect> {
        let Some(anchor) = pattern.iter().next().map(widen) else {
            return Vec::new();
        };
        let offsets = self.iter().map(widen);
        let offsets = offsets.map(|(x, y)| (x - anchor.0, y - anchor.1));
        let mut copies: Vec<Rect> = offsets
            .filter_map(|offset| self.copy_at(pattern, offset, margin))
            .collect();
        copies.sort_unstable_by_key(|copy| (copy.min().1, copy.min().0));
        copies
    }

    /// The bounding box of `pattern` moved by `(dx, dy)`, if there is a copy there.
    fn copy_at(&self, pattern: &Board, (dx, dy): (i128, i128), margin: u64) -> Option<Rect> {
        let is_alive_in = |board: &Board, (x, y): (i128, i128)| {
            in_plane((x, y)).is_some_and(|cell| board.contains(cell))
        };
        let copy = || pattern.iter().map(widen).map(|(x, y)| (x + dx, y + dy));
        if !copy().all(|position| is_alive_in(self, position)) {
            return None;
        }
        let cells = || copy().filter_map(in_plane);
        let mut nearby =
            cells().flat_map(|cell| self.cells_in(square_around(cell, margin)).map(widen));
        let is_alone = nearby.all(|(x, y)| is_alive_in(pattern, (x - dx, y - dy)));
        is_alone.then(|| Rect::around(cells()))?
    }
}

fn square_around((x, y): Cell, radius: u64) -> Rect {
    let (below, above) = (i64::saturating_sub_unsigned, i64::saturating_add_unsigned);
    Rect::new(
        (below(x, radius), below(y, radius)),
        (above(x, radius), above(y, radius)),
    )
}
