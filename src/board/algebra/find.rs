//! Finding and replacing the copies of a pattern.

use crate::base::sort::{row_order, sort_by_key};
use crate::rule::{Isometry, Position, in_plane, widen};
use crate::{Board, Cell, FxHashSet, Rect, Result, Transform};

/// A copy of a pattern that [`Board::find_any`] found: the pattern, first
/// [transformed](Occurrence::transform), then advanced to its [phase](Occurrence::phase), then
/// moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occurrence {
    bounds: Rect,
    transform: Transform,
    phase: u64,
}

impl Occurrence {
    /// The bounding box of the copy on the board.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// How the pattern was rotated or reflected.
    pub fn transform(&self) -> Transform {
        self.transform
    }

    /// How many generations the pattern was advanced.
    pub fn phase(&self) -> u64 {
        self.phase
    }
}

/// A pattern in one orientation and phase.
struct Variant {
    cells: Board,
    transform: Transform,
    phase: u64,
}

/// One copy of a pattern on a board.
struct FoundCopy {
    /// The index of the pattern among those that were searched for.
    pattern: usize,
    bounds: Rect,
    /// The translation that takes the pattern to the copy.
    offset: Position,
}

/// Up to this margin, the cells around a copy are looked up one by one: at most 81 for each of its own.
const MAX_MARGIN_WITHOUT_INDEX: u64 = 4;

/// Finds the live cells of a board that lie within a margin of a given cell.
struct MarginIndex<'a> {
    board: &'a Board,
    margin: u64,
    /// For a wide margin, the cells sorted by strip and then by x. A strip is `margin + 1` rows.
    sorted: Vec<Cell>,
}

impl MarginIndex<'_> {
    fn new(board: &Board, margin: u64) -> MarginIndex<'_> {
        let mut sorted = Vec::new();
        if margin > MAX_MARGIN_WITHOUT_INDEX {
            sorted.extend(board.iter());
            sort_by_key(&mut sorted, |&(x, y)| (strip_of(y, margin), x));
        }
        MarginIndex {
            board,
            margin,
            sorted,
        }
    }

    /// Whether every live cell within the margin of `cell` passes `test`.
    fn all_near(&self, cell: Cell, test: &dyn Fn(Cell) -> bool) -> bool {
        let square = Rect::square_around(cell, self.margin);
        if self.sorted.is_empty() {
            return self.board.cells_in(square).all(test);
        }
        // The square spans its cell's whole strip, which is therefore searched first. Few cells
        // pass there, so the parts of the next strips that lie outside the square are seldom read.
        for y in [cell.1, square.min().1, square.max().1] {
            for &near in self.candidates(square, y) {
                if square.contains(near) && !test(near) {
                    return false;
                }
            }
        }
        true
    }

    /// The cells in the columns of `square` and in the strip that holds row `y`.
    fn candidates(&self, square: Rect, y: i64) -> &[Cell] {
        let strip = strip_of(y, self.margin);
        let key = |&(x, y): &Cell| (strip_of(y, self.margin), x);
        let start = (self.sorted).partition_point(|near| key(near) < (strip, square.min().0));
        let end = (self.sorted).partition_point(|near| key(near) <= (strip, square.max().0));
        &self.sorted[start..end]
    }
}

/// The number of the strip that holds row `y`, counted from the top of the plane.
fn strip_of(y: i64, margin: u64) -> u64 {
    (margin.checked_add(1)).map_or(0, |height| y.abs_diff(i64::MIN) / height)
}

