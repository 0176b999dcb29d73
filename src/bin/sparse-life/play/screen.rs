//! The terminal in raw mode: drawing, reading input, and restoring it however the program ends.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Stdout, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{panic, thread};

use crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyModifiers, MouseEventKind,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};

use super::display::Display;
use super::frame::{Frame, ScreenSize};
use crate::shared::failure::{CliResult, Failure};
use crate::shared::interrupt;
use crate::shared::stream::Stream;

/// Whether the terminal is in raw mode on the alternate screen.
static NEEDS_RESTORING: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    terminal: Stream<Stdout>,
    /// What the terminal shows now.
    shown: Frame,
    /// Events from the input thread. `None` if no thread could be started; input is then polled.
    events: Option<Receiver<io::Result<Event>>>,
    /// Events that have been received but not yet returned by `next_event`.
    waiting: VecDeque<io::Result<Event>>,
}

impl Screen {
    pub fn check() -> CliResult {
        if io::stdout().is_terminal() {
            return Ok(());
        }
        let reason = "play needs a terminal on standard output; to make a file, use render";
        Err(Failure::Refused(reason.into()))
    }

    pub fn open() -> CliResult<Screen> {
        interrupt::catch();
        // Leave the alternate screen before a panic's message is printed, or the message is lost.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));

        let mut screen = Screen {
            terminal: Stream::new(io::stdout()),
            shown: Frame::default(),
            events: None,
            waiting: VecDeque::new(),
        };
        NEEDS_RESTORING.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        // Reading a closed terminal never returns, so read on a separate thread.
        let (sender, events) = mpsc::channel();
        let read = move || while sender.send(event::read()).is_ok() {};
        screen.events = thread::Builder::new().spawn(read).ok().map(|_| events);
        Ok(screen)
    }

    pub fn size(&self) -> io::Result<ScreenSize> {
        terminal::size()
    }

    pub fn draw(&mut self, display: &Display) -> io::Result<()> {
        let (frame, mut changes) = (display.frame(self.size()?), Vec::new());
        frame.write_changes(&self.shown, &mut changes)?;
        self.shown = frame;
        self.terminal.write_all(&changes)
    }

    /// Checks for input without waiting. True if there is an event or a request to stop.
    pub fn poll_input(&mut self) -> bool {
        self.poll_interrupt().is_break() || !self.waiting.is_empty()
    }

    /// Breaks after a signal or Ctrl-C, which raw mode delivers as a key. Other keys stay queued.
    pub fn poll_interrupt(&mut self) -> ControlFlow<()> {
        self.receive_event(Duration::ZERO);
        match self.waiting.iter().flatten().any(is_ctrl_c) {
            true => ControlFlow::Break(()),
            false => interrupt::poll(),
        }
    }

    /// The next key, click or change of size, if one comes within `timeout`. A signal or Ctrl-C
    /// gives `Failure::Interrupted`.
    pub fn next_event(&mut self, timeout: Duration) -> CliResult<Option<Event>> {
        if self.waiting.is_empty() {
            self.receive_event(timeout);
        }
        match self.waiting.pop_front().transpose()? {
            event if interrupt::requested() || event.as_ref().is_some_and(is_ctrl_c) => {
                Err(Failure::Interrupted)
            }
            event => Ok(event),
        }
    }

    /// Waits up to `timeout` for one event and queues it, unless it is only a move of the mouse.
    fn receive_event(&mut self, timeout: Duration) {
        let event = match &self.events {
            Some(events) => events.recv_timeout(timeout).ok(),
            None => event::poll(timeout).map_or_else(
                |error| Some(Err(error)),
                |is_ready| is_ready.then(event::read),
            ),
        };
        let is_mouse_move = |event: &io::Result<Event>| matches!(event, Ok(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Moved);
        self.waiting
            .extend(event.filter(|event| !is_mouse_move(event)));
    }
}

fn is_ctrl_c(event: &Event) -> bool {
    (event.as_key_press_event()).is_some_and(|key| {
        key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL)
    })
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if NEEDS_RESTORING.swap(false, Ordering::SeqCst) {
        // These fail only if there is no terminal left to restore.
        let _ = terminal::disable_raw_mode();
        let _ = execute!(
            Stream::new(io::stdout()),
            DisableMouseCapture,
            style::ResetColor,
            LeaveAlternateScreen,
            cursor::Show
        );
    }
}
