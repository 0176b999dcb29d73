//! `sparse-life play`: shows a pattern running in the terminal.

mod controls;
mod display;
mod frame;
mod history;
mod saving;
mod screen;
mod speed;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sparse_life::{Cell, ErrorKind, Simulation};

use crate::shared::count::{self, grouped};
use crate::shared::failure::{Failure, Outcome};
use crate::shared::start::Start;
use crate::shared::{interrupt, pattern_file};
use controls::{Controls, Request};
use display::Display;
use history::History;
use saving::Saver;
use screen::Screen;
use speed::Speed;

/// How often the screen is refreshed while nothing happens, or while a slow step runs.
const REFRESH: Duration = Duration::from_millis(200);

/// Nobody notices that a key waits this long.
const QUICK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = format!("Keys:\n  {}", controls::KEYS.join("\n  ").replace("  ? more", "")))]
pub struct Args {
    /// Generations a second, rounded up to a power of two
    #[arg(long, value_name = "N", default_value = "16", value_parser = count::parse)]
    speed: u64,

    /// Wait for a key before running
    #[arg(long)]
    paused: bool,

    /// Where the key s saves the pattern [default: a new file, such as generation-100.rle]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    start: Start,
}

pub fn main(args: Args) -> Outcome {
    Screen::check()?;
    args.output.as_deref().map_or(Ok(()), Saver::check)?;
    let opened = args.start.open()?;
    let mut player = Player {
        history: History::new(&opened.pattern),
        saver: Saver::new(args.output, pattern_file::options(&opened)),
        simulation: opened.pattern,
        paints_life: true,
        controls: Controls::new(Speed::at_least(args.speed), args.paused),
        display: Display::default(),
        screen: Screen::open()?,
        last_frame: Instant::now(),
    };
    match player.run() {
        // After a hangup, the terminal fails too.
        Err(_) if interrupt::requested() => Err(Failure::Interrupted),
        outcome => outcome,
    }
}

struct Player {
    simulation: Simulation,
    history: History,
    saver: Saver,
    /// Whether dragging the mouse makes cells alive, or dead.
    paints_life: bool,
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
                match self.controls.handle(&event) {
                    Some(Request::Quit) => return Ok(()),
                    Some(Request::StepBack) => self.step_back(),
                    Some(Request::Restart) => {
                        self.controls.pause();
                        self.history.restart(&mut self.simulation);
                    }
                    Some(Request::Save) => self.save()?,
                    Some(Request::Toggle(cell)) => {
                        self.paints_life = !self.simulation.contains(cell);
                        self.paint(cell);
                    }
                    Some(Request::Paint(cell)) => self.paint(cell),
                    None => {}
                }
                if self.controls.owed > 0 && !self.controls.is_running() {
                    // The next key is meant for the generation that this one leads to.
                    break;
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

    fn step_back(&mut self) {
        let ahead = if self.controls.is_running() {
            0
        } else {
            self.controls.owed
        };
        let target = self
            .simulation
            .generation()
            .saturating_add(ahead)
            .checked_sub(1);
        self.controls.pause();
        match target.and_then(|target| self.history.rewind(&mut self.simulation, target)) {
            Some(owed) => self.controls.owed = owed,
            None => self.controls.tell("no earlier generation is kept"),
        }
    }

    fn paint(&mut self, cell: Cell) {
        self.controls.pause();
        let rule = self.simulation.rule();
        if rule.grid().is_some_and(|grid| !grid.contains(cell)) {
            self.controls
                .tell(format_args!("{cell:?} is outside the grid of {rule}"));
        } else if self.simulation.contains(cell) != self.paints_life {
            self.simulation.toggle(cell);
            self.history.note_edit();
        }
    }

    fn save(&mut self) -> Outcome {
        self.display.notice = Some("saving".into());
        self.screen.draw(&self.display)?;
        let saved = self
            .saver
            .save(&self.simulation, &mut || self.screen.poll_interrupt());
        self.controls
            .tell(saved.unwrap_or_else(|failure| format!("not saved: {failure}")));
        Ok(())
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
        self.display.notice = self.controls.notice.clone();
        self.display.keys = self.controls.keys();
        Ok(self.screen.draw(&self.display)?)
    }

    /// Works off the generations that are owed, until a key or a signal needs an answer.
    fn advance(&mut self) {
        if self.controls.owed == 0 {
            return;
        }
        self.history.prepare_to_advance(&self.simulation);
        let (first, start) = (self.simulation.generation(), Instant::now());
        let mut shown = start;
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
                // Keys that were typed ahead wait for a quick step.
                match start.elapsed() >= QUICK && self.screen.needs_attention() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
        self.history.note_work(start.elapsed());
        self.controls.owed -= self.simulation.generation() - first;
        match outcome {
            Err(error) if error.kind() != ErrorKind::Cancelled => {
                self.controls.pause();
                self.controls.tell(Failure::from(error));
            }
            _ => {}
        }
    }
}
