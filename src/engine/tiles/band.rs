//! A range of rows of tiles: their cells, their links, and which of them are awake.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use hashbrown::HashTable;

use super::flips::FlipLog;
use super::layout::TileKey;
use super::links::{LinkTable, NOWHERE};
use super::reach::{BurstTuner, ChangeSummary, Directions, Reach};
use crate::base::bits::set_bits;
use crate::base::budget::{Budget, Halt};
use crate::base::hash::FxBuildHasher;
use crate::base::memory::{discard, enlarge, large_vec_with_capacity, try_large_vec_with_capacity};
use crate::engine::kernel::{Bitmap, Simd, Vector, baseline_simd};

/// The most tiles to copy to fresh memory between two polls, which is 4 MiB.
const MAX_TILES_COPIED_PER_POLL: usize = 1 << 15;

/// A copy of a band's top or bottom row, which becomes the ghosts of the next band.
pub(super) type EdgeRow = Vec<(TileKey, Bitmap)>;

/// The tiles of a range of rows, and copies, called ghosts, of the rows just above and below.
///
/// Tiles are numbered, and each vector here is indexed by that number.
#[derive(Clone, Debug)]
pub(super) struct Band {
    pub rows: RangeInclusive<i64>,
    numbers: HashTable<u32>,
    pub keys: Vec<TileKey>,
    pub links: LinkTable,
    /// The number of links to missing neighbours.
    pub open_sides: usize,
    pub cells: Vec<Bitmap>,
    /// Where a pass writes. It equals `cells` for every tile that is asleep. It lacks the newest
    /// tiles until [`Band::extend_next`], which saves memory while a band is being built.
    pub next: Vec<Bitmap>,
    /// 1 for each tile that the next burst must step. There is a spare flag after the last tile,
    /// and the list is padded to a multiple of 64.
    pub awake: Vec<u8>,
    /// How far around each change the tiles are awake, and so how many passes the next burst may
    /// run.
    pub reach: &'static Reach,
    pub tuner: BurstTuner,
    /// The tiles of the latest burst, followed by [`NOWHERE`].
    pub queue: Vec<u32>,
    /// What the last pass of that burst changed in each of them. It may be longer than `queue`.
    pub changes: Vec<ChangeSummary>,
    /// The tiles that the latest burst must add, as existing tiles and directions from them.
    pub growth: Vec<(u32, Directions)>,
    /// Where passes log the cells that flip. There is one only during a slice that is recorded.
    pub log: Option<FlipLog>,
    /// The ghosts, and the tiles that other bands have as ghosts.
    boundary_tiles: Vec<u32>,
    /// Copies of the top and bottom rows. Once swapped with the next bands' copies, they are the
    /// ghosts' new cells.
    pub edge_rows: [EdgeRow; 2],
    has_stale_ghosts: bool,
}

impl Band {
    /// Every row that the plane can have. The rows just beyond either end do not overflow.
    pub const ALL_ROWS: RangeInclusive<i64> = i64::MIN / 2..=i64::MAX / 2;

    /// An empty band that expects `tiles` at once, and can grow to `capacity` without moving.
    pub fn new(rows: RangeInclusive<i64>, tiles: usize, capacity: usize) -> Band {
        fn starting_with<T>(first: T, capacity: usize) -> Vec<T> {
            let mut vector = large_vec_with_capacity(capacity + 1);
            vector.push(first);
            vector
        }
        Band {
            rows,
            numbers: HashTable::with_capacity(tiles),
            keys: starting_with(TileKey { row: 0, column: 1 }, capacity),
            links: LinkTable::with_capacity(capacity + 1),
            open_sides: 0,
            cells: starting_with(Bitmap::EMPTY, capacity),
            next: starting_with(Bitmap::EMPTY, capacity),
            awake: vec![0; 64],
            reach: Reach::of(1),
            tuner: BurstTuner::default(),
            queue: Vec::new(),
            changes: Vec::new(),
            growth: Vec::new(),
            log: None,
            boundary_tiles: Vec::new(),
            has_stale_ghosts: false,
            edge_rows: Default::default(),
        }
    }

