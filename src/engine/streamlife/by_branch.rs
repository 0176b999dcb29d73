//! A value for each branch of a tree.

use crate::base::budget::Halt;
use crate::base::memory::{prefetch, try_enlarge};
use crate::cells::quadtree::NodeId;

/// A list indexed by branch id. Every index past its end reads as `blank`.
#[derive(Clone, Debug)]
pub(super) struct ByBranch<T> {
    values: Vec<T>,
    blank: T,
}

impl<T: Copy> ByBranch<T> {
    /// A list in which the empty node has the value `of_empty`.
    pub fn new(of_empty: T, blank: T) -> ByBranch<T> {
        let values = vec![of_empty];
        ByBranch { values, blank }
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.values[..])
    }

    pub fn iter(&self) -> impl Iterator<Item = (NodeId, T)> {
        (0..).map(NodeId).zip(self.values.iter().copied())
    }

    #[inline(always)]
    pub fn prefetch(&self, branch: NodeId) {
        prefetch(self.values.as_ptr().wrapping_add(branch.index()));
    }

    #[inline(always)]
    pub fn get(&self, branch: NodeId) -> T {
        *self.values.get(branch.index()).unwrap_or(&self.blank)
    }

    /// Sets the value of `branch`. If the list has to grow, this calls `poll` with the bytes that
    /// the growth adds, and gives up if `poll` fails.
    #[inline(always)]
    pub fn set(
        &mut self,
        branch: NodeId,
        value: T,
        poll: &mut dyn FnMut(usize) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if branch.index() >= self.values.len() {
            self.lengthen(branch.index() + 256, poll)?;
        }
        self.values[branch.index()] = value;
        Ok(())
    }

    #[cold]
    fn lengthen(
        &mut self,
        len: usize,
        poll: &mut dyn FnMut(usize) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        const ITEMS_PER_POLL: usize = 1 << 11;
        let growth = (len - self.values.len()).saturating_mul(size_of::<T>());
        while self.values.len() < len {
            poll(growth)?;
            if len > self.values.capacity() {
                try_enlarge(&mut self.values, len + len / 16, 2 * len)?;
            }
            self.values
                .resize(len.min(self.values.len() + ITEMS_PER_POLL), self.blank);
        }
        Ok(())
    }
}
