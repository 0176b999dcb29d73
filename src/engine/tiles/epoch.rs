//! Running the bands, side by side or one after another, for the passes between two exchanges of
//! ghosts.

use super::band::Band;
use super::pass::Passes;
use crate::Rect;
use crate::engine::kernel::Kernel;

/// What an epoch did. A step is one pass over one tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct EpochReport {
    pub passes: u64,
    pub steps: u64,
    /// The steps of the thread that made the most.
    pub longest_thread: u64,
}

/// The passes that the bands run without hearing from each other.
pub(super) struct Epoch<'a> {
    pub kernel: &'a Kernel,
    pub walls: Option<Rect>,
    pub passes: u64,
    /// A band stops before a pass that would give it more tiles. With several bands, the caller
    /// must make sure that none stops, since they would then be at different generations.
    pub max_tiles: usize,
}

impl Epoch<'_> {
    /// Runs every band on up to `threads` threads. For more than one, call it from inside
    /// [`in_pool`].
    ///
    /// Each band's new ghosts are left in its `edge_rows`, so that the thread that next runs it
    /// copies them.
    pub fn run(&self, bands: &mut [Band], threads: usize) -> EpochReport {
        if let [band] = bands {
            return self.run_band(band);
        }
        let report = self.run_bands(bands, threads);
        swap_edge_rows(bands);
        report
    }

    fn run_bands(&self, bands: &mut [Band], threads: usize) -> EpochReport {
        let mut total = EpochReport {
            passes: self.passes,
            steps: 0,
            longest_thread: 0,
        };
        #[cfg(feature = "threads")]
        if threads > 1 && bands.len() > 1 {
            let upper_threads = threads / 2;
            let (upper, lower) =
                bands.split_at_mut((bands.len() * upper_threads).div_ceil(threads));
            let (upper, lower) = rayon::join(
                || self.run_bands(upper, upper_threads),
                || self.run_bands(lower, threads - upper_threads),
            );
            total.steps = upper.steps + lower.steps;
            total.longest_thread = upper.longest_thread.max(lower.longest_thread);
            return total;
        }
        debug_assert!(threads > 0);
        for band in bands {
            band.receive_ghosts();
            total.steps += self.run_band(band).steps;
            band.send_edge_rows();
        }
        total.longest_thread = total.steps;
        total
    }

    fn run_band(&self, band: &mut Band) -> EpochReport {
        let (passes, steps) = self.kernel.run(Passes {
            band,
            count: self.passes,
            max_tiles: self.max_tiles,
            walls: self.walls,
            cost: self.kernel.cost(),
        });
        EpochReport {
            passes,
            steps,
            longest_thread: steps,
        }
    }
}

/// Hands each band's top and bottom rows to the bands above and below it.
fn swap_edge_rows(bands: &mut [Band]) {
    for lower in 1..bands.len() {
        let (above, below) = bands.split_at_mut(lower);
        let (above, below) = (&mut above[lower - 1], &mut below[0]);
        std::mem::swap(&mut above.edge_rows[1], &mut below.edge_rows[0]);
    }
}

/// Makes every ghost an exact copy again.
pub(super) fn refresh_ghosts(bands: &mut [Band]) {
    if bands.len() > 1 {
        bands.iter_mut().for_each(Band::send_edge_rows);
        swap_edge_rows(bands);
        bands.iter_mut().for_each(Band::receive_ghosts);
    }
}

/// Runs `work` on a thread of the pool if it is to use several `threads`. Entering the pool takes
/// far longer than forking within it, so this is done once for many epochs.
pub(super) fn in_pool(threads: usize, work: impl FnOnce() + Send) {
    match threads {
        #[cfg(feature = "threads")]
        2.. => rayon::scope(|_| {
            let _guard = crate::base::threads::ForkGuard::new();
            work()
        }),
        _ => work(),
    }
}
