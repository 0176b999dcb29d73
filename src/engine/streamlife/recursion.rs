//! HashLife's recursion on two layers at once, in batches, and the survey that finds out which
//! squares can be skipped.

use std::sync::{Mutex, PoisonError};

use super::caches::LayerCaches;
use super::flow::{Flow, Headings};
use super::history::{BOTTOM_LEVEL, BranchMotion, step_cells};
use super::results::{BLANK_ENTRY, EMPTY, Entry, Layers, MAX_BATCH, is_known, layer_of};
use super::scratch::{BottomScratch, LevelScratch, Stages};
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{LEAF_LEVEL, Leaf, NodeId, Quadtree};
use crate::engine::hashlife::{
    Claimant, Recursion, RoundEnd, ScratchStack, Step, TreeWorker, fourths, ninths, straddling,
};

/// The work charged for a square that is not skipped, in units of one HashLife result. Measured on
/// the demonoid, the linear propagator, the camelship and pi.
const WORK_PER_SQUARE: usize = 3;

/// A square that the recursion held when it was stopped.
#[derive(Clone, Copy, Debug)]
pub(super) struct PinnedSquare {
    pub square: Layers,
    pub step: Step,
    /// May be a placeholder.
    pub result: Layers,
}

/// What the tries at one jump have done so far.
#[derive(Clone, Debug, Default)]
pub(super) struct JumpRecord {
    /// The squares that the last round held when it ended.
    pub pinned: Vec<PinnedSquare>,
    /// The number of squares computed in all the tries.
    pub squares: u64,
    /// How many of those squares had live cells in both layers, and were skipped.
    pub skips: u64,
}

/// StreamLife's recursion. Its nodes are the two layers of one square.
pub(super) struct Layered<'a> {
    pub caches: &'a mut LayerCaches,
    /// The most squares for all the threads together to compute at one level.
    pub max_squares: usize,
    /// Each thread adds its own record at the end of a round.
    pub record: Mutex<&'a mut JumpRecord>,
}

impl Recursion for Layered<'_> {
    fn run(
        &self,
        plain: &mut TreeWorker,
        layers: &[NodeId],
        step: Step,
        centre: &mut [NodeId],
        stack: ScratchStack,
    ) -> Result<(), RoundEnd> {
        let mut worker = LayeredWorker {
            batch_size: (self.max_squares / plain.sharing.count).clamp(1, MAX_BATCH),
            plain,
            stack,
            caches: self.caches,
            record: JumpRecord::default(),
            bottom: BottomScratch::NEW,
        };
        let scratch = &mut vec![LevelScratch::new(); (BOTTOM_LEVEL..=step.level).count()];
        let outcome = worker.find_centres(
            layers.as_chunks().0,
            step,
            centre.as_chunks_mut().0,
            scratch,
        );
        let mut record = self.record.lock().unwrap_or_else(PoisonError::into_inner);
        record.pinned.append(&mut worker.record.pinned);
        record.squares += worker.record.squares;
        record.skips += worker.record.skips;
        outcome
    }

    /// Both layers of the fourths of a batch, when no generations are left for them.
    fn longest_list(&self, _: usize) -> usize {
        2 * 4 * self.max_squares.clamp(1, MAX_BATCH)
    }

    fn memory(&self) -> usize {
        self.caches.memory()
    }

    fn prepare(&mut self, tree: &Quadtree, step: Step, budget: &mut Budget) -> Result<(), Halt> {
        self.caches.reserve(tree, step, budget)?;
        let record = self
            .record
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        record.pinned.clear();
        Ok(())
    }
}

/// One thread's state during a round.
struct LayeredWorker<'c, 'a, 'b> {
    /// HashLife's worker, which makes nodes and steps single layers.
    plain: &'c mut TreeWorker<'a, 'b>,
    stack: ScratchStack<'c>,
    caches: &'c LayerCaches,
    /// The most squares to compute together.
    batch_size: usize,
    record: JumpRecord,
    bottom: BottomScratch,
}

/// A worker, while it computes the results of one step.
struct LevelWorker<'d, 'c, 'a, 'b> {
    worker: &'d mut LayeredWorker<'c, 'a, 'b>,
    step: Step,
    stages: &'d mut Stages,
    deeper: &'d mut [LevelScratch<'c>],
}

