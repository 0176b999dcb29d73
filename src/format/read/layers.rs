//! The envelope, the marks and the start cells of a file that is read as a [`History`](crate::History).

use super::packed_runs::{PackedRuns, RowSegment};
use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::cells::CellSource;
use crate::rule::Topology;
use crate::{Error, ErrorKind, HistoryState, Limits, Rect, Result};

/// The three layers, in that order. The envelope lacks the live cells, which a history adds itself.
#[derive(Default)]
pub struct PackedLayers([PackedRuns; 3]);

impl PackedLayers {
    /// Adds `run` to the layers that its `state` belongs to, and returns the bytes that this took.
    pub fn add(&mut self, run: Run, state: HistoryState, limits: Limits) -> Result<usize> {
        let [is_alive, is_in_envelope, is_marked, is_start] = state.sets();
        let memberships = [is_in_envelope && !is_alive, is_marked, is_start];
        let before = self.memory();
        for (layer, is_member) in self.0.iter_mut().zip(memberships) {
            if is_member {
                layer.push(RowSegment::Run(run));
                check_count(layer.count(), limits)?;
            }
        }
        Ok(self.memory() - before)
    }

    pub fn memory(&self) -> usize {
        self.0.iter().map(PackedRuns::memory).sum()
    }

    /// The smallest rectangle around the layers and `live`.
    pub fn bounds_with(&self, live: Option<Rect>) -> Option<Rect> {
        let all = self.0.iter().filter_map(PackedRuns::bounds).chain(live);
        all.reduce(Rect::union)
    }

    pub fn translate(&mut self, shift: (i64, i64)) {
        self.0.iter_mut().for_each(|layer| layer.translate(shift));
    }

    pub fn clip(&mut self, grid: Rect, budget: &mut Budget) -> Result<(), Halt> {
        for layer in &mut self.0 {
            *layer = layer.cropped(grid, budget)?;
        }
        Ok(())
    }

    pub fn check_grid(&self, topology: Topology) -> Result<()> {
        (self.0.iter()).try_for_each(|layer| layer.check_grid(topology))
    }

    pub fn sources(&self) -> [&dyn CellSource; 3] {
        self.0.each_ref().map(|layer| layer as &dyn CellSource)
    }
}

/// Holds a layer of `count` cells to the limit on live cells, when it is read or written.
pub fn check_count(count: u128, limits: Limits) -> Result<()> {
    let limit = limits.live_cells();
    if count <= limit.into() {
        return Ok(());
    }
    let cause = format!("the envelope or the marks have more cells than the limit of {limit}");
    Err(Error::new(ErrorKind::LimitExceeded, cause))
}

/// Rewords the `error` of a grid's check for a cell of a layer, which is not alive.
pub fn outside_grid(error: Error) -> Error {
    let Some(cell) = error.cell() else {
        return error;
    };
    let cause =
        format!("the cell {cell:?} is marked or was once alive, but is outside the rule's grid");
    Error::new(error.kind(), cause).at_cell(cell)
}
