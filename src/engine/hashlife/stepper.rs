//! HashLife under the engines' contract.

use super::jumps::JumpLengths;
use super::state::HashLife;
use crate::block::{Block, Edit};
use crate::budget::{Budget, Halt};
use crate::cells::{CellSink, Cells};
use crate::engine::contract::{Stepper, Stride};
use crate::engine::kernel::Kernel;
use crate::quadtree::{Keep, Quadtree};
use crate::{Result, Rule};

impl Stepper for HashLife {
    fn cells(&self) -> &dyn Cells {
        &self.tree
    }

    fn memory(&self) -> usize {
        self.memory_with(0)
    }

    fn trim_to(&mut self, memory: usize) {
        let for_near_futures = self.memory() - self.tree.memory();
        if self
            .tree
            .has_outgrown(memory.saturating_sub(for_near_futures))
        {
            Budget::unlimited(|budget| self.collect(Vec::new(), Keep::PinnedFutures, budget));
        }
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.kernel = Kernel::new(rule.table());
        (self.near_futures, self.jumps) = Default::default();
        self.tree.forget_futures();
        Ok(())
    }

    fn advance(&mut self, most: u64, budget: &mut Budget) -> Result<Stride, Halt> {
        loop {
            let (generations, work_before) = (self.jumps.towards(most), budget.work);
            match self.jump(generations, budget) {
                Ok(()) => {
                    let work = work_before - budget.work;
                    self.jumps.record(generations, work);
                    return Ok(Stride { generations, work });
                }
                // A shorter jump holds fewer nodes at once.
                Err(Halt::OutOfMemory(_)) if generations > 1 => {
                    self.jumps = JumpLengths::starting_at(generations.div_ceil(4));
                }
                Err(halt) => return Err(halt),
            }
        }
    }
}

impl HashLife {
    /// Kills every cell, and keeps the known futures.
    pub fn clear(&mut self) {
        self.tree.clear();
        self.jumps = JumpLengths::default();
    }

    fn after_edit(&mut self, budget: &Budget) -> Result<(), Halt> {
        self.jumps = JumpLengths::default();
        self.trim_to(budget.memory);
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
