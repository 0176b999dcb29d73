//! What the keys and the mouse do.

use std::fmt::{self, Display};
use std::time::Duration;

use crossterm::event::{Event, KeyCode, MouseButton, MouseEvent, MouseEventKind};
use sparse_life::render::{Pixel, View, Zoom};
use sparse_life::{Cell, Rect};

use crate::shared::count::grouped;
use crate::shared::grid::ShortSides;
use crate::shared::output;
use crate::shared::pattern::AnyPattern;

/// The two lines of key hints that `?` switches between. Each fits in 80 columns.
pub const KEYS: [&str; 2] = [
    "space pause  n step  b back  r restart  [ ] speed  s save  q quit  ? more",
    "arrows pan  - + zoom  f fit  a follow  e envelope  click or drag draw  ? more",
];

/// Fitting the view zooms in no further than this, so that a small pattern has space to move.
const MAX_FITTED_PIXELS_PER_CELL: u32 = 2;

/// The pixels across and down that a grid's edge takes: a character on every side.
const EDGE_PIXELS: (u32, u32) = (2, 4);

/// When the view is next fitted to the pattern.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Never,
    Once,
    /// Whenever the pattern leaves the view.
    Follow,
}

/// An action that the controls pass to the player, because it needs more than their own state.
pub enum Request {
    Quit,
    StepBack,
    Restart,
    Save,
    ToggleHistory,
    Toggle(Cell),
    /// Give a cell the state that the last toggled cell was given.
    Paint(Cell),
}

/// The settings that keys and the mouse change: speed, pausing and the view.
pub struct Controls {
    pub speed: Speed,
    /// Generations to run before the next frame.
    pub pending_generations: u64,
    /// A message about the last request, shown until the next key.
    pub notice: Option<String>,
    shows_more_keys: bool,
    paused: bool,
    view: View,
    fit: Fit,
}

impl Controls {
    pub fn new(speed: Speed, paused: bool) -> Controls {
        Controls {
            speed,
            pending_generations: 0,
            notice: None,
            shows_more_keys: false,
            paused,
            view: View::new(0, 0),
            fit: Fit::Once,
        }
    }

    pub fn is_running(&self) -> bool {
        !self.paused
    }

    /// Schedules one frame's generations, unless some of the previous frame's are still pending.
    pub fn request_frame(&mut self) {
        if self.pending_generations == 0 {
            self.pending_generations = self.speed.generations_per_frame();
        }
    }

    pub fn pause(&mut self) {
        (self.paused, self.pending_generations) = (true, 0);
    }

    pub fn set_notice(&mut self, notice: impl Display) {
        self.notice = Some(output::printable(notice));
    }

