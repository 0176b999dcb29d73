//! How lively a periodic pattern is.

use super::motion::Motion;
use crate::analysis::runner::Runner;
use crate::{Board, Cell, FxHashMap, Result};

/// The figures of a still life, oscillator or spaceship, as LifeWiki defines them.
///
/// ```
/// let analysis = sparse_life::patterns::get("pulsar")?.analyze(100)?;
/// let pulsar = analysis.statistics().unwrap();
/// assert_eq!((pulsar.min_population(), pulsar.max_population()), (48, 72));
/// assert_eq!(format!("{:.1}", pulsar.heat()), "42.7");
/// assert_eq!(format!("{:.2}", pulsar.volatility().unwrap()), "0.73");
/// assert_eq!(pulsar.rotor().unwrap().population(), 64);
/// assert_eq!(pulsar.stator().unwrap().population(), 24);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Statistics {
    heat: f64,
    min_population: u64,
    max_population: u64,
    rotor_and_stator: Option<[Board; 2]>,
}

impl Statistics {
    /// How many cells change in a generation, on average.
    pub fn heat(&self) -> f64 {
        self.heat
    }

    /// The population of the smallest phase.
    pub fn min_population(&self) -> u64 {
        self.min_population
    }

    /// The population of the largest phase.
    pub fn max_population(&self) -> u64 {
        self.max_population
    }

    /// The cells that change at some time. A spaceship has no rotor, and nor has a pattern that
    /// would step over the edge of the plane.
    pub fn rotor(&self) -> Option<&Board> {
        self.rotor_and_stator.as_ref().map(|[rotor, _]| rotor)
    }

    /// The cells that are always alive, if there is a [`rotor`](Self::rotor).
    pub fn stator(&self) -> Option<&Board> {
        self.rotor_and_stator.as_ref().map(|[_, stator]| stator)
    }

    /// The rotor's share of the cells that are ever alive. See [`Statistics`] for an example.
    pub fn volatility(&self) -> Option<f64> {
        let [rotor, stator] = self.rotor_and_stator.as_ref()?;
        Some(rotor.population() as f64 / (rotor.population() + stator.population()) as f64)
    }

    /// Watches `cells` through a period, unless that does not fit under the cap. The rotor and the
    /// stator are moved by `offset`.
    pub(crate) fn observe(
        runner: &mut Runner,
        cells: &[Cell],
        motion: Motion,
        offset: Cell,
    ) -> Result<Option<Statistics>> {
        let mut simulation = runner.start_large(cells)?;
        let mut lives = FxHashMap::<Cell, Life>::default();
        let (mut births, mut least, mut most) = (0, u64::MAX, 0);
        // Generation 0 only says which cells of generation 1 are new.
        for generation in 0..=motion.period {
            runner.advance_to(&mut simulation, generation)?;
            let mut population = 0;
            for (index, cell) in simulation.iter().enumerate() {
                runner.poll_at(index)?;
                if !runner.has_room_for(3 * lives.allocation_size() as u128) {
                    return Ok(None);
                }
                let life = lives.entry(cell).or_default();
                births += u64::from(life.ended < generation);
                (life.ended, life.generations) = (generation + 1, life.generations + 1);
                population += 1;
            }
            (least, most) = (least.min(population), most.max(population));
        }

        let mut parts = motion.is_stationary().then(|| [Vec::new(), Vec::new()]);
        for (&(x, y), life) in &lives {
            let is_stator = life.generations > motion.period;
            match (
                &mut parts,
                x.checked_add(offset.0).zip(y.checked_add(offset.1)),
            ) {
                (Some(parts), Some(cell)) => parts[usize::from(is_stator)].push(cell),
                _ => parts = None,
            }
        }
        drop(lives);
        let mut rotor_and_stator = None;
        if let Some([rotor, stator]) = parts {
            rotor_and_stator = Some([board_of(runner, rotor)?, board_of(runner, stator)?]);
        }
        Ok(Some(Statistics {
            // Over a period, as many cells die as are born.
            heat: 2.0 * births as f64 / motion.period as f64,
            min_population: least,
            max_population: most,
            rotor_and_stator,
        }))
    }
}

/// When one cell has been alive.
#[derive(Default)]
struct Life {
    /// The generation after the latest.
    ended: u64,
    generations: u64,
}

fn board_of(runner: &mut Runner, cells: Vec<Cell>) -> Result<Board> {
    let mut board = Board::with_rule(runner.space.rule);
    board.reserve(cells.len());
    for (index, cell) in cells.into_iter().enumerate() {
        runner.poll_at(index)?;
        board.insert(cell);
    }
    Ok(board)
}
