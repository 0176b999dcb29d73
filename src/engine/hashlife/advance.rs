//! HashLife as an engine: one jump, and the rest of the [`Stepper`] contract.

use super::jumps::{Interruption, JumpLengths, Jumper, advance_by_one_jump};
use super::state::HashLife;
use crate::base::budget::{Budget, Halt};
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::{Keep, NodeId, Quadtree};
use crate::cells::{CellSink, Cells};
use crate::engine::contract::{Stepper, Stride};
use crate::engine::kernel::Kernel;
use crate::{Limits, Result, Rule};

/// Novelty is not measured on a jump with fewer results than this. In so short a jump, even a regular
/// pattern has hardly begun to repeat its leaves.
const MIN_RESULTS_FOR_NOVELTY: u64 = 4000;

impl Jumper for HashLife {
    fn jump_lengths(&mut self) -> &mut JumpLengths {
        &mut self.jumps
    }

    fn start_jump(&mut self) {
        self.leaves_before_jump = self.tree.leaves.len();
    }

    fn try_jump(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Interruption> {
        let level = self.level_for(generations);
        let centre = self.attempt(budget, |attempt| {
            let root = attempt.tree().root_at(level);
            attempt.centre_after(root, level, generations)
        })?;
        self.tree.replace_root(centre, level - 1);
        Ok(())
    }

    fn collect_for_retry(&mut self, pinned: Vec<NodeId>, budget: &mut Budget) -> Result<(), Halt> {
        self.collect(pinned, Keep::UsefulResults, budget).map(drop)
    }

    fn finish_jump(&mut self, work: u64) {
        let new_leaves = self
            .tree
            .leaves
            .len()
            .saturating_sub(self.leaves_before_jump);
        self.novelty = match work / self.kernel.cost_of_result() {
            ..MIN_RESULTS_FOR_NOVELTY => 0.0,
            // Counting at least one leaf keeps 0 for a jump that is too small to tell.
            results => new_leaves.max(1) as f64 / results as f64,
        };
    }
}

impl Stepper for HashLife {
    fn cells(&self) -> &dyn Cells {
        &self.tree
    }

    fn memory(&self) -> usize {
        self.bytes()
    }

    fn trim_to(&mut self, memory: usize) {
        let budget = &mut Budget::new(Limits::default()).with_memory(memory);
        self.trim(budget)
            .expect("nothing halts a collection that has no watcher");
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.kernel = Kernel::new(rule.table());
        self.short_results.truncate(1);
        self.jumps = JumpLengths::default();
        self.tree.forget_results();
        Ok(())
    }

    fn advance(&mut self, max_generations: u64, budget: &mut Budget) -> Result<Stride, Halt> {
        advance_by_one_jump(self, max_generations, budget)
    }
}

impl HashLife {
    /// The level to pad the root to for a jump. The pattern then lies within the middle quarter of the
    /// root's side, and `generations` are too few for it to leave the middle half, which the jump keeps.
    pub fn level_for(&self, generations: u64) -> u32 {
        let reach = u64::BITS - (generations - 1).leading_zeros();
        (self.tree.root().level + 2).max(reach + 3)
    }

    /// Kills every cell, and keeps the known results.
    pub fn clear(&mut self) {
        self.tree.clear();
        self.jumps = JumpLengths::default();
    }

    /// Frees what the pattern does not need, if the tree has outgrown the cap.
    fn trim(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let beside_tree = self.bytes() - self.tree.memory();
        if self
            .tree
            .has_outgrown(budget.memory.saturating_sub(beside_tree))
        {
            self.collect(Vec::new(), Keep::PinnedResults, budget)?;
        }
        Ok(())
    }

    fn after_edit(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        self.jumps = JumpLengths::default();
        self.trim(budget)?;
        budget.check_address_space(self.bytes())?;
        budget.check_memory(self.tree.memory_kept())
    }
}

impl CellSink for HashLife {
    fn apply_blocks(
        &mut self,
        edit: Edit,
        blocks: &[Block],
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        self.tree.edit_blocks(edit, blocks)?;
        self.after_edit(budget)
    }

    fn apply_tree(&mut self, edit: Edit, tree: &Quadtree, budget: &mut Budget) -> Result<(), Halt> {
        self.tree.edit_tree(edit, tree);
        self.after_edit(budget)
    }
}
