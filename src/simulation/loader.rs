//! Builds a simulation from a stream of runs.

use super::convert::poll_now_and_then;
use super::{Form, Simulation};
use crate::engine::{Budget, Draft, Halt, Kernel, Tiles, Tree};
use crate::geometry::Run;
use crate::rule::{Table, Topology};
use crate::{Cell, Limits, Result, Rule};

/// Builds a simulation from runs of live cells. They may overlap and come in any order.
///
/// The cells go into tiles, and if those outgrow the memory cap, batch by batch into a tree.
pub(crate) struct Loader {
    draft: Draft,
    tree: Option<Tree>,
    limits: Limits,
}

impl Loader {
    pub fn new(limits: Limits) -> Loader {
        let (draft, tree) = (new_draft(), None);
        Loader {
            draft,
            tree,
            limits,
        }
    }

    /// Fails only at the memory cap. Counting cells against their limit is up to the caller.
    #[inline]
    pub fn add(&mut self, run: Run) -> Result<()> {
        let mut rest = Some(run);
        while let Some(run) = rest {
            rest = self.draft.add_start_of(run);
            self.spill_if_full()?;
        }
        Ok(())
    }

    /// As [`add`](Self::add), for the cell n to the right of `left` wherever bit n is set.
    pub fn add_bits(&mut self, left: Cell, bits: u64) -> Result<()> {
        self.draft.add_bits(left, bits);
        self.spill_if_full()
    }

    #[inline]
    fn spill_if_full(&mut self) -> Result<()> {
        let share = if self.tree.is_none() { 6 } else { 1 };
        if self.draft.memory() > self.limits.memory().as_usize() / 8 * share {
            self.spill()?;
        }
        Ok(())
    }

    /// The cells under Conway's Life, at generation 0, with the loader's limits.
    pub fn finish(mut self) -> Result<Simulation> {
        if self.tree.is_some() {
            self.spill()?;
        }
        let form = match self.tree {
            Some(tree) => Form::Tree(Box::new(tree)),
            None => Form::Tiles(self.draft.finish()),
        };
        Ok(Simulation::with_form(form, Rule::LIFE, self.limits))
    }

    #[cold]
    fn spill(&mut self) -> Result<()> {
        let tree = self
            .tree
            .get_or_insert_with(|| Tree::new(Kernel::new(&Table::LIFE)));
        let never = &mut || false;
        let budget = &mut Budget::new(self.limits.memory().as_usize(), never);
        spill(&mut self.draft, tree, budget).map_err(|_| self.limits.out_of_memory())
    }

    /// Adds cells to `tree`. They gather in tiles first, since a tree is slow to edit.
    pub(super) fn paint(
        tree: &mut Tree,
        cells: impl Iterator<Item = Cell>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let mut draft = new_draft();
        for (done, cell) in cells.enumerate() {
            draft.add_bits(cell, 1);
            if draft.memory() > budget.memory / 4 {
                spill(&mut draft, tree, budget)?;
            }
            poll_now_and_then(done, budget)?;
        }
        spill(&mut draft, tree, budget)
    }
}

fn new_draft() -> Draft {
    Tiles::new(Kernel::new(&Table::LIFE), Topology::Infinite).into_draft()
}

fn spill(draft: &mut Draft, tree: &mut Tree, budget: &mut Budget) -> Result<(), Halt> {
    let full = std::mem::replace(draft, new_draft());
    tree.paint(full.tiles().strips().flatten(), budget)
}
