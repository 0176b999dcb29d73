//! Gliders that nothing can ever reach again, which are moved by arithmetic.
//!
//! Under Life, the greatest `x + y` of a pattern's live cells grows by at most one in two
//! generations. (For a cell to be born two diagonals out, the one behind it must survive with four
//! neighbours.) A glider heading south-east gains just as much, so once it leads everything else by
//! a small gap, it leads for ever. The same holds in the mirror for the other three headings.

use std::collections::BinaryHeap;

use super::Tiles;
use super::layout::Key;
use crate::block::{Block, Edit};
use crate::{Cell, Rect};

/// Cells 5 diagonals apart cannot interact, and a glider's lead wavers by no more than 2.
const SAFE_LEAD: i128 = 8;
/// How far a glider's rear corner can be from where its rank puts it.
const WAVER: i128 = 3;
/// With no other cell this near its front cell, a glider never touches one that flies beside it.
const CLEAR_RADIUS: i64 = 7;

/// A glider that heads south-east: the corner of its 3×3 box and its rows, in each generation.
const PHASES: [((i128, i128), [u32; 3]); 4] = [
    ((0, 0), [0b010, 0b100, 0b111]),
    ((0, 1), [0b101, 0b110, 0b010]),
    ((0, 1), [0b100, 0b101, 0b110]),
    ((1, 1), [0b001, 0b110, 0b011]),
];

/// The signs of a glider's motion along x and y. As a mirror, it turns that motion south-east.
#[derive(Clone, Copy, Debug)]
struct Heading(i128, i128);

