//! What analysis needs to know of a rule: where patterns can travel, and which way is which.

use crate::rule::{Neighbourhood, Table, Topology};
use crate::{Cell, Rect, Rule, Transform};

/// A rule, with what follows from it.
pub(super) struct Space {
    pub rule: Rule,
    /// The transforms under which the rule stays the same.
    pub symmetries: Vec<Transform>,
    /// The offsets at which a cell has a say in the centre's next state, and the centre's own.
    pub neighbours: Vec<(i64, i64)>,
}

impl Space {
    pub fn new(rule: Rule) -> Space {
        let table = rule.table();
        let symmetries = Transform::ALL.into_iter();
        let neighbours = Neighbourhood::OFFSETS.into_iter();
        Space {
            rule,
            symmetries: symmetries.filter(|&t| is_symmetric(table, t)).collect(),
            neighbours: neighbours.filter(|&at| has_a_say(table, at)).collect(),
        }
    }

    /// `cell` with 0 on each bounded axis.
    ///
    /// Nothing escapes along such an axis, and walls or seams make its positions differ. So shapes
    /// are moved, and distances measured, only between flattened cells.
    pub fn flatten(&self, (x, y): Cell) -> Cell {
        let (width, height) = self.rule.topology().sides();
        (
            if width == 0 { x } else { 0 },
            if height == 0 { y } else { 0 },
        )
    }

    /// The bounding box of `cells`, flattened. Nothing has the box of the cell (0, 0).
    pub fn extent(&self, cells: &[Cell]) -> Rect {
        let flattened = cells.iter().map(|&cell| self.flatten(cell));
        Rect::around(flattened).unwrap_or(Rect::new((0, 0), (0, 0)))
    }

    /// `cells`, moved as far from the edges of the `i64` plane as they can be.
    pub fn centred(&self, cells: Vec<Cell>) -> Vec<Cell> {
        // Rounding up keeps both halves of a full-width pattern on the plane.
        let middle = |min: i64, max: i64| min.wrapping_add_unsigned(max.abs_diff(min).div_ceil(2));
        let extent = self.extent(&cells);
        let (min, max) = (extent.min(), extent.max());
        let centre = (middle(min.0, max.0), middle(min.1, max.1));
        cells
            .into_iter()
            .map(|(x, y)| (x - centre.0, y - centre.1))
            .collect()
    }

    /// Rolls `cells` round a torus until its seams lie in their widest gaps.
    pub fn unwrap(&self, cells: &mut [Cell]) {
        if let Topology::Torus { width, height } = self.rule.topology() {
            unwrap_axis(cells.iter_mut().map(|cell| &mut cell.0).collect(), width);
            unwrap_axis(cells.iter_mut().map(|cell| &mut cell.1).collect(), height);
        }
    }
}

fn unwrap_axis(mut coordinates: Vec<&mut i64>, side: u32) {
    if side == 0 || coordinates.is_empty() {
        return;
    }
    coordinates.sort_unstable();
    let side = i64::from(side);
    let gap_before = |&index: &usize| match index {
        0 => *coordinates[0] + side - *coordinates[coordinates.len() - 1],
        _ => *coordinates[index] - *coordinates[index - 1],
    };
    let cut = (0..coordinates.len()).rev().max_by_key(gap_before);
    for coordinate in &mut coordinates[..cut.unwrap_or(0)] {
        **coordinate += side;
    }
}

fn is_symmetric(table: &Table, transform: Transform) -> bool {
    Neighbourhood::all().all(|around| {
        let mut image = Neighbourhood::default();
        for (dx, dy) in Neighbourhood::OFFSETS {
            if around.0 & Neighbourhood::bit(dx, dy) != 0 {
                let (dx, dy) = transform.map((dx, dy));
                image.add(dx, dy);
            }
        }
        table.lives(around) == table.lives(image)
    })
}

fn has_a_say(table: &Table, (dx, dy): (i64, i64)) -> bool {
    let flipped = |around: Neighbourhood| Neighbourhood(around.0 ^ Neighbourhood::bit(dx, dy));
    (dx, dy) == (0, 0)
        || Neighbourhood::all().any(|around| table.lives(around) != table.lives(flipped(around)))
}
