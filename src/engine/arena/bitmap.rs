//! The arena's cells, and which of its chunks are awake.

use super::chunks::{
    ChunkMap, ChunkPosition, ChunkRect, ChunkSet, SIDE_IN_CHUNKS, nonzero_bytes, span,
    with_neighbours,
};
use super::window::{ArenaStrip, ArenaStrips, Window, WindowKernel};
use crate::base::bits::set_bits;
use crate::engine::Level;
use crate::rule::Counts;
use crate::{Cell, Rect};

/// The generations in a burst.
pub(crate) const BURST: u64 = 8;
/// The side of the arena, in cells. Its top-left cell is (0, 0).
pub(crate) const SIDE: i64 = 8 * SIDE_IN_CHUNKS as i64;

/// A bitmap of [`SIDE`] × [`SIDE`] cells that advances by whole bursts.
pub(crate) struct Arena {
    kernel: WindowKernel,
    strips: Box<ArenaStrips>,
    /// For each row of chunks, one bit for each chunk that holds a live cell.
    occupied: [u64; SIDE_IN_CHUNKS],
    /// The chunks to step in the next burst.
    awake: Box<ChunkMap>,
    /// During a burst, this collects the chunks that will be awake next. Otherwise it is empty.
    spare: Box<ChunkMap>,
    /// Masks of the columns and of the rows in which a chunk has been awake. No chunk outside them
    /// is occupied.
    reached: (u64, u64),
}

impl Arena {
    /// An empty arena for the B/S rule with these `counts`.
    pub fn new(level: Level, counts: Counts) -> Arena {
        Arena {
            kernel: WindowKernel::new(level, counts),
            strips: Box::new([ArenaStrip([[0; _]; _]); _]),
            occupied: [0; SIDE_IN_CHUNKS],
            awake: Box::new(ChunkMap::EMPTY),
            spare: Box::new(ChunkMap::EMPTY),
            reached: (0, 0),
        }
    }

    /// Whether no chunk is awake, which proves that the pattern has period 1 or 2.
    pub fn is_asleep(&self) -> bool {
        self.awake.live_rows == 0
    }

    /// Whether a chunk on the arena's border is awake. No window's interior can cover such a chunk,
    /// so the arena must not advance any further.
    pub fn has_overflowed(&self) -> bool {
        (self.awake.used_columns | self.awake.live_rows) & (1 << 63 | 1) != 0
    }