const HEADINGS: [Heading; 4] = [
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
    fn lead(self, (x, y): Cell) -> i128 {
        self.0 * i128::from(x) + self.1 * i128::from(y)
    }

    fn leads_of(self, rect: Rect) -> (i128, i128) {
        let corner = (rect.min().0.into(), rect.min().1.into());
        self.leads(corner, (rect.width() as i128, rect.height() as i128))
    }

    /// The least and the greatest lead in a box with this top-left corner and size.
    fn leads(self, (left, top): (i128, i128), (width, height): (i128, i128)) -> (i128, i128) {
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

/// A glider in its heading's mirror. It is in its first phase at `start`, `head_start` generations
/// before the clock's zero.
#[derive(Clone, Copy, Debug)]
struct Glider {
    start: (i128, i128),
    head_start: i128,
}

impl Glider {
    /// The glider that `cells` are at `clock`, if they are one with this heading.
    fn recognise(cells: &[Cell; 5], heading: Heading, clock: i128) -> Option<Glider> {
        let cells = cells.map(|(x, y)| heading.mirror((x.into(), y.into())));
        let left = cells.iter().map(|cell| cell.0).min()?;
        let top = cells.iter().map(|cell| cell.1).min()?;
        let mut rows = [0; 3];
        for (x, y) in cells {
            *rows.get_mut((y - top) as usize)? |= 1 << (x - left);
        }
        let phase = PHASES.iter().position(|(_, shape)| *shape == rows)?;
        let (head_start, (dx, dy)) = ((phase as i128 - clock) & 3, PHASES[phase].0);
        let flown = (clock + head_start) >> 2;
        let start = (left - dx - flown, top - dy - flown);
        Some(Glider { start, head_start })
    }

    fn block(&self, heading: Heading, clock: i128) -> Block {
        let age = clock + self.head_start;
        let ((dx, dy), mut shape) = PHASES[age as usize % 4];
        let centre = (
            self.start.0 + (age >> 2) + dx + 1,
            self.start.1 + (age >> 2) + dy + 1,
        );
        if heading.0 < 0 {
            shape = shape.map(|row| row.reverse_bits() >> 29);
        }
        if heading.1 < 0 {
            shape.reverse();
        }
        let ((x, y), mut rows) = (heading.mirror(centre), [0; 32]);
        rows[..3].copy_from_slice(&shape);
        Block {
            left: x - 1,
            top: y - 1,
            rows,
        }
    }

    /// The lead of its box's rear corner is this plus half the clock, give or take [`WAVER`].
    fn rank(&self) -> i128 {
        self.start.0 + self.start.1
    }
}

/// The gliders that have left the tiles.
#[derive(Clone, Debug, Default)]
pub(super) struct Escaped {
    /// The generation of the tiles' stored cells, counted from any fixed one.
    pub clock: i128,
    /// For each heading, from the frontmost to the rearmost.
    fleets: [Vec<Glider>; 4],
}

impl Escaped {
    pub fn len(&self) -> usize {
        self.fleets.iter().map(Vec::len).sum()
    }

    pub fn memory(&self) -> usize {
        self.len() * size_of::<Glider>()
    }

    /// The gliders' cells inside `rect`, `later` generations after the clock.
    pub fn blocks_in(&self, rect: Rect, later: bool) -> impl Iterator<Item = Block> + '_ {
        let clock = self.clock + i128::from(later);
        let fleets = self
            .fleets
            .iter()
            .zip(HEADINGS)
            .filter(|(fleet, _)| !fleet.is_empty());
        fleets.flat_map(move |(fleet, heading)| {
            let (rear, front) = heading.leads_of(rect);
            let ahead = fleet.partition_point(|glider| glider.rank() + clock / 2 > front + WAVER);
            let near = fleet[ahead..]
                .iter()
                .take_while(move |glider| glider.rank() + clock / 2 >= rear - 4 - WAVER);
            let blocks = near.map(move |glider| glider.block(heading, clock).clipped(rect));
            blocks.filter(|block| !block.is_empty())
        })
    }
}

/// Finds the live cell with the greatest lead, again and again as cells are removed.
struct Front {
    heading: Heading,
    /// The tiles that have not been looked into, by their lead in half tiles.
    unopened: BinaryHeap<(i64, i64)>,
    /// The others, by the lead of their front cell when it was last seen.
    opened: BinaryHeap<(i128, Key)>,
}

impl Front {
    fn new(tiles: &Tiles, heading: Heading) -> Front {
        let (across, down) = (heading.0 as i64, heading.1 as i64);
        let mut unopened = Vec::with_capacity(tiles.len());
        for band in &tiles.bands {
            let keys = band.own_tiles().map(|tile| band.keys[tile]);
            unopened.extend(keys.map(|key| (across * key.column + 2 * down * key.row, key.row)));
        }
        Front {
            heading,
            unopened: unopened.into(),
            opened: BinaryHeap::new(),
        }
    }

    fn cell(&mut self, tiles: &Tiles) -> Option<Cell> {
        let heading = self.heading;
        loop {
            let unopened = self.unopened.peek().map(|&(lead, row)| {
                let column = (lead - 2 * heading.1 as i64 * row) * heading.0 as i64;
                let key = Key { row, column };
                (heading.leads(key.corner(), (32, 32)).1, key)
            });
            let (bound, key) = if unopened.as_ref() > self.opened.peek() {
                self.unopened.pop().and(unopened)?
            } else {
                self.opened.pop()?
            };
            let cells = tiles.window(key).filter(|cells| !cells.is_empty());
            let outermost = |cells| key.block(&cells).outermost(heading.0 > 0, heading.1 > 0);
            if let Some(cell) = cells.and_then(outermost) {
                self.opened.push((heading.lead(cell), key));
                if heading.lead(cell) == bound {
                    return Some(cell);
                }
            }
        }
    }
}

impl Tiles {
    /// Takes the gliders that have escaped out of the tiles. No generation may be owed.
    pub(super) fn release_gliders(&mut self) {
        for (fleet, heading) in HEADINGS.into_iter().enumerate() {
            let mut front = Front::new(self, heading);

            // Gliders that fly abreast escape together, once the next cell is far enough behind.
            let (mut abreast, mut rear) = (Vec::new(), i128::MAX);
            loop {
                let next = front.cell(self);
                if next.is_none_or(|cell| heading.lead(cell) + SAFE_LEAD <= rear) {
                    abreast.sort_unstable_by_key(|glider: &Glider| -glider.rank());
                    self.escaped.fleets[fleet].append(&mut abreast);
                }
                let Some((glider, cells)) = next.and_then(|cell| self.glider_at(cell, heading))
                else {
                    break;
                };
                cells.into_iter().for_each(|cell| self.flip_stored(cell));
                let block = glider.block(heading, self.escaped.clock);
                let own_rear = heading.leads((block.left, block.top), (3, 3)).0;
                rear = if abreast.is_empty() {
                    own_rear
                } else {
                    rear.min(own_rear)
                };
                abreast.push(glider);
            }
            for glider in abreast {
                self.apply_to_stored(Edit::Add, &glider.block(heading, self.escaped.clock));
            }
        }
    }

    /// Puts back the escaped gliders that an edit within `rect` might reach, directly or through
    /// another of them.
    pub(super) fn recall_gliders(&mut self, rect: Rect) {
        if self.escaped.len() == 0 {
            return;
        }
        let (clock, mut disturbed) = (self.escaped.clock, vec![rect]);
        while let Some(rect) = disturbed.pop() {
            for (fleet, heading) in HEADINGS.into_iter().enumerate() {
                let safe = heading.leads_of(rect).1 + SAFE_LEAD + WAVER;
                let in_reach = |glider: &mut Glider| glider.rank() + clock / 2 < safe;
                while let Some(glider) = self.escaped.fleets[fleet].pop_if(in_reach) {
                    let block = glider.block(heading, clock);
                    self.apply_to_stored(Edit::Add, &block);
                    disturbed.extend(block.bounds());
                }
            }
        }
    }

    /// The glider that `(x, y)` is part of, if it has this heading and nothing else is near.
    fn glider_at(&self, (x, y): Cell, heading: Heading) -> Option<(Glider, [Cell; 5])> {
        let corner = |by: i64| x.checked_add(by).zip(y.checked_add(by));
        let around = Rect::new(corner(-CLEAR_RADIUS)?, corner(CLEAR_RADIUS)?);
        let blocks = Key::covering(around)
            .filter_map(|key| Some(key.block(&self.window(key)?).clipped(around)));
        let cells: Vec<Cell> = blocks.flat_map(Block::cells).take(6).collect();
        let cells = cells.try_into().ok()?;
        Some((
            Glider::recognise(&cells, heading, self.escaped.clock)?,
            cells,
        ))
    }
}
