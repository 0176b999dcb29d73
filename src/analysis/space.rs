//! What analysis needs to know of a rule: where patterns can travel, and which way is which.

use crate::rule::{Neighbourhood, Table};
use crate::{Cell, Rect, Rule, Transform};

/// A rule, with what follows from it.
pub(crate) struct Space {
    pub rule: Rule,
    /// The transforms under which the rule stays the same.
    pub symmetries: Vec<Transform>,
    /// The offsets at which a cell has a say in the centre's next state, and the centre's own.
    pub neighbours: Vec<(i64, i64)>,
}

impl Space {
    pub fn new(rule: Rule) -> Space {
        let table = rule.table();
        let symmetries = Transform::ALL.into_iter();
        let neighbours = Neighbourhood::OFFSETS.into_iter();
        Space {
            rule,
            symmetries: symmetries.filter(|&t| table.is_symmetric(t)).collect(),
            neighbours: neighbours.filter(|&at| has_a_say(table, at)).collect(),
        }
    }

    /// `cell` with 0 on each bounded axis.
    ///
    /// Nothing escapes along such an axis, and walls or seams make its positions differ. So shapes
    /// are moved, and distances measured, only between flattened cells.
    pub fn flatten(&self, (x, y): Cell) -> Cell {
        let (width, height) = self.rule.topology().sides();
        (
            if width == 0 { x } else { 0 },
            if height == 0 { y } else { 0 },
        )
    }

    /// The bounding box of `cells`, flattened. Nothing has the box of the cell (0, 0).
    pub fn extent(&self, cells: &[Cell]) -> Rect {
        let flattened = cells.iter().map(|&cell| self.flatten(cell));
        Rect::around(flattened).unwrap_or(Rect::new((0, 0), (0, 0)))
    }

    /// `rect` with 0 on each bounded axis.
    pub fn flatten_rect(&self, rect: Rect) -> Rect {
        Rect::new(self.flatten(rect.min()), self.flatten(rect.max()))
    }

    /// The cell to move to (0, 0), to take `bounds` as far from the edges of the `i64` plane as can be.
    pub fn centre(&self, bounds: Rect) -> Cell {
        // Rounding up keeps both halves of a full-width pattern on the plane.
        let middle = |min: i64, max: i64| min.wrapping_add_unsigned(max.abs_diff(min).div_ceil(2));
        let (min, max) = (bounds.min(), bounds.max());
        self.flatten((middle(min.0, max.0), middle(min.1, max.1)))
    }

    /// `cells`, moved so that their [`centre`](Self::centre) is at (0, 0).
    pub fn centred(&self, cells: Vec<Cell>) -> Vec<Cell> {
        let (left, top) = self.centre(self.extent(&cells));
        let cells = cells.into_iter();
        cells.map(|(x, y)| (x - left, y - top)).collect()
    }

    /// Lifts `cells` off the seams that they lie across.
    pub fn unwrap(&self, cells: &mut [Cell]) {
        self.rule.topology().unroll(cells);
    }
}

fn has_a_say(table: &Table, (dx, dy): (i64, i64)) -> bool {
    let flipped = |around: Neighbourhood| Neighbourhood(around.0 ^ Neighbourhood::bit(dx, dy));
    (dx, dy) == (0, 0)
        || Neighbourhood::all().any(|around| table.lives(around) != table.lives(flipped(around)))
}
