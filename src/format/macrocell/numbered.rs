//! The numbered nodes of a macrocell file, which go into a quadtree as they are read.

use crate::cells::quadtree::{PICTURE_LEVEL, Part, Quadtree};
use crate::{Error, ErrorKind, Result};

struct Node {
    level: u32,
    square: Part,
    is_used: bool,
}

/// Node 0 is the empty square of any level, and the last node is the root.
pub(super) struct Nodes {
    nodes: Vec<Node>,
    tree: Quadtree,
}

impl Nodes {
    pub fn new() -> Nodes {
        let empty = Node {
            level: PICTURE_LEVEL,
            square: Part::EMPTY,
            is_used: true,
        };
        Nodes {
            nodes: vec![empty],
            tree: Quadtree::new(),
        }
    }

    /// Whether none has been added.
    pub fn is_blank(&self) -> bool {
        self.nodes.len() == 1
    }

    pub fn push(&mut self, level: u32, square: Part) {
        self.nodes.push(Node {
            level,
            square,
            is_used: false,
        });
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.nodes[..]) + self.tree.memory()
    }

    /// Notes that the file has a use for node `number`, though the root may not.
    pub fn mark_used(&mut self, number: usize) {
        if let Some(node) = self.nodes.get_mut(number) {
            node.is_used = true;
        }
    }

    /// Node `number`, if it can be a quarter of this `level`.
    pub fn child(&mut self, number: u64, level: u32) -> Result<Part> {
        let cause = match usize::try_from(number)
            .ok()
            .and_then(|index| self.nodes.get_mut(index))
        {
            Some(node) if number == 0 || node.level == level => {
                node.is_used = true;
                return Ok(node.square);
            }
            Some(node) => format!(
                "node {number} is of level {}, where {level} is needed",
                node.level
            ),
            None => format!("node {number} is used before it is defined"),
        };
        Err(Error::new(ErrorKind::Parse, cause))
    }

    /// Whether there are live cells in a node that the root does not hold.
    pub fn has_unused(&self) -> bool {
        self.nodes
            .iter()
            .rev()
            .skip(1)
            .any(|node| !node.is_used && !node.square.is_empty())
    }

    pub fn join(&mut self, level: u32, quarters: [Part; 4]) -> Part {
        self.tree.assemble(level, quarters)
    }

    /// Fails if a live cell is off the plane.
    pub fn into_tree(mut self) -> Result<Quadtree> {
        let Node { level, square, .. } = self.nodes[self.nodes.len() - 1];
        self.tree.set_pattern(level, square)?;
        Ok(self.tree)
    }
}
