//! The bitboard's cells: queries, edits, conversions and printing.

use std::fmt;

use crate::base::bits::set_bits;
use crate::engine::kernel::{Level, Torus, with_simd};
use crate::{Board, Cell, Error, ErrorKind, Rect, Result};

/// A torus of 64×64 cells in 512 bytes, for search programs. It is `Copy`, and never allocates.
///
/// It has the cells of the grid `:T64,64`, from -32 to 31, and acts as a [`Board`] on that grid
/// does. It has no rule and no generation: [`step`](Bitboard::step) runs Life, and a
/// [`BitboardRule`](crate::BitboardRule) any other rule.
///
/// Since it is a torus, its methods take coordinates modulo 64. Only the conversion from a `Board`
/// refuses a cell that does not fit.
///
/// ```
/// use sparse_life::{Bitboard, Board};
///
/// let eater: Board = "2o$obo$2bo$2b2o!".parse()?;
/// let glider: Board = "bo$2bo$3o!".parse()?;
///
/// let catalyst = Bitboard::try_from(&eater)?;
/// let zone = catalyst.dilated();
/// let mut cells = Bitboard::try_from(&glider)?.translated((-6, -6)) | catalyst;
/// let mut disturbed = 0;
/// for _ in 0..30 {
///     cells.step();
///     disturbed += u32::from(cells & zone != catalyst);
/// }
/// assert!(disturbed > 0);
/// assert_eq!(Board::from(cells), eater);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Bitboard(pub(super) Torus);

/// The index of the row or bit that holds `coordinate`, taken modulo 64.
#[inline]
fn index(coordinate: i64) -> usize {
    (coordinate as usize ^ 32) % 64
}

#[inline]
pub(super) fn coordinate(index: usize) -> i64 {
    index as i64 - 32
}

impl Bitboard {
    /// A bitboard with no live cells.
    ///
    /// See [`insert`](Bitboard::insert) for an example.
    #[inline]
    pub const fn new() -> Bitboard {
        Bitboard([[0; 8]; 8])
    }

    /// Whether `cell` is alive.
    ///
    /// See [`insert`](Bitboard::insert) for an example.
    #[inline]
    pub fn contains(&self, (x, y): Cell) -> bool {
        self.row(index(y)) >> index(x) & 1 != 0
    }

    /// Brings `cell` to life, and returns whether it was dead.
    ///
    /// ```
    /// use sparse_life::Bitboard;
    ///
    /// let mut cells = Bitboard::new();
    /// assert!(cells.insert((0, 0)) && !cells.insert((64, -64)));
    /// assert!(cells.toggle((32, 0)) && cells.contains((-32, 0)));
    /// assert!(cells.remove((0, 0)));
    /// assert!(cells.iter().eq([(-32, 0)]));
    /// ```
    #[inline]
    pub fn insert(&mut self, cell: Cell) -> bool {
        let was_dead = !self.contains(cell);
        *self.row_mut(index(cell.1)) |= 1 << index(cell.0);
        was_dead
    }

    /// Kills `cell`, and returns whether it was alive.
    ///
    /// See [`insert`](Bitboard::insert) for an example.
    #[inline]
    pub fn remove(&mut self, cell: Cell) -> bool {
        let was_alive = self.contains(cell);
        *self.row_mut(index(cell.1)) &= !(1 << index(cell.0));
        was_alive
    }

    /// Flips `cell`, and returns whether it is now alive.
    ///
    /// See [`insert`](Bitboard::insert) for an example.
    #[inline]
    pub fn toggle(&mut self, cell: Cell) -> bool {
        *self.row_mut(index(cell.1)) ^= 1 << index(cell.0);
        self.contains(cell)
    }

    /// The number of live cells.
    pub fn population(&self) -> usize {
        let rows = self.0.as_flattened();
        with_simd!(Level::current(), _simd => {
            let mut count = 0;
            for row in rows {
                count += u64::from(row.count_ones());
            }
            count as usize
        })
    }

