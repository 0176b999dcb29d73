//! Running the bands side by side.

use super::band::Band;
use super::pass::Passes;
use crate::Rect;
use crate::engine::kernel::Kernel;

/// What an epoch did. A step is one pass over one tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct Load {
    pub passes: u64,
    pub steps: u64,
    pub busiest_band: u64,
}

/// The passes that the bands run without hearing from each other.
pub(super) struct Epoch<'a> {
    pub kernel: &'a Kernel,
    pub walls: Option<Rect>,
    pub passes: u64,
    /// A band stops before a pass that would give it more. Several bands must never come to that.
    pub most_tiles: usize,
    /// Whether this is running in the thread pool.
    pub is_shared: bool,
}

impl Epoch<'_> {
    /// Leaves each band's new ghosts on their way in, so that its own thread can receive them.
    pub fn run(&self, bands: &mut [Band]) -> Load {
        if let [band] = bands {
            return self.run_band(band);
        }
        let load = self.run_side_by_side(bands);
        swap_edge_rows(bands);
        load
    }

    fn run_side_by_side(&self, bands: &mut [Band]) -> Load {
        if let [band] = bands {
            band.receive_ghosts();
            let load = self.run_band(band);
            band.send_edge_rows();
            return load;
        }
        let (upper, lower) = bands.split_at_mut(bands.len() / 2);
        let (upper, lower) = join(
            self.is_shared,
            || self.run_side_by_side(upper),
            || self.run_side_by_side(lower),
        );
        Load {
            passes: self.passes,
            steps: upper.steps + lower.steps,
            busiest_band: upper.busiest_band.max(lower.busiest_band),
        }
    }

    fn run_band(&self, band: &mut Band) -> Load {
        let (passes, steps) = self.kernel.run(Passes {
            band,
            count: self.passes,
            most_tiles: self.most_tiles,
            walls: self.walls,
        });
        Load {
            passes,
            steps,
            busiest_band: steps,
        }
    }
}

fn swap_edge_rows(bands: &mut [Band]) {
    for lower in 1..bands.len() {
        let (above, below) = bands.split_at_mut(lower);
        let (above, below) = (&mut above[lower - 1], &mut below[0]);
        std::mem::swap(&mut above.edge_rows[1], &mut below.edge_rows[0]);
    }
}

/// Makes every ghost a true copy again.
pub(super) fn refresh_ghosts(bands: &mut [Band]) {
    if bands.len() > 1 {
        bands.iter_mut().for_each(Band::send_edge_rows);
        swap_edge_rows(bands);
        bands.iter_mut().for_each(Band::receive_ghosts);
    }
}

/// Entering the pool takes far longer than forking within it, so it is done once for many epochs.
pub(super) fn in_pool(is_shared: bool, work: impl FnOnce() + Send) {
    match is_shared {
        #[cfg(feature = "threads")]
        true => rayon::scope(|_| work()),
        _ => work(),
    }
}

fn join<T: Send>(
    is_shared: bool,
    first: impl FnOnce() -> T + Send,
    second: impl FnOnce() -> T + Send,
) -> (T, T) {
    match is_shared {
        #[cfg(feature = "threads")]
        true => rayon::join(first, second),
        _ => (first(), second()),
    }
}
