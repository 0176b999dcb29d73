//! Finding the copies of a pattern in a simulation.

use super::state::Simulation;
use crate::base::budget::Budget;
use crate::base::sort::{row_order, sort_by_key};
use crate::{Board, Rect};

impl Simulation {
    /// The bounding boxes of all copies of `pattern`, in row order, as from [`Board::find`].
    ///
    /// Equal parts of the plane that hold no copy are searched only once. A part is as wide as the
    /// pattern and its margin, and is searched cell by cell.
    ///
    /// ```
    /// use sparse_life::{Simulation, patterns};
    ///
    /// let gun = Simulation::from(patterns::get("gosper-glider-gun")?).advanced(30 << 35)?;
    /// let blocks = gun.find(&patterns::get("block")?, 1);
    /// assert!(blocks.iter().map(|block| block.min()).eq([(34, 2), (0, 4)]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn find(&self, pattern: &Board, margin: u64) -> Vec<Rect> {
        let cells = self.cells();
        let (Some(bounds), Some((first_x, _))) = (pattern.bounds(), pattern.iter_sorted().next())
        else {
            return Vec::new();
        };
        if let Some(board) = cells.as_board() {
            return board.find(pattern, margin);
        }
        // A copy belongs to the part that holds the first live cell of its top row.
        let indent = first_x.abs_diff(bounds.min().0);
        let anchor = |copy: &Rect| (copy.min().0.wrapping_add_unsigned(indent), copy.min().1);

        let reach = bounds.width().max(bounds.height()) + u128::from(margin);
        let mut copies = Vec::new();
        Budget::unlimited(|budget| cells.to_tree(budget)).search(reach, &mut |part| {
            let (nearby, before): (Board, _) =
                (cells.cells_in(part.grown(reach)).collect(), copies.len());
            copies.extend(
                nearby
                    .find(pattern, margin)
                    .into_iter()
                    .filter(|copy| part.contains(anchor(copy))),
            );
            copies.len() > before
        });
        sort_by_key(&mut copies, |copy| row_order(copy.min()));
        copies
    }
}
