//! The layout of the screen: the picture, with two pixels to a character, above two lines of text.

use crossterm::style::Attribute;
use sparse_life::HistoryState;
use sparse_life::render::View;

use super::frame::{Frame, Glyph, ScreenRow, ScreenSize};
use crate::shared::colour::{EDGE_SHADE, brightness, history_state};
use crate::shared::count::grouped;
use crate::shared::grid::GridArea;
use crate::shared::pattern::AnyPattern;

const TEXT_LINES: u16 = 2;

/// The latest picture and its text, kept so that they can be redrawn while the simulation is busy.
#[derive(Default)]
pub struct Display {
    pub keys: &'static str,
    /// Shown in place of the keys.
    pub notice: Option<String>,
    status: String,
    shades: Vec<u8>,
    width: usize,
    grid: Option<GridArea>,
}

impl Display {
    /// The width and height of the picture in pixels, on a screen of this size.
    pub fn pixels_in((columns, rows): ScreenSize) -> (u32, u32) {
        let picture_rows = rows.saturating_sub(TEXT_LINES);
        (columns.into(), 2 * u32::from(picture_rows))
    }

    /// Draws `pattern` in `view`, and builds the status line, which ends with `settings`.
    pub fn update(
        &mut self,
        pattern: &AnyPattern,
        view: View,
        settings: String,
    ) -> sparse_life::Result<()> {
        let simulation = pattern.simulation();
        let envelope = pattern.history().map_or(String::new(), |history| {
            format!("env {}  ", grouped(history.envelope().population()))
        });
        let (generation, population) = (simulation.generation(), simulation.population());
        self.status = format!(
            "gen {}  pop {}  {envelope}{settings}",
            grouped(generation),
            grouped(population)
        );
        self.width = view.width() as usize;
        self.grid = GridArea::new(simulation.rule(), view);
        self.shades.resize(view.pixel_count(), 0);
        pattern.draw(view, &mut self.shades)
    }

    /// Lays the display out on a screen, whose size may have changed since the last `update`.
    pub fn frame(&self, size: ScreenSize) -> Frame {
        let (columns, height) = (usize::from(size.0), usize::from(size.1));
        let mut pixel_rows = self.shades.chunks(self.width.max(1));
        let mut rows = Vec::with_capacity(height);
        for row in 0..size.1.saturating_sub(TEXT_LINES) {
            let [upper, lower] = [(); 2].map(|()| pixel_rows.next().unwrap_or_default());
            let pairs = upper.iter().zip(lower).take(columns);
            let glyphs = (0..).zip(pairs).map(|(column, (&upper, &lower))| {
                let edge =
                    (self.grid.as_ref()).and_then(|grid| edge_glyph(grid, column, row.into()));
                edge.unwrap_or_else(|| glyph(upper, lower))
            });
            rows.push(ScreenRow::Picture(glyphs.collect()));
        }
        if size.1 >= TEXT_LINES {
            rows.push(ScreenRow::Text(self.status.clone(), Attribute::Reverse));
        }
        rows.push(match &self.notice {
            Some(notice) => ScreenRow::Text(notice.clone(), Attribute::Bold),
            None => ScreenRow::Text(self.keys.into(), Attribute::Dim),
        });
        Frame { size, rows }
    }
}

/// The character for two pixels, one above the other. Without a history, its shape alone tells dead
/// pixels from live ones, for terminals without colour.
fn glyph(upper: u8, lower: u8) -> Glyph {
    let (symbol, foreground, background) = match (upper, lower) {
        _ if upper == lower && is_alive(upper) => ('█', upper, 0),
        _ if upper == lower => (' ', 0, upper),
        _ if upper == 0 || is_alive(lower) && !is_alive(upper) => ('▄', lower, upper),
        _ => ('▀', upper, lower),
    };
    Glyph {
        symbol,
        foreground: colour(foreground),
        background: colour(background),
    }
}

/// The piece of the edge at this character, if it is one of those that surround `grid`.
fn edge_glyph(grid: &GridArea, column: u32, row: u32) -> Option<Glyph> {
    // The index into `symbols` along one axis: just before the grid, level with it, or just after it.
    let side = |at: u32, start: u32, end: u32| match at {
        _ if at + 1 == start => Some(0),
        _ if at == end => Some(2),
        _ => (start..end).contains(&at).then_some(1),
    };
    let (across, down) = if grid.has_seams {
        ('╌', '╎')
    } else {
        ('─', '│')
    };
    let symbols = [['┌', across, '┐'], [down, ' ', down], ['└', across, '┘']];
    let x = side(column, grid.columns.start, grid.columns.end)?;
    let y = side(row, grid.rows.start / 2, grid.rows.end.div_ceil(2))?;
    ((x, y) != (1, 1)).then(|| Glyph {
        symbol: symbols[y][x],
        foreground: colour(EDGE_SHADE),
        background: colour(0),
    })
}

fn is_alive(shade: u8) -> bool {
    let state = history_state(shade);
    shade != 0
        && !matches!(
            state,
            Some(HistoryState::Envelope | HistoryState::MarkedDead)
        )
}

/// The index in the 256-colour palette, where 16 is black, 231 is white, and the greys between them
/// start at 232. A history's states have about the colours of `render`'s dark theme.
fn colour(shade: u8) -> u8 {
    match (shade, history_state(shade)) {
        (_, Some(HistoryState::Envelope)) => 18,
        (_, Some(HistoryState::MarkedDead)) => 124,
        (_, Some(HistoryState::MarkedAlive)) => 211,
        (_, Some(_)) => 220,
        (0, None) => 16,
        (255, None) => 231,
        (_, None) => 232 + brightness(shade) / 11,
    }
}
