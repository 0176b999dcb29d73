//! What the keys and the mouse do.

use std::fmt::Display;

use crossterm::event::{Event, KeyCode, MouseButton, MouseEvent, MouseEventKind};
use sparse_life::render::{Pixel, View, Zoom};
use sparse_life::{Cell, Simulation};

use super::speed::Speed;
use crate::shared::text;

/// Each fits a screen of 80 columns.
pub const KEYS: [&str; 2] = [
    "space pause  n step  b back  r restart  [ ] speed  s save  q quit  ? more",
    "arrows pan  - + zoom  f fit  a follow  click toggle  drag paint  ? more",
];

/// A fit makes cells no larger than this, so that a small pattern has room to move.
const LARGEST_FITTED_CELL: u32 = 2;

/// When the view is next fitted to the pattern.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Never,
    Once,
    /// Whenever the pattern leaves it.
    Follow,
}

/// What the controls cannot do by themselves.
pub enum Request {
    Quit,
    StepBack,
    Restart,
    Save,
    Toggle(Cell),
    /// Make a cell like the one that was last toggled.
    Paint(Cell),
}

/// What the user has asked for.
pub struct Controls {
    pub speed: Speed,
    /// Generations to run before the next frame.
    pub owed: u64,
    /// What came of the last request, until the next key.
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
            owed: 0,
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

    /// Asks for a frame's worth of generations, unless the last frame's are not done yet.
    pub fn request_frame(&mut self) {
        if self.owed == 0 {
            self.owed = self.speed.generations_a_frame();
        }
    }

    pub fn pause(&mut self) {
        (self.paused, self.owed) = (true, 0);
    }

    pub fn tell(&mut self, notice: impl Display) {
        self.notice = Some(text::printable(notice));
    }

    pub fn keys(&self) -> &'static str {
        KEYS[usize::from(self.shows_more_keys)]
    }

    pub fn handle(&mut self, event: &Event) -> Option<Request> {
        match event.as_mouse_event() {
            Some(mouse) => self.point(mouse),
            None => self.press(event.as_key_press_event()?.code),
        }
    }

    fn press(&mut self, key: KeyCode) -> Option<Request> {
        self.notice = None;
        match key {
            KeyCode::Char('q') | KeyCode::Esc => return Some(Request::Quit),
            KeyCode::Char('b' | ',') => return Some(Request::StepBack),
            KeyCode::Char('r') => return Some(Request::Restart),
            KeyCode::Char('s') => return Some(Request::Save),
            KeyCode::Char('?') => self.shows_more_keys ^= true,
            KeyCode::Char(' ') => (self.paused, self.owed) = (!self.paused, 0),
            KeyCode::Char('n' | '.') if self.paused => self.owed += 1,
            KeyCode::Char('n' | '.') => (self.paused, self.owed) = (true, 1),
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

    /// A character is two pixels high. The left button takes the upper, and the right the lower.
    fn point(&mut self, mouse: MouseEvent) -> Option<Request> {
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

    fn cell_at(&mut self, pixel: Pixel) -> Option<Cell> {
        self.notice = None;
        if self.view.zoom().cells_per_pixel() > 1 {
            self.tell("zoom in with + to edit single cells");
            return None;
        }
        Some(self.view.cells_at(pixel)?.min())
    }

    /// The view to draw `simulation` in, on a screen of this many pixels.
    pub fn aim(&mut self, (width, height): (u32, u32), simulation: &Simulation) -> View {
        self.view.resize(width, height);
        if self.fit != Fit::Never
            && let Some(bounds) = simulation.bounds()
        {
            let shown = self
                .view
                .window()
                .and_then(|window| window.intersection(bounds));
            if self.fit == Fit::Once || shown != Some(bounds) {
                self.view.fit(bounds);
                if self.view.zoom().pixels_per_cell() > LARGEST_FITTED_CELL {
                    self.view
                        .set_zoom(Zoom::magnified(LARGEST_FITTED_CELL).unwrap_or(Zoom::ONE));
                }
            }
        }
        if self.fit == Fit::Once {
            self.fit = Fit::Never;
        }
        // A cell of two pixels should be a character high, and not the halves of two.
        let corner = self.view.pixel_of(self.view.centre());
        if self.view.zoom().pixels_per_cell().is_multiple_of(2)
            && corner.is_some_and(|(_, y)| y % 2 == 1)
        {
            self.view.pan(0, -1);
        }
        self.view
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
            self.owed = self.owed.min(speed.generations_a_frame());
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
