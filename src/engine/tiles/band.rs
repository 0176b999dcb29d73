//! A range of rows of tiles: their cells, their links, and which of them are awake.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use hashbrown::HashTable;

use super::layout::{Key, Spread};
use crate::base::budget::{Budget, Halt};
use crate::base::hash::FxBuildHasher;
use crate::base::memory::{discard, enlarge, list_with_room};
use crate::engine::kernel::Bitmap;

/// A tile's neighbours, by direction.
pub(super) type Links = [u32; 6];

/// The index of a tile that stays empty, and stands in for every missing one.
pub(super) const NOWHERE: u32 = 0;

/// The most tiles to copy to fresh memory between two polls, which is 4 MiB.
const MOST_TO_COPY: usize = 1 << 15;

/// Some tiles' cells, on their way to another band.
pub(super) type EdgeRow = Vec<(Key, Bitmap)>;

/// The tiles of a range of rows, and copies, called ghosts, of the rows just above and below.
///
/// Tiles are numbered, and each vector here is indexed by that number.
#[derive(Clone, Debug)]
pub(super) struct Band {
    pub rows: RangeInclusive<i64>,
    numbers: HashTable<u32>,
    pub keys: Vec<Key>,
    pub links: Vec<Links>,
    /// How many links lead nowhere.
    pub open_sides: usize,
    pub cells: Vec<Bitmap>,
    /// Where a pass writes. It equals `cells` for every tile that is asleep. It lacks the newest tiles
    /// until [`Band::extend_next`], which saves memory while a band is being built.
    pub next: Vec<Bitmap>,
    /// 1 for each tile that the next pass must step. It has a spare flag after the last tile, and is
    /// padded to a multiple of 64.
    pub awake: Vec<u8>,
    /// The tiles of the latest pass.
    pub queue: Vec<u32>,
    /// Tiles that changed next to missing neighbours, and where they changed.
    pub growth: Vec<(u32, Spread)>,
    /// The ghosts, and the tiles that other bands have as ghosts.
    near_ends: Vec<u32>,
    /// The top and bottom rows on their way out, or the ghosts' new cells on their way in.
    pub edge_rows: [EdgeRow; 2],
    has_stale_ghosts: bool,
}

impl Band {
    /// Every row that there can be, with room to step past either end.
    pub const ALL_ROWS: RangeInclusive<i64> = i64::MIN / 2..=i64::MAX / 2;

    /// A band that is about to get `tiles`, and may grow to `capacity`.
    pub fn new(rows: RangeInclusive<i64>, tiles: usize, capacity: usize) -> Band {
        fn starting_with<T>(first: T, capacity: usize) -> Vec<T> {
            let mut vector = list_with_room(capacity + 1);
            vector.push(first);
            vector
        }
        Band {
            rows,
            numbers: HashTable::with_capacity(tiles),
            keys: starting_with(Key { row: 0, column: 1 }, capacity),
            links: starting_with([NOWHERE; 6], capacity),
            open_sides: 0,
            cells: starting_with(Bitmap::EMPTY, capacity),
            next: starting_with(Bitmap::EMPTY, capacity),
            awake: vec![0; 64],
            queue: Vec::new(),
            growth: Vec::new(),
            near_ends: Vec::new(),
            has_stale_ghosts: false,
            edge_rows: Default::default(),
        }
    }

    /// Frees the largest list that can be made again.
    pub fn discard_next(&mut self) {
        discard(std::mem::take(&mut self.next));
    }

    /// Frees the band, and gives its pages back to the system.
    pub fn discard(self) {
        discard(self.keys);
        discard(self.links);
        discard(self.cells);
    }

