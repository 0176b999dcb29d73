//! A pattern's runs in row order, in little memory and with a poll every few milliseconds.

use super::output::Output;
use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::cells::Cells;
use crate::{Board, Cell, Result};

/// So many cells are sorted in about 10 ms, and take 4 MiB.
const SORTED_AT_ONCE: usize = 1 << 18;

/// A cell as `(y, x)`, which sorts in row order.
type Key = (i64, i64);

pub(super) fn for_each_run(
    cells: &dyn Cells,
    out: &mut Output,
    mut visit: impl FnMut(Run, &mut Output) -> Result<()>,
) -> Result<()> {
    let Some(board) = cells
        .as_board()
        .filter(|board| board.population() > SORTED_AT_ONCE)
    else {
        return cells.runs().try_for_each(|run| visit(run, out));
    };
    // A hash set has no order, and a sorted copy would be nearly as large. An eighth of its cells
    // at a time add a tenth to it, and take a few passes.
    let room = (out.budget.memory / size_of::<Key>()).max(board.population() / 8);
    let (mut batch, mut open) = (Vec::new(), None::<Run>);
    loop {
        let is_last = next_batch(board, &mut batch, room.max(SORTED_AT_ONCE), out.budget)?;
        for &(y, x) in &batch {
            match &mut open {
                Some(run) if run.y == y && run.last == x - 1 => run.last = x,
                _ => {
                    let next = Run {
                        y,
                        first: x,
                        last: x,
                    };
                    open.replace(next).map_or(Ok(()), |run| visit(run, out))?;
                }
            }
        }
        if is_last {
            return open.map_or(Ok(()), |run| visit(run, out));
        }
    }
}

/// Replaces `batch` with up to `room` of the cells that follow it. Returns whether they are the last.
fn next_batch(
    board: &Board,
    batch: &mut Vec<Key>,
    room: usize,
    budget: &mut Budget,
) -> Result<bool, Halt> {
    let (after, mut before) = (batch.last().copied(), None);
    batch.clear();
    for (index, key) in board.iter().map(|(x, y): Cell| (y, x)).enumerate() {
        if Some(key) > after && before.is_none_or(|before| key < before) {
            batch.push(key);
            if batch.len() == room {
                let kept = room / 4 * 3;
                before = Some(*batch.select_nth_unstable(kept).1);
                batch.truncate(kept);
            }
        }
        budget.poll_at(index)?;
    }
    sort(batch, budget)?;
    Ok(before.is_none())
}

fn sort(keys: &mut [Key], budget: &mut Budget) -> Result<(), Halt> {
    budget.poll()?;
    if keys.len() <= SORTED_AT_ONCE {
        keys.sort_unstable();
        return Ok(());
    }
    let (lower, _, upper) = keys.select_nth_unstable(keys.len() / 2);
    sort(lower, budget)?;
    sort(upper, budget)
}
