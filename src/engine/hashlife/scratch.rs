//! Scratch space for the lists that the recursion makes. Allocating or zeroing the lists for each
//! batch made small patterns a third slower.

use crate::cells::quadtree::{Leaf, NodeId};

/// The most ids that one node of a batch holds while its parts are computed. They are its entry,
/// its family and its result, and five lists of nine: the parts, their entries, the unknown entries,
/// their places among the entries, and the parts' centres.
const IDS_HELD_PER_NODE: usize = 1 + 4 + 1 + 5 * 9;
/// The most ids that one node needs briefly on top of that: the keys of its nine parts' short
/// results.
const TEMPORARY_IDS_PER_NODE: usize = 9 * 4;

/// The most ids needed for each node at the top of the recursion: its family, and that of its
/// centre.
const IDS_PER_TOP_NODE: usize = 2 * 4;

/// From this length up, the usual allocators take zeroed pages from the system. They zero a shorter
/// list themselves, which touches all its pages.
const MIN_LAZILY_ZEROED_LEN: usize = 1 << 15;

/// One thread's scratch buffers, which are kept from round to round.
#[derive(Clone, Debug, Default)]
pub(super) struct WorkerScratch {
    nodes: Vec<NodeId>,
    leaves: Vec<Leaf>,
}

impl WorkerScratch {
    /// Buffers for computing `count` nodes through this many `levels`, `batch_size` at a time: a
    /// stack of ids, and the leaves for one batch's families and centres.
    pub fn buffers(
        &mut self,
        count: usize,
        levels: u32,
        batch_size: usize,
    ) -> (ScratchStack<'_>, &mut [Leaf]) {
        // Round the levels up. A young pattern gains levels with every jump, and would otherwise
        // need a new buffer each time.
        let per_node =
            levels.next_multiple_of(16) as usize * IDS_HELD_PER_NODE + TEMPORARY_IDS_PER_NODE;
        let (nodes, leaves) = (
            count * IDS_PER_TOP_NODE + batch_size * per_node,
            5 * batch_size,
        );
        if self.nodes.len() < nodes {
            // Most of the buffer is never used, so ask for plain zeros, which the system provides
            // without touching the pages.
            let nodes = if nodes > MIN_LAZILY_ZEROED_LEN / 4 {
                nodes.max(MIN_LAZILY_ZEROED_LEN)
            } else {
                nodes
            };
            self.nodes = vec![0; nodes].into_iter().map(NodeId).collect();
        }
        if self.leaves.len() < leaves {
            self.leaves = vec![Leaf::EMPTY; leaves];
        }
        (ScratchStack(&mut self.nodes), &mut self.leaves)
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.leaves[..])
    }
}

/// The part of the scratch buffer that callers further up the recursion are not using. What a
/// function takes is free again when it returns.
pub(crate) struct ScratchStack<'a>(&'a mut [NodeId]);

impl<'a> ScratchStack<'a> {
    /// Takes a list of `len` ids, whose initial contents are arbitrary.
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> &'a mut [NodeId] {
        let list;
        (list, self.0) = std::mem::take(&mut self.0).split_at_mut(len);
        list
    }

    /// Takes a list, and fills it with `items`.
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

    /// Lends out the remaining space. What the borrower takes is free again afterwards.
    #[inline(always)]
    pub fn rest(&mut self) -> ScratchStack<'_> {
        ScratchStack(self.0)
    }
}