    /// The number of tiles, ghosts included.
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The tiles that are not ghosts.
    pub fn own_tiles(&self) -> impl Iterator<Item = usize> + '_ {
        (1..self.keys.len()).filter(|&tile| self.owns(self.keys[tile].row))
    }

    pub fn ghosts(&self) -> impl Iterator<Item = usize> + '_ {
        let tiles = self.near_ends.iter().map(|&tile| tile as usize);
        tiles.filter(|&tile| !self.owns(self.keys[tile].row))
    }

    pub fn count_awake(&self) -> u64 {
        self.awake[1..].iter().map(|&flag| u64::from(flag)).sum()
    }

    #[inline]
    pub fn owns(&self, row: i64) -> bool {
        *self.rows.start() <= row && row <= *self.rows.end()
    }

    /// Whether the row is one of the band's own or a row of ghosts.
    pub fn holds(&self, row: i64) -> bool {
        self.rows.start() - 1 <= row && row <= self.rows.end() + 1
    }

    #[inline]
    pub fn find(&self, key: Key) -> Option<usize> {
        let is_at_key = |&tile: &u32| self.keys[tile as usize] == key;
        let tile = self.numbers.find(hash(key), is_at_key)?;
        Some(*tile as usize)
    }

    /// Makes room for `more` tiles in a large band, and polls meanwhile, as [`Band::add`] cannot.
    pub fn reserve(&mut self, more: usize, budget: &mut Budget) -> Result<(), Halt> {
        let needed = self.cells.len() + more;
        if self.cells.len() > MOST_TO_COPY && needed > self.cells.capacity() {
            self.discard_next();
            let mut larger = list_with_room(2 * needed);
            for part in self.cells.chunks(MOST_TO_COPY) {
                larger.extend_from_slice(part);
                budget.poll()?;
            }
            discard(std::mem::replace(&mut self.cells, larger));
        }
        Ok(())
    }

    /// Adds an empty, sleeping tile, and links it with the tiles that it has in the first `directions`.
    pub fn add(&mut self, key: Key, directions: usize) -> usize {
        let tile = self.keys.len();
        let mut links = [NOWHERE; 6];
        self.open_sides += 6;
        for (direction, link) in links[..directions].iter_mut().enumerate() {
            if let Some(neighbour) = self.find(key.towards(direction)) {
                *link = neighbour as u32;
                self.links[neighbour][5 - direction] = tile as u32;
                self.open_sides -= 2;
            }
        }
        let rehash = |&tile: &u32| hash(self.keys[tile as usize]);
        self.numbers.insert_unique(hash(key), tile as u32, rehash);
        self.keys.push(key);
        self.links.push(links);
        if tile == self.cells.capacity() {
            enlarge(&mut self.cells, 2 * tile);
        }
        self.cells.push(Bitmap::EMPTY);
        self.awake.resize((tile + 2).next_multiple_of(64), 0);
        if key.row <= *self.rows.start() || key.row >= *self.rows.end() {
            self.near_ends.push(tile as u32);
        }
        tile
    }

    /// Gives a tile new cells, and if `wakes`, wakes the tiles that see a difference.
    #[inline]
    pub fn replace(&mut self, tile: usize, cells: Bitmap, wakes: bool) {
        let old = std::mem::replace(&mut self.cells[tile], cells);
        if wakes {
            let changed = old.zip(&cells, |old, new| old ^ new);
            self.wake(tile, Spread::of_bitmap(&changed));
        }
    }

    /// Wakes the tiles that see this one's live cells. An empty tile is made fit to sleep.
    pub fn wake_if_alive(&mut self, tile: usize) {
        let live = Spread::of_bitmap(&self.cells[tile]);
        if !live.is_empty() {
            self.wake(tile, live);
        } else if let Some(next) = self.next.get_mut(tile) {
            *next = Bitmap::EMPTY;
        }
    }

    /// Wakes the tiles that see a tile's `changed` cells, and adds those that are missing.
    fn wake(&mut self, tile: usize, changed: Spread) {
        self.awake[tile] |= u8::from(!changed.is_empty());
        for direction in (0..6).filter(|&direction| changed.is_seen_from(direction)) {
            let mut neighbour = self.links[tile][direction] as usize;
            if neighbour == NOWHERE as usize {
                let key = self.keys[tile].towards(direction);
                if !self.holds(key.row) {
                    continue;
                }
                neighbour = self.add(key, 6);
            }
            self.awake[neighbour] = 1;
        }
    }

    #[inline]
    pub fn extend_next(&mut self) {
        if self.next.len() < self.cells.len() {
            self.extend_next_to(self.cells.len());
        }
    }

    /// Does all of [`Band::extend_next`] but a last short part, and polls meanwhile.
    #[inline]
    pub fn extend_next_by_parts(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        while self.next.len() + MOST_TO_COPY < self.cells.len() {
            self.extend_next_to(self.next.len() + MOST_TO_COPY);
            budget.poll()?;
        }
        Ok(())
    }

    fn extend_next_to(&mut self, end: usize) {
        if self.next.capacity() < end {
            enlarge(&mut self.next, self.cells.capacity());
        }
        self.next
            .extend_from_slice(&self.cells[self.next.len()..end]);
    }

    /// Makes the cells that a pass wrote the band's own, unless it might then have more than
    /// `most_tiles`. In that case the pass is left to be done again.
    #[inline]
    pub fn finish_pass(&mut self, most_tiles: usize) -> bool {
        if !self.growth.is_empty() && self.len() + self.count_growth() > most_tiles {
            self.growth.clear();
            for &tile in &self.queue {
                self.awake[tile as usize] = 1;
            }
            return false;
        }
        std::mem::swap(&mut self.cells, &mut self.next);
        while let Some((tile, changed)) = self.growth.pop() {
            self.wake(tile as usize, changed);
        }
        true
    }

    /// The most tiles that the latest pass adds.
    fn count_growth(&self) -> usize {
        let missing =
            |&(tile, changed): &(u32, Spread)| count_missing(changed, &self.links[tile as usize]);
        self.growth.iter().map(missing).sum()
    }

    /// Copies out the top and bottom rows, for the bands above and below.
    pub fn send_edge_rows(&mut self) {
        let rows = [*self.rows.start(), *self.rows.end()];
        for (edge_row, row) in self.edge_rows.iter_mut().zip(rows) {
            let tiles = self.near_ends.iter().map(|&tile| tile as usize);
            let edge = tiles.filter(|&tile| self.keys[tile].row == row);
            edge_row.extend(edge.map(|tile| (self.keys[tile], self.cells[tile])));
        }
        self.has_stale_ghosts = true;
    }

    /// If edge rows have come in, sets the ghosts to them, and clears those that they do not mention.
    pub fn receive_ghosts(&mut self) {
        if !std::mem::take(&mut self.has_stale_ghosts) {
            return;
        }
        self.extend_next();
        for &tile in &self.near_ends {
            if !self.owns(self.keys[tile as usize].row) {
                self.next[tile as usize] = Bitmap::EMPTY;
            }
        }
        for side in 0..2 {
            while let Some((key, cells)) = self.edge_rows[side].pop() {
                if !cells.is_empty() {
                    let tile = self.find(key).unwrap_or_else(|| self.add(key, 6));
                    self.extend_next();
                    self.next[tile] = cells;
                }
            }
        }
        for position in 0..self.near_ends.len() {
            let tile = self.near_ends[position] as usize;
            if !self.owns(self.keys[tile].row) {
                self.replace(tile, self.next[tile], true);
            }
        }
    }
}

/// How many of the neighbours that would see a tile's `changed` cells do not exist.
#[inline]
pub(super) fn count_missing(changed: Spread, links: &Links) -> usize {
    let is_missing = |direction| (links[direction] == NOWHERE) & changed.is_seen_from(direction);
    (0..6)
        .map(|direction| usize::from(is_missing(direction)))
        .sum()
}

#[inline]
fn hash(key: Key) -> u64 {
    FxBuildHasher::default().hash_one(key)
}
