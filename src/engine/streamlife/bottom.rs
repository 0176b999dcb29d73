//! The bottom of the recursion, where the union of the layers is stepped and split afresh.

use std::array::from_fn;

use super::history::{Histories, History, Outcome};
use super::layers::Layers;
use crate::cells::quadtree::{LEAF_LEVEL, Leaf, NodeId, Quadtree};
use crate::engine::hashlife::Step;
use crate::engine::kernel::Kernel;

/// A square of 4×4 leaves goes through the kernel 13 times, which is quicker than looking up the
/// results of its parts.
pub(super) const BOTTOM_LEVEL: u32 = LEAF_LEVEL + 2;

/// The four leaves of the centre of `square` after `step`, each in two layers.
pub(super) fn step_cells(
    square: Layers,
    step: Step,
    tree: &Quadtree,
    kernel: &Kernel,
    room: &mut [History; 9],
) -> [[Leaf; 2]; 4] {
    let [first, second] = step.halves().map(|half| half.generations as usize);
    let (mut halfway, mut quarters) = ([Leaf::EMPTY; 9], [[Leaf::EMPTY; 2]; 4]);
    kernel.run(Histories {
        grid: union(square, tree).as_flattened(),
        side: 4,
        room,
        outcome: Outcome::Centres(first, &mut halfway),
    });
    kernel.run(Histories {
        grid: &halfway,
        side: 3,
        room,
        outcome: Outcome::SplitCentres(second, &mut quarters),
    });
    quarters
}

/// The cells of both layers, by rows of leaves.
#[inline(always)]
fn union(square: Layers, tree: &Quadtree) -> [[Leaf; 4]; 4] {
    // Most leaves are empty, and listing the others first saves a branch for each.
    let (mut live, mut len) = ([(NodeId::EMPTY, 0_u8, 0_u8); 32], 0);
    for layer in square.into_iter().filter(|&layer| layer != NodeId::EMPTY) {
        for (quarter, child) in (0..).zip(tree.children(layer)) {
            for (place, leaf) in (0..).zip(tree.children(child)) {
                live[len] = (
                    leaf,
                    quarter % 2 * 2 + place % 2,
                    quarter / 2 * 2 + place / 2,
                );
                len += usize::from(leaf != NodeId::EMPTY);
            }
        }
    }
    let mut grid = [[Leaf::EMPTY; 4]; 4];
    for &(leaf, x, y) in &live[..len] {
        let (cells, more) = (
            &mut grid[usize::from(y)][usize::from(x)],
            tree.cells_of(leaf),
        );
        cells.0 = from_fn(|word| cells.0[word] | more.0[word]);
    }
    grid
}
