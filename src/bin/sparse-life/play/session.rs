//! The pattern that is played, and what the user can do to it besides running it.

use std::mem;

use sparse_life::{Cell, History, HistoryState, Simulation, Snapshot};

use super::undo::UndoLog;
use crate::shared::pattern::AnyPattern;

pub struct Session {
    pub pattern: AnyPattern,
    pub undo: UndoLog,
    first_generation: u64,
    /// The generation at which the history, if there is one, was switched on.
    history_start: u64,
    /// While the history is off, a snapshot that holds its marks, if it had any.
    hidden_marks: Option<Snapshot>,
}

impl Session {
    pub fn new(pattern: AnyPattern) -> Session {
        Session {
            undo: UndoLog::new(&pattern),
            first_generation: pattern.generation(),
            history_start: pattern.generation(),
            hidden_marks: None,
            pattern,
        }
    }

    /// Makes `cell` alive or dead. It keeps any mark, and a cell that is erased has no past.
    pub fn paint(&mut self, cell: Cell, is_alive: bool) {
        if self.pattern.simulation().contains(cell) == is_alive {
            return;
        }
        match &mut self.pattern {
            AnyPattern::Plain(simulation) => _ = simulation.toggle(cell),
            AnyPattern::WithHistory(history) => {
                let state = match (history.marks().contains(cell), is_alive) {
                    (true, true) => HistoryState::MarkedAlive,
                    (true, false) => HistoryState::MarkedDead,
                    (false, true) => HistoryState::Alive,
                    (false, false) => HistoryState::Empty,
                };
                history.set_state(cell, state);
            }
        }
        self.undo.record_edit();
    }

    /// Switches the history on or off. The envelope starts afresh each time, but the marks return.
    pub fn toggle_history(&mut self) {
        self.pattern = match mem::replace(&mut self.pattern, Simulation::new().into()) {
            AnyPattern::Plain(simulation) => {
                let mut history = History::from(*simulation);
                if let Some(marks) = self.hidden_marks.take() {
                    let present = history.simulation().snapshot();
                    history.restore(&marks);
                    history.restore(&present);
                }
                self.history_start = history.simulation().generation();
                self.undo.record_edit();
                history.into()
            }
            AnyPattern::WithHistory(mut history) => {
                history.clear_envelope();
                self.hidden_marks = (!history.marks().is_empty()).then(|| history.snapshot());
                history.into_simulation().into()
            }
        };
    }

    pub fn has_hidden_marks(&self) -> bool {
        self.hidden_marks.is_some()
    }

    /// As [`UndoLog::rewind`]. Going back to before the history was switched on switches it off,
    /// since those generations may be far too many to visit one by one.
    pub fn rewind(&mut self, target: u64) -> Option<u64> {
        if self.pattern.history().is_some()
            && (self.first_generation..self.history_start).contains(&target)
        {
            self.toggle_history();
        }
        self.undo.rewind(&mut self.pattern, target)
    }

    pub fn restart(&mut self) {
        self.undo.restart(&mut self.pattern);
        self.history_start = self.first_generation;
    }
}
