//! One call to advance the tiles. It first does any housekeeping that is due, which may be halted.
//! Then it runs a *slice*: a series of epochs that is short enough for the caller to poll in time.

use super::band::Band;
use super::epoch::{Epoch, in_pool};
use super::layout::{MARGIN, SIDE};
use super::reach::BurstTuner;
use super::record::Recording;
use super::state::Tiles;
use crate::base::budget::{Budget, Halt};
use crate::engine::contract::Stride;
use crate::rule::Topology;

/// The most passes in an epoch. Ghost tiles lack their outer neighbours, and after any more passes
/// the resulting errors would reach the band's own tiles.
const EPOCH_PASSES: u64 = (SIDE / MARGIN) as u64;
/// The fixed cost of a pass, in *steps*: one step is one pass over one tile. With few tiles awake,
/// the processor cannot overlap a pass with the previous one, whose results it needs.
const PASS_OVERHEAD_STEPS: u64 = 3;
/// The most work for each thread in one call, some 10 ms, so that the caller can poll.
const MAX_SLICE_WORK: u64 = 1 << 19;
/// Other threads are woken only for a call with at least this much work. That much takes about
/// 300 µs, and waking the threads about 50 µs.
const MIN_WORK_TO_SHARE: u64 = 1 << 14;
/// The most tiles that an epoch adds for each missing neighbour. A change travels 28 cells and
/// wakes the tiles within 14 more. From a lone tile, which has six missing neighbours, that reaches
/// 22 others.
const MAX_GROWTH_PER_OPEN_SIDE: usize = 4;

/// The epochs of one call.
struct Slice {
    passes_left: u64,
    steps_done: u64,
    max_steps: u64,
    max_tiles: usize,
    threads: usize,
}

impl Tiles {
    /// Advances by at least one generation and at most `generations`, as if the grid had no seams.
    pub(super) fn advance_plane(
        &mut self,
        generations: u64,
        mut recording: Option<&mut Recording>,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        match self.try_advance(generations, recording.as_deref_mut(), budget) {
            Err(Halt::OutOfMemory(_)) => {
                self.rebuild(1, budget)?;
                // The shortest bursts need the fewest tiles.
                self.bands[0].tuner = BurstTuner::default();
                self.try_advance(generations, recording, budget)
            }
            outcome => outcome,
        }
    }

    #[inline(never)]
    fn try_advance(
        &mut self,
        generations: u64,
        recording: Option<&mut Recording>,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        self.prepare(generations.max(budget.horizon) / 2, budget)?;
        let Some(recording) = recording else {
            return self.run_slice(generations, budget);
        };
        let (generations, clock) = (
            recording.start_slice(self, generations, budget)?,
            self.escaped.clock,
        );
        let stride = self.run_slice(generations, budget);
        recording.finish_slice(self, clock);
        stride
    }

    #[inline(never)]
    fn run_slice(&mut self, generations: u64, budget: &mut Budget) -> Result<Stride, Halt> {
        let (owed, cost) = (u64::from(self.owes_generation), self.kernel.cost());
        let passes = generations / 2 + (generations & owed);
        let threads = match passes.saturating_mul(self.schedule.awake * cost) {
            MIN_WORK_TO_SHARE.. => self.bands.len(),
            _ => 1,
        };
        let mut slice = Slice {
            passes_left: passes,
            steps_done: 0,
            max_steps: MAX_SLICE_WORK * threads as u64 / cost,
            max_tiles: self.max_tiles(budget.memory),
            threads,
        };
        if passes > 0 {
            for band in &mut self.bands {
                band.extend_next_by_parts(budget)?;
            }
            in_pool(threads, || self.run_epochs(&mut slice));
            if slice.passes_left == passes {
                return Err(budget.out_of_memory());
            }
        }
        self.owes_generation = slice.passes_left == 0 && generations & 1 != owed;
        Ok(Stride {
            generations: match slice.passes_left {
                0 => generations,
                left => 2 * (passes - left) - owed,
            },
            work: slice.steps_done * cost,
        })
    }

