//! Iterating over a board's live cells, and collecting cells into a board.

use std::collections::HashSet;
use std::iter::FusedIterator;

use hashbrown::hash_set;

use super::Board;
use crate::base::sort::sort_in_row_order;
use crate::{Cell, Rect};

impl Board {
    /// The live cells, in no particular order.
    ///
    /// See [`iter_sorted`](Board::iter_sorted) for an example.
    pub fn iter(&self) -> Iter<'_> {
        Iter(self.cells.iter())
    }

    /// The live cells in row order: top to bottom, and left to right within a row.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// let board = Board::from([(0, 1), (5, 0), (2, 0)]);
    /// assert!(board.iter_sorted().eq([(2, 0), (5, 0), (0, 1)]));
    /// assert_eq!(board.iter().map(|(x, _)| x).sum::<i64>(), 7);
    /// assert!(board.cells_in(Rect::new((4, 0), (9, 9))).eq([(5, 0)]));
    /// ```
    pub fn iter_sorted(&self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator + use<> {
        self.sorted_cells().into_iter()
    }

    /// The live cells in row order.
    pub(crate) fn sorted_cells(&self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.population());
        for cell in self {
            cells.push(cell);
        }
        sort_in_row_order(&mut cells);
        cells
    }

    /// The live cells inside `rect`, in no particular order.
    ///
    /// It takes time in the rectangle's area or the population, whichever is less.
    ///
    /// See [`iter_sorted`](Board::iter_sorted) for an example.
    pub fn cells_in(&self, rect: Rect) -> impl Iterator<Item = Cell> + '_ {
        let rect_is_smaller = rect.area() < self.population() as u128;
        let (mut in_rect, mut alive) = (rect.cells(), self.iter());
        std::iter::from_fn(move || match rect_is_smaller {
            true => in_rect.find(|&cell| self.contains(cell)),
            false => alive.find(|&cell| rect.contains(cell)),
        })
    }
}

/// The live cells of a borrowed [`Board`].
#[derive(Clone, Debug)]
pub struct Iter<'a>(hash_set::Iter<'a, Cell>);

impl Iterator for Iter<'_> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        self.0.next().copied()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Iter<'_> {}
impl FusedIterator for Iter<'_> {}

/// The live cells of an owned [`Board`].
#[derive(Debug)]
pub struct IntoIter(hash_set::IntoIter<Cell>);

impl Iterator for IntoIter {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for IntoIter {}
impl FusedIterator for IntoIter {}

impl<'a> IntoIterator for &'a Board {
    type Item = Cell;
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}

impl IntoIterator for Board {
    type Item = Cell;
    type IntoIter = IntoIter;

    fn into_iter(self) -> IntoIter {
        IntoIter(self.cells.into_iter())
    }
}

impl Extend<Cell> for Board {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        let mut cells = cells.into_iter();
        if let Some(first) = cells.next() {
            // Cells may repeat, so a huge size hint is not trusted in full.
            let trusted = (2 * self.cells.capacity()).max(1 << 24);
            self.reserve_salted(cells.size_hint().0.saturating_add(1).min(trusted), first);
            self.insert(first);
            for cell in cells {
                self.insert(cell);
            }
        }
        self.release_spare_capacity();
    }
}

impl<'a> Extend<&'a Cell> for Board {
    fn extend<I: IntoIterator<Item = &'a Cell>>(&mut self, cells: I) {
        self.extend(cells.into_iter().copied());
    }
}

impl FromIterator<Cell> for Board {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Board {
        let mut board = Board::new();
        board.extend(cells);
        board
    }
}

impl<const N: usize> From<[Cell; N]> for Board {
    fn from(cells: [Cell; N]) -> Board {
        cells.into_iter().collect()
    }
}

/// The cells of a standard set, under Conway's Life.
///
/// ```
/// use std::collections::HashSet;
/// use sparse_life::Board;
///
/// let mut blinker = Board::from(HashSet::from([(0, 1), (1, 1), (2, 1)]));
/// blinker.step()?;
/// assert_eq!(HashSet::from(blinker), HashSet::from([(1, 0), (1, 1), (1, 2)]));
/// # Ok::<(), sparse_life::Error>(())
/// ```
impl<S> From<HashSet<Cell, S>> for Board {
    fn from(cells: HashSet<Cell, S>) -> Board {
        cells.into_iter().collect()
    }
}

impl<S> From<&HashSet<Cell, S>> for Board {
    fn from(cells: &HashSet<Cell, S>) -> Board {
        cells.iter().copied().collect()
    }
}

/// The live cells, without the rule and the generation.
impl From<Board> for HashSet<Cell> {
    // Inline, so that the standard hash set is compiled only by crates that use it.
    #[inline]
    fn from(board: Board) -> HashSet<Cell> {
        board.into_iter().collect()
    }
}

/// The live cells, without the rule and the generation.
impl From<&Board> for HashSet<Cell> {
    #[inline]
    fn from(board: &Board) -> HashSet<Cell> {
        board.iter().collect()
    }
}
