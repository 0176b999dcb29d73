//! How many there are of each object.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::object::Object;
use crate::base::sort::sort_by_key;
use crate::format::apgcode::Apgcode;

/// How many there are of each object, by canonical apgcode.
///
/// Parts that evolve just the same without each other count as separate objects, so a traffic light
/// is four blinkers and a bi-block is two blocks. Parts that touch or need each other are one.
///
/// A census can be the key of a map, to group the patterns that end alike.
///
/// ```
/// use std::collections::HashMap;
/// use sparse_life::Board;
///
/// let mut endings = HashMap::new();
/// for t_tetromino in ["3o$bo!", "o$2o$o!"] {
///     let analysis = t_tetromino.parse::<Board>()?.analyze(100)?;
///     *endings.entry(analysis.census().unwrap().clone()).or_insert(0) += 1;
/// }
/// let (census, patterns) = endings.into_iter().next().unwrap();
/// assert_eq!((patterns, census.count("xp2_7")), (2, 4));
/// assert_eq!((census.len(), census.total()), (1, 4));
/// for (apgcode, count) in census.iter() {
///     println!("{count} × {apgcode}");
/// }
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Census {
    counts: BTreeMap<Apgcode, u64>,
}

impl Census {
    /// How many there are of the object with this canonical apgcode. [`Census`] has an example.
    pub fn count(&self, apgcode: impl AsRef<str>) -> u64 {
        self.counts.get(apgcode.as_ref()).copied().unwrap_or(0)
    }

    /// Each object and its count, the most common first, and equal counts in ASCII order.
    /// [`Census`] has an example.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Apgcode, u64)> + ExactSizeIterator {
        let mut entries = Vec::with_capacity(self.len());
        for (code, &count) in &self.counts {
            entries.push((code, count));
        }
        sort_by_key(&mut entries, |&(_, count)| Reverse(count));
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

    #[inline(never)]
    pub(crate) fn of(objects: &[Object]) -> Census {
        let mut census = Census::default();
        for object in objects {
            census.add(&object.species.apgcode, 1);
        }
        census
    }

    #[inline(never)]
    pub(crate) fn add(&mut self, apgcode: &Apgcode, count: u64) {
        let total = self.counts.entry(apgcode.clone()).or_default();
        *total = total.saturating_add(count);
    }
}
