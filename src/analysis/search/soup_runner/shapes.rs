//! Says which objects a bitmap holds, without listing its cells.

use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::runner::Runner;
use crate::engine::arena::Arena;
use crate::engine::arena::{CHUNKS, live_bytes};
use crate::engine::arena::{INTERIOR_CELLS, Window};
use crate::{Cell, FxHashMap, Result};

/// The longest period that is looked for. What repeats after a round has none longer.
const LONGEST_PERIOD: u64 = crate::engine::arena::ROUND;
/// A generous allowance for a shape, its objects and their species.
const BYTES_PER_SHAPE: usize = 4096;

/// The catalogue's answers, by rows of cells that start in the first row and column.
pub(super) struct Shapes {
    known: FxHashMap<Box<[u64]>, Box<[Object]>>,
    most_shapes: usize,
    scratch: Vec<Window>,
}

impl Shapes {
    pub fn new(memory: usize) -> Shapes {
        Shapes {
            known: FxHashMap::default(),
            most_shapes: memory / BYTES_PER_SHAPE,
            scratch: Vec::new(),
        }
    }

    /// Gives `visit` the objects of the [`trim`]med `shape`, or none if it does not repeat.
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
        let rows = shape.iter().zip(0..);
        let cells: Vec<Cell> = rows
            .flat_map(|(row, y)| {
                (0..64)
                    .filter(move |x| row >> x & 1 != 0)
                    .map(move |x| (x, y))
            })
            .collect();
        let mut objects = Vec::new();
        catalogue.identify(runner, &cells, LONGEST_PERIOD, &mut objects)?;
        if self.known.len() >= self.most_shapes {
            self.known.clear();
        }
        let entry = self.known.entry(shape.into()).or_insert(objects.into());
        Ok(visit(entry))
    }

    /// Moves the objects of `arena`, which is asleep, to `found`. It stops at a group of cells that
    /// is too large for a window.
    ///
    /// Cells are grouped if they are within two of each other in either phase. So no cell ever has
    /// neighbours in two groups, each group has period 2 by itself, and so has what is left.
    pub fn take_objects(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        arena: &mut Arena,
        found: &mut Vec<Object>,
    ) -> Result<()> {
        while let Some((column, row)) = arena.first_chunk() {
            // The first chunk's group may reach to the left of it, but not above.
            let corner = (
                column.saturating_sub(3).min(CHUNKS - 8),
                (row - 1).min(CHUNKS - 8),
            );
            let mut window = arena.window(corner, 0, &mut self.scratch);
            let mut groups = Groups::new(&window, &arena.window(corner, 1, &mut self.scratch));
            let (count, mut rows) = (found.len(), [0; 64]);
            while let Some((top, bottom)) = groups.take(&mut rows) {
                let (mut outside, rows) = (0, &mut rows[top..=bottom]);
                for (y, row) in (top..).zip(&mut *rows) {
                    *row &= window.cells[y % 8][y / 8];
                    outside |= *row & !INTERIOR_CELLS[y / 8];
                }
                if outside == 0 {
                    let (shape, (x, y)) = trim(rows);
                    let y = y + top as i64;
                    let origin = (x + 8 * corner.0 as i64, y + 8 * corner.1 as i64);
                    let is_known = self.identify(runner, catalogue, shape, |objects| {
                        found.extend(objects.iter().map(|object| Object {
                            species: object.species.clone(),
                            origin: (origin.0 + object.origin.0, origin.1 + object.origin.1),
                        }));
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
                u64::from_le_bytes(std::array::from_fn(|y| live_bytes(lane(y)) as u8));
            arena.overwrite(&[window]);
        }
        Ok(())
    }
}

/// Cuts the empty rows and columns from before and after some cells, and says where they began.
pub(super) fn trim(rows: &mut [u64]) -> (&[u64], Cell) {
    let left = rows.iter().fold(0, |all, row| all | row).trailing_zeros() % 64;
    let top = rows.iter().position(|&row| row != 0).unwrap_or(0);
    let end = rows.iter().rposition(|&row| row != 0).map_or(0, |y| y + 1);
    rows.iter_mut().for_each(|row| *row >>= left);
    (&rows[top..end], (left.into(), top as i64))
}

/// The cells of a window that are alive in either phase, and have not been taken yet.
struct Groups {
    rows: [u64; 64],
    /// No group starts in the interior above this row.
    next_row: usize,
}

impl Groups {
    fn new(even: &Window, odd: &Window) -> Groups {
        Groups {
            rows: std::array::from_fn(|y| even.cells[y % 8][y / 8] | odd.cells[y % 8][y / 8]),
            next_row: 8,
        }
    }

    /// Moves a group that has a cell in the interior to `group`, which is empty, and returns its first
    /// and last row. A group that leaves the interior by more than a cell may be cut short.
    fn take(&mut self, group: &mut [u64; 64]) -> Option<(usize, usize)> {
        let seeds = |y: usize| self.rows[y] & INTERIOR_CELLS[1];
        let start = (self.next_row..56).find(|&y| seeds(y) != 0)?;
        self.next_row = start;
        group[start] = seeds(start) & seeds(start).wrapping_neg();
        self.rows[start] ^= group[start];

        // The rows that have gained cells whose surroundings are yet to be taken.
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
