//! Garbage collection: mark what is needed, and slide it down over the rest.

use std::sync::Mutex;

use super::node::{Interned, NodeId};
use super::store::Store;
use super::tree::Quadtree;
use crate::budget::{Budget, Halt};
use crate::memory::shrink;

/// Which futures a collection keeps alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Those of every node that stays, unless that frees less than half.
    ManyFutures,
    /// Only those of the pinned nodes.
    PinnedFutures,
}

impl Quadtree {
    /// Frees all but the pattern, the `pinned` nodes and some futures. The rest get new numbers.
    pub fn collect(
        &mut self,
        pinned: &[NodeId],
        keep: Keep,
        budget: &mut Budget,
    ) -> Result<Marks, Halt> {
        let mut marks = self.mark(pinned, keep, budget)?;
        if keep == Keep::ManyFutures && 2 * marks.branches.count() > self.branches.len() {
            marks = self.mark(pinned, Keep::PinnedFutures, budget)?;
        }
        self.compact(&marks);
        Ok(marks)
    }

    /// The memory that the last collection left in use.
    pub fn memory_kept(&self) -> usize {
        self.memory_kept
    }

    /// Whether the tree has outgrown `memory`, and by enough for a collection to be worth its time.
    pub fn has_outgrown(&self, memory: usize) -> bool {
        self.memory() > memory.max(self.memory_kept + self.memory_kept / 4)
    }

    fn mark(&self, pinned: &[NodeId], keep: Keep, budget: &mut Budget) -> Result<Marks, Halt> {
        let mut marks = Marks {
            branches: Bits::new(self.branches.len()),
            leaves: Bits::new(self.leaves.len()),
        };
        let mut pending = vec![self.root];
        pending.extend(pinned);
        let branches = pinned.iter().filter(|node| !node.is_leaf());
        pending.extend(branches.map(|&branch| self.future(branch)));

        let mut visited = 0_u32;
        while let Some(node) = pending.pop() {
            if node == NodeId::UNKNOWN || !marks.insert(node) || node.is_leaf() {
                continue;
            }
            let branch = &self.branches.items[node.index()];
            pending.extend(branch.children);
            if keep == Keep::ManyFutures {
                pending.push(branch.future);
            }
            visited += 1;
            if visited.is_multiple_of(1 << 14) {
                budget.poll()?;
            }
        }
        marks.branches.rank();
        marks.leaves.rank();
        Ok(marks)
    }

    /// Drops the unmarked nodes, and renumbers the others in the same order.
    fn compact(&mut self, marks: &Marks) {
        self.counted = Mutex::default();
        retain(&mut self.leaves, &marks.leaves, |_| ());
        retain(&mut self.branches, &marks.branches, |branch| {
            branch.children = branch.children.map(|child| marks.renumber(child));
            branch.future = marks.renumber(branch.future);
        });
        self.root = marks.renumber(self.root);
        self.memory_kept = self.memory();
    }
}

fn retain<T: Interned>(store: &mut Store<T>, marked: &Bits, update: impl Fn(&mut T)) {
    let mut items = std::mem::replace(store, Store::new()).into_items();
    for (new, old) in marked.iter().enumerate() {
        items[new] = items[old];
        update(&mut items[new]);
    }
    items.truncate(marked.count());
    shrink(&mut items);
    *store = Store::from_items(items);
}

/// The nodes that stay.
pub(crate) struct Marks {
    branches: Bits,
    leaves: Bits,
}

impl Marks {
    /// Marks `node`, and returns whether it was unmarked.
    fn insert(&mut self, node: NodeId) -> bool {
        let bits = if node.is_leaf() {
            &mut self.leaves
        } else {
            &mut self.branches
        };
        let (word, bit) = (&mut bits.words[node.index() / 64], 1 << (node.index() % 64));
        let was_unmarked = *word & bit == 0;
        *word |= bit;
        was_unmarked
    }

    /// The number that `node` will have, or `UNKNOWN` if it goes.
    pub fn renumber(&self, node: NodeId) -> NodeId {
        if node == NodeId::UNKNOWN {
            return node;
        }
        let bits = if node.is_leaf() {
            &self.leaves
        } else {
            &self.branches
        };
        let (word, bit) = (bits.words[node.index() / 64], 1 << (node.index() % 64));
        if word & bit == 0 {
            return NodeId::UNKNOWN;
        }
        let rank = bits.before[node.index() / 64] + (word & (bit - 1)).count_ones();
        if node.is_leaf() {
            NodeId::of_leaf(rank)
        } else {
            NodeId(rank)
        }
    }
}

/// A set of indices that always holds 0.
struct Bits {
    words: Vec<u64>,
    /// The number of members before each word, and then in all. [`Bits::rank`] fills it in.
    before: Vec<u32>,
}

impl Bits {
    fn new(len: usize) -> Bits {
        let mut words = vec![0; len.div_ceil(64)];
        words[0] = 1;
        let before = vec![0];
        Bits { words, before }
    }

    fn rank(&mut self) {
        self.before.extend(self.words.iter().scan(0, |total, word| {
            *total += word.count_ones();
            Some(*total)
        }));
    }

    fn count(&self) -> usize {
        self.before[self.words.len()] as usize
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(i, &word)| {
            let rests =
                std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
            let rests = rests.take_while(|&rest| rest != 0);
            rests.map(move |rest| 64 * i + rest.trailing_zeros() as usize)
        })
    }
}
