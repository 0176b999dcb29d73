//! The recursion that works out results, which is where HashLife spends its time.
//!
//! Done one node at a time, nearly all of that time is spent waiting for one cache miss after
//! another. So the unknown nodes of a level go through each stage of the recursion together.

use super::leaves::Centres;
use super::near::{NODE, near_key};
use super::parts::{fourths, middle, ninths, straddling_of};
use super::scratch::Stack;
use super::step::Step;
use super::worker::{Stop, Worker};
use crate::base::bits::indices_of_true;
use crate::base::memory::prefetch;
use crate::cells::quadtree::{Branch, Interned, LEAF_LEVEL, NodeId, Quarters};

/// A list this short is not worth splitting between two threads.
const FEWEST_SPLIT: usize = 8;
/// A few microseconds, in which a low node's owner has often finished. Helping at once takes its cache
/// lines away, and measured 5 to 10% slower.
const SPINS_BEFORE_HELPING: usize = 128;

impl Worker<'_, '_> {
    /// Finds the `centres` of `nodes`. If it is stopped, the nodes are pinned.
    #[inline(always)]
    pub fn find_centres(
        &mut self,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
        stack: Stack,
    ) -> Result<(), Stop> {
        if step.is_whole() {
            self.find_results(nodes, step, centres, stack)
        } else {
            self.find_short_results(nodes, step, centres, stack)
        }
        .inspect_err(|_| self.pinned.extend(nodes))
    }

    /// Where the results of this step are kept.
    #[inline(always)]
    fn table(&self, step: Step) -> &[Branch] {
        if step.is_whole() {
            self.life.tree.branches.items()
        } else {
            self.life.short_results.items()
        }
    }

    #[inline(never)]
    fn find_short_results(
        &mut self,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
        mut stack: Stack,
    ) -> Result<(), Stop> {
        if step.generations == 0 {
            let families = stack.list(nodes.iter().map(|&node| self.life.tree.children(node)));
            return self.find_middles(families, step.level, centres, stack);
        }
        let entries = stack.take(nodes.len());
        let keys = nodes.iter().map(|&node| near_key(node, step.generations));
        self.intern_near(stack.rest().list(keys), entries)?;
        self.find_results(entries, step, centres, stack)
    }

    /// Finds the `results` of `entries` of the step's table.
    fn find_results(
        &mut self,
        entries: &[NodeId],
        step: Step,
        results: &mut [NodeId],
        mut stack: Stack,
    ) -> Result<(), Stop> {
        let table = self.table(step);
        let (unknown, mut len) = (stack.take(entries.len()), 0);
        for (results, entries) in results.chunks_mut(64).zip(entries.chunks(64)) {
            let is_unknown = |(result, entry): (&mut NodeId, &NodeId)| {
                *result = table[entry.0 as usize].result();
                !result.is_known()
            };
            for place in indices_of_true(results.iter_mut().zip(entries).map(is_unknown)) {
                unknown[len] = entries[place];
                len += 1;
            }
        }
        let first_young = self.life.first_young;
        if first_young != NodeId::EMPTY && step.is_whole() {
            let is_due =
                |&entry: &NodeId| (entry < first_young) & table[entry.0 as usize].is_unnoted();
            for entries in entries.chunks(64) {
                for place in indices_of_true(entries.iter().map(is_due)) {
                    table[entries[place].0 as usize].note_use();
                }
            }
        }
        if len > 0 {
            self.work_out_all(&mut unknown[..len], step, stack)?;
            let table = self.table(step);
            for (result, &entry) in results.iter_mut().zip(entries) {
                *result = table[entry.0 as usize].result();
            }
        }
        Ok(())
    }

