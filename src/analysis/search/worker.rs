//! Runs one thread's soups, and counts the objects that they leave.

use std::ops::Range;
use std::sync::Arc;

use super::settings::{SearchSettings, SoupSource};
use super::tally::SearchTally;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::classifier::Classifier;
use crate::analysis::objects::object::Object;
use crate::analysis::objects::species::Species;
use crate::analysis::settling::SettlingOutcome;
use crate::base::budget::Budget;
use crate::format::apgcode::Apgcode;
use crate::{FxHashMap, Result};

/// One thread's classifier, and its partial results.
pub(super) struct SearchWorker<'a> {
    settings: &'a SearchSettings,
    classifier: Classifier,
    /// The number of threads in the search.
    threads: usize,
    /// The objects found in this batch. They are keyed by the address of their species, which is
    /// faster to hash than an apgcode.
    counts: FxHashMap<*const Species, SpeciesCount>,
    /// This batch's other results: its sources of growth and its unsettled seeds.
    tally: SearchTally,
}

struct SpeciesCount {
    species: Arc<Species>,
    count: u64,
    first_seed: u64,
}

impl<'a> SearchWorker<'a> {
    pub fn new(settings: &'a SearchSettings, threads: usize) -> SearchWorker<'a> {
        let analyzer = Analyzer::new()
            .with_generations(settings.generations())
            .with_max_population(settings.max_population());
        SearchWorker {
            settings,
            classifier: Classifier::new(analyzer),
            threads,
            counts: FxHashMap::default(),
            tally: SearchTally::default(),
        }
    }

    /// Runs one soup and records its result. After an error, nothing is recorded.
    pub fn run(&mut self, budget: &mut Budget, seed: u64) -> Result<()> {
        budget.poll()?;
        let (soup, rule) = (
            SoupSource::centred(self.settings, seed),
            self.settings.rule(),
        );
        let objects = match (self.classifier).settle_soup(&soup, rule, budget, self.threads)? {
            SettlingOutcome::Settled(objects) => objects,
            SettlingOutcome::Grows(growth) => {
                for source in growth.sources {
                    let (motion, output) = (source.motion, source.output().unwrap_or_default());
                    let code =
                        Apgcode::of_source(motion.period, motion.displacement, output.iter());
                    self.tally.add(&code, 1, seed);
                }
                growth.debris
            }
            SettlingOutcome::Unsettled | SettlingOutcome::Outgrown => {
                self.tally.unsettled.insert(seed..seed + 1);
                Vec::new()
            }
        };
        for Object { species, .. } in objects {
            let counts = self.counts.entry(Arc::as_ptr(&species));
            let first = SpeciesCount {
                species,
                count: 0,
                first_seed: seed,
            };
            counts.or_insert(first).count += 1;
        }
        Ok(())
    }

    /// Takes the results recorded since the last call, which must be those of `seeds`.
    #[inline(never)]
    pub fn take_tally(&mut self, seeds: Range<u64>) -> SearchTally {
        let mut tally = std::mem::take(&mut self.tally);
        tally.seeds.insert(seeds);
        for (_, seen) in self.counts.drain() {
            tally.add(&seen.species.apgcode, seen.count, seen.first_seed);
        }
        tally
    }
}
