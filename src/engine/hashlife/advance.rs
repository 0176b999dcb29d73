//! The recursion that works out a node's future.

use super::leaf::Centre;
use super::store::Interned;
use super::{Branch, LEAF_LEVEL, NodeId, Quarters, Tree};
use crate::engine::{Budget, Halt};

/// The work of finding one future, in passes over a tile.
const WORK_PER_FUTURE: u64 = 8;
/// The most futures to work out between two looks at the budget.
const LONGEST_STRETCH: usize = 2048;
/// The most nodes that working out one future makes, besides those that its children's make.
const NODES_PER_FUTURE: usize = 14;

impl Tree {
    /// Advances by exactly `generations`, or not at all. The work is taken off the budget.
    pub fn advance(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Halt> {
        loop {
            self.branches.prepare(0, budget)?;
            // The pattern must lie in the middle quarter, and not have time to leave the middle half.
            let reach = u64::BITS - (generations - 1).leading_zeros();
            let level = (self.level + 2).max(reach + 3);
            let root = self.root_at(level);
            let mut attempt = Attempt {
                tree: self,
                budget,
                stretch: 0,
                pinned: Vec::new(),
            };
            let outcome = attempt.centre_after(root, level, generations);
            let Attempt {
                stretch, pinned, ..
            } = attempt;
            budget.work = budget.work.saturating_add(stretch * WORK_PER_FUTURE);
            match outcome {
                Ok(centre) => {
                    self.replace_root(centre, level - 1);
                    return Ok(());
                }
                Err(Halt::OutOfMemory) => self.make_room(pinned, budget)?,
                Err(halt) => return Err(halt),
            }
        }
    }

    /// The nine squares of half the side that start at the corners, edges and middle of `node`.
    #[inline(always)]
    fn ninths(&mut self, node: NodeId) -> [NodeId; 9] {
        let [nw, ne, sw, se] = self.children(node);
        let (a, b) = (self.children(nw), self.children(ne));
        let (c, d) = (self.children(sw), self.children(se));
        let [north, west, middle, east, south] = self.join_all([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]);
        [nw, north, ne, west, middle, east, sw, south, se]
    }

    /// The four squares that a 3×3 grid of nodes holds.
    #[inline(always)]
    fn fourths(&mut self, [a, b, c, d, e, f, g, h, i]: [NodeId; 9]) -> Quarters {
        self.join_all([[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]])
    }

    /// Joins several nodes at once, so that their cache misses overlap.
    #[inline(always)]
    fn join_all<const N: usize>(&mut self, families: [Quarters; N]) -> [NodeId; N] {
        let mut hashes = [0; N];
        for (hash, children) in hashes.iter_mut().zip(families) {
            *hash = Branch::hash(children);
            self.branches.prefetch(*hash);
        }
        let mut nodes = [NodeId::EMPTY; N];
        for i in 0..N {
            nodes[i] = self.join_hashed(families[i], hashes[i]);
        }
        nodes
    }

    /// The centre of a branch of leaves, after up to 8 generations.
    #[inline]
    fn step_leaves(&mut self, node: NodeId, generations: u64) -> NodeId {
        let quarters = self.children(node).map(|leaf| &self.leaves[leaf.index()]);
        let centre = self.kernel.run(Centre {
            quarters,
            generations,
        });
        self.intern_leaf(centre)
    }

    /// The centre of a branch as it is now.
    pub(super) fn centre(&mut self, node: NodeId, level: u32) -> NodeId {
        if level == LEAF_LEVEL + 1 {
            return self.step_leaves(node, 0);
        }
        let [nw, ne, sw, se] = self.children(node).map(|child| self.children(child));
        self.join([nw[3], ne[2], sw[1], se[0]])
    }
}

/// One try at an advance, which lasts until it is done or halted.
struct Attempt<'a, 'b> {
    tree: &'a mut Tree,
    budget: &'a mut Budget<'b>,
    /// The futures that are paid for and may be worked out before the next look at the budget.
    stretch: u64,
    /// The nodes that the recursion held when it was halted.
    pinned: Vec<NodeId>,
}

impl Attempt<'_, '_> {
    /// The centre of `node` after `generations`, which are at most a quarter of its side.
    fn centre_after(&mut self, node: NodeId, level: u32, generations: u64) -> Result<NodeId, Halt> {
        if node == NodeId::EMPTY {
            return Ok(node);
        } else if generations == 0 {
            return Ok(self.tree.centre(node, level));
        } else if u128::from(generations) == 1 << (level - 2) {
            return self.future(node, level);
        } else if let Some(&centre) = self.tree.near_futures.get(&(node, generations)) {
            return Ok(centre);
        }
        self.pay()?;
        let centre = if level == LEAF_LEVEL + 1 {
            self.tree.step_leaves(node, generations)
        } else {
            let first = u128::from(generations).min(1 << (level - 3)) as u64;
            self.in_two_halves(
                node,
                |attempt, ninth| attempt.centre_after(ninth, level - 1, first),
                |attempt, fourth| attempt.centre_after(fourth, level - 1, generations - first),
            )?
        };
        self.tree.near_futures.insert((node, generations), centre);
        Ok(centre)
    }

