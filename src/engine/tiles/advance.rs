//! One call's advance: first whatever is due, which may be halted, and then a slice of epochs.

use super::band::Band;
use super::epoch::{Epoch, in_pool};
use super::layout::{MARGIN, SIDE};
use super::state::Tiles;
use crate::base::budget::{Budget, Halt};
use crate::engine::contract::Stride;
use crate::rule::Topology;

/// The most passes before a band's ghosts must be refreshed.
const EPOCH: u64 = (SIDE / MARGIN) as u64;
/// What a pass costs besides its tiles, in tiles. With few awake, each waits for the last.
const PASS_OVERHEAD: u64 = 3;
/// The most work for each band in one call, so that the caller can poll. It is some 10 ms.
const SLICE: u64 = 1 << 19;
/// The least work that is worth waking other threads for. It is some 300 µs, and waking takes 50.
const WORTH_SHARING: u64 = 1 << 14;
/// The most tiles that an epoch adds for each missing neighbour. A change travels 30 cells at most,
/// which from a lone tile, with its six, reaches 22 others.
const GROWTH_PER_OPEN_SIDE: usize = 4;

/// One call's work.
struct Slice {
    /// Those that are left.
    passes: u64,
    /// Those so far.
    steps: u64,
    most_steps: u64,
    most_tiles: usize,
    is_shared: bool,
}

impl Tiles {
    /// Advances by at least one generation and at most `generations`, as if the grid had no seams.
    pub(super) fn advance_plane(
        &mut self,
        generations: u64,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        match self.try_advance(generations, budget) {
            Err(Halt::OutOfMemory(_)) => {
                self.rebuild(1, budget)?;
                self.try_advance(generations, budget)
            }
            outcome => outcome,
        }
    }

    fn try_advance(&mut self, generations: u64, budget: &mut Budget) -> Result<Stride, Halt> {
        self.prepare(generations.max(budget.horizon) / 2, budget)?;
        let (owed, cost) = (u64::from(self.owes_generation), self.kernel.cost());
        let passes = generations / 2 + (generations & owed);
        let mut slice = Slice {
            passes,
            steps: 0,
            most_steps: SLICE * self.bands.len() as u64 / cost,
            most_tiles: self.most_tiles(budget.memory),
            is_shared: self.bands.len() > 1
                && passes.saturating_mul(self.schedule.awake * cost) >= WORTH_SHARING,
        };
        if passes > 0 {
            for band in &mut self.bands {
                band.extend_next_by_parts(budget)?;
            }
            in_pool(slice.is_shared, || self.run_epochs(&mut slice));
            if slice.passes == passes {
                return Err(budget.out_of_memory());
            }
        }
        self.owes_generation = slice.passes == 0 && generations & 1 != owed;
        Ok(Stride {
            generations: match slice.passes {
                0 => generations,
                left => 2 * (passes - left) - owed,
            },
            work: slice.steps * cost,
        })
    }

    /// Gets ready for `passes` more, in this call and later ones. Afterwards there are no more bands
    /// than threads.
    fn prepare(&mut self, passes: u64, budget: &mut Budget) -> Result<(), Halt> {
        budget.check_memory(self.memory())?;
        self.recall_gliders(budget)?;
        if !self.tracks_sleep {
            self.wake_all(budget)?;
        }
        let (tiles, bands) = (self.len(), self.bands.len());
        self.schedule.record_start(tiles);

        let most_tiles = self.most_tiles(budget.memory);
        let useful = self.schedule.useful_bands(self.kernel.cost());
        let wants_split = useful > 1 && !self.is_crowded(most_tiles);
        let threads = || budget.threads.count();
        if self.schedule.is_rebuild_due(tiles)
            || bands > 1 && bands > threads()
            || bands == 1
                && wants_split
                && self.schedule.is_split_due(tiles, passes)
                && threads() > 1
        {
            let bands = if wants_split {
                useful.min(threads())
            } else {
                1
            };
            self.rebuild(bands, budget)?;
        }
        if self.is_search_due() {
            self.release_gliders(budget)?;
        }
        if self.bands.len() > 1 && self.is_crowded(self.most_tiles(budget.memory)) {
            self.rebuild(1, budget)?;
            self.schedule.cannot_split = true;
        }
        Ok(())
    }

    /// Wakes every tile that sees a live cell, and adds those that are missing.
    fn wake_all(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let mut room = self.most_tiles(budget.memory).saturating_sub(self.len());
        for band in &mut self.bands {
            band.awake.fill(0);
            let tiles = band.len();
            for tile in 1..=tiles {
                band.wake_if_alive(tile);
                if band.len() - tiles > room {
                    return Err(budget.out_of_memory());
                }
                budget.poll_at(tile)?;
            }
            room -= band.len() - tiles;
        }
        self.schedule.awake = self.bands.iter().map(Band::count_awake).sum();
        self.tracks_sleep = true;
        Ok(())
    }

    /// Runs until the slice is over, a pass does not fit, or there is something to prepare.
    fn run_epochs(&mut self, slice: &mut Slice) {
        loop {
            let affordable = (slice.most_steps - slice.steps) / self.schedule.awake.max(1);
            let epoch = Epoch {
                kernel: &self.kernel,
                walls: self.topology.walls(),
                passes: affordable.clamp(1, EPOCH).min(slice.passes),
                most_tiles: match self.bands.len() {
                    1 => slice.most_tiles,
                    _ => usize::MAX,
                },
                is_shared: slice.is_shared,
            };
            let load = epoch.run(&mut self.bands);
            let is_cut_short = load.passes < epoch.passes;
            self.schedule.record_epoch(load, self.bands.len());

            // If nothing was awake, nothing ever will be.
            let passes = match load.steps {
                0 => slice.passes,
                _ => load.passes,
            };
            let steps = load.steps + PASS_OVERHEAD * load.steps.min(passes);
            self.escaped.clock += 2 * i128::from(passes);
            self.schedule.since_search += steps;
            slice.passes -= passes;
            slice.steps += steps;
            if is_cut_short
                || slice.passes == 0
                || slice.steps + EPOCH * self.schedule.awake >= slice.most_steps
                || self.schedule.is_rebuild_due(self.len())
                || self.is_search_due()
                || self.bands.len() > 1 && self.is_crowded(slice.most_tiles)
            {
                break;
            }
        }
        self.bands.iter_mut().for_each(Band::receive_ghosts);
    }

    /// Whether an epoch might make more than `most_tiles`. Only a lone band can stop short of that.
    fn is_crowded(&self, most_tiles: usize) -> bool {
        let open_sides: usize = self.bands.iter().map(|band| band.open_sides).sum();
        self.len() + GROWTH_PER_OPEN_SIDE * open_sides > most_tiles
    }

    fn is_search_due(&self) -> bool {
        self.schedule.is_search_due(self.len())
            && self.kernel.is_life()
            && self.topology == Topology::Infinite
    }
}
