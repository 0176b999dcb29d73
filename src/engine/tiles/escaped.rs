//! Gliders that nothing can ever reach again, which are moved by arithmetic.
//!
//! Take gliders that head south-east under Life, and call a cell's `x + y` its lead. The other
//! three headings are the same in a mirror.
//!
//! 1. **A pattern's greatest lead grows by at most one in two generations.** Let it be 0. A cell at
//!    lead 2 has one neighbour that may be alive, so the next generation reaches 1 at most. For the
//!    one after to reach 2, say at `(1, 1)`, all of `(1, 0)`, `(0, 1)` and `(0, 0)` must be alive
//!    in between. The first two are born only if their three neighbours up to lead 0 are all alive.
//!    But then `(1, -1)`, `(0, -1)`, `(-1, 1)` and `(-1, 0)` kill `(0, 0)` by overcrowding. So in t
//!    generations the lead grows by at most t / 2, rounded up.
//! 2. **A glider's lead grows just as fast.** By [`PHASES`], the rear corner of its 3×3 box gains
//!    at least t / 2, rounded down. Its gap to any other pattern, each run alone, never shrinks by
//!    more than 1.
//! 3. **Parts 5 apart in lead do not interact**, since neighbours differ by at most 2 and so no
//!    cell sees both. With a gap of 6 at the start, the whole is for ever the sum of the parts run
//!    alone.
//! 4. **Gliders that fly side by side do not meet.** If no other cell is within 7 of a glider's
//!    front cell, another glider's box is at least 4 away from its own. In a period the boxes move
//!    the same way by 0 or 1, so they stay 3 apart and share no neighbour. Such a group escapes as
//!    one.
//!
//! A glider that escapes later, with any heading, was part of the rest when an earlier one did, so
//! the two never meet either. What the proof needs, then, is that each glider leads all the cells
//! in the tiles. An edit may end that. The gliders that no longer lead are put back before the next
//! generation, and each of those counts as an edit in turn.

use std::ops::Range;

use crate::base::memory::shrink;
use crate::base::sort::{sort_by_key, sort_in_row_order};
use crate::board::PHASES;
use crate::cells::block::Block;
use crate::{Cell, Rect};

/// The gap in lead at which a glider escapes: the 6 of the proof, and 2 to spare.
pub(super) const SAFE_LEAD: i128 = 8;
/// How far from its front cell a glider must be alone, as in the proof.
pub(super) const CLEAR_RADIUS: i64 = 7;
/// The greatest error in the lead that [`EscapedGlider::rank`] predicts. It comes from the head
/// start, from an owed generation, and from rounding.
const MAX_RANK_ERROR: i128 = 3;
/// How far the front corner of a 3×3 box leads its rear corner.
const DEPTH: i128 = 4;
/// A list of gliders frees its spare capacity whenever this many, or 3 MiB, have been removed.
const SHRINK_EVERY: usize = 1 << 16;

/// The signs of a glider's motion along x and y. Multiplying coordinates by them, called
/// mirroring, turns that motion south-east.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heading(pub i128, pub i128);

pub(super) const HEADINGS: [Heading; 4] = [
    Heading(1, 1),
    Heading(-1, 1),
    Heading(1, -1),
    Heading(-1, -1),
];

impl Heading {
    fn mirror(self, (x, y): (i128, i128)) -> (i128, i128) {
        (self.0 * x, self.1 * y)
    }

    /// How far ahead `cell` is, in diagonals.
    pub fn lead(self, (x, y): Cell) -> i128 {
        self.0 * i128::from(x) + self.1 * i128::from(y)
    }

    fn leads_of(self, rect: Rect) -> (i128, i128) {
        let corner = (rect.min().0.into(), rect.min().1.into());
        self.leads(corner, (rect.width() as i128, rect.height() as i128))
    }

    /// The least and the greatest lead in a box with this top-left corner and size.
    pub fn leads(self, (left, top): (i128, i128), (width, height): (i128, i128)) -> (i128, i128) {
        let (near, far) = (
            self.mirror((left, top)),
            self.mirror((left + width - 1, top + height - 1)),
        );
        (
            near.0.min(far.0) + near.1.min(far.1),
            near.0.max(far.0) + near.1.max(far.1),
        )
    }
}

/// A glider, in the mirrored coordinates of its heading. It was in its first phase at `start`,
/// `head_start` generations before the clock's zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct EscapedGlider {
    start: (i128, i128),
    head_start: u8,
    /// Whether it has been put back in the tiles. It then stays in its list, since removal would be
    /// slow.
    is_gone: bool,
}

