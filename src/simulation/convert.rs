//! Moving a simulation's cells from one form to another. A failure leaves them where they were.

use std::borrow::Cow;

use super::loader::Loader;
use super::{Form, Simulation};
use crate::engine::{Budget, Halt, Tiles, Tree};
use crate::{Board, Cell, Limits, Rect, Result, Rule};

/// The most that a hash set takes for each cell: it may be under half full.
const BYTES_PER_CELL: usize = 40;
/// The cells or blocks to convert between two polls.
const BATCH: usize = 1 << 13;

impl Simulation {
    /// The pattern in `tree`, under Conway's Life and at generation 0.
    pub(crate) fn from_tree(tree: Tree, limits: Limits) -> Simulation {
        Simulation::with_form(Form::Tree(Box::new(tree)), Rule::LIFE, limits)
    }

    /// The pattern as a tree, which is built if the cells are in another form.
    pub(crate) fn to_tree(&self) -> Result<Cow<'_, Tree>> {
        if let Form::Tree(tree) = &self.form {
            return Ok(Cow::Borrowed(tree));
        }
        let (mut tree, never) = (Tree::new(self.kernel()), &mut || false);
        let painted = self.paint(
            &mut tree,
            &mut Budget::new(self.limits.memory().as_usize(), never),
        );
        painted.map_err(|halt| self.explain(halt))?;
        Ok(Cow::Owned(tree))
    }

    /// The cells in the form that they are in.
    pub(crate) fn form(&self) -> &Form {
        &self.form
    }

    pub(super) fn hold_as_set(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        if !matches!(self.form, Form::Set(_)) {
            self.idle_tree = None;
            let room = self.room(budget);
            self.form =
                Form::Set(self.collect_board(self.population(), &mut budget.with_memory(room))?);
        }
        Ok(())
    }

    pub(super) fn hold_as_tiles(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        if matches!(self.form, Form::Tiles(_)) {
            return Ok(());
        }
        let room = self.room(budget);
        let (mut tiles, budget) = (self.new_tiles(), &mut budget.with_memory(room));
        match &self.form {
            Form::Tree(tree) => {
                let blocks = usize::try_from(tree.count_blocks()).unwrap_or(usize::MAX);
                budget.check_memory(Tiles::memory_for(blocks))?;
                for (done, block) in tree.blocks_in(Rect::PLANE).enumerate() {
                    tiles.paint(&block);
                    budget.check_memory(tiles.memory())?;
                    poll_now_and_then(done, budget)?;
                }
            }
            form => {
                let mut draft = tiles.into_draft();
                for (done, cell) in form.cells_in(Rect::PLANE).enumerate() {
                    draft.add_bits(cell, 1);
                    budget.check_memory(draft.memory())?;
                    poll_now_and_then(done, budget)?;
                }
                tiles = draft.finish();
            }
        }
        if let Form::Tree(tree) = std::mem::replace(&mut self.form, Form::Tiles(tiles)) {
            self.idle_tree = Some(tree);
        }
        Ok(())
    }

    pub(super) fn hold_as_tree(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        if !matches!(self.form, Form::Tree(_)) {
            let room = self.room(budget);
            let mut tree = self
                .idle_tree
                .take()
                .unwrap_or_else(|| Box::new(Tree::new(self.kernel())));
            tree.clear();
            self.paint(&mut tree, &mut budget.with_memory(room))?;
            self.form = Form::Tree(tree);
            self.pace = Default::default();
        }
        Ok(())
    }

    /// The memory that a new form may take while the old one is still there.
    fn room(&mut self, budget: &Budget) -> usize {
        let cap = budget.memory;
        if let Form::Tree(tree) = &mut self.form {
            tree.trim_to(cap / 5);
        }
        let for_both = cap.saturating_add(cap / 5 + (8 << 20));
        // If the old form is too large by itself, the sooner it goes the better.
        for_both
            .checked_sub(self.form.memory())
            .map_or(cap, |room| room.min(cap))
    }

    fn new_tiles(&self) -> Tiles {
        Tiles::new(self.kernel(), self.rule.topology())
    }

    fn paint(&self, tree: &mut Tree, budget: &mut Budget) -> Result<(), Halt> {
        match &self.form {
            Form::Tiles(tiles) => tree.paint(tiles.blocks_in(Rect::PLANE), budget),
            form => Loader::paint(tree, form.cells_in(Rect::PLANE), budget),
        }
    }

    pub(super) fn collect_board(
        &self,
        population: u128,
        budget: &mut Budget,
    ) -> Result<Board, Halt> {
        let population = usize::try_from(population).map_err(|_| Halt::OutOfMemory)?;
        budget.check_memory(population.saturating_mul(BYTES_PER_CELL))?;
        let mut board = Board::with_rule(self.rule);
        if !board.try_reserve(population) {
            return Err(Halt::OutOfMemory);
        }
        self.iter()
            .enumerate()
            .try_for_each(|(done, cell): (usize, Cell)| {
                board.insert(cell);
                poll_now_and_then(done, budget)
            })?;
        Ok(board)
    }
}

pub(super) fn poll_now_and_then(done: usize, budget: &mut Budget) -> Result<(), Halt> {
    if done % BATCH == BATCH - 1 {
        budget.poll()?;
    }
    Ok(())
}
