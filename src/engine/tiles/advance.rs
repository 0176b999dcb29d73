//! Running the bands side by side, an epoch at a time.

use super::Tiles;
use super::band::Band;
use super::layout::{MARGIN, SIDE};
use super::pass::{Open, Passes};
use crate::engine::{Budget, Halt, Kernel};
use crate::rule::Topology;
use crate::{Rect, Threads};

/// The most passes before a band's ghosts must be refreshed.
const EPOCH: u64 = (SIDE / MARGIN) as u64;
/// The most work in one call, so that the caller can poll. It is some 10 ms.
const SLICE: u64 = 1 << 20;
/// The least work that is worth waking other threads for.
#[cfg(feature = "threads")]
const WORTH_SHARING: u64 = 1 << 14;

/// What a call to [`Tiles::advance`] got done.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    pub generations: u64,
    pub work: u64,
}

impl Tiles {
    /// Advances by at least one generation and at most `generations`, as far as the budget allows.
    pub fn advance(
        &mut self,
        generations: u64,
        budget: &Budget,
        threads: Threads,
    ) -> Result<Stride, Halt> {
        if self.memory() > budget.memory {
            self.rebuild(1);
            budget.check_memory(self.memory())?;
        }
        Ok(match self.topology {
            Topology::Torus { .. } => self.advance_torus(generations, budget, threads),
            _ => self.advance_plane(generations, budget, threads),
        })
    }

    pub(super) fn advance_plane(
        &mut self,
        generations: u64,
        budget: &Budget,
        threads: Threads,
    ) -> Stride {
        let owed = u64::from(self.owes_generation);
        let wanted = generations / 2 + (generations & owed);
        let (passes, work) = match wanted {
            0 => (0, 0),
            _ => self.run_passes(wanted, budget, threads),
        };
        self.owes_generation = passes == wanted && generations & 1 != owed;
        let generations = if passes == wanted {
            generations
        } else {
            2 * passes - owed
        };
        Stride { generations, work }
    }

    /// Runs at least one pass, and gives the number of passes and their work.
    fn run_passes(&mut self, wanted: u64, budget: &Budget, threads: Threads) -> (u64, u64) {
        let cost = self.kernel.cost();
        let steps = (budget.work.min(SLICE) / cost).max(1);
        let plan = self.plan(wanted, threads);
        if let Some(bands) = plan {
            self.rebuild(bands);
        }
        let memory = budget.memory;

        #[cfg(feature = "threads")]
        if self.bands.len() > 1
            && threads != Threads::ONE
            && wanted.saturating_mul(self.upkeep.awake * cost) >= WORTH_SHARING
        {
            // Entering the pool takes far longer than forking within it, so it is entered once.
            let (passes, stepped) = rayon::scope(|_| self.run_epochs(wanted, steps, memory, true));
            return (passes, stepped * cost);
        }
        let (passes, stepped) = self.run_epochs(wanted, steps, memory, false);
        (passes, stepped * cost)
    }

    /// Runs until `wanted` passes are done, `steps` tiles are stepped, or upkeep is due.
    fn run_epochs(&mut self, wanted: u64, steps: u64, memory: usize, shared: bool) -> (u64, u64) {
        let (mut passes, mut stepped) = (0, 0);
        loop {
            // Close to the cap, growth is checked after every pass.
            let longest = if self.memory() > memory / 2 { 1 } else { EPOCH };
            let count = ((steps - stepped) / self.upkeep.awake.max(1)).clamp(1, longest);
            let epoch = Epoch {
                kernel: &self.kernel,
                walls: self.walls(),
                passes: count.min(wanted - passes),
                exchange: self.bands.len() > 1,
                receive: passes > 0,
            };
            let load = epoch.run(&mut self.bands, shared);
            passes += epoch.passes;
            stepped += load.total;
            self.upkeep.record(load, epoch.passes, self.bands.len());
            self.deliver_mail();
            if load.total == 0 {
                passes = wanted;
            }
            let upkeep_is_due = self.upkeep.is_due(self.len()) || self.memory() > memory;
            if passes == wanted || stepped >= steps || upkeep_is_due {
                self.bands.iter_mut().for_each(Band::receive_ghosts);
                return (passes, stepped);
            }
        }
    }

    fn deliver_mail(&mut self) {
        for lower in 1..self.bands.len() {
            let (above, below) = self.bands.split_at_mut(lower);
            std::mem::swap(&mut above[lower - 1].mail[1], &mut below[0].mail[0]);
        }
    }

    pub(super) fn refresh_ghosts(&mut self) {
        self.bands.iter_mut().for_each(Band::send_edges);
        self.deliver_mail();
        self.bands.iter_mut().for_each(Band::receive_ghosts);
    }
}

/// How many tiles an epoch stepped.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Load {
    pub total: u64,
    pub busiest_band: u64,
}

struct Epoch<'a> {
    kernel: &'a Kernel,
    walls: Option<Rect>,
    passes: u64,
    /// Whether there are other bands to send edges to.
    exchange: bool,
    /// Whether an earlier epoch left mail.
    receive: bool,
}

impl Epoch<'_> {
    fn run(&self, bands: &mut [Band], shared: bool) -> Load {
        if let [band] = bands {
            let total = self.run_band(band);
            return Load {
                total,
                busiest_band: total,
            };
        }
        let (upper, lower) = bands.split_at_mut(bands.len() / 2);
        let (upper, lower) = join(
            shared,
            || self.run(upper, shared),
            || self.run(lower, shared),
        );
        Load {
            total: upper.total + lower.total,
            busiest_band: upper.busiest_band.max(lower.busiest_band),
        }
    }

    fn run_band(&self, band: &mut Band) -> u64 {
        if self.exchange && self.receive {
            band.receive_ghosts();
        }
        let (count, walls) = (self.passes, self.walls);
        let stepped = match walls {
            None => self.kernel.run(Passes {
                band,
                count,
                walls: Open,
            }),
            Some(_) => self.kernel.run(Passes { band, count, walls }),
        };
        if self.exchange {
            band.send_edges();
        }
        stepped
    }
}

fn join<T: Send>(
    shared: bool,
    first: impl FnOnce() -> T + Send,
    second: impl FnOnce() -> T + Send,
) -> (T, T) {
    match shared {
        #[cfg(feature = "threads")]
        true => rayon::join(first, second),
        _ => (first(), second()),
    }
}
