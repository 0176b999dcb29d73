//! An advance of the tiles: epochs of passes, with rebuilds between them.

use super::Tiles;
use super::band::Band;
use super::epoch::{Epoch, in_pool};
use super::layout::{MARGIN, SIDE};
use crate::Threads;
use crate::budget::{Budget, Halt};
use crate::engine::contract::Stride;
use crate::rule::Topology;

/// The most passes before a band's ghosts must be refreshed.
const EPOCH: u64 = (SIDE / MARGIN) as u64;
/// What a pass costs besides its tiles, in tiles. With few awake, each waits for the last.
const PASS_OVERHEAD: u64 = 3;
/// The most work in one call, so that the caller can poll. It is some 15 ms.
const SLICE: u64 = 1 << 19;
/// The least work that is worth waking other threads for.
const WORTH_SHARING: u64 = 1 << 14;

impl Tiles {
    /// Advances by at least one generation and at most `generations`, in one slice of work.
    pub(super) fn advance_one_slice(
        &mut self,
        generations: u64,
        budget: &Budget,
    ) -> Result<Stride, Halt> {
        if self.memory() > budget.memory {
            self.rebuild(1);
            budget.check_memory(self.memory())?;
        }
        Ok(match self.topology.has_seams() {
            true => self.advance_over_seams(generations, budget),
            false => self.advance_plane(generations, budget),
        })
    }

    pub(super) fn advance_plane(&mut self, generations: u64, budget: &Budget) -> Stride {
        let owed = u64::from(std::mem::take(&mut self.owes_generation));
        let mut slice = Slice {
            passes: generations / 2 + (generations & owed),
            steps: SLICE / self.kernel.cost(),
            horizon: generations.max(budget.horizon) / 2,
            memory: budget.memory,
            threads: budget.threads,
            shared: false,
        };
        let Slice { passes, steps, .. } = slice;
        if passes > 0 {
            self.run_slice(&mut slice);
        }
        self.owes_generation = slice.passes == 0 && generations & 1 != owed;
        Stride {
            generations: match slice.passes {
                0 => generations,
                left => 2 * (passes - left) - owed,
            },
            work: (steps - slice.steps) * self.kernel.cost(),
        }
    }

    /// Rebuilds stay on this thread, since allocators keep what each thread has freed for it alone.
    fn run_slice(&mut self, slice: &mut Slice) {
        loop {
            // Close to the cap, there is no room for ghosts.
            let is_crowded = self.memory() > slice.memory / 4 * 3;
            let threads = if is_crowded {
                Threads::ONE
            } else {
                slice.threads
            };
            if let Some(bands) = self.plan(slice.horizon, threads) {
                self.rebuild(bands);
            }
            let work = slice
                .passes
                .saturating_mul(self.since_rebuild.awake * self.kernel.cost());
            slice.shared = self.bands.len() > 1 && work >= WORTH_SHARING;
            in_pool(slice.shared, || self.run_until_rebuild(slice));
            if slice.is_over(self.memory()) {
                return;
            }
        }
    }

    fn run_until_rebuild(&mut self, slice: &mut Slice) {
        loop {
            self.run_epochs(slice);
            if self.release_is_due() {
                self.release_gliders();
                self.since_release = 0;
            }
            if slice.is_over(self.memory()) || self.since_rebuild.is_due(self.len()) {
                return;
            }
        }
    }

    /// Runs at least one pass, and on until the slice is over or a rebuild or a search for gliders is due.
    fn run_epochs(&mut self, slice: &mut Slice) {
        for epochs in 0.. {
            // Close to the cap, growth is checked after every pass.
            let longest = if self.memory() > slice.memory / 2 {
                1
            } else {
                EPOCH
            };
            let affordable = slice.steps / self.since_rebuild.awake.max(1);
            let epoch = Epoch {
                kernel: &self.kernel,
                walls: self.walls(),
                passes: affordable.clamp(1, longest).min(slice.passes),
                exchange: self.bands.len() > 1,
                receive: epochs > 0,
            };
            let load = epoch.run(&mut self.bands, slice.shared);
            // If nothing was awake, nothing ever will be.
            let passes = if load.total == 0 {
                slice.passes
            } else {
                epoch.passes
            };
            self.since_rebuild.record(load, passes, self.bands.len());
            self.swap_edge_rows();
            self.escaped.clock += 2 * i128::from(passes);
            let steps = load.total + PASS_OVERHEAD * load.total.min(passes);
            self.since_release += steps;
            slice.passes -= passes;
            slice.steps = slice.steps.saturating_sub(steps);
            if slice.is_over(self.memory())
                || self.since_rebuild.is_due(self.len())
                || self.release_is_due()
            {
                break;
            }
        }
        self.bands.iter_mut().for_each(Band::receive_ghosts);
    }

    /// Looking for escaped gliders is kept to a small part of the work, and a large pattern takes
    /// longer to get clear of.
    fn release_is_due(&self) -> bool {
        let tiles = self.len() as u64;
        self.since_release > 384 + tiles * (16 + tiles / 64).min(256)
            && self.kernel.is_life()
            && self.topology == Topology::Infinite
    }

    fn swap_edge_rows(&mut self) {
        for lower in 1..self.bands.len() {
            let (above, below) = self.bands.split_at_mut(lower);
            std::mem::swap(
                &mut above[lower - 1].edge_rows[1],
                &mut below[0].edge_rows[0],
            );
        }
    }

    pub(super) fn refresh_ghosts(&mut self) {
        self.bands.iter_mut().for_each(Band::send_edges);
        self.swap_edge_rows();
        self.bands.iter_mut().for_each(Band::receive_ghosts);
    }
}

/// What is left of one call's work.
#[derive(Clone, Copy)]
struct Slice {
    passes: u64,
    /// The tiles that may still be stepped.
    steps: u64,
    /// The passes that are to come, in this call and later ones.
    horizon: u64,
    memory: usize,
    threads: Threads,
    /// Whether this is running in the thread pool.
    shared: bool,
}

impl Slice {
    fn is_over(&self, memory: usize) -> bool {
        self.passes == 0 || self.steps == 0 || memory > self.memory
    }
}
