//! Placing the parsed cells on a bounded grid.

use super::layers::outside_grid;
use super::parsed::Parsed;
use crate::base::budget::Budget;
use crate::cells::Cells;
use crate::rule::{Isometry, Topology, widen};
use crate::{Cell, Error, ErrorKind, Rect, Result, Rule};

impl Parsed<'_> {
    /// Sets the file's rectangle from its top-left cell and its size.
    pub fn set_size(&mut self, corner: Cell, (width, height): (u128, u128)) {
        let (left, top) = widen(corner);
        let last = |start: i128, side: u128| start + side.min(1 << 64) as i128 - 1;
        let opposite = (last(left, width), last(top, height));
        self.rect = (width > 0 && height > 0).then(|| Rect::clamped((left, top), opposite));
    }

    /// Sets the rectangle of a pattern that has a size but no position. Under a bounded rule, it also
    /// centres that rectangle on the grid, as Golly does.
    ///
    /// If the size is 0 or exceeds the grid, the pattern starts at the grid's top-left corner.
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
            self.translate_runs(corner);
        }
        self.set_size(corner, size);
    }

    fn translate_runs(&mut self, shift: (i64, i64)) {
        self.runs.translate(shift);
        if let Some(layers) = &mut self.layers {
            layers.translate(shift);
        }
    }

    /// The bounding box of the live cells, and of any layers.
    pub fn bounds(&self) -> Option<Rect> {
        let live = (self.tree.as_ref()).map_or(self.runs.bounds(), |tree| tree.bounds());
        (self.layers.as_ref()).map_or(live, |layers| layers.bounds_with(live))
    }

    /// Widens the file's rectangle to any cells that overflow it.
    pub fn enclose_cells(&mut self) {
        if let Some(rect) = self.rect
            && let Some(bounds) = self.bounds()
        {
            self.rect = Some(rect.union(bounds));
        }
    }

    /// Moves the file's rectangle onto a grid of its own size with dead walls, and returns the rule
    /// with that grid. If the rule has a grid already, that becomes the rectangle.
    pub fn add_walls(&mut self) -> Result<Rule> {
        let (rule, topology) = (self.rule(), self.rule().topology());
        let (width, height) = topology.sides();
        if width > 0 && height > 0 {
            self.rect = rule.grid();
            return Ok(rule);
        } else if topology.has_seams() {
            let cause =
                format!("the grid of {rule} is an endless tube, so it has no rectangle to keep");
            return Err(Error::new(ErrorKind::InvalidArgument, cause));
        }
        // With no size and no cells there is nothing to enclose, and nothing will ever be born.
        let Some(rect) = self
            .rect
            .or_else(|| self.bounds())
            .filter(|_| topology.walls().is_none())
        else {
            return Ok(rule);
        };
        let walled = rule.with_grid(Topology::plane, (rect.width(), rect.height()))?;
        self.rect = walled.grid();
        let (from, to) = (widen(rect.min()), widen(self.rect.unwrap_or(rect).min()));
        let shift = (to.0 - from.0, to.1 - from.1);
        self.translate_runs((shift.0 as i64, shift.1 as i64));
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
        if let Some(layers) = &mut self.layers {
            layers.clip(grid, budget)?;
        }
        Ok(())
    }

    /// Refuses a cell outside the grid of `rule`.
    pub fn check_grid(&self, rule: Rule) -> Result<()> {
        let topology = rule.topology();
        let mut checked = match &self.tree {
            Some(tree) => (tree as &dyn Cells).check_grid(topology),
            None => self.runs.check_grid(topology),
        };
        if let (Ok(()), Some(layers)) = (&checked, &self.layers) {
            checked = layers.check_grid(topology).map_err(outside_grid);
        }
        checked.map_err(|error| match error.cell() {
            Some(cell) => {
                Error::new(error.kind(), format!("{error}; clipping would drop it")).at_cell(cell)
            }
            None => error,
        })
    }
}
