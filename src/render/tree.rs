//! Drawing a quadtree, down to the level of a pixel and no further.
//!
//! Pixels start at multiples of their side, but the tree's nodes start one row lower. So the walk
//! visits *patches* ([`PixelPatch`]), which are nodes moved up by one row. A patch that has already
//! been drawn is copied from its earlier position, so a regular pattern is drawn almost as fast as
//! empty space.

use super::canvas::{Canvas, shade};
use crate::FxHashMap;
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{LEAF_LEVEL, Node, Populations, Quadtree};

/// The side, in pixels, from which patches are copied. A smaller one is as quick to draw as to look
/// up.
const MIN_COPIED_SIDE: i128 = 8;

/// The memory for one entry in each of the painter's two maps, including their capacity for growth.
const BYTES_PER_ENTRY: usize = 512;

/// A square that is aligned with the pixels: the last row of `above`, then all but the last row of
/// `node`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PixelPatch<'a> {
    above: Node<'a>,
    node: Node<'a>,
}

impl<'a> PixelPatch<'a> {
    fn new(above: Node<'a>, node: Node<'a>) -> PixelPatch<'a> {
        PixelPatch { above, node }
    }

    fn is_empty(self) -> bool {
        self.above.is_empty() && self.node.is_empty()
    }

    #[inline]
    fn quarters(self) -> [PixelPatch<'a>; 4] {
        let [.., above_west, above_east] = self.above.quarters();
        let [north_west, north_east, south_west, south_east] = self.node.quarters();
        [
            PixelPatch::new(above_west, north_west),
            PixelPatch::new(above_east, north_east),
            PixelPatch::new(north_west, south_west),
            PixelPatch::new(north_east, south_east),
        ]
    }

    /// The rows of cells of a patch whose nodes are leaves.
    fn rows(self) -> [u16; 16] {
        let mut rows = self.node.rows();
        rows.copy_within(..15, 1);
        rows[0] = self.above.rows()[15];
        rows
    }
}

/// Overwrites `canvas` with the cells of `tree`.
pub(super) fn draw(tree: &Quadtree, canvas: Canvas, budget: &mut Budget) -> Result<(), Halt> {
    canvas.shades.fill(0);
    let mut painter = Painter {
        canvas,
        populations: tree.populations(),
        last_rows: FxHashMap::default(),
        drawn: FxHashMap::default(),
        max_entries: budget.memory / BYTES_PER_ENTRY,
        visits: 0,
        budget: budget.part(),
    };
    let [north_west, north_east, south_west, south_east] = tree.root_node().quarters();
    let level = north_west.level();
    for &(north, south, left) in &[
        (north_west, south_west, -1 << level),
        (north_east, south_east, 0),
    ] {
        let patches = [
            PixelPatch::new(north.emptied(), north),
            PixelPatch::new(north, south),
            PixelPatch::new(south, south.emptied()),
        ];
        painter.paint_column(patches, level, left)?;
    }
    Ok(())
}

struct Painter<'a> {
    canvas: Canvas<'a>,
    populations: Populations<'a>,
    /// A cache of the number of live cells in the last row of a node.
    last_rows: FxHashMap<Node<'a>, u128>,
    /// For each patch that has been drawn wholly inside the canvas, the index of its top-left
    /// pixel.
    drawn: FxHashMap<PixelPatch<'a>, usize>,
    /// Each map is cleared when it has this many entries.
    max_entries: usize,
    /// Counts the branches visited, to decide when to poll.
    visits: usize,
    budget: Budget<'a>,
}

