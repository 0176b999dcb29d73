//! A picture of a pattern, made a band of rows at a time so that any size takes little memory.

use std::ops::Range;

use sparse_life::Simulation;
use sparse_life::render::View;

use super::shrink::Shrinker;
use crate::shared::failure::Outcome;

/// A width and a height in pixels.
pub type Size = (u32, u32);

/// Takes the rows of a picture's shades, from the top.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Outcome;

/// Each band takes a look at the whole pattern, so this many pixels make 1920×1080 a single one.
const BAND: u32 = 1 << 21;

/// Darker than any live cell.
const GRID_SHADE: u8 = 48;

/// What a picture shows.
#[derive(Clone, Copy)]
pub struct Shot {
    pub view: View,
    /// That of the view, or else the smaller one that it is shrunk to.
    pub size: Size,
    pub has_grid: bool,
}

impl Shot {
    pub fn draw(self, simulation: &Simulation, sink: Sink) -> Outcome {
        let full_size = (self.view.width(), self.view.height());
        if self.size != full_size {
            let mut shrinker = Shrinker::new(full_size, self.size);
            draw_rows(simulation, self.view, &mut |row| {
                shrinker.push(row).map_or(Ok(()), &mut *sink)
            })
        } else if self.has_grid {
            draw_with_grid(simulation, self.view, sink)
        } else {
            draw_rows(simulation, self.view, sink)
        }
    }
}

/// The lines take the first row and the first column of each cell's pixels.
fn draw_with_grid(simulation: &Simulation, view: View, sink: Sink) -> Outcome {
    let side = view.zoom().pixels_per_cell();
    // The first cell may start outside the picture, but the last starts inside.
    let last_cell = view.window().and_then(|window| view.pixel_of(window.max()));
    let (left, top) = last_cell.unwrap_or_default();
    let (mut y, mut ruled) = (0, vec![0; view.width() as usize]);
    draw_rows(simulation, view, &mut |row| {
        if y % side == top % side {
            ruled.fill(GRID_SHADE);
        } else {
            ruled.copy_from_slice(row);
            let lines = ruled.iter_mut().skip((left % side) as usize);
            (lines.step_by(side as usize)).for_each(|shade| *shade = GRID_SHADE);
        }
        y += 1;
        sink(&ruled)
    })
}

fn draw_rows(simulation: &Simulation, view: View, sink: Sink) -> Outcome {
    let (width, height) = (view.width(), view.height());
    let blank = vec![0; width as usize];
    // A view's centre stays on the plane, so no band may lie beyond its edge.
    let rows = rows_on_the_plane(view).unwrap_or_default();
    (0..rows.start).try_for_each(|_| sink(&blank))?;
    let (band_height, mut shades) = ((BAND / width).max(1), Vec::new());
    for top in rows.clone().step_by(band_height as usize) {
        let mut band = view;
        band.resize(width, band_height.min(rows.end - top));
        band.pan(
            0,
            i64::from(top + band.height() / 2) - i64::from(height / 2),
        );
        shades.resize(band.pixel_count(), 0);
        simulation.draw(band, &mut shades)?;
        shades.chunks(width as usize).try_for_each(&mut *sink)?;
    }
    (rows.end..height).try_for_each(|_| sink(&blank))
}

fn rows_on_the_plane(view: View) -> Option<Range<u32>> {
    let shows_cells = |&y: &u32| view.cells_at((view.width() / 2, y)).is_some();
    let rows = || 0..view.height();
    Some(rows().find(shows_cells)?..rows().rfind(shows_cells)? + 1)
}
