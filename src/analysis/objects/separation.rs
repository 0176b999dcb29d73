//! Splits a periodic pattern into the objects that do not need each other.
//!
//! Each cell starts with a label of its own, and the pattern is run for one period, with each cell
//! inheriting the label of a parent. Two labels are joined into one group when their cells are
//! neighbours, or together give birth to a cell.
//!
//! Groups can also interact by preventing a birth. So each dead cell with neighbours in several
//! groups is recorded as *contested*. If one of those groups alone would give birth there, it is
//! joined to another group that prevents the birth.

use crate::analysis::give_up::{Attempt, GiveUp, require};
use crate::analysis::period::motion::Motion;
use crate::analysis::runner::Runner;
use crate::base::bits::set_bits;
use crate::base::sort::{row_order, sort_by_key};
use crate::board::algebra::Partition;
use crate::rule::{Neighbourhood, Table, in_plane};
use crate::{Cell, FxHashSet, Rect, Result};

/// The most cells of later phases that a walk records, which take 16 MiB.
const MAX_RECORDED_CELLS: usize = 1 << 20;
/// The record may take an eighth of the memory for lists.
const LIST_BYTES_PER_RECORDED_CELL: usize = 8 * size_of::<Cell>();

/// What one walk through a period finds.
pub(crate) struct Walk {
    /// The parts that each repeat by themselves.
    pub parts: Vec<Vec<Cell>>,
    /// The cells at generations 1, 2 and so on, in row order. The list stops before the period ends,
    /// or earlier if it would grow too large.
    pub later_phases: Vec<Vec<Cell>>,
}

/// Splits `cells` into parts that do not need each other. After a period of `motion`, each cell must be
/// there again: displaced if it `moves`, and otherwise in place. There may be more, as with a gun.
///
/// Gives up if `cells` do not repeat, or if a phase exceeds the population limit.
pub(crate) fn separate(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
    moves: &dyn Fn(Cell) -> bool,
) -> Attempt<Vec<Vec<Cell>>> {
    Ok(walk(runner, cells, motion, moves, 0)?.parts)
}

/// Like [`separate`] for cells that all move, but also returns the phases, so that they need not be
/// stepped again.
pub(crate) fn walk_period(runner: &mut Runner, cells: &[Cell], motion: Motion) -> Attempt<Walk> {
    let capacity = MAX_RECORDED_CELLS.min(runner.list_memory() / LIST_BYTES_PER_RECORDED_CELL);
    walk(runner, cells, motion, &|_| true, capacity)
}

/// Walks one period, and records later phases of up to `capacity` cells in all.
fn walk(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
    moves: &dyn Fn(Cell) -> bool,
    capacity: usize,
) -> Attempt<Walk> {
    let table = runner.space.rule.table();
    let mut groups = Partition::new(cells.len());
    let mut living: Vec<Labelled> = Vec::with_capacity(cells.len());
    for &cell in cells {
        living.push((cell, living.len() as u32));
    }
    sort_labelled(&mut living);
    let mut contested = FxHashSet::default();
    let (mut later_phases, mut recorded) = (Vec::new(), 0_usize);
    for generation in 1..=motion.period {
        runner.poll()?;
        let bytes = 3 * size_of_val(&living[..]) + 3 * contested.allocation_size();
        require(living.len() as u64 <= runner.max_population)?;
        runner.check_memory(bytes as u128)?;
        let mut next = Vec::with_capacity(living.len());
        for_each_neighbourhood(runner, living, |cell, view| {
            let around = view.neighbourhood();
            let (lives, mut labels) = (table.lives(around), view.labels());
            let first = labels.next().unwrap_or_default();
            let mut others = labels.filter(|&label| label != first);
            if lives || around.centre_is_alive() {
                others.for_each(|label| groups.join(first, label));
            } else if others.next().is_some() {
                contested.insert(view.relabelled(|label| groups.leader(label)));
            }
            if lives {
                next.push((cell, groups.leader(first) as u32));
            }
        })?;
        living = next;
        // A list takes as much memory as two more cells.
        recorded = recorded.saturating_add(living.len() + 2);
        if generation < motion.period && recorded <= capacity {
            later_phases.push(living.iter().map(|&(cell, _)| cell).collect());
        }
    }

    // Each cell belongs to the same object as the cell that takes its place one period later.
    for (index, &(x, y)) in cells.iter().enumerate() {
        runner.poll_at(index)?;
        let (dx, dy) = if moves((x, y)) {
            motion.displacement
        } else {
            (0, 0)
        };
        match living.binary_search_by_key(&(y + dy, x + dx), |&(cell, _)| row_order(cell)) {
            Ok(later) => groups.join(index, living[later].1 as usize),
            Err(_) => return Err(GiveUp::Unproven),
        }
    }
    // Make the forced joins first, since they often remove the need to choose between partners.
    let mut join = |may_choose| prevent_births(table, &contested, &mut groups, may_choose);
    while join(false) || join(true) {}
    let parts = groups.split(cells.iter().copied());
    Ok(Walk {
        parts,
        later_phases,
    })
}

/// Joins each group that would by itself give birth at a contested cell to another group next to
/// that cell. Returns whether any groups were joined.
///
/// Unless `may_choose` is set, a cell is skipped if it has more than one other group to choose
/// from.
fn prevent_births(
    table: &Table,
    contested: &FxHashSet<LabelledNeighbourhood>,
    groups: &mut Partition,
    may_choose: bool,
) -> bool {
    let mut joined = false;
    for view in contested {
        let view = view.relabelled(|label| groups.leader(label));
        let gives_birth =
            |one, other| table.lives(view.only(|label| label == one || label == other));
        let Some(parent) = view.labels().find(|&label| gives_birth(label, label)) else {
            continue;
        };
        let others = || view.labels().filter(|&label| label != parent);
        let preventer = others().find(|&other| !gives_birth(parent, other));
        if let Some(partner) = preventer.or(others().next())
            && (may_choose || others().all(|other| other == partner))
        {
            groups.join(parent, partner);
            joined = true;
        }
    }
    joined
}