impl EscapedGlider {
    /// The glider that `cells` are at `clock`, if they are one with this heading.
    pub fn recognise(cells: &[Cell; 5], heading: Heading, clock: i128) -> Option<EscapedGlider> {
        let mirror = |(x, y): Cell| heading.mirror((x.into(), y.into()));
        let (mut left, mut top) = (i128::MAX, i128::MAX);
        for &cell in cells {
            let (x, y) = mirror(cell);
            (left, top) = (left.min(x), top.min(y));
        }
        let mut rows = [0; 3];
        for &cell in cells {
            let (x, y) = mirror(cell);
            *rows.get_mut((y - top) as usize)? |= 1 << (x - left);
        }
        let phase = PHASES.iter().position(|(_, shape)| *shape == rows)?;
        let (head_start, (dx, dy)) = ((phase as i128 - clock) & 3, PHASES[phase].0);
        let flown = (clock + head_start) >> 2;
        let start = (left - dx - flown, top - dy - flown);
        Some(EscapedGlider {
            start,
            head_start: head_start as u8,
            is_gone: false,
        })
    }

    /// The centre of its 3×3 box on the plane, and its rows in mirrored coordinates.
    #[inline]
    fn place(&self, heading: Heading, clock: i128) -> ((i128, i128), [u32; 3]) {
        let age = clock + i128::from(self.head_start);
        let (((dx, dy), shape), (x, y)) = (PHASES[age as usize % 4], self.start);
        let centre = (x + (age >> 2) + dx + 1, y + (age >> 2) + dy + 1);
        (heading.mirror(centre), shape)
    }

    pub fn block(&self, heading: Heading, clock: i128) -> Block {
        let ((x, y), mut shape) = self.place(heading, clock);
        if heading.0 < 0 {
            for row in &mut shape {
                *row = row.reverse_bits() >> 29;
            }
        }
        if heading.1 < 0 {
            shape.swap(0, 2);
        }
        let mut rows = [0; 32];
        rows[..3].copy_from_slice(&shape);
        Block {
            left: x - 1,
            top: y - 1,
            rows,
        }
    }

    /// Its lane, and its distance along that lane at the clock's zero: see [`trails`](super::trails).
    pub fn lane_and_offset(&self) -> (i128, i128) {
        let (x, y) = self.start;
        (x - y, 4 * x + i128::from(self.head_start))
    }

    /// The lead of its box's rear corner is this plus half the clock, give or take
    /// [`MAX_RANK_ERROR`].
    fn rank(&self) -> i128 {
        self.start.0 + self.start.1
    }
}

/// The gliders that have left the tiles.
#[derive(Clone, Debug, Default)]
pub(super) struct Escaped {
    /// The generation of the tiles' stored cells, counted from any fixed one.
    pub clock: i128,
    /// The gliders of each heading, from the frontmost to the rearmost.
    fleets: [Vec<EscapedGlider>; 4],
    /// How many gliders in `fleets` have been put back in the tiles.
    gone: usize,
    /// For each heading, the greatest lead of an edit since the last advance.
    edited_leads: Option<[i128; 4]>,
}

impl Escaped {
    pub fn len(&self) -> usize {
        self.fleets.iter().map(Vec::len).sum::<usize>() - self.gone
    }

    pub fn memory(&self) -> usize {
        (self.len() + self.gone) * size_of::<EscapedGlider>()
    }

    /// The gliders of one heading. [`Escaped::take_glider_in_reach`] must have returned `None`.
    pub fn fleet(&self, fleet: usize) -> &[EscapedGlider] {
        &self.fleets[fleet]
    }

    /// Appends `gliders`, which must all be behind the fleet's own.
    pub fn add_to_rear(&mut self, fleet: usize, gliders: &mut Vec<EscapedGlider>) {
        sort_by_key(gliders, |glider| -glider.rank());
        self.fleets[fleet].append(gliders);
    }