impl Board {
    /// The bounding boxes of all copies of `pattern`, in row order.
    ///
    /// A copy has the pattern's orientation and phase, and no other live cell within `margin`
    /// king's moves of its own. So a margin of 0 asks only that its cells be alive, and 1 that
    /// nothing touch it. An empty pattern has no copies. Rules and the seams of a grid play no
    /// part.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// let domino = Board::from([(0, 0), (1, 0)]);
    /// let board = Board::from([(0, 0), (1, 0), (2, 0), (7, 7), (8, 7)]);
    /// assert_eq!(board.find(&domino, 0).len(), 3);
    /// assert_eq!(board.find(&domino, 1), [Rect::new((7, 7), (8, 7))]);
    /// ```
    pub fn find(&self, pattern: &Board, margin: u64) -> Vec<Rect> {
        let matches = self.matches(&[pattern], margin);
        matches.iter().map(|found| found.bounds).collect()
    }

    /// Like [`find`](Board::find), in any orientation and in any of the pattern's first `phases`
    /// generations under this board's rule.
    ///
    /// `phases` may be any number from the period up, since the search ends when the shapes repeat.
    /// With 1, only the orientation varies. Each copy is reported once, with its least phase and
    /// then the first of [`Transform::ALL`] that fits.
    ///
    /// ```
    /// use sparse_life::{Transform, patterns};
    ///
    /// let glider = patterns::get("glider")?;
    /// let mut board = &glider | &glider.transformed(Transform::Rotate90)?.translated((40, 0))?;
    /// board.advance(5)?;
    /// let found = board.find_any(&glider, 4, 1)?;
    /// assert_eq!((found.len(), found[0].phase()), (2, 1));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If turning or advancing the pattern takes it past the edge of the `i64` plane.
    pub fn find_any(&self, pattern: &Board, phases: u64, margin: u64) -> Result<Vec<Occurrence>> {
        let variants = self.variants(pattern, phases)?;
        let describe = |found: &FoundCopy| Occurrence {
            bounds: found.bounds,
            transform: variants[found.pattern].transform,
            phase: variants[found.pattern].phase,
        };
        Ok(self
            .matches_of_variants(&variants, margin)
            .iter()
            .map(describe)
            .collect())
    }

    /// Puts `replacement` in place of each copy of `pattern` that [`find_any`](Board::find_any)
    /// finds, and returns how many there were.
    ///
    /// The replacement is turned, advanced and moved just as the pattern was, so it matters where
    /// the two lie relative to each other. It wraps over seams as in [`stamp`](Board::stamp). Of
    /// copies that share a cell, the first in row order is replaced.
    ///
    /// ```
    /// use sparse_life::{Board, patterns};
    ///
    /// // Take the gliders out of a gun's stream.
    /// let mut gun = patterns::get("gosper-glider-gun")?;
    /// gun.advance(300)?;
    /// assert_eq!(gun.replace(&patterns::get("glider")?, &Board::new(), 4, 1)?, 10);
    /// assert_eq!(gun, patterns::get("gosper-glider-gun")?);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell of either pattern would leave the `i64` plane. The board is then unchanged.
    pub fn replace(
        &mut self,
        pattern: &Board,
        replacement: &Board,
        phases: u64,
        margin: u64,
    ) -> Result<usize> {
        let variants = self.variants(pattern, phases)?;
        let (mut removed, mut added) = (Board::new(), Board::new());
        // The replacement for each variant, which is computed when it is first needed.
        let mut substitutes: Vec<Option<Board>> = Vec::new();
        substitutes.resize_with(variants.len(), || None);
        let mut count = 0;
        for found in &self.matches_of_variants(&variants, margin) {
            let (variant, shift) = (
                &variants[found.pattern],
                Isometry::translation(found.offset),
            );
            let copy = variant.cells.moved(shift)?;
            if !removed.is_disjoint(&copy) {
                continue;
            }
            let substitute = match &mut substitutes[found.pattern] {
                Some(known) => known,
                unknown => {
                    let mut substitute = self.on_infinite_plane(replacement, variant.transform)?;
                    for _ in 0..variant.phase {
                        substitute.step()?;
                    }
                    unknown.insert(substitute)
                }
            };
            added |= substitute.moved(shift)?;
            removed |= copy;
            count += 1;
        }
        *self -= removed;
        self.stamp(&added, (0, 0))?;
        Ok(count)
    }