    /// Works out the `unknown` entries that it can claim, and then helps with the others.
    #[inline(always)]
    fn work_out_all(
        &mut self,
        unknown: &mut [NodeId],
        step: Step,
        mut stack: Stack,
    ) -> Result<(), Stop> {
        let sharing = self.sharing;
        if sharing.thread != 0 {
            // Threads that start far apart seldom need each other's nodes.
            unknown.rotate_left(unknown.len() / sharing.count * sharing.thread);
        }
        let batch = stack.take(self.batch_size.min(unknown.len()));
        let (mut rest, mut is_contested) = (&*unknown, false);
        while !rest.is_empty() {
            // Half is left for a thread that has nothing of its own to do.
            let offered = if self.is_anyone_idle() {
                unknown.len().div_ceil(2).max(FEWEST_SPLIT)
            } else {
                usize::MAX
            };
            let (table, mut len, mut seen) = (self.table(step), 0, 0);
            for &entry in rest.iter().take(offered) {
                // A claim also keeps a node that comes up twice out of the batch the second time.
                batch[len] = entry;
                len += usize::from(table[entry.0 as usize].claim(sharing));
                seen += 1;
                if len == batch.len() {
                    break;
                }
            }
            (rest, is_contested) = (&rest[seen..], is_contested || len < seen);
            if len > 0 {
                let was_idle = self.set_idle(false);
                self.work_out_claimed(&batch[..len], step, stack.rest())?;
                self.set_idle(was_idle);
            }
        }
        if is_contested && !sharing.is_alone() {
            self.help_with(unknown, step, stack)?;
        }
        Ok(())
    }

    /// Works on those of `entries` that other threads have claimed and not finished.
    #[inline(never)]
    fn help_with(
        &mut self,
        mut entries: &mut [NodeId],
        step: Step,
        mut stack: Stack,
    ) -> Result<(), Stop> {
        loop {
            let table = self.table(step);
            let is_unfinished = |entry: NodeId| !table[entry.0 as usize].result().is_known();
            entries = retain(entries, is_unfinished);
            let Some(&last) = entries.last() else {
                return Ok(());
            };
            for _ in (0..SPINS_BEFORE_HELPING).take_while(|_| is_unfinished(last)) {
                std::hint::spin_loop();
            }
            let (len, mut previous) = (entries.len().min(self.batch_size), NodeId::EMPTY);
            entries[..len].sort_unstable();
            let batch = retain(&mut entries[..len], |entry| {
                std::mem::replace(&mut previous, entry) != entry && is_unfinished(entry)
            });
            if !batch.is_empty() {
                let was_idle = self.set_idle(true);
                self.work_out(batch, step, stack.rest())?;
                self.set_idle(was_idle);
            }
        }
    }

    /// Pays for a batch and works it out, or else gives up the claims on it.
    #[inline(always)]
    fn work_out_claimed(&mut self, batch: &[NodeId], step: Step, stack: Stack) -> Result<(), Stop> {
        let paid = self.pay(batch.len());
        let outcome = (paid.map_err(Stop::from)).and_then(|()| self.work_out(batch, step, stack));
        if outcome.is_err() {
            let (table, sharing) = (self.table(step), self.sharing);
            let released = (batch.iter()).filter(|entry| table[entry.0 as usize].release(sharing));
            let unfinished = released.count();
            self.refund(if paid.is_ok() { unfinished } else { 0 });
        }
        outcome
    }

