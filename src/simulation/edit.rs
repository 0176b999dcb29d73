//! Changing a simulation's cells in place. Edits are neither capped nor cancelled.

use super::auto::Policy;
use super::engine::Algorithm;
use super::form::Form;
use super::pattern::Pattern;
use super::state::Simulation;
use crate::base::budget::Budget;
use crate::cells::block::Edit;
use crate::cells::{Cells, send_blocks, send_cells};
use crate::rule::{Isometry, widen};
use crate::{Board, Cell, Rect, Result};

/// A tree of up to this many blocks, about 2 MB as tiles, may always be expanded into a simulation
/// that is on tiles. A larger tree is expanded only if the simulation is at least as large.
const MAX_BLOCKS_ALWAYS_EXPANDED: u64 = 4096;

impl Simulation {
    /// Brings `cell` to life, and returns whether it was dead. See [`toggle`](Self::toggle).
    pub fn insert(&mut self, cell: Cell) -> bool {
        !self.contains(cell) && self.toggle(cell)
    }

    /// Kills `cell`, and returns whether it was alive. See [`toggle`](Self::toggle).
    pub fn remove(&mut self, cell: Cell) -> bool {
        self.contains(cell) && !self.toggle(cell)
    }

    /// Flips `cell`, and returns whether it is now alive.
    ///
    /// ```
    /// use sparse_life::Simulation;
    ///
    /// let mut life = Simulation::new();
    /// assert!(life.toggle((3, 4)) && !life.insert((3, 4)));
    /// assert!(life.remove((3, 4)) && life.insert((5, 6)));
    /// life.clear();
    /// assert!(life.is_empty());
    /// ```
    pub fn toggle(&mut self, cell: Cell) -> bool {
        self.forms.active_mut().flip(cell);
        self.note_edit(Rect::of_cell(cell));
        self.contains(cell)
    }

    /// Kills every cell. The rule, the generation and the settings stay.
    /// See [`toggle`](Self::toggle).
    pub fn clear(&mut self) {
        self.forms.replace(Form::Set(Board::with_rule(self.rule)));
        self.note_edit(Rect::PLANE);
    }

    /// Kills the cells inside `rect`.
    ///
    /// ```
    /// use sparse_life::{Rect, Simulation};
    ///
    /// let mut row: Simulation = "1000o!".parse()?;
    /// row.clear_rect(Rect::new((10, 0), (989, 0)));
    /// assert_eq!(row.population(), 20);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn clear_rect(&mut self, rect: Rect) {
        self.apply(Edit::Remove, self.cropped(rect).cells());
    }

    /// Adds the live cells of `pattern`, moved by `offset` and wrapped over the seams of the grid,
    /// as [`Board::stamp`] does.
    ///
    /// ```
    /// use sparse_life::{Simulation, patterns};
    ///
    /// let mut torus = Simulation::with_rule("B3/S23:T8,8".parse()?); // from -4 to 3
    /// torus.stamp(&patterns::get("block")?, (3, 3))?;
    /// assert!(torus.contains((3, 3)) && torus.contains((-4, -4)));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell would leave the `i64` plane, or more than [`Limits::live_cells`](crate::Limits::live_cells)
    /// would have to be wrapped. The simulation is then unchanged.
    pub fn stamp(&mut self, pattern: &impl Pattern, offset: (i64, i64)) -> Result<()> {
        let (cells, topology) = (pattern.cells(), self.rule.topology());
        if !topology.has_seams() {
            let image = Form::image(cells, Isometry::translation(widen(offset)), self.rule)?;
            self.apply(Edit::Add, image.engine().cells());
            return Ok(());
        }
        self.limits.check_live_cells(cells.population())?;
        // Along an unbounded axis, the outermost cells are the first to leave the plane.
        for cell in cells.outermost() {
            topology.piece_at(cell, offset).onto_grid.apply(cell)?;
        }
        let blocks = cells
            .blocks_in(Rect::PLANE)
            .filter_map(|block| Some((block, block.bounds()?)));
        let wrapped = blocks.flat_map(|(block, bounds)| {
            let pieces = topology.pieces(bounds, offset);
            pieces.map(move |piece| block.clipped(piece.area).moved(piece.onto_grid))
        });
        Budget::unlimited(|budget| {
            send_blocks(wrapped, self.forms.active_mut(), Edit::Add, budget)
        });
        self.note_edit(Rect::PLANE);
        Ok(())
    }

    /// Applies the live cells of `other`. If `other` is in a more compact form, the simulation
    /// first converts to that form.
    pub(super) fn apply(&mut self, edit: Edit, other: &dyn Cells) {
        let Some(bounds) = other.bounds() else {
            return;
        };
        let algorithm = match (self.forms.algorithm(), Algorithm::holding(other)) {
            (Algorithm::Sparse, theirs) => theirs,
            (Algorithm::Tiles, Algorithm::HashLife)
                if other.count_blocks()
                    > self.cells().count_blocks().max(MAX_BLOCKS_ALWAYS_EXPANDED) =>
            {
                Algorithm::HashLife
            }
            (ours, _) => ours,
        };
        Budget::unlimited(|budget| {
            other.send_to(
                self.forms.convert_to(algorithm, &self.rule, budget)?,
                edit,
                budget,
            )
        });
        self.note_edit(bounds);
    }

    /// Call after changing cells within `area`. It lowers `safe_generations`, resets what
    /// `Engine::Auto` has learnt, and frees garbage if memory is over the cap.
    pub(super) fn note_edit(&mut self, area: Rect) {
        let is_on_grid = self.rule.grid().is_none_or(|grid| grid.encloses(area));
        let safe = if is_on_grid { area.clearance() } else { 0 };
        self.safe_generations = self.safe_generations.min(safe);
        self.policy = Policy::default();
        self.forms
            .active_mut()
            .trim_to(self.limits.memory().as_usize());
    }
}

/// Brings the cells to life.
impl Extend<Cell> for Simulation {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        Budget::unlimited(|budget| send_cells(cells, self.forms.active_mut(), Edit::Add, budget));
        self.note_edit(Rect::PLANE);
    }
}

impl<'a> Extend<&'a Cell> for Simulation {
    fn extend<I: IntoIterator<Item = &'a Cell>>(&mut self, cells: I) {
        self.extend(cells.into_iter().copied());
    }
}

impl FromIterator<Cell> for Simulation {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Simulation {
        Board::from_iter(cells).into()
    }
}
