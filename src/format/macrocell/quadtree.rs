//! The nodes of a macrocell file, checked and measured before anything is built from them.

use crate::format::contents::Contents;
use crate::{Error, ErrorKind, Limits, Result};

/// A square of this level or less is a bitmap. The side of a square is 2^level.
pub(super) const LEAF_LEVEL: u32 = 3;

/// The least level of a root that covers the `i64` plane, which is off its centre by one row.
const PLANE_LEVEL: u32 = 65;

/// The node that stands for an empty square of any level.
const EMPTY: u32 = 0;

/// Where each quarter lies, in the order north-west, north-east, south-west, south-east.
const QUARTERS: [(u32, u32); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

#[derive(Clone, Copy)]
pub(super) enum Square<T = u32> {
    /// Bit 0 of a row is its leftmost cell.
    Bits([u8; 8]),
    Quarters([T; 4]),
}

#[derive(Clone, Copy)]
struct Node {
    level: u32,
    square: Square,
    is_used: bool,
}

impl Node {
    fn is_empty(self) -> bool {
        matches!(
            self.square,
            Square::Bits([0, 0, 0, 0, 0, 0, 0, 0]) | Square::Quarters([EMPTY, EMPTY, EMPTY, EMPTY])
        )
    }
}

/// The last node is the root.
pub(in crate::format) struct Quadtree {
    nodes: Vec<Node>,
}

impl Quadtree {
    pub(super) fn new() -> Quadtree {
        let empty = Node {
            level: LEAF_LEVEL,
            square: Square::Bits([0; 8]),
            is_used: true,
        };
        Quadtree { nodes: vec![empty] }
    }

    /// Whether no node has been added.
    pub(super) fn is_blank(&self) -> bool {
        self.nodes.len() == 1
    }

    pub(super) fn push(&mut self, level: u32, square: Square, limits: &Limits) -> Result<()> {
        let most = limits.memory().as_usize() / size_of::<Node>();
        if self.nodes.len() >= most.min(u32::MAX as usize / 2) {
            return Err(limits.out_of_memory());
        }
        self.nodes.push(Node {
            level,
            square,
            is_used: false,
        });
        Ok(())
    }

    /// Checks that node `number` can be a quarter of this `level`. Any empty node becomes 0.
    pub(super) fn take_child(&mut self, number: u64, level: u32) -> Result<u32> {
        let cause = match usize::try_from(number)
            .ok()
            .and_then(|index| self.nodes.get_mut(index))
        {
            Some(node) if number == 0 || node.level == level => {
                node.is_used = true;
                return Ok(if node.is_empty() {
                    EMPTY
                } else {
                    number as u32
                });
            }
            Some(node) => format!(
                "node {number} is of level {}, where {level} is needed",
                node.level
            ),
            None => format!("node {number} is used before it is defined"),
        };
        Err(Error::new(ErrorKind::Parse, cause))
    }

    /// The square of four nodes, or at level 1 of four cells that are 0 or 1.
    pub(super) fn join(&self, level: u32, quarters: [u32; 4]) -> Square {
        if level > LEAF_LEVEL {
            return Square::Quarters(quarters);
        }
        let half = 1 << (level - 1);
        let mut rows = [0; 8];
        for (quarter, (across, down)) in quarters.into_iter().zip(QUARTERS) {
            let bits = if level == 1 {
                [quarter as u8; 8]
            } else {
                self.bits(quarter)
            };
            for y in 0..half {
                rows[(down * half + y) as usize] |= bits[y as usize] << (across * half);
            }
        }
        Square::Bits(rows)
    }

    pub(super) fn has_unused_nodes(&self) -> bool {
        self.nodes
            .iter()
            .rev()
            .skip(1)
            .any(|node| !node.is_used && !node.is_empty())
    }

    /// Cuts the root down to the plane, and refuses any live cell that is off it.
    pub(super) fn finish(&mut self) -> Result<()> {
        let outside = || {
            Error::new(
                ErrorKind::OutsidePlane,
                "there are live cells outside the range of i64 coordinates",
            )
        };
        while self.root().level > PLANE_LEVEL {
            let square = self.centre_of_root().ok_or_else(outside)?;
            let level = self.root().level - 1;
            self.nodes.push(Node {
                level,
                square,
                is_used: false,
            });
        }
        if self.root().level >= PLANE_LEVEL - 1 && !self.is_on_plane() {
            return Err(outside());
        }
        Ok(())
    }

    /// The middle of the root, half as wide, if all else is empty.
    fn centre_of_root(&self) -> Option<Square> {
        let mut centre = [EMPTY; 4];
        for (index, quarter) in self.quarters(self.root_number()).into_iter().enumerate() {
            let mut parts = self.quarters(quarter);
            centre[index] = std::mem::replace(&mut parts[3 - index], EMPTY);
            if parts != [EMPTY; 4] {
                return None;
            }
        }
        Some(Square::Quarters(centre))
    }

    fn is_on_plane(&self) -> bool {
        let (left, top) = self.corner();
        let span = |axis: fn((u32, u32)) -> u32| {
            // Nodes above the plane's level are no longer part of the root, so their spans may be anything.
            self.fold(|level, square| span_along(axis, level.min(PLANE_LEVEL), square))
        };
        [(left, span(|(x, _)| x)), (top, span(|(_, y)| y))]
            .into_iter()
            .all(|(start, span)| {
                span.is_none_or(|(first, last)| {
                    [first, last]
                        .iter()
                        .all(|end| i64::try_from(start + end).is_ok())
                })
            })
    }

    /// Gives each node a value from its own bits or from its quarters' values, and returns the root's.
    fn fold<T: Copy>(&self, mut value: impl FnMut(u32, Square<T>) -> T) -> T {
        let mut values: Vec<T> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let square = match node.square {
                Square::Bits(rows) => Square::Bits(rows),
                Square::Quarters(quarters) => {
                    Square::Quarters(quarters.map(|number| values[number as usize]))
                }
            };
            values.push(value(node.level, square));
        }
        values[values.len() - 1]
    }

    /// Lists the cells in `contents`, unless they are more than its limit.
    pub fn expand(&self, contents: &mut Contents) -> Result<()> {
        let population = self.fold(|_, square| match square {
            Square::Bits(rows) => u128::from(u64::from_le_bytes(rows).count_ones()),
            Square::Quarters(parts) => parts.into_iter().fold(0, u128::saturating_add),
        });
        contents.limits.check_live_cells(population)?;
        self.expand_node(self.root_number(), self.corner(), contents)
    }

    fn expand_node(
        &self,
        number: u32,
        (left, top): (i128, i128),
        contents: &mut Contents,
    ) -> Result<()> {
        let Node { level, square, .. } = self.nodes[number as usize];
        match square {
            Square::Bits(rows) => cells(rows).try_for_each(|(x, y)| {
                contents.add_run(left + i128::from(x), top + i128::from(y), 1)
            }),
            Square::Quarters(quarters) => {
                quarters
                    .into_iter()
                    .zip(QUARTERS)
                    .try_for_each(|(quarter, (across, down))| {
                        let corner = (
                            left + (i128::from(across) << (level - 1)),
                            top + (i128::from(down) << (level - 1)),
                        );
                        self.expand_node(quarter, corner, contents)
                    })
            }
        }
    }

    /// The root's top-left cell. That of its south-east quarter is (0, 1).
    fn corner(&self) -> (i128, i128) {
        let half = 1 << (self.root().level - 1);
        (-half, 1 - half)
    }

    fn root_number(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    fn root(&self) -> Node {
        self.nodes[self.nodes.len() - 1]
    }

    fn bits(&self, number: u32) -> [u8; 8] {
        match self.nodes[number as usize].square {
            Square::Bits(rows) => rows,
            Square::Quarters(_) => [0; 8],
        }
    }

    fn quarters(&self, number: u32) -> [u32; 4] {
        match self.nodes[number as usize].square {
            Square::Quarters(quarters) => quarters,
            Square::Bits(_) => [EMPTY; 4],
        }
    }
}

/// The first and last live position along one axis of a square, from its corner.
fn span_along(
    axis: fn((u32, u32)) -> u32,
    level: u32,
    square: Square<Option<(i128, i128)>>,
) -> Option<(i128, i128)> {
    let widen = |a: (i128, i128), b: (i128, i128)| (a.0.min(b.0), a.1.max(b.1));
    match square {
        Square::Bits(rows) => cells(rows)
            .map(|cell| (axis(cell).into(), axis(cell).into()))
            .reduce(widen),
        Square::Quarters(spans) => {
            let moved = spans.into_iter().zip(QUARTERS).filter_map(|(span, place)| {
                let offset = i128::from(axis(place)) << (level - 1);
                span.map(|(first, last)| (first + offset, last + offset))
            });
            moved.reduce(widen)
        }
    }
}

fn cells(rows: [u8; 8]) -> impl Iterator<Item = (u32, u32)> {
    let bits = Some(u64::from_le_bytes(rows)).filter(|&bits| bits != 0);
    let remaining = std::iter::successors(bits, |bits| {
        Some(bits & (bits - 1)).filter(|&bits| bits != 0)
    });
    remaining.map(|bits| (bits.trailing_zeros() % 8, bits.trailing_zeros() / 8))
}
