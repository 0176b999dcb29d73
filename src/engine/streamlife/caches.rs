//! What StreamLife memoises beside the tree, and how that grows between rounds.

use super::flow::Flows;
use super::history::BOTTOM_LEVEL;
use super::results::{LayeredResults, Layers, newer};
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{Quadtree, Sharing};
use crate::engine::hashlife::Step;

/// What StreamLife memoises about a tree's nodes, on top of HashLife's results.
#[derive(Clone, Debug, Default)]
pub(super) struct LayerCaches {
    pub flows: Flows,
    pub results: LayeredResults,
}

impl LayerCaches {
    pub fn memory(&self) -> usize {
        self.flows.memory() + self.results.memory()
    }

    /// Grows the caches for a round of `step` on `tree`. Fails if they would not fit in the budget.
    pub fn reserve(
        &mut self,
        tree: &Quadtree,
        step: Step,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        self.flows.reserve();
        self.cover(tree.branches.len(), budget)?;
        // Each level has at most two steps: the full-length one, and one for the generations that
        // those leave over.
        let (mut shorter, elsewhere) = (step, self.flows.memory());
        for level in (BOTTOM_LEVEL..=step.level).rev() {
            let full_length = 1_u64
                .checked_shl(level - 2)
                .filter(|&full| full <= step.generations);
            for generations in [
                full_length.unwrap_or(shorter.generations),
                shorter.generations,
            ] {
                self.results.reserve_table(generations, elsewhere, budget)?;
            }
            let [first, second] = shorter.halves();
            shorter = if second.generations == 0 {
                first
            } else {
                second
            };
        }
        Ok(())
    }

    /// Makes the lists that are indexed by branch longer than the tree's `branches`. Outgrowing
    /// them ends a round, so they run ahead by an eighth, or by less when the cap is near.
    fn cover(&mut self, branches: usize, budget: &mut Budget) -> Result<(), Halt> {
        let (held, lead) = (self.memory(), branches / 8 + 256);
        let (first, flows) = (&mut self.results.first, &mut self.flows.of_branches);
        let memory_at = |len| {
            held.saturating_add(first.growth_to(len))
                .saturating_add(flows.growth_to(len))
        };
        let mut len = branches + lead / 16;
        if memory_at(len) > held && memory_at(branches + lead) <= budget.memory {
            len = branches + lead;
        }
        budget.check_memory(memory_at(len))?;
        first.lengthen(len, budget)?;
        flows.lengthen(len, budget)
    }

    /// Memoises one result between rounds, with no regard to a memory cap.
    pub fn insert(&mut self, square: Layers, step: Step, result: Layers) {
        Budget::unlimited(|budget| {
            self.results
                .first
                .lengthen(newer(square).index() + 1, budget)?;
            self.results.reserve_table(step.generations, 0, budget)
        });
        // In the unlikely case that a doubled table is still full, the result is computed again.
        if let Ok(entry) = self.results.of_step(step).entry(square, Sharing::ALONE) {
            entry.set_result(result);
        }
    }
}
