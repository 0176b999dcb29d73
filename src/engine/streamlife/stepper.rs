//! StreamLife under the engines' contract.

use super::attempt::{Knowledge, LayeredAttempt, Record};
use super::layers::{EMPTY, Layers, UNKNOWN};
use super::scratch::{BottomScratch, LARGEST_BATCH};
use crate::base::budget::{Budget, Halt};
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::{Keep, NodeId, Quadtree};
use crate::cells::{CellSink, Cells};
use crate::engine::contract::{Stepper, Stride};
use crate::engine::hashlife::{HashLife, Interruption, JumpLengths, Step};
use crate::{FxHashMap, Result, Rule};

/// A jump that needs more than this forgets what it has learnt too fast, and should be shorter.
const MOST_COLLECTIONS: u32 = 256;
/// Where StreamLife pays, about one new square in ten is skipped.
const MOST_SQUARES_PER_SKIP: u64 = 1000;

/// A [`HashLife`] whose pattern is also kept in two layers.
#[derive(Clone, Debug)]
pub(crate) struct StreamLife {
    life: HashLife,
    /// Of the root's level, if the pattern has been split since it was last changed.
    layers: Option<Layers>,
    known: Knowledge,
    jumps: JumpLengths,
    last_jump: Record,
}

impl StreamLife {
    pub fn new(life: HashLife) -> StreamLife {
        StreamLife {
            life,
            layers: None,
            known: Knowledge::default(),
            jumps: JumpLengths::default(),
            last_jump: Record::default(),
        }
    }

    /// The same pattern, with all the results that HashLife knew or can use.
    pub fn into_hashlife(self) -> HashLife {
        self.life
    }

    /// Whether the last jump had streams to skip, or too little work to tell. If not, HashLife is faster.
    pub fn is_skipping(&self) -> bool {
        self.last_jump.skips >= self.last_jump.squares / MOST_SQUARES_PER_SKIP
    }

    /// Forgets all that names a node, since HashLife may renumber them.
    fn plain(&mut self) -> &mut HashLife {
        (self.layers, self.known, self.jumps) = Default::default();
        &mut self.life
    }

    /// Advances by exactly `generations`, or not at all. The work is taken off the budget.
    fn jump(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Halt> {
        self.last_jump = Record::default();
        for collections in 0..MOST_COLLECTIONS {
            match self.try_jump(generations, budget) {
                Ok(()) => return Ok(()),
                Err(Interruption {
                    halt: Halt::OutOfMemory(_),
                    pinned,
                    got_further,
                }) if got_further || self.last_jump.got_further || collections == 0 => {
                    self.collect(pinned, budget)?;
                    // With less room than this, nearly all the time would go into collecting.
                    budget.check_memory(self.memory() + self.memory() / 8)?;
                }
                Err(interruption) => return Err(interruption.halt),
            }
        }
        Err(budget.out_of_memory())
    }

    fn try_jump(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Interruption> {
        let (root, level) = (self.life.tree.root(), self.life.level_for(generations));
        let layers = self.layers.unwrap_or([root.node, NodeId::EMPTY]);
        let (kernel, step) = (&self.life.kernel.clone(), Step { level, generations });
        let (known, record) = (&mut self.known, &mut self.last_jump);
        // Each square in hand pins two dozen nodes, which a small cap has no room for.
        let batch_size = (budget.memory >> 18).clamp(1, LARGEST_BATCH);
        let (mut layers, whole) = self.life.attempt(budget, |plain| {
            let square = layers.map(|layer| plain.tree().widened(layer, root.level..level));
            (record.pinned, record.got_further) = (vec![(square, step)], false);
            let mut attempt = LayeredAttempt {
                plain,
                known,
                kernel,
                batch_size,
                record,
                bottom: BottomScratch::NEW,
            };
            let centre = attempt.centre_after(square, step)?;
            let whole = attempt.union(centre, level - 1, &mut FxHashMap::default())?;
            Ok((centre, whole))
        })?;
        let tree = &mut self.life.tree;
        tree.replace_root(whole, level - 1);
        for _ in tree.root().level..level - 1 {
            layers = layers.map(|layer| tree.centre(layer));
        }
        if self.layers.replace(layers).is_none() {
            // Nothing can be skipped before the first split.
            self.last_jump = Record::default();
        }
        Ok(())
    }

    /// Collects garbage. Of the results of squares, only those that the last try held stay.
    fn collect(&mut self, mut pinned: Vec<NodeId>, budget: &mut Budget) -> Result<(), Halt> {
        let mut kept = Vec::new();
        pinned.extend(self.layers.unwrap_or(EMPTY));
        for (square, step) in std::mem::take(&mut self.last_jump.pinned) {
            pinned.extend(square);
            let result = self.known.results.get(square, step);
            if result != UNKNOWN && square != EMPTY {
                pinned.extend(result);
                kept.push((square, step, result));
            }
        }
        let marks = self.life.collect(pinned, Keep::ManyResults, budget)?;
        let renumber = |layers: Layers| layers.map(|layer| marks.renumber(layer));
        self.layers = self.layers.map(renumber);
        let Knowledge { flows, results } = &mut self.known;
        (*results, *flows) = (Default::default(), flows.renumbered(&marks)?);
        for (square, step, result) in kept {
            if results.get(renumber(square), step) == UNKNOWN {
                results.insert(renumber(square), step, renumber(result), |_| Ok(()))?;
            }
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
