//! HashLife's recursion, on two layers at once and in batches.

use std::array::from_fn;

use super::attempt::LayeredAttempt;
use super::layers::{EMPTY, Layers, UNKNOWN};
use super::window::History;
use crate::budget::Halt;
use crate::engine::hashlife::{fourths, ninths, straddling};
use crate::quadtree::{LEAF_LEVEL, NodeId, Quadtree, Quarters};

/// The most squares to work out side by side.
pub(super) const LARGEST_BATCH: usize = 16;

/// Room for the work on one level's batch. Most batches are small, so clearing it for each would
/// take longer than they do.
#[derive(Clone, Debug)]
pub(super) struct Scratch {
    /// The places of the squares whose futures were not found at once.
    missing: [u8; 9 * LARGEST_BATCH],
    batch: [Layers; LARGEST_BATCH],
    ninths: [[Layers; 9]; LARGEST_BATCH],
    halfway: [[Layers; 9]; LARGEST_BATCH],
    fourths: [[Layers; 4]; LARGEST_BATCH],
    quarters: [[Layers; 4]; LARGEST_BATCH],
    joiner: Joiner,
}

impl Scratch {
    const NEW: Scratch = Scratch {
        missing: [0; 9 * LARGEST_BATCH],
        batch: [EMPTY; LARGEST_BATCH],
        ninths: [[EMPTY; 9]; LARGEST_BATCH],
        halfway: [[EMPTY; 9]; LARGEST_BATCH],
        fourths: [[EMPTY; 4]; LARGEST_BATCH],
        quarters: [[EMPTY; 4]; LARGEST_BATCH],
        joiner: Joiner::NEW,
    };
}

const MOST_FAMILIES: usize = 10 * LARGEST_BATCH;

/// Finds the branches for a list of families. Most are empty, and those are not looked up.
#[derive(Clone, Debug)]
struct Joiner {
    families: [Quarters; MOST_FAMILIES],
    places: [u8; MOST_FAMILIES],
    branches: [NodeId; MOST_FAMILIES],
    len: usize,
}

impl Joiner {
    const NEW: Joiner = Joiner {
        families: [[NodeId::EMPTY; 4]; MOST_FAMILIES],
        places: [0; MOST_FAMILIES],
        branches: [NodeId::EMPTY; MOST_FAMILIES],
        len: 0,
    };

    #[inline(always)]
    fn push(&mut self, place: usize, family: Quarters) {
        (self.families[self.len], self.places[self.len]) = (family, place as u8);
        let [a, b, c, d] = family;
        self.len += usize::from(a.0 | b.0 | c.0 | d.0 != 0);
    }

    /// Puts each branch in its place among `nodes`, which are otherwise empty.
    #[inline(always)]
    fn finish(&mut self, tree: &mut Quadtree, squares: &mut [Layers]) {
        let len = std::mem::take(&mut self.len);
        tree.join_all(&self.families[..len], &mut self.branches[..len]);
        squares.fill(EMPTY);
        let nodes = squares.as_flattened_mut();
        for (&place, &branch) in self.places[..len].iter().zip(&self.branches) {
            nodes[usize::from(place)] = branch;
        }
    }
}

