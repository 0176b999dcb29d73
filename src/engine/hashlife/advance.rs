//! The recursion that works out a node's future.

use super::batch::LARGEST_BATCH;
use super::leaf::{Centre, Leaf};
use super::{LEAF_LEVEL, NodeId, Quarters, Tree};
use crate::engine::{Budget, Halt};

/// The work of finding one future, in passes over a tile.
const WORK_PER_FUTURE: u64 = 6;
/// The most futures to work out between two looks at the budget.
const LONGEST_STRETCH: usize = 2048;
/// The most nodes that working out one future makes, besides those that its children's make.
const NODES_PER_FUTURE: usize = 14;
/// A jump that needs more than this forgets what it has learnt too fast, and should be shorter.
const MOST_COLLECTIONS: u32 = 256;

impl Tree {
    /// Advances by exactly `generations`, or not at all. The work is taken off the budget.
    pub fn advance(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Halt> {
        // The pattern must lie in the middle quarter, and not have time to leave the middle half.
        let reach = u64::BITS - (generations - 1).leading_zeros();
        let level = (self.level + 2).max(reach + 3);
        for collections in 0..MOST_COLLECTIONS {
            self.branches.prepare(0, 1.0, budget)?;
            let root = self.root_at(level);
            let mut attempt = Attempt::new(self, budget);
            let outcome = attempt.centre_after(root, level, generations);
            let Attempt {
                stretch,
                pinned,
                got_further,
                ..
            } = attempt;
            budget.work = budget.work.saturating_add(stretch as u64 * WORK_PER_FUTURE);
            match outcome {
                Ok(centre) => {
                    self.replace_root(centre, level - 1);
                    return Ok(());
                }
                Err(Halt::OutOfMemory) if got_further || collections == 0 => {
                    self.make_room(pinned, budget)?;
                }
                Err(halt) => return Err(halt),
            }
        }
        Err(Halt::OutOfMemory)
    }

    /// The centre of a branch of leaves, after up to 8 generations.
    #[inline(always)]
    pub(super) fn step_leaves(&self, node: NodeId, generations: u64) -> Leaf {
        let ([a, b, c, d], leaves) = (self.children(node), &self.leaves.items);
        let quarters = [
            &leaves[a.index()],
            &leaves[b.index()],
            &leaves[c.index()],
            &leaves[d.index()],
        ];
        self.kernel.run(Centre {
            quarters,
            generations,
        })
    }

    fn leaf_after(&mut self, node: NodeId, generations: u64) -> NodeId {
        NodeId::of_leaf(self.leaves.intern(self.step_leaves(node, generations)))
    }

    /// The families of the five squares that straddle a node's children: north, west, middle, east
    /// and south.
    #[inline(always)]
    pub(super) fn straddling(&self, [nw, ne, sw, se]: Quarters) -> [Quarters; 5] {
        let (a, b) = (self.children(nw), self.children(ne));
        let (c, d) = (self.children(sw), self.children(se));
        [
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]
    }

    /// The centre of a branch as it is now.
    pub(super) fn centre(&mut self, node: NodeId, level: u32) -> NodeId {
        if level == LEAF_LEVEL + 1 {
            return self.leaf_after(node, 0);
        }
        let [nw, ne, sw, se] = self.children(node).map(|child| self.children(child));
        self.join([nw[3], ne[2], sw[1], se[0]])
    }
}

/// The nine overlapping squares of half a node's side, in reading order.
#[inline(always)]
pub(super) fn ninths(
    [nw, ne, sw, se]: Quarters,
    [north, west, middle, east, south]: [NodeId; 5],
) -> [NodeId; 9] {
    [nw, north, ne, west, middle, east, sw, south, se]
}

/// The families of the four squares that a 3×3 grid of nodes holds.
#[inline(always)]
pub(super) fn fourths([a, b, c, d, e, f, g, h, i]: [NodeId; 9]) -> [Quarters; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}

/// One try at an advance, which lasts until it is done or halted.
pub(super) struct Attempt<'a, 'b> {
    pub tree: &'a mut Tree,
    budget: &'a mut Budget<'b>,
    /// The futures that are paid for and may be worked out before the next look at the budget.
    stretch: usize,
    /// The nodes that the recursion held when it was halted.
    pub pinned: Vec<NodeId>,
    /// Whether any future has been worked out.
    pub got_further: bool,
    /// The most futures to work out side by side.
    pub batch_size: usize,
    /// Room for the children of the nodes that a batch is about to look up.
    pub families: [Quarters; 5 * LARGEST_BATCH],
}

impl<'a, 'b> Attempt<'a, 'b> {
    fn new(tree: &'a mut Tree, budget: &'a mut Budget<'b>) -> Attempt<'a, 'b> {
        Attempt {
            // Each future in hand pins a dozen nodes, which a small cap has no room for.
            batch_size: (budget.memory >> 17).clamp(1, LARGEST_BATCH),
            families: [[NodeId::EMPTY; 4]; 5 * LARGEST_BATCH],
            tree,
            budget,
            stretch: 0,
            pinned: Vec::new(),
            got_further: false,
        }
    }

