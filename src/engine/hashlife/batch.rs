//! Working out whole futures, which is where HashLife spends its time.
//!
//! Done one node at a time, nearly all of that time is spent waiting for one cache miss after
//! another. So the unknown nodes of a level go through each stage of the recursion together.

use super::attempt::{Attempt, LARGEST_BATCH};
use super::state::{fourths, ninths, straddling};
use crate::budget::Halt;
use crate::quadtree::{Interned, LEAF_LEVEL, Leaf, NodeId};

impl Attempt<'_, '_> {
    /// Makes sure that the futures of `nodes`, which are all of one level, are known.
    pub fn find_futures(&mut self, nodes: &[NodeId], level: u32) -> Result<(), Halt> {
        let (mut batch, mut len) = ([NodeId::EMPTY; LARGEST_BATCH], 0);
        let mut rest = nodes.iter();
        loop {
            for &node in rest.by_ref() {
                // A claim keeps a node that comes up twice out of the batch the second time.
                let future = &mut self.life.tree.branches.items[node.0 as usize].future;
                if *future == NodeId::UNKNOWN {
                    (*future, batch[len]) = (NodeId::CLAIMED, node);
                    len += 1;
                    if len == self.batch_size {
                        break;
                    }
                }
            }
            let batch = &batch[..std::mem::take(&mut len)];
            if batch.is_empty() {
                return Ok(());
            } else if let Err(halt) = self.work_out(batch, level) {
                batch
                    .iter()
                    .for_each(|&node| self.life.tree.set_future(node, NodeId::UNKNOWN));
                self.pin(nodes);
                return Err(halt);
            }
            self.got_further = true;
        }
    }

    fn work_out(&mut self, batch: &[NodeId], level: u32) -> Result<(), Halt> {
        self.pay(batch.len())?;
        if level == LEAF_LEVEL + 1 {
            self.work_out_leaves(batch);
            return Ok(());
        }

        // Nine overlapping parts of each node go through the first half of the time.
        for &node in batch {
            for child in self.life.tree.children(node) {
                self.life.tree.prefetch(child);
            }
        }
        for (families, &node) in self.families.as_chunks_mut().0.iter_mut().zip(batch) {
            *families = straddling(&self.life.tree, self.life.tree.children(node));
        }
        let straddling = &mut [[NodeId::EMPTY; 5]; LARGEST_BATCH][..batch.len()];
        self.join_families(straddling.as_flattened_mut());
        let first = &mut [[NodeId::EMPTY; 9]; LARGEST_BATCH][..batch.len()];
        for ((parts, &node), &straddling) in first.iter_mut().zip(batch).zip(&*straddling) {
            *parts = ninths(self.life.tree.children(node), straddling);
        }
        self.find_futures(first.as_flattened(), level - 1)?;

        // Four squares made of their centres go through the second half.
        for (families, parts) in self.families.as_chunks_mut().0.iter_mut().zip(&*first) {
            *families = fourths(self.life.futures(parts));
        }
        let second = &mut [[NodeId::EMPTY; 4]; LARGEST_BATCH][..batch.len()];
        self.join_families(second.as_flattened_mut());
        self.find_futures(second.as_flattened(), level - 1)
            .inspect_err(|_| self.pin(first.as_flattened()))?;

        for (family, parts) in self.families.iter_mut().zip(&*second) {
            *family = self.life.futures(parts);
        }
        let futures = &mut [NodeId::EMPTY; LARGEST_BATCH][..batch.len()];
        self.join_families(futures);
        for (&node, &future) in batch.iter().zip(&*futures) {
            self.life.tree.set_future(node, future);
        }
        Ok(())
    }

    #[inline(never)]
    fn work_out_leaves(&mut self, batch: &[NodeId]) {
        for &node in batch {
            for leaf in self.life.tree.children(node) {
                self.life.tree.leaves.prefetch(leaf.index());
            }
        }
        let centres = &mut [Leaf::EMPTY; LARGEST_BATCH][..batch.len()];
        for (centre, &node) in centres.iter_mut().zip(batch) {
            *centre = self.life.step_leaves(node, 8);
        }
        let indices = &mut [NodeId::EMPTY; LARGEST_BATCH][..batch.len()];
        self.life.tree.leaves.intern_all(centres, indices);
        for (&node, &index) in batch.iter().zip(&*indices) {
            self.life.tree.set_future(node, NodeId::of_leaf(index.0));
        }
    }

    /// Finds the branches for as many of the families as `nodes` has room for.
    #[inline(never)]
    fn join_families(&mut self, nodes: &mut [NodeId]) {
        self.life
            .tree
            .join_all(&self.families[..nodes.len()], nodes);
    }
}
