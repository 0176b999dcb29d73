//! How the recursion cuts a square into overlapping parts.

use crate::cells::quadtree::{NodeId, Quadtree, Quarters};

/// The families of the five squares that straddle a node's children: north, west, middle, east
/// and south.
#[inline(always)]
pub(crate) fn straddling(tree: &Quadtree, family: Quarters) -> [Quarters; 5] {
    straddling_of(family, |child| tree.children(child))
}

#[inline(always)]
pub(super) fn straddling_of(
    [nw, ne, sw, se]: Quarters,
    children: impl Fn(NodeId) -> Quarters,
) -> [Quarters; 5] {
    let (a, b, c, d) = (children(nw), children(ne), children(sw), children(se));
    [
        [a[1], b[0], a[3], b[2]],
        [a[2], a[3], c[0], c[1]],
        [a[3], b[2], c[1], d[0]],
        [b[2], b[3], d[0], d[1]],
        [c[1], d[0], c[3], d[2]],
    ]
}

/// The family of the middle one of those.
#[inline(always)]
pub(super) fn middle(tree: &Quadtree, family: Quarters) -> Quarters {
    std::array::from_fn(|place| tree.branches.get(family[place].0 as usize).child(3 - place))
}

/// The nine overlapping squares of half a node's side, in reading order.
#[inline(always)]
pub(crate) fn ninths(
    [nw, ne, sw, se]: Quarters,
    [north, west, middle, east, south]: [NodeId; 5],
) -> [NodeId; 9] {
    [nw, north, ne, west, middle, east, sw, south, se]
}

/// The families of the four squares that a 3×3 grid of nodes holds.
#[inline(always)]
pub(crate) fn fourths([a, b, c, d, e, f, g, h, i]: [NodeId; 9]) -> [Quarters; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}
