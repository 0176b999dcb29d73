//! The numbered nodes of a macrocell file, which go into a HashLife tree as they are read.

use crate::engine::hashlife::{LEAF_LEVEL, NodeId};
use crate::engine::{Kernel, Tree};
use crate::rule::Table;
use crate::{Error, ErrorKind, Limits, Result};

/// The level of a file's 8×8 pictures. The side of a square is 2^level.
pub(super) const PICTURE_LEVEL: u32 = 3;

/// Rows from the top. Bit 0 of a row is its leftmost cell.
pub(super) type Picture = [u8; 8];

#[derive(Clone, Copy)]
pub(super) enum Square {
    /// Too small to be a node of the tree. It lies in the picture's top-left corner.
    Small(Picture),
    Large(NodeId),
}

impl Square {
    pub const EMPTY: Square = Square::Small([0; 8]);

    pub fn of_cell(alive: bool) -> Square {
        Square::Small([alive.into(), 0, 0, 0, 0, 0, 0, 0])
    }

    fn picture(self) -> Picture {
        if let Square::Small(picture) = self {
            picture
        } else {
            [0; 8]
        }
    }

    fn id(self) -> NodeId {
        if let Square::Large(id) = self {
            id
        } else {
            NodeId::EMPTY
        }
    }
}

struct Node {
    level: u32,
    square: Square,
    is_used: bool,
}

/// Node 0 is the empty square of any level, and the last node is the root.
pub(super) struct Nodes {
    nodes: Vec<Node>,
    tree: Tree,
    limits: Limits,
}

impl Nodes {
    pub fn new(limits: Limits) -> Nodes {
        let empty = Node {
            level: PICTURE_LEVEL,
            square: Square::EMPTY,
            is_used: true,
        };
        Nodes {
            nodes: vec![empty],
            tree: Tree::new(Kernel::new(&Table::LIFE)),
            limits,
        }
    }

    /// Whether none has been added.
    pub fn is_blank(&self) -> bool {
        self.nodes.len() == 1
    }

    pub fn push(&mut self, level: u32, square: Square) -> Result<()> {
        self.nodes.push(Node {
            level,
            square,
            is_used: false,
        });
        let memory = size_of_val(&self.nodes[..]) + self.tree.memory();
        if memory > self.limits.memory().as_usize() {
            return Err(self.limits.out_of_memory());
        }
        Ok(())
    }

    /// Node `number`, if it can be a quarter of this `level`.
    pub fn child(&mut self, number: u64, level: u32) -> Result<Square> {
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

    /// The square of this `level` with these north-west, north-east, south-west and south-east quarters.
    pub fn join(&mut self, level: u32, quarters: [Square; 4]) -> Square {
        if level > LEAF_LEVEL {
            return Square::Large(self.tree.join(quarters.map(Square::id)));
        }
        let half = 1 << (level - 1);
        let mut rows = [0_u16; 16];
        for (place, quarter) in quarters.into_iter().enumerate() {
            for (y, &row) in quarter.picture()[..half].iter().enumerate() {
                rows[place / 2 * half + y] |= u16::from(row) << (place % 2 * half);
            }
        }
        match level {
            LEAF_LEVEL => Square::Large(self.tree.leaf(rows)),
            _ => Square::Small(std::array::from_fn(|y| rows[y] as u8)),
        }
    }

    /// Whether there are live cells in a node that the root does not hold.
    pub fn has_unused(&self) -> bool {
        let is_empty = |square: Square| square.picture() == [0; 8] && square.id() == NodeId::EMPTY;
        self.nodes
            .iter()
            .rev()
            .skip(1)
            .any(|node| !node.is_used && !is_empty(node.square))
    }

    /// Fails if a live cell is off the plane.
    pub fn into_tree(mut self) -> Result<Tree> {
        let Node { level, square, .. } = self.nodes[self.nodes.len() - 1];
        if level > LEAF_LEVEL {
            self.tree.set_root(square.id(), level)?;
        } else {
            let root = self.surround(level, square);
            self.tree.set_root(root, LEAF_LEVEL + 1)?;
        }
        Ok(self.tree)
    }

    /// The four leaves that have this square, a leaf or smaller, at their centre.
    fn surround(&mut self, level: u32, square: Square) -> NodeId {
        let margin = 16 - (1 << (level - 1));
        let rows: [u16; 16] = match square {
            Square::Large(leaf) => self.tree.rows(leaf),
            Square::Small(picture) => {
                std::array::from_fn(|y| picture.get(y).map_or(0, |&row| row.into()))
            }
        };
        let wide_row = |y: usize| {
            rows.get(y.wrapping_sub(margin))
                .map_or(0, |&row| u32::from(row) << margin)
        };
        let leaves = [(0, 0), (16, 0), (0, 16), (16, 16)].map(|(left, top)| {
            self.tree
                .leaf(std::array::from_fn(|y| (wide_row(top + y) >> left) as u16))
        });
        self.tree.join(leaves)
    }
}
