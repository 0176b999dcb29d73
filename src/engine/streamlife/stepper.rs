//! StreamLife under the engines' contract.

use super::attempt::{Knowledge, LayeredAttempt};
use super::futures::LARGEST_BATCH;
use super::layers::{EMPTY, Layers, UNKNOWN};
use crate::block::{Block, Edit};
use crate::budget::{Budget, Halt};
use crate::cells::{CellSink, Cells};
use crate::engine::contract::{Stepper, Stride};
use crate::engine::hashlife::{HashLife, Interruption, JumpLengths};
use crate::quadtree::{Keep, NodeId, Quadtree};
use crate::{FxHashMap, Result, Rule};

/// A jump that needs more than this forgets what it has learnt too fast, and should be shorter.
const MOST_COLLECTIONS: u32 = 256;

/// A [`HashLife`] whose pattern is also kept in two layers.
#[derive(Clone, Debug)]
pub(crate) struct StreamLife {
    life: HashLife,
    /// Of the root's level, if the pattern has been split since it was last changed.
    layers: Option<Layers>,
    known: Knowledge,
    jumps: JumpLengths,
}

impl StreamLife {
    pub fn new(life: HashLife) -> StreamLife {
        StreamLife {
            life,
            layers: None,
            known: Knowledge::default(),
            jumps: JumpLengths::default(),
        }
    }

    /// The same pattern, with all the futures that HashLife knew or can use.
    pub fn into_hashlife(self) -> HashLife {
        self.life
    }

    /// Forgets all that names a node, since HashLife may renumber them.
    fn plain(&mut self) -> &mut HashLife {
        (self.layers, self.known, self.jumps) = Default::default();
        &mut self.life
    }

    /// Advances by exactly `generations`, or not at all. The work is taken off the budget.
    fn jump(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Halt> {
        for collections in 0..MOST_COLLECTIONS {
            let mut held = Vec::new();
            match self.try_jump(generations, &mut held, budget) {
                Ok(()) => return Ok(()),
                Err(Interruption {
                    halt: Halt::OutOfMemory(_),
                    pinned,
                    got_further,
                }) if got_further || collections == 0 => {
                    self.collect(pinned, held, budget)?;
                    // With less room than this, nearly all the time would go into collecting.
                    budget.check_memory(self.memory() + self.memory() / 8)?;
                }
                Err(interruption) => return Err(interruption.halt),
            }
        }
        Err(budget.out_of_memory())
    }

    fn try_jump(
        &mut self,
        generations: u64,
        held: &mut Vec<(Layers, u64)>,
        budget: &mut Budget,
    ) -> Result<(), Interruption> {
        let (root, level) = (self.life.tree.root(), self.life.level_for(generations));
        let layers = self.layers.unwrap_or([root.node, NodeId::EMPTY]);
        let (kernel, mut got_further) = (self.life.kernel.clone(), false);
        // Each square in hand pins two dozen nodes, which a small cap has no room for.
        let batch_size = (budget.memory >> 18).clamp(1, LARGEST_BATCH);
        let outcome = self.life.attempt(budget, |plain| {
            let square = layers.map(|layer| plain.tree().widened(layer, root.level..level));
            let mut attempt = LayeredAttempt {
                plain,
                known: &mut self.known,
                kernel: &kernel,
                batch_size,
                pinned: vec![(square, generations)],
                got_further: false,
            };
            let centre = attempt.centre_after(square, level, generations);
            let outcome = centre.and_then(|centre| {
                let whole = attempt.union(centre, level - 1, &mut FxHashMap::default())?;
                Ok((centre, whole))
            });
            (*held, got_further) = (attempt.pinned, attempt.got_further);
            outcome
        });
        let (mut layers, whole) = outcome.map_err(|mut interruption| {
            interruption.got_further |= got_further;
            interruption
        })?;
        let tree = &mut self.life.tree;
        tree.replace_root(whole, level - 1);
        for _ in tree.root().level..level - 1 {
            layers = layers.map(|layer| tree.centre(layer));
        }
        self.layers = Some(layers);
        Ok(())
    }

    /// Collects garbage. Of the futures of layers, only those of the `held` ones stay.
    fn collect(
        &mut self,
        mut pinned: Vec<NodeId>,
        held: Vec<(Layers, u64)>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let mut futures = Vec::new();
        pinned.extend(self.layers.unwrap_or(EMPTY));
        for (layers, generations) in held {
            pinned.extend(layers);
            let future = self.known.table(generations).get(layers);
            if future != UNKNOWN && layers != EMPTY {
                pinned.extend(future);
                futures.push((generations, layers, future));
            }
        }
        futures.sort_unstable();
        futures.dedup();
        let branches = self.life.tree.branches.len();
        let marks = self.life.collect(pinned, Keep::ManyFutures, budget)?;
        let renumber = |layers: Layers| layers.map(|layer| marks.renumber(layer));
        self.layers = self.layers.map(renumber);
        self.known = Knowledge {
            flows: self.known.flows.renumbered(&marks, branches),
            ..Knowledge::default()
        };
        for (generations, layers, future) in futures {
            let table = self.known.table(generations);
            let bytes = table.memory();
            if !table.has_room_for(1) {
                table.grow(|| Ok(()))?;
            }
            table.insert(renumber(layers), renumber(future));
            self.known.bytes_of_tables += table.memory() - bytes;
        }
        Ok(())
    }
}

impl Stepper for StreamLife {
    fn cells(&self) -> &dyn Cells {
        self.life.cells()
    }

    fn memory(&self) -> usize {
        self.life.memory() + self.known.memory()
    }

    fn trim_to(&mut self, memory: usize) {
        if self.memory() > memory {
            self.plain().trim_to(memory);
        }
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.plain().set_rule(rule)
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
                Err(halt) if self.jumps.record_halt(generations, halt) => {}
                // One layer takes less room than two.
                Err(Halt::OutOfMemory(_)) => return self.plain().advance(most, budget),
                Err(halt) => return Err(halt),
            }
        }
    }
}

impl CellSink for StreamLife {
    fn apply_blocks(
        &mut self,
        edit: Edit,
        blocks: &[Block],
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        self.plain().apply_blocks(edit, blocks, budget)
    }

    fn apply_tree(&mut self, edit: Edit, tree: &Quadtree, budget: &mut Budget) -> Result<(), Halt> {
        self.plain().apply_tree(edit, tree, budget)
    }
}
