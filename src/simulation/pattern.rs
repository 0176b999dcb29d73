//! What a [`Board`] and a [`Simulation`] have in common.

use super::engine::Algorithm;
use super::form::Form;
use super::state::Simulation;
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::cells::quadtree::Quadtree;
use crate::cells::{CellSource, Cells};
use crate::{Board, Error, ErrorKind, Limits, Result, Rule};

/// A [`Board`], a [`Simulation`] or a [`History`](crate::History): what a file can be read into and
/// written from, and whose live cells a simulation can be combined with.
#[expect(private_bounds, reason = "this seals the trait, and hides its methods")]
pub trait Pattern: Storage {}

impl Pattern for Board {}
impl Pattern for Simulation {}

/// What reading and writing files need from a [`Pattern`].
pub(crate) trait Storage: Sized {
    /// Whether it keeps *layers* beside its live cells: an envelope, marks and start cells.
    const HAS_LAYERS: bool = false;

    /// The pattern of the cells that `source` sends, of which there are at most `count`. `source`
    /// may be asked to send them more than once.
    fn from_source(
        source: &dyn CellSource,
        count: u128,
        limits: Limits,
        budget: &mut Budget,
    ) -> Result<Self>;

    fn from_tree(tree: Quadtree, limits: Limits, budget: &mut Budget) -> Result<Self>;

    /// Fails if a live cell lies outside the rule's grid.
    fn set_rule_and_generation(&mut self, rule: Rule, generation: u64) -> Result<()>;

    /// Adds cells, all on the rule's grid, to each of the layers, if it has them.
    fn add_layers(&mut self, _: [&dyn CellSource; 3], _: &mut Budget) -> Result<()> {
        Ok(())
    }

    fn layers(&self) -> Option<[&dyn Cells; 3]> {
        None
    }

    fn cells(&self) -> &dyn Cells;
    fn rule(&self) -> Rule;
    fn generation(&self) -> u64;
    fn limits(&self) -> Limits;
}

/// The memory cap applies only to engines, so a board is subject only to the limit on live cells.
impl Storage for Board {
    fn from_source(
        source: &dyn CellSource,
        count: u128,
        limits: Limits,
        budget: &mut Budget,
    ) -> Result<Board> {
        limits.check_live_cells(count)?;
        let mut board = Board::new();
        if !usize::try_from(count).is_ok_and(|count| board.try_reserve(count)) {
            let cause = format!("there is not enough memory for a Board of {count} live cells");
            return Err(Error::new(ErrorKind::OutOfMemory, cause));
        }
        source.send_to(
            &mut board,
            Edit::Add,
            &mut budget.part().with_memory(usize::MAX),
        )?;
        if (board.population() as u128) < count {
            // Some cells were sent twice. `retain` frees the capacity that was reserved for them.
            board.retain(|_| true);
        }
        Ok(board)
    }

    fn from_tree(tree: Quadtree, limits: Limits, budget: &mut Budget) -> Result<Board> {
        Board::from_source(&tree, tree.population(), limits, budget)
    }

    fn set_rule_and_generation(&mut self, rule: Rule, generation: u64) -> Result<()> {
        self.set_generation(generation);
        self.set_rule(rule)
    }

    fn cells(&self) -> &dyn Cells {
        self
    }

    fn rule(&self) -> Rule {
        self.rule()
    }

    fn generation(&self) -> u64 {
        self.generation()
    }

    fn limits(&self) -> Limits {
        Limits::default()
    }
}

impl Storage for Simulation {
    /// The cells go into tiles. If the tiles take over three quarters of the memory cap, which
    /// would leave too little to run in, the cells go into a tree instead.
    fn from_source(
        source: &dyn CellSource,
        _: u128,
        limits: Limits,
        budget: &mut Budget,
    ) -> Result<Simulation> {
        let mut fill = |algorithm, quarters_of_cap: usize| {
            let (mut form, memory) = (
                Form::empty(algorithm, Rule::LIFE),
                budget.memory / 4 * quarters_of_cap,
            );
            source.send_to(
                form.engine_mut(),
                Edit::Add,
                &mut budget.part().with_memory(memory),
            )?;
            Ok(form)
        };
        let form = match fill(Algorithm::Tiles, 3) {
            Err(Halt::OutOfMemory(_)) => fill(Algorithm::HashLife, 4),
            outcome => outcome,
        };
        Ok(Simulation::with_form(form?, Rule::LIFE, limits))
    }

    fn from_tree(tree: Quadtree, limits: Limits, _: &mut Budget) -> Result<Simulation> {
        Ok(Simulation::with_form(
            Form::of_tree(tree, Rule::LIFE),
            Rule::LIFE,
            limits,
        ))
    }

    fn set_rule_and_generation(&mut self, rule: Rule, generation: u64) -> Result<()> {
        self.set_generation(generation);
        self.set_rule(rule)
    }

    fn cells(&self) -> &dyn Cells {
        self.cells()
    }

    fn rule(&self) -> Rule {
        self.rule()
    }

    fn generation(&self) -> u64 {
        self.generation()
    }

    fn limits(&self) -> Limits {
        self.limits()
    }
}