impl LayeredAttempt<'_, '_, '_> {
    /// The centre of `square` after `generations`, which are at most a quarter of its side.
    pub fn centre_after(
        &mut self,
        square: Layers,
        level: u32,
        generations: u64,
    ) -> Result<Layers, Halt> {
        let (scratch, mut centre) = (
            &mut vec![Scratch::NEW; (level - LEAF_LEVEL) as usize],
            [EMPTY],
        );
        self.centres_after(&[square], &mut centre, level, generations, scratch)?;
        Ok(centre[0])
    }

    fn centres_after(
        &mut self,
        squares: &[Layers],
        centres: &mut [Layers],
        level: u32,
        generations: u64,
        scratch: &mut [Scratch],
    ) -> Result<(), Halt> {
        if generations == 0 {
            let nodes = squares.as_flattened().iter();
            for (centre, &node) in centres.as_flattened_mut().iter_mut().zip(nodes) {
                *centre = self.plain.centre_after(node, level, 0)?;
            }
            return Ok(());
        }
        let (table, mut count) = (self.known.table(generations), 0);
        squares.iter().for_each(|&square| table.prefetch(square));
        let missing = &mut scratch[0].missing;
        for (place, (centre, &square)) in centres.iter_mut().zip(squares).enumerate() {
            (*centre, missing[count]) = (table.peek(square), place as u8);
            count += usize::from(centre[0] == NodeId::UNKNOWN);
        }

        let mut done = 0;
        while done < count {
            let (Scratch { missing, batch, .. }, table) =
                (&mut scratch[0], self.known.table(generations));
            let (start, mut len) = (done, 0);
            while done < count && len < self.batch_size {
                let square = squares[usize::from(missing[done])];
                if table.get(square) == UNKNOWN && !batch[..len].contains(&square) {
                    batch[len] = square;
                    len += 1;
                }
                done += 1;
            }
            self.work_out(len, level, generations, scratch)
                .inspect_err(|_| self.pin(squares, generations))?;
            let table = self.known.table(generations);
            for place in scratch[0].missing[start..done]
                .iter()
                .map(|&place| usize::from(place))
            {
                centres[place] = table.get(squares[place]);
            }
        }
        Ok(())
    }

    fn pin(&mut self, squares: &[Layers], generations: u64) {
        (self.pinned).extend(squares.iter().map(|&layers| (layers, generations)));
    }

    /// Finds and remembers the futures of the first `len` squares of the batch.
    fn work_out(
        &mut self,
        len: usize,
        level: u32,
        generations: u64,
        scratch: &mut [Scratch],
    ) -> Result<(), Halt> {
        self.pay(len)?;
        let (batch, mut centres) = (&mut scratch[0].batch[..len], [EMPTY; LARGEST_BATCH]);
        let centres = &mut centres[..len];
        if level == LEAF_LEVEL + 1 {
            let tree = self.plain.tree();
            for (centre, square) in centres.iter_mut().zip(&*batch) {
                let history = History::of(square, tree, self.kernel);
                *centre = history
                    .centre_after(generations as usize)
                    .map(|rows| tree.leaf(rows));
            }
        } else {
            (batch.as_flattened().iter()).for_each(|&node| self.plain.tree().prefetch(node));
            let mut together = 0;
            for i in 0..len {
                if !self.never_meet(batch[i], level)? {
                    batch.swap(together, i);
                    together += 1;
                }
            }
            if together < len {
                self.step_apart(
                    &batch[together..],
                    &mut centres[together..],
                    level,
                    generations,
                )?;
            }
            if together > 0 {
                self.step_together(&mut centres[..together], level, generations, scratch)?;
            }
        }
        self.remember(&scratch[0].batch[..len], centres, generations)
    }

    /// Leaves each layer to HashLife.
    fn step_apart(
        &mut self,
        squares: &[Layers],
        centres: &mut [Layers],
        level: u32,
        generations: u64,
    ) -> Result<(), Halt> {
        let is_whole_future = u128::from(generations) == 1 << (level - 2);
        if is_whole_future {
            self.plain.find_futures(squares.as_flattened(), level)?;
        }
        for (centre, &[rest, northbound]) in centres.iter_mut().zip(squares) {
            for (centre, layer) in centre.iter_mut().zip([rest, northbound]) {
                *centre = match is_whole_future {
                    true => self.plain.tree().future(layer),
                    false => self.plain.centre_after(layer, level, generations)?,
                };
            }
            if northbound == NodeId::EMPTY && self.known.flows.of(rest).headings().has_northward() {
                centre.reverse();
            }
        }
        Ok(())
    }

    /// Takes the start of the batch through the two halves of the time.
    fn step_together(
        &mut self,
        centres: &mut [Layers],
        level: u32,
        generations: u64,
        scratch: &mut [Scratch],
    ) -> Result<(), Halt> {
        let (own, deeper) = scratch.split_first_mut().expect("each level has one");
        let (len, joiner) = (centres.len(), &mut own.joiner);
        self.pay(2 * len)?;

        // Nine overlapping parts of each square go through up to half of the time.
        let (tree, batch) = (self.plain.tree(), &own.batch[..len]);
        for &node in batch.as_flattened() {
            tree.children(node)
                .into_iter()
                .for_each(|child| tree.prefetch(child));
        }
        for (i, &node) in batch.as_flattened().iter().enumerate() {
            for (part, family) in straddling(tree, tree.children(node))
                .into_iter()
                .enumerate()
            {
                joiner.push(i / 2 * 10 + 2 * part + i % 2, family);
            }
        }
        let across = &mut own.halfway.as_flattened_mut()[..5 * len];
        joiner.finish(tree, across);
        for ((parts, square), across) in own
            .ninths
            .iter_mut()
            .zip(batch)
            .zip(across.as_chunks::<5>().0)
        {
            let [a, b] =
                [0, 1].map(|layer| ninths(tree.children(square[layer]), layer_of(across, layer)));
            *parts = from_fn(|i| [a[i], b[i]]);
        }
        let first = u128::from(generations).min(1 << (level - 3)) as u64;
        let (ninths, halfway) = (own.ninths[..len].as_flattened(), &mut own.halfway[..len]);
        self.centres_after(ninths, halfway.as_flattened_mut(), level - 1, first, deeper)?;

        // Four squares made of their centres go through the rest.
        for (i, parts) in halfway.iter().enumerate() {
            for layer in 0..2 {
                for (part, family) in fourths(layer_of(parts, layer)).into_iter().enumerate() {
                    joiner.push(8 * i + 2 * part + layer, family);
                }
            }
        }
        let (fourths, quarters) = (
            own.fourths[..len].as_flattened_mut(),
            &mut own.quarters[..len],
        );
        joiner.finish(self.plain.tree(), fourths);
        self.centres_after(
            fourths,
            quarters.as_flattened_mut(),
            level - 1,
            generations - first,
            deeper,
        )
        .inspect_err(|_| self.pin(ninths, first))?;

        for (i, parts) in quarters.iter().enumerate() {
            (0..2).for_each(|layer| joiner.push(2 * i + layer, layer_of(parts, layer)));
        }
        joiner.finish(self.plain.tree(), centres);
        Ok(())
    }

    fn remember(
        &mut self,
        batch: &[Layers],
        centres: &[Layers],
        generations: u64,
    ) -> Result<(), Halt> {
        while !self.known.table(generations).has_room_for(batch.len()) {
            let bytes = self.known.table(generations).memory();
            self.plain.hold_beside(self.known.memory() + 2 * bytes)?;
            self.known.table(generations).grow(|| self.plain.pay(16))?;
            self.known.bytes_of_tables += bytes;
        }
        let table = self.known.table(generations);
        for (&layers, &centre) in batch.iter().zip(centres) {
            table.insert(layers, centre);
        }
        self.got_further = true;
        Ok(())
    }
}

#[inline(always)]
fn layer_of<const N: usize>(parts: &[Layers; N], layer: usize) -> [NodeId; N] {
    from_fn(|i| parts[i][layer])
}
