//! One generation, by counting neighbours through a hash map. This defines the right answer.

use super::Board;
use super::tallies::Tallies;
use crate::base::error::later_generation;
use crate::base::sort::{sort_by_key, sort_in_row_order};
use crate::rule::{Neighbourhood, Position, in_plane, nearest_cell};
use crate::{Cell, Error, ErrorKind, Rect, Result, Rule};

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
        let next_generation = later_generation(self.generation, 1)?;
        self.prepare_tallies();
        let on_border = count_neighbours(self.cells.iter(), &self.rule, &mut self.neighbours);
        count_on_border(&on_border, &self.rule, &mut self.neighbours)?;
        self.apply_rule();
        self.generation = next_generation;
        Ok(())
    }

    /// Gives every cell that has a tally its next state. The others have no live cell near them,
    /// and stay dead.
    fn apply_rule(&mut self) {
        let (table, mut births) = (self.rule.table(), Vec::new());
        for &(cell, around) in self.neighbours.iter() {
            if table.lives(around) == around.centre_is_alive() {
                continue;
            } else if around.centre_is_alive() {
                self.cells.remove(&cell);
            } else {
                births.push(cell);
            }
        }
        // The births are in hash order. Inserting them into a set that is still too small would
        // crowd them into a few buckets, so reserve the capacity first.
        self.cells.reserve(births.len());
        self.cells.extend(births);
        self.release_spare_capacity();
    }

    /// Like [`step`](Board::step), but can be halted, as [`Engine::Sparse`](crate::Engine::Sparse)
    /// requires. It calls `poll` at the start, and before counting each batch of `part` cells. It
    /// does not update the generation number.
    pub(crate) fn step_in_parts(
        &mut self,
        part: usize,
        poll: &mut dyn FnMut(&Board) -> Result<()>,
    ) -> Result<()> {
        self.neighbours.clear();
        poll(self)?;
        self.prepare_tallies();
        let (mut cells, mut on_border) = (self.cells.iter(), Vec::new());
        while cells.len() > 0 {
            poll(self)?;
            let part = cells.by_ref().take(part);
            on_border.append(&mut count_neighbours(
                part,
                &self.rule,
                &mut self.neighbours,
            ));
        }
        count_on_border(&on_border, &self.rule, &mut self.neighbours)?;
        self.apply_rule();
        Ok(())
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
    #[inline] // Only the crates that call it compile it.
    pub fn step_with_changes(&mut self) -> Result<Changes> {
        let before = self.clone();
        self.step()?;
        Ok(Changes::new(
            self.sorted_difference(&before),
            before.sorted_difference(self),
        ))
    }

    /// The live cells that `other` lacks, in row order.
    fn sorted_difference(&self, other: &Board) -> Vec<Cell> {
        let mut cells = Vec::new();
        for cell in self {
            if !other.contains(cell) {
                cells.push(cell);
            }
        }
        sort_in_row_order(&mut cells);
        cells
    }
}

/// Adds each live cell to the tallies of the nine cells that can see it. Cells on the border of the
/// grid or of the plane are returned instead.
#[inline(always)]
fn count_neighbours<'a>(
    cells: impl Iterator<Item = &'a Cell>,
    rule: &Rule,
    tallies: &mut Tallies,
) -> Vec<Cell> {
    let grid = rule.grid().unwrap_or(Rect::PLANE);
    let ((left, top), (right, bottom)) = (grid.min(), grid.max());
    let mut on_border = Vec::new();
    for &(x, y) in cells {
        if left < x && x < right && top < y && y < bottom {
            tallies.add_around((x, y));
        } else {
            on_border.push((x, y));
        }
    }
    on_border
}

/// Adds the border's cells to the tallies. Their neighbours may lie beyond a wall, across a seam or
/// off the plane. `cells` must be all of the border's, since a part of them might give a birth that
/// the whole does not.
#[inline(never)]
fn count_on_border(cells: &[Cell], rule: &Rule, tallies: &mut Tallies) -> Result<()> {
    let topology = rule.topology();
    topology.check_cells(cells.iter().copied())?;
    for &cell in cells {
        for step in Neighbourhood::OFFSETS {
            if let Some((position, step)) = topology.walk(cell, step)
                && let Some(neighbour) = in_plane(position)
            {
                tallies.add(neighbour, step);
            }
        }
    }
    check_births_past_edge(rule, cells.iter().copied())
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

/// Fails if the next step would give birth to a cell outside the `i64` plane. `cells` must include
/// every live cell on the edge of the plane.
pub(crate) fn check_births_past_edge(rule: &Rule, cells: impl Iterator<Item = Cell>) -> Result<()> {
    let mut outside = Vec::new();
    for cell in cells {
        for step in Neighbourhood::OFFSETS {
            if let Some((position, (dx, dy))) = rule.topology().walk(cell, step)
                && in_plane(position).is_none()
            {
                outside.push((position, Neighbourhood::bit(-dx, -dy)));
            }
        }
    }
    if outside.is_empty() {
        return Ok(());
    }
    check_births_at(rule, outside)
}

/// Fails at the least position that has a birth. `neighbours` has an entry for each live neighbour
/// of each position, with that neighbour's bit in the position's neighbourhood.
#[cold]
fn check_births_at(rule: &Rule, mut neighbours: Vec<(Position, u16)>) -> Result<()> {
    sort_by_key(&mut neighbours, |&(position, _)| position);
    let mut around = Neighbourhood::default();
    for (index, &(position, bit)) in neighbours.iter().enumerate() {
        around.0 |= bit;
        let is_complete = (neighbours.get(index + 1)).is_none_or(|next| next.0 != position);
        if is_complete && rule.table().lives(std::mem::take(&mut around)) {
            return Err(birth_past_edge(position));
        }
    }
    Ok(())
}

/// The error for a birth off the plane. Its cell is the nearest one on the plane.
pub(crate) fn birth_past_edge(position: Position) -> Error {
    let cause = format!("a cell would be born at {position:?}, past the edge of the i64 plane");
    Error::new(ErrorKind::OutsidePlane, cause).at_cell(nearest_cell(position))
}
