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
    #[inline] // Only the crates that call it compile it.
    pub fn components(&self) -> Vec<Board> {
        self.components_within(1)
    }

    /// Like [`components`](Board::components), but joins cells up to `distance` king's moves apart.
    ///
    /// At a distance of 2, no two groups can affect each other in the next generation. See
    /// [`components`](Board::components) for an example.
    #[inline] // Only the crates that call it compile it.
    pub fn components_within(&self, distance: u64) -> Vec<Board> {
        let cells = self.sorted_cells();
        let groups = clusters(&cells, distance).split(cells);
        let mut boards = Vec::with_capacity(groups.len());
        for group in groups {
            boards.push(self.with_cells(group));
        }
        boards
    }
}

/// Partitions the indices of `cells`, which are in row order, by joining cells that are within
/// `distance` of each other on both axes.
///
/// The rows are swept from the top. The earlier cells that are within `distance` of the current
/// cell and on one side of it are also within `distance` of each other, and so are already joined.
/// It is therefore enough to join the leftmost one on each side.
pub(crate) fn clusters(cells: &[Cell], distance: u64) -> Partition {
    let mut partition = Partition::new(cells.len());
    // For each column, the index of its latest cell among the rows that are still within
    // `distance`. Both are `u64`, so that the map shares its code with the search's set of seeds.
    let mut recent: BTreeMap<u64, u64> = BTreeMap::new();
    let column_of = |index: usize| cells[index].0.abs_diff(i64::MIN);
    let mut oldest = 0;
    for (index, &(_, y)) in cells.iter().enumerate() {
        while cells[oldest].1.abs_diff(y) > distance {
            if recent.get(&column_of(oldest)) == Some(&(oldest as u64)) {
                recent.remove(&column_of(oldest));
            }
            oldest += 1;
        }
        let x = column_of(index);
        for start in [x.saturating_sub(distance), x] {
            if let Some((&column, &other)) = recent.range(start..).next()
                && column.abs_diff(x) <= distance
            {
                partition.join(other as usize, index);
            }
        }
        recent.insert(x, index as u64);
    }
    partition
}

/// A union-find structure over indices. The leader of each set is its smallest index.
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

    /// Groups `items`, of which there is one for each index, into one list for each set. Both the
    /// lists and their items keep the order of the indices.
    pub fn split<T>(self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let (set_numbers, mut lists) = (self.into_set_numbers(), Vec::new());
        for (index, item) in items.into_iter().enumerate() {
            if set_numbers[index] == lists.len() {
                lists.push(Vec::new());
            }
            lists[set_numbers[index]].push(item);
        }
        lists
    }

    /// The number of each index's set. Sets are numbered from 0, in the order of their leaders.
    fn into_set_numbers(self) -> Vec<usize> {
        let (mut numbers, mut count) = (self.parents, 0);
        for index in 0..numbers.len() {
            let parent = numbers[index];
            if parent == index {
                numbers[index] = count;
                count += 1;
            } else {
                // A parent has a smaller index than its child, so its entry is already a set
                // number.
                numbers[index] = numbers[parent];
            }
        }
        numbers
    }
}
