//! HashLife under the engines' contract.

use super::jumps::JumpLengths;
use super::state::HashLife;
use crate::base::budget::{Budget, Halt};
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::{Keep, Quadtree};
use crate::cells::{CellSink, Cells};
use crate::engine::contract::{Stepper, Stride};
use crate::engine::kernel::Kernel;
use crate::{Limits, Result, Rule};

/// In fewer results than this, a machine too has hardly begun to repeat its leaves.
const FEWEST_FOR_NOVELTY: u64 = 4000;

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

    fn advance(&mut self, most: u64, budget: &mut Budget) -> Result<Stride, Halt> {
        loop {
            let (generations, work_before) = (self.jumps.towards(most), budget.work);
            let leaves_before = self.tree.leaves.len();
            let outcome = self.jump(generations, budget);
            let work = work_before - budget.work;
            self.novelty = match work / self.kernel.cost_of_result() {
                ..FEWEST_FOR_NOVELTY => 0.0,
                results => {
                    self.tree.leaves.len().saturating_sub(leaves_before) as f64 / results as f64
                }
            };
            match outcome {
                Ok(()) => {
                    self.jumps.record(generations, work);
                    return Ok(Stride { generations, work });
                }
                Err(halt) if self.jumps.record_halt(generations, halt) => {}
                Err(halt) => return Err(halt),
            }
        }
    }
}

impl HashLife {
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
        self.tree.edit_blocks(edit, blocks);
        self.after_edit(budget)
    }

    fn apply_tree(&mut self, edit: Edit, tree: &Quadtree, budget: &mut Budget) -> Result<(), Halt> {
        self.tree.edit_tree(edit, tree);
        self.after_edit(budget)
    }
}
