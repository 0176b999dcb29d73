//! The pattern of `run`, `render` and `play`, which has a history only if the user asks for one.

use std::io::Write;
use std::ops::ControlFlow;

use sparse_life::format::{Format, Warning, WriteOptions};
use sparse_life::render::View;
use sparse_life::{History, Progress, Rect, Result, Simulation, Snapshot};

/// Each method is that of a [`Simulation`] or of a [`History`].
pub enum AnyPattern {
    Plain(Box<Simulation>),
    WithHistory(Box<History>),
}

use AnyPattern::{Plain, WithHistory};

impl AnyPattern {
    pub fn simulation(&self) -> &Simulation {
        match self {
            Plain(simulation) => simulation,
            WithHistory(history) => history.simulation(),
        }
    }

    pub fn history(&self) -> Option<&History> {
        match self {
            Plain(_) => None,
            WithHistory(history) => Some(history),
        }
    }

    pub fn generation(&self) -> u64 {
        self.simulation().generation()
    }

    /// The rectangle around all that [`draw`](Self::draw) shows.
    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Plain(simulation) => simulation.bounds(),
            WithHistory(history) => history.bounds(),
        }
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Simulation)) {
        match self {
            Plain(simulation) => change(simulation),
            WithHistory(history) => history.edit(change),
        }
    }

    pub fn advance_with(
        &mut self,
        generations: u64,
        watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        match self {
            Plain(simulation) => simulation.advance_with(generations, watch),
            WithHistory(history) => history.advance_with(generations, watch),
        }
    }

    pub fn draw(&self, view: View, shades: &mut [u8]) -> Result<()> {
        match self {
            Plain(simulation) => simulation.draw(view, shades),
            WithHistory(history) => history.draw(view, shades),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        match self {
            Plain(simulation) => simulation.snapshot(),
            WithHistory(history) => history.snapshot(),
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        match self {
            Plain(simulation) => simulation.restore(snapshot),
            WithHistory(history) => history.restore(snapshot),
        }
    }

    pub fn write_with(
        &self,
        options: &WriteOptions,
        out: &mut dyn Write,
        poll: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<Vec<Warning>> {
        match self {
            Plain(simulation) => options.write_with(&**simulation, out, |_| poll()),
            WithHistory(history) => options.write_with(&**history, out, |_| poll()),
        }
    }

    pub fn write(&self, options: &WriteOptions, out: &mut dyn Write) -> Result<Vec<Warning>> {
        self.write_with(options, out, &mut || ControlFlow::Continue(()))
    }

    /// The format in which to keep all of the pattern: `preferred`, unless there is a history, which
    /// only RLE holds.
    pub fn lossless_format(&self, preferred: Format) -> Format {
        self.history().map_or(preferred, |_| Format::Rle)
    }
}

impl From<Simulation> for AnyPattern {
    fn from(simulation: Simulation) -> AnyPattern {
        Plain(Box::new(simulation))
    }
}

impl From<History> for AnyPattern {
    fn from(history: History) -> AnyPattern {
        WithHistory(Box::new(history))
    }
}
