//! A simulation as a value: moved and cropped copies, set operators, and the search for a pattern.
//!
//! Copies keep the rule, the generation and the settings.

use super::form::Form;
use super::pattern::{Pattern, Storage};
use super::state::Simulation;
use crate::base::budget::Budget;
use crate::base::sort::{row_order, sort_by_key};
use crate::board::algebra::operators::set_operators;
use crate::cells::Cells;
use crate::cells::block::Edit;
use crate::cells::quadtree::TreeSearch;
use crate::rule::{Isometry, widen};
use crate::{Board, Rect, Result, Transform};

impl Simulation {
    /// A copy moved `dx` cells to the right and `dy` down, as by [`Board::translated`](crate::Board::translated).
    /// [`Simulation`] has an example.
    ///
    /// # Errors
    /// If a cell would leave the `i64` plane.
    pub fn translated(&self, (dx, dy): (i64, i64)) -> Result<Simulation> {
        self.moved(Isometry::translation(widen((dx, dy))))
    }

    /// A copy rotated or reflected about the cell (0, 0). The rule is not transformed.
    ///
    /// ```
    /// use sparse_life::{Simulation, Transform, patterns};
    ///
    /// let gun = Simulation::from(patterns::get("gosper-glider-gun")?).advanced(1 << 40)?;
    /// let turned = gun.transformed(Transform::Rotate90)?.normalized()?;
    /// let (before, after) = (gun.bounds().unwrap(), turned.bounds().unwrap());
    /// assert_eq!((after.min(), after.height()), ((0, 0), before.width()));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate of `i64::MIN` would change its sign.
    pub fn transformed(&self, transform: Transform) -> Result<Simulation> {
        self.moved(Isometry {
            transform,
            shift: (0, 0),
        })
    }

    /// A copy with only the cells inside `rect`, which stay where they are. [`Simulation`] has an
    /// example.
    #[must_use]
    pub fn cropped(&self, rect: Rect) -> Simulation {
        self.with_cells(Form::part(self.cells(), rect, self.rule))
    }

    /// A copy whose bounding box starts at (0, 0). [`transformed`](Self::transformed) has an example.
    ///
    /// # Errors
    /// If the pattern is more than 2^63 cells wide or tall.
    pub fn normalized(&self) -> Result<Simulation> {
        let (left, top) = widen(self.bounds().map_or((0, 0), Rect::min));
        self.moved(Isometry::translation((-left, -top)))
    }

    fn moved(&self, isometry: Isometry) -> Result<Simulation> {
        Ok(self.with_cells(Form::image(self.cells(), isometry, self.rule)?))
    }

