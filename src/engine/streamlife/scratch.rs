//! Room for the work on a batch. Most batches are small, so making it afresh would cost more than they do.

use super::history::History;
use super::layers::{EMPTY, Layers, layer_of};
use crate::cells::quadtree::{Leaf, NodeId, Quadtree, Quarters};

/// The most squares to work out side by side. With more, a place among them would not fit in a byte.
pub(super) const LARGEST_BATCH: usize = 25;
/// The most whose results are asked for at once.
pub(super) const MOST_SQUARES: usize = 9 * LARGEST_BATCH;
/// Five families straddle the children of each of a square's two layers.
const MOST_KEYS: usize = 10 * LARGEST_BATCH;

/// Each level of the recursion has one.
#[derive(Clone)]
pub(super) struct Scratch {
    /// The places of the squares whose results were not found at once.
    pub missing: [u8; MOST_SQUARES],
    pub batch: [Layers; LARGEST_BATCH],
    pub straddling: [[Layers; 5]; LARGEST_BATCH],
    pub ninths: [[Layers; 9]; LARGEST_BATCH],
    pub halfway: [[Layers; 9]; LARGEST_BATCH],
    pub fourths: [[Layers; 4]; LARGEST_BATCH],
    pub quarters: [[Layers; 4]; LARGEST_BATCH],
    pub families: Queue<Quarters>,
}

impl Scratch {
    pub const NEW: Scratch = Scratch {
        missing: [0; MOST_SQUARES],
        batch: [EMPTY; LARGEST_BATCH],
        straddling: [[EMPTY; 5]; LARGEST_BATCH],
        ninths: [[EMPTY; 9]; LARGEST_BATCH],
        halfway: [[EMPTY; 9]; LARGEST_BATCH],
        fourths: [[EMPTY; 4]; LARGEST_BATCH],
        quarters: [[EMPTY; 4]; LARGEST_BATCH],
        families: Queue::new([NodeId::EMPTY; 4]),
    };

    /// Finds as many `centres` as there is room for, from their quarters.
    #[inline]
    pub fn join_quarters(&mut self, tree: &mut Quadtree, centres: &mut [Layers]) {
        for (i, quarters) in self.quarters[..centres.len()].iter().enumerate() {
            (self.families).push_squares(i, [0, 1].map(|layer| [layer_of(quarters, layer)]));
        }
        self.families.join(tree, centres);
    }
}

/// The bottom level has this as well.
pub(super) struct BottomScratch {
    pub histories: [History; 9],
    pub leaves: Queue<Leaf>,
}

impl BottomScratch {
    pub const NEW: BottomScratch = BottomScratch {
        histories: [History::BLANK; 9],
        leaves: Queue::new(Leaf::EMPTY),
    };
}

/// Keys that wait to be interned together, each with the place for its node. Most nodes of a layer
/// are empty, and those are left out.
#[derive(Clone)]
pub(super) struct Queue<Key> {
    keys: [Key; MOST_KEYS],
    places: [u8; MOST_KEYS],
    nodes: [NodeId; MOST_KEYS],
    len: usize,
}

impl<Key: Copy> Queue<Key> {
    const fn new(filler: Key) -> Queue<Key> {
        Queue {
            keys: [filler; MOST_KEYS],
            places: [0; MOST_KEYS],
            nodes: [NodeId::EMPTY; MOST_KEYS],
            len: 0,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, place: usize, key: Key, has_cells: bool) {
        (self.keys[self.len], self.places[self.len]) = (key, place as u8);
        self.len += usize::from(has_cells);
    }

    /// Puts each key's node in its place among `nodes`, and leaves the others empty.
    #[inline(always)]
    pub fn finish(&mut self, nodes: &mut [NodeId], intern: impl FnOnce(&[Key], &mut [NodeId])) {
        let len = std::mem::take(&mut self.len);
        intern(&self.keys[..len], &mut self.nodes[..len]);
        nodes.fill(NodeId::EMPTY);
        for (&place, &node) in self.places[..len].iter().zip(&self.nodes) {
            nodes[usize::from(place)] = node;
        }
    }
}

impl Queue<Quarters> {
    /// Adds each layer's families for `N` squares, which come after `group` times as many others.
    #[inline(always)]
    pub fn push_squares<const N: usize>(&mut self, group: usize, layers: [[Quarters; N]; 2]) {
        for (layer, families) in layers.iter().enumerate() {
            for (square, &family @ [a, b, c, d]) in (group * N..).zip(families) {
                self.push(2 * square + layer, family, a.0 | b.0 | c.0 | d.0 != 0);
            }
        }
    }

    #[inline(always)]
    pub fn join(&mut self, tree: &mut Quadtree, squares: &mut [Layers]) {
        self.finish(squares.as_flattened_mut(), |families, nodes| {
            tree.join_all(families, nodes)
        });
    }
}
