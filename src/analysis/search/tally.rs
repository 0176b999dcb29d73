//! What some soups left. Tallies add up to the same in any order.

use std::collections::{BTreeMap, BTreeSet};

use super::seeds::Seeds;
use crate::analysis::objects::census::Census;
use crate::format::apgcode::Apgcode;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub seeds: Seeds,
    pub census: Census,
    /// The lowest seed that leaves each object of the census.
    pub samples: BTreeMap<Apgcode, u64>,
    pub unsettled: BTreeSet<u64>,
}

impl Tally {
    pub fn add(&mut self, apgcode: &Apgcode, count: u64, seed: u64) {
        self.census.add(apgcode, count);
        let sample = self.samples.entry(apgcode.clone()).or_insert(seed);
        *sample = seed.min(*sample);
    }

    /// Adds a tally of other seeds.
    pub fn absorb(&mut self, other: &Tally) {
        other
            .seeds
            .ranges()
            .for_each(|seeds| self.seeds.insert(seeds));
        self.unsettled.extend(&other.unsettled);
        for (apgcode, &seed) in &other.samples {
            self.add(apgcode, other.census.count(apgcode), seed);
        }
    }
}
