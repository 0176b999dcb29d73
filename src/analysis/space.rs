//! The facts about a rule that the analysis needs: its symmetries, its neighbourhood, and the axes
//! along which patterns can travel.

use crate::rule::{Counts, Neighbourhood, Table};
use crate::{Cell, Rect, Rule, Transform};

/// A rule, with the properties that are derived from it.
pub(crate) struct Space {
    pub rule: Rule,
    /// The birth and survival counts, if the rule depends on nothing else.
    pub counts: Option<Counts>,
    /// The transforms under which the rule stays the same.
    pub symmetries: Vec<Transform>,
    /// The offsets of the cells that can affect the centre's next state. (0, 0) is always included.
    pub neighbours: Vec<(i64, i64)>,
}

impl Space {
    #[inline(never)]
    pub fn new(rule: Rule) -> Space {
        let table = rule.table();
        let (mut symmetries, mut neighbours) = (Vec::with_capacity(8), Vec::with_capacity(9));
        let is_isotropic = table.is_isotropic();
        for &transform in &Transform::ALL {
            if is_isotropic || table.is_symmetric(transform) {
                symmetries.push(transform);
            }
        }
        for &offset in &Neighbourhood::OFFSETS {
            if affects_centre(table, offset) {
                neighbours.push(offset);
            }
        }
        Space {
            rule,
            counts: table.counts(),
            symmetries,
            neighbours,
        }
    }

    /// `cell` with its coordinate on each bounded axis set to 0.
    ///
    /// Nothing can escape along a bounded axis, and positions on it are not equivalent, because of
    /// its walls or seams. The analysis therefore translates shapes and measures distances only
    /// along unbounded axes, by using these *flattened* cells.
    pub fn flatten(&self, cell: Cell) -> Cell {
        flatten_under(&self.rule, cell)
    }

    /// The bounding box of the flattened `cells`, or the single cell (0, 0) if there are none.
    #[inline(never)]
    pub fn extent(&self, cells: &[Cell]) -> Rect {
        let flattened = cells.iter().map(|&cell| self.flatten(cell));
        Rect::around(flattened).unwrap_or(Rect::new((0, 0), (0, 0)))
    }

    /// `rect` with both corners [flattened](Self::flatten).
    pub fn flatten_rect(&self, rect: Rect) -> Rect {
        Rect::new(self.flatten(rect.min()), self.flatten(rect.max()))
    }

    /// The flattened centre of `bounds`. Moving it to (0, 0) puts `bounds` as far as possible from
    /// the edges of the `i64` plane.
    pub fn centre(&self, bounds: Rect) -> Cell {
        centre_under(&self.rule, bounds)
    }

    /// Moves the `cells` of an object that lies across a seam, so that the object is in one piece.
    pub fn unroll(&self, cells: &mut [Cell]) {
        self.rule.topology().unroll(cells);
    }
}

/// [`Space::centre`], for a caller that has only the rule.
pub(crate) fn centre_under(rule: &Rule, bounds: Rect) -> Cell {
    // Rounding up keeps both halves of a full-width pattern on the plane.
    let middle = |min: i64, max: i64| min.wrapping_add_unsigned(max.abs_diff(min).div_ceil(2));
    let (min, max) = (bounds.min(), bounds.max());
    flatten_under(rule, (middle(min.0, max.0), middle(min.1, max.1)))
}

fn flatten_under(rule: &Rule, (x, y): Cell) -> Cell {
    let (width, height) = rule.topology().sides();
    (
        if width == 0 { x } else { 0 },
        if height == 0 { y } else { 0 },
    )
}

fn affects_centre(table: &Table, (dx, dy): (i64, i64)) -> bool {
    let flipped = |around: Neighbourhood| Neighbourhood(around.0 ^ Neighbourhood::bit(dx, dy));
    (dx, dy) == (0, 0)
        || Neighbourhood::all().any(|around| table.lives(around) != table.lives(flipped(around)))
}
