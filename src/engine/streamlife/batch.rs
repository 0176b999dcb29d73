//! HashLife's recursion, on two layers at once and in batches.

use std::array::from_fn;

use super::attempt::LayeredAttempt;
use super::bottom::{BOTTOM_LEVEL, step_cells};
use super::layers::{EMPTY, Layers, UNKNOWN, layer_of};
use super::scratch::{BottomScratch, LARGEST_BATCH, Scratch};
use crate::base::budget::Halt;
use crate::cells::quadtree::{LEAF_LEVEL, Leaf, NodeId, Quadtree};
use crate::engine::hashlife::{Step, fourths, ninths, straddling};

/// The time that a square takes unless it is stepped apart, in HashLife's results. Measured on the
/// demonoid, the linear propagator, the camelship and pi.
const RESULTS_PER_SQUARE: usize = 3;

impl LayeredAttempt<'_, '_, '_> {
    /// The centre of `square` after `step`.
    pub fn centre_after(&mut self, square: Layers, step: Step) -> Result<Layers, Halt> {
        let scratch = &mut vec![Scratch::NEW; (BOTTOM_LEVEL..=step.level).count()];
        let mut centre = [EMPTY];
        self.find_centres(&[square], step, &mut centre, scratch)?;
        Ok(centre[0])
    }

    /// `scratch` starts with that of this level.
    fn find_centres(
        &mut self,
        squares: &[Layers],
        step: Step,
        centres: &mut [Layers],
        scratch: &mut [Scratch],
    ) -> Result<(), Halt> {
        if step.generations == 0 {
            for (centre, square) in centres.iter_mut().zip(squares) {
                *centre = square.map(|layer| self.plain.tree().centre(layer));
            }
            return Ok(());
        }
        self.known.results.peek_all(squares, step, centres);
        let mut count = 0;
        for (place, &centre) in centres.iter().enumerate() {
            scratch[0].missing[count] = place as u8;
            count += usize::from(centre == UNKNOWN);
        }

        let mut done = 0;
        while done < count {
            let Scratch { missing, batch, .. } = &mut scratch[0];
            let (start, mut len) = (done, 0);
            while done < count && len < self.batch_size {
                let square = squares[usize::from(missing[done])];
                if self.known.results.get(square, step) == UNKNOWN
                    && !batch[..len].contains(&square)
                {
                    batch[len] = square;
                    len += 1;
                }
                done += 1;
            }
            self.work_out(len, step, scratch)
                .inspect_err(|_| self.pin(squares, step))?;
            for &place in &scratch[0].missing[start..done] {
                let place = usize::from(place);
                centres[place] = self.known.results.get(squares[place], step);
            }
        }
        Ok(())
    }

    fn pin(&mut self, squares: &[Layers], step: Step) {
        (self.record.pinned).extend(squares.iter().map(|&square| (square, step)));
    }

    /// Finds and remembers the results of the first `len` squares of the batch.
    fn work_out(&mut self, len: usize, step: Step, scratch: &mut [Scratch]) -> Result<(), Halt> {
        let centres = &mut [EMPTY; LARGEST_BATCH][..len];
        if step.level == BOTTOM_LEVEL {
            self.step_bottom(step, centres, &mut scratch[0])?;
        } else {
            let batch = &mut scratch[0].batch[..len];
            let count = self.sort_out(batch, step.level)?;
            let (together, apart) = centres.split_at_mut(count);
            if !apart.is_empty() {
                self.step_apart(&batch[count..], step, apart)?;
            }
            if !together.is_empty() {
                self.step_together(step, together, scratch)?;
            }
        }
        for (&square, &mut centre) in scratch[0].batch.iter().zip(centres) {
            self.learn(|known, poll| known.results.insert(square, step, centre, poll))?;
        }
        self.record.squares += len as u64;
        Ok(())
    }

    /// Moves the squares whose layers may meet to the front, and counts them.
    fn sort_out(&mut self, squares: &mut [Layers], level: u32) -> Result<usize, Halt> {
        for &layer in squares.as_flattened() {
            self.plain.tree().prefetch(layer);
            self.known.flows.of_branches.prefetch(layer);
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

    /// Leaves each layer to HashLife.
    fn step_apart(
        &mut self,
        squares: &[Layers],
        step: Step,
        centres: &mut [Layers],
    ) -> Result<(), Halt> {
        self.pay(squares.len())?;
        if step.is_whole() {
            self.plain
                .find_results(squares.as_flattened(), step.level)?;
        }
        for (centre, &square @ [rest, northbound]) in centres.iter_mut().zip(squares) {
            *centre = match step.is_whole() {
                true => square.map(|layer| self.plain.tree().result(layer)),
                false => (self.plain).centres_after(square, step.level, step.generations)?,
            };
            // These gliders will not reach the bottom, where they would be moved to their own layer.
            if northbound == NodeId::EMPTY && self.known.flows.of(rest).headings().has_northward() {
                centre.reverse();
            }
            self.record.skips += u64::from(!square.contains(&NodeId::EMPTY));
        }
        Ok(())
    }

    /// Takes the start of the batch through the two halves of the time.
    fn step_together(
        &mut self,
        step: Step,
        centres: &mut [Layers],
        scratch: &mut [Scratch],
    ) -> Result<(), Halt> {
        let (own, deeper) = scratch.split_first_mut().expect("each level has its own");
        let (len, [first, second]) = (centres.len(), step.halves());
        self.pay(RESULTS_PER_SQUARE * len)?;

        self.cut_into_ninths(len, own);
        let (ninths, halfway) = (own.ninths[..len].as_flattened(), &mut own.halfway[..len]);
        self.find_centres(ninths, first, halfway.as_flattened_mut(), deeper)?;

        for (i, parts) in halfway.iter().enumerate() {
            own.families
                .push_squares(i, [0, 1].map(|layer| fourths(layer_of(parts, layer))));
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

    fn cut_into_ninths(&mut self, len: usize, own: &mut Scratch) {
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
            *parts = from_fn(|i| [rest[i], northbound[i]]);
        }
    }

    /// Takes the start of the batch through the kernel.
    fn step_bottom(
        &mut self,
        step: Step,
        centres: &mut [Layers],
        own: &mut Scratch,
    ) -> Result<(), Halt> {
        self.pay(RESULTS_PER_SQUARE * centres.len())?;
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
