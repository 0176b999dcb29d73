//! How far a pattern can be advanced before a cell might be born past the edge of `i64`.

use super::engine::Algorithm;
use super::form::room_beside;
use super::state::Simulation;
use crate::base::budget::{Budget, Halt};
use crate::board::{birth_past_edge, check_births_past_edge};
use crate::cells::Cells;
use crate::cells::block::Edit;
use crate::cells::quadtree::Quadtree;
use crate::engine::{Crossing, FIRST_JUMP, HashLife, Kernel};
use crate::{Rect, Result};

/// Measuring takes a look at the whole pattern, so this many safe generations are used up first.
const WORTH_USING_UP: u64 = 1 << 16;
/// A pattern is near the edge if going by its distance alone would take more strides than this.
const MOST_STRIDES: u64 = 1024;
/// A forecast covers this many times the generations so far, as HashLife's quick jumps do.
const FORECAST_GROWTH: u64 = 16;

/// Watches the edge during one advance.
///
/// Nothing moves faster than a cell per generation, so the distance to the edge is always safe. Near
/// the edge, HashLife makes a forecast on a copy of the cells that could reach it.
pub(super) struct EdgeWatch {
    total: u64,
    is_near: bool,
    /// It shrinks when a forecast does not fit in memory, and is 0 on a grid or once the crossing
    /// is known.
    longest_forecast: u64,
}

impl EdgeWatch {
    pub fn new(total: u64) -> EdgeWatch {
        EdgeWatch {
            total,
            is_near: false,
            longest_forecast: u64::MAX,
        }
    }

    /// Whether the edge keeps the engine from covering long distances at once. Only HashLife makes
    /// full use of a forecast.
    pub fn is_in_the_way_of(&self, algorithm: Algorithm) -> bool {
        self.is_near && (!algorithm.is_on_tree() || self.longest_forecast < u64::MAX)
    }

    /// How many of the `wanted` generations cannot take a live cell off the plane: at least one.
    #[inline]
    pub fn safe_generations(
        &mut self,
        simulation: &mut Simulation,
        wanted: u64,
        budget: &mut Budget,
    ) -> Result<u64> {
        if simulation.safe_generations < wanted.min(WORTH_USING_UP) {
            simulation.safe_generations = self.measure(simulation, wanted, budget)?;
        }
        Ok(simulation.safe_generations.min(wanted))
    }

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
        self.is_near |= distance < wanted / MOST_STRIDES;

        let is_unbounded = rule.grid().is_none();
        if !is_unbounded {
            self.longest_forecast = 0;
        }
        let grown = (self.total - wanted)
            .max(distance)
            .saturating_mul(FORECAST_GROWTH)
            .max(FIRST_JUMP);
        // A forecast that adds little to what is known is not worth making.
        while self.is_near && grown.min(wanted).min(self.longest_forecast) / 8 > safe {
            let span = 1 << grown.min(wanted).min(self.longest_forecast).ilog2();
            match first_crossing(simulation, span, budget) {
                Ok(None) => safe = span,
                Ok(Some(crossing)) => (safe, self.longest_forecast) = (crossing.generation - 1, 0),
                Err(Halt::OutOfMemory(_)) => self.longest_forecast = span / 4,
                Err(halt) => return Err(halt.into()),
            }
        }
        if safe > 0 {
            return Ok(safe);
        } else if cells.as_tree().is_none() {
            let sides = Rect::PLANE.sides().into_iter();
            check_births_past_edge(&rule, sides.flat_map(|side| cells.cells_in(side)))?;
        } else if !is_unbounded {
            // Only tiles run on a grid, and a tree may have more cells on the edge than can be listed.
            let mut edge = Quadtree::new();
            Rect::PLANE
                .sides()
                .into_iter()
                .try_for_each(|side| cells.send_within(side, &mut edge, Edit::Add, budget))?;
            check_births_past_edge(&rule, edge.to_board(rule, budget)?.into_iter())?;
        } else if let Some(crossing) = first_crossing(simulation, 1, budget)? {
            return Err(birth_past_edge(crossing.position));
        }
        Ok(1)
    }
}

fn first_crossing(
    simulation: &Simulation,
    generations: u64,
    budget: &mut Budget,
) -> Result<Option<Crossing>, Halt> {
    let memory = room_beside(budget.memory);
    let budget = &mut budget.part().with_memory(memory);
    let mut near = Quadtree::new();
    for side in Rect::PLANE.sides() {
        let within_reach = side.grown(u128::from(generations) - 1);
        simulation
            .cells()
            .send_within(within_reach, &mut near, Edit::Add, budget)?;
    }
    HashLife::new(near, Kernel::new(simulation.rule.table())).first_crossing(generations, budget)
}
