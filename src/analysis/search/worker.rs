//! Runs soups one after another, and counts what they leave.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use super::settings::SearchSettings;
use super::soup_runner::{SoupEnding, SoupRunner};
use super::tally::Tally;
use crate::analysis::growth::Growth;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::objects::species::Species;
use crate::analysis::runner::Runner;
use crate::analysis::settling::{Outcome, Settling};
use crate::format::apgcode::Apgcode;
use crate::{Cell, FxHashMap, Result};

/// The soup_runner does not count cells, so it is used only where the limit is far above what it holds.
const LEAST_POPULATION_FOR_ARENA: u64 = 1 << 16;
/// Enough to find Noah's ark, of period 1,344, among 12,000 cells. More would go to waste on the soups
/// that never repeat, such as HighLife's replicators.
const SOURCE_EFFORT: u128 = 1 << 24;

/// What one thread keeps from soup to soup.
pub(super) struct Worker<'a> {
    settings: &'a SearchSettings,
    soup_runner: Option<SoupRunner>,
    catalogue: Catalogue,
    cells: Vec<Cell>,
    objects: Vec<Object>,
    /// The objects of this batch, by their species' address, which is quicker to find than a code.
    sightings: FxHashMap<*const Species, Sightings>,
    /// The rest of this batch's results.
    tally: Tally,
}

struct Sightings {
    species: Arc<Species>,
    count: u64,
    first_seed: u64,
}

impl<'a> Worker<'a> {
    pub fn new(settings: &'a SearchSettings, shapes_memory: usize) -> Worker<'a> {
        let soup_runner = SoupRunner::new(
            Level::new(),
            settings.rule(),
            settings.area(),
            shapes_memory,
        );
        Worker {
            settings,
            soup_runner: soup_runner
                .filter(|_| settings.max_population() >= LEAST_POPULATION_FOR_ARENA),
            catalogue: Catalogue::default(),
            cells: Vec::new(),
            objects: Vec::new(),
            sightings: FxHashMap::default(),
            tally: Tally::default(),
        }
    }

    /// Runs one soup and notes its result, or else fails and notes nothing.
    pub fn run(&mut self, runner: &mut Runner, seed: u64) -> Result<()> {
        runner.poll()?;
        self.cells.clear();
        self.settings.add_cells(seed, &mut self.cells);
        let (limit, catalogue) = (self.settings.generations(), &mut self.catalogue);
        let soup = (&self.cells[..], self.settings.area());
        let ending = match &mut self.soup_runner {
            Some(soup_runner) => {
                soup_runner.run(runner, catalogue, soup, limit, &mut self.objects)?
            }
            None => SoupEnding::HandedOver {
                cells: std::mem::take(&mut self.cells),
                generation: 0,
            },
        };
        if let SoupEnding::HandedOver { cells, generation } = ending {
            self.finish(runner, seed, cells, generation)?;
        }
        for Object { species, .. } in self.objects.drain(..) {
            let sightings = self.sightings.entry(Arc::as_ptr(&species));
            let first = Sightings {
                species,
                count: 0,
                first_seed: seed,
            };
            sightings.or_insert(first).count += 1;
        }
        Ok(())
    }

    /// Takes a soup on from its `cells` at `generation`, in the general engines.
    fn finish(
        &mut self,
        runner: &mut Runner,
        seed: u64,
        cells: Vec<Cell>,
        generation: u64,
    ) -> Result<()> {
        let mut simulation = runner.start_large(&runner.space.centred(cells))?;
        simulation.set_generation(generation);
        let limit = self.settings.generations();
        let mut settling = Settling::new(simulation, limit);
        settling.source_effort = SOURCE_EFFORT;
        runner.lacked_room = false;
        match settling.run_until(runner, &mut self.catalogue, limit)? {
            Outcome::Settled(objects) => self.objects = objects,
            Outcome::Grows(Growth { sources, debris }) => {
                for source in sources {
                    let (motion, output) = (source.motion, source.output.unwrap_or_default());
                    let code =
                        Apgcode::of_source(motion.period, motion.displacement, output.iter());
                    self.tally.add(&code, 1, seed);
                }
                self.objects = debris;
            }
            // With more memory it might have been counted, and the cap must change no result.
            _ if runner.lacked_room => return Err(runner.budget.out_of_memory().into()),
            Outcome::Unsettled | Outcome::Outgrown => _ = self.tally.unsettled.insert(seed),
        }
        Ok(())
    }

    /// The results since the last call, which are those of `seeds`.
    pub fn take_tally(&mut self, seeds: Range<u64>) -> Tally {
        let mut tally = std::mem::take(&mut self.tally);
        tally.seeds.insert(seeds);
        for (_, seen) in self.sightings.drain() {
            tally.add(&seen.species.apgcode, seen.count, seen.first_seed);
        }
        tally
    }
}