    /// The centre of `node` after `generations`, which are at most a quarter of its side.
    fn centre_after(&mut self, node: NodeId, level: u32, generations: u64) -> Result<NodeId, Halt> {
        if node == NodeId::EMPTY {
            return Ok(node);
        } else if generations == 0 {
            return Ok(self.tree.centre(node, level));
        } else if let Some(&centre) = self.tree.near_futures.get(&(node, generations)) {
            return Ok(centre);
        }
        self.pay(1)?;
        let centre = if level == LEAF_LEVEL + 1 {
            self.tree.leaf_after(node, generations)
        } else {
            // Nine parts go through up to half of the time, and four made of their centres the rest.
            let first = u128::from(generations).min(1 << (level - 3)) as u64;
            let children = self.tree.children(node);
            let straddling = self
                .tree
                .straddling(children)
                .map(|family| self.tree.join(family));
            let ninths = ninths(children, straddling);
            let halfway = self.centres_after(ninths, level - 1, first)?;
            let fourths = fourths(halfway).map(|family| self.tree.join(family));
            let quarters = self.centres_after(fourths, level - 1, generations - first);
            self.tree
                .join(quarters.inspect_err(|_| self.pinned.extend(ninths))?)
        };
        self.tree.near_futures.insert((node, generations), centre);
        self.got_further = true;
        Ok(centre)
    }

    fn centres_after<const N: usize>(
        &mut self,
        nodes: [NodeId; N],
        level: u32,
        generations: u64,
    ) -> Result<[NodeId; N], Halt> {
        if u128::from(generations) == 1 << (level - 2) {
            self.find_futures(&nodes, level)?;
            return Ok(self.tree.futures(&nodes));
        }
        let mut centres = nodes;
        for centre in &mut centres {
            *centre = self
                .centre_after(*centre, level, generations)
                .inspect_err(|_| self.pinned.extend(nodes))?;
        }
        Ok(centres)
    }

    #[inline(always)]
    pub fn pay(&mut self, futures: usize) -> Result<(), Halt> {
        while self.stretch < futures {
            self.extend_stretch()?;
        }
        self.stretch -= futures;
        Ok(())
    }

    /// Looks at the budget, and makes room for the next stretch of work.
    #[cold]
    fn extend_stretch(&mut self) -> Result<(), Halt> {
        let Attempt { tree, budget, .. } = self;
        budget.poll()?;
        // Stretches start short, to keep small trees small.
        let affordable = (budget.work / WORK_PER_FUTURE).min(LONGEST_STRETCH as u64) as usize;
        let stretch = affordable.min(tree.len() / 64 + 8);
        if stretch == 0 {
            return Err(Halt::OutOfWork);
        }
        let memory = tree.memory_with(stretch * NODES_PER_FUTURE);
        budget.check_memory(memory)?;
        let growth = (budget.memory as f64 / memory as f64).clamp(1.1, 8.0);
        tree.branches
            .prepare(stretch * NODES_PER_FUTURE, growth, budget)?;
        tree.leaves.prepare(stretch, growth, budget)?;
        budget.work -= stretch as u64 * WORK_PER_FUTURE;
        self.stretch += stretch;
        Ok(())
    }
}
