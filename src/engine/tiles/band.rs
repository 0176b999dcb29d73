//! A range of rows of tiles: their cells, their links, and which of them are awake.

use std::ops::RangeInclusive;

use super::layout::{Key, Spread};
use crate::FxHashMap;
use crate::engine::kernel::Bitmap;
use crate::memory::{discard, enlarge, list_with_room};

/// A tile's neighbours, by direction.
pub(super) type Links = [u32; 6];

/// The index of a tile that stays empty, and stands in for every missing one.
pub(super) const NOWHERE: u32 = 0;

/// Some tiles' cells, on their way to another band.
pub(super) type EdgeRow = Vec<(Key, Bitmap)>;

/// The tiles of a range of rows, and copies, called ghosts, of the rows just above and below.
///
/// Tiles are numbered, and each vector here is indexed by that number.
#[derive(Clone, Debug)]
pub(super) struct Band {
    pub rows: RangeInclusive<i64>,
    numbers: FxHashMap<Key, u32>,
    pub keys: Vec<Key>,
    pub links: Vec<Links>,
    pub cells: Vec<Bitmap>,
    /// Where a pass writes. It equals `cells` for every tile that is asleep. It lacks the newest tiles
    /// until [`Band::extend_next`], which saves memory while a band is being built.
    pub next: Vec<Bitmap>,
    /// 1 for each tile that the next pass must step. Padded to a multiple of 64.
    pub awake: Vec<u8>,
    /// The tiles of the latest pass.
    pub queue: Vec<u32>,
    /// Tiles that changed next to missing neighbours, and where they changed.
    pub growth: Vec<(u32, Spread)>,
    /// The ghosts, and the tiles that other bands have as ghosts.
    seam: Vec<u32>,
    /// The top and bottom rows on their way out, or the ghosts' new cells on their way in.
    pub edge_rows: [EdgeRow; 2],
}

impl Band {
    /// What one tile costs in all the vectors and the map, with a little for their growing.
    pub const BYTES_PER_TILE: usize = 400;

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
            numbers: FxHashMap::with_capacity_and_hasher(tiles, Default::default()),
            keys: starting_with(Key { row: 0, column: 1 }, capacity),
            links: starting_with([NOWHERE; 6], capacity),
            cells: starting_with(Bitmap::EMPTY, capacity),
            next: starting_with(Bitmap::EMPTY, capacity),
            awake: vec![0; 64],
            queue: Vec::new(),
            growth: Vec::new(),
            seam: Vec::new(),
            edge_rows: Default::default(),
        }
    }

    pub fn into_cells(self) -> Vec<Bitmap> {
        discard(self.keys);
        discard(self.links);
        discard(self.next);
        self.cells
    }

    /// The number of tiles, ghosts included.
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The tiles that are not ghosts.
    pub fn own_tiles(&self) -> impl Iterator<Item = usize> + '_ {
        (1..self.keys.len()).filter(|&tile| self.rows.contains(&self.keys[tile].row))
    }

    pub fn count_awake(&self) -> usize {
        self.awake[1..].iter().map(|&flag| usize::from(flag)).sum()
    }

    /// Whether the row is one of the band's own or a row of ghosts.
    pub fn holds(&self, row: i64) -> bool {
        self.rows.start() - 1 <= row && row <= self.rows.end() + 1
    }

    pub fn find(&self, key: Key) -> Option<usize> {
        self.numbers.get(&key).map(|&tile| tile as usize)
    }

    #[inline]
    pub fn find_or_add(&mut self, key: Key) -> usize {
        self.find(key).unwrap_or_else(|| self.add(key, 6))
    }

    /// Adds an empty, sleeping tile, and links it with the tiles that it has in the first `directions`.
    pub fn add(&mut self, key: Key, directions: usize) -> usize {
        let tile = self.keys.len();
        let mut links = [NOWHERE; 6];
        for (direction, link) in links[..directions].iter_mut().enumerate() {
            if let Some(neighbour) = self.find(key.towards(direction)) {
                *link = neighbour as u32;
                self.links[neighbour][5 - direction] = tile as u32;
            }
        }
        self.numbers.insert(key, tile as u32);
        self.keys.push(key);
        self.links.push(links);
        if tile == self.cells.capacity() {
            enlarge(&mut self.cells, 2 * tile);
        }
        self.cells.push(Bitmap::EMPTY);
        self.awake.resize((tile + 1).next_multiple_of(64), 0);
        if key.row <= *self.rows.start() || key.row >= *self.rows.end() {
            self.seam.push(tile as u32);
        }
        tile
    }

    /// Gives a tile new cells, and wakes the tiles that see a difference.
    pub fn replace(&mut self, tile: usize, cells: Bitmap) {
        let changed = self.cells[tile].zip(&cells, |old, new| old ^ new);
        self.cells[tile] = cells;
        self.wake(tile, Spread::of_bitmap(&changed));
    }

    /// Wakes every tile and each that sees a live cell, for when the past no longer tells the future.
    pub fn wake_all(&mut self) {
        for tile in 1..self.keys.len() {
            self.awake[tile] = 1;
            self.wake(tile, Spread::of_bitmap(&self.cells[tile]));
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
            if self.next.capacity() < self.cells.len() {
                enlarge(&mut self.next, self.cells.capacity());
            }
            self.next.extend_from_slice(&self.cells[self.next.len()..]);
        }
    }

    #[inline]
    pub fn finish_pass(&mut self) {
        std::mem::swap(&mut self.cells, &mut self.next);
        while let Some((tile, changed)) = self.growth.pop() {
            self.wake(tile as usize, changed);
        }
    }

    /// Copies out the top and bottom rows, for the bands above and below.
    pub fn send_edges(&mut self) {
        for (edge_row, row) in self
            .edge_rows
            .iter_mut()
            .zip([self.rows.start(), self.rows.end()])
        {
            let tiles = self.seam.iter().map(|&tile| tile as usize);
            let edge = tiles.filter(|&tile| self.keys[tile].row == *row);
            edge_row.extend(edge.map(|tile| (self.keys[tile], self.cells[tile])));
        }
    }

    /// Sets the ghosts to the edge rows that have come in, and clears those that they do not mention.
    pub fn receive_ghosts(&mut self) {
        let is_ghost = |band: &Band, tile: usize| !band.rows.contains(&band.keys[tile].row);
        self.extend_next();
        for &tile in &self.seam {
            if is_ghost(self, tile as usize) {
                self.next[tile as usize] = Bitmap::EMPTY;
            }
        }
        for side in 0..2 {
            while let Some((key, cells)) = self.edge_rows[side].pop() {
                if !cells.is_empty() {
                    let tile = self.find_or_add(key);
                    self.extend_next();
                    self.next[tile] = cells;
                }
            }
        }
        for position in 0..self.seam.len() {
            let tile = self.seam[position] as usize;
            if is_ghost(self, tile) {
                self.replace(tile, self.next[tile]);
            }
        }
    }
}