/// A live cell and its label.
type Labelled = (Cell, u32);

/// The live cells in a 3×3 neighbourhood, and their labels. `labels[i]` belongs to bit `i` of
/// `bits`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct LabelledNeighbourhood {
    bits: u16,
    labels: [u32; 9],
}

impl LabelledNeighbourhood {
    fn neighbourhood(&self) -> Neighbourhood {
        Neighbourhood(self.bits)
    }

    fn labels(&self) -> impl Iterator<Item = usize> {
        set_bits(self.bits).map(|bit| self.labels[bit] as usize)
    }

    /// The neighbourhood of only those cells whose label satisfies `kept`.
    fn only(&self, kept: impl Fn(usize) -> bool) -> Neighbourhood {
        let bits = set_bits(self.bits).filter(|&bit| kept(self.labels[bit] as usize));
        Neighbourhood(bits.map(|bit| 1 << bit).sum())
    }

    /// The same cells with new labels. The labels of dead cells are set to 0, so that results can
    /// be compared and hashed.
    fn relabelled(&self, mut new_label: impl FnMut(usize) -> usize) -> LabelledNeighbourhood {
        let mut labels = [0; 9];
        for bit in set_bits(self.bits) {
            labels[bit] = new_label(self.labels[bit] as usize) as u32;
        }
        LabelledNeighbourhood { labels, ..*self }
    }
}

/// Calls `visit`, in row order, with each position that a cell of `living` can affect, and with the
/// labelled neighbourhood of that position.
///
/// `living` must be in row order, and away from the edge of the plane.
fn for_each_neighbourhood(
    runner: &mut Runner,
    mut living: Vec<Labelled>,
    mut visit: impl FnMut(Cell, &LabelledNeighbourhood),
) -> Result<()> {
    let space = runner.space;
    let grid = space.rule.grid().unwrap_or(Rect::PLANE);
    let mut neighbour_mask = 0;
    for &(dx, dy) in &space.neighbours {
        neighbour_mask |= Neighbourhood::bit(dx, dy);
    }
    if space.rule.topology().has_seams() {
        living = with_seam_images(runner, &living);
    }

    let mut rows = living.chunk_by(|a, b| a.0.1 == b.0.1).peekable();
    // `three_rows` holds the live cells of rows `y - 1`, `y` and `y + 1`. Empty stretches are
    // skipped.
    let (mut three_rows, mut y, mut visited) = (<[&[Labelled]; 3]>::default(), 0, 0);
    loop {
        y = match rows.peek() {
            _ if !(three_rows[1].is_empty() && three_rows[2].is_empty()) => y + 1,
            Some(row) => row[0].0.1 - 1,
            None => return Ok(()),
        };
        let below = rows.next_if(|row| row[0].0.1 == y + 1);
        three_rows = [three_rows[1], three_rows[2], below.unwrap_or_default()];

        let (mut unseen, mut view, mut x) = (three_rows, LabelledNeighbourhood::default(), 0);
        loop {
            // As the neighbourhood slides right, each cell moves up one bit and the left column
            // drops out.
            view.bits = view.bits << 1 & 0b110_110_110;
            view.labels.copy_within(..8, 1);
            x += 1;
            if view.bits == 0 {
                if matches!(unseen, [[], [], []]) {
                    break;
                }
                let first_x = |row: &[Labelled]| row.first().map_or(i64::MAX, |first| first.0.0);
                x = first_x(unseen[0])
                    .min(first_x(unseen[1]))
                    .min(first_x(unseen[2]))
                    - 1;
            }
            for (row, &bit) in unseen.iter_mut().zip(&[6, 3, 0]) {
                if let [((column, _), label), rest @ ..] = *row
                    && *column == x + 1
                {
                    (view.bits, view.labels[bit], *row) = (view.bits | 1 << bit, *label, rest);
                }
            }
            let bits = view.bits & neighbour_mask;
            if bits != 0 && grid.contains((x, y)) {
                visit((x, y), &LabelledNeighbourhood { bits, ..view });
            }
            runner.poll_at(visited)?;
            visited = visited.wrapping_add(1);
        }
    }
}

/// `living`, which is in row order, merged with a copy of each cell at every position outside the
/// grid where it appears across a seam.
#[inline(never)]
fn with_seam_images(runner: &Runner, living: &[Labelled]) -> Vec<Labelled> {
    let topology = runner.space.rule.topology();
    let mut images = Vec::new();
    for &(cell, label) in living {
        for &step in &Neighbourhood::OFFSETS {
            if let Some(((x, y), (dx, dy))) = topology.walk(cell, step)
                && let Some(image) = in_plane((x - i128::from(dx), y - i128::from(dy)))
                && image != cell
            {
                images.push((image, label));
            }
        }
    }
    sort_labelled(&mut images);
    let (mut merged, mut rest) = (Vec::with_capacity(living.len() + images.len()), living);
    for &image in &images {
        let before = rest.partition_point(|&(cell, _)| row_order(cell) < row_order(image.0));
        merged.extend_from_slice(&rest[..before]);
        merged.push(image);
        rest = &rest[before..];
    }
    merged.extend_from_slice(rest);
    merged.dedup_by_key(|&mut (cell, _)| cell);
    merged
}

/// Puts the cells in row order.
fn sort_labelled(cells: &mut [Labelled]) {
    sort_by_key(cells, |&(cell, _)| row_order(cell));
}
