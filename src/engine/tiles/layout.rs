//! Where tiles lie, and which ones touch.

use crate::cells::block::{Block, bits_between};
use crate::engine::kernel::Bitmap;
use crate::{Cell, Rect};

/// The width of the margin that a tile's window takes from its neighbours, and so the generations
/// in a pass.
pub(super) const MARGIN: u32 = 2;
/// The side of a tile.
pub(super) const SIDE: u32 = 32 - 2 * MARGIN;
/// How far each row of tiles is shifted from the next.
pub(super) const HALF: u32 = SIDE / 2;

/// The columns, or the rows, of a window that are the tile's own.
pub(super) const OWN: u32 = ((1 << SIDE) - 1) << MARGIN;
/// The cells of a window that are the tile's own.
pub(super) const CORE: Bitmap = Bitmap::crossing(OWN, OWN);

/// A tile's position. Its first cell is `(HALF * column, SIDE * row)`, and `column + row` is even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TileKey {
    pub row: i64,
    pub column: i64,
}

/// The steps `(column, row)` to a tile's neighbours, in reading order. The opposite of direction
/// `i` is `5 - i`.
const DIRECTIONS: [(i64, i64); 6] = [(-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1)];

impl TileKey {
    /// The tile that owns `cell`, and the cell's column and row in that tile's window.
    #[inline]
    pub fn locate((x, y): Cell) -> (TileKey, u32, usize) {
        let (row, half) = (y.div_euclid(SIDE.into()), x.div_euclid(HALF.into()));
        let in_right_half = (half ^ row) & 1;
        let column = half - in_right_half;
        let across = x.rem_euclid(HALF.into()) as u32 + in_right_half as u32 * HALF;
        let down = y.rem_euclid(SIDE.into()) as u32;
        let key = TileKey { row, column };
        (key, MARGIN + across, (MARGIN + down) as usize)
    }

    /// The tiles that own a cell of `rect`.
    pub fn covering(rect: Rect) -> Covering {
        let ((left, top), (right, bottom)) = (rect.min(), rect.max());
        let (first_half, top) = (left.div_euclid(HALF.into()), top.div_euclid(SIDE.into()));
        Covering {
            next: TileKey::at_half(first_half, top),
            first_half,
            last_half: right.div_euclid(HALF.into()),
            last_row: bottom.div_euclid(SIDE.into()),
        }
    }

    /// The tile in `row` that owns the cells from `HALF * half` on.
    fn at_half(half: i64, row: i64) -> TileKey {
        let column = half - ((half ^ row) & 1);
        TileKey { row, column }
    }

    pub fn towards(self, direction: usize) -> TileKey {
        let (columns, rows) = DIRECTIONS[direction];
        TileKey {
            row: self.row + rows,
            column: self.column + columns,
        }
    }

    /// The top-left cell of the tile's window.
    #[inline]
    pub fn corner(self) -> (i128, i128) {
        let left = i128::from(self.column) * i128::from(HALF);
        let top = i128::from(self.row) * i128::from(SIDE);
        (left - i128::from(MARGIN), top - i128::from(MARGIN))
    }

    /// The columns and the rows of the tile's window that lie in `rect`.
    #[inline]
    pub fn overlap(self, rect: Rect) -> (u32, u32) {
        let (left, top) = self.corner();
        let columns = bits_between(left, rect.min().0, rect.max().0);
        (columns, bits_between(top, rect.min().1, rect.max().1))
    }

    /// The block of `cells`, placed at this tile's window.
    #[inline]
    pub fn block(self, cells: &Bitmap) -> Block {
        let (left, top) = self.corner();
        let rows = cells.rows();
        Block { left, top, rows }
    }

    /// Calls `take` with each tile that owns a live cell of `block`, and with those cells.
    #[inline]
    pub fn cut(block: &Block, mut take: impl FnMut(TileKey, &Bitmap)) {
        // Empty rows above and below the block let every overlapping tile read its rows as one
        // slice.
        let mut padded = [0; 96];
        padded[32..64].copy_from_slice(&block.rows);
        let (mut row, mut tile_rows) = (None, Bitmap::EMPTY);
        let Some(bounds) = block.bounds() else { return };
        for key in TileKey::covering(bounds) {
            let (left, top) = key.corner();
            if row.replace(key.row) != Some(key.row) {
                tile_rows = Bitmap::from_rows(&padded[(32 + top - block.top) as usize..]);
            }
            let cells = match (left - block.left) as i32 {
                ahead @ 0.. => tile_rows.zip(&CORE, |row, own| row >> ahead & own),
                behind => tile_rows.zip(&CORE, |row, own| row << -behind & own),
            };
            if !cells.is_empty() {
                take(key, &cells);
            }
        }
    }
}

/// The keys of the tiles that own a cell of a rectangle, in row order.
pub(super) struct Covering {
    next: TileKey,
    /// The rectangle's first and last columns, in units of half a tile.
    first_half: i64,
    last_half: i64,
    last_row: i64,
}

impl Iterator for Covering {
    type Item = TileKey;

    #[inline]
    fn next(&mut self) -> Option<TileKey> {
        let key = self.next;
        if key.row > self.last_row {
            return None;
        }
        self.next.column += 2;
        if self.next.column > self.last_half {
            self.next = TileKey::at_half(self.first_half, key.row + 1);
        }
        Some(key)
    }
}