    pub fn keys(&self) -> &'static str {
        KEYS[usize::from(self.shows_more_keys)]
    }

    pub fn handle(&mut self, event: &Event) -> Option<Request> {
        match event.as_mouse_event() {
            Some(mouse) => self.handle_mouse(mouse),
            None => self.handle_key(event.as_key_press_event()?.code),
        }
    }

    fn handle_key(&mut self, key: KeyCode) -> Option<Request> {
        self.notice = None;
        match key {
            KeyCode::Esc if self.shows_more_keys => self.shows_more_keys = false,
            KeyCode::Char('q') | KeyCode::Esc => return Some(Request::Quit),
            KeyCode::Char('b' | ',') => return Some(Request::StepBack),
            KeyCode::Char('r') => return Some(Request::Restart),
            KeyCode::Char('s') => return Some(Request::Save),
            KeyCode::Char('e') => return Some(Request::ToggleHistory),
            KeyCode::Char('?') => self.shows_more_keys ^= true,
            KeyCode::Char(' ') => (self.paused, self.pending_generations) = (!self.paused, 0),
            KeyCode::Char('n' | '.') if self.paused => self.pending_generations += 1,
            KeyCode::Char('n' | '.') => (self.paused, self.pending_generations) = (true, 1),
            KeyCode::Char(']') => self.set_speed(self.speed.doubled()),
            KeyCode::Char('[') => self.set_speed(self.speed.halved()),
            KeyCode::Char('+' | '=') => self.zoom(Zoom::closer),
            KeyCode::Char('-' | '_') => self.zoom(Zoom::farther),
            KeyCode::Left | KeyCode::Char('h') => self.pan(-1, 0),
            KeyCode::Down | KeyCode::Char('j') => self.pan(0, 1),
            KeyCode::Up | KeyCode::Char('k') => self.pan(0, -1),
            KeyCode::Right | KeyCode::Char('l') => self.pan(1, 0),
            KeyCode::Char('f') => self.fit = Fit::Once,
            KeyCode::Char('a') if self.fit == Fit::Follow => self.fit = Fit::Never,
            KeyCode::Char('a') => self.fit = Fit::Follow,
            _ => {}
        }
        None
    }

    /// A character is two pixels high. The left button selects the upper pixel, and the right button
    /// the lower one.
    fn handle_mouse(&mut self, mouse: MouseEvent) -> Option<Request> {
        let pixel = |button| {
            let half = u32::from(button == MouseButton::Right);
            (mouse.column.into(), 2 * u32::from(mouse.row) + half)
        };
        let zoom = match mouse.kind {
            MouseEventKind::Down(button) => {
                return self.cell_at(pixel(button)).map(Request::Toggle);
            }
            MouseEventKind::Drag(button) => return self.cell_at(pixel(button)).map(Request::Paint),
            MouseEventKind::ScrollUp => self.view.zoom().closer(),
            MouseEventKind::ScrollDown => self.view.zoom().farther(),
            _ => return None,
        };
        self.view.zoom_at(pixel(MouseButton::Left), zoom);
        self.fit = Fit::Never;
        None
    }

    /// The cell under `pixel`. If the pixel covers several cells, this sets a notice instead.
    fn cell_at(&mut self, pixel: Pixel) -> Option<Cell> {
        self.notice = None;
        if self.view.zoom().cells_per_pixel() > 1 {
            self.set_notice("zoom in with + to edit single cells");
            return None;
        }
        Some(self.view.cells_at(pixel)?.min())
    }

    /// Resizes the view to this many pixels, fits it to `pattern` if that is due, and returns it.
    pub fn update_view(&mut self, (width, height): (u32, u32), pattern: &AnyPattern) -> View {
        self.view.resize(width, height);
        let is_shown = |bounds| {
            self.view
                .window()
                .and_then(|window| window.intersection(bounds))
                == Some(bounds)
        };
        match self.fit {
            Fit::Once => {
                self.fit_view(pattern);
                self.fit = Fit::Never;
            }
            Fit::Follow if !pattern.bounds().is_none_or(is_shown) => self.fit_view(pattern),
            Fit::Follow | Fit::Never => {}
        }
        // Align cells with characters, so that a cell two pixels high does not span two text rows.
        let corner = self.view.pixel_of(self.view.centre());
        if self.view.zoom().pixels_per_cell().is_multiple_of(2)
            && corner.is_some_and(|(_, y)| y % 2 == 1)
        {
            self.view.pan(0, -1);
        }
        self.view
    }

    /// Fits the pattern. A grid that fits without zooming out is shown whole, inside its edge.
    fn fit_view(&mut self, pattern: &AnyPattern) {
        let (width, height) = (self.view.width(), self.view.height());
        let mut cells = pattern.bounds().unwrap_or(Rect::new((0, 0), (0, 0)));
        if let Some(grid) = pattern.simulation().rule().grid() {
            let inside = (
                width.saturating_sub(EDGE_PIXELS.0),
                height.saturating_sub(EDGE_PIXELS.1),
            );
            cells = ShortSides::new(grid, inside, Zoom::ONE).stretch(cells);
            self.view.resize(inside.0, inside.1);
        }
        self.view.fit(cells);
        self.view.resize(width, height);
        if self.view.zoom().pixels_per_cell() > MAX_FITTED_PIXELS_PER_CELL {
            self.view
                .set_zoom(Zoom::magnified(MAX_FITTED_PIXELS_PER_CELL).unwrap_or(Zoom::ONE));
        }
    }

    /// The settings, for the status line.
    pub fn summary(&self) -> String {
        let paused = if self.paused { " paused" } else { "" };
        let following = if self.fit == Fit::Follow {
            " following"
        } else {
            ""
        };
        let (speed, zoom, (x, y)) = (self.speed, self.view.zoom(), self.view.centre());
        format!("speed {speed}{paused}  zoom {zoom}{following}  at {x},{y}")
    }

    fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        if self.is_running() {
            self.pending_generations = self.pending_generations.min(speed.generations_per_frame());
        }
    }

    fn zoom(&mut self, change: fn(Zoom) -> Zoom) {
        self.view.set_zoom(change(self.view.zoom()));
        self.fit = Fit::Never;
    }

    /// Moves by about an eighth of the screen, in whole characters.
    fn pan(&mut self, across: i64, down: i64) {
        let eighth = |pixels: u32| i64::from(2 * pixels.div_ceil(16));
        let (dx, dy) = (eighth(self.view.width()), eighth(self.view.height()));
        self.view.pan(across * dx, down * dy);
        self.fit = Fit::Never;
    }
}

/// Generations per second, stored as the exponent of a power of two.
#[derive(Clone, Copy)]
pub struct Speed(u32);

impl Speed {
    const MAX_EXPONENT: u32 = 62;
    /// The frame rate stops at 32 per second. Higher speeds run more generations in each frame.
    const MAX_FRAME_RATE_EXPONENT: u32 = 5;

    pub fn at_least(generations_per_second: u64) -> Speed {
        let capped = generations_per_second.min(1 << Speed::MAX_EXPONENT);
        Speed(capped.next_power_of_two().ilog2())
    }

    pub fn frame_time(self) -> Duration {
        Duration::from_secs(1) / (1 << self.0.min(Speed::MAX_FRAME_RATE_EXPONENT))
    }

    pub fn doubled(self) -> Speed {
        Speed((self.0 + 1).min(Speed::MAX_EXPONENT))
    }

    pub fn halved(self) -> Speed {
        Speed(self.0.saturating_sub(1))
    }

    pub fn generations_per_frame(self) -> u64 {
        1 << self.0.saturating_sub(Speed::MAX_FRAME_RATE_EXPONENT)
    }
}

impl Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..=16 => write!(f, "{}/s", grouped(1_u64 << self.0)),
            exponent => write!(f, "2^{exponent}/s"),
        }
    }
}