    /// The bounding boxes of all copies of `pattern`, in row order, as from [`Board::find`].
    ///
    /// The list is not under the memory cap, and a simulation may hold more copies than any list.
    /// Use [`find_iter`](Self::find_iter) unless you know that they are few.
    ///
    /// ```
    /// use sparse_life::{Simulation, patterns};
    ///
    /// let gun = Simulation::from(patterns::get("gosper-glider-gun")?).advanced(30 << 35)?;
    /// let blocks = gun.find(&patterns::get("block")?, 1);
    /// assert!(blocks.iter().map(|block| block.min()).eq([(34, 2), (0, 4)]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn find(&self, pattern: &Board, margin: u64) -> Vec<Rect> {
        let mut copies: Vec<Rect> = self.find_iter(pattern, margin).collect();
        sort_by_key(&mut copies, |copy| row_order(copy.min()));
        copies
    }

    /// The copies that [`find`](Self::find) lists, found lazily and in no particular order.
    ///
    /// Equal parts of the plane that hold no copy are searched only once. A part is as wide as the
    /// pattern and its margin, and is searched cell by cell.
    ///
    /// ```
    /// use sparse_life::{Simulation, patterns};
    ///
    /// // The gun has fired over 36 billion gliders.
    /// let gun = Simulation::from(patterns::get("gosper-glider-gun")?).advanced(1 << 40)?;
    /// let glider = patterns::get("glider")?.advanced(1)?;
    /// assert_eq!(gun.find_iter(&glider, 1).take(100).count(), 100);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn find_iter(&self, pattern: &Board, margin: u64) -> impl Iterator<Item = Rect> {
        let cells = self.cells();
        let (mut search, mut found) = (None, Vec::new());
        if let Some(board) = cells.as_board() {
            found = board.find(pattern, margin);
        } else if let (Some(bounds), Some((first_x, _))) =
            (pattern.bounds(), pattern.iter_sorted().next())
        {
            let indent = first_x.abs_diff(bounds.min().0);
            let reach = bounds.width().max(bounds.height()) + u128::from(margin);
            let tree = Budget::unlimited(|budget| cells.to_tree(budget));
            search = Some((TreeSearch::new(&tree, reach), tree, indent, reach));
        }
        std::iter::from_fn(move || {
            if let (true, Some((search, tree, indent, reach))) = (found.is_empty(), &mut search) {
                search.resume(tree, &mut |part| {
                    let nearby: Board = cells.cells_in(part.grown(*reach)).collect();
                    found = nearby.find(pattern, margin);
                    // Several parts may see the same copy. It is reported by the part that holds
                    // the first live cell of its top row.
                    found.retain(|copy| {
                        let (left, top) = copy.min();
                        part.contains((left.wrapping_add_unsigned(*indent), top))
                    });
                    !found.is_empty()
                });
            }
            found.pop()
        })
    }

    /// Whether every live cell is alive in `other` too. Rules do not count.
    ///
    /// Like the other comparisons and `==`, this takes time in proportion to the smaller side, and
    /// allocates nothing unless HashLife holds both and both are large.
    ///
    /// ```
    /// use sparse_life::{Board, Simulation};
    ///
    /// let (short, long): (Simulation, Simulation) = ("2o!".parse()?, "3o!".parse()?);
    /// assert!(short.is_subset(&long) && long.is_superset(&short));
    /// assert!(short.is_disjoint(&Board::from([(2, 0)])));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn is_subset(&self, other: &impl Pattern) -> bool {
        self.cells().is_subset(other.cells())
    }

    /// Whether every live cell of `other` is alive here too. See [`is_subset`](Self::is_subset).
    pub fn is_superset(&self, other: &impl Pattern) -> bool {
        other.cells().is_subset(self.cells())
    }

    /// Whether no cell is alive in both. See [`is_subset`](Self::is_subset).
    pub fn is_disjoint(&self, other: &impl Pattern) -> bool {
        self.cells().is_disjoint(other.cells())
    }

    fn unite(&mut self, other: &dyn Cells) {
        self.apply(Edit::Add, other);
    }

    fn intersect(&mut self, other: &dyn Cells) {
        // Only the part of `other` inside the bounds of this pattern is read.
        let mut outside = self.with_cells(Form::part(self.cells(), Rect::PLANE, self.rule));
        if let Some(bounds) = self.bounds() {
            outside.subtract(Form::part(other, bounds, self.rule).engine().cells());
        }
        self.subtract(outside.cells());
    }

    fn subtract(&mut self, other: &dyn Cells) {
        self.apply(Edit::Remove, other);
    }

    fn toggle_all(&mut self, other: &dyn Cells) {
        self.apply(Edit::Flip, other);
    }
}

impl PartialEq for Simulation {
    fn eq(&self, other: &Simulation) -> bool {
        let by_tiles = || match (self.forms.active_form(), other.forms.active_form()) {
            (Form::Tiles(ours), Form::Tiles(theirs)) => ours.has_same_cells(theirs),
            _ => None,
        };
        self.rule == other.rule
            && by_tiles().unwrap_or_else(|| self.is_subset(other) && self.is_superset(other))
    }
}

impl Eq for Simulation {}

set_operators!(
    Simulation,
    Simulation::copy,
    Simulation,
    <Simulation as Storage>::cells
);
set_operators!(
    Simulation,
    Simulation::copy,
    &Simulation,
    <Simulation as Storage>::cells
);
set_operators!(
    Simulation,
    Simulation::copy,
    Board,
    <Board as Storage>::cells
);
set_operators!(
    Simulation,
    Simulation::copy,
    &Board,
    <Board as Storage>::cells
);
