//! A picture of a pattern, drawn one strip of rows at a time so that any size takes little memory.

use std::ops::Range;

use sparse_life::render::View;

use super::edge::Edge;
use super::shrink::Shrinker;
use crate::shared::failure::CliResult;
use crate::shared::pattern::AnyPattern;

/// A width and a height in pixels.
pub type Size = (u32, u32);

/// Receives the rows of a picture's shades, from the top.
pub type RowSink<'a> = &'a mut dyn FnMut(&[u8]) -> CliResult;

/// Drawing a strip may visit the whole pattern, so strips are large: 1920×1080 fits in one.
const STRIP_PIXELS: u32 = 1 << 21;

/// The shade of the lines of `--grid`, which is darker than any live cell.
const CELL_LINE_SHADE: u8 = 48;

/// What a picture shows.
#[derive(Clone, Copy)]
pub struct Shot {
    pub view: View,
    /// The picture's size. If the view is larger, it is shrunk to this size.
    pub size: Size,
    pub has_cell_lines: bool,
}

impl Shot {
    pub fn draw(self, pattern: &AnyPattern, sink: RowSink) -> CliResult {
        let Some(edge) = Edge::new(pattern.simulation().rule(), self.view, self.size) else {
            return self.draw_cells(pattern, sink);
        };
        let (mut y, mut with_edge) = (0, Vec::new());
        self.draw_cells(pattern, &mut |row| {
            row.clone_into(&mut with_edge);
            edge.paint(y, &mut with_edge);
            y += 1;
            sink(&with_edge)
        })
    }

    fn draw_cells(self, pattern: &AnyPattern, sink: RowSink) -> CliResult {
        let full_size = (self.view.width(), self.view.height());
        if self.size != full_size {
            let mut shrinker = Shrinker::new(full_size, self.size);
            draw_rows(pattern, self.view, &mut |row| {
                shrinker.push(row).map_or(Ok(()), &mut *sink)
            })
        } else if self.has_cell_lines {
            draw_with_cell_lines(pattern, self.view, sink)
        } else {
            draw_rows(pattern, self.view, sink)
        }
    }
}

/// Draws with lines between the cells. They replace the first row and the first column of each
/// cell's pixels.
fn draw_with_cell_lines(pattern: &AnyPattern, view: View, sink: RowSink) -> CliResult {
    let side = view.zoom().pixels_per_cell();
    // Align the lines with the last cell, because the first cell's corner may be outside the
    // picture.
    let last_cell = view.window().and_then(|window| view.pixel_of(window.max()));
    let (left, top) = last_cell.unwrap_or_default();
    let (mut y, mut with_lines) = (0, vec![0; view.width() as usize]);
    draw_rows(pattern, view, &mut |row| {
        if y % side == top % side {
            with_lines.fill(CELL_LINE_SHADE);
        } else {
            with_lines.copy_from_slice(row);
            let lines = with_lines.iter_mut().skip((left % side) as usize);
            (lines.step_by(side as usize)).for_each(|shade| *shade = CELL_LINE_SHADE);
        }
        y += 1;
        sink(&with_lines)
    })
}

fn draw_rows(pattern: &AnyPattern, view: View, sink: RowSink) -> CliResult {
    let (width, height) = (view.width(), view.height());
    let blank = vec![0; width as usize];
    // A view cannot be centred outside the `i64` plane, so rows beyond its edge are not drawn in
    // strips. They are blank.
    let rows = rows_on_the_plane(view).unwrap_or_default();
    (0..rows.start).try_for_each(|_| sink(&blank))?;
    let (strip_height, mut shades) = ((STRIP_PIXELS / width).max(1), Vec::new());
    for top in rows.clone().step_by(strip_height as usize) {
        let mut strip = view;
        strip.resize(width, strip_height.min(rows.end - top));
        strip.pan(
            0,
            i64::from(top + strip.height() / 2) - i64::from(height / 2),
        );
        shades.resize(strip.pixel_count(), 0);
        pattern.draw(strip, &mut shades)?;
        shades.chunks(width as usize).try_for_each(&mut *sink)?;
    }
    (rows.end..height).try_for_each(|_| sink(&blank))
}

fn rows_on_the_plane(view: View) -> Option<Range<u32>> {
    let shows_cells = |&y: &u32| view.cells_at((view.width() / 2, y)).is_some();
    let rows = || 0..view.height();
    Some(rows().find(shows_cells)?..rows().rfind(shows_cells)? + 1)
}
