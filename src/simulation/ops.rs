//! The operators and comparisons of a set.

use super::form::Form;
use super::pattern::{Pattern, Storage};
use super::state::Simulation;
use crate::board::algebra::operators::set_operators;
use crate::cells::Cells;
use crate::cells::block::Edit;
use crate::{Board, Rect};

impl Simulation {
    /// Whether every live cell is alive in `other` too. Rules do not count.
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
        self.without(self.cells(), other.cells()).is_empty()
    }

    /// Whether every live cell of `other` is alive here too. See [`is_subset`](Self::is_subset).
    pub fn is_superset(&self, other: &impl Pattern) -> bool {
        self.without(other.cells(), self.cells()).is_empty()
    }

    /// Whether no cell is alive in both. See [`is_subset`](Self::is_subset).
    pub fn is_disjoint(&self, other: &impl Pattern) -> bool {
        let mut common = self.cropped(other.cells().bounds().unwrap_or(Rect::PLANE));
        common.intersect(other.cells());
        common.is_empty()
    }

    /// The live cells of `cells` that are dead in `other`. Only the part of `other` that can matter
    /// is looked at.
    fn without(&self, cells: &dyn Cells, other: &dyn Cells) -> Simulation {
        let mut rest = self.with_cells(Form::part(cells, Rect::PLANE, self.rule));
        if let Some(bounds) = cells.bounds() {
            rest.subtract(Form::part(other, bounds, self.rule).engine().cells());
        }
        rest
    }

    fn unite(&mut self, other: &dyn Cells) {
        self.apply(Edit::Add, other);
    }

    fn intersect(&mut self, other: &dyn Cells) {
        self.subtract(self.without(self.cells(), other).cells());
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
        // The greatest population stands for one more too, so it proves nothing.
        let population = self.population();
        self.rule == other.rule
            && population == other.population()
            && self.bounds() == other.bounds()
            && self.is_subset(other)
            && (population < u128::MAX || self.is_superset(other))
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
