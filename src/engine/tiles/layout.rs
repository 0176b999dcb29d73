//! Where tiles lie, and which ones touch.

use crate::engine::Block;
use crate::engine::block::bits_between;
use crate::engine::kernel::Window;
use crate::{Cell, Rect};

/// The width of the border that a tile's window borrows, and so the generations in a pass.
pub(super) const MARGIN: u32 = 2;
/// The side of a tile.
pub(super) const SIDE: u32 = 32 - 2 * MARGIN;
/// How far each row of tiles is shifted from the next.
pub(super) const HALF: u32 = SIDE / 2;

/// The columns, or the rows, of a window that are the tile's own.
pub(super) const OWN: u32 = ((1 << SIDE) - 1) << MARGIN;
/// The cells of a window that are the tile's own.
pub(super) const CORE: Window = Window::crossing(OWN, OWN);

/// A tile's place. Its first cell is `(HALF * column, SIDE * row)`, and `column + row` is even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    pub row: i64,
    pub column: i64,
}

/// The steps `(column, row)` to a tile's neighbours and to itself, in an order that suits SIMD.
/// The opposite of direction `i` is `7 - i`.
#[rustfmt::skip]
const DIRECTIONS: [(i64, i64); 8] = [
    (-1, -1), (1, -1),
    (-2, 0), (0, 0), (0, 0), (2, 0),
    (-1, 1), (1, 1),
];

/// The directions that lead to another tile.
pub(super) const OUTWARD: [usize; 6] = [0, 1, 2, 5, 6, 7];

/// For each direction, the columns of a tile that the window in that direction holds.
#[rustfmt::skip]
pub(super) const SEEN_FROM: [u32; 8] = [
    u32::MAX >> HALF, u32::MAX << HALF,
    u32::MAX >> SIDE, u32::MAX, 0, u32::MAX << SIDE,
    u32::MAX >> HALF, u32::MAX << HALF,
];

impl Key {
    /// The tile that owns `cell`, and the cell's column and row in that tile's window.
    #[inline]
    pub fn locate((x, y): Cell) -> (Key, u32, usize) {
        let (row, half) = (y.div_euclid(SIDE.into()), x.div_euclid(HALF.into()));
        let in_right_half = (half ^ row) & 1;
        let column = half - in_right_half;
        let across = x.rem_euclid(HALF.into()) as u32 + in_right_half as u32 * HALF;
        let down = y.rem_euclid(SIDE.into()) as u32;
        let key = Key { row, column };
        (key, MARGIN + across, (MARGIN + down) as usize)
    }

    /// The tiles that own a cell of `rect`.
    pub fn covering(rect: Rect) -> impl Iterator<Item = Key> {
        let ((left, top), (right, bottom)) = (rect.min(), rect.max());
        let (first, last) = (left.div_euclid(HALF.into()), right.div_euclid(HALF.into()));
        (top.div_euclid(SIDE.into())..=bottom.div_euclid(SIDE.into())).flat_map(move |row| {
            let columns = (first - ((first ^ row) & 1)..=last).step_by(2);
            columns.map(move |column| Key { row, column })
        })
    }

    pub fn towards(self, direction: usize) -> Key {
        let (columns, rows) = DIRECTIONS[direction];
        Key {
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

    /// Places `window` on the plane as this tile's.
    pub fn block(self, window: &Window) -> Block {
        let (left, top) = self.corner();
        let rows = std::array::from_fn(|y| window.row(y));
        Block { left, top, rows }
    }

    /// The cells of `block` that this tile owns.
    pub fn cut(self, block: &Block) -> Window {
        let (left, top) = self.corner();
        let mut window = Window::EMPTY;
        for y in MARGIN..MARGIN + SIDE {
            *window.row_mut(y as usize) = block.bits_at(left, top + i128::from(y)) & OWN;
        }
        window
    }
}

/// The directions, one bit each, whose windows hold one of a tile's `cells`.
pub(super) fn reach(cells: &Window) -> u8 {
    let any = cells.0.as_flattened().iter().fold(0, |any, row| any | row);
    let top = cells.row(2) | cells.row(3);
    let bottom = cells.row(28) | cells.row(29);
    let columns = [top, top, any, any, any, any, bottom, bottom];
    (0..8).fold(0, |reach, i| {
        reach | u8::from(columns[i] & SEEN_FROM[i] != 0) << i
    })
}
