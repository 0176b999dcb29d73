//! The torus, as a plane on which the grid is surrounded by copies of itself.
//!
//! A border of copies n cells wide keeps the grid right for n generations. Then it is cut off.

use super::Tiles;
use super::layout::SIDE;
use crate::Rect;
use crate::block::{Block, Edit};
use crate::budget::Budget;
use crate::engine::contract::Stride;
use crate::engine::kernel::Bitmap;

impl Tiles {
    pub(super) fn advance_torus(&mut self, generations: u64, budget: &Budget) -> Stride {
        let grid = self.topology.grid().unwrap_or(Rect::PLANE);
        let (width, height) = self.topology.sides();
        let border = generations.min(SIDE.into());
        let widened = self.repeat(grid, (width.into(), 0), border as i64);
        self.repeat(widened, (0, height.into()), border as i64);

        let stride = self.advance_plane(border, budget);
        self.pay_owed_generation();
        self.crop(grid);
        stride
    }

    /// Extends `area` by `border` cells at both ends of one axis, along which it has `period`.
    fn repeat(&mut self, area: Rect, period: (i64, i64), border: i64) -> Rect {
        let length = period.0 + period.1;
        if length == 0 {
            return area;
        }
        let along = |(x, y): (i64, i64), cells: i64| {
            (x + cells * period.0.signum(), y + cells * period.1.signum())
        };
        let extended = Rect::new(along(area.min(), -border), along(area.max(), border));
        let copies = (border + length - 1) / length;
        for distance in (-copies..=copies)
            .map(|copy| copy * length)
            .filter(|&cells| cells != 0)
        {
            let moved_back = Rect::new(
                along(extended.min(), -distance),
                along(extended.max(), -distance),
            );
            let source = area.intersection(moved_back);
            let blocks: Vec<Block> = source
                .iter()
                .flat_map(|&rect| self.blocks_in(rect))
                .collect();
            let (dx, dy) = along((0, 0), distance);
            for mut block in blocks {
                block.left += i128::from(dx);
                block.top += i128::from(dy);
                self.apply(Edit::Add, &block);
            }
        }
        extended
    }

    fn crop(&mut self, grid: Rect) {
        for band in &mut self.bands {
            for tile in 1..band.cells.len() {
                let (columns, rows) = band.keys[tile].overlap(grid);
                if columns & rows != u32::MAX {
                    let inside = Bitmap::crossing(columns, rows);
                    band.replace(
                        tile,
                        band.cells[tile].zip(&inside, |cells, inside| cells & inside),
                    );
                }
            }
        }
    }
}
