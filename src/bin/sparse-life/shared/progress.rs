//! The progress callback of a long job: it shows a bar, and cancels the job after a signal.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sparse_life::Progress;

use super::interrupt;

/// The bar appears only after this long, so that short jobs show none.
const BAR_DELAY: Duration = Duration::from_millis(500);

/// Draws a bar on standard error if that is a terminal, and clears it when dropped.
pub struct Watcher {
    unit: &'static str,
    /// When the bar will appear. `None` if it has appeared or there is no terminal.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Watcher {
    /// `unit` is what the job counts, such as "generations".
    pub fn start(unit: &'static str) -> Watcher {
        let due = io::stderr()
            .is_terminal()
            .then(|| Instant::now() + BAR_DELAY);
        Watcher {
            unit,
            due,
            bar: None,
        }
    }

    /// The callback for a job of the library.
    pub fn watch(&mut self, progress: Progress) -> ControlFlow<()> {
        self.update(progress.done(), progress.total())
    }

    /// Shows that `done` of `total` is finished, and breaks if the user has asked to stop.
    pub fn update(&mut self, done: u64, total: u64) -> ControlFlow<()> {
        if self.due.take_if(|due| Instant::now() >= *due).is_some() {
            interrupt::set_has_bar(true);
            self.bar = Some(self.new_bar(done, total));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(done);
        }
        interrupt::poll()
    }

    fn new_bar(&self, done: u64, total: u64) -> ProgressBar {
        // A total of `u64::MAX` stands for a job with no known end.
        let template = match total {
            u64::MAX => "{spinner} {msg}: {human_pos}  {elapsed}",
            _ => "{wide_bar} {percent:>3}%  {msg}: {human_pos}  {elapsed}",
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        ProgressBar::new(total)
            .with_style(style)
            .with_message(self.unit)
            .with_position(done)
            .with_elapsed(BAR_DELAY)
            .with_finish(ProgressFinish::AndClear)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        if self.bar.take().is_some() {
            interrupt::set_has_bar(false);
        }
    }
}
