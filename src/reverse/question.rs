//! What is asked of the solver: a target, and what may surround it.

use crate::{Board, Rect};

/// The default margin is this much more than the generations. A dense pattern needs space in which
/// the sparks around it can die: the solution of the grandfather problem has no parent within 3 cells.
const SPARE_MARGIN: u64 = 3;

#[derive(Clone, Debug)]
pub(super) struct Question {
    pub target: Board,
    /// The target's cells that may end up in either state.
    pub free_cells: Board,
    pub generations: u64,
    pub margin: Option<u64>,
    pub rect: Option<Rect>,
}

/// What lies around the target's rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Surroundings {
    /// Only dead cells at the end, and only dead cells beyond the margin at the start.
    Dead,
    Arbitrary,
}

impl Question {
    pub fn margin(&self) -> u64 {
        (self.margin).unwrap_or(self.generations.saturating_add(SPARE_MARGIN))
    }

    /// The target's rectangle, which holds its live cells and lies within its grid.
    pub fn rect(&self) -> Rect {
        let grid = self.target.rule().grid().unwrap_or(Rect::PLANE);
        let parts = [self.target.bounds(), self.rect].into_iter().flatten();
        (parts.reduce(Rect::union))
            .and_then(|rect| rect.intersection(grid))
            .unwrap_or(Rect::of_cell((0, 0)))
    }

    /// How far from the rectangle the cells of a `generation` are in the formula. The start is
    /// generation 0.
    pub fn reach(&self, surroundings: Surroundings, generation: u64) -> u64 {
        match surroundings {
            // All the cells that the start can affect.
            Surroundings::Dead => self.margin().saturating_add(generation),
            // All the cells that can affect the rectangle at the end.
            Surroundings::Arbitrary => self.generations - generation,
        }
    }

    /// About how many cells are in the formula, over all generations.
    pub fn count_cells(&self, surroundings: Surroundings) -> f64 {
        let (rect, sides) = (self.rect(), self.target.rule().topology().sides());
        let area = |generation| {
            let border = 2.0 * self.reach(surroundings, generation) as f64;
            let (width, height) = (rect.width() as f64 + border, rect.height() as f64 + border);
            let or = |side: u32, unbounded: f64| if side == 0 { unbounded } else { side.into() };
            (width * height).min(or(sides.0, width) * or(sides.1, height))
        };
        // Simpson's rule, which is exact for an area that grows as a square.
        let last = self.generations;
        let mean = (area(0) + 4.0 * area(last.div_ceil(2)) + area(last)) / 6.0;
        mean * (last as f64).max(1.0)
    }

    /// Whether `board` has the target's cells, apart from the free ones.
    pub fn is_answered_by(&self, board: &Board) -> bool {
        (board ^ &self.target).is_subset(&self.free_cells)
    }
}
