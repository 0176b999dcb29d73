//! A cheap sign of whether StreamLife would pay.

use super::heading::Headings;
use super::motion::Motion;
use crate::cells::quadtree::NodeId;
use crate::engine::hashlife::HashLife;

/// Enough to tell a share to within about 0.03.
const SAMPLES: usize = 256;
/// A node is judged by this many of its branches at most.
const MOST_VISITS: usize = 256;

/// The share of HashLife's newer nodes that hold nothing but gliders on opposite headings. New
/// nodes are where its time goes, and StreamLife would make none of these.
pub(crate) fn share_of_opposing_streams(life: &HashLife) -> f64 {
    let count = life.tree.branches.len();
    let samples = (0..SAMPLES).map(|i| count - 1 - count / (2 * SAMPLES) * i);
    let opposing = samples.filter(|&index| holds_opposing_streams(life, NodeId(index as u32)));
    opposing.count() as f64 / SAMPLES as f64
}

fn holds_opposing_streams(life: &HashLife, node: NodeId) -> bool {
    let (mut pending, mut seen) = (vec![node], Headings(0));
    for _ in 0..MOST_VISITS {
        let Some(branch) = pending.pop() else { break };
        let children = life.tree.children(branch);
        if !children.iter().any(|child| child.is_leaf()) {
            pending.extend(children.into_iter().filter(|&child| child != NodeId::EMPTY));
        } else if let Some(gliders) = Motion::of(branch, &life.tree, &life.kernel).gliders() {
            seen.0 |= gliders.0;
        } else {
            return false;
        }
    }
    seen.has_opposites()
}
