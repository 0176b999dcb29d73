//! A square of the pattern, in two parts.

use crate::cells::quadtree::NodeId;

/// Two nodes of one level, whose union is a square of the pattern: all the rest, and then the
/// northbound gliders.
pub(super) type Layers = [NodeId; 2];

pub(super) const EMPTY: Layers = [NodeId::EMPTY; 2];
/// Stands for a result that has not been worked out.
pub(super) const UNKNOWN: Layers = [NodeId::UNKNOWN; 2];

/// One layer of each of `squares`.
#[inline(always)]
pub(super) fn layer_of<const N: usize>(squares: &[Layers; N], layer: usize) -> [NodeId; N] {
    std::array::from_fn(|i| squares[i][layer])
}
