//! Stepping back. Life cannot run backward, so an earlier generation is reached by restoring a
//! snapshot from before it and running forward again.

use std::collections::VecDeque;
use std::time::Duration;

use sparse_life::Snapshot;

use crate::shared::pattern::AnyPattern;

/// A snapshot is taken after this much time spent advancing, which bounds the time of a step back.
const WORK_BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(200);

/// The snapshots after the start may use the memory cap divided by this number.
const MEMORY_CAP_DIVISOR: u64 = 8;

pub struct UndoLog {
    /// The first generation, with any edits that were made to it.
    start: Snapshot,
    /// Later snapshots, oldest first. Every edit is followed by a snapshot at the same generation,
    /// so running forward from one snapshot is correct up to the generation before the next.
    later: VecDeque<UndoEntry>,
    /// False once a snapshot that holds an edit has been dropped to save memory, because a replay
    /// from `start` would miss that edit.
    can_replay_from_start: bool,
    /// Whether the pattern was edited after the last snapshot.
    is_edited: bool,
    work_since_snapshot: Duration,
}

struct UndoEntry {
    snapshot: Snapshot,
    has_edit: bool,
}

impl UndoLog {
    pub fn new(pattern: &AnyPattern) -> UndoLog {
        UndoLog {
            start: pattern.snapshot(),
            later: VecDeque::new(),
            can_replay_from_start: true,
            is_edited: false,
            work_since_snapshot: Duration::ZERO,
        }
    }

    pub fn record_edit(&mut self) {
        self.is_edited = true;
    }

    pub fn record_work(&mut self, time: Duration) {
        self.work_since_snapshot += time;
    }

    /// Takes a snapshot if one is needed.
    pub fn prepare_to_advance(&mut self, pattern: &AnyPattern) {
        if !self.is_edited && self.work_since_snapshot < WORK_BETWEEN_SNAPSHOTS {
            return;
        }
        let (snapshot, has_edit) = (pattern.snapshot(), self.is_edited);
        (self.is_edited, self.work_since_snapshot) = (false, Duration::ZERO);
        if snapshot.generation() == self.start.generation() {
            self.start = snapshot;
            return;
        }
        self.later.push_back(UndoEntry { snapshot, has_edit });
        let byte_budget = pattern.simulation().limits().memory().as_u64() / MEMORY_CAP_DIVISOR;
        let size = |entry: &UndoEntry| entry.snapshot.shared_memory().as_u64();
        while self.later.iter().map(size).sum::<u64>() > byte_budget {
            self.can_replay_from_start &= self
                .later
                .pop_front()
                .is_some_and(|oldest| !oldest.has_edit);
        }
    }

    /// Restores the latest snapshot at or before generation `target`, undoing any later edits.
    /// Returns the generations left to run to reach `target`, or `None` if it cannot be reached.
    pub fn rewind(&mut self, pattern: &mut AnyPattern, target: u64) -> Option<u64> {
        let kept = (self.later).partition_point(|entry| entry.snapshot.generation() <= target);
        let base = match kept.checked_sub(1) {
            Some(last) => &self.later[last].snapshot,
            None => self.can_replay_from_start.then_some(&self.start)?,
        };
        let distance = target.checked_sub(base.generation())?;
        pattern.restore(base);
        self.forget_after(kept);
        Some(distance)
    }

    pub fn restart(&mut self, pattern: &mut AnyPattern) {
        pattern.restore(&self.start);
        self.forget_after(0);
        self.can_replay_from_start = true;
    }

    fn forget_after(&mut self, kept: usize) {
        self.later.truncate(kept);
        (self.is_edited, self.work_since_snapshot) = (false, Duration::ZERO);
    }
}
