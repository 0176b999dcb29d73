//! `sparse-life play`: shows a pattern running in the terminal.

mod controls;
mod display;
mod screen;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use sparse_life::{ErrorKind, Simulation};

use crate::shared::count::{self, grouped};
use crate::shared::failure::Outcome;
use crate::shared::start::Start;
use controls::{Controls, Speed};
use display::Display;
use screen::Screen;

/// How often the screen is refreshed while nothing happens, or while a slow step runs.
const REFRESH: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(after_help = format!("Keys: {}", controls::KEYS))]
pub struct Args {
    /// Generations a second, rounded up to a power of two
    #[arg(long, value_name = "N", default_value = "16", value_parser = count::parse)]
    speed: u64,

    /// Wait for a key before running
    #[arg(long)]
    paused: bool,

    #[command(flatten)]
    start: Start,
}

pub fn main(args: Args) -> Outcome {
    Screen::check()?;
    let simulation = args.start.open()?.pattern;
    let mut player = Player {
        simulation,
        controls: Controls::new(Speed::at_least(args.speed), args.paused),
        display: Display::default(),
        screen: Screen::open()?,
        last_frame: Instant::now(),
    };
    player.run()
}

struct Player {
    simulation: Simulation,
    controls: Controls,
    display: Display,
    screen: Screen,
    last_frame: Instant,
}

impl Player {
    fn run(&mut self) -> Outcome {
        loop {
            self.show()?;
            let mut patience = self.patience();
            while let Some(event) = self.screen.next_event(patience)? {
                if self.controls.handle(&event)?.is_break() {
                    return Ok(());
                }
                patience = Duration::ZERO;
            }
            if self.controls.is_running() && self.patience().is_zero() {
                self.controls.request_frame();
                self.last_frame = Instant::now();
            }
            self.advance();
        }
    }

    /// How long there is nothing to do but wait for a key.
    fn patience(&self) -> Duration {
        if self.controls.owed > 0 {
            Duration::ZERO
        } else if self.controls.is_running() {
            let frame = self.controls.speed.frame_time();
            frame.saturating_sub(self.last_frame.elapsed()).min(REFRESH)
        } else {
            REFRESH
        }
    }

    fn show(&mut self) -> Outcome {
        let size = Display::pixels_in(self.screen.size()?);
        let view = self.controls.aim(size, &self.simulation);
        self.display
            .update(&self.simulation, view, self.controls.summary())?;
        self.display.notice = self.controls.trouble.clone();
        Ok(self.screen.draw(&self.display)?)
    }

    /// Works off the generations that are owed, until a key or a signal needs an answer.
    fn advance(&mut self) {
        let (first, mut shown) = (self.simulation.generation(), Instant::now());
        let outcome = self
            .simulation
            .advance_with(self.controls.owed, |progress| {
                if shown.elapsed() >= REFRESH {
                    let (done, total) = (grouped(progress.done()), grouped(progress.total()));
                    self.display.notice = Some(format!("working: {done} of {total} generations"));
                    shown = Instant::now();
                    // The next frame meets the same error, and reports it.
                    if self.screen.draw(&self.display).is_err() {
                        return ControlFlow::Break(());
                    }
                }
                match self.screen.needs_attention() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
        self.controls.owed -= self.simulation.generation() - first;
        match outcome {
            Err(error) if error.kind() != ErrorKind::Cancelled => self.controls.halt(&error),
            _ => {}
        }
    }
}
