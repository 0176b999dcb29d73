//! The cells near a rectangle, on any grid, numbered in order of their distance from it.

use hashbrown::hash_map::Entry;

use crate::base::budget::{Budget, Halt};
use crate::base::geometry::moved;
use crate::rule::{Neighbourhood, Topology, in_plane};
use crate::{Cell, FxHashMap, Rect};

/// Along an unbounded axis, coordinates are relative to the rectangle. So the cells just beyond the
/// edge of the plane have coordinates too, and a pattern gets the same answer wherever it lies.
pub(super) struct Area {
    topology: Topology,
    origin: Cell,
    cells: Vec<Cell>,
    indices: FxHashMap<Cell, usize>,
    /// The number of cells within each distance, up to the farthest at which there are any.
    counts: Vec<usize>,
}

impl Area {
    /// The cells within `reach` steps of `rect`. The caller has checked that they fit in memory.
    pub fn new(
        rect: Rect,
        reach: u64,
        topology: Topology,
        budget: &mut Budget,
    ) -> Result<Area, Halt> {
        let start = |side: u32, min: i64| if side == 0 { min } else { 0 };
        let ((width, height), (left, top)) = (topology.sides(), rect.min());
        let origin = (start(width, left), start(height, top));
        let mut area = Area {
            topology,
            origin,
            cells: Vec::new(),
            indices: FxHashMap::default(),
            counts: Vec::new(),
        };
        for (index, (x, y)) in rect.cells().enumerate() {
            area.insert((x - origin.0, y - origin.1));
            budget.poll_at(index)?;
        }
        area.counts.push(area.cells.len());
        let mut outermost = 0..area.cells.len();
        while !outermost.is_empty() && area.counts.len() as u64 <= reach {
            for index in outermost.clone() {
                for step in Neighbourhood::OFFSETS {
                    if let Some(neighbour) = area.walk(area.cells[index], step) {
                        area.insert(neighbour);
                    }
                }
                budget.poll_at(index)?;
            }
            outermost = outermost.end..area.cells.len();
            area.counts.push(area.cells.len());
        }
        Ok(area)
    }

    fn insert(&mut self, cell: Cell) {
        if let Entry::Vacant(entry) = self.indices.entry(cell) {
            entry.insert(self.cells.len());
            self.cells.push(cell);
        }
    }

    fn walk(&self, cell: Cell, step: (i64, i64)) -> Option<Cell> {
        in_plane(self.topology.walk(cell, step)?.0)
    }

    /// The cells within `distance` of the rectangle. A cell has the same index for every distance.
    pub fn within(&self, distance: u64) -> &[Cell] {
        let farthest = distance.min(self.counts.len() as u64 - 1);
        &self.cells[..self.counts[farthest as usize]]
    }

    /// The index of the cell that is one `step` from `cell`, unless that is beyond a wall or the area.
    pub fn neighbour(&self, cell: Cell, step: (i64, i64)) -> Option<usize> {
        self.indices.get(&self.walk(cell, step)?).copied()
    }

    /// The coordinates that `cell` has on a board, or `None` if it is beyond the edge of the plane.
    pub fn on_board(&self, cell: Cell) -> Option<Cell> {
        moved(cell, self.origin)
    }
}