    /// The smallest rectangle around the live cells, or `None` if there are none.
    ///
    /// As on a `Board`, the rectangle does not cross a seam, so a pattern that does is 64 cells
    /// wide or tall.
    ///
    /// ```
    /// use sparse_life::{Bitboard, Rect};
    ///
    /// let cells = Bitboard::from_iter([(3, 0), (-1, 5)]);
    /// assert_eq!(cells.bounds(), Some(Rect::new((-1, 0), (3, 5))));
    /// ```
    pub fn bounds(&self) -> Option<Rect> {
        let (columns, rows) = self.occupied_lines();
        let first = |lines: u64| coordinate(lines.trailing_zeros() as usize);
        let last = |lines: u64| coordinate(lines.ilog2() as usize);
        (rows != 0).then(|| Rect::new((first(columns), first(rows)), (last(columns), last(rows))))
    }

    /// The live cells in row order: top to bottom, and left to right within a row.
    ///
    /// See [`insert`](Bitboard::insert) for an example.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Cell> + use<> {
        let cells = *self;
        set_bits(self.occupied_lines().1)
            .flat_map(move |y| set_bits(cells.row(y)).map(move |x| (coordinate(x), coordinate(y))))
    }

    /// One bit for each column, and one for each row, that holds a live cell.
    pub(super) fn occupied_lines(&self) -> (u64, u64) {
        with_simd!(Level::current(), _simd => {
            let (mut columns, mut rows) = (0, 0);
            for (&row, &bit) in self.0.as_flattened().iter().zip(ROW_BITS.as_flattened()) {
                columns |= row;
                rows |= if row == 0 { 0 } else { bit };
            }
            (columns, rows)
        })
    }

    #[inline]
    pub(super) fn row(&self, index: usize) -> u64 {
        self.0[index % 8][index / 8 % 8]
    }

    #[inline]
    pub(super) const fn row_mut(&mut self, index: usize) -> &mut u64 {
        &mut self.0[index % 8][index / 8 % 8]
    }
}

/// Each row has only the bit of its own index set.
const ROW_BITS: Torus = {
    let (mut diagonal, mut index) = (Bitboard::new(), 0);
    while index < 64 {
        *diagonal.row_mut(index) = 1 << index;
        index += 1;
    }
    diagonal.0
};

/// Brings the cells to life, with their coordinates taken modulo 64.
impl Extend<Cell> for Bitboard {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        for cell in cells {
            self.insert(cell);
        }
    }
}

/// The coordinates are taken modulo 64.
impl FromIterator<Cell> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Bitboard {
        let mut bitboard = Bitboard::new();
        bitboard.extend(cells);
        bitboard
    }
}

/// The live cells in their places, without the rule and the generation.
///
/// ```
/// use sparse_life::{Bitboard, Board, ErrorKind};
///
/// let error = Bitboard::try_from(&Board::from([(-32, 31), (32, 0)])).unwrap_err();
/// assert_eq!((error.kind(), error.cell()), (ErrorKind::OutsideGrid, Some((32, 0))));
/// ```
impl TryFrom<&Board> for Bitboard {
    type Error = Error;

    /// # Errors
    /// If a coordinate is not from -32 to 31. The error names such a cell.
    fn try_from(board: &Board) -> Result<Bitboard> {
        let mut cells = Bitboard::new();
        for cell @ (x, y) in board {
            if (coordinate(index(x)), coordinate(index(y))) != cell {
                let cause = format!(
                    "the live cell {cell:?} does not fit a bitboard, whose coordinates run from -32 to 31"
                );
                return Err(Error::new(ErrorKind::OutsideGrid, cause).at_cell(cell));
            }
            cells.insert(cell);
        }
        Ok(cells)
    }
}

/// The live cells on the infinite plane, under Conway's Life and at generation 0.
///
/// An object that lies across a seam comes apart. To keep the torus, set a rule that ends in
/// `:T64,64`.
impl From<Bitboard> for Board {
    fn from(cells: Bitboard) -> Board {
        let mut list = Vec::with_capacity(cells.population());
        list.extend(cells.iter());
        // A list has an exact length, so the board's table is allocated only once.
        Board::from_iter(list)
    }
}

/// Draws the bounding box with `O` and `.`, as a [`Board`] does.
impl fmt::Display for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Board::from(*self), f)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Bitboard ")?;
        let mut set = f.debug_set();
        for cell in self.iter() {
            set.entry(&format_args!("{cell:?}"));
        }
        set.finish()
    }
}
