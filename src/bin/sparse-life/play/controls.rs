//! What the keys do.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use ratatui::crossterm::event::{Event, KeyCode, KeyModifiers};
use sparse_life::render::{View, Zoom};
use sparse_life::{Error, Simulation};

use crate::shared::count::grouped;
use crate::shared::failure::{Failure, Outcome};

pub const KEYS: &str =
    "space pause  n step  [ ] speed  arrows pan  - + zoom  f fit  a follow  q quit";

/// A fit makes cells no larger than this, so that a small pattern has room to move.
const LARGEST_FITTED_CELL: u32 = 2;

/// The logarithm of the generations a second.
#[derive(Clone, Copy)]
pub struct Speed(u32);

impl Speed {
    const FASTEST: u32 = 62;
    /// Above 32 generations a second, frames grow longer and no more frequent.
    const SMOOTH: u32 = 5;

    pub fn at_least(generations_a_second: u64) -> Speed {
        let capped = generations_a_second.min(1 << Speed::FASTEST);
        Speed(capped.next_power_of_two().ilog2())
    }

    pub fn frame_time(self) -> Duration {
        Duration::from_secs(1) / (1 << self.0.min(Speed::SMOOTH))
    }

    fn generations_a_frame(self) -> u64 {
        1 << self.0.saturating_sub(Speed::SMOOTH)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..=16 => write!(f, "{}/s", grouped(1_u64 << self.0)),
            exponent => write!(f, "2^{exponent}/s"),
        }
    }
}

/// When the view is next fitted to the pattern.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Never,
    Once,
    /// Whenever the pattern leaves it.
    Follow,
}

/// What the user has asked for.
pub struct Controls {
    pub speed: Speed,
    /// Generations to run before the next frame.
    pub owed: u64,
    /// Why the run stopped, until the next key.
    pub trouble: Option<String>,
    paused: bool,
    view: View,
    fit: Fit,
}

impl Controls {
    pub fn new(speed: Speed, paused: bool) -> Controls {
        Controls {
            speed,
            owed: 0,
            trouble: None,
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

    pub fn halt(&mut self, error: &Error) {
        (self.paused, self.owed, self.trouble) = (true, 0, Some(error.to_string()));
    }

    /// Acts on a key, and breaks if it is the one to quit.
    pub fn handle(&mut self, event: &Event) -> Outcome<ControlFlow<()>> {
        let Some(key) = event.as_key_press_event() else {
            return Ok(ControlFlow::Continue(()));
        };
        self.trouble = None;
        match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Err(Failure::Interrupted);
            }
            KeyCode::Char('q') | KeyCode::Esc => return Ok(ControlFlow::Break(())),
            KeyCode::Char(' ') => (self.paused, self.owed) = (!self.paused, 0),
            KeyCode::Char('n' | '.') if self.paused => self.owed += 1,
            KeyCode::Char('n' | '.') => (self.paused, self.owed) = (true, 1),
            KeyCode::Char(']') => self.set_speed(self.speed.0 + 1),
            KeyCode::Char('[') => self.set_speed(self.speed.0.saturating_sub(1)),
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
        Ok(ControlFlow::Continue(()))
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

    fn set_speed(&mut self, exponent: u32) {
        self.speed = Speed(exponent.min(Speed::FASTEST));
        self.owed = self.owed.min(self.speed.generations_a_frame());
    }

    fn zoom(&mut self, change: fn(Zoom) -> Zoom) {
        self.view.set_zoom(change(self.view.zoom()));
        self.fit = Fit::Never;
    }

    /// Moves by eighths of the screen.
    fn pan(&mut self, across: i64, down: i64) {
        let eighth = |pixels: u32| i64::from(pixels.div_ceil(8));
        let (dx, dy) = (eighth(self.view.width()), eighth(self.view.height()));
        self.view.pan(across * dx, down * dy);
        self.fit = Fit::Never;
    }
}