impl<'c> LayeredWorker<'c, '_, '_> {
    /// Finds the `centres` of `squares` after `step`: from the cache if possible, and otherwise in
    /// batches. `scratch[0]` belongs to this level, and the rest to the levels below.
    fn find_centres(
        &mut self,
        squares: &[Layers],
        step: Step,
        centres: &mut [Layers],
        scratch: &mut [LevelScratch<'c>],
    ) -> Result<(), RoundEnd> {
        if step.generations == 0 {
            return self.step_layers(squares, step, centres);
        }
        let (own, deeper) = scratch
            .split_first_mut()
            .expect("there is a scratch buffer for each level");
        let results = self.caches.results.of_step(step);
        results.peek_all(squares, centres);
        let mut count = 0;
        for (place, &centre) in centres.iter().enumerate() {
            own.missing[count] = place as u8;
            count += usize::from(!is_known(centre));
        }
        if count == 0 {
            return Ok(());
        }

        let (missing, unknown) = (&own.missing[..count], &mut own.unknown[..count]);
        for ((&place, entry), copy) in missing.iter().zip(&mut own.entries).zip(&mut *unknown) {
            let found = results.entry(squares[usize::from(place)], self.plain.sharing);
            *entry = found.inspect_err(|_| self.pin(squares, step, centres))?;
            *copy = entry;
        }
        let claimed = &mut own.claimed[..self.batch_size];
        let mut level = LevelWorker {
            worker: self,
            step,
            stages: &mut own.stages,
            deeper,
        };
        let outcome = level.compute_all(unknown, claimed);
        for (&place, entry) in missing.iter().zip(&own.entries) {
            centres[usize::from(place)] = entry.result();
        }
        outcome.inspect_err(|_| self.pin(squares, step, centres))
    }

    /// Has HashLife step each layer of `squares` alone.
    fn step_layers(
        &mut self,
        squares: &[Layers],
        step: Step,
        centres: &mut [Layers],
    ) -> Result<(), RoundEnd> {
        let (layers, centres) = (squares.as_flattened(), centres.as_flattened_mut());
        self.plain
            .find_centres(layers, step, centres, self.stack.rest())
    }

    /// Asks the next collection to keep `squares`, and those of their `results` that are known.
    #[cold]
    fn pin(&mut self, squares: &[Layers], step: Step, results: &[Layers]) {
        for (&square, &result) in squares.iter().zip(results) {
            self.record.pinned.push(PinnedSquare {
                square,
                step,
                result,
            });
        }
    }
}

impl<'c, 'a, 'b> Claimant<'a, 'b> for LevelWorker<'_, 'c, 'a, 'b> {
    type Entry = &'c Entry;

    /// Half of HashLife's figure, since a square has two layers.
    const MIN_CLAIMED_AT_ONCE: usize = 4;

    #[inline(always)]
    fn worker(&mut self) -> &mut TreeWorker<'a, 'b> {
        self.worker.plain
    }

    #[inline(always)]
    fn claimer(&self) -> impl Fn(&'c Entry) -> bool {
        let sharing = self.worker.plain.sharing;
        move |entry| entry.claim(sharing)
    }

    #[inline(always)]
    fn is_known(&self, entry: &Entry) -> bool {
        is_known(entry.result())
    }

