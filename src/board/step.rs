//! One generation, by counting neighbours through a hash map. This defines the right answer.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashMap;

use super::{Board, in_row_order};
use crate::base::error::later_generation;
use crate::rule::{Neighbourhood, Position, in_plane, nearest_cell};
use crate::{Cell, Error, ErrorKind, FxHashMap, Rect, Result, Rule};

impl Board {
    /// Advances one generation, by counting each cell's live neighbours in a hash map.
    ///
    /// For many generations, [`advance`](Board::advance) gives the same cells far sooner. See
    /// [`Board`] for an example.
    ///
    /// # Errors
    /// If a cell would be born past the edge of `i64`, a live cell lies outside a bounded rule's
    /// grid, or the generation would pass `u64::MAX`. The board is then unchanged.
    pub fn step(&mut self) -> Result<()> {
        self.step_polling(|_| Ok(()))
    }

    /// The step. `poll` sees the board first, and before each cell, and may call the step off.
    pub(crate) fn step_polling(
        &mut self,
        mut poll: impl FnMut(&Board) -> Result<()>,
    ) -> Result<()> {
        let next_generation = later_generation(self.generation, 1)?;
        let grid = self.rule.grid().unwrap_or(Rect::PLANE);
        let ((left, top), (right, bottom)) = (grid.min(), grid.max());
        self.neighbours.clear();
        poll(self)?;
        self.prepare_tallies();

        // Every live cell adds itself to the tally of the nine cells that can see it.
        let mut on_border = Vec::new();
        for &(x, y) in &self.cells {
            poll(self)?;
            if left < x && x < right && top < y && y < bottom {
                for dy in [-1, 0, 1] {
                    tally(&mut self.neighbours, (x - 1, y + dy), (-1, dy));
                    tally(&mut self.neighbours, (x, y + dy), (0, dy));
                    tally(&mut self.neighbours, (x + 1, y + dy), (1, dy));
                }
            } else {
                on_border.push((x, y));
            }
        }
        self.count_border(&on_border)?;

        // A cell with no tally has no live cell near it, and stays dead.
        let mut births = Vec::new();
        for (&cell, &around) in &self.neighbours {
            if self.rule.table().lives(around) == around.centre_is_alive() {
                continue;
            } else if around.centre_is_alive() {
                self.cells.remove(&cell);
            } else {
                births.push(cell);
            }
        }
        // Inserted as they are found, in a table's order, the births could crowd a full set.
        self.cells.reserve(births.len());
        self.cells.extend(births);
        self.generation = next_generation;
        self.release_spare_room();
        Ok(())
    }

    /// Tallies cells whose neighbours may lie beyond a wall, across a seam or off the plane.
    fn count_border(&mut self, cells: &[Cell]) -> Result<()> {
        let topology = self.rule.topology();
        topology.check_cells(cells.iter().copied())?;
        for &cell in cells {
            for step in Neighbourhood::OFFSETS {
                if let Some((position, step)) = topology.walk(cell, step)
                    && let Some(neighbour) = in_plane(position)
                {
                    tally(&mut self.neighbours, neighbour, step);
                }
            }
        }
        check_births_past_edge(&self.rule, cells.iter().copied())
    }

    /// Advances one generation like [`step`](Board::step), and reports the cells that changed.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let changes = Board::from([(0, 1), (1, 1), (2, 1)]).step_with_changes()?;
    /// assert_eq!(changes.births(), [(1, 0), (1, 2)]);
    /// assert_eq!(changes.deaths(), [(0, 1), (2, 1)]);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`step`](Board::step).
    pub fn step_with_changes(&mut self) -> Result<Changes> {
        let before = self.cells.clone();
        self.step()?;
        let births = in_row_order(self.cells.difference(&before).copied());
        Ok(Changes::new(
            births,
            in_row_order(before.difference(&self.cells).copied()),
        ))
    }
}

/// Counts a live cell in the tally of `neighbour`, which lies `(dx, dy)` from it.
#[inline(always)]
fn tally<P: Eq + Hash>(
    tallies: &mut HashMap<P, Neighbourhood, impl BuildHasher>,
    neighbour: P,
    (dx, dy): (i64, i64),
) {
    tallies.entry(neighbour).or_default().add(-dx, -dy);
}

/// The cells that one step changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changes {
    births: Vec<Cell>,
    deaths: Vec<Cell>,
}

impl Changes {
    /// Both lists are in row order.
    pub(crate) fn new(births: Vec<Cell>, deaths: Vec<Cell>) -> Changes {
        Changes { births, deaths }
    }

    /// The cells that came to life, in row order.
    pub fn births(&self) -> &[Cell] {
        &self.births
    }

    /// The cells that died, in row order.
    pub fn deaths(&self) -> &[Cell] {
        &self.deaths
    }
}

/// Refuses the next step if it gives birth off the plane. `cells` holds all those on its edge.
pub(crate) fn check_births_past_edge(rule: &Rule, cells: impl Iterator<Item = Cell>) -> Result<()> {
    let mut outside = FxHashMap::default();
    for cell in cells {
        for step in Neighbourhood::OFFSETS {
            if let Some((position, step)) = rule.topology().walk(cell, step)
                && in_plane(position).is_none()
            {
                tally(&mut outside, position, step);
            }
        }
    }
    let births = outside
        .into_iter()
        .filter(|&(_, around)| rule.table().lives(around));
    let first = births.map(|(position, _)| position).min();
    first.map_or(Ok(()), |position| Err(birth_past_edge(position)))
}

/// The error for a birth off the plane. Its cell is the nearest one on the plane.
pub(crate) fn birth_past_edge(position: Position) -> Error {
    let cause = format!("a cell would be born at {position:?}, past the edge of the i64 plane");
    Error::new(ErrorKind::OutsidePlane, cause).at_cell(nearest_cell(position))
}