    /// Frees the large lists that only a pass needs, and that the next pass restores.
    pub fn discard_next(&mut self) {
        discard(std::mem::take(&mut self.changes));
        discard(std::mem::take(&mut self.next));
    }

    /// Frees the band, and gives its pages back to the system.
    pub fn discard(self) {
        discard(self.keys);
        discard(self.links.into_vec());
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
        let tiles = self.boundary_tiles.iter().map(|&tile| tile as usize);
        tiles.filter(|&tile| !self.owns(self.keys[tile].row))
    }

    pub fn count_awake(&self) -> u64 {
        self.awake[1..].iter().map(|&flag| u64::from(flag)).sum()
    }

    pub fn for_each_awake(&self, visit: &mut dyn FnMut(usize)) {
        for (chunk, flags) in self.awake.as_chunks::<64>().0.iter().enumerate() {
            for offset in set_bits(baseline_simd().load_bytes(flags).nonzero_bytes()) {
                visit(64 * chunk + offset);
            }
        }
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
    pub fn find(&self, key: TileKey) -> Option<usize> {
        let is_at_key = |&tile: &u32| self.keys[tile as usize] == key;
        let tile = self.numbers.find(hash(key), is_at_key)?;
        Some(*tile as usize)
    }

    /// Reserves capacity for `more` tiles in a large band. Unlike growth in [`Band::add`], this
    /// polls while it copies.
    pub fn reserve(&mut self, more: usize, budget: &mut Budget) -> Result<(), Halt> {
        let needed = self.cells.len() + more;
        if self.cells.len() > MAX_TILES_COPIED_PER_POLL && needed > self.cells.capacity() {
            self.discard_next();
            let mut larger = try_large_vec_with_capacity(2 * needed)?;
            for part in self.cells.chunks(MAX_TILES_COPIED_PER_POLL) {
                larger.extend_from_slice(part);
                budget.poll()?;
            }
            discard(std::mem::replace(&mut self.cells, larger));
        }
        Ok(())
    }

    /// Adds an empty, sleeping tile, and links it with its existing neighbours in directions
    /// `0..directions`.
    pub fn add(&mut self, key: TileKey, directions: usize) -> usize {
        let tile = self.keys.len();
        self.links.push();
        self.open_sides += 6;
        for direction in 0..directions {
            if let Some(neighbour) = self.find(key.towards(direction)) {
                self.links.connect(tile, direction, neighbour);
                self.open_sides -= 2;
            }
        }
        let rehash = |&tile: &u32| hash(self.keys[tile as usize]);
        self.numbers.insert_unique(hash(key), tile as u32, rehash);
        self.keys.push(key);
        if tile == self.cells.capacity() {
            enlarge(&mut self.cells, 2 * tile);
        }
        self.cells.push(Bitmap::EMPTY);
        self.awake.resize((tile + 2).next_multiple_of(64), 0);
        if key.row <= *self.rows.start() || key.row >= *self.rows.end() {
            self.boundary_tiles.push(tile as u32);
        }
        tile
    }

    /// Gives a tile new cells. If `wakes` is set, this also wakes the tiles within reach of the
    /// differences.
    #[inline]
    pub fn replace(&mut self, tile: usize, cells: Bitmap, wakes: bool) {
        let old = std::mem::replace(&mut self.cells[tile], cells);
        if wakes {
            let changed = old.zip(&cells, |old, new| old ^ new);
            self.wake_around(tile, &changed);
        }
    }

    /// Puts every tile to sleep. The next burst has one pass.
    pub fn reset_sleep(&mut self) {
        self.awake.fill(0);
        self.reach = Reach::of(1);
    }

    /// Wakes the tiles within reach of this one's live cells. An empty tile is instead cleared in
    /// `next` too, as a sleeping tile must be.
    pub fn wake_if_alive(&mut self, tile: usize) {
        let live = self.cells[tile];
        if !live.is_empty() {
            self.wake_around(tile, &live);
        } else if let Some(next) = self.next.get_mut(tile) {
            *next = Bitmap::EMPTY;
        }
    }

    /// Wakes the tiles within reach of a tile's `changed` cells.
    fn wake_around(&mut self, tile: usize, changed: &Bitmap) {
        let changes = self.reach.summarise(changed.load(baseline_simd()));
        if !changes.is_empty() {
            self.awake[tile] = 1;
            self.wake_neighbours(tile, self.reach.directions(changes));
        }
    }

    /// Wakes a tile's neighbours in `directions`, and adds those that are missing.
    fn wake_neighbours(&mut self, tile: usize, directions: Directions) {
        for direction in set_bits(directions) {
            let mut neighbour = self.links.as_slice()[tile][direction] as usize;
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

    /// Gives `next` a copy of the tiles that it lacks.
    #[inline]
    pub fn extend_next(&mut self) {
        if self.next.len() < self.cells.len() {
            self.extend_next_to(self.cells.len());
        }
    }

    /// Does most of a large [`Band::extend_next`] ahead of time, in parts, with a poll after each.
    #[inline]
    pub fn extend_next_by_parts(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        while self.next.len() + MAX_TILES_COPIED_PER_POLL < self.cells.len() {
            self.extend_next_to(self.next.len() + MAX_TILES_COPIED_PER_POLL);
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

    /// Commits the last pass of a burst, which has woken the tiles within `reach` of its changes,
    /// and adds the tiles that it found missing.
    ///
    /// Returns false if the band might then have more than `max_tiles`. That pass is then left to
    /// be done again.
    #[inline]
    pub fn finish_burst(&mut self, reach: &'static Reach, max_tiles: usize) -> bool {
        if !self.growth.is_empty() && self.len() + self.count_growth() > max_tiles {
            self.growth.clear();
            for &tile in &self.queue {
                self.awake[tile as usize] = u8::from(tile != NOWHERE);
            }
            // The shortest reach needs the fewest tiles.
            (self.reach, self.tuner) = (Reach::of(1), BurstTuner::default());
            return false;
        }
        std::mem::swap(&mut self.cells, &mut self.next);
        self.reach = reach;
        while let Some((tile, missing)) = self.growth.pop() {
            self.wake_neighbours(tile as usize, missing);
        }
        true
    }

    /// An upper bound on the tiles that the latest burst adds.
    fn count_growth(&self) -> usize {
        let counts = self
            .growth
            .iter()
            .map(|(_, missing)| missing.count_ones() as usize);
        counts.sum()
    }

    /// Copies out the top and bottom rows, for the bands above and below.
    pub fn send_edge_rows(&mut self) {
        let rows = [*self.rows.start(), *self.rows.end()];
        for (edge_row, &row) in self.edge_rows.iter_mut().zip(&rows) {
            for &tile in &self.boundary_tiles {
                let key = self.keys[tile as usize];
                if key.row == row {
                    edge_row.push((key, self.cells[tile as usize]));
                }
            }
        }
        self.has_stale_ghosts = true;
    }

    /// If edge rows have arrived from the next bands, copies them to the ghosts, and clears all
    /// other ghosts.
    pub fn receive_ghosts(&mut self) {
        if !std::mem::take(&mut self.has_stale_ghosts) {
            return;
        }
        self.extend_next();
        for &tile in &self.boundary_tiles {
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
        for position in 0..self.boundary_tiles.len() {
            let tile = self.boundary_tiles[position] as usize;
            if !self.owns(self.keys[tile].row) {
                self.replace(tile, self.next[tile], true);
            }
        }
    }
}

#[inline]
fn hash(key: TileKey) -> u64 {
    FxBuildHasher::default().hash_one(key)
}
