//! The heat, populations, rotor and stator of a periodic pattern.

use super::motion::Motion;
use crate::analysis::give_up::Attempt;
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

    /// Runs `cells` for one period and measures them. The rotor and the stator are moved by `offset`.
    pub(crate) fn observe(
        runner: &mut Runner,
        cells: &[Cell],
        motion: Motion,
        offset: Cell,
    ) -> Attempt<Statistics> {
        let mut simulation = runner.start_large(cells)?;
        let mut histories = FxHashMap::<Cell, CellHistory>::default();
        let (mut births, mut least, mut most) = (0, u64::MAX, 0);
        // Generation 0 counts no births. It is visited so that the births of generation 1 can be
        // recognised.
        for generation in 0..=motion.period {
            runner.advance_to(&mut simulation, generation)?;
            let mut population = 0;
            for (index, cell) in simulation.iter().enumerate() {
                runner.poll_at(index)?;
                // A table that grows holds its old allocation and one of twice the size.
                runner.check_memory(3 * histories.allocation_size() as u128)?;
                let history = histories.entry(cell).or_default();
                births += u64::from(history.ended < generation);
                (history.ended, history.generations) = (generation + 1, history.generations + 1);
                population += 1;
            }
            (least, most) = (least.min(population), most.max(population));
        }

        let mut parts = motion.is_stationary().then(|| [Vec::new(), Vec::new()]);
        for (&(x, y), history) in &histories {
            let is_stator = history.generations > motion.period;
            match (
                &mut parts,
                x.checked_add(offset.0).zip(y.checked_add(offset.1)),
            ) {
                (Some(parts), Some(cell)) => parts[usize::from(is_stator)].push(cell),
                _ => parts = None,
            }
        }
        drop(histories);
        let mut rotor_and_stator = None;
        if let Some([rotor, stator]) = parts {
            rotor_and_stator = Some([board_of(runner, rotor)?, board_of(runner, stator)?]);
        }
        Ok(Statistics {
            // Over a period, as many cells die as are born.
            heat: 2.0 * births as f64 / motion.period as f64,
            min_population: least,
            max_population: most,
            rotor_and_stator,
        })
    }
}

/// The generations in which one cell has been alive.
#[derive(Default)]
struct CellHistory {
    /// One more than the last generation in which the cell was alive, or 0 if it never was.
    ended: u64,
    /// The number of generations in which the cell was alive.
    generations: u64,
}

#[inline(never)]
fn board_of(runner: &mut Runner, cells: Vec<Cell>) -> Result<Board> {
    let mut board = Board::with_rule(runner.space.rule);
    board.reserve(cells.len());
    for (index, cell) in cells.into_iter().enumerate() {
        runner.poll_at(index)?;
        board.insert(cell);
    }
    Ok(board)
}
