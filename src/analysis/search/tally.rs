//! The results of a set of seeds. Adding tallies gives the same sum in any order.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::analysis::objects::census::Census;
use crate::format::apgcode::Apgcode;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct SearchTally {
    /// The seeds that have been run.
    pub seeds: Seeds,
    pub census: Census,
    /// The lowest seed that leaves each object of the census.
    pub samples: BTreeMap<Apgcode, u64>,
    /// The seeds whose soups could not be shown to settle.
    pub unsettled: Seeds,
}

impl SearchTally {
    /// Counts `count` objects with this `apgcode`, of which the first was left by `seed`.
    #[inline(never)]
    pub fn add(&mut self, apgcode: &Apgcode, count: u64, seed: u64) {
        self.census.add(apgcode, count);
        let sample = self.samples.entry(apgcode.clone()).or_insert(seed);
        *sample = seed.min(*sample);
    }

    /// Adds the results of `other`, which must share no seed with this tally.
    pub fn absorb(&mut self, other: &SearchTally) {
        self.seeds.insert_all(&other.seeds);
        self.unsettled.insert_all(&other.unsettled);
        for (apgcode, &seed) in &other.samples {
            self.add(apgcode, other.census.count(apgcode), seed);
        }
    }
}

/// A set of seeds, stored as ranges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Seeds {
    /// Maps the end of each range to its start. Ranges neither overlap nor touch.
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

    #[inline(never)]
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

    fn insert_all(&mut self, other: &Seeds) {
        for seeds in other.ranges() {
            self.insert(seeds);
        }
    }

    /// Every seed, in increasing order.
    pub fn to_vec(&self) -> Vec<u64> {
        let mut seeds = Vec::new();
        for range in self.ranges() {
            for seed in range {
                seeds.push(seed);
            }
        }
        seeds
    }

    /// Removes and returns up to `count` consecutive seeds, starting with the lowest.
    pub fn take(&mut self, count: u64) -> Option<Range<u64>> {
        let (&end, &start) = self.starts.first_key_value()?;
        let taken = start..end.min(start.saturating_add(count));
        if taken.end == end {
            self.starts.remove(&end);
        } else {
            self.starts.insert(end, taken.end);
        }
        self.len -= taken.end - taken.start;
        Some(taken)
    }

    /// The part of `seeds` that is not in this set.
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
    #[inline(never)]
    pub fn first_shared(&self, seeds: &Range<u64>) -> Option<Range<u64>> {
        let (&end, &start) = self.starts.range(seeds.start.checked_add(1)?..).next()?;
        let shared = start.max(seeds.start)..end.min(seeds.end);
        (!shared.is_empty()).then_some(shared)
    }
}
