//! Cells, rectangles and runs on the plane. x grows to the right and y downward.

use std::fmt;

/// The position `(x, y)` of a cell. x grows to the right and y downward.
pub type Cell = (i64, i64);

/// The cell at this offset from `(x, y)`, unless that is past the edge of the plane.
#[inline]
pub(crate) fn moved((x, y): Cell, (dx, dy): (i64, i64)) -> Option<Cell> {
    x.checked_add(dx).zip(y.checked_add(dy))
}

/// A rectangle of cells that includes both of its corners, and so is never empty.
///
/// ```
/// use sparse_life::Rect;
///
/// let rect = Rect::new((2, -1), (0, 3));
/// assert_eq!((rect.min(), rect.max()), ((0, -1), (2, 3)));
/// assert_eq!((rect.width(), rect.height()), (3, 5));
/// assert!(rect.contains((2, 3)) && rect.cells().count() == 15);
///
/// let other = Rect::new((2, 3), (9, 9));
/// assert_eq!(rect.intersection(other), Some(Rect::new((2, 3), (2, 3))));
/// assert_eq!(rect.union(other), Rect::new((0, -1), (9, 9)));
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

    /// The rectangle between two opposite corners, given in any order. See [`Rect`].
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

    /// Whether `cell` lies inside, borders included. See [`Rect`].
    #[inline]
    pub fn contains(self, (x, y): Cell) -> bool {
        self.min.0 <= x && x <= self.max.0 && self.min.1 <= y && y <= self.max.1
    }

    /// The cells that lie in both rectangles, if there are any. See [`Rect`].
    pub fn intersection(self, other: Rect) -> Option<Rect> {
        let min = (self.min.0.max(other.min.0), self.min.1.max(other.min.1));
        let max = (self.max.0.min(other.max.0), self.max.1.min(other.max.1));
        (min.0 <= max.0 && min.1 <= max.1).then_some(Rect { min, max })
    }

    /// The smallest rectangle that holds both. See [`Rect`].
    pub fn union(self, other: Rect) -> Rect {
        Rect {
            min: (self.min.0.min(other.min.0), self.min.1.min(other.min.1)),
            max: (self.max.0.max(other.max.0), self.max.1.max(other.max.1)),
        }
    }

    /// The rectangle that holds only `cell`.
    pub(crate) fn of_cell(cell: Cell) -> Rect {
        Rect {
            min: cell,
            max: cell,
        }
    }

    /// The cells within `radius` of `centre` on both axes, as far as the plane goes.
    pub(crate) fn square_around((x, y): Cell, radius: u64) -> Rect {
        let (before, after) = (i64::saturating_sub_unsigned, i64::saturating_add_unsigned);
        Rect {
            min: (before(x, radius), before(y, radius)),
            max: (after(x, radius), after(y, radius)),
        }
    }

    /// The smallest rectangle that holds all of `cells`.
    pub(crate) fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Rect> {
        let mut cells = cells.into_iter();
        let mut bounds = Rect::of_cell(cells.next()?);
        for cell in cells {
            bounds = bounds.union(Rect::of_cell(cell));
        }
        Some(bounds)
    }

    /// Whether every cell of `other` lies inside this rectangle.
    pub(crate) fn encloses(self, other: Rect) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// This rectangle moved by `(dx, dy)`. The caller ensures that it stays on the plane.
    pub(crate) fn translated(self, (dx, dy): (i64, i64)) -> Rect {
        Rect {
            min: (self.min.0 + dx, self.min.1 + dy),
            max: (self.max.0 + dx, self.max.1 + dy),
        }
    }

    /// The rectangle between two corners, each moved to the nearest cell of the plane.
    pub(crate) fn clamped(corner: (i128, i128), opposite: (i128, i128)) -> Rect {
        let clamp = |at: i128| at.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let nearest = |(x, y)| (clamp(x), clamp(y));
        Rect::new(nearest(corner), nearest(opposite))
    }

    /// This rectangle with `margin` more cells on every side, clipped to the plane.
    pub(crate) fn grown(self, margin: u128) -> Rect {
        let margin = margin.min(1 << 64) as i128;
        let moved = |(x, y): Cell, by: i128| (i128::from(x) + by, i128::from(y) + by);
        Rect::clamped(moved(self.min, -margin), moved(self.max, margin))
    }

    /// How many cells lie between this rectangle and the nearest edge of the plane.
    pub(crate) fn clearance(self) -> u64 {
        let (first, last) = (self.min.0.min(self.min.1), self.max.0.max(self.max.1));
        i64::MIN.abs_diff(first).min(i64::MAX.abs_diff(last))
    }

    /// The number of cells. It saturates, so it is one too low for the whole plane.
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

    /// Every cell, in row order. See [`Rect`].
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(self.min), move |&(x, y)| {
            if x < self.max.0 {
                Some((x + 1, y))
            } else if y < self.max.1 {
                Some((self.min.0, y + 1))
            } else {
                None
            }
        })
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
        Run::merge(cells.map(|(x, y)| Run {
            y,
            first: x,
            last: x,
        }))
    }

    /// Joins runs that come in row order, wherever one starts just after another.
    pub fn merge(mut runs: impl Iterator<Item = Run>) -> impl Iterator<Item = Run> {
        let mut unfinished: Option<Run> = None;
        std::iter::from_fn(move || {
            for next in runs.by_ref() {
                match &mut unfinished {
                    Some(run) if run.is_continued_by(next) => run.last = next.last,
                    Some(run) => return Some(std::mem::replace(run, next)),
                    None => unfinished = Some(next),
                }
            }
            unfinished.take()
        })
    }

    /// Whether `next`, which is later in row order, starts just after this run.
    #[inline]
    pub fn is_continued_by(self, next: Run) -> bool {
        next.y == self.y && next.first - 1 == self.last
    }
}
