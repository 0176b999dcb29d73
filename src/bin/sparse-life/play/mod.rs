//! `sparse-life play`: shows a pattern running in the terminal.

mod controls;
mod display;
mod frame;
mod saving;
mod screen;
mod session;
mod undo;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sparse_life::{Cell, ErrorKind};

use crate::shared::count::{self, counted, grouped};
use crate::shared::failure::{CliResult, Failure};
use crate::shared::input::FILE_HELP;
use crate::shared::interrupt;
use crate::shared::simulation::StartArgs;
use controls::{Controls, Request, Speed};
use display::Display;
use saving::Saver;
use screen::Screen;
use session::Session;

/// How often the screen is refreshed while nothing happens, or while a slow step runs.
const REFRESH_INTERVAL: Duration = Duration::from_millis(200);

/// An advance runs for at least this long before a key can interrupt it. The delay is too short to
/// notice.
const MIN_UNINTERRUPTED_TIME: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = format!("Keys:\n  {}", controls::KEYS.join("\n  ").replace("  ? more", "")))]
#[command(mut_arg("file", |file| file.required(false).help(format!("{FILE_HELP} [default: an empty board]"))))]
pub struct PlayArgs {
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
    pub start: StartArgs,
}

pub fn main(args: PlayArgs) -> CliResult {
    Screen::check()?;
    args.output.as_deref().map_or(Ok(()), Saver::check)?;
    let opened = args.start.open()?;
    let mut controls = Controls::new(Speed::at_least(args.speed), args.paused);
    if !args.start.has_file() {
        controls.pause();
        controls.set_notice(
            "click or drag to draw cells, then press space to run them  ? keys  q quit",
        );
    }
    let mut player = Player {
        saver: Saver::new(args.output, opened.write_options()),
        session: Session::new(opened.pattern),
        paints_alive: true,
        controls,
        display: Display::default(),
        screen: Screen::open()?,
        last_frame: Instant::now(),
    };
    match player.run() {
        // After SIGHUP the terminal returns errors. Report the signal, not those errors.
        Err(_) if interrupt::requested() => Err(Failure::Interrupted),
        outcome => outcome,
    }
}

struct Player {
    session: Session,
    saver: Saver,
    /// Whether dragging the mouse makes cells alive, or dead.
    paints_alive: bool,
    controls: Controls,
    display: Display,
    screen: Screen,
    last_frame: Instant,
}

impl Player {
    fn run(&mut self) -> CliResult {
        loop {
            self.show()?;
            let mut timeout = self.input_timeout();
            while let Some(event) = self.screen.next_event(timeout)? {
                match self.controls.handle(&event) {
                    Some(Request::Quit) => return Ok(()),
                    Some(Request::StepBack) => self.step_back(),
                    Some(Request::Restart) => {
                        self.controls.pause();
                        self.session.restart();
                    }
                    Some(Request::Save) => self.save()?,
                    Some(Request::ToggleHistory) => self.session.toggle_history(),
                    Some(Request::Toggle(cell)) => {
                        let simulation = self.session.pattern.simulation();
                        let wrapped = simulation.rule().wrap(cell);
                        self.paints_alive = !wrapped.is_some_and(|cell| simulation.contains(cell));
                        self.paint(cell);
                    }
                    Some(Request::Paint(cell)) => self.paint(cell),
                    None => {}
                }
                if self.controls.pending_generations > 0 && !self.controls.is_running() {
                    // Run the requested step first: the next key applies to its result.
                    break;
                }
                timeout = Duration::ZERO;
            }
            if self.controls.is_running() && self.input_timeout().is_zero() {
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
            self.controls.pending_generations
        };
        let target = self
            .session
            .pattern
            .generation()
            .saturating_add(ahead)
            .checked_sub(1);
        self.controls.pause();
        match target.and_then(|target| self.session.rewind(target)) {
            Some(pending_generations) => self.controls.pending_generations = pending_generations,
            None => self.controls.set_notice("no earlier generation is kept"),
        }
    }

    fn paint(&mut self, cell: Cell) {
        self.controls.pause();
        let rule = self.session.pattern.simulation().rule();
        let Some(cell) = rule.wrap(cell) else {
            self.controls
                .set_notice(format_args!("{cell:?} is outside the grid of {rule}"));
            return;
        };
        self.session.paint(cell, self.paints_alive);
    }

    fn save(&mut self) -> CliResult {
        self.display.notice = Some("saving".into());
        self.screen.draw(&self.display)?;
        let saved = self
            .saver
            .save(&self.session.pattern, &mut || self.screen.poll_interrupt());
        self.controls.set_notice(match saved {
            Ok(notice) if self.session.has_hidden_marks() => {
                format!("the hidden marks were left out, and e shows them; {notice}")
            }
            Ok(notice) => notice,
            Err(failure) => format!("not saved: {failure}"),
        });
        Ok(())
    }

    /// How long to wait for input before the next frame is due.
    fn input_timeout(&self) -> Duration {
        if self.controls.pending_generations > 0 {
            Duration::ZERO
        } else if self.controls.is_running() {
            let frame = self.controls.speed.frame_time();
            frame
                .saturating_sub(self.last_frame.elapsed())
                .min(REFRESH_INTERVAL)
        } else {
            REFRESH_INTERVAL
        }
    }

    fn show(&mut self) -> CliResult {
        let size = Display::pixels_in(self.screen.size()?);
        let view = self.controls.update_view(size, &self.session.pattern);
        self.display
            .update(&self.session.pattern, view, self.controls.summary())?;
        self.display.notice = self.controls.notice.clone();
        self.display.keys = self.controls.keys();
        Ok(self.screen.draw(&self.display)?)
    }

    /// Runs the pending generations, stopping early if a key or a signal arrives.
    fn advance(&mut self) {
        if self.controls.pending_generations == 0 {
            return;
        }
        self.session.undo.prepare_to_advance(&self.session.pattern);
        let (first, start) = (self.session.pattern.generation(), Instant::now());
        let mut shown = start;
        let outcome =
            self.session
                .pattern
                .advance_with(self.controls.pending_generations, &mut |progress| {
                    if shown.elapsed() >= REFRESH_INTERVAL {
                        let (done, total) = (
                            grouped(progress.done()),
                            counted(progress.total(), "generation"),
                        );
                        self.display.notice = Some(format!("working: {done} of {total}"));
                        shown = Instant::now();
                        // Drawing the next frame will fail in the same way and report the error.
                        if self.screen.draw(&self.display).is_err() {
                            return ControlFlow::Break(());
                        }
                    }
                    // Let a short step finish, so that keys typed ahead take effect in order.
                    interrupt::break_if(
                        start.elapsed() >= MIN_UNINTERRUPTED_TIME && self.screen.poll_input(),
                    )
                });
        self.session.undo.record_work(start.elapsed());
        self.controls.pending_generations -= self.session.pattern.generation() - first;
        match outcome {
            Err(error) if error.kind() != ErrorKind::Cancelled => {
                self.controls.pause();
                self.controls.set_notice(Failure::from(error));
            }
            _ => {}
        }
    }
}