    /// The charge comes last, since it depends on how many squares are skipped.
    #[inline(always)]
    fn compute_claimed(&mut self, batch: &[&'c Entry]) -> Result<(), RoundEnd> {
        let sharing = self.worker.plain.sharing;
        let release = |_: &RoundEnd| batch.iter().for_each(|entry| entry.release(sharing));
        let together = self.compute(batch).inspect_err(release)?;
        let (apart, record) = (
            &self.stages.batch[together..batch.len()],
            &mut self.worker.record,
        );
        record.squares += batch.len() as u64;
        for square in apart {
            record.skips += u64::from(!square.contains(&NodeId::EMPTY));
        }
        Ok(self
            .worker
            .plain
            .charge(WORK_PER_SQUARE * together + apart.len())?)
    }

    fn help(&mut self, batch: &mut [&'c Entry]) -> Result<(), RoundEnd> {
        let mut len = 0;
        for i in 0..batch.len() {
            if !batch[..len]
                .iter()
                .any(|&other| std::ptr::eq(other, batch[i]))
            {
                batch[len] = batch[i];
                len += 1;
            }
        }
        self.compute(&batch[..len]).map(drop)
    }
}

impl<'c> LevelWorker<'_, 'c, '_, '_> {
    /// Computes and memoises the results of `batch`. Its squares are left in `stages.batch`, with
    /// those that were not skipped in front, and their number is returned.
    fn compute(&mut self, batch: &[&'c Entry]) -> Result<usize, RoundEnd> {
        self.worker
            .plain
            .poll_before(WORK_PER_SQUARE * batch.len())?;
        let entries = &mut [&BLANK_ENTRY; MAX_BATCH][..batch.len()];
        for ((square, copy), &entry) in self.stages.batch.iter_mut().zip(&mut *entries).zip(batch) {
            (*square, *copy) = (entry.square(), entry);
        }
        let (centres, mut count) = (&mut [EMPTY; MAX_BATCH][..batch.len()], batch.len());
        if self.step.level == BOTTOM_LEVEL {
            self.step_bottom(centres)?;
        } else {
            count = self.partition_by_meeting(entries)?;
            let (together, apart) = centres.split_at_mut(count);
            if !apart.is_empty() {
                self.step_apart(count, apart)?;
            }
            if !together.is_empty() {
                self.step_together(together)?;
            }
        }
        for (entry, &mut centre) in entries.iter().zip(centres) {
            entry.set_result(centre);
        }
        Ok(count)
    }

    /// Moves the squares whose layers may meet to the front of the batch, and their `entries` with
    /// them. Returns their number.
    fn partition_by_meeting(&mut self, entries: &mut [&Entry]) -> Result<usize, RoundEnd> {
        let (worker, squares) = (&mut *self.worker, &mut self.stages.batch[..entries.len()]);
        for &layer in squares.as_flattened() {
            worker.plain.life.tree.branches.prefetch(layer.index());
            worker.caches.flows.of_branches.prefetch(layer);
        }
        let mut count = 0;
        for i in 0..squares.len() {
            if !worker.never_meet(squares[i], self.step.level)? {
                squares.swap(count, i);
                entries.swap(count, i);
                count += 1;
            }
        }
        Ok(count)
    }

    /// Steps the squares of the batch from index `start`, whose layers never meet.
    fn step_apart(&mut self, start: usize, centres: &mut [Layers]) -> Result<(), RoundEnd> {
        let squares = &self.stages.batch[start..][..centres.len()];
        self.worker.step_layers(squares, self.step, centres)?;
        for (centre, &[rest, northbound]) in centres.iter_mut().zip(squares) {
            // Northbound gliders are normally moved to the second layer at the bottom level. A
            // skipped square never gets there, so move them here.
            let flows = &self.worker.caches.flows;
            if northbound == NodeId::EMPTY && flows.of(rest).headings().has_northward() {
                centre.reverse();
            }
        }
        Ok(())
    }

    /// Steps the first `centres.len()` squares of the batch as HashLife does, through their ninths
    /// and then their fourths, with both layers side by side.
    fn step_together(&mut self, centres: &mut [Layers]) -> Result<(), RoundEnd> {
        let (len, [first, second]) = (centres.len(), self.step.halves());
        self.cut_into_ninths(len)?;
        let (worker, own, deeper) = (&mut *self.worker, &mut *self.stages, &mut *self.deeper);
        let (ninths, halfway) = (own.ninths[..len].as_flattened(), &mut own.halfway[..len]);
        worker.find_centres(ninths, first, halfway.as_flattened_mut(), deeper)?;

        for (i, parts) in halfway.iter().enumerate() {
            own.families.push_squares(
                i,
                [fourths(layer_of(parts, 0)), fourths(layer_of(parts, 1))],
            );
        }
        let fourths = own.fourths[..len].as_flattened_mut();
        let quarters = own.quarters[..len].as_flattened_mut();
        (own.families.join(worker.plain, fourths))
            .and_then(|()| worker.find_centres(fourths, second, quarters, deeper))
            .inspect_err(|_| worker.pin(ninths, first, halfway.as_flattened()))?;

        own.join_quarters(worker.plain, centres).inspect_err(|_| {
            worker.pin(
                own.ninths[..len].as_flattened(),
                first,
                own.halfway[..len].as_flattened(),
            );
            if second.generations > 0 {
                worker.pin(
                    own.fourths[..len].as_flattened(),
                    second,
                    own.quarters[..len].as_flattened(),
                );
            }
        })
    }

    /// Fills `stages.ninths` for the first `len` squares of the batch.
    fn cut_into_ninths(&mut self, len: usize) -> Result<(), RoundEnd> {
        let (plain, own) = (&mut *self.worker.plain, &mut *self.stages);
        let (tree, batch) = (&plain.life.tree, &own.batch[..len]);
        prefetch_below(batch.as_flattened(), 1, tree);
        for (i, &[rest, northbound]) in batch.iter().enumerate() {
            let across = |layer| straddling(tree, tree.children(layer));
            own.families
                .push_squares(i, [across(rest), across(northbound)]);
        }
        own.families
            .join(plain, own.straddling[..len].as_flattened_mut())?;
        let tree = &plain.life.tree;
        for ((parts, square), across) in own.ninths.iter_mut().zip(batch).zip(&own.straddling) {
            let cut = |layer: usize| ninths(tree.children(square[layer]), layer_of(across, layer));
            let (rest, northbound) = (cut(0), cut(1));
            *parts = std::array::from_fn(|i| [rest[i], northbound[i]]);
        }
        Ok(())
    }

    /// Steps the first `centres.len()` squares of the batch with the kernel.
    fn step_bottom(&mut self, centres: &mut [Layers]) -> Result<(), RoundEnd> {
        let (plain, own) = (&mut *self.worker.plain, &mut *self.stages);
        let (life, batch) = (&*plain.life, &own.batch[..centres.len()]);
        for depth in 0..=BOTTOM_LEVEL - LEAF_LEVEL {
            prefetch_below(batch.as_flattened(), depth, &life.tree);
        }
        let BottomScratch { histories, leaves } = &mut self.worker.bottom;
        for (i, &square) in batch.iter().enumerate() {
            let quarters = step_cells(square, self.step, &life.tree, &life.kernel, histories);
            for (place, &leaf) in (8 * i..).zip(quarters.as_flattened()) {
                leaves.push(place, leaf, leaf != Leaf::EMPTY);
            }
        }
        let nodes = own.quarters[..batch.len()]
            .as_flattened_mut()
            .as_flattened_mut();
        leaves.finish(nodes, |leaves, nodes| plain.intern_leaves(leaves, nodes))?;
        own.join_quarters(plain, centres)
    }
}

/// Starts loading the nodes that lie `depth` levels below `nodes`.
fn prefetch_below(nodes: &[NodeId], depth: u32, tree: &Quadtree) {
    for &node in nodes {
        match depth {
            0 => tree.prefetch(node),
            _ if node == NodeId::EMPTY => {}
            1 => (tree.children(node).into_iter()).for_each(|child| tree.prefetch(child)),
            _ => prefetch_below(&tree.children(node), depth - 1, tree),
        }
    }
}

impl LayeredWorker<'_, '_, '_> {
    /// Whether the layers are proven not to affect each other.
    fn never_meet(&mut self, [rest, northbound]: Layers, level: u32) -> Result<bool, RoundEnd> {
        let first = self.flow(rest, level)?;
        if first == Flow::UNSTEADY {
            return Ok(false);
        }
        let second = self.flow(northbound, level)?;
        Ok(self.caches.flows.never_meet(first, second))
    }

    /// The flow of `node`, from the cache if possible. Flows are not claimed: threads that survey the
    /// same node find the same flow.
    #[inline(always)]
    fn flow(&mut self, node: NodeId, level: u32) -> Result<Flow, RoundEnd> {
        let stored = self.caches.flows.of_branches.get(node)?;
        let mut flow = stored.get();
        if flow == Flow::UNKNOWN {
            flow = self.survey(node, level)?;
            stored.set(flow);
        }
        Ok(flow)
    }

    /// Computes the flow of `node`: with the kernel for a branch of leaves, and otherwise from its
    /// ninths.
    fn survey(&mut self, node: NodeId, level: u32) -> Result<Flow, RoundEnd> {
        let (tree, flows) = (&self.plain.life.tree, &self.caches.flows);
        if level == LEAF_LEVEL + 1 {
            let motion = BranchMotion::of(node, tree, &self.plain.life.kernel);
            return Ok(match motion.headings() {
                headings if headings.is_empty() => Flow::UNSTEADY,
                headings => (flows.for_adding()?).intern(headings, &|_, axis| motion.lanes(axis)),
            });
        }

        // Check the children first, starting with their cached flows. They show most nodes to be
        // unsteady, and unlike the other ninths they need no interning.
        let children = tree.children(node);
        let mut headings = Headings::ALL;
        for &child in &children {
            headings = headings & flows.of(child).headings();
        }
        for &child in &children {
            if !headings.is_empty() {
                headings = headings & self.flow(child, level - 1)?.headings();
            }
        }
        if headings.is_empty() {
            return Ok(Flow::UNSTEADY);
        }

        self.plain.charge(1)?;
        self.plain.poll_before(1)?;
        let (families, mut across) = (
            straddling(&self.plain.life.tree, children),
            [NodeId::EMPTY; 5],
        );
        self.plain.join_all(&families, &mut across)?;
        let mut parts = [Flow::UNKNOWN; 9];
        for (part, ninth) in parts.iter_mut().zip(ninths(children, across)) {
            *part = (self.flow(ninth, level - 1))
                .inspect_err(|_| self.plain.pinned.extend_from_slice(&across))?;
            headings = headings & part.headings();
            if headings.is_empty() {
                return Ok(Flow::UNSTEADY);
            }
        }
        Ok(flows.for_adding()?.combine(parts, headings, level))
    }
}
