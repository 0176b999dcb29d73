//! The way back. Life cannot run backward, so an earlier generation is reached from a snapshot
//! before it.

use std::collections::VecDeque;
use std::time::Duration;

use sparse_life::{Simulation, Snapshot};

/// A snapshot is taken after this much work, so a step back takes about as long.
const BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(200);

/// The snapshots after the start may take this fraction of the memory cap.
const SHARE_OF_THE_CAP: u64 = 8;

pub struct History {
    /// The first generation, with any edits that were made to it.
    start: Snapshot,
    /// In order. Each leads to the next with no edit in between, but perhaps one at the end.
    later: VecDeque<Entry>,
    /// Whether `start` does so too, which it does until an edit is forgotten.
    is_whole: bool,
    /// Whether the simulation was edited after the last snapshot.
    is_edited: bool,
    work_since_snapshot: Duration,
}

struct Entry {
    snapshot: Snapshot,
    has_edit: bool,
}

impl History {
    pub fn new(simulation: &Simulation) -> History {
        History {
            start: simulation.snapshot(),
            later: VecDeque::new(),
            is_whole: true,
            is_edited: false,
            work_since_snapshot: Duration::ZERO,
        }
    }

    pub fn note_edit(&mut self) {
        self.is_edited = true;
    }

    pub fn note_work(&mut self, time: Duration) {
        self.work_since_snapshot += time;
    }

    /// Takes a snapshot if one is needed.
    pub fn prepare_to_advance(&mut self, simulation: &Simulation) {
        if !self.is_edited && self.work_since_snapshot < BETWEEN_SNAPSHOTS {
            return;
        }
        let (snapshot, has_edit) = (simulation.snapshot(), self.is_edited);
        (self.is_edited, self.work_since_snapshot) = (false, Duration::ZERO);
        if snapshot.generation() == self.start.generation() {
            self.start = snapshot;
            return;
        }
        self.later.push_back(Entry { snapshot, has_edit });
        let room = simulation.limits().memory().as_u64() / SHARE_OF_THE_CAP;
        let size = |entry: &Entry| entry.snapshot.memory().as_u64();
        while self.later.iter().map(size).sum::<u64>() > room {
            self.is_whole &= self
                .later
                .pop_front()
                .is_some_and(|oldest| !oldest.has_edit);
        }
    }

    /// Puts `simulation` back to `target` or before, and says how far it then is from there. Later
    /// edits are undone.
    pub fn rewind(&mut self, simulation: &mut Simulation, target: u64) -> Option<u64> {
        let kept = (self.later).partition_point(|entry| entry.snapshot.generation() <= target);
        let base = match kept.checked_sub(1) {
            Some(last) => &self.later[last].snapshot,
            None => self.is_whole.then_some(&self.start)?,
        };
        let distance = target.checked_sub(base.generation())?;
        simulation.restore(base);
        self.forget_after(kept);
        Some(distance)
    }

    pub fn restart(&mut self, simulation: &mut Simulation) {
        simulation.restore(&self.start);
        self.forget_after(0);
        self.is_whole = true;
    }

    fn forget_after(&mut self, kept: usize) {
        self.later.truncate(kept);
        (self.is_edited, self.work_since_snapshot) = (false, Duration::ZERO);
    }
}
