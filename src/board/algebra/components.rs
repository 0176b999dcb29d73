//! Splitting a board into groups of cells that lie close together.

use std::collections::BTreeMap;

use crate::{Board, Cell};

impl Board {
    /// The groups of live cells that touch, by a side or a corner.
    ///
    /// Each keeps its place, the rule and the generation. They come in the row order of their first
    /// cells. The seams of a grid join nothing.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let board = Board::from([(0, 0), (1, 1), (3, 1)]);
    /// assert_eq!(board.components(), [Board::from([(0, 0), (1, 1)]), Board::from([(3, 1)])]);
    /// assert_eq!(board.components_within(2), [board]);
    /// ```
    pub fn components(&self) -> Vec<Board> {
        self.components_within(1)
    }

    /// Like [`components`](Board::components), but joins cells up to `distance` king's moves apart.
    ///
    /// At a distance of 2, no two groups can affect each other in the next generation. See
    /// [`components`](Board::components) for an example.
    pub fn components_within(&self, distance: u64) -> Vec<Board> {
        let cells: Vec<Cell> = self.iter_sorted().collect();
        let groups = clusters(&cells, distance).split(cells);
        let boards = groups.into_iter().map(|group| self.with_cells(group));
        boards.collect()
    }
}

/// Joins the indices of the `cells`, given in row order, that are within `distance` of each other.
///
/// It sweeps down the rows. Of the recent cells within reach on one side of a cell, all are within
/// reach of each other and so already joined: only the nearest on either side needs a look.
pub(crate) fn clusters(cells: &[Cell], distance: u64) -> Partition {
    let mut partition = Partition::new(cells.len());
    // The lowest cell of each column, among the rows that are still within reach.
    let mut recent: BTreeMap<i64, usize> = BTreeMap::new();
    let mut oldest = 0;
    for (index, &(x, y)) in cells.iter().enumerate() {
        while cells[oldest].1.abs_diff(y) > distance {
            if recent.get(&cells[oldest].0) == Some(&oldest) {
                recent.remove(&cells[oldest].0);
            }
            oldest += 1;
        }
        let nearest = [recent.range(..x).next_back(), recent.range(x..).next()];
        for (&column, &other) in nearest.into_iter().flatten() {
            if column.abs_diff(x) <= distance {
                partition.join(other, index);
            }
        }
        recent.insert(x, index);
    }
    partition
}

/// Disjoint sets of indices, each led by its smallest.
pub(crate) struct Partition {
    parents: Vec<usize>,
}

impl Partition {
    /// The indices below `len`, each in a set of its own.
    pub fn new(len: usize) -> Partition {
        Partition {
            parents: (0..len).collect(),
        }
    }

    pub fn leader(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.parents[one.max(other)] = one.min(other);
    }

    /// Deals out `items`, one for each index, to a list for each set. Their order is kept.
    pub fn split<T>(mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let mut lists: Vec<Vec<T>> = Vec::new();
        let mut list_of_leader = vec![0; self.parents.len()];
        for (index, item) in items.into_iter().enumerate() {
            let leader = self.leader(index);
            if leader == index {
                list_of_leader[leader] = lists.len();
                lists.push(Vec::new());
            }
            lists[list_of_leader[leader]].push(item);
        }
        lists
    }
}
