//! The HashLife algorithm: the centre of a node, some generations later.
//!
//! ```text
//! a b c d      A node has 4×4 grandchildren. Every 2×2 group of them is one of its nine
//! e f g h      overlapping *ninths*: abef, bcfg, cdgh, efij and so on. Four are the node's own
//! i j k l      children, and the other five straddle them.
//! m n o p
//! ```
//!
//! 1. Advance the nine ninths by the first half of the generations. Their centres form a 3×3 array.
//! 2. Every 2×2 group in that array is one of four *fourths*. Advance them by the remaining generations.
//! 3. Join the four centres, which cover fgjk, and memoise that node as the result.
//!
//! A node whose children are leaves goes to the kernel instead.
//!
//! Done one node at a time, nearly all the time would go into waiting for one cache miss after another.
//! So the nodes of a level whose results are unknown go through each stage together, as a batch. An
//! *entry* is the id under which a result is memoised: the branch itself, or a short result's key.

use super::claims::{Claimant, retain};
use super::leaves::LeafCentres;
use super::scratch::ScratchStack;
use super::state::{SHORT_KEY_NODE, short_key};
use super::worker::{RoundEnd, TreeWorker};
use crate::base::bits::indices_of_true;
use crate::base::memory::prefetch;
use crate::cells::quadtree::{Branch, Interned, LEAF_LEVEL, NodeId, Quadtree, Quarters, map4};

/// A request to advance nodes of one `level` to their centres. `generations` is at most a quarter
/// of their side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub level: u32,
    pub generations: u64,
}

impl Step {
    /// The step for the ninths, and then the step for the fourths. The second has no generations if
    /// the first can cover them all.
    #[inline(always)]
    pub fn halves(self) -> [Step; 2] {
        let level = self.level - 1;
        let half = 1_u64.checked_shl(level - 2).unwrap_or(u64::MAX);
        let first = self.generations.min(half);
        let step = |generations| Step { level, generations };
        [step(first), step(self.generations - first)]
    }

    /// Whether the step is a full quarter of the side, so that it gives a branch's own result and
    /// not a short one.
    #[inline(always)]
    pub fn is_full_length(self) -> bool {
        1_u64.checked_shl(self.level - 2) == Some(self.generations)
    }
}

/// The families of the five squares that straddle a node's children: north, west, middle, east
/// and south.
#[inline(always)]
pub(crate) fn straddling(tree: &Quadtree, family: Quarters) -> [Quarters; 5] {
    straddling_in(tree.branches.items(), family)
}

/// [`straddling`], given the list of branches. It loads only the grandchildren that it needs, since
/// the compiler removes no atomic load.
#[inline(always)]
fn straddling_in(branches: &[Branch], family: Quarters) -> [Quarters; 5] {
    let [nw, ne, sw, se] = map4(family, |child| &branches[child.0 as usize]);
    // The letters are those of the module's diagram.
    let (f, g, j, k) = (nw.child(3), ne.child(2), sw.child(1), se.child(0));
    [
        [nw.child(1), ne.child(0), f, g],
        [nw.child(2), f, sw.child(0), j],
        [f, g, j, k],
        [g, ne.child(3), k, se.child(1)],
        [j, k, sw.child(3), se.child(2)],
    ]
}

/// The family of the square at the centre of `family`.
#[inline(always)]
fn middle_family(tree: &Quadtree, family: Quarters) -> Quarters {
    map4([0, 1, 2, 3], |place: usize| {
        tree.branches.get(family[place].0 as usize).child(3 - place)
    })
}

/// The nine overlapping squares of half a node's side, in reading order.
#[inline(always)]
pub(crate) fn ninths(
    [nw, ne, sw, se]: Quarters,
    [north, west, middle, east, south]: [NodeId; 5],
) -> [NodeId; 9] {
    [nw, north, ne, west, middle, east, sw, south, se]
}

/// The families of the four overlapping 2×2 squares in a 3×3 array of nodes.
#[inline(always)]
pub(crate) fn fourths([a, b, c, d, e, f, g, h, i]: [NodeId; 9]) -> [Quarters; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}

impl TreeWorker<'_, '_> {
    /// Finds the `centres` of `nodes` after `step`. If the round ends first, the nodes are pinned.
    #[inline(always)]
    pub fn find_centres(
        &mut self,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
        stack: ScratchStack,
    ) -> Result<(), RoundEnd> {
        if step.is_full_length() {
            self.find_results(nodes, step, centres, stack)
        } else {
            self.find_short_results(nodes, step, centres, stack)
        }
        .inspect_err(|_| self.pinned.extend_from_slice(nodes))
    }

    /// The entries that memoise the results of `step`.
    #[inline(always)]
    fn table(&self, step: Step) -> &[Branch] {
        if step.is_full_length() {
            self.life.tree.branches.items()
        } else {
            self.life.short_results.items()
        }
    }

