//! The terminal, taken over and given back however the program ends.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{panic, thread};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, style};
use ratatui::layout::Size;
use ratatui::widgets::Widget;

use crate::shared::failure::{Failure, Outcome};
use crate::shared::interrupt;

/// Whether the terminal has yet to be given back.
static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    /// Its own `drop` panics if the terminal has gone away.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    events: Receiver<io::Result<Event>>,
    /// An event that has been noticed but not handed out.
    waiting: Option<io::Result<Event>>,
    hung_up: Arc<AtomicBool>,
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
        let hung_up = Arc::<AtomicBool>::default();
        #[cfg(unix)]
        for signal in [signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT] {
            signal_hook::flag::register(signal, hung_up.clone())?;
        }
        // A panic's message would be lost with the alternate screen, so that goes first.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));

        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let (sender, events) = mpsc::channel();
        let screen = Screen {
            terminal: ManuallyDrop::new(Terminal::new(backend)?),
            events,
            waiting: None,
            hung_up,
        };
        TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        // A read from a terminal that has gone away never returns, so it has a thread to itself.
        thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
        Ok(screen)
    }

    pub fn size(&self) -> io::Result<Size> {
        self.terminal.size()
    }

    pub fn draw(&mut self, widget: impl Widget) -> io::Result<()> {
        let drawn = self
            .terminal
            .draw(|frame| frame.render_widget(widget, frame.area()));
        drawn.map(drop)
    }

    /// Whether [`next_event`](Self::next_event) has something to say.
    pub fn needs_attention(&mut self) -> bool {
        self.waiting = self.waiting.take().or_else(|| self.events.try_recv().ok());
        self.waiting.is_some() || self.is_signalled()
    }

    /// The next key or change of size, if one comes in time. A signal to stop is a failure.
    pub fn next_event(&mut self, patience: Duration) -> Outcome<Option<Event>> {
        if self.is_signalled() {
            return Err(Failure::Interrupted);
        }
        let event = self
            .waiting
            .take()
            .or_else(|| self.events.recv_timeout(patience).ok());
        Ok(event.transpose()?)
    }

    fn is_signalled(&self) -> bool {
        interrupt::requested() || self.hung_up.load(Ordering::Relaxed)
    }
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
            io::stdout(),
            style::ResetColor,
            LeaveAlternateScreen,
            cursor::Show
        );
    }
}
