//! Merges the four sets of a history into runs of one state each.

use crate::HistoryState;
use crate::base::geometry::Run;
use crate::cells::{Cells, Lazy};

/// The longest runs of each state but [`HistoryState::Empty`], in row order.
pub struct StateRuns<'a> {
    sets: [Lazy<'a, Run>; 4],
    /// What is left of each set's first run.
    heads: [Option<Run>; 4],
}

impl<'a> StateRuns<'a> {
    /// `sets` are the live cells, the envelope, the marks and the start cells.
    pub fn new(sets: [&'a dyn Cells; 4]) -> StateRuns<'a> {
        let mut sets = sets.map(Cells::runs);
        let heads = sets.each_mut().map(Iterator::next);
        StateRuns { sets, heads }
    }

    pub fn next(&mut self) -> Option<(Run, HistoryState)> {
        let (mut run, state) = self.first_piece()?;
        self.skip(run);
        // A marked cell has the same state inside the envelope as outside it.
        while let Some((piece, its_state)) = self.first_piece()
            && (piece.y, its_state) == (run.y, state)
            && piece.first - 1 == run.last
        {
            self.skip(piece);
            run.last = piece.last;
        }
        Some((run, state))
    }

    /// The first cells that are left, as far as no set's run starts or ends among them.
    fn first_piece(&self) -> Option<(Run, HistoryState)> {
        let starts = self.heads.iter().flatten().map(|run| (run.y, run.first));
        let (y, first) = starts.min()?;
        let (mut last, mut memberships) = (i64::MAX, [false; 4]);
        for (head, is_member) in self.heads.iter().zip(&mut memberships) {
            if let Some(run) = head.filter(|run| run.y == y) {
                *is_member = run.first == first;
                last = last.min(if *is_member { run.last } else { run.first - 1 });
            }
        }
        Some((Run { y, first, last }, HistoryState::of(memberships)))
    }

    /// Moves past `piece`, which came from [`StateRuns::first_piece`].
    fn skip(&mut self, piece: Run) {
        for (head, set) in self.heads.iter_mut().zip(&mut self.sets) {
            match head {
                Some(run) if (run.y, run.first) != (piece.y, piece.first) => {}
                Some(run) if run.last > piece.last => run.first = piece.last + 1,
                Some(_) => *head = set.next(),
                None => {}
            }
        }
    }
}
