//! What is asked of a node, and so of its parts.

/// The way from nodes of one `level` to their centres, after at most a quarter of their side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub level: u32,
    pub generations: u64,
}

impl Step {
    /// What the nine parts go through, and then the four made of their centres.
    #[inline(always)]
    pub fn halves(self) -> [Step; 2] {
        let level = self.level - 1;
        let half = 1_u64.checked_shl(level - 2).unwrap_or(u64::MAX);
        let first = self.generations.min(half);
        [first, self.generations - first].map(|generations| Step { level, generations })
    }

    /// Whether it leads to the result that a branch holds itself.
    #[inline(always)]
    pub fn is_whole(self) -> bool {
        1_u64.checked_shl(self.level - 2) == Some(self.generations)
    }
}
