//! Room for the lists that the recursion makes. Allocating or clearing them for each batch made small
//! patterns a third slower.

use crate::cells::quadtree::{Leaf, NodeId};

/// The most numbers that one node of a batch holds while its parts are worked out: its entry, family and
/// result, and four lists of nine: the parts, their entries, the unknown ones and their centres.
const HELD_PER_NODE: usize = 1 + 4 + 1 + 4 * 9;
/// The most that it needs for a moment: the keys of its nine parts' short results.
const PASSING_PER_NODE: usize = 9 * 4;

/// The most that a node which the caller asks about needs: its family, and that of its middle.
const PER_NODE_ASKED: usize = 2 * 4;

/// The usual allocators clear a shorter list than this themselves, which touches each of its pages.
const UNTOUCHED: usize = 1 << 15;

/// One thread's room, which it keeps from call to call.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    nodes: Vec<NodeId>,
    leaves: Vec<Leaf>,
}

impl Scratch {
    /// Room to work out `count` nodes through so many `levels`, `batch_size` at a time. The leaves are
    /// for one batch's families and centres.
    pub fn room(
        &mut self,
        count: usize,
        levels: u32,
        batch_size: usize,
    ) -> (Stack<'_>, &mut [Leaf]) {
        // A young pattern gains levels with every jump, and each new list would have to be cleared.
        let per_node = levels.next_multiple_of(16) as usize * HELD_PER_NODE + PASSING_PER_NODE;
        let (nodes, leaves) = (
            count * PER_NODE_ASKED + batch_size * per_node,
            5 * batch_size,
        );
        if self.nodes.len() < nodes {
            // Plain zeros come from the system untouched, and most of this room is never used.
            let nodes = if nodes > UNTOUCHED / 4 {
                nodes.max(UNTOUCHED)
            } else {
                nodes
            };
            self.nodes = vec![0; nodes].into_iter().map(NodeId).collect();
        }
        if self.leaves.len() < leaves {
            self.leaves = vec![Leaf::EMPTY; leaves];
        }
        (Stack(&mut self.nodes), &mut self.leaves)
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.leaves[..])
    }
}

/// The room that the callers have left. What a function takes is free again when it returns.
pub(super) struct Stack<'a>(&'a mut [NodeId]);

impl<'a> Stack<'a> {
    /// A list of `len` numbers, whose contents mean nothing.
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> &'a mut [NodeId] {
        let list;
        (list, self.0) = std::mem::take(&mut self.0).split_at_mut(len);
        list
    }

    /// A list of groups, made from `items`.
    #[inline(always)]
    pub fn list<const N: usize>(
        &mut self,
        items: impl ExactSizeIterator<Item = [NodeId; N]>,
    ) -> &'a [[NodeId; N]] {
        let list = self.take(N * items.len()).as_chunks_mut().0;
        for (place, item) in list.iter_mut().zip(items) {
            *place = item;
        }
        list
    }

    #[inline(always)]
    pub fn rest(&mut self) -> Stack<'_> {
        Stack(self.0)
    }
}
