//! A periodic object without a position, and its canonical apgcode.

use crate::analysis::period::motion::Motion;
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::format::apgcode::{Apgcode, Prefix, spell};
use crate::rule::Neighbourhood;
use crate::{Cell, FxHashSet, Rect, Result, Transform};

/// The most cells, summed over all phases, of an object that gets a canonical apgcode.
const MAX_ENCODED_CELLS: u128 = 1 << 22;
/// The memory for one cell of an envelope. It takes 17 bytes in a hash set, which may be less than
/// half full.
const BYTES_PER_ENVELOPE_CELL: usize = 40;
/// A species keeps its later phases if they have at most this many cells, as the pulsar's do.
const MAX_KEPT_CELLS: usize = 128;

/// An object in one phase and orientation, with the top-left corner of its bounds at (0, 0).
pub(crate) struct Species {
    pub cells: Vec<Cell>,
    /// The cells at generations 1, 2 and so on. Only a small object keeps them.
    pub later_phases: Vec<Vec<Cell>>,
    pub motion: Motion,
    pub apgcode: Apgcode,
    /// The fewest generations from the phase that `apgcode` encodes to the phase in `cells`.
    pub phase: u64,
    /// A rectangle that always contains the object, if it moves steadily at the object's velocity.
    pub sweep: Rect,
    /// The flattened cells that are alive in any phase. `None` for a spaceship, or if they do not
    /// fit under the memory cap.
    pub envelope: Option<FxHashSet<Cell>>,
}

impl Species {
    /// Describes `cells`, which repeat with `motion`, and whose first `later_phases` are known.
    pub fn observe(
        runner: &mut Runner,
        cells: Vec<Cell>,
        mut later_phases: Vec<Vec<Cell>>,
        motion: Motion,
    ) -> Result<Species> {
        let space = runner.space;
        let mut sweep = space.extent(&cells);
        let mut envelope = motion.is_stationary().then(FxHashSet::default);
        let envelope_capacity = runner.list_memory() / 4 / BYTES_PER_ENVELOPE_CELL;
        let mut speller = Speller::new(space, motion);
        for_each_phase(
            runner,
            &cells,
            &later_phases,
            motion,
            &mut |runner, generation, phase| {
                sweep = sweep.union(moved_back(space.extent(phase), motion, generation));
                envelope.take_if(|envelope| envelope.len() + phase.len() > envelope_capacity);
                if let Some(envelope) = &mut envelope {
                    for (index, &cell) in phase.iter().enumerate() {
                        runner.poll_at(index)?;
                        envelope.insert(space.flatten(cell));
                    }
                }
                speller.consider(runner, generation, phase)
            },
        )?;
        if later_phases.iter().map(Vec::len).sum::<usize>() > MAX_KEPT_CELLS {
            later_phases = Vec::new();
        }
        Ok(Species {
            phase: speller.best.as_ref().map_or(0, |best| best.phase),
            apgcode: speller.finish(&cells),
            cells,
            later_phases,
            motion,
            sweep,
            envelope,
        })
    }

    /// The cells at a generation within the first period, if they are kept.
    pub fn kept_phase(&self, generation: u64) -> Option<&[Cell]> {
        match generation.checked_sub(1) {
            None => Some(&self.cells),
            Some(index) => self.later_phases.get(index as usize).map(Vec::as_slice),
        }
    }

    /// The apgcode, unless the object is too large to spell out.
    pub fn spelt_apgcode(&self) -> Option<Apgcode> {
        (!self.apgcode.is_oversized()).then(|| self.apgcode.clone())
    }
}

/// Whether a pattern has few enough cells, over all its phases, to be described in full.
pub(crate) fn is_describable(population: u128, period: u64) -> bool {
    population.saturating_mul(period.into()) <= MAX_ENCODED_CELLS
}

/// The canonical apgcode of `cells` as a whole, unless they are too many or too far apart.
pub(crate) fn apgcode(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
) -> Result<Option<Apgcode>> {
    let mut speller = Speller::new(runner.space, motion);
    for_each_phase(
        runner,
        cells,
        &[],
        motion,
        &mut |runner, generation, phase| speller.consider(runner, generation, phase),
    )?;
    Ok(speller.best.is_some().then(|| speller.finish(cells)))
}

/// Receives the generation and the cells of one phase.
type PhaseVisitor<'a> = &'a mut dyn FnMut(&mut Runner, u64, &[Cell]) -> Result<()>;