    /// Does the housekeeping that is due, given that `passes` remain to be run in this call and
    /// later ones. Afterwards there are no more bands than the budget has threads.
    fn prepare(&mut self, passes: u64, budget: &mut Budget) -> Result<(), Halt> {
        budget.check_memory(self.memory())?;
        self.recall_gliders(budget)?;
        if !self.tracks_sleep {
            self.wake_all(budget)?;
        }
        let tiles = self.len();
        self.schedule.record_start(tiles);

        let (present, best) = (self.bands.len(), self.best_band_count(budget));
        if self.schedule.is_rebuild_due(tiles)
            || present > 1 && present > budget.threads.count()
            || best > 1
                && self.schedule.bands_asked_for == 1
                && self.schedule.is_split_due(tiles, passes)
        {
            self.rebuild(best, budget)?;
        }
        if self.is_search_due() {
            self.release_gliders(budget)?;
        }
        if self.bands.len() > 1 && self.may_outgrow(self.max_tiles(budget.memory)) {
            // Preserve the number of bands that did not fit in memory, so that the schedule does
            // not try the same split again at once.
            let tried = self.schedule.bands_asked_for;
            self.rebuild(1, budget)?;
            self.schedule.bands_asked_for = tried;
        }
        Ok(())
    }

    /// The number of bands, and so of threads, that suits the tiles that are awake now.
    fn best_band_count(&self, budget: &Budget) -> usize {
        let useful = self.schedule.useful_threads(self.kernel.cost());
        // Return before calling `threads.count()` if possible, since that call starts the thread
        // pool.
        if useful <= 1 || self.may_outgrow(self.max_tiles(budget.memory)) {
            return 1;
        }
        useful.min(budget.threads.count())
    }

    /// Wakes every tile within reach of a live cell, and adds those that are missing.
    #[inline(never)]
    fn wake_all(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let mut allowed = self.max_tiles(budget.memory).saturating_sub(self.len());
        for band in &mut self.bands {
            band.reset_sleep();
            let tiles = band.len();
            for tile in 1..=tiles {
                band.wake_if_alive(tile);
                if band.len() - tiles > allowed {
                    return Err(budget.out_of_memory());
                }
                budget.poll_at(tile)?;
            }
            allowed -= band.len() - tiles;
        }
        self.schedule.awake = self.bands.iter().map(Band::count_awake).sum();
        self.tracks_sleep = true;
        Ok(())
    }

    /// Runs epochs until the slice is over, a pass does not fit under the cap, or housekeeping is
    /// due.
    #[inline(never)]
    fn run_epochs(&mut self, slice: &mut Slice) {
        loop {
            let affordable = (slice.max_steps - slice.steps_done) / self.schedule.awake.max(1);
            let epoch = Epoch {
                kernel: &self.kernel,
                walls: self.topology.walls(),
                passes: affordable.clamp(1, EPOCH_PASSES).min(slice.passes_left),
                max_tiles: match self.bands.len() {
                    1 => slice.max_tiles,
                    _ => usize::MAX,
                },
            };
            let report = epoch.run(&mut self.bands, slice.threads);
            let is_cut_short = report.passes < epoch.passes;
            self.schedule.record_epoch(report, slice.threads);

            // If nothing was awake, nothing ever will be.
            let passes = match report.steps {
                0 => slice.passes_left,
                _ => report.passes,
            };
            let steps = report.steps + PASS_OVERHEAD_STEPS * report.steps.min(passes);
            self.escaped.clock += 2 * i128::from(passes);
            self.schedule.steps_since_search += steps;
            slice.passes_left -= passes;
            slice.steps_done += steps;
            if is_cut_short
                || slice.passes_left == 0
                || slice.steps_done + EPOCH_PASSES * self.schedule.awake >= slice.max_steps
                || self.schedule.is_rebuild_due(self.len())
                || self.is_search_due()
                || self.bands.len() > 1 && self.may_outgrow(slice.max_tiles)
            {
                break;
            }
        }
        self.bands.iter_mut().for_each(Band::receive_ghosts);
    }

    /// Whether an epoch might bring the number of tiles above `max_tiles`. If so, the tiles must be
    /// in one band, since several bands cannot stop in the middle of an epoch.
    fn may_outgrow(&self, max_tiles: usize) -> bool {
        let open_sides: usize = self.bands.iter().map(|band| band.open_sides).sum();
        self.len() + MAX_GROWTH_PER_OPEN_SIDE * open_sides > max_tiles
    }

    fn is_search_due(&self) -> bool {
        self.schedule.is_search_due(self.len())
            && self.kernel.is_life()
            && self.topology == Topology::Infinite
    }
}
