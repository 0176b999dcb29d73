//! What is on the screen: the picture, with two pixels to a character, and two lines under it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::Widget;
use sparse_life::Simulation;
use sparse_life::render::View;

use crate::shared::count::grouped;
use crate::shared::shade::brightness;

const TEXT_LINES: u16 = 2;

/// One frame. It can be shown again while the simulation is busy.
#[derive(Debug, Default)]
pub struct Display {
    pub keys: &'static str,
    /// Shown in place of the keys.
    pub notice: Option<String>,
    status: String,
    shades: Vec<u8>,
    width: usize,
}

impl Display {
    /// The width and height of the picture on a screen of `size` characters.
    pub fn pixels_in(size: Size) -> (u32, u32) {
        let lines = size.height.saturating_sub(TEXT_LINES);
        (size.width.into(), 2 * u32::from(lines))
    }

    pub fn update(
        &mut self,
        simulation: &Simulation,
        view: View,
        settings: String,
    ) -> sparse_life::Result<()> {
        let (generation, population) = (simulation.generation(), simulation.population());
        self.status = format!(
            "gen {}  pop {}  {settings}",
            grouped(generation),
            grouped(population)
        );
        self.width = view.width() as usize;
        self.shades.resize(view.pixel_count(), 0);
        simulation.draw(view, &mut self.shades)
    }
}

impl Widget for &Display {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let lines = self.shades.chunks(2 * self.width.max(1));
        for (y, line) in (0..area.height.saturating_sub(TEXT_LINES)).zip(lines) {
            let (upper, lower) = line.split_at(self.width);
            for (x, (&upper, &lower)) in (0..area.width).zip(upper.iter().zip(lower)) {
                let (symbol, ink, ground) = character(upper, lower);
                buffer[(x, y)]
                    .set_char(symbol)
                    .set_fg(grey(ink))
                    .set_bg(grey(ground));
            }
        }
        let hint = self
            .notice
            .as_deref()
            .map_or(Line::from(self.keys).dim(), |notice| {
                Line::from(notice).bold()
            });
        let lines = [hint, Line::from(self.status.as_str()).reversed()];
        for (line, row) in lines.into_iter().zip(area.rows().rev()) {
            line.render(row, buffer);
        }
    }
}

/// The symbol, ink and ground for two pixels. Dead and live ones differ without colour too.
fn character(upper: u8, lower: u8) -> (char, u8, u8) {
    match (upper, lower) {
        (0, 0) => (' ', 0, 0),
        (0, _) => ('▄', lower, 0),
        _ if upper == lower => ('█', upper, 0),
        _ => ('▀', upper, lower),
    }
}

/// The nearest grey of the 256 colours that almost every terminal has.
fn grey(shade: u8) -> Color {
    Color::Indexed(match shade {
        0 => 16,
        255 => 231,
        _ => 232 + brightness(shade) / 11,
    })
}
