//! The terminal, taken over and given back however the program ends.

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
use crate::shared::failure::{Failure, Outcome};
use crate::shared::interrupt;
use crate::shared::stream::Stream;

/// Whether the terminal has yet to be given back.
static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    terminal: Stream<Stdout>,
    /// What the terminal shows now.
    shown: Frame,
    /// From the thread that reads the terminal, if one could be started.
    events: Option<Receiver<io::Result<Event>>>,
    /// Events that have been noticed but not handed out.
    waiting: VecDeque<io::Result<Event>>,
}

impl Screen {
    pub fn check() -> Outcome {
        if io::stdout().is_terminal() {
            return Ok(());
        }
        let reason = "play needs a terminal on standard output; to make a file, use render";
        Err(Failure::Refused(reason.into()))
    }

    pub fn open() -> Outcome<Screen> {
        interrupt::catch();
        // A panic's message would be lost with the alternate screen, so that goes first.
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
        TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        // A read from a terminal that has gone away never returns, so it has a thread to itself.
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

    /// Whether [`next_event`](Self::next_event) has something to say.
    pub fn needs_attention(&mut self) -> bool {
        self.poll_interrupt().is_break() || !self.waiting.is_empty()
    }

    /// Breaks after a signal or Ctrl-C, which in this mode is a key. Other keys wait.
    pub fn poll_interrupt(&mut self) -> ControlFlow<()> {
        self.collect(Duration::ZERO);
        match self.waiting.iter().flatten().any(is_ctrl_c) {
            true => ControlFlow::Break(()),
            false => interrupt::poll(),
        }
    }

    /// The next key, click or change of size, if one comes in time. A request to stop is a failure.
    pub fn next_event(&mut self, patience: Duration) -> Outcome<Option<Event>> {
        if self.waiting.is_empty() {
            self.collect(patience);
        }
        match self.waiting.pop_front().transpose()? {
            event if interrupt::requested() || event.as_ref().is_some_and(is_ctrl_c) => {
                Err(Failure::Interrupted)
            }
            event => Ok(event),
        }
    }

    /// Waits for one event. A mouse that only passes by is of no interest.
    fn collect(&mut self, patience: Duration) {
        let event = match &self.events {
            Some(events) => events.recv_timeout(patience).ok(),
            None => event::poll(patience).map_or_else(
                |error| Some(Err(error)),
                |is_ready| is_ready.then(event::read),
            ),
        };
        let is_idle = |event: &io::Result<Event>| matches!(event, Ok(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Moved);
        self.waiting.extend(event.filter(|event| !is_idle(event)));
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
    if TAKEN.swap(false, Ordering::SeqCst) {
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
