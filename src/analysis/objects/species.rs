//! One periodic object, wherever it stands.

use crate::analysis::period::motion::Motion;
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::format::apgcode::{Apgcode, Prefix, spell};
use crate::rule::Neighbourhood;
use crate::{Cell, FxHashSet, Rect, Result, Transform};

/// The most cells, over all phases, that are looked through for a canonical apgcode.
const MOST_SPELT_CELLS: u128 = 1 << 22;
/// A cell takes 17 bytes in a set, which may be less than half full.
const BYTES_PER_ENVELOPED_CELL: usize = 40;

/// An object in one phase and orientation, with its corner at (0, 0).
pub(crate) struct Species {
    pub cells: Vec<Cell>,
    pub motion: Motion,
    pub apgcode: Apgcode,
    /// The fewest generations from the phase that the code spells to `cells`.
    pub phase: u64,
    /// A box that holds the object for ever, if it glides along at the object's velocity.
    pub sweep: Rect,
    /// Every cell that it ever brings to life, flattened, unless it is a spaceship or they are too many
    /// for the memory cap.
    pub envelope: Option<FxHashSet<Cell>>,
}

impl Species {
    /// Watches `cells` through one period.
    pub fn observe(runner: &mut Runner, cells: Vec<Cell>, motion: Motion) -> Result<Species> {
        let space = runner.space;
        let mut sweep = space.extent(&cells);
        let mut envelope = motion.is_stationary().then(FxHashSet::default);
        let most_enveloped = runner.list_memory() / 4 / BYTES_PER_ENVELOPED_CELL;
        let mut speller = Speller::new(space, motion);
        for_each_phase(runner, &cells, motion, |runner, generation, phase| {
            sweep = sweep.union(glide_back(space.extent(&phase), motion, generation));
            envelope.take_if(|envelope| envelope.len() + phase.len() > most_enveloped);
            if let Some(envelope) = &mut envelope {
                for (index, &cell) in phase.iter().enumerate() {
                    runner.poll_at(index)?;
                    envelope.insert(space.flatten(cell));
                }
            }
            speller.consider(runner, generation, phase)
        })?;
        Ok(Species {
            phase: speller.best.as_ref().map_or(0, |best| best.phase),
            apgcode: speller.finish(&cells),
            cells,
            motion,
            sweep,
            envelope,
        })
    }
}

/// Whether a pattern has few enough cells, over all its phases, to be described in full.
pub(crate) fn is_describable(population: u128, motion: Motion) -> bool {
    population.saturating_mul(motion.period.into()) <= MOST_SPELT_CELLS
}

/// The canonical apgcode of `cells` as a whole, unless they are too many or too far apart.
pub(crate) fn apgcode(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
) -> Result<Option<Apgcode>> {
    let mut speller = Speller::new(runner.space, motion);
    for_each_phase(runner, cells, motion, |runner, generation, phase| {
        speller.consider(runner, generation, phase)
    })?;
    Ok(speller.best.is_some().then(|| speller.finish(cells)))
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

/// Keeps the first [`Spelling`] of the phases that it is shown, in all their orientations.
struct Speller {
    motion: Motion,
    hexagonal_symmetries: Vec<HexagonalSymmetry>,
    best: Option<Spelling>,
    cells_seen: u128,
}

/// The shortest comes first, and then the first in ASCII order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Spelling {
    length: usize,
    text: String,
    phase: u64,
}

impl Speller {
    fn new(space: &Space, motion: Motion) -> Speller {
        Speller {
            motion,
            hexagonal_symmetries: HexagonalSymmetry::of(space),
            best: None,
            cells_seen: 0,
        }
    }

    fn consider(
        &mut self,
        runner: &mut Runner,
        generation: u64,
        mut cells: Vec<Cell>,
    ) -> Result<()> {
        self.cells_seen += cells.len() as u128;
        if self.cells_seen > MOST_SPELT_CELLS {
            self.best = None;
            return Ok(());
        }
        let space = runner.space;
        space.unwrap(&mut cells);
        let square = space.symmetries.iter().map(|&turn| spell(&cells, turn));
        let hexagonal = (self.hexagonal_symmetries.iter())
            .map(|symmetry| spell(&symmetry.image(&cells)?, Transform::Identity));
        for text in square.chain(hexagonal).flatten() {
            runner.poll()?;
            let spelling = Spelling {
                length: text.len(),
                text,
                phase: (self.motion.period - generation) % self.motion.period,
            };
            self.best = self.best.take().into_iter().chain([spelling]).min();
        }
        Ok(())
    }

    fn finish(self, cells: &[Cell]) -> Apgcode {
        let prefix = match (self.motion.period, self.motion.is_stationary()) {
            (1, true) => Prefix::StillLife {
                population: cells.len() as u64,
            },
            (period, true) => Prefix::Oscillator { period },
            (period, false) => Prefix::Spaceship { period },
        };
        Apgcode::new(prefix, self.best.as_ref().map(|best| best.text.as_str()))
    }
}

/// One of the eight symmetries of the hexagonal grid that the square grid lacks: so many turns by a
/// third, and then one of the four that both have.
#[derive(Clone, Copy)]
pub(crate) struct HexagonalSymmetry(u8, Transform);

impl HexagonalSymmetry {
    /// The corners that a hexagonal rule ignores.
    const IGNORED: [(i64, i64); 2] = [(1, -1), (-1, 1)];

    /// Those under which the rule stays the same.
    pub fn of(space: &Space) -> Vec<HexagonalSymmetry> {
        use Transform::{FlipAntidiagonal, FlipDiagonal, Identity, Rotate180};
        let is_hexagonal = |at| space.neighbours.contains(at) != Self::IGNORED.contains(at);
        if !Neighbourhood::OFFSETS.iter().all(is_hexagonal) {
            return Vec::new();
        }
        let table = space.rule.table();
        let keeps = |symmetry: &HexagonalSymmetry, around: Neighbourhood| {
            let mut image = Neighbourhood::default();
            for &(dx, dy) in &space.neighbours {
                if around.0 & Neighbourhood::bit(dx, dy) != 0 {
                    let (dx, dy) = symmetry.map((dx, dy));
                    image.add(dx, dy);
                }
            }
            table.lives(image) == table.lives(around)
        };
        [Identity, Rotate180, FlipDiagonal, FlipAntidiagonal]
            .into_iter()
            .flat_map(|then| [1, 2].map(|thirds| HexagonalSymmetry(thirds, then)))
            .filter(|symmetry| Neighbourhood::all().all(|around| keeps(symmetry, around)))
            .collect()
    }

    fn map(self, cell: Cell) -> Cell {
        self.1.map((0..self.0).fold(cell, |(x, y), _| (-y, x - y)))
    }

    /// The shape that `cells` turn into, unless they lie far too far apart to be spelt.
    fn image(self, cells: &[Cell]) -> Option<Vec<Cell>> {
        let &(left, top) = cells.first()?;
        let near = |a: i64, b| Some(i64::from(i32::try_from(a.checked_sub(b)?).ok()?));
        let turned = |&(x, y): &Cell| Some(self.map((near(x, left)?, near(y, top)?)));
        cells.iter().map(turned).collect()
    }
}
