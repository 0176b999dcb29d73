//! Finding and replacing the copies of a pattern.

use crate::base::sort::{row_order, sort_by_key};
use crate::rule::{Isometry, Position, Topology, in_plane, widen};
use crate::{Board, FxHashMap, FxHashSet, Rect, Result, Transform};

/// A copy of a pattern that [`Board::find_any`] found: the pattern, first
/// [transformed](Occurrence::transform), then advanced to its [phase](Occurrence::phase), then moved.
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

/// Where a pattern has a copy.
#[derive(Clone, Copy)]
struct Place {
    bounds: Rect,
    offset: Position,
}

impl Board {
    /// The bounding boxes of all copies of `pattern`, in row order.
    ///
    /// A copy has the pattern's orientation and phase, and no other live cell within `margin` king's
    /// moves of its own. So a margin of 0 asks only that its cells be alive, and 1 that nothing
    /// touch it. An empty pattern has no copies. Rules and the seams of a grid play no part.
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
        let mut copies: Vec<Rect> = self
            .places(pattern, margin)
            .map(|place| place.bounds)
            .collect();
        sort_by_key(&mut copies, |copy| row_order(copy.min()));
        copies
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
        let describe = |(variant, place): (&Variant, Place)| Occurrence {
            bounds: place.bounds,
            transform: variant.transform,
            phase: variant.phase,
        };
        Ok(self
            .places_of_any(&variants, margin)
            .into_iter()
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
        let mut substitutes = FxHashMap::default();
        let mut count = 0;
        for (variant, place) in self.places_of_any(&variants, margin) {
            let copy = variant.cells.moved(Isometry::translation(place.offset))?;
            if !removed.is_disjoint(&copy) {
                continue;
            }
            let key = (variant.transform, variant.phase);
            if !substitutes.contains_key(&key) {
                let mut substitute = self.set_free(replacement, variant.transform)?;
                (0..variant.phase).try_for_each(|_| substitute.step())?;
                substitutes.insert(key, substitute);
            }
            added |= substitutes[&key].moved(Isometry::translation(place.offset))?;
            removed |= copy;
            count += 1;
        }
        *self -= removed;
        self.stamp(&added, (0, 0))?;
        Ok(count)
    }

    /// `pattern` turned, at generation 0 under this board's rule with no grid.
    fn set_free(&self, pattern: &Board, transform: Transform) -> Result<Board> {
        let mut free = pattern.transformed(transform)?;
        (free.rule, free.generation) = (self.rule.with_topology(Topology::Infinite), 0);
        Ok(free)
    }

    /// The different shapes that `pattern` takes, by phase and then by orientation.
    fn variants(&self, pattern: &Board, phases: u64) -> Result<Vec<Variant>> {
        let turned =
            Transform::ALL.map(|transform| Ok((self.set_free(pattern, transform)?, transform)));
        let mut runs: Vec<(Board, Transform)> = turned.into_iter().collect::<Result<_>>()?;
        let (mut variants, mut shapes) = (Vec::new(), FxHashSet::default());
        for phase in 0..phases {
            for (mut cells, transform) in std::mem::take(&mut runs) {
                if phase > 0 {
                    cells.step()?;
                }
                // What follows a known shape is known too.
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

    fn places_of_any<'a>(&self, variants: &'a [Variant], margin: u64) -> Vec<(&'a Variant, Place)> {
        let places_of = |variant: &'a Variant| {
            self.places(&variant.cells, margin)
                .map(move |place| (variant, place))
        };
        let mut places: Vec<_> = variants.iter().flat_map(places_of).collect();
        sort_by_key(&mut places, |(_, place)| row_order(place.bounds.min()));
        places
    }

    fn places(&self, pattern: &Board, margin: u64) -> impl Iterator<Item = Place> {
        let anchor = pattern.iter().next().map(widen);
        self.iter().map(widen).filter_map(move |(x, y)| {
            let offset = (x - anchor?.0, y - anchor?.1);
            let bounds = self.copy_at(pattern, offset, margin)?;
            Some(Place { bounds, offset })
        })
    }

    /// The bounding box of `pattern` moved by `(dx, dy)`, if there is a copy there.
    fn copy_at(&self, pattern: &Board, (dx, dy): Position, margin: u64) -> Option<Rect> {
        let is_alive_in = |board: &Board, position: Position| {
            in_plane(position).is_some_and(|cell| board.contains(cell))
        };
        let copy = || pattern.iter().map(widen).map(|(x, y)| (x + dx, y + dy));
        if !copy().all(|position| is_alive_in(self, position)) {
            return None;
        }
        let cells = || copy().filter_map(in_plane);
        let mut nearby =
            cells().flat_map(|cell| self.cells_in(Rect::square_around(cell, margin)).map(widen));
        let is_alone = nearby.all(|(x, y)| is_alive_in(pattern, (x - dx, y - dy)));
        is_alone.then(|| Rect::around(cells()))?
    }
}
