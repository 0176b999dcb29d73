//! Analysing many files on several threads, and printing the reports in the order of the files.
//!
//! Results wait in memory while an earlier file is slow. To bound that, a short report waits as
//! text, and only so many may. A thread whose report is long takes no other file until that report
//! is printed, so the result stays within the thread's share of the cap.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use sparse_life::{ByteSize, Progress};

use crate::shared::failure::{CliResult, Failure};
use crate::shared::progress::Watcher;
use crate::shared::{interrupt, output};

/// How often the bar is redrawn while no file finishes.
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// The longest report that waits as text. A census of 200 kinds of object fits.
const MAX_SHORT_REPORT_BYTES: usize = 16 << 10;

pub type ProgressCallback<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;
type WriteReport<'a, T> = &'a (dyn Fn(&mut dyn Write, &T, usize) -> io::Result<()> + Sync);

/// A job of `count` files, which are known by their indices. `T` is the result for one file.
pub struct Batch<'a, T> {
    pub count: usize,
    pub threads: usize,
    /// The memory for the short reports that wait to be printed.
    pub text_memory: ByteSize,
    /// What is printed before each report, except for the first file's.
    pub separator: &'static str,
    pub analyze: &'a (dyn Fn(usize, ProgressCallback) -> CliResult<T> + Sync),
    pub write: WriteReport<'a, T>,
}

enum Report<T> {
    Short(Vec<u8>),
    Long(T),
}

/// A file's index and its outcome.
type Finished<T> = (usize, CliResult<Report<T>>);

/// How far the threads and the printing have come.
#[derive(Default)]
struct Positions {
    /// The first file that no thread has taken.
    next: AtomicUsize,
    /// The number of files whose outcomes have been printed.
    printed: Mutex<usize>,
    has_printed: Condvar,
    has_ended: AtomicBool,
}

impl Positions {
    fn set_printed(&self, count: usize) {
        *self.printed.lock().unwrap_or_else(PoisonError::into_inner) = count;
        self.has_printed.notify_all();
    }

    fn wait_until_printed(&self, count: usize) {
        let printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        let is_early = |printed: &mut usize| *printed < count && !self.has_ended.load(Relaxed);
        drop(self.has_printed.wait_while(printed, is_early));
    }
}

/// Ends the job when it is dropped, so that no thread is left waiting, even by a panic.
struct EndOnDrop<'a>(&'a Positions);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.has_ended.store(true, Relaxed);
        self.0.set_printed(usize::MAX);
    }
}

impl<T: Send> Batch<'_, T> {
    pub fn run(&self) -> CliResult {
        let positions = &Positions::default();
        thread::scope(|scope| {
            let _end = EndOnDrop(positions);
            let (sender, receiver) = channel();
            // If a thread cannot be started, the others take its files. If none can, this thread
            // analyses them in `print_in_order`.
            for sender in std::iter::repeat_n(sender, self.threads) {
                let work = move || self.work(positions, &sender);
                if thread::Builder::new().spawn_scoped(scope, work).is_err() {
                    break;
                }
            }
            self.print_in_order(positions, receiver)
        })
    }

    /// One thread's loop.
    fn work(&self, positions: &Positions, sender: &Sender<Finished<T>>) {
        let end_on_panic = EndOnDrop(positions);
        let max_waiting = self.text_memory.as_u64() / MAX_SHORT_REPORT_BYTES as u64;
        let max_waiting = usize::try_from(max_waiting).unwrap_or(usize::MAX);
        while let Some((index, outcome)) = self.analyze_next(positions) {
            let lead = match outcome {
                Ok(Report::Long(_)) => 0,
                _ => max_waiting,
            };
            // The printing may have ended, in which case there is no next file either.
            let _ = sender.send((index, outcome));
            positions.wait_until_printed((index + 1).saturating_sub(lead));
        }
        std::mem::forget(end_on_panic);
    }

    fn analyze_next(&self, positions: &Positions) -> Option<Finished<T>> {
        let index = positions.next.fetch_add(1, Relaxed);
        if index >= self.count || positions.has_ended.load(Relaxed) {
            return None;
        }
        let watch = &mut |_| interrupt::break_if(positions.has_ended.load(Relaxed));
        let outcome = (self.analyze)(index, watch).map(|result| {
            let mut text = io::Cursor::new([0; MAX_SHORT_REPORT_BYTES]);
            match (self.write)(&mut text, &result, index) {
                Ok(()) => Report::Short(text.get_ref()[..text.position() as usize].to_vec()),
                Err(_) => Report::Long(result),
            }
        });
        Some((index, outcome))
    }

    fn print_in_order(&self, positions: &Positions, receiver: Receiver<Finished<T>>) -> CliResult {
        let (mut waiting, mut ending) = (HashMap::new(), Ok(()));
        for index in 0..self.count {
            // Each file has a bar of its own, which is gone before its result is printed.
            let mut watcher = Watcher::start("files");
            let outcome = loop {
                if let Some(outcome) = waiting.remove(&index) {
                    break outcome;
                }
                waiting.extend(match receiver.recv_timeout(REDRAW_INTERVAL) {
                    Ok(finished) => Some(finished),
                    Err(RecvTimeoutError::Timeout) => None,
                    Err(RecvTimeoutError::Disconnected) => {
                        Some(self.analyze_next(positions).ok_or(Failure::Reported)?)
                    }
                });
                _ = watcher.update((index + waiting.len()) as u64, self.count as u64);
            };
            drop(watcher);
            match outcome {
                Ok(report) => self.print(report, index)?,
                Err(failure) => {
                    output::note(format_args!("error: {failure}"));
                    ending = Err(Failure::Reported);
                }
            }
            positions.set_printed(index + 1);
        }
        ending
    }

    fn print(&self, report: Report<T>, index: usize) -> CliResult {
        output::print_with(&|out| {
            if index > 0 {
                out.write_all(self.separator.as_bytes())?;
            }
            match &report {
                Report::Short(text) => out.write_all(text),
                Report::Long(result) => (self.write)(out, result, index),
            }
        })
    }
}
