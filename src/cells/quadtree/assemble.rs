//! Building a tree from the bottom up, as a macrocell file lists it.

use super::node::NodeId;
use super::tree::{LEAF_LEVEL, Quadtree};
use crate::{Error, ErrorKind, Result};

/// The lowest level of a root that covers the whole `i64` plane, since it is not quite centred.
const PLANE_LEVEL: u32 = 65;

/// The level of an 8×8 picture. The side of a square is 2^level.
pub(crate) const PICTURE_LEVEL: u32 = 3;

/// Rows from the top. Bit 0 of a row is its leftmost cell.
pub(crate) type Picture = [u8; 8];

/// A square of any size, on its way into a tree.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// Too small to be a node of the tree. It lies in the picture's top-left corner.
    Small(Picture),
    Large(NodeId),
}

impl Part {
    pub const EMPTY: Part = Part::Small([0; 8]);

    pub fn of_cell(alive: bool) -> Part {
        Part::Small([alive.into(), 0, 0, 0, 0, 0, 0, 0])
    }

    pub fn is_empty(self) -> bool {
        self.picture() == [0; 8] && self.id() == NodeId::EMPTY
    }

    fn picture(self) -> Picture {
        if let Part::Small(picture) = self {
            picture
        } else {
            [0; 8]
        }
    }

    fn id(self) -> NodeId {
        if let Part::Large(id) = self {
            id
        } else {
            NodeId::EMPTY
        }
    }
}

impl Quadtree {
    /// The square of this `level` with these north-west, north-east, south-west and south-east quarters.
    pub fn assemble(&mut self, level: u32, quarters: [Part; 4]) -> Part {
        if level > LEAF_LEVEL {
            return Part::Large(self.join(quarters.map(Part::id)));
        }
        let half = 1 << (level - 1);
        let mut rows = [0_u16; 16];
        for (place, quarter) in quarters.into_iter().enumerate() {
            for (y, &row) in quarter.picture()[..half].iter().enumerate() {
                rows[place / 2 * half + y] |= u16::from(row) << (place % 2 * half);
            }
        }
        match level {
            LEAF_LEVEL => Part::Large(self.leaf(rows)),
            _ => Part::Small(std::array::from_fn(|y| rows[y] as u8)),
        }
    }

    /// Makes `square` the whole pattern, centred as a root is.
    ///
    /// Fails, and leaves the tree empty, if a live cell would lie off the `i64` plane.
    pub fn set_pattern(&mut self, level: u32, square: Part) -> Result<()> {
        if level > LEAF_LEVEL {
            self.replace_root(square.id(), level);
        } else {
            let root = self.surround(level, square);
            self.replace_root(root, LEAF_LEVEL + 1);
        }
        if self.level <= PLANE_LEVEL && (self.root == NodeId::EMPTY || self.bounds().is_some()) {
            return Ok(());
        }
        self.clear();
        let cause = "the pattern has live cells past the edge of the i64 plane";
        Err(Error::new(ErrorKind::OutsidePlane, cause))
    }

    /// The four leaves that have this square, a leaf or smaller, at their centre.
    fn surround(&mut self, level: u32, square: Part) -> NodeId {
        let margin = 16 - (1 << (level - 1));
        let rows: [u16; 16] = match square {
            Part::Large(leaf) => self.rows(leaf),
            Part::Small(picture) => {
                std::array::from_fn(|y| picture.get(y).map_or(0, |&row| row.into()))
            }
        };
        let wide_row = |y: usize| {
            rows.get(y.wrapping_sub(margin))
                .map_or(0, |&row| u32::from(row) << margin)
        };
        let leaves = [(0, 0), (16, 0), (0, 16), (16, 16)].map(|(left, top)| {
            self.leaf(std::array::from_fn(|y| (wide_row(top + y) >> left) as u16))
        });
        self.join(leaves)
    }
}
