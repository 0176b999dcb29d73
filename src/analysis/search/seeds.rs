//! A set of seeds, kept as ranges.

use std::ops::Range;

/// Ranges in order, with a gap between each and the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Seeds(Vec<Range<u64>>);

impl Seeds {
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        self.0.iter().cloned()
    }

    pub fn len(&self) -> u64 {
        self.ranges().map(|range| range.end - range.start).sum()
    }

    pub fn contains(&self, seed: u64) -> bool {
        self.first_shared(&(seed..seed.saturating_add(1))).is_some()
    }

    pub fn insert(&mut self, seeds: Range<u64>) {
        if seeds.is_empty() {
            return;
        }
        let first = self.0.partition_point(|range| range.end < seeds.start);
        let end = self.0.partition_point(|range| range.start <= seeds.end);
        let joined = self.0[first..end].iter().fold(seeds, |joined, range| {
            joined.start.min(range.start)..joined.end.max(range.end)
        });
        self.0.splice(first..end, [joined]);
    }

    /// Removes and returns up to `count` consecutive seeds from the start.
    pub fn take(&mut self, count: u64) -> Option<Range<u64>> {
        let range = self.0.first_mut()?;
        let taken = range.start..range.end.min(range.start.saturating_add(count));
        range.start = taken.end;
        if range.is_empty() {
            self.0.remove(0);
        }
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
        other.0.iter().find_map(|seeds| self.first_shared(seeds))
    }

    /// The first range of `seeds` that this set has too.
    pub fn first_shared(&self, seeds: &Range<u64>) -> Option<Range<u64>> {
        let range = self
            .0
            .get(self.0.partition_point(|range| range.end <= seeds.start))?;
        let shared = range.start.max(seeds.start)..range.end.min(seeds.end);
        (!shared.is_empty()).then_some(shared)
    }
}
