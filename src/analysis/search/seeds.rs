//! A set of seeds, kept as ranges.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Seeds {
    /// The start of each range by its end, with a gap between each and the next.
    starts: BTreeMap<u64, u64>,
    len: u64,
}

impl Seeds {
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        self.starts.iter().map(|(&end, &start)| start..end)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn contains(&self, seed: u64) -> bool {
        self.first_shared(&(seed..seed.saturating_add(1))).is_some()
    }

    pub fn insert(&mut self, mut seeds: Range<u64>) {
        if seeds.is_empty() {
            return;
        }
        while let Some((&end, &start)) = self.starts.range(seeds.start..).next()
            && start <= seeds.end
        {
            self.starts.remove(&end);
            self.len -= end - start;
            seeds = seeds.start.min(start)..seeds.end.max(end);
        }
        self.starts.insert(seeds.end, seeds.start);
        self.len += seeds.end - seeds.start;
    }

    /// Removes and returns up to `count` consecutive seeds from the start.
    pub fn take(&mut self, count: u64) -> Option<Range<u64>> {
        let mut first = self.starts.first_entry()?;
        let (start, end) = (*first.get(), *first.key());
        let taken = start..end.min(start.saturating_add(count));
        if taken.end == end {
            first.remove();
        } else {
            first.insert(taken.end);
        }
        self.len -= taken.end - taken.start;
        Some(taken)
    }

    /// Those of `seeds` that are not in this set.
    pub fn missing_from(&self, mut seeds: Range<u64>) -> Seeds {
        let mut missing = Seeds::default();
        while let Some(shared) = self.first_shared(&seeds) {
            missing.insert(seeds.start..shared.start);
            seeds.start = shared.end;
        }
        missing.insert(seeds);
        missing
    }

    /// The first range of seeds that both sets have.
    pub fn overlap(&self, other: &Seeds) -> Option<Range<u64>> {
        other.ranges().find_map(|seeds| self.first_shared(&seeds))
    }

    /// The first range of `seeds` that this set has too.
    pub fn first_shared(&self, seeds: &Range<u64>) -> Option<Range<u64>> {
        let (&end, &start) = self.starts.range(seeds.start.checked_add(1)?..).next()?;
        let shared = start.max(seeds.start)..end.min(seeds.end);
        (!shared.is_empty()).then_some(shared)
    }
}
