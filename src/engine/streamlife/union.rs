//! Putting the layers back together.

use std::array::from_fn;

use super::attempt::LayeredAttempt;
use super::layers::Layers;
use crate::FxHashMap;
use crate::base::budget::Halt;
use crate::cells::quadtree::{LEAF_LEVEL, NodeId};

impl LayeredAttempt<'_, '_, '_> {
    /// The node with the cells of both layers.
    pub fn union(
        &mut self,
        layers: Layers,
        level: u32,
        known: &mut FxHashMap<Layers, NodeId>,
    ) -> Result<NodeId, Halt> {
        let tree = self.plain.tree();
        if let [NodeId::EMPTY, only] | [only, NodeId::EMPTY] = layers {
            return Ok(only);
        } else if level == LEAF_LEVEL {
            let [first, second] = layers.map(|leaf| tree.rows(leaf));
            return Ok(tree.leaf(from_fn(|y| first[y] | second[y])));
        } else if let Some(&node) = known.get(&layers) {
            return Ok(node);
        }
        let [mut children, others] = layers.map(|layer| tree.children(layer));
        (self.plain).hold_beside(self.known.memory() + 2 * known.allocation_size())?;
        self.plain.pay(1)?;
        for (child, other) in children.iter_mut().zip(others) {
            *child = self.union([*child, other], level - 1, known)?;
        }
        let node = self.plain.tree().join(children);
        known.insert(layers, node);
        Ok(node)
    }
}
