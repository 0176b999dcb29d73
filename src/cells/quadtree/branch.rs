//! The nodes above the leaves.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::interner::Sharing;
use super::node::{Interned, NodeId, Quarters, mix};

/// Set beside a result that has come in useful long after it was worked out.
const REUSED: u32 = NodeId::SPARE_BIT;

/// Four children, which are its key, and a result.
#[derive(Debug, Default)]
pub(crate) struct Branch {
    children: [AtomicU32; 4],
    result: AtomicU32,
}

impl Branch {
    #[inline(always)]
    pub fn child(&self, place: usize) -> NodeId {
        NodeId(self.children[place].load(Relaxed))
    }

    /// The centre after as many generations as a quarter of the side, if that is known.
    #[inline(always)]
    pub fn result(&self) -> NodeId {
        NodeId(self.result.load(Acquire) & !REUSED)
    }

    #[inline(always)]
    pub fn set_result(&self, result: NodeId) {
        self.result.store(result.0, Release);
    }

    /// Whether the result is known, and no use of it has been noted.
    #[inline(always)]
    pub fn is_unnoted(&self) -> bool {
        let result = self.result.load(Relaxed);
        (result & REUSED == 0) & NodeId(result).is_known()
    }

    /// Asks the next collection to keep a known result. That never changes, so a race can at worst lose
    /// the mark.
    #[inline(always)]
    pub fn note_use(&self) {
        self.result.store(self.result().0 | REUSED, Release);
    }

    #[inline(always)]
    pub(super) fn is_reused(&self) -> bool {
        self.result.load(Relaxed) & REUSED != 0
    }

    /// Marks an unknown result as being worked out, and returns whether this call did so.
    #[inline(always)]
    pub fn claim(&self, sharing: Sharing) -> bool {
        self.result() == NodeId::UNKNOWN
            && sharing.replace(&self.result, NodeId::UNKNOWN.0, NodeId::CLAIMED.0)
    }

    /// Gives up a claim, and returns whether the result was still unknown.
    pub fn release(&self, sharing: Sharing) -> bool {
        self.result() == NodeId::CLAIMED
            && sharing.replace(&self.result, NodeId::CLAIMED.0, NodeId::UNKNOWN.0)
    }
}

impl Clone for Branch {
    #[inline]
    fn clone(&self) -> Branch {
        Branch {
            children: self.key().map(|child| child.0.into()),
            result: self.result().0.into(),
        }
    }
}

impl Interned for Branch {
    type Key = Quarters;

    const EMPTY: Quarters = [NodeId::EMPTY; 4];

    #[inline(always)]
    fn fill(&self, children: &Quarters) {
        for (word, child) in self.children.iter().zip(children) {
            word.store(child.0, Relaxed);
        }
        self.result.store(NodeId::UNKNOWN.0, Relaxed);
    }

    #[inline(always)]
    fn key(&self) -> Quarters {
        [self.child(0), self.child(1), self.child(2), self.child(3)]
    }

    #[inline(always)]
    fn has(&self, children: &Quarters) -> bool {
        let differs = |place: usize| self.children[place].load(Relaxed) ^ children[place].0;
        differs(0) | differs(1) | differs(2) | differs(3) == 0
    }

    #[inline(always)]
    fn hash(&[a, b, c, d]: &Quarters) -> u32 {
        mix([a.0, b.0, c.0, d.0], 0) as u32
    }
}
