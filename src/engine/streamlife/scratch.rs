//! Scratch buffers for a batch. Most batches are small, so fresh buffers would cost more than the
//! work.

use super::history::FamilyHistory;
use super::results::{BLANK_ENTRY, EMPTY, Entry, Layers, MAX_BATCH, MAX_LOOKUPS, layer_of};
use crate::cells::quadtree::{Leaf, NodeId, Quarters};
use crate::engine::hashlife::{RoundEnd, TreeWorker};

/// The most keys that are queued at once: five straddling families for each layer of each square.
const MAX_QUEUED_KEYS: usize = 10 * MAX_BATCH;

/// The buffers for one level of the recursion.
#[derive(Clone)]
pub(super) struct LevelScratch<'a> {
    /// The indices of the squares whose results the first lookup did not find.
    pub missing: [u8; MAX_LOOKUPS],
    /// The entries of the missing squares.
    pub entries: [&'a Entry; MAX_LOOKUPS],
    /// The same entries, in a list that claiming may reorder.
    pub unknown: [&'a Entry; MAX_LOOKUPS],
    pub claimed: [&'a Entry; MAX_BATCH],
    pub stages: Stages,
}

impl<'a> LevelScratch<'a> {
    pub fn new() -> LevelScratch<'a> {
        LevelScratch {
            missing: [0; MAX_LOOKUPS],
            entries: [&BLANK_ENTRY; MAX_LOOKUPS],
            unknown: [&BLANK_ENTRY; MAX_LOOKUPS],
            claimed: [&BLANK_ENTRY; MAX_BATCH],
            stages: Stages::NEW,
        }
    }
}

/// A batch of squares, and the stages that they go through.
#[derive(Clone)]
pub(super) struct Stages {
    pub batch: [Layers; MAX_BATCH],
    pub straddling: [[Layers; 5]; MAX_BATCH],
    pub ninths: [[Layers; 9]; MAX_BATCH],
    pub halfway: [[Layers; 9]; MAX_BATCH],
    pub fourths: [[Layers; 4]; MAX_BATCH],
    pub quarters: [[Layers; 4]; MAX_BATCH],
    pub families: InternQueue<Quarters>,
}

impl Stages {
    const NEW: Stages = Stages {
        batch: [EMPTY; MAX_BATCH],
        straddling: [[EMPTY; 5]; MAX_BATCH],
        ninths: [[EMPTY; 9]; MAX_BATCH],
        halfway: [[EMPTY; 9]; MAX_BATCH],
        fourths: [[EMPTY; 4]; MAX_BATCH],
        quarters: [[EMPTY; 4]; MAX_BATCH],
        families: InternQueue::new([NodeId::EMPTY; 4]),
    };

    /// Fills `centres` by joining the `quarters` of the first squares of the batch.
    #[inline]
    pub fn join_quarters(
        &mut self,
        worker: &mut TreeWorker,
        centres: &mut [Layers],
    ) -> Result<(), RoundEnd> {
        for (i, quarters) in self.quarters[..centres.len()].iter().enumerate() {
            (self.families).push_squares(i, [[layer_of(quarters, 0)], [layer_of(quarters, 1)]]);
        }
        self.families.join(worker, centres)
    }
}

/// The extra buffers of the bottom level.
pub(super) struct BottomScratch {
    pub histories: [FamilyHistory; 9],
    pub leaves: InternQueue<Leaf>,
}

impl BottomScratch {
    pub const NEW: BottomScratch = BottomScratch {
        histories: [FamilyHistory::BLANK; 9],
        leaves: InternQueue::new(Leaf::EMPTY),
    };
}

/// Keys that wait to be interned together, each with the output index for its node. Most nodes of a
/// layer are empty, and their keys are left out.
#[derive(Clone)]
pub(super) struct InternQueue<Key> {
    keys: [Key; MAX_QUEUED_KEYS],
    places: [u8; MAX_QUEUED_KEYS],
    nodes: [NodeId; MAX_QUEUED_KEYS],
    len: usize,
}

impl<Key: Copy> InternQueue<Key> {
    const fn new(filler: Key) -> InternQueue<Key> {
        InternQueue {
            keys: [filler; MAX_QUEUED_KEYS],
            places: [0; MAX_QUEUED_KEYS],
            nodes: [NodeId::EMPTY; MAX_QUEUED_KEYS],
            len: 0,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, place: usize, key: Key, has_cells: bool) {
        (self.keys[self.len], self.places[self.len]) = (key, place as u8);
        self.len += usize::from(has_cells);
    }

    /// Interns the queued keys, and writes each node to its index in `nodes`. The other `nodes`
    /// become empty.
    #[inline(always)]
    pub fn finish(
        &mut self,
        nodes: &mut [NodeId],
        intern: impl FnOnce(&[Key], &mut [NodeId]) -> Result<(), RoundEnd>,
    ) -> Result<(), RoundEnd> {
        let len = std::mem::take(&mut self.len);
        intern(&self.keys[..len], &mut self.nodes[..len])?;
        nodes.fill(NodeId::EMPTY);
        for (&place, &node) in self.places[..len].iter().zip(&self.nodes) {
            nodes[usize::from(place)] = node;
        }
        Ok(())
    }
}

impl InternQueue<Quarters> {
    /// Queues both layers' families for `N` squares, whose outputs are the squares from index
    /// `group * N`.
    #[inline(always)]
    pub fn push_squares<const N: usize>(&mut self, group: usize, layers: [[Quarters; N]; 2]) {
        for (layer, families) in layers.iter().enumerate() {
            for (square, &family @ [a, b, c, d]) in (group * N..).zip(families) {
                self.push(2 * square + layer, family, a.0 | b.0 | c.0 | d.0 != 0);
            }
        }
    }

    #[inline(always)]
    pub fn join(
        &mut self,
        worker: &mut TreeWorker,
        squares: &mut [Layers],
    ) -> Result<(), RoundEnd> {
        self.finish(squares.as_flattened_mut(), |families, nodes| {
            worker.join_all(families, nodes)
        })
    }
}
