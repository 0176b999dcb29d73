//! Runs one thread's soups, and counts the objects that they leave.

use std::ops::Range;
use std::sync::Arc;

use super::settings::{SearchSettings, SoupSource};
use super::soup_runner::{SoupEnding, SoupRunner};
use super::tally::SearchTally;
use crate::analysis::growth::Growth;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::objects::species::Species;
use crate::analysis::runner::Runner;
use crate::analysis::settling::{Settling, SettlingOutcome};
use crate::engine::Level;
use crate::format::apgcode::Apgcode;
use crate::{Cell, FxHashMap, Result, Simulation};

/// The arena does not count cells, so it is used only if the population limit is at least this,
/// which is far more than a soup in the arena reaches.
const MIN_POPULATION_LIMIT_FOR_ARENA: u64 = 1 << 16;
/// The limit on period × population when looking for a gun, rake or puffer. It is enough to find
/// Noah's ark, of period 1,344, among 12,000 cells. A higher limit would waste time on soups that
/// never repeat, such as HighLife's replicators.
const MAX_SOURCE_EFFORT: u128 = 1 << 24;

/// The buffers, caches and partial results that one thread keeps from soup to soup.
pub(super) struct SearchWorker<'a> {
    settings: &'a SearchSettings,
    /// `None` if the arena cannot run these soups.
    soup_runner: Option<SoupRunner>,
    catalogue: Catalogue,
    cells: Vec<Cell>,
    objects: Vec<Object>,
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
    pub fn new(settings: &'a SearchSettings, shapes_memory: usize) -> SearchWorker<'a> {
        let soup_runner = SoupRunner::new(
            Level::best(),
            settings.rule(),
            settings.area(),
            shapes_memory,
        );
        SearchWorker {
            settings,
            soup_runner: soup_runner
                .filter(|_| settings.max_population() >= MIN_POPULATION_LIMIT_FOR_ARENA),
            catalogue: Catalogue::default(),
            cells: Vec::new(),
            objects: Vec::new(),
            counts: FxHashMap::default(),
            tally: SearchTally::default(),
        }
    }

    /// Runs one soup and records its result. After an error, nothing is recorded.
    pub fn run(&mut self, runner: &mut Runner, seed: u64) -> Result<()> {
        runner.poll()?;
        let (settings, area) = (self.settings, self.settings.area());
        if let Some(soup_runner) = &mut self.soup_runner {
            self.cells.clear();
            settings.add_cells(seed, &mut self.cells);
            let (limit, catalogue) = (settings.generations(), &mut self.catalogue);
            let soup = (&self.cells[..], area);
            let ending = soup_runner.run(runner, catalogue, soup, limit, &mut self.objects)?;
            if let SoupEnding::HandedOver { cells, generation } = ending {
                let mut simulation = runner.start_large(&runner.space.centred(cells))?;
                simulation.set_generation(generation);
                self.finish_in_simulation(runner, seed, simulation)?;
            }
        } else {
            let source = SoupSource {
                settings,
                seed,
                origin: runner.space.centre(area),
            };
            let simulation = runner.load(&source, area.area())?;
            self.finish_in_simulation(runner, seed, simulation)?;
        }
        for Object { species, .. } in self.objects.drain(..) {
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

    /// Runs a soup to its end in the general engines.
    #[inline(never)]
    fn finish_in_simulation(
        &mut self,
        runner: &mut Runner,
        seed: u64,
        simulation: Simulation,
    ) -> Result<()> {
        let limit = self.settings.generations();
        let mut settling = Settling::new(simulation, limit);
        settling.max_source_effort = MAX_SOURCE_EFFORT;
        match settling.run_until(runner, &mut self.catalogue, limit)? {
            SettlingOutcome::Settled(objects) => self.objects = objects,
            SettlingOutcome::Grows(Growth { sources, debris }) => {
                for source in sources {
                    let (motion, output) = (source.motion, source.output.unwrap_or_default());
                    let code =
                        Apgcode::of_source(motion.period, motion.displacement, output.iter());
                    self.tally.add(&code, 1, seed);
                }
                self.objects = debris;
            }
            // The soup might have settled with more memory. The cap must not change results, so
            // this is an error.
            _ if settling.has_lacked_room => return Err(runner.budget.out_of_memory().into()),
            SettlingOutcome::Unsettled | SettlingOutcome::Outgrown => {
                self.tally.unsettled.insert(seed..seed + 1)
            }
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
