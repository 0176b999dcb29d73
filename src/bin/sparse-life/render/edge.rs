//! The line around a bounded rule's grid.

use std::ops::Range;

use sparse_life::Rule;
use sparse_life::render::View;

use crate::shared::colour::EDGE_SHADE;
use crate::shared::grid::GridArea;

/// The line is one pixel thick for each this many pixels of a cell's side.
const CELL_PIXELS_PER_THICKNESS: u32 = 8;
/// The length of a dash, and of a gap, in thicknesses of the line.
const DASH_LENGTH: u32 = 4;

pub struct Edge {
    area: GridArea,
    thickness: u32,
}

impl Edge {
    /// The edge in a picture of `view` that is shrunk to `width` by `height` pixels.
    pub fn new(rule: Rule, view: View, (width, height): (u32, u32)) -> Option<Edge> {
        let shrunk = |pixels: Range<u32>, from: u32, to: u32| {
            let [start, end] = [pixels.start, pixels.end].map(|at| u64::from(at) * u64::from(to));
            (start / u64::from(from)) as u32..end.div_ceil(from.into()) as u32
        };
        let mut area = GridArea::new(rule, view)?;
        area.columns = shrunk(area.columns, view.width(), width);
        area.rows = shrunk(area.rows, view.height(), height);
        let thickness = (view.zoom().pixels_per_cell()).div_ceil(CELL_PIXELS_PER_THICKNESS);
        Some(Edge { area, thickness })
    }

    /// Draws the edge in row `y` of the picture, and clears the pixels beyond it.
    pub fn paint(&self, y: u32, row: &mut [u8]) {
        let GridArea { columns, rows, .. } = &self.area;
        let is_beside_grid = rows.contains(&y);
        for (x, shade) in (0..).zip(row) {
            let is_inked = match (columns.contains(&x), is_beside_grid) {
                (true, true) => continue,
                (true, false) => self.is_near(y, rows) && self.is_dash(x - columns.start),
                (false, true) => self.is_near(x, columns) && self.is_dash(y - rows.start),
                (false, false) => self.is_near(x, columns) && self.is_near(y, rows),
            };
            *shade = if is_inked { EDGE_SHADE } else { 0 };
        }
    }

    fn is_near(&self, pixel: u32, grid: &Range<u32>) -> bool {
        (grid.start.saturating_sub(self.thickness)..grid.end + self.thickness).contains(&pixel)
    }

    /// Whether the line is drawn this many pixels from its start. It starts in the middle of a dash.
    fn is_dash(&self, along: u32) -> bool {
        let length = DASH_LENGTH * self.thickness;
        !self.area.has_seams || ((along + length / 2) / length).is_multiple_of(2)
    }
}