/// Visits `cells` and the `later_phases` that are known, and runs the rest of the period.
#[inline(never)]
fn for_each_phase(
    runner: &mut Runner,
    cells: &[Cell],
    later_phases: &[Vec<Cell>],
    motion: Motion,
    visit: PhaseVisitor,
) -> Result<()> {
    visit(runner, 0, cells)?;
    for (generation, phase) in (1..).zip(later_phases) {
        visit(runner, generation, phase)?;
    }
    let known = later_phases.len() as u64;
    if known + 1 < motion.period {
        let mut simulation = runner.start(later_phases.last().map_or(cells, Vec::as_slice));
        simulation.set_generation(known);
        for generation in known + 1..motion.period {
            runner.advance_to(&mut simulation, generation)?;
            visit(runner, generation, &Vec::from_iter(simulation.iter()))?;
        }
    }
    Ok(())
}

/// Moves `bounds` back by the distance that `motion` covers in `generations`, rounding outwards.
fn moved_back(bounds: Rect, motion: Motion, generations: u64) -> Rect {
    let floor = |distance: i64| (distance * generations as i64).div_euclid(motion.period as i64);
    let ((dx, dy), min, max) = (motion.displacement, bounds.min(), bounds.max());
    Rect::new(
        (min.0 + floor(-dx), min.1 + floor(-dy)),
        (max.0 - floor(dx), max.1 - floor(dy)),
    )
}

/// Finds the canonical apgcode: the least [`Spelling`] of any phase in any orientation.
struct Speller {
    motion: Motion,
    hexagonal_symmetries: Vec<HexagonalSymmetry>,
    best: Option<Spelling>,
    cells_seen: u128,
}

/// The text of an apgcode for one phase and orientation. Spellings are ordered by length, and then
/// in ASCII order.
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

    /// Tries every orientation of `cells`, which are the phase at `generation`.
    #[inline(never)]
    fn consider(&mut self, runner: &mut Runner, generation: u64, cells: &[Cell]) -> Result<()> {
        self.cells_seen += cells.len() as u128;
        if self.cells_seen > MAX_ENCODED_CELLS {
            self.best = None;
            return Ok(());
        }
        let space = runner.space;
        let mut cells = cells.to_vec();
        space.unroll(&mut cells);
        let phase = (self.motion.period - generation) % self.motion.period;
        for &transform in &space.symmetries {
            runner.poll()?;
            keep_least(&mut self.best, spell(&cells, transform), phase);
        }
        for symmetry in &self.hexagonal_symmetries {
            runner.poll()?;
            if let Some(image) = symmetry.image(&cells) {
                keep_least(&mut self.best, spell(&image, Transform::Identity), phase);
            }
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

/// Replaces `best` by the spelling with this `text` and `phase`, if there is one and it is less.
fn keep_least(best: &mut Option<Spelling>, text: Option<String>, phase: u64) {
    let Some(text) = text else { return };
    let spelling = Spelling {
        length: text.len(),
        text,
        phase,
    };
    if best.as_ref().is_none_or(|best| spelling < *best) {
        *best = Some(spelling);
    }
}

/// One of the eight symmetries of the hexagonal lattice that the square lattice lacks. It is one or
/// two rotations by 120°, followed by one of the four transforms that both lattices have.
#[derive(Clone, Copy)]
pub(crate) struct HexagonalSymmetry(u8, Transform);

impl HexagonalSymmetry {
    /// The corners that a hexagonal rule ignores.
    const IGNORED: [(i64, i64); 2] = [(1, -1), (-1, 1)];

    /// The symmetries of this kind under which the rule stays the same. Only a hexagonal rule has
    /// any.
    #[inline(never)]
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
        let mut symmetries = Vec::new();
        for &then in &[Identity, Rotate180, FlipDiagonal, FlipAntidiagonal] {
            for thirds in 1..3 {
                let symmetry = HexagonalSymmetry(thirds, then);
                if Neighbourhood::all().all(|around| keeps(&symmetry, around)) {
                    symmetries.push(symmetry);
                }
            }
        }
        symmetries
    }

    fn map(self, cell: Cell) -> Cell {
        self.1.map((0..self.0).fold(cell, |(x, y), _| (-y, x - y)))
    }

    /// The image of `cells`, at some position. Returns `None` if their offsets do not fit in an
    /// `i32`, in which case they have no apgcode anyway.
    fn image(self, cells: &[Cell]) -> Option<Vec<Cell>> {
        let &(left, top) = cells.first()?;
        let offset = |a: i64, b| Some(i64::from(i32::try_from(a.checked_sub(b)?).ok()?));
        let mut image = Vec::with_capacity(cells.len());
        for &(x, y) in cells {
            image.push(self.map((offset(x, left)?, offset(y, top)?)));
        }
        Some(image)
    }
}
