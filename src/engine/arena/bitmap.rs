//! The bitmap, and which of its chunks need stepping.
//!
//! A *round* is eight generations. A cell that is what it was two generations ago, with all the
//! cells within two of it, will be so again in two more. So a change spreads by at most one chunk in
//! a round, and only the chunks around those that have changed are *awake*. All else has period 2,
//! and needs no stepping. When nothing is awake, that is proven of the whole arena.

use super::chunks::{CHUNKS, ChunkMap, ChunkPosition, ChunkRect, ChunkSet, span, spread};
use super::window::{Strip, Strips, Window, WindowKernel};
use crate::{Cell, Rect};

/// The generations in a round.
pub(crate) const ROUND: u64 = 8;
/// The side of the arena, in cells, which count from (0, 0).
pub(crate) const SIDE: i64 = 8 * CHUNKS as i64;

pub(crate) struct Arena {
    kernel: WindowKernel,
    strips: Box<Strips>,
    /// For each row of chunks, those that hold a live cell.
    occupied: [u64; CHUNKS],
    awake: Box<ChunkMap>,
    /// Empty, but while it gathers the chunks that will be awake after a round.
    spare: Box<ChunkMap>,
    /// The columns and the rows in which a chunk has been awake, and so may be occupied.
    reached: (u64, u64),
}

