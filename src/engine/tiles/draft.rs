//! Filling new tiles from a stream of runs.

use super::Tiles;
use super::layout::{Key, MARGIN, SIDE};
use crate::Cell;
use crate::geometry::Run;

/// New tiles that are being filled. This is faster than editing, since it wakes nothing till the end.
#[derive(Debug)]
pub(crate) struct Draft {
    tiles: Tiles,
    /// The last tile written to, since the next run is likely in it too.
    latest: Option<(Key, usize)>,
}

impl Tiles {
    /// These tiles must be new.
    pub fn into_draft(self) -> Draft {
        let (tiles, latest) = (self, None);
        Draft { tiles, latest }
    }
}

impl Draft {
    #[inline]
    pub fn memory(&self) -> usize {
        Tiles::memory_for(self.tiles.bands[0].len())
    }

    /// Adds as much of `run` as lies in its first tile, and gives back the rest.
    #[inline]
    pub fn add_start_of(&mut self, run: Run) -> Option<Run> {
        let (row, x) = self.row_of((run.first, run.y));
        let (after_first, room) = (run.last.abs_diff(run.first), MARGIN + SIDE - x);
        let length = after_first.min(u64::from(room) - 1) + 1;
        *row |= ((1 << length) - 1) << x;
        (after_first >= length).then(|| Run {
            first: run.first + i64::from(room),
            ..run
        })
    }

    /// Adds the cell n to the right of `(left, y)` for each bit n that is set.
    pub fn add_bits(&mut self, (left, y): Cell, mut bits: u64) {
        while bits != 0 {
            let offset = bits.trailing_zeros();
            let (row, x) = self.row_of((left + i64::from(offset), y));
            let in_tile = bits >> offset & ((1 << (MARGIN + SIDE - x)) - 1);
            *row |= (in_tile as u32) << x;
            bits ^= in_tile << offset;
        }
    }

    /// The row of a tile that holds `cell`, and the cell's bit in it.
    #[inline]
    fn row_of(&mut self, cell: Cell) -> (&mut u32, u32) {
        let band = &mut self.tiles.bands[0];
        let (key, x, y) = Key::locate(cell);
        let tile = match self.latest {
            Some((latest, tile)) if latest == key => tile,
            _ => self.latest.insert((key, band.find_or_add(key))).1,
        };
        (band.cells[tile].row_mut(y), x)
    }

    /// The cells so far. They can be read, but not advanced.
    pub fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    pub fn finish(mut self) -> Tiles {
        self.tiles.wake_all();
        self.tiles
    }
}
