//! How many there are of each object.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Apgcode;
use super::catalogue::Object;

/// How many there are of each object, by canonical apgcode.
///
/// Parts that evolve just the same without each other count as separate objects, so a traffic light
/// is four blinkers and a bi-block is two blocks. Parts that touch or need each other are one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    counts: BTreeMap<Apgcode, u64>,
}

impl Census {
    /// How many there are of the object with this canonical apgcode.
    pub fn count(&self, apgcode: impl AsRef<str>) -> u64 {
        self.counts.get(apgcode.as_ref()).copied().unwrap_or(0)
    }

    /// Each object and its count, the most common first, and equal counts in ASCII order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Apgcode, u64)> + ExactSizeIterator {
        let mut entries: Vec<_> = self
            .counts
            .iter()
            .map(|(code, &count)| (code, count))
            .collect();
        entries.sort_by_key(|&(_, count)| Reverse(count));
        entries.into_iter()
    }

    /// The number of different objects.
    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// Whether there is no object at all.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// The sum of the counts.
    pub fn total(&self) -> u128 {
        self.counts.values().copied().map(u128::from).sum()
    }

    pub(super) fn of(objects: &[Object]) -> Census {
        let mut census = Census::default();
        for object in objects {
            census.add(&object.species.apgcode, 1);
        }
        census
    }

    pub(super) fn add(&mut self, apgcode: &Apgcode, count: u64) {
        let total = self.counts.entry(apgcode.clone()).or_default();
        *total = total.saturating_add(count);
    }
}
