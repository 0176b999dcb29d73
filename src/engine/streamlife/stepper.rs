//! StreamLife as an engine: one jump, garbage collection, and the rest of the [`Stepper`] contract.

use std::sync::{Mutex, PoisonError};

use super::caches::LayerCaches;
use super::recursion::{JumpRecord, Layered, PinnedSquare};
use super::results::{EMPTY, Layers, is_known, map_layers};
use crate::base::budget::{Budget, Halt};
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::{Keep, NodeId, Quadtree, TreeOwner, combine};
use crate::cells::{CellSink, Cells};
use crate::engine::contract::{Stepper, Stride};
use crate::engine::hashlife::{
    HashLife, Interruption, JumpAttempt, JumpLengths, Jumper, Step, advance_by_one_jump,
};
use crate::{FxHashMap, Result, Rule};

/// StreamLife counts as useful if it skips at least one new square in this many. On patterns where
/// it beats HashLife, it skips about one in ten.
const MAX_SQUARES_PER_SKIP: u64 = 1000;

/// A [`HashLife`] whose pattern is also kept in two layers.
#[derive(Clone, Debug)]
pub(crate) struct StreamLife {
    life: HashLife,
    /// The pattern's layers, which have the root's level. `None` until the first jump after an
    /// edit.
    layers: Option<Layers>,
    caches: LayerCaches,
    jumps: JumpLengths,
    last_jump: JumpRecord,
}

impl StreamLife {
    pub fn new(life: HashLife) -> StreamLife {
        StreamLife {
            life,
            layers: None,
            caches: LayerCaches::default(),
            jumps: JumpLengths::default(),
            last_jump: JumpRecord::default(),
        }
    }

    /// The same pattern as a plain HashLife, which keeps the results of single layers.
    pub fn into_hashlife(self) -> HashLife {
        self.life
    }

    /// Whether the last jump skipped enough squares, or did too little work to tell. If not,
    /// HashLife is faster.
    pub fn is_skipping(&self) -> bool {
        self.last_jump.skips >= self.last_jump.squares / MAX_SQUARES_PER_SKIP
    }

    /// Returns the underlying HashLife, after dropping everything else that holds node ids, since
    /// HashLife may renumber the nodes.
    fn discard_layers(&mut self) -> &mut HashLife {
        (self.layers, self.caches, self.jumps) = Default::default();
        &mut self.life
    }
}

impl Jumper for StreamLife {
    fn jump_lengths(&mut self) -> &mut JumpLengths {
        &mut self.jumps
    }

    fn start_jump(&mut self) {
        self.last_jump = JumpRecord::default();
    }

    fn try_jump(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Interruption> {
        let (root, level) = (self.life.tree.root(), self.life.level_for(generations));
        let layers = self.layers.unwrap_or([root.node, NodeId::EMPTY]);
        let mut recursion = Layered {
            caches: &mut self.caches,
            // Each square in progress pins two dozen nodes, so a small cap needs small batches.
            max_squares: budget.memory >> 18,
            record: Mutex::new(&mut self.last_jump),
        };
        let (mut layers, union) = self.life.attempt(budget, |attempt| {
            let square = map_layers(layers, |layer| {
                attempt.tree().widened(layer, root.level..level)
            });
            let (step, mut centre) = (Step { level, generations }, EMPTY);
            attempt.find_centres(&mut recursion, &square, step, &mut centre)?;
            let (held, cache) = (recursion.caches.memory(), &mut FxHashMap::default());
            let union = combine(
                &mut Merging { attempt, held },
                Edit::Add,
                centre,
                level - 1,
                cache,
            );
            let record = recursion
                .record
                .get_mut()
                .unwrap_or_else(PoisonError::into_inner);
            record.pinned = vec![PinnedSquare {
                square,
                step,
                result: centre,
            }];
            Ok((centre, union?))
        })?;
        let tree = &mut self.life.tree;
        tree.replace_root(union, level - 1);
        for _ in tree.root().level..level - 1 {
            layers = map_layers(layers, |layer| tree.centre(layer));
        }
        if self.layers.replace(layers).is_none() {
            // Nothing can be skipped before the first split, so this jump's counts would mislead.
            self.last_jump = JumpRecord::default();
        }
        Ok(())
    }

    /// Of the layered results, this keeps only those of the squares that the last try held.
    fn collect_for_retry(
        &mut self,
        mut pinned: Vec<NodeId>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let squares = std::mem::take(&mut self.last_jump.pinned);
        pinned.extend_from_slice(&self.layers.unwrap_or(EMPTY));
        for PinnedSquare { square, result, .. } in &squares {
            pinned.extend_from_slice(square);
            if is_known(*result) {
                pinned.extend_from_slice(result);
            }
        }
        let marks = self.life.collect(pinned, Keep::UsefulResults, budget)?;
        let renumber = |layers: Layers| map_layers(layers, |layer| marks.renumber(layer));
        self.layers = self.layers.map(renumber);
        self.caches.results = Default::default();
        self.caches.flows = (self.caches.flows).renumbered(&marks, self.life.tree.branches.len());
        for PinnedSquare {
            square,
            step,
            result,
        } in squares
        {
            if is_known(result) && square != EMPTY {
                self.caches.insert(renumber(square), step, renumber(result));
            }
        }
        Ok(())
    }
}

/// An attempt while it merges the layers, with caches of `held` bytes beside it.
struct Merging<'c, 'a, 'b> {
    attempt: &'c mut JumpAttempt<'a, 'b>,
    held: usize,
}

impl TreeOwner for Merging<'_, '_, '_> {
    fn tree(&mut self) -> &mut Quadtree {
        self.attempt.tree()
    }

    fn poll(&mut self, cache_bytes: usize) -> Result<(), Halt> {
        self.attempt.set_extra_bytes(self.held + cache_bytes)?;
        self.attempt.charge(1)
    }
}

impl Stepper for StreamLife {
    fn cells(&self) -> &dyn Cells {
        self.life.cells()
    }

    fn memory(&self) -> usize {
        self.life.memory() + self.caches.memory()
    }

    fn trim_to(&mut self, memory: usize) {
        if self.memory() > memory {
            self.discard_layers().trim_to(memory);
        }
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.discard_layers().set_rule(rule)
    }

    fn advance(&mut self, max_generations: u64, budget: &mut Budget) -> Result<Stride, Halt> {
        match advance_by_one_jump(self, max_generations, budget) {
            // Plain HashLife may still fit, since one layer takes less memory than two.
            Err(Halt::OutOfMemory(_)) => self.discard_layers().advance(max_generations, budget),
            outcome => outcome,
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
        self.discard_layers().apply_blocks(edit, blocks, budget)
    }

    fn apply_tree(&mut self, edit: Edit, tree: &Quadtree, budget: &mut Budget) -> Result<(), Halt> {
        self.discard_layers().apply_tree(edit, tree, budget)
    }
}
