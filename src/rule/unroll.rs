//! Lifting a pattern off a grid with seams, so that it lies in one piece on the plane.

use super::topology::Topology;
use super::transform::widen;
use crate::{Cell, Rect};

impl Topology {
    /// Moves each of `cells`, which lie on the grid, to a copy of itself that is near the others.
    ///
    /// A pattern that is under half as wide and tall as the grid, and keeps as far from the corners
    /// of a cross-surface or sphere, regains the shape that it would have on the plane.
    pub fn unroll(self, cells: &mut [Cell]) {
        match self {
            Topology::Infinite | Topology::Plane { .. } => {}
            Topology::Torus { width, height } => {
                cut_at_widest_gap(cells.iter_mut().map(|cell| &mut cell.0).collect(), width);
                cut_at_widest_gap(cells.iter_mut().map(|cell| &mut cell.1).collect(), height);
            }
            Topology::ShiftedTorus { .. }
            | Topology::KleinBottle { .. }
            | Topology::CrossSurface { .. }
            | Topology::Sphere { .. } => {
                let area = |cells: &[Cell]| Rect::around(cells.iter().copied()).map(Rect::area);
                if let Some(gathered) = self.around_first(cells)
                    && area(&gathered) < area(cells)
                {
                    cells.copy_from_slice(&gathered);
                }
            }
        }
    }

    /// The copy of each cell that is nearest to the first one. Both sides of the grid are bounded.
    fn around_first(self, cells: &[Cell]) -> Option<Vec<Cell>> {
        let &(x, y) = cells.first()?;
        let (width, height) = self.sides();
        let reach = (i64::from(width), i64::from(height));
        let near = Rect::new((x - reach.0, y - reach.1), (x + reach.0, y + reach.1));
        let lifts: Vec<_> = self
            .pieces(near, (0, 0))
            .map(|piece| piece.onto_grid.inverse())
            .collect();
        let nearest = |&cell: &Cell| {
            let copies = lifts.iter().filter_map(|lift| lift.apply(cell).ok());
            copies.min_by_key(|&(u, v)| {
                let (dx, dy) = widen((u - x, v - y));
                dx * dx + dy * dy
            })
        };
        cells.iter().map(nearest).collect()
    }
}

/// Rolls coordinates round a circle of `side` cells until its seam lies in their widest gap.
fn cut_at_widest_gap(mut coordinates: Vec<&mut i64>, side: u32) {
    if side == 0 || coordinates.is_empty() {
        return;
    }
    coordinates.sort_unstable();
    let side = i64::from(side);
    let gap_before = |&index: &usize| match index {
        0 => *coordinates[0] + side - *coordinates[coordinates.len() - 1],
        _ => *coordinates[index] - *coordinates[index - 1],
    };
    let cut = (0..coordinates.len()).rev().max_by_key(gap_before);
    for coordinate in &mut coordinates[..cut.unwrap_or(0)] {
        **coordinate += side;
    }
}
