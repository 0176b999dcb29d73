//! Identifies the objects in the arena from rows of bits, so that known shapes are never listed
//! cell by cell.

use crate::analysis::give_up::if_possible;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::runner::Runner;
use crate::base::bits::set_bits;
use crate::engine::arena::{Arena, BURST};
use crate::engine::arena::{INTERIOR_CELLS, Window};
use crate::engine::arena::{SIDE_IN_CHUNKS, nonzero_bytes};
use crate::{Cell, FxHashMap, Result};

/// The longest period to look for. The arena only needs shapes that repeat within a burst.
const MAX_PERIOD: u64 = BURST;
/// A generous estimate of the memory that one cached shape takes, with its objects and their
/// species.
const BYTES_PER_SHAPE: usize = 4096;

/// A cache in front of the [`Catalogue`]. Its keys are shapes as rows of bits, trimmed by [`trim`].
pub(super) struct ShapeCache {
    known: FxHashMap<Box<[u64]>, Box<[Object]>>,
    capacity: usize,
    scratch: Vec<Window>,
}

impl ShapeCache {
    pub fn new(memory: usize) -> ShapeCache {
        ShapeCache {
            known: FxHashMap::default(),
            capacity: memory / BYTES_PER_SHAPE,
            scratch: Vec::new(),
        }
    }

    /// Calls `visit` with the objects in `shape`, which must be [`trim`]med. The list is empty if
    /// the shape is not periodic.
    pub fn identify<T>(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        shape: &[u64],
        visit: impl FnOnce(&[Object]) -> T,
    ) -> Result<T> {
        if let Some(objects) = self.known.get(shape) {
            return Ok(visit(objects));
        }
        self.identify_and_cache(runner, catalogue, shape).map(visit)
    }

    #[cold]
    fn identify_and_cache(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        shape: &[u64],
    ) -> Result<&[Object]> {
        let mut cells = Vec::new();
        for (y, &row) in shape.iter().enumerate() {
            for x in set_bits(row) {
                cells.push((x as i64, y as i64));
            }
        }
        let mut objects = Vec::new();
        if_possible(catalogue.identify(runner, &cells, MAX_PERIOD, &mut objects))?;
        if self.known.len() >= self.capacity {
            self.known.clear();
        }
        let entry = self.known.entry(shape.into()).or_insert(objects.into());
        Ok(entry)
    }

    /// Moves the objects of `arena`, which must be asleep, to `found`. Stops early if a group of
    /// cells is too large for a window's interior.
    ///
    /// Cells belong to one group if they are within two of each other in either phase. No cell then
    /// has neighbours in two groups, so each group has period 2 by itself, and so does the rest of
    /// the arena.
    pub fn take_objects(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        arena: &mut Arena,
        found: &mut Vec<Object>,
    ) -> Result<()> {
        while let Some((column, row)) = arena.first_chunk() {
            // The first chunk's group may extend to the left of that chunk, but not above it.
            let corner = (
                column.saturating_sub(3).min(SIDE_IN_CHUNKS - 8),
                (row - 1).min(SIDE_IN_CHUNKS - 8),
            );
            let mut window = arena.window(corner, 0, &mut self.scratch);
            let mut groups =
                WindowGroups::new(&window, &arena.window(corner, 1, &mut self.scratch));
            let (count, mut rows) = (found.len(), [0; 64]);
            while let Some((top, bottom)) = groups.take(&mut rows) {
                let (mut outside, rows) = (0, &mut rows[top..=bottom]);
                for (y, row) in (top..).zip(&mut *rows) {
                    *row &= window.cells[y % 8][y / 8];
                    outside |= *row & !INTERIOR_CELLS[y / 8];
                }
                // A group that sticks out of the interior is left for a later window.
                if outside == 0 {
                    let (shape, (x, y)) = trim(rows);
                    let y = y + top as i64;
                    let origin = (x + 8 * corner.0 as i64, y + 8 * corner.1 as i64);
                    let is_known = self.identify(runner, catalogue, shape, |objects| {
                        Object::add_moved(objects, origin, found);
                        !objects.is_empty()
                    })?;
                    for (y, row) in (y as usize..).zip(shape).filter(|_| is_known) {
                        window.cells[y % 8][y / 8] ^= row << x;
                    }
                }
                rows.fill(0);
            }
            if found.len() == count {
                break;
            }
            let lane = |lane: usize| window.cells.iter().fold(0, |all, rows| all | rows[lane]);
            window.occupied &=
                u64::from_le_bytes(std::array::from_fn(|y| nonzero_bytes(lane(y)) as u8));
            arena.overwrite(&[window]);
        }
        Ok(())
    }
}

/// Strips the empty rows and the empty left columns from a shape. Returns the remaining rows, and
/// the position that their top-left corner had.
pub(super) fn trim(rows: &mut [u64]) -> (&[u64], Cell) {
    let left = rows.iter().fold(0, |all, row| all | row).trailing_zeros() % 64;
    let top = rows.iter().position(|&row| row != 0).unwrap_or(0);
    let end = rows.iter().rposition(|&row| row != 0).map_or(0, |y| y + 1);
    rows.iter_mut().for_each(|row| *row >>= left);
    (&rows[top..end], (left.into(), top as i64))
}

/// Splits the cells that are alive in either phase of a window into groups.
struct WindowGroups {
    /// The cells that are not in a group yet.
    rows: [u64; 64],
    /// The interior has no cells left above this row.
    next_row: usize,
}

impl WindowGroups {
    fn new(even: &Window, odd: &Window) -> WindowGroups {
        WindowGroups {
            rows: std::array::from_fn(|y| even.cells[y % 8][y / 8] | odd.cells[y % 8][y / 8]),
            next_row: 8,
        }
    }

    /// Moves one group that has a cell in the interior to `group`, which must be empty, and returns
    /// its first and last row. A group that extends more than one cell beyond the interior may be
    /// incomplete.
    fn take(&mut self, group: &mut [u64; 64]) -> Option<(usize, usize)> {
        let seeds = |y: usize| self.rows[y] & INTERIOR_CELLS[1];
        let start = (self.next_row..56).find(|&y| seeds(y) != 0)?;
        self.next_row = start;
        group[start] = seeds(start) & seeds(start).wrapping_neg();
        self.rows[start] ^= group[start];

        // A flood fill. `pending` has a bit for each row with new cells whose neighbours are yet to
        // be added.
        let (mut pending, mut used) = (1_u64 << start, 0_u64);
        while pending != 0 {
            let y = pending.trailing_zeros() as usize;
            (pending, used) = (pending ^ 1 << y, used | 1 << y);
            let wide = group[y] | group[y] << 1 | group[y] >> 1;
            let (reach, top) = (wide | wide << 1 | wide >> 1, y.clamp(2, 61) - 2);
            for (near, rest) in (top..).zip(&mut self.rows[top..top + 5]) {
                let gained = *rest & reach;
                *rest ^= gained;
                group[near] |= gained;
                pending |= u64::from(gained != 0) << near;
            }
        }
        Some((used.trailing_zeros() as usize, used.ilog2() as usize))
    }
}
