//! One try at a jump: HashLife's recursion on two layers at once, in batches, and the survey that
//! finds out which squares can be skipped.

use super::flow::{Flow, Flows, Headings};
use super::history::{BOTTOM_LEVEL, BranchMotion, step_cells};
use super::results::{EMPTY, LayeredResults, Layers, MAX_BATCH, UNKNOWN, layer_of, map_layers};
use super::scratch::{BottomScratch, LevelScratch};
use crate::base::budget::Halt;
use crate::cells::quadtree::{LEAF_LEVEL, Leaf, NodeId, Quadtree, TreeOwner};
use crate::engine::hashlife::{JumpAttempt, Step, fourths, ninths, straddling};
use crate::engine::kernel::Kernel;

/// The work charged for each poll while a table grows, in units of one HashLife result.
const WORK_PER_GROWTH_POLL: usize = 16;
/// The work charged for a square that is not skipped, in units of one HashLife result. Measured on
/// the demonoid, the linear propagator, the camelship and pi.
const WORK_PER_SQUARE: usize = 3;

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
}

/// What the tries at one jump have done so far.
#[derive(Clone, Debug, Default)]
pub(super) struct JumpRecord {
    /// The squares that the last try held when it was halted.
    pub pinned: Vec<(Layers, Step)>,
    /// Whether the last try computed any flow or result.
    pub made_progress: bool,
    /// The number of squares computed in all the tries.
    pub squares: u64,
    /// How many of those squares had live cells in both layers, and were skipped.
    pub skips: u64,
}

/// An [`JumpAttempt`] on two layers.
pub(super) struct LayeredAttempt<'a, 'b, 'c> {
    /// The underlying HashLife attempt, which steps single layers.
    pub plain: &'a mut JumpAttempt<'b, 'c>,
    pub caches: &'a mut LayerCaches,
    pub kernel: &'a Kernel,
    /// The most squares to compute together.
    pub batch_size: usize,
    pub record: &'a mut JumpRecord,
    pub bottom: BottomScratch,
}