    /// The centre of `node` after as many generations as a quarter of its side.
    #[inline(always)]
    fn future(&mut self, node: NodeId, level: u32) -> Result<NodeId, Halt> {
        match self.tree.branches[node.0 as usize].future {
            NodeId::UNKNOWN => self.work_out_future(node, level),
            known => Ok(known),
        }
    }

    fn work_out_future(&mut self, node: NodeId, level: u32) -> Result<NodeId, Halt> {
        self.pay()?;
        let future = if level == LEAF_LEVEL + 1 {
            self.tree.step_leaves(node, 8)
        } else {
            let half = |attempt: &mut Self, part| attempt.future(part, level - 1);
            self.in_two_halves(node, half, half)?
        };
        self.tree.branches[node.0 as usize].future = future;
        Ok(future)
    }

    /// Takes nine overlapping parts of `node` through the first half of the time, and four squares
    /// made of their centres through the second.
    #[inline(always)]
    fn in_two_halves(
        &mut self,
        node: NodeId,
        first: impl Fn(&mut Self, NodeId) -> Result<NodeId, Halt>,
        second: impl Fn(&mut Self, NodeId) -> Result<NodeId, Halt>,
    ) -> Result<NodeId, Halt> {
        let ninths = self.tree.ninths(node);
        let mut halfway = ninths;
        for part in &mut halfway {
            *part = first(self, *part).inspect_err(|_| self.pin(&ninths))?;
        }
        let fourths = self.tree.fourths(halfway);
        let mut quarters = fourths;
        for part in &mut quarters {
            *part =
                second(self, *part).inspect_err(|_| self.pin(&[&ninths[..], &fourths].concat()))?;
        }
        Ok(self.tree.join(quarters))
    }

    #[cold]
    fn pin(&mut self, nodes: &[NodeId]) {
        self.pinned.extend(nodes);
    }

    #[inline(always)]
    fn pay(&mut self) -> Result<(), Halt> {
        if self.stretch == 0 {
            self.start_stretch()?;
        }
        self.stretch -= 1;
        Ok(())
    }

    /// Looks at the budget, and makes room for the next stretch of work.
    #[cold]
    fn start_stretch(&mut self) -> Result<(), Halt> {
        let Attempt { tree, budget, .. } = self;
        budget.poll()?;
        // Stretches start short, to keep small trees small.
        let affordable = (budget.work / WORK_PER_FUTURE).min(LONGEST_STRETCH as u64) as usize;
        let stretch = affordable.min(tree.branches.len() / 64 + 8);
        if stretch == 0 {
            return Err(Halt::OutOfWork);
        }
        let branches = stretch * NODES_PER_FUTURE;
        budget.check_memory(
            tree.memory() - tree.branches.memory() + tree.branches.memory_with(branches),
        )?;
        tree.branches.prepare(branches, budget)?;
        tree.leaves.prepare(0, budget)?;
        budget.work -= stretch as u64 * WORK_PER_FUTURE;
        self.stretch = stretch as u64;
        Ok(())
    }
}