    /// Runs one burst, and returns the windows that were stepped, which are stored in `scratch`.
    ///
    /// If `wakes` is false, the caller must [`wake`](Self::wake) the changed chunks of each window.
    pub fn advance<'a>(&mut self, scratch: &'a mut Vec<Window>, wakes: bool) -> &'a [Window] {
        self.reached = self.active_lines();
        let next = wakes.then_some(&mut *self.spare);
        let windows = (self.kernel).step(&self.strips, &mut self.awake, BURST, scratch, next);
        std::mem::swap(&mut self.awake, &mut self.spare);
        self.overwrite(windows);
        windows
    }

    /// Wakes `chunks` of the window at `corner` and their neighbours: all that a change in `chunks`
    /// can reach in one burst.
    pub fn wake(&mut self, corner: ChunkPosition, chunks: ChunkSet) {
        self.awake.add(corner, with_neighbours(chunks));
    }

    /// A copy of the window at `corner`, stepped by `generations`. The arena's cells do not change.
    pub fn window(
        &mut self,
        corner: ChunkPosition,
        generations: u64,
        scratch: &mut Vec<Window>,
    ) -> Window {
        // The kernel places its window so that this chunk is the top left of the interior.
        let first_of_interior = 1 << 9;
        self.spare.add(corner, first_of_interior);
        (self.kernel).step(&self.strips, &mut self.spare, generations, scratch, None)[0]
    }

    /// Copies the interiors of `windows` into the arena, without waking any chunk.
    pub fn overwrite(&mut self, windows: &[Window]) {
        (self.kernel).store(windows, &mut self.strips, &mut self.occupied);
    }

    /// Whether `bounds` is far enough from the border for cells to be inserted there.
    pub fn can_hold(bounds: Rect) -> bool {
        let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
        left.min(top) >= 16 && right.max(bottom) < SIDE - 16
    }

    /// Brings `cells` to life, and wakes the chunks around them. They must lie within `bounds`,
    /// which the arena must be able to [hold](Self::can_hold).
    pub fn insert(&mut self, cells: impl Iterator<Item = Cell>, bounds: Rect) {
        for (x, y) in cells {
            let (x, y) = (x as usize, y as usize);
            self.strips[x / 64].0[y % 8][y / 8] |= 1 << (x % 64);
            self.occupied[y / 8] |= 1 << (x / 8);
        }
        self.awake.add_rect(&ChunkRect::near(bounds, BURST as i64));
    }

    /// Masks of the columns and of the rows in which a chunk is awake or has been.
    fn active_lines(&self) -> (u64, u64) {
        let (columns, rows) = self.reached;
        (
            columns | self.awake.used_columns,
            rows | self.awake.live_rows,
        )
    }

    /// A rectangle around all cells that are alive at any even generation of the next burst. It may
    /// be much larger than [`bounds`](Self::bounds), but takes constant time.
    pub fn loose_bounds(&self) -> Rect {
        let (columns, rows) = self.active_lines();
        cell_bounds(columns, rows)
    }

    /// The smallest rectangle of cells around the occupied chunks.
    pub fn bounds(&self) -> Option<Rect> {
        let (columns, rows) = span(self.active_lines().1).fold((0, 0), |(columns, rows), y| {
            let chunks = self.occupied[y];
            (columns | chunks, rows | u64::from(chunks != 0) << y)
        });
        (rows != 0).then(|| cell_bounds(columns, rows))
    }

    /// Whether the chunks of `rect` are empty and asleep, and so will be empty at every even
    /// generation of the next burst.
    pub fn is_vacant(&self, rect: ChunkRect) -> bool {
        let rows = (rect.rows.clone()).map(|row| self.occupied[row] | self.awake.rows[row]);
        rows.fold(0, |all, row| all | row) & rect.column_bits() == 0
    }

    /// Whether the ring of chunks around `rect` is empty, and no chunk in the ring or in `rect` is
    /// awake.
    pub fn is_isolated(&self, rect: &ChunkRect) -> bool {
        let (own, above, below) = (rect.column_bits(), rect.rows.start - 1, rect.rows.end);
        let mut others = self.occupied[above] | self.occupied[below];
        for row in above..below + 1 {
            others |= self.occupied[row] & !own | self.awake.rows[row];
        }
        others & (own | own << 1 | own >> 1) == 0
    }

    /// Copies the rows of cells in `rect` to the start of `rows`, and returns the part that was
    /// filled. `rect` must fit in a window's interior.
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

    /// Calls `visit` with each band of 64×8 cells that is not empty: its top-left cell, and its rows.
    pub fn for_each_band(&self, mut visit: impl FnMut(Cell, [u64; 8])) {
        for y in span(self.active_lines().1) {
            for strip in set_bits(nonzero_bytes(self.occupied[y])) {
                let rows = std::array::from_fn(|row| self.strips[strip].0[row][y]);
                visit((64 * strip as i64, 8 * y as i64), rows);
            }
        }
    }

    /// Kills the cells in `rect`, without waking any chunk.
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

    /// The first occupied chunk, in row order.
    pub fn first_chunk(&self) -> Option<ChunkPosition> {
        let row = span(self.active_lines().1).find(|&row| self.occupied[row] != 0)?;
        Some((self.occupied[row].trailing_zeros() as usize, row))
    }

    /// Removes and returns all cells, and resets the arena for the next soup.
    pub fn drain(&mut self) -> Vec<Cell> {
        let mut cells = Vec::new();
        while let Some((left, top)) = self.first_chunk() {
            for (y, rows) in self.strips[left / 8].0.iter().enumerate() {
                for x in set_bits(rows[top] >> (left % 8 * 8) & 0xff) {
                    cells.push(((8 * left + x) as i64, (8 * top + y) as i64));
                }
            }
            self.clear_chunk((left, top));
        }
        (*self.awake, self.reached) = (ChunkMap::EMPTY, (0, 0));
        cells
    }
}

/// The rectangle of cells that spans the chunks in a mask of `columns` and a mask of `rows`.
fn cell_bounds(columns: u64, rows: u64) -> Rect {
    let (columns, rows) = (span(columns), span(rows));
    Rect::new(
        (8 * columns.start as i64, 8 * rows.start as i64),
        (8 * columns.end as i64 - 1, 8 * rows.end as i64 - 1),
    )
}
