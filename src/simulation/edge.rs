//! How far a pattern can be advanced before a cell might be born past the edge of `i64`.

use super::engine::Algorithm;
use super::form::headroom;
use super::state::Simulation;
use crate::base::budget::{Budget, Halt};
use crate::board::{birth_past_edge, check_births_past_edge};
use crate::cells::Cells;
use crate::cells::block::Edit;
use crate::cells::quadtree::Quadtree;
use crate::engine::{Crossing, FIRST_JUMP, HashLife, Kernel};
use crate::{Rect, Result};

/// Measuring the distance to the edge scans the whole pattern, so it is not repeated while at least
/// this many generations are known to be safe.
const MIN_SAFE_GENERATIONS: u64 = 1 << 16;
/// A pattern is near the edge if strides as long as its distance from the edge would need more than
/// this many to finish the advance.
const MAX_STRIDES: u64 = 1024;
/// A lookahead covers up to this many times the generations advanced so far. HashLife's jumps grow
/// by the same factor.
const LOOKAHEAD_GROWTH: u64 = 16;

/// Keeps one advance from taking a cell off the plane.
///
/// Nothing moves faster than one cell per generation, so a stride as long as the distance to the
/// edge is always safe. Near the edge, such strides would be too short. HashLife then makes a
/// *lookahead*: it runs a copy of the cells that could reach the edge, and finds the first birth
/// beyond it.
pub(super) struct EdgeGuard {
    /// The generations that the advance covers in all.
    total: u64,
    is_near: bool,
    /// The most generations that a lookahead may cover. It shrinks when a lookahead does not fit in
    /// memory, and is 0 on a bounded grid or once the first birth beyond the edge is known.
    max_lookahead: u64,
}

impl EdgeGuard {
    pub fn new(total: u64) -> EdgeGuard {
        EdgeGuard {
            total,
            is_near: false,
            max_lookahead: u64::MAX,
        }
    }

    /// Whether the edge keeps `algorithm` from making long jumps. Near the edge, only an engine on
    /// a tree can make them, and only while lookaheads are unrestricted.
    pub fn prevents_jumps(&self, algorithm: Algorithm) -> bool {
        self.is_near && (!algorithm.is_on_tree() || self.max_lookahead < u64::MAX)
    }

    /// How many of the `wanted` generations are sure to keep every live cell on the plane: at least
    /// one. Fails if the very next generation has a birth off the plane.
    #[inline]
    pub fn safe_generations(
        &mut self,
        simulation: &mut Simulation,
        wanted: u64,
        budget: &mut Budget,
    ) -> Result<u64> {
        if simulation.safe_generations < wanted.min(MIN_SAFE_GENERATIONS) {
            simulation.safe_generations = self.measure(simulation, wanted, budget)?;
        }
        Ok(simulation.safe_generations.min(wanted))
    }

    /// Checks that the cells lie on the grid, and works out `safe_generations` afresh.
    fn measure(
        &mut self,
        simulation: &Simulation,
        wanted: u64,
        budget: &mut Budget,
    ) -> Result<u64> {
        let (cells, rule) = (simulation.cells(), simulation.rule);
        cells.check_grid(rule.topology())?;
        let distance = cells.bounds().map_or(u64::MAX, Rect::clearance);
        let mut safe = distance.max(simulation.safe_generations);
        self.is_near |= distance < wanted / MAX_STRIDES;

        let is_unbounded = rule.grid().is_none();
        if !is_unbounded {
            self.max_lookahead = 0;
        }
        let next_lookahead = (self.total - wanted)
            .max(distance)
            .saturating_mul(LOOKAHEAD_GROWTH)
            .max(FIRST_JUMP);
        // A lookahead is worth making only if it covers over eight times the generations known to
        // be safe.
        while self.is_near && next_lookahead.min(wanted).min(self.max_lookahead) / 8 > safe {
            let span = 1 << next_lookahead.min(wanted).min(self.max_lookahead).ilog2();
            match first_crossing(simulation, span, budget) {
                Ok(None) => safe = span,
                Ok(Some(crossing)) => (safe, self.max_lookahead) = (crossing.generation - 1, 0),
                Err(Halt::OutOfMemory(_)) => self.max_lookahead = span / 4,
                Err(halt) => return Err(halt.into()),
            }
        }
        if safe > 0 {
            return Ok(safe);
        }

        // A live cell touches the edge, so check the next generation exactly.
        if cells.as_tree().is_none() {
            let sides = Rect::PLANE.sides().into_iter();
            check_births_past_edge(&rule, sides.flat_map(|side| cells.cells_in(side)))?;
        } else if !is_unbounded {
            // HashLife cannot look ahead on a bounded grid. A tree may have more cells on the edge
            // than fit in memory, so they are listed under the budget.
            let mut edge = Quadtree::new();
            for &side in &Rect::PLANE.sides() {
                cells.send_within(side, &mut edge, Edit::Add, budget)?;
            }
            let edge = (&edge as &dyn Cells).to_board(rule, budget)?;
            check_births_past_edge(&rule, edge.iter())?;
        } else if let Some(crossing) = first_crossing(simulation, 1, budget)? {
            return Err(birth_past_edge(crossing.position));
        }
        Ok(1)
    }
}

/// The first birth off the plane within `generations`, found by running the cells that are near
/// enough to the edge to matter.
fn first_crossing(
    simulation: &Simulation,
    generations: u64,
    budget: &mut Budget,
) -> Result<Option<Crossing>, Halt> {
    let memory = headroom(budget.memory);
    let budget = &mut budget.part().with_memory(memory);
    let mut near = Quadtree::new();
    for &side in &Rect::PLANE.sides() {
        let within_reach = side.grown(u128::from(generations) - 1);
        simulation
            .cells()
            .send_within(within_reach, &mut near, Edit::Add, budget)?;
    }
    HashLife::new(near, Kernel::new(simulation.rule.table())).first_crossing(generations, budget)
}
