//! Sampling the squares that HashLife would look up in its cache, while the cells are in tiles.
//!
//! HashLife's smallest result is that of a 32×32 square whose corner is at a multiple of 16. For a
//! tile, this file hashes one of the up to four such squares that are near its own window. The
//! choice among them is random, so that a pattern that stays in place and one that moves are
//! sampled alike.

use super::band::Band;
use super::layout::{HALF, MARGIN, SIDE};
use super::state::Tiles;
use crate::engine::kernel::Bitmap;

/// The spacing of HashLife's squares, in cells.
const ALIGNMENT: i32 = 16;
/// How far a square may lie from a tile's window, and still be covered by that tile and its
/// neighbours.
const MAX_SHIFT: i32 = (HALF - MARGIN) as i32;
/// The most rows between the top of a square and the top of a window that it crosses.
const MAX_OFFSET: i32 = 32;

/// The hash is the high half of the sum of the rows, each times a random factor. Row `y` of the
/// square has the factor at `MAX_OFFSET + y`, and the rows above and below it have 0.
const ROW_FACTORS: [u64; 96] = {
    let (mut factors, mut factor, mut y) = ([0; 96], 1_u64, 0);
    while y < 32 {
        factor = (factor ^ factor >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        factors[MAX_OFFSET as usize + y] = factor | 1;
        y += 1;
    }
    factors
};

impl Tiles {
    /// Visits about `count` of the tiles that were last stepped, evenly spread from a start that
    /// `seed` picks. Calls `take` with the hash of each one's square, or with `None` if the tile
    /// did not change.
    pub fn sample_windows(&self, count: usize, seed: u32, take: &mut dyn FnMut(Option<u32>)) {
        let stepped: usize = self.bands.iter().map(|band| band.queue.len()).sum();
        let spacing = stepped.div_ceil(count.max(1)).max(1);
        for band in &self.bands {
            let mut position = seed as usize % spacing;
            // The last item of the queue is not a tile.
            while position + 1 < band.queue.len() {
                let tile = band.queue[position] as usize;
                if band.owns(band.keys[tile].row) {
                    let has_changed = band.next.get(tile) != Some(&band.cells[tile]);
                    let choice = seed.rotate_left(2 * (tile % 16) as u32);
                    take(has_changed.then(|| hash_of_square(band, tile, choice)));
                }
                position += spacing;
            }
        }
    }
}

/// The hash of an aligned square near a tile's window. The low two bits of `choice` pick the
/// square.
fn hash_of_square(band: &Band, tile: usize, choice: u32) -> u32 {
    let (left, top) = band.keys[tile].corner();
    let (dx, dy) = (
        offset_to_aligned(left, choice & 1 != 0),
        offset_to_aligned(top, choice & 2 != 0),
    );
    let (side, half) = (SIDE as i32, HALF as i32);
    let cells = band.links.with_items(&band.cells);
    let (own, neighbour) = (cells.item(tile), |towards| cells.neighbour(tile, towards));

    // The square crosses two rows of tiles, and two tiles in each. These are the square's columns
    // of such a pair, whose second tile starts `second_x` cells to the right of this tile.
    let columns = |first: &Bitmap, second: &Bitmap, second_x: i32| {
        let (right, left) = ((side + dx - second_x) as u32, (second_x - dx) as u32);
        first.zip(second, |first, second| first >> right | second << left)
    };
    let level = match dx {
        ..0 => columns(neighbour(2), own, 0),
        0 => columns(neighbour(2), own, 0).union(&columns(own, neighbour(3), side)),
        1.. => columns(own, neighbour(3), side),
    };
    let (other, other_y) = match dy {
        ..0 => (columns(neighbour(0), neighbour(1), half), -side),
        _ => (columns(neighbour(4), neighbour(5), half), side),
    };
    let mut sum = 0_u64;
    for (rows, y) in [(level, 0), (other, other_y)] {
        let factors = &ROW_FACTORS[(MAX_OFFSET + y - dy) as usize..][..32];
        for (row, &factor) in rows.rows().into_iter().zip(factors) {
            sum = sum.wrapping_add(factor.wrapping_mul(row.into()));
        }
    }
    (sum >> 32) as u32
}

/// The distance from an even `coordinate` to a multiple of [`ALIGNMENT`] within [`MAX_SHIFT`] of
/// it. If there are two, `prefers_later` picks one.
fn offset_to_aligned(coordinate: i128, prefers_later: bool) -> i32 {
    let earlier = ((MAX_SHIFT - coordinate as i32 % ALIGNMENT) & (ALIGNMENT - 1)) - MAX_SHIFT;
    match earlier + ALIGNMENT {
        later @ ..=MAX_SHIFT if prefers_later => later,
        _ => earlier,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Budget;
    use crate::cells::CellSource;
    use crate::cells::block::Edit;
    use crate::engine::{Kernel, Stepper};
    use crate::{Board, Rule};

    #[test]
    fn a_hash_is_that_of_the_cells_in_an_aligned_square() {
        let is_alive = |&(x, y): &(i64, i64)| (x * x * 7 + y * y * y + x * y) % 11 % 3 == 0;
        let square = (-120..120).flat_map(|y| (-120..120).map(move |x| (x, y)));
        let board: Board = square.filter(is_alive).collect();
        let rule = Rule::default();
        let mut tiles = Tiles::new(Kernel::new(rule.table()), rule.topology());
        Budget::unlimited(|budget| board.send_to(&mut tiles, Edit::Add, budget));
        Budget::unlimited(|budget| Stepper::advance(&mut tiles, 2, budget));
        let mut later = board;
        (0..2).for_each(|_| later.step().unwrap());

        for (band, tile) in tiles.own_tiles() {
            let (left, top) = band.keys[tile].corner();
            for choice in 0..4 {
                let left = left as i64 + i64::from(offset_to_aligned(left, choice & 1 != 0));
                let top = top as i64 + i64::from(offset_to_aligned(top, choice & 2 != 0));
                assert_eq!((left % 16, top % 16), (0, 0));
                let mut sum = 0_u64;
                for (x, y) in (0..32).flat_map(|y| (0..32).map(move |x| (x, y))) {
                    if later.contains((left + x, top + y)) {
                        sum = sum.wrapping_add(ROW_FACTORS[MAX_OFFSET as usize + y as usize] << x);
                    }
                }
                assert_eq!(hash_of_square(band, tile, choice), (sum >> 32) as u32);
            }
        }
    }
}