    /// [`TreeWorker::find_centres`] for a step of less than full length.
    #[inline(never)]
    fn find_short_results(
        &mut self,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
        mut stack: ScratchStack,
    ) -> Result<(), RoundEnd> {
        if step.generations == 0 {
            let families = stack.list(nodes.iter().map(|&node| self.life.tree.children(node)));
            return self.find_middles(families, step.level, centres, stack);
        }
        let entries = stack.take(nodes.len());
        let keys = nodes.iter().map(|&node| short_key(node, step.generations));
        self.intern_short_keys(stack.rest().list(keys), entries)?;
        self.find_results(entries, step, centres, stack)
    }

    /// Looks up the `results` of `entries`, flags old ones as reused, and computes the unknown
    /// ones.
    fn find_results(
        &mut self,
        entries: &[NodeId],
        step: Step,
        results: &mut [NodeId],
        mut stack: ScratchStack,
    ) -> Result<(), RoundEnd> {
        let table = self.table(step);
        let (unknown, places) = (stack.take(entries.len()), stack.take(entries.len()));
        let (mut start, mut len) = (0, 0);
        while start < entries.len() {
            let group = start..entries.len().min(start + 64);
            let is_unknown = |(result, entry): (&mut NodeId, &NodeId)| {
                *result = table[entry.0 as usize].result();
                !result.is_known()
            };
            let pairs = results[group.clone()]
                .iter_mut()
                .zip(&entries[group.clone()]);
            for offset in indices_of_true(pairs.map(is_unknown)) {
                let place = start + offset;
                (unknown[len], places[len].0) = (entries[place], place as u32);
                len += 1;
            }
            start = group.end;
        }
        let first_young = self.life.first_young;
        if first_young != NodeId::EMPTY && step.is_full_length() {
            let needs_flag = |&entry: &NodeId| {
                (entry < first_young) & table[entry.0 as usize].is_known_and_not_reused()
            };
            for entries in entries.chunks(64) {
                for place in indices_of_true(entries.iter().map(needs_flag)) {
                    table[entries[place].0 as usize].mark_reused();
                }
            }
        }
        if len > 0 {
            let batch = stack.take(self.batch_size.min(len));
            let mut level = LevelWorker {
                worker: self,
                step,
                stack,
            };
            level.compute_all(&mut unknown[..len], batch)?;
            let table = self.table(step);
            for place in &places[..len] {
                results[place.0 as usize] = table[entries[place.0 as usize].0 as usize].result();
            }
        }
        Ok(())
    }

    /// Computes the results of a batch of entries, and memoises them.
    fn compute(
        &mut self,
        batch: &[NodeId],
        step: Step,
        mut stack: ScratchStack,
    ) -> Result<(), RoundEnd> {
        self.poll_before(batch.len())?;
        let (table, tree) = (self.table(step), &self.life.tree);
        let keys = batch.iter().map(|entry| table[entry.0 as usize].key());
        let families = if step.is_full_length() {
            stack.list(keys)
        } else {
            stack.list(keys.map(|key| tree.children(key[SHORT_KEY_NODE])))
        };
        let results = stack.take(batch.len());
        if step.level == LEAF_LEVEL + 1 {
            self.step_leaves(families, step.generations, results)?;
        } else {
            self.step_branches(families, step, results, stack)?;
        }
        let table = self.table(step);
        for (entry, &result) in batch.iter().zip(&*results) {
            table[entry.0 as usize].set_result(result);
        }
        Ok(())
    }

    /// Finds the `centres` of families of branches, after at least one generation.
    #[inline(always)]
    fn step_branches(
        &mut self,
        families: &[Quarters],
        step: Step,
        centres: &mut [NodeId],
        mut stack: ScratchStack,
    ) -> Result<(), RoundEnd> {
        let (branches, len, [first, second]) = (
            self.life.tree.branches.items(),
            families.len(),
            step.halves(),
        );
        for child in families.as_flattened() {
            prefetch(branches.as_ptr().wrapping_add(child.0 as usize));
        }

        // Stage 1: advance the ninths of each node.
        let halfway = stack.take(9 * len);
        let joined = &mut halfway[..5 * len];
        let keys = &mut stack.rest();
        let keys = keys.take(20 * len).as_chunks_mut().0;
        for (keys, &family) in keys.as_chunks_mut().0.iter_mut().zip(families) {
            *keys = straddling_in(branches, family);
        }
        self.join_all(keys, joined)?;
        let parts = families.iter().zip(joined.as_chunks().0);
        let nine = stack
            .list(parts.map(|(&family, &joined)| ninths(family, joined)))
            .as_flattened();
        self.find_centres(nine, first, halfway, stack.rest())?;

        self.finish_branches(halfway.as_chunks().0, second, centres, stack)
            .inspect_err(|_| self.pinned.extend_from_slice(nine))
    }