    /// `pattern` transformed, at generation 0, under this board's rule without its grid.
    fn on_infinite_plane(&self, pattern: &Board, transform: Transform) -> Result<Board> {
        let mut turned = pattern.transformed(transform)?;
        (turned.rule, turned.generation) = (self.rule.without_grid(), 0);
        Ok(turned)
    }

    /// The different shapes that `pattern` takes, by phase and then by orientation.
    fn variants(&self, pattern: &Board, phases: u64) -> Result<Vec<Variant>> {
        let mut runs = Vec::new();
        for transform in Transform::ALL {
            runs.push((self.on_infinite_plane(pattern, transform)?, transform));
        }
        let (mut variants, mut shapes) = (Vec::new(), FxHashSet::default());
        for phase in 0..phases {
            for (mut cells, transform) in std::mem::take(&mut runs) {
                if phase > 0 {
                    cells.step()?;
                }
                // The successors of a shape that has been seen are covered by the run that first
                // saw it.
                if shapes.insert(cells.normalized()?) {
                    variants.push(Variant {
                        cells: cells.clone(),
                        transform,
                        phase,
                    });
                    runs.push((cells, transform));
                }
            }
            if runs.is_empty() {
                break;
            }
        }
        Ok(variants)
    }

    fn matches_of_variants(&self, variants: &[Variant], margin: u64) -> Vec<FoundCopy> {
        self.matches(
            &Vec::from_iter(variants.iter().map(|variant| &variant.cells)),
            margin,
        )
    }

    /// The copies of all `patterns`, in row order. Ties keep the order of `patterns`.
    fn matches(&self, patterns: &[&Board], margin: u64) -> Vec<FoundCopy> {
        let (mut matches, margins) = (Vec::new(), MarginIndex::new(self, margin));
        for (index, pattern) in patterns.iter().enumerate() {
            // Try to put one cell of the pattern, the anchor, on each live cell of the board.
            let Some(anchor) = pattern.iter().next().map(widen) else {
                continue;
            };
            for (x, y) in self.iter().map(widen) {
                let offset = (x - anchor.0, y - anchor.1);
                if let Some(bounds) = self.copy_at(pattern, offset, &margins) {
                    matches.push(FoundCopy {
                        pattern: index,
                        bounds,
                        offset,
                    });
                }
            }
        }
        sort_by_key(&mut matches, |found| row_order(found.bounds.min()));
        matches
    }

    /// The bounding box of `pattern` moved by `(dx, dy)`, if there is a copy there.
    fn copy_at(&self, pattern: &Board, (dx, dy): Position, margins: &MarginIndex) -> Option<Rect> {
        let is_alive_in = |board: &Board, position: Position| {
            in_plane(position).is_some_and(|cell| board.contains(cell))
        };
        let copy = || pattern.iter().map(widen).map(|(x, y)| (x + dx, y + dy));
        if !copy().all(|position| is_alive_in(self, position)) {
            return None;
        }
        let cells = || copy().filter_map(in_plane);
        let is_own = |cell| {
            let (x, y) = widen(cell);
            is_alive_in(pattern, (x - dx, y - dy))
        };
        for cell in cells() {
            if !margins.all_near(cell, &is_own) {
                return None;
            }
        }
        Rect::around(cells())
    }
}

#[test]
fn a_wide_margin_reads_only_nearby_cells() {
    let lattice: Board = (0..900).map(|i| (i % 30 * 1000, i / 30 * 1000)).collect();
    // The index must answer without the board, which would be scanned whole for each cell.
    let index = MarginIndex {
        board: &Board::new(),
        ..MarginIndex::new(&lattice, 200)
    };
    for cell in lattice.iter() {
        assert!(!index.all_near(cell, &|near| near != cell));
        assert_eq!(
            index.candidates(Rect::square_around(cell, 200), cell.1),
            [cell]
        );
    }
}
