//! The set of live cells, with its rule and generation: queries, edits, comparison and printing.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use hashbrown::HashSet;

use super::tallies::Tallies;
use crate::base::hash::Salt;
use crate::base::hash::order_free_hash;
use crate::rule::{Neighbourhood, in_plane};
use crate::{Cell, Rect, Result, Rule};

/// An infinite plane of cells that stores only the live ones, in a hash set of `(x, y)`.
///
/// Time and memory follow the number of live cells, never the distance between them. Boards are
/// equal when their cells and rules are; the generation does not count.
///
/// ```
/// use sparse_life::Board;
///
/// let mut blinker = Board::from([(0, 1), (1, 1), (2, 1)]);
/// blinker.step()?;
/// assert_eq!(blinker, Board::from([(1, 0), (1, 1), (1, 2)]));
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Default)]
pub struct Board {
    pub(super) cells: HashSet<Cell, Salt>,
    pub(super) rule: Rule,
    pub(super) generation: u64,
    /// The step's table, kept so that each generation reuses its allocation.
    pub(super) neighbours: Tallies,
}

impl Board {
    /// An empty board under Conway's Life, at generation 0.
    ///
    /// See [`insert`](Board::insert) for an example.
    pub fn new() -> Board {
        Board::default()
    }

    /// An empty board under `rule`, at generation 0.
    ///
    /// See [`stamp`](Board::stamp) for an example.
    pub fn with_rule(rule: Rule) -> Board {
        Board {
            rule,
            ..Board::default()
        }
    }

    /// The rule that the board runs under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule and keeps the cells.
    ///
    /// A bounded grid is centred on (0, 0), so an array goes on one at the grid's own corner:
    ///
    /// ```
    /// use sparse_life::{Board, Rule};
    ///
    /// let torus: Rule = "B3/S23:T8,8".parse()?;
    /// let mut board = Board::from_grid_at(&[[1; 8]; 8], torus.grid().unwrap().min())?;
    /// board.set_rule(torus)?;
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rule is bounded and a live cell lies outside its grid.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        rule.topology().check_cells(self.iter())?;
        self.rule = rule;
        Ok(())
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Renumbers the current generation. The cells stay as they are.
    pub fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    /// The number of live cells.
    pub fn population(&self) -> usize {
        self.cells.len()
    }

    /// Whether every cell is dead.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The smallest rectangle around the live cells, or `None` if there are none.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// assert_eq!(Board::from([(3, 0), (1, 5)]).bounds(), Some(Rect::new((1, 0), (3, 5))));
    /// ```
    pub fn bounds(&self) -> Option<Rect> {
        Rect::around(self)
    }

