//! Short results: centres after fewer generations than a branch's own result.
//!
//! They are kept in a second store of branches, whose key is a node and a number of generations in
//! place of four children. So one recursion claims, shares and remembers results of both kinds.

use crate::cells::quadtree::{NodeId, Quarters};

/// The key of a short result. The empty node has the empty key, whose result is always known.
#[inline(always)]
pub(super) fn near_key(node: NodeId, generations: u64) -> Quarters {
    let generations = generations * u64::from(node != NodeId::EMPTY);
    let [low, high] = [generations as u32, (generations >> 32) as u32];
    [node, NodeId(low), NodeId(high), NodeId::EMPTY]
}

/// The place of the node in a short result's key.
pub(super) const NODE: usize = 0;
