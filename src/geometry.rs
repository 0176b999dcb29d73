//! Cells, rectangles and runs on the plane. x grows to the right and y downward.

use std::fmt;

/// The position `(x, y)` of a cell. x grows to the right and y downward.
pub type Cell = (i64, i64);

/// A rectangle of cells that includes both of its corners, and so is never empty.
///
/// ```
/// use sparse_life::Rect;
///
/// let rect = Rect::new((2, -1), (0, 3));
/// assert_eq!((rect.min(), rect.max()), ((0, -1), (2, 3)));
/// assert_eq!((rect.width(), rect.height()), (3, 5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    min: Cell,
    max: Cell,
}

impl Rect {
    /// Every cell that has `i64` coordinates.
    pub const PLANE: Rect = Rect {
        min: (i64::MIN, i64::MIN),
        max: (i64::MAX, i64::MAX),
    };

    /// The rectangle between two opposite corners, given in any order.
    pub fn new(corner: Cell, opposite: Cell) -> Rect {
        Rect {
            min: (corner.0.min(opposite.0), corner.1.min(opposite.1)),
            max: (corner.0.max(opposite.0), corner.1.max(opposite.1)),
        }
    }

    /// The top-left cell.
    pub fn min(self) -> Cell {
        self.min
    }

    /// The bottom-right cell.
    pub fn max(self) -> Cell {
        self.max
    }

    /// The number of columns, from 1 to 2^64.
    pub fn width(self) -> u128 {
        u128::from(self.max.0.abs_diff(self.min.0)) + 1
    }

    /// The number of rows, from 1 to 2^64.
    pub fn height(self) -> u128 {
        u128::from(self.max.1.abs_diff(self.min.1)) + 1
    }

    /// Whether `cell` lies inside, borders included.
    #[inline]
    pub fn contains(self, (x, y): Cell) -> bool {
        self.min.0 <= x && x <= self.max.0 && self.min.1 <= y && y <= self.max.1
    }

    /// The cells that lie in both rectangles, if there are any.
    pub fn intersection(self, other: Rect) -> Option<Rect> {
        let min = (self.min.0.max(other.min.0), self.min.1.max(other.min.1));
        let max = (self.max.0.min(other.max.0), self.max.1.min(other.max.1));
        (min.0 <= max.0 && min.1 <= max.1).then_some(Rect { min, max })
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Rect) -> Rect {
        Rect {
            min: (self.min.0.min(other.min.0), self.min.1.min(other.min.1)),
            max: (self.max.0.max(other.max.0), self.max.1.max(other.max.1)),
        }
    }

    /// The smallest rectangle that holds all of `cells`.
    pub(crate) fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Rect> {
        let single = |cell| Rect {
            min: cell,
            max: cell,
        };
        cells.into_iter().map(single).reduce(Rect::union)
    }

    /// The number of cells. The whole plane has one more than this reports.
    pub(crate) fn area(self) -> u128 {
        self.width().saturating_mul(self.height())
    }

    /// The top and bottom rows, and the left and right columns.
    pub(crate) fn sides(self) -> [Rect; 4] {
        let (top_right, bottom_left) = ((self.max.0, self.min.1), (self.min.0, self.max.1));
        [
            Rect::new(self.min, top_right),
            Rect::new(bottom_left, self.max),
            Rect::new(self.min, bottom_left),
            Rect::new(top_right, self.max),
        ]
    }

    /// Every cell, in row order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.min.1..=self.max.1).flat_map(move |y| (self.min.0..=self.max.0).map(move |x| (x, y)))
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} to {:?}", self.min, self.max)
    }
}

/// The live cells from `(first, y)` to `(last, y)`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub y: i64,
    pub first: i64,
    pub last: i64,
}

impl Run {
    /// Joins cells that come in row order into the longest runs.
    pub fn join(cells: impl Iterator<Item = Cell>) -> impl Iterator<Item = Run> {
        let mut cells = cells.peekable();
        std::iter::from_fn(move || {
            let (first, y) = cells.next()?;
            let mut last = first;
            while let Some((x, _)) =
                cells.next_if(|&next| next.1 == y && next.0.abs_diff(last) == 1)
            {
                last = x;
            }
            Some(Run { y, first, last })
        })
    }
}