    /// The gliders' cells inside `rect`, at the clock's generation, or at the next if `later`.
    pub fn blocks_in(&self, rect: Rect, later: bool) -> GlidersIn<'_> {
        GlidersIn {
            rect,
            clock: self.clock + i128::from(later),
            fleets: &self.fleets,
            fleets_begun: 0,
            near: [].iter(),
        }
    }

    /// Every glider, from the top of the plane down, at the clock's generation, or at the next if
    /// `later`.
    pub fn blocks_from_top(&self, later: bool) -> impl Iterator<Item = Block> + '_ {
        let clock = self.clock + i128::from(later);
        // Each fleet's gliders as `(index, !y)`, for which row order is from the bottom up.
        let mut from_bottom: [Vec<(i64, i64)>; 4] = Default::default();
        for (fleet, list) in from_bottom.iter_mut().enumerate() {
            list.reserve_exact(self.fleets[fleet].len());
            for (index, glider) in self.fleets[fleet].iter().enumerate() {
                if !glider.is_gone {
                    let ((_, y), _) = glider.place(HEADINGS[fleet], clock);
                    list.push((index as i64, !(y as i64)));
                }
            }
            // A single stream of gliders is already sorted or reversed, which the sort detects in
            // linear time.
            sort_in_row_order(list);
        }
        std::iter::from_fn(move || {
            let altitude = |fleet: usize| from_bottom[fleet].last().map(|glider| glider.1);
            let mut highest = 0;
            for fleet in 1..4 {
                if altitude(fleet) > altitude(highest) {
                    highest = fleet;
                }
            }
            let (index, _) = from_bottom[highest].pop()?;
            Some(self.fleets[highest][index as usize].block(HEADINGS[highest], clock))
        })
    }

    /// Records that the cells in `rect` were edited, so that the gliders which they might catch are
    /// recalled.
    pub fn note_change_in(&mut self, rect: Rect) {
        let reach = self.edited_leads.get_or_insert([i128::MIN; 4]);
        for (reach, heading) in reach.iter_mut().zip(&HEADINGS) {
            *reach = heading.leads_of(rect).1.max(*reach);
        }
    }

    /// Takes out the gliders that have a cell in `rect`.
    pub fn take_gliders_in(&mut self, rect: Rect) -> Vec<Block> {
        let mut taken = Vec::new();
        for (fleet, &heading) in self.fleets.iter_mut().zip(&HEADINGS) {
            let near = level_with(rect, fleet, heading, self.clock);
            for glider in &mut fleet[near] {
                if glider.is_gone {
                    continue;
                }
                let block = glider.block(heading, self.clock);
                if !block.clipped(rect).is_empty() {
                    glider.is_gone = true;
                    taken.push(block);
                }
            }
        }
        self.gone += taken.len();
        for block in &taken {
            if let Some(bounds) = block.bounds() {
                self.note_change_in(bounds);
            }
        }
        taken
    }

    /// Takes out a glider that an edit might reach. By the time that it returns `None`, it has also
    /// dropped all the gliders that were marked as gone.
    #[inline]
    pub fn take_glider_in_reach(&mut self) -> Option<Block> {
        for (fleet, reach) in self.edited_leads?.iter().enumerate() {
            let heading = HEADINGS[fleet];
            let safe_rank = reach + SAFE_LEAD + MAX_RANK_ERROR - self.clock / 2;
            while let Some(glider) = self.fleets[fleet].pop_if(|glider| glider.rank() < safe_rank) {
                if glider.is_gone {
                    self.gone -= 1;
                    continue;
                }
                // The cap counts only the gliders that are left, so the memory of the others must
                // be freed.
                if self.fleets[fleet].len().is_multiple_of(SHRINK_EVERY) {
                    shrink(&mut self.fleets[fleet]);
                }
                let block = glider.block(heading, self.clock);
                self.note_change_in(block.bounds()?);
                return Some(block);
            }
        }
        self.edited_leads = None;
        None
    }
}

/// The iterator that [`Escaped::blocks_in`] returns.
pub(super) struct GlidersIn<'a> {
    rect: Rect,
    clock: i128,
    fleets: &'a [Vec<EscapedGlider>; 4],
    fleets_begun: usize,
    /// The unvisited gliders of the latest fleet that may be in `rect`.
    near: std::slice::Iter<'a, EscapedGlider>,
}

impl Iterator for GlidersIn<'_> {
    type Item = Block;

    fn next(&mut self) -> Option<Block> {
        let (rect, clock) = (self.rect, self.clock);
        loop {
            for glider in self.near.by_ref() {
                if !glider.is_gone {
                    let block = glider
                        .block(HEADINGS[self.fleets_begun - 1], clock)
                        .clipped(rect);
                    if !block.is_empty() {
                        return Some(block);
                    }
                }
            }
            let fleet = self.fleets.get(self.fleets_begun)?;
            if !fleet.is_empty() {
                self.near =
                    fleet[level_with(rect, fleet, HEADINGS[self.fleets_begun], clock)].iter();
            }
            self.fleets_begun += 1;
        }
    }
}

/// The indices of the gliders of a fleet whose leads may overlap those of `rect`.
fn level_with(rect: Rect, fleet: &[EscapedGlider], heading: Heading, clock: i128) -> Range<usize> {
    let (rear, front) = heading.leads_of(rect);
    let count_ahead = |lead| fleet.partition_point(|glider| glider.rank() + clock / 2 >= lead);
    count_ahead(front + MAX_RANK_ERROR + 1)..count_ahead(rear - DEPTH - MAX_RANK_ERROR)
}
