//! Running the bands side by side.

use super::band::Band;
use super::pass::{Open, Passes};
use crate::Rect;
use crate::engine::Kernel;

/// How many tiles an epoch stepped.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Load {
    pub total: u64,
    pub busiest_band: u64,
}

/// The passes that the bands run without hearing from each other.
pub(super) struct Epoch<'a> {
    pub kernel: &'a Kernel,
    pub walls: Option<Rect>,
    pub passes: u64,
    /// Whether there are other bands to send edges to.
    pub exchange: bool,
    /// Whether an earlier epoch left edge rows to receive.
    pub receive: bool,
}

impl Epoch<'_> {
    pub fn run(&self, bands: &mut [Band], shared: bool) -> Load {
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

/// Entering the pool takes far longer than forking within it, so it is done once for many epochs.
pub(super) fn in_pool(shared: bool, work: impl FnOnce() + Send) {
    match shared {
        #[cfg(feature = "threads")]
        true => rayon::scope(|_| work()),
        _ => work(),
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
