//! The proof that a pattern repeats with an ever longer middle, as a wickstretcher does.
//!
//! Cut the pattern across its middle into a back and a front that overlap. Suppose that after one
//! period the back is unchanged, and the front is the same but has moved forward. Then the overlap
//! is periodic in space, and the new pattern is the old one with a longer middle.
//!
//! In one period, a cell is affected only by cells within `period` of it. If the overlap is four
//! periods wide, every such neighbourhood in the new pattern also occurred in the old one. So the
//! same happens in every later period.

use std::ops::RangeInclusive;

use crate::analysis::give_up::{Attempt, GiveUp, require};
use crate::analysis::period::motion::Motion;
use crate::analysis::runner::Runner;
use crate::base::sort::sort_in_row_order;
use crate::{Cell, Rect, Simulation};

/// A horizontal or vertical line that divides a pattern into a back and a front. Both parts extend
/// two periods beyond the line.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    centre: Cell,
    /// One step towards the front.
    forward: (i64, i64),
    /// How the front moves.
    pub motion: Motion,
}

impl Cut {
    /// The longest period that can be proven for a pattern with these `bounds`.
    pub fn max_period(bounds: Rect) -> u64 {
        (bounds.width().max(bounds.height()) / 4) as u64
    }

    /// The cut through the middle of `cells`, which have these `bounds`, if `later` is the same
    /// pattern with a longer middle. The generation of `later` is the period.
    pub fn find(
        runner: &mut Runner,
        cells: &[Cell],
        bounds: Rect,
        later: &Simulation,
    ) -> Attempt<Cut> {
        require(later.population() > cells.len() as u128)?;
        let (min, max) = (bounds.min(), bounds.max());
        for sign in [1, -1] {
            let mut cut = Cut {
                centre: (min.0.midpoint(max.0), min.1.midpoint(max.1)),
                forward: match bounds.width() > bounds.height() {
                    true => (sign, 0),
                    false => (0, sign),
                },
                motion: Motion {
                    period: later.generation(),
                    displacement: (0, 0),
                },
            };
            // This test alone refutes nearly all cuts, and needs no list.
            if !(cells.iter()).all(|&cell| cut.is_ahead(cell) || later.contains(cell)) {
                continue;
            }
            let (later, back) = (runner.list(later.cells())?, i64::MIN..=cut.reach());
            if cut.part(cells, back.clone()) == cut.part(&later, back)
                && let Some(displacement) = cut.front_displacement(cells, &later)
            {
                cut.motion.displacement = displacement;
                return Ok(cut);
            }
        }
        Err(GiveUp::Unproven)
    }

    /// How far the overlap extends on each side of the line.
    pub fn reach(self) -> i64 {
        2 * self.motion.period as i64
    }

    fn distance_ahead(self, (x, y): Cell) -> i64 {
        (x - self.centre.0) * self.forward.0 + (y - self.centre.1) * self.forward.1
    }

    pub fn is_ahead(self, cell: Cell) -> bool {
        self.distance_ahead(cell) > 0
    }

    /// Whether `cell` is in the strip just ahead of the line that each period adds to the pattern.
    pub fn is_in_new_strip(self, (x, y): Cell) -> bool {
        let (dx, dy) = self.motion.displacement;
        self.is_ahead((x, y)) && !self.is_ahead((x - dx, y - dy))
    }

    /// The greatest distance of any of `cells` ahead of the line.
    pub fn tip(self, cells: &[Cell]) -> i64 {
        (cells.iter()).fold(i64::MIN, |tip, &cell| tip.max(self.distance_ahead(cell)))
    }

    /// The displacement of the front from `cells` to `later`, if the front has moved forward and
    /// kept its shape.
    #[inline(never)]
    fn front_displacement(self, cells: &[Cell], later: &[Cell]) -> Option<(i64, i64)> {
        let gain = self.tip(later) - self.tip(cells);
        let before = self.part(cells, -self.reach()..=i64::MAX);
        let after = self.part(later, gain - self.reach()..=i64::MAX);
        let shift = |from: &Cell, to: &Cell| (to.0 - from.0, to.1 - from.1);
        let (dx, dy) = shift(before.first()?, after.first()?);
        let is_same = before.len() == after.len()
            && (0..before.len()).all(|at| shift(&before[at], &after[at]) == (dx, dy));
        let speed_limit = self.motion.period as i64;
        (is_same && gain > 0 && dx.abs().max(dy.abs()) <= speed_limit).then_some((dx, dy))
    }

    /// The `cells` whose distance ahead of the line is within `distances`, in row order.
    #[inline(never)]
    fn part(self, cells: &[Cell], distances: RangeInclusive<i64>) -> Vec<Cell> {
        let mut part = Vec::new();
        for &cell in cells {
            if distances.contains(&self.distance_ahead(cell)) {
                part.push(cell);
            }
        }
        sort_in_row_order(&mut part);
        part
    }
}