    /// Works out the results of a batch of entries, and writes them down.
    fn work_out(&mut self, batch: &[NodeId], step: Step, mut stack: Stack) -> Result<(), Stop> {
        self.poll_before(batch.len())?;
        let (table, tree) = (self.table(step), &self.life.tree);
        let keys = batch.iter().map(|entry| table[entry.0 as usize].key());
        let families = if step.is_whole() {
            stack.list(keys)
        } else {
            stack.list(keys.map(|key| tree.children(key[NODE])))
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
        mut stack: Stack,
    ) -> Result<(), Stop> {
        let (branches, len, [first, second]) = (
            self.life.tree.branches.items(),
            families.len(),
            step.halves(),
        );
        for child in families.as_flattened() {
            prefetch(branches.as_ptr().wrapping_add(child.0 as usize));
        }

        // Nine overlapping parts of each node go through the first half of the time.
        let halfway = stack.take(9 * len);
        let joined = &mut halfway[..5 * len];
        let keys = &mut stack.rest();
        let keys = keys.take(20 * len).as_chunks_mut().0;
        for (keys, &family) in keys.as_chunks_mut().0.iter_mut().zip(families) {
            *keys = straddling_of(family, |child| branches[child.0 as usize].key());
        }
        self.join_all(keys, joined)?;
        let parts = families.iter().zip(joined.as_chunks().0);
        let nine = stack
            .list(parts.map(|(&family, &joined)| ninths(family, joined)))
            .as_flattened();
        self.find_centres(nine, first, halfway, stack.rest())?;

        self.finish_branches(halfway.as_chunks().0, second, centres, stack)
            .inspect_err(|_| self.pinned.extend(nine))
    }

    /// Takes branches from `halfway`, the centres of their nine parts, through the second `step`.
    #[inline(always)]
    fn finish_branches(
        &mut self,
        halfway: &[[NodeId; 9]],
        step: Step,
        centres: &mut [NodeId],
        mut stack: Stack,
    ) -> Result<(), Stop> {
        // Four squares made of those centres go through the second half of the time.
        let (four, quarters) = (stack.take(4 * halfway.len()), stack.take(4 * halfway.len()));
        let mut passing = stack.rest();
        let keys = passing.take(16 * halfway.len()).as_chunks_mut().0;
        for (keys, &nine) in keys.as_chunks_mut().0.iter_mut().zip(halfway) {
            *keys = fourths(nine);
        }
        if step.generations == 0 {
            self.find_middles(keys, step.level, quarters, passing)?;
            return self.join_all(quarters.as_chunks().0, centres);
        }
        self.join_all(keys, four)?;
        self.find_centres(four, step, quarters, stack)?;
        let joined = self.join_all(quarters.as_chunks().0, centres);
        joined.inspect_err(|_| self.pinned.extend(&*four))
    }

    /// Finds the present `centres` of the squares of this `level` that `families` make.
    #[inline(never)]
    fn find_middles(
        &mut self,
        families: &[Quarters],
        level: u32,
        centres: &mut [NodeId],
        mut stack: Stack,
    ) -> Result<(), Stop> {
        if level == LEAF_LEVEL + 1 {
            let size = self.batch_size;
            let mut batches = families.chunks(size).zip(centres.chunks_mut(size));
            return batches
                .try_for_each(|(families, centres)| self.step_leaves(families, 0, centres));
        }
        let tree = &self.life.tree;
        let keys = stack.list(families.iter().map(|&family| middle(tree, family)));
        self.join_all(keys, centres)
    }

    /// Finds the `centres` of a batch of families of leaves, after up to 8 generations.
    #[inline(never)]
    fn step_leaves(
        &mut self,
        families: &[Quarters],
        generations: u64,
        centres: &mut [NodeId],
    ) -> Result<(), Stop> {
        let leaves = self.life.tree.leaves.items();
        let room = std::mem::take(&mut self.cells);
        let (stepped, cells) = room.split_at_mut(families.len());
        for (cells, leaf) in cells.iter_mut().zip(families.as_flattened()) {
            *cells = leaves[leaf.index()].key();
        }
        self.life.kernel.run(Centres {
            families: cells.as_chunks().0,
            generations,
            centres: stepped,
        });
        let outcome = self.intern_leaves(stepped, centres);
        self.cells = room;
        outcome
    }
}

/// Moves the `wanted` entries to the front, and gives those.
#[inline(always)]
fn retain(entries: &mut [NodeId], mut wanted: impl FnMut(NodeId) -> bool) -> &mut [NodeId] {
    let mut len = 0;
    for place in 0..entries.len() {
        entries[len] = entries[place];
        len += usize::from(wanted(entries[len]));
    }
    &mut entries[..len]
}
