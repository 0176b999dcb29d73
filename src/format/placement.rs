//! Putting what was parsed on a bounded grid: centring it, walling it in, and clipping it.

use super::packed_runs::Piece;
use super::parsed::Parsed;
use crate::base::budget::Budget;
use crate::cells::Cells;
use crate::rule::{Isometry, widen};
use crate::{Cell, Error, ErrorKind, Rect, Result, Rule};

impl Parsed<'_> {
    /// Notes the size that the file states or fills, from its top-left cell.
    pub fn set_size(&mut self, corner: Cell, (width, height): (u128, u128)) {
        let (left, top) = widen(corner);
        let last = |start: i128, side: u128| start + side.min(1 << 64) as i128 - 1;
        let opposite = (last(left, width), last(top, height));
        self.rect = (width > 0 && height > 0).then(|| Rect::clamped((left, top), opposite));
    }

    /// Notes the size of a pattern that has no position, and puts it on a bounded rule's grid as
    /// Golly does.
    ///
    /// It is centred by that size. If that is too large or is 0, it starts at the grid's top-left corner.
    pub fn centre_on_grid(&mut self, size @ (width, height): (u128, u128)) {
        let mut corner = (0, 0);
        if let Some(grid) = self.rule().grid() {
            let fits = (1..=grid.width()).contains(&width) && (1..=grid.height()).contains(&height);
            let (grid_width, grid_height) = self.rule().topology().sides();
            let start = |side: u128| 0_i64.saturating_sub_unsigned((side / 2) as u64);
            corner = if fits {
                (start(width), start(height))
            } else {
                (start(grid_width.into()), start(grid_height.into()))
            };
            self.runs.translate(corner);
        }
        self.set_size(corner, size);
    }

    /// The bounding box of the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        (self.tree.as_ref()).map_or(self.runs.bounds(), |tree| tree.bounds())
    }

    /// Widens the file's rectangle to any cells that overflow it.
    pub fn enclose_cells(&mut self) {
        if let (Some(rect), Some(bounds)) = (self.rect, self.runs.bounds()) {
            self.rect = Some(rect.union(bounds));
        }
    }

    /// Moves the file's rectangle onto a grid of its own size with dead walls, and returns that rule.
    pub fn wall_in(&mut self) -> Result<Rule> {
        let refuse = |cause: String| Error::new(ErrorKind::InvalidArgument, cause);
        let (rule, topology) = (self.rule(), self.rule().topology());
        if topology.has_seams() {
            let cause = format!("the grid of {rule} has its edges joined, so it cannot have walls");
            return Err(refuse(cause));
        } else if let Some(walls) = topology.walls() {
            let (width, height) = topology.sides();
            self.rect = (width > 0 && height > 0).then_some(walls).or(self.rect);
            return Ok(rule);
        }
        let rect = self.rect.or_else(|| self.bounds()).ok_or_else(|| {
            refuse("the input has no size and no live cells to put walls around".into())
        })?;
        let walled = on_grid(rule, 'P', (rect.width(), rect.height()))?;
        self.rect = walled.grid();
        let (from, to) = (widen(rect.min()), widen(self.rect.unwrap_or(rect).min()));
        let shift = (to.0 - from.0, to.1 - from.1);
        self.runs.translate((shift.0 as i64, shift.1 as i64));
        if let Some(tree) = &mut self.tree {
            *tree = tree.moved(Isometry::translation(shift));
        }
        Ok(walled)
    }

    /// Drops the cells outside `grid`.
    pub fn clip(&mut self, grid: Rect, budget: &mut Budget) -> Result<()> {
        self.rect = self.rect.and_then(|rect| rect.intersection(grid));
        match &mut self.tree {
            Some(tree) => *tree = tree.cropped(grid),
            None => self.runs = self.runs.cropped(grid, budget)?,
        }
        Ok(())
    }

    /// Refuses a live cell outside the grid of `rule`.
    pub fn check_grid(&self, rule: Rule) -> Result<()> {
        let spans = self.runs.pieces().map(Piece::span);
        let ends = spans.flat_map(|run| [(run.first, run.y), (run.last, run.y)]);
        let checked = match &self.tree {
            Some(tree) => tree.check_grid(rule.topology()),
            None => rule.topology().check_cells(ends),
        };
        checked.map_err(|error| match error.cell() {
            Some(cell) => {
                Error::new(error.kind(), format!("{error}; clipping would drop it")).at_cell(cell)
            }
            None => error,
        })
    }
}

/// An unbounded `rule` on a grid of this size, whose kind has this `letter` in Golly's notation.
pub(super) fn on_grid(rule: Rule, letter: char, (width, height): (u128, u128)) -> Result<Rule> {
    format!("{rule}:{letter}{width},{height}")
        .parse()
        .map_err(|_| {
            let cause = format!("{width}×{height} cells are too many for a bounded grid");
            Error::new(ErrorKind::LimitExceeded, cause)
        })
}
