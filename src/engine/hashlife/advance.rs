//! The recursion that works out a node's future.

use super::attempt::{Attempt, Interruption};
use super::state::{HashLife, fourths, ninths, straddling};
use crate::budget::{Budget, Halt};
use crate::quadtree::{Keep, LEAF_LEVEL, NodeId};

/// A jump that needs more than this forgets what it has learnt too fast, and should be shorter.
const MOST_COLLECTIONS: u32 = 256;

impl HashLife {
    /// Advances by exactly `generations`, or not at all. The work is taken off the budget.
    pub(super) fn jump(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Halt> {
        let level = self.level_for(generations);
        for collections in 0..MOST_COLLECTIONS {
            let outcome = self.attempt(budget, |attempt| {
                let root = attempt.tree().root_at(level);
                attempt.centre_after(root, level, generations)
            });
            match outcome {
                Ok(centre) => {
                    self.tree.replace_root(centre, level - 1);
                    return Ok(());
                }
                Err(Interruption {
                    halt: Halt::OutOfMemory(_),
                    pinned,
                    got_further,
                }) if got_further || collections == 0 => {
                    self.collect(pinned, Keep::ManyFutures, budget)?;
                    // With less room than this, nearly all the time would go into collecting.
                    let kept = self.memory_with(0);
                    budget.check_memory(kept + kept / 8)?;
                }
                Err(interruption) => return Err(interruption.halt),
            }
        }
        Err(budget.out_of_memory())
    }

    /// The level of a root whose middle quarter holds the pattern, which then has no time to leave
    /// the middle half.
    pub fn level_for(&self, generations: u64) -> u32 {
        let reach = u64::BITS - (generations - 1).leading_zeros();
        (self.tree.root().level + 2).max(reach + 3)
    }
}

impl Attempt<'_, '_> {
    /// The centre of `node` after `generations`, which are at most a quarter of its side.
    pub fn centre_after(
        &mut self,
        node: NodeId,
        level: u32,
        generations: u64,
    ) -> Result<NodeId, Halt> {
        if node == NodeId::EMPTY {
            return Ok(node);
        } else if generations == 0 {
            return Ok(if level == LEAF_LEVEL + 1 {
                self.life.leaf_after(node, 0)
            } else {
                self.life.tree.centre(node)
            });
        } else if let Some(&centre) = self.life.near_futures.get(&(node, generations)) {
            return Ok(centre);
        }
        self.pay(1)?;
        let centre = if level == LEAF_LEVEL + 1 {
            self.life.leaf_after(node, generations)
        } else {
            // Nine parts go through up to half of the time, and four made of their centres the rest.
            let first = u128::from(generations).min(1 << (level - 3)) as u64;
            let children = self.life.tree.children(node);
            let straddling =
                straddling(&self.life.tree, children).map(|family| self.life.tree.join(family));
            let ninths = ninths(children, straddling);
            let halfway = self.centres_after(ninths, level - 1, first)?;
            let fourths = fourths(halfway).map(|family| self.life.tree.join(family));
            let quarters = self.centres_after(fourths, level - 1, generations - first);
            let quarters = quarters.inspect_err(|_| self.pin(&ninths))?;
            self.life.tree.join(quarters)
        };
        self.life.near_futures.insert((node, generations), centre);
        self.got_further = true;
        Ok(centre)
    }

    pub fn centres_after<const N: usize>(
        &mut self,
        nodes: [NodeId; N],
        level: u32,
        generations: u64,
    ) -> Result<[NodeId; N], Halt> {
        if u128::from(generations) == 1 << (level - 2) {
            self.find_futures(&nodes, level)?;
            return Ok(self.life.futures(&nodes));
        }
        let mut centres = nodes;
        for centre in &mut centres {
            *centre = self
                .centre_after(*centre, level, generations)
                .inspect_err(|_| self.pin(&nodes))?;
        }
        Ok(centres)
    }
}