impl LayeredAttempt<'_, '_, '_> {
    /// The centre of `square` after `step`.
    pub fn centre_after(&mut self, square: Layers, step: Step) -> Result<Layers, Halt> {
        let scratch = &mut vec![LevelScratch::NEW; (BOTTOM_LEVEL..=step.level).count()];
        let mut centre = [EMPTY];
        self.find_centres(&[square], step, &mut centre, scratch)?;
        Ok(centre[0])
    }

    /// Finds the `centres` of `squares` after `step`: from the cache if possible, and otherwise in
    /// batches. `scratch[0]` belongs to this level, and the rest to the levels below.
    fn find_centres(
        &mut self,
        squares: &[Layers],
        step: Step,
        centres: &mut [Layers],
        scratch: &mut [LevelScratch],
    ) -> Result<(), Halt> {
        if step.generations == 0 {
            for (centre, &square) in centres.iter_mut().zip(squares) {
                *centre = map_layers(square, |layer| self.plain.tree().centre(layer));
            }
            return Ok(());
        }
        self.caches.results.peek_all(squares, step, centres);
        let mut count = 0;
        for (place, &centre) in centres.iter().enumerate() {
            scratch[0].missing[count] = place as u8;
            count += usize::from(centre == UNKNOWN);
        }

        let mut done = 0;
        while done < count {
            let LevelScratch { missing, batch, .. } = &mut scratch[0];
            let (start, mut len) = (done, 0);
            while done < count && len < self.batch_size {
                let square = squares[usize::from(missing[done])];
                if self.caches.results.get(square, step) == UNKNOWN
                    && !batch[..len].contains(&square)
                {
                    batch[len] = square;
                    len += 1;
                }
                done += 1;
            }
            self.compute(len, step, scratch)
                .inspect_err(|_| self.pin(squares, step))?;
            for &place in &scratch[0].missing[start..done] {
                let place = usize::from(place);
                centres[place] = self.caches.results.get(squares[place], step);
            }
        }
        Ok(())
    }

    /// Asks the next collection to keep `squares` and their results.
    fn pin(&mut self, squares: &[Layers], step: Step) {
        (self.record.pinned).extend(squares.iter().map(|&square| (square, step)));
    }

    /// Computes and memoises the results of the first `len` squares of this level's batch.
    fn compute(
        &mut self,
        len: usize,
        step: Step,
        scratch: &mut [LevelScratch],
    ) -> Result<(), Halt> {
        let centres = &mut [EMPTY; MAX_BATCH][..len];
        if step.level == BOTTOM_LEVEL {
            self.step_bottom(step, centres, &mut scratch[0])?;
        } else {
            let batch = &mut scratch[0].batch[..len];
            let count = self.partition_by_meeting(batch, step.level)?;
            let (together, apart) = centres.split_at_mut(count);
            if !apart.is_empty() {
                self.step_apart(&batch[count..], step, apart)?;
            }
            if !together.is_empty() {
                self.step_together(step, together, scratch)?;
            }
        }
        for (&square, &mut centre) in scratch[0].batch.iter().zip(centres) {
            self.memoise(|caches, poll| caches.results.insert(square, step, centre, poll))?;
        }
        self.record.squares += len as u64;
        Ok(())
    }

    /// Moves the squares whose layers may meet to the front, and returns their number.
    fn partition_by_meeting(&mut self, squares: &mut [Layers], level: u32) -> Result<usize, Halt> {
        for &layer in squares.as_flattened() {
            self.plain.tree().prefetch(layer);
            self.caches.flows.of_branches.prefetch(layer);
        }
        let mut count = 0;
        for i in 0..squares.len() {
            if !self.never_meet(squares[i], level)? {
                squares.swap(count, i);
                count += 1;
            }
        }
        Ok(count)
    }

    /// Steps squares whose layers never meet, by having HashLife step each layer alone.
    fn step_apart(
        &mut self,
        squares: &[Layers],
        step: Step,
        centres: &mut [Layers],
    ) -> Result<(), Halt> {
        self.charge(squares.len())?;
        if step.is_full_length() {
            self.plain
                .find_results(squares.as_flattened(), step.level)?;
        }
        for (centre, &square @ [rest, northbound]) in centres.iter_mut().zip(squares) {
            *centre = match step.is_full_length() {
                true => map_layers(square, |layer| self.plain.tree().result(layer)),
                false => (self.plain).centres_after(square, step.level, step.generations)?,
            };
            // Northbound gliders are normally moved to the second layer at the bottom level. A
            // skipped square never gets there, so move them here.
            if northbound == NodeId::EMPTY && self.caches.flows.of(rest).headings().has_northward()
            {
                centre.reverse();
            }
            self.record.skips += u64::from(!square.contains(&NodeId::EMPTY));
        }
        Ok(())
    }

    /// Steps the first `centres.len()` squares of the batch as HashLife does, through their ninths
    /// and then their fourths, with both layers side by side.
    fn step_together(
        &mut self,
        step: Step,
        centres: &mut [Layers],
        scratch: &mut [LevelScratch],
    ) -> Result<(), Halt> {
        let (own, deeper) = scratch
            .split_first_mut()
            .expect("there is a scratch buffer for each level");
        let (len, [first, second]) = (centres.len(), step.halves());
        self.charge(WORK_PER_SQUARE * len)?;

        self.cut_into_ninths(len, own);
        let (ninths, halfway) = (own.ninths[..len].as_flattened(), &mut own.halfway[..len]);
        self.find_centres(ninths, first, halfway.as_flattened_mut(), deeper)?;

        for (i, parts) in halfway.iter().enumerate() {
            own.families.push_squares(
                i,
                [fourths(layer_of(parts, 0)), fourths(layer_of(parts, 1))],
            );
        }
        let (fourths, quarters) = (&mut own.fourths[..len], &mut own.quarters[..len]);
        own.families
            .join(self.plain.tree(), fourths.as_flattened_mut());
        self.find_centres(
            fourths.as_flattened(),
            second,
            quarters.as_flattened_mut(),
            deeper,
        )
        .inspect_err(|_| self.pin(ninths, first))?;

        own.join_quarters(self.plain.tree(), centres);
        Ok(())
    }

    /// Fills `own.ninths` for the first `len` squares of the batch.
    fn cut_into_ninths(&mut self, len: usize, own: &mut LevelScratch) {
        let (tree, batch) = (self.plain.tree(), &own.batch[..len]);
        prefetch_below(batch.as_flattened(), 1, tree);
        for (i, &[rest, northbound]) in batch.iter().enumerate() {
            let across = |layer| straddling(tree, tree.children(layer));
            own.families
                .push_squares(i, [across(rest), across(northbound)]);
        }
        own.families
            .join(tree, own.straddling[..len].as_flattened_mut());
        for ((parts, square), across) in own.ninths.iter_mut().zip(batch).zip(&own.straddling) {
            let cut = |layer: usize| ninths(tree.children(square[layer]), layer_of(across, layer));
            let (rest, northbound) = (cut(0), cut(1));
            *parts = std::array::from_fn(|i| [rest[i], northbound[i]]);
        }
    }

    /// Steps the first `centres.len()` squares of the batch with the kernel.
    fn step_bottom(
        &mut self,
        step: Step,
        centres: &mut [Layers],
        own: &mut LevelScratch,
    ) -> Result<(), Halt> {
        self.charge(WORK_PER_SQUARE * centres.len())?;
        let (tree, batch) = (self.plain.tree(), &own.batch[..centres.len()]);
        for depth in 0..=BOTTOM_LEVEL - LEAF_LEVEL {
            prefetch_below(batch.as_flattened(), depth, tree);
        }
        let BottomScratch { histories, leaves } = &mut self.bottom;
        for (i, &square) in batch.iter().enumerate() {
            let quarters = step_cells(square, step, tree, self.kernel, histories);
            for (place, &leaf) in (8 * i..).zip(quarters.as_flattened()) {
                leaves.push(place, leaf, leaf != Leaf::EMPTY);
            }
        }
        let nodes = own.quarters[..batch.len()]
            .as_flattened_mut()
            .as_flattened_mut();
        leaves.finish(nodes, |leaves, nodes| tree.intern_leaves(leaves, nodes));
        own.join_quarters(tree, centres);
        Ok(())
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

impl LayeredAttempt<'_, '_, '_> {
    /// Whether the layers are proven not to affect each other.
    fn never_meet(&mut self, [rest, northbound]: Layers, level: u32) -> Result<bool, Halt> {
        let first = self.flow(rest, level)?;
        if first == Flow::UNSTEADY {
            return Ok(false);
        }
        let second = self.flow(northbound, level)?;
        Ok(self.caches.flows.never_meet(first, second))
    }

    /// The flow of `node`, from the cache if possible.
    #[inline(always)]
    fn flow(&mut self, node: NodeId, level: u32) -> Result<Flow, Halt> {
        let mut flow = self.caches.flows.of(node);
        if flow == Flow::UNKNOWN {
            flow = self.survey(node, level)?;
            self.memoise(|caches, poll| caches.flows.of_branches.set(node, flow, poll))?;
        }
        Ok(flow)
    }

    /// Computes the flow of `node`: with the kernel for a branch of leaves, and otherwise from its
    /// ninths.
    fn survey(&mut self, node: NodeId, level: u32) -> Result<Flow, Halt> {
        let (tree, flows) = (self.plain.tree(), &mut self.caches.flows);
        if level == LEAF_LEVEL + 1 {
            let motion = BranchMotion::of(node, tree, self.kernel);
            return Ok(flows.intern(motion.headings(), &|_, axis| motion.lanes(axis)));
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

        self.charge(1)?;
        let (tree, mut across) = (self.plain.tree(), [NodeId::EMPTY; 5]);
        tree.join_all(&straddling(tree, children), &mut across);
        let mut parts = [Flow::UNKNOWN; 9];
        for (part, ninth) in parts.iter_mut().zip(ninths(children, across)) {
            *part = (self.flow(ninth, level - 1)).inspect_err(|_| self.plain.pin(&across))?;
            headings = headings & part.headings();
            if headings.is_empty() {
                return Ok(Flow::UNSTEADY);
            }
        }
        Ok(self.caches.flows.combine(parts, headings, level))
    }
}

impl LayeredAttempt<'_, '_, '_> {
    /// Checks the memory cap, charges for work that is worth this many HashLife `results`, and
    /// polls.
    fn charge(&mut self, results: usize) -> Result<(), Halt> {
        self.plain.set_extra_bytes(self.caches.memory())?;
        self.plain.charge(results)
    }

    /// Calls `add` to store something in the caches. `add` is given the function that a table must
    /// poll while it grows, which takes the bytes of the growth.
    #[inline(always)]
    fn memoise(
        &mut self,
        add: impl FnOnce(
            &mut LayerCaches,
            &mut dyn FnMut(usize) -> Result<(), Halt>,
        ) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let held = self.caches.memory();
        add(self.caches, &mut |growth| {
            self.plain.set_extra_bytes(held.saturating_add(growth))?;
            self.plain.charge(WORK_PER_GROWTH_POLL)
        })?;
        self.record.made_progress = true;
        Ok(())
    }
}

impl TreeOwner for LayeredAttempt<'_, '_, '_> {
    fn tree(&mut self) -> &mut Quadtree {
        self.plain.tree()
    }

    fn poll(&mut self, cache_bytes: usize) -> Result<(), Halt> {
        self.plain
            .set_extra_bytes(self.caches.memory() + cache_bytes)?;
        self.plain.charge(1)
    }
}