impl Arena {
    pub fn new(kernel: WindowKernel) -> Arena {
        Arena {
            kernel,
            strips: Box::new([Strip([[0; _]; _]); _]),
            occupied: [0; CHUNKS],
            awake: Box::new(ChunkMap::EMPTY),
            spare: Box::new(ChunkMap::EMPTY),
            reached: (0, 0),
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.awake.live_rows == 0
    }

    /// Whether a chunk of the border is awake. No window has those in its interior.
    pub fn has_overflowed(&self) -> bool {
        (self.awake.used_columns | self.awake.live_rows) & (1 << 63 | 1) != 0
    }

    /// Runs a round, and returns its windows, which are kept in `scratch`. Unless it `wakes` what has
    /// changed in them, the caller must [do so](Self::wake).
    pub fn advance<'a>(&mut self, scratch: &'a mut Vec<Window>, wakes: bool) -> &'a [Window] {
        self.reached = self.reach();
        let next = wakes.then_some(&mut *self.spare);
        let windows = (self.kernel).step(&self.strips, &mut self.awake, ROUND, scratch, next);
        std::mem::swap(&mut self.awake, &mut self.spare);
        self.overwrite(windows);
        windows
    }

    /// Wakes what a change in some `chunks` of the window at `corner` can reach in a round.
    pub fn wake(&mut self, corner: ChunkPosition, chunks: ChunkSet) {
        self.awake.add(corner, spread(chunks));
    }

    /// The window at `corner`, as it will be after so many `generations`.
    pub fn window(
        &mut self,
        corner: ChunkPosition,
        generations: u64,
        scratch: &mut Vec<Window>,
    ) -> Window {
        let first_of_interior = 1 << 9;
        self.spare.add(corner, first_of_interior);
        (self.kernel).step(&self.strips, &mut self.spare, generations, scratch, None)[0]
    }

    /// Overwrites the cells in the interiors of `windows`, and wakes nothing.
    pub fn overwrite(&mut self, windows: &[Window]) {
        (self.kernel).store(windows, &mut self.strips, &mut self.occupied);
    }

    /// Whether `bounds` is far enough from the border for cells to be inserted there.
    pub fn holds(bounds: Rect) -> bool {
        let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
        left.min(top) >= 16 && right.max(bottom) < SIDE - 16
    }

    /// Brings `cells` to life, which lie within `bounds`. The arena must [hold](Self::holds) those.
    pub fn insert(&mut self, cells: impl Iterator<Item = Cell>, bounds: Rect) {
        for (x, y) in cells {
            let (x, y) = (x as usize, y as usize);
            self.strips[x / 64].0[y % 8][y / 8] |= 1 << (x % 64);
            self.occupied[y / 8] |= 1 << (x / 8);
        }
        self.awake.add_rect(&ChunkRect::near(bounds, ROUND as i64));
    }

    fn reach(&self) -> (u64, u64) {
        let (columns, rows) = self.reached;
        (
            columns | self.awake.used_columns,
            rows | self.awake.live_rows,
        )
    }

    /// A box around all that is alive at an even generation of the next round. It is quick to find.
    pub fn loose_bounds(&self) -> Rect {
        let (columns, rows) = self.reach();
        cells_of(columns, rows)
    }

    /// A box around the occupied chunks.
    pub fn bounds(&self) -> Option<Rect> {
        let (columns, rows) = span(self.reach().1).fold((0, 0), |(columns, rows), y| {
            let chunks = self.occupied[y];
            (columns | chunks, rows | u64::from(chunks != 0) << y)
        });
        (rows != 0).then(|| cells_of(columns, rows))
    }

    /// Whether no cell of `rect` is alive at an even generation of the next round.
    pub fn is_vacant(&self, rect: ChunkRect) -> bool {
        let rows = (rect.rows.clone()).map(|row| self.occupied[row] | self.awake.rows[row]);
        rows.fold(0, |all, row| all | row) & rect.column_bits() == 0
    }

    /// Whether the chunks around `rect` are empty, and those and its own asleep.
    pub fn is_island(&self, rect: &ChunkRect) -> bool {
        let (own, above, below) = (rect.column_bits(), rect.rows.start - 1, rect.rows.end);
        let mut others = self.occupied[above] | self.occupied[below];
        for row in above..below + 1 {
            others |= self.occupied[row] & !own | self.awake.rows[row];
        }
        others & (own | own << 1 | own >> 1) == 0
    }

    /// Copies the cells of `rect`, which fits in an interior, to the first of `rows`, and returns those.
    pub fn read<'a>(&self, rect: &ChunkRect, rows: &'a mut [u64; 48]) -> &'a mut [u64] {
        let (strip, shift) = (rect.columns.start / 8, rect.columns.start % 8 * 8);
        let mask = (1 << (8 * rect.columns.len())) - 1;
        let rows = &mut rows[..8 * rect.rows.len()];
        for (y, row) in rows.iter_mut().enumerate() {
            let part = |strip: usize| self.strips[strip].0[y % 8][rect.rows.start + y / 8];
            *row = (part(strip) >> shift | part(strip + 1) << 1 << (63 - shift)) & mask;
        }
        rows
    }

    pub fn clear(&mut self, rect: &ChunkRect) {
        for row in rect.rows.clone() {
            (rect.columns.clone()).for_each(|column| self.clear_chunk((column, row)));
        }
    }

    fn clear_chunk(&mut self, (x, y): ChunkPosition) {
        for rows in &mut self.strips[x / 8].0 {
            rows[y] &= !(0xff << (x % 8 * 8));
        }
        self.occupied[y] &= !(1 << x);
    }

    /// The first occupied chunk, in reading order.
    pub fn first_chunk(&self) -> Option<ChunkPosition> {
        let row = span(self.reach().1).find(|&row| self.occupied[row] != 0)?;
        Some((self.occupied[row].trailing_zeros() as usize, row))
    }

    /// Takes out all the cells, and leaves the arena as new.
    pub fn drain(&mut self) -> Vec<Cell> {
        let mut cells = Vec::new();
        while let Some((left, top)) = self.first_chunk() {
            for (y, rows) in self.strips[left / 8].0.iter().enumerate() {
                let columns = (0..8).map(|x| 8 * left + x);
                let live = columns.filter(|x| rows[top] >> (x % 64) & 1 != 0);
                cells.extend(live.map(|x| (x as i64, (8 * top + y) as i64)));
            }
            self.clear_chunk((left, top));
        }
        (*self.awake, self.reached) = (ChunkMap::EMPTY, (0, 0));
        cells
    }
}

/// The box around some columns and rows of chunks, one bit each.
fn cells_of(columns: u64, rows: u64) -> Rect {
    let (columns, rows) = (span(columns), span(rows));
    Rect::new(
        (8 * columns.start as i64, 8 * rows.start as i64),
        (8 * columns.end as i64 - 1, 8 * rows.end as i64 - 1),
    )
}