    /// Stages 2 and 3: from `halfway`, the centres of each node's ninths, advances the fourths by
    /// `step` and joins their centres.
    #[inline(always)]
    fn finish_branches(
        &mut self,
        halfway: &[[NodeId; 9]],
        step: Step,
        centres: &mut [NodeId],
        mut stack: ScratchStack,
    ) -> Result<(), RoundEnd> {
        let (four, quarters) = (stack.take(4 * halfway.len()), stack.take(4 * halfway.len()));
        let mut temporary = stack.rest();
        let keys = temporary.take(16 * halfway.len()).as_chunks_mut().0;
        for (keys, &nine) in keys.as_chunks_mut().0.iter_mut().zip(halfway) {
            *keys = fourths(nine);
        }
        if step.generations == 0 {
            self.find_middles(keys, step.level, quarters, temporary)?;
            return self.join_all(quarters.as_chunks().0, centres);
        }
        self.join_all(keys, four)?;
        self.find_centres(four, step, quarters, stack)?;
        let joined = self.join_all(quarters.as_chunks().0, centres);
        joined.inspect_err(|_| self.pinned.extend_from_slice(four))
    }

    /// Finds the `centres`, after no generations, of the squares of this `level` that `families`
    /// make.
    #[inline(never)]
    fn find_middles(
        &mut self,
        families: &[Quarters],
        level: u32,
        centres: &mut [NodeId],
        mut stack: ScratchStack,
    ) -> Result<(), RoundEnd> {
        if level == LEAF_LEVEL + 1 {
            let size = self.batch_size;
            let mut batches = families.chunks(size).zip(centres.chunks_mut(size));
            return batches
                .try_for_each(|(families, centres)| self.step_leaves(families, 0, centres));
        }
        let tree = &self.life.tree;
        let keys = stack.list(families.iter().map(|&family| middle_family(tree, family)));
        self.join_all(keys, centres)
    }

    /// Finds the `centres` of a batch of families of leaves, after up to 8 generations.
    #[inline(never)]
    fn step_leaves(
        &mut self,
        families: &[Quarters],
        generations: u64,
        centres: &mut [NodeId],
    ) -> Result<(), RoundEnd> {
        let leaves = self.life.tree.leaves.items();
        let buffer = std::mem::take(&mut self.cells);
        let (stepped, cells) = buffer.split_at_mut(families.len());
        for (cells, leaf) in cells.iter_mut().zip(families.as_flattened()) {
            *cells = leaves[leaf.index()].key();
        }
        self.life.kernel.run(LeafCentres {
            families: cells.as_chunks().0,
            generations,
            centres: stepped,
        });
        let outcome = self.intern_leaves(stepped, centres);
        self.cells = buffer;
        outcome
    }
}

/// A worker, while it computes the results of one step.
struct LevelWorker<'c, 'a, 'b> {
    worker: &'c mut TreeWorker<'a, 'b>,
    step: Step,
    stack: ScratchStack<'c>,
}

impl<'a, 'b> Claimant<'a, 'b> for LevelWorker<'_, 'a, 'b> {
    type Entry = NodeId;

    const MIN_CLAIMED_AT_ONCE: usize = 8;

    #[inline(always)]
    fn worker(&mut self) -> &mut TreeWorker<'a, 'b> {
        self.worker
    }

    #[inline(always)]
    fn claimer(&self) -> impl Fn(NodeId) -> bool {
        let (table, sharing) = (self.worker.table(self.step), self.worker.sharing);
        move |entry| table[entry.0 as usize].claim(sharing)
    }

    #[inline(always)]
    fn is_known(&self, entry: NodeId) -> bool {
        self.worker.table(self.step)[entry.0 as usize]
            .result()
            .is_known()
    }

    #[inline(always)]
    fn compute_claimed(&mut self, batch: &[NodeId]) -> Result<(), RoundEnd> {
        let (worker, step) = (&mut *self.worker, self.step);
        let paid = worker.charge(batch.len());
        let outcome = (paid.map_err(RoundEnd::from))
            .and_then(|()| worker.compute(batch, step, self.stack.rest()));
        if outcome.is_err() {
            let (table, sharing) = (worker.table(step), worker.sharing);
            let released = (batch.iter()).filter(|entry| table[entry.0 as usize].release(sharing));
            let unfinished = released.count();
            worker.refund(if paid.is_ok() { unfinished } else { 0 });
        }
        outcome
    }

    fn help(&mut self, batch: &mut [NodeId]) -> Result<(), RoundEnd> {
        let mut previous = NodeId::EMPTY;
        batch.sort_unstable();
        let distinct = retain(batch, |entry| {
            std::mem::replace(&mut previous, entry) != entry
        });
        self.worker.compute(distinct, self.step, self.stack.rest())
    }
}