    /// Whether `cell` is alive.
    ///
    /// See [`insert`](Board::insert) for an example.
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.contains(&cell)
    }

    /// Brings `cell` to life, and returns whether it was dead.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let mut board = Board::new();
    /// assert!(board.insert((0, 0)) && !board.insert((0, 0)));
    /// assert!(board.toggle((1, 0)) && board.contains((1, 0)));
    /// assert!(board.remove((0, 0)));
    /// assert_eq!(board, Board::from([(1, 0)]));
    /// ```
    pub fn insert(&mut self, cell: Cell) -> bool {
        self.reserve_salted(1, cell);
        self.cells.insert(cell)
    }

    /// Kills `cell`, and returns whether it was alive.
    ///
    /// See [`insert`](Board::insert) for an example.
    pub fn remove(&mut self, cell: Cell) -> bool {
        let was_alive = self.cells.remove(&cell);
        self.release_spare_capacity();
        was_alive
    }

    /// Flips `cell`, and returns whether it is now alive.
    ///
    /// See [`insert`](Board::insert) for an example.
    pub fn toggle(&mut self, cell: Cell) -> bool {
        !self.remove(cell) && self.insert(cell)
    }

    /// Keeps only the live cells for which `keep` is true.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let mut board = Board::from([(-1, 0), (1, 0)]);
    /// board.retain(|(x, _)| x > 0);
    /// assert_eq!(board, Board::from([(1, 0)]));
    /// board.clear();
    /// assert!(board.is_empty());
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(Cell) -> bool) {
        self.cells.retain(|&cell| keep(cell));
        self.release_spare_capacity();
    }

    /// Kills every cell. The rule and the generation stay.
    ///
    /// See [`retain`](Board::retain) for an example.
    pub fn clear(&mut self) {
        self.retain(|_| false);
    }

    /// Kills every cell inside `rect`.
    ///
    /// It takes time in the rectangle's area or the population, whichever is less.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// let mut board = Board::from([(0, 0), (1, 1), (5, 5)]);
    /// board.clear_rect(Rect::new((0, 0), (4, 4)));
    /// assert_eq!(board, Board::from([(5, 5)]));
    /// ```
    #[inline] // Only the crates that call it compile it.
    pub fn clear_rect(&mut self, rect: Rect) {
        if rect.area() < self.population() as u128 {
            for cell in rect.cells() {
                self.remove(cell);
            }
        } else {
            self.retain(|cell| !rect.contains(cell));
        }
    }

    /// How many of the eight cells around `cell` are alive, across the seams of a grid too.
    /// All eight count, even under a hexagonal or von Neumann rule.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let blinker = Board::from([(0, 1), (1, 1), (2, 1)]);
    /// assert_eq!((blinker.live_neighbours((1, 0)), blinker.live_neighbours((1, 1))), (3, 2));
    /// ```
    pub fn live_neighbours(&self, cell: Cell) -> usize {
        let mut count = 0;
        for offset in Neighbourhood::OFFSETS {
            if offset != (0, 0)
                && let Some((position, _)) = self.rule.topology().walk(cell, offset)
                && let Some(neighbour) = in_plane(position)
            {
                count += usize::from(self.contains(neighbour));
            }
        }
        count
    }
}

impl Clone for Board {
    fn clone(&self) -> Board {
        Board {
            cells: self.cells.clone(),
            neighbours: Tallies::default(),
            ..*self
        }
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        self.rule == other.rule && self.cells == other.cells
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.rule, self.population(), order_free_hash(self.iter())).hash(state);
    }
}

// Above these sizes, `Display` and `Debug` print a summary.
const MAX_PICTURE_WIDTH: u128 = 80;
const MAX_PICTURE_HEIGHT: u128 = 64;
const MAX_DEBUG_CELLS: usize = 64;

/// Draws the bounding box with `O` and `.`, or gives a one-line summary if it is over 80×64.
///
/// ```
/// use sparse_life::Board;
///
/// assert_eq!(Board::from([(1, 0), (0, 1), (1, 1)]).to_string(), ".O\nOO");
/// assert_eq!(Board::from([(0, 0), (999, 9)]).to_string(), "2 live cells in (0, 0) to (999, 9)");
/// ```
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bounds) = self.bounds() else {
            return f.write_str("no live cells");
        };
        if bounds.width() > MAX_PICTURE_WIDTH || bounds.height() > MAX_PICTURE_HEIGHT {
            return write!(f, "{} live cells in {bounds}", self.population());
        }
        for cell in bounds.cells() {
            if cell.0 == bounds.min().0 && cell != bounds.min() {
                f.write_char('\n')?;
            }
            f.write_char(if self.contains(cell) { 'O' } else { '.' })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut board = f.debug_struct("Board");
        board
            .field("rule", &format_args!("{}", self.rule))
            .field("generation", &self.generation);
        if self.population() <= MAX_DEBUG_CELLS {
            let cells = self.sorted_cells();
            board.field("cells", &format_args!("{cells:?}")).finish()
        } else {
            board
                .field("population", &self.population())
                .field("bounds", &self.bounds());
            board.finish_non_exhaustive()
        }
    }
}
