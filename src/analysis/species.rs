//! One periodic object, wherever it stands.

use super::motion::Motion;
use super::runner::Runner;
use crate::format::apgcode::{Apgcode, Prefix, spell};
use crate::{Cell, FxHashSet, Rect, Result};

/// The most cells, over all phases, that are looked through for a canonical apgcode.
const MOST_SPELT_CELLS: u128 = 1 << 22;

/// An object in one phase and orientation, with its corner at (0, 0).
pub(super) struct Species {
    pub cells: Vec<Cell>,
    pub motion: Motion,
    pub apgcode: Apgcode,
    /// A box that holds the object for ever, if it glides along at the object's velocity.
    pub sweep: Rect,
    /// Every cell that it ever brings to life, flattened, unless it is a spaceship.
    pub envelope: Option<FxHashSet<Cell>>,
}

impl Species {
    /// Watches `cells` through one period.
    pub fn observe(runner: &mut Runner, cells: Vec<Cell>, motion: Motion) -> Result<Species> {
        let space = runner.space;
        let mut sweep = space.extent(&cells);
        let mut envelope = motion.is_stationary().then(FxHashSet::default);
        let mut speller = Speller::default();
        for_each_phase(runner, &cells, motion, |runner, generation, phase| {
            sweep = sweep.union(glide_back(space.extent(&phase), motion, generation));
            if let Some(envelope) = &mut envelope {
                envelope.extend(phase.iter().map(|&cell| space.flatten(cell)));
            }
            speller.consider(runner, phase)
        })?;
        Ok(Species {
            apgcode: speller.finish(&cells, motion),
            cells,
            motion,
            sweep,
            envelope,
        })
    }
}

/// Whether a pattern has few enough cells, over all its phases, to be described in full.
pub(super) fn is_describable(cells: &[Cell], motion: Motion) -> bool {
    cells.len() as u128 * u128::from(motion.period) <= MOST_SPELT_CELLS
}

/// The canonical apgcode of `cells` as a whole, unless they are too many or too far apart.
pub(super) fn apgcode(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
) -> Result<Option<Apgcode>> {
    let mut speller = Speller::default();
    for_each_phase(runner, cells, motion, |runner, _, phase| {
        speller.consider(runner, phase)
    })?;
    Ok(speller
        .best
        .is_some()
        .then(|| speller.finish(cells, motion)))
}

fn for_each_phase(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
    mut visit: impl FnMut(&mut Runner, u64, Vec<Cell>) -> Result<()>,
) -> Result<()> {
    let mut simulation = runner.start(cells);
    for generation in 0..motion.period {
        runner.advance_to(&mut simulation, generation)?;
        visit(runner, generation, simulation.iter().collect())?;
    }
    Ok(())
}

/// Where `bounds` was `generations` earlier, gliding with `motion`, rounded outwards.
fn glide_back(bounds: Rect, motion: Motion, generations: u64) -> Rect {
    let floor = |distance: i64| (distance * generations as i64).div_euclid(motion.period as i64);
    let ((dx, dy), min, max) = (motion.displacement, bounds.min(), bounds.max());
    Rect::new(
        (min.0 + floor(-dx), min.1 + floor(-dy)),
        (max.0 - floor(dx), max.1 - floor(dy)),
    )
}

/// Keeps the shortest spelling, and then the first in ASCII order, of the phases that it is shown.
#[derive(Default)]
struct Speller {
    best: Option<String>,
    cells_seen: u128,
}

impl Speller {
    fn consider(&mut self, runner: &mut Runner, mut phase: Vec<Cell>) -> Result<()> {
        self.cells_seen += phase.len() as u128;
        if self.cells_seen > MOST_SPELT_CELLS {
            self.best = None;
            return Ok(());
        }
        runner.space.unwrap(&mut phase);
        for &transform in &runner.space.symmetries {
            runner.poll()?;
            let spellings = self.best.take().into_iter().chain(spell(&phase, transform));
            self.best = spellings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        }
        Ok(())
    }

    fn finish(self, cells: &[Cell], motion: Motion) -> Apgcode {
        let prefix = match (motion.period, motion.is_stationary()) {
            (1, true) => Prefix::StillLife {
                population: cells.len() as u64,
            },
            (period, true) => Prefix::Oscillator { period },
            (period, false) => Prefix::Spaceship { period },
        };
        Apgcode::new(prefix, self.best.as_deref())
    }
}