impl<'a> Painter<'a> {
    /// Paints three patches, one under the other, of which the second starts at `(left, 0)`.
    fn paint_column(
        &mut self,
        patches: [PixelPatch<'a>; 3],
        level: u32,
        left: i128,
    ) -> Result<(), Halt> {
        let corner = |painter: &Self, row: i128| painter.canvas.locate(left, row << level);
        if level >= self.canvas.shift {
            for row in -1..2 {
                self.paint(patches[(row + 1) as usize], level, corner(self, row))?;
            }
        } else {
            let north = self.count(patches[0], level)?;
            self.put(corner(self, -1), north);
            let south = self.count(patches[1], level)? + self.count(patches[2], level)?;
            self.put(corner(self, 0), south);
        }
        Ok(())
    }

    /// Paints a patch that covers at least one pixel. `corner` is its top-left pixel.
    fn paint(
        &mut self,
        patch: PixelPatch<'a>,
        level: u32,
        corner: (i128, i128),
    ) -> Result<(), Halt> {
        let ((left, top), side) = (corner, 1_i128 << (level - self.canvas.shift));
        let shows = |start: i128, length: usize| start < length as i128 && start + side > 0;
        if patch.is_empty()
            || !(shows(left, self.canvas.width) && shows(top, self.canvas.height))
            || side >= MIN_COPIED_SIDE && self.copy(patch, corner, side)
        {
            return Ok(());
        }
        if side == 1 {
            let live = self.count(patch, level)?;
            self.put(corner, live);
        } else if level == LEAF_LEVEL {
            self.paint_leaf(patch.rows(), corner);
        } else {
            self.poll()?;
            for (i, &quarter) in (0..).zip(&patch.quarters()) {
                let corner = (left + (i & 1) * (side / 2), top + (i >> 1) * (side / 2));
                self.paint(quarter, level - 1, corner)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn poll(&mut self) -> Result<(), Halt> {
        self.visits = self.visits.wrapping_add(1);
        self.budget.poll_at(self.visits)
    }

    /// Copies `patch` and returns true if it has been drawn before. Otherwise records the position
    /// at which it is about to be drawn.
    fn copy(&mut self, patch: PixelPatch<'a>, (left, top): (i128, i128), side: i128) -> bool {
        let last = self.canvas.index((left + side - 1, top + side - 1));
        let Some(target) = last.and(self.canvas.index((left, top))) else {
            return false;
        };
        if self.drawn.len() >= self.max_entries {
            self.drawn.clear();
        }
        let source = *self.drawn.entry(patch).or_insert(target);
        if source != target {
            let (side, width) = (side as usize, self.canvas.width);
            for offset in (0..side).map(|row| row * width) {
                let row = source + offset..source + offset + side;
                self.canvas.shades.copy_within(row, target + offset);
            }
        }
        source != target
    }

    fn paint_leaf(&mut self, rows: [u16; 16], (left, top): (i128, i128)) {
        let shift = self.canvas.shift;
        for (y, strip) in (top..).zip(rows.chunks(1 << shift)) {
            let mut occupied = strip.iter().fold(0, |columns, bits| columns | bits);
            while occupied != 0 {
                let column = occupied.trailing_zeros() >> shift;
                let mask = u16::MAX >> (16 - (1 << shift)) << (column << shift);
                let live: u32 = strip.iter().map(|bits| (bits & mask).count_ones()).sum();
                self.put((left + i128::from(column), y), live.into());
                occupied &= !mask;
            }
        }
    }

    #[inline]
    fn put(&mut self, pixel: (i128, i128), live: u128) {
        if let Some(index) = self.canvas.index(pixel) {
            self.canvas.shades[index] = shade(live, self.canvas.shift);
        }
    }

    /// The number of live cells in a patch.
    fn count(
        &mut self,
        PixelPatch { above, node }: PixelPatch<'a>,
        level: u32,
    ) -> Result<u128, Halt> {
        let without_last_row = self.populations.of(node) - self.last_row(node, level)?;
        Ok(without_last_row.saturating_add(self.last_row(above, level)?))
    }

    /// The number of live cells in the last row of `node`.
    fn last_row(&mut self, node: Node<'a>, level: u32) -> Result<u128, Halt> {
        // Short rows are as quick to count as to look up.
        let is_long = level > LEAF_LEVEL + 1;
        if node.is_empty() {
            return Ok(0);
        } else if level == LEAF_LEVEL {
            return Ok(node.rows()[15].count_ones().into());
        } else if is_long && let Some(&known) = self.last_rows.get(&node) {
            return Ok(known);
        }
        let [.., west, east] = node.quarters();
        let live = self.last_row(west, level - 1)? + self.last_row(east, level - 1)?;
        if is_long {
            self.poll()?;
            if self.last_rows.len() >= self.max_entries {
                self.last_rows.clear();
            }
            self.last_rows.insert(node, live);
        }
        Ok(live)
    }
}
