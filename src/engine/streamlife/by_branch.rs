//! A value for each branch of a tree.

use crate::base::budget::{Budget, Halt};
use crate::base::memory::{prefetch, try_enlarge};
use crate::cells::quadtree::{Full, NodeId};

/// A list of atomic values, indexed by branch id. It is grown only between rounds, so it may lack
/// the newest branches.
#[derive(Clone, Debug)]
pub(super) struct ByBranch<T>(Vec<T>);

impl<T: Default> ByBranch<T> {
    /// A list in which the empty node has the value `of_empty`.
    pub fn new(of_empty: T) -> ByBranch<T> {
        ByBranch(vec![of_empty])
    }

    pub fn values(&self) -> &[T] {
        &self.0
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// The bytes that [`ByBranch::lengthen`] would add.
    pub fn growth_to(&self, len: usize) -> usize {
        len.saturating_sub(self.0.len())
            .saturating_mul(size_of::<T>())
    }

    #[inline(always)]
    pub fn prefetch(&self, branch: NodeId) {
        prefetch(self.0.as_ptr().wrapping_add(branch.index()));
    }

    /// The value of `branch`. Fails if the list has to grow first.
    #[inline(always)]
    pub fn get(&self, branch: NodeId) -> Result<&T, Full> {
        self.0.get(branch.index()).ok_or(Full)
    }

    /// Adds default values until there are at least `len`.
    pub fn lengthen(&mut self, len: usize, budget: &mut Budget) -> Result<(), Halt> {
        /// These take about a millisecond to write.
        const ITEMS_PER_POLL: usize = 1 << 17;
        if len > self.0.capacity() {
            try_enlarge(&mut self.0, len + len / 16, 2 * len)?;
        }
        while self.0.len() < len {
            self.0
                .resize_with(len.min(self.0.len() + ITEMS_PER_POLL), T::default);
            if self.0.len() < len {
                budget.poll()?;
            }
        }
        Ok(())
    }
}
