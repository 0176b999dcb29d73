//! The policy against modelled engines, whose costs are given as functions of the generation.

use super::model::Prices;
use super::policy::{Engines, Policy};
use super::sketch::Sketch;
use crate::base::budget::{Budget, Halt};
use crate::engine::Stride;
use crate::simulation::engine::Algorithm::{self, HashLife, Sparse, StreamLife, Tiles};
use crate::{ByteSize, Limits};

/// A quantity as a function of the generation. Costs are totals from generation 0.
type Curve = fn(f64) -> f64;

/// The size of a pool of windows in which nothing repeats.
const CHAOS: f64 = 4e9;

/// Random bits that depend only on `input`.
fn scrambled(input: u64) -> u64 {
    let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mix(mix(mix(input))) >> 32
}

/// The hash of the window that is drawn from a pool of `size` at the given `draw`.
fn window(draw: u64, size: f64) -> u32 {
    scrambled(scrambled(draw) % size as u64) as u32
}

struct Modelled {
    population: Curve,
    /// The number of different windows that a sample is drawn from.
    windows: Curve,
    costs: Vec<(Algorithm, Curve)>,
    /// HashLife's work for each advance, apart from `costs`.
    work_per_jump: f64,
    /// The generation from which HashLife's cost is counted, if it learns only from its own past.
    learns_from: Option<u64>,
    fittest: Algorithm,
    novelty: f64,
    active: Algorithm,
    generation: u64,
    work: f64,
    strides: u64,
    windows_sampled: std::cell::Cell<u64>,
}

impl Modelled {
    /// An engine that is missing from `costs` behaves as if it did not fit in memory.
    fn new(population: Curve, windows: Curve, costs: &[(Algorithm, Curve)]) -> Modelled {
        Modelled {
            population,
            windows,
            costs: costs.to_vec(),
            work_per_jump: 0.0,
            learns_from: None,
            fittest: HashLife,
            novelty: 0.0,
            active: Sparse,
            generation: 0,
            work: 0.0,
            strides: 0,
            windows_sampled: 0.into(),
        }
    }

    /// Runs to generation `end`, and gives the work as a multiple of the best engine's.
    fn ratio_at(&mut self, end: u64) -> f64 {
        self.ratio_by_advances_of(end, end)
    }

    fn ratio_by_advances_of(&mut self, length: u64, end: u64) -> f64 {
        let (mut policy, budget) = (Policy::default(), &mut Budget::new(Limits::default()));
        while self.generation < end {
            budget.horizon = length - self.generation % length;
            policy.stride(self, budget.horizon, budget).unwrap();
        }
        let costs = self.costs.iter().map(|(_, cost)| cost(end as f64));
        self.work / costs.fold(f64::MAX, f64::min)
    }
}

impl Engines for Modelled {
    fn active(&self) -> Algorithm {
        self.active
    }

    fn can_run(&self, _: Algorithm) -> bool {
        true
    }

    fn population(&self) -> u128 {
        (self.population)(self.generation as f64) as u128
    }

    fn count_blocks(&self) -> u64 {
        self.population() as u64 / 30
    }

    fn prices(&self) -> Prices {
        let (pass, result) = (1.0, 6.0);
        Prices { pass, result }
    }

    fn sample_windows(&self, count: usize, _: u32, take: &mut dyn FnMut(Option<u32>)) {
        for _ in 0..(count as u64).min(self.count_blocks()) {
            let draw = self.windows_sampled.replace(self.windows_sampled.get() + 1);
            take(Some(window(draw, (self.windows)(self.generation as f64))));
        }
    }

    fn novelty(&self) -> f64 {
        self.novelty
    }

    fn best_tree_engine(&self, _: &Budget) -> Algorithm {
        self.fittest
    }

    fn advance(
        &mut self,
        algorithm: Algorithm,
        most: u64,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        let cost = self.costs.iter().find(|(known, _)| *known == algorithm);
        let (_, cost) = cost.ok_or(Halt::OutOfMemory(ByteSize::bytes(0)))?;
        let generations = most.min(self.generation.max(64));
        let (mut start, mut needed) = (self.generation, 0.0);
        if algorithm == HashLife {
            if self.active != HashLife && self.learns_from.is_some() {
                self.learns_from = Some(start);
            }
            (start, needed) = (start - self.learns_from.unwrap_or(0), self.work_per_jump);
        }
        needed += cost((start + generations) as f64) - cost(start as f64);
        let work = budget.work.min(needed as u64);
        (self.active, self.work, budget.work) =
            (algorithm, self.work + work as f64, budget.work - work);
        if work < needed as u64 {
            return Err(Halt::OutOfWork);
        }
        self.generation += generations;
        self.strides += 1;
        Ok(Stride { generations, work })
    }
}

/// A machine on which the tiles spend 300 a generation, with a pool of `windows` and this cost on
/// HashLife. HashLife must learn it from the start, whenever it takes over.
fn machine(windows: Curve, hashlife: Curve) -> Modelled {
    let costs: [(Algorithm, Curve); 2] = [(Tiles, |t| 300.0 * t), (HashLife, hashlife)];
    Modelled {
        learns_from: Some(0),
        ..Modelled::new(|_| 1.8e4, windows, &costs)
    }
}

#[test]
fn the_sketch_estimates_a_pool_from_a_sample_of_a_part() {
    // The last sample has more hashes than the sketch keeps.
    for (size, sample) in [(1e3, 2000), (1e4, 4000), (1e5, 20_000), (1e6, 400_000)] {
        let mut sketch = Sketch::default();
        (0..sample).for_each(|draw| sketch.record(Some(window(draw, size))));
        let ratio = sketch.distinct_among(1e12) / size;
        assert!((1.0..4.0).contains(&ratio), "{size}: {ratio}");
    }
}

#[test]
fn common_windows_do_not_hide_the_chaos_beside_them() {
    let mut sketch = Sketch::default();
    for draw in 0..30_000 {
        sketch.record(Some(window(draw, [20.0, CHAOS][draw as usize % 2])));
    }
    let share = sketch.distinct_among(1e9) / 1e9;
    assert!((0.49..0.51).contains(&share), "{share}");
}

#[test]
fn chaos_never_goes_to_hashlife_and_is_sampled_little() {
    let costs: [(Algorithm, Curve); 2] = [(Tiles, |t| 1e4 * t), (HashLife, |t| 6e4 * t)];
    let mut soup = Modelled::new(|t| 1e6 / (t + 1.0).powf(0.2), |_| CHAOS, &costs);
    assert_eq!(soup.ratio_at(3000), 1.0);
    let share = soup.windows_sampled.get() as f64 / soup.work;
    assert!((0.001..0.005).contains(&share), "{share}");
}

#[test]
fn a_short_run_is_not_sampled() {
    let costs: [(Algorithm, Curve); 2] = [(Tiles, |t| 5.0 * t), (HashLife, |t| 30.0 * t)];
    let mut soup = Modelled::new(|_| 100.0, |_| CHAOS, &costs);
    assert_eq!((soup.ratio_at(2000), soup.windows_sampled.get()), (1.0, 0));
}

#[test]
fn a_machine_goes_to_hashlife_and_stays_while_it_learns() {
    let mut machine = machine(|_| 2e4, |t| 1500.0 * t.min(400.0));
    let ratio = machine.ratio_at(10_000);
    assert!(ratio < 1.3 && machine.active == HashLife, "{ratio}");
}

#[test]
fn a_machine_that_hashlife_learns_only_late_is_not_given_up() {
    // The parts repeat early, but HashLife is five times slower than the tiles for a tenth of the
    // run, while it learns their combinations.
    let mut machine = machine(|_| 1e5, |t| 1500.0 * t.min(1e4));
    let ratio = machine.ratio_at(100_000);
    assert!(ratio < 1.4 && machine.active == HashLife, "{ratio}");
}

#[test]
fn a_large_machine_with_no_common_parts_is_found_in_a_long_run() {
    // This is the worst case for the sketch, since every window is as rare as any other.
    let mut machine = machine(|_| 2.5e6, |t| 1500.0 * t.min(1e4));
    let ratio = machine.ratio_at(1 << 40);
    assert!(ratio < 4.0 && machine.active == HashLife, "{ratio}");
}

#[test]
fn a_run_too_short_to_learn_a_machine_stays_on_the_tiles() {
    let mut machine = machine(|_| 2.5e6, |t| 1500.0 * t.min(1e4));
    assert_eq!(machine.ratio_at(10_000), 1.0);
}

#[test]
fn a_wrong_prediction_costs_a_bounded_share() {
    let mut machine = machine(|_| 1000.0, |t| 1500.0 * t);
    let ratio = machine.ratio_at(100_000);
    assert!((1.4..1.55).contains(&ratio), "{ratio}");
    assert_eq!(machine.active, Tiles);
}

#[test]
fn a_machine_whose_results_are_all_of_branches_is_given_up_though_their_count_is_low() {
    for (novelty, expected) in [(0.3, HashLife), (0.01, Tiles)] {
        let mut spiral = Modelled {
            novelty,
            ..machine(|_| 1000.0, |t| 280.0 * t)
        };
        spiral.ratio_at(100_000);
        assert_eq!(spiral.active, expected, "{novelty}");
    }
}

#[test]
fn a_pattern_that_looks_periodic_and_then_burns_out_goes_back_to_the_tiles() {
    // A fuse burns for 2,000 generations and sets off a reaction, which settles at 40,000.
    let costs: [(Algorithm, Curve); 2] = [
        (Tiles, |t| 300.0 * t.min(4e4)),
        (HashLife, |t| {
            1500.0 * (t.min(100.0) + (t - 2000.0).clamp(0.0, 3.8e4))
        }),
    ];
    let mut fuse = Modelled::new(|_| 1.8e4, |t| if t < 2000.0 { 1e3 } else { CHAOS }, &costs);
    let ratio = fuse.ratio_at(100_000);
    assert!((1.1..2.5).contains(&ratio), "{ratio}");
    assert_eq!(fuse.active, Tiles);
}

#[test]
fn chaos_that_becomes_regular_goes_to_hashlife_soon_after() {
    let costs: [(Algorithm, Curve); 2] =
        [(Tiles, |t| 50.0 * t), (HashLife, |t| 250.0 * t.min(4e4))];
    let mut ark = Modelled::new(|_| 3e3, |t| if t < 4e4 { CHAOS } else { 500.0 }, &costs);
    ark.ratio_at(1 << 50);
    let ratio = ark.work / (50.0 * 4e4);
    assert!(ratio < 1.3 && ark.active == HashLife, "{ratio}");
}

#[test]
fn chaos_in_a_tree_is_given_up_after_one_jump() {
    let costs: [(Algorithm, Curve); 2] = [(Tiles, |t| 1e4 * t), (HashLife, |t| 4e4 * t)];
    let mut chaos = Modelled {
        novelty: 0.9,
        active: HashLife,
        ..Modelled::new(|_| 6e5, |_| CHAOS, &costs)
    };
    let ratio = chaos.ratio_at(3000);
    assert!(ratio < 1.15 && chaos.active == Tiles, "{ratio}");
}

#[test]
fn many_short_advances_go_to_hashlife_unless_each_is_too_short() {
    for (length, expected) in [(1, Tiles), (4, Tiles), (60, HashLife), (256, HashLife)] {
        let mut machine = Modelled {
            work_per_jump: 2000.0,
            ..machine(|_| 2e3, |t| 1500.0 * t.min(40.0))
        };
        machine.ratio_by_advances_of(length, 15_360);
        let ratio = machine.work / (300.0 * 15_360.0);
        assert_eq!(machine.active, expected, "{length}");
        assert!(
            ratio == 1.0 || expected == HashLife && ratio < 0.2,
            "{length}: {ratio}"
        );
    }
}

#[test]
fn a_breeder_is_not_left_on_the_tiles() {
    let costs: [(Algorithm, Curve); 2] = [
        (Tiles, |t| t * t * t / 1e3),
        (HashLife, |t| 2e4 * (t + 1.0).ln()),
    ];
    let ratio = Modelled::new(|t| 50.0 + t * t / 100.0, |_| 3e3, &costs).ratio_at(1_000_000);
    assert!(ratio < 1.3, "{ratio}");
}

#[test]
fn the_fittest_engine_takes_over_the_tree() {
    let costs: [(Algorithm, Curve); 3] = [
        (Tiles, |t| 1e4 * t),
        (HashLife, |t| 1e3 * t),
        (StreamLife, |t| 1e2 * t),
    ];
    let mut streams = Modelled {
        fittest: StreamLife,
        ..Modelled::new(|_| 1e5, |_| 1e4, &costs)
    };
    assert!(streams.ratio_at(1 << 20) < 1.1);
    assert_eq!(streams.active, StreamLife);
}

#[test]
fn whichever_engine_fits_in_memory_is_used() {
    for algorithm in [Sparse, Tiles, HashLife] {
        let mut model = Modelled::new(|_| 1e4, |_| 1e3, &[(algorithm, |t| 300.0 * t)]);
        assert_eq!((model.ratio_at(10_000), model.active), (1.0, algorithm));
    }
}

#[test]
fn ash_that_costs_the_tiles_nothing_is_left_on_them() {
    let costs: [(Algorithm, Curve); 2] = [
        (Tiles, |t| 1e4 * t.min(4096.0)),
        (HashLife, |t| 6e4 * t.min(4096.0) + 1e4 * (t + 1.0).ln()),
    ];
    let mut ash = Modelled::new(|t| 1e6 / (t.min(8192.0) + 1.0).powf(0.2), |_| CHAOS, &costs);
    assert_eq!((ash.ratio_at(1 << 40), ash.active), (1.0, Tiles));
}

#[test]
fn a_pattern_that_has_died_takes_few_strides() {
    // Some of these once left a rate just below zero, by rounding.
    let lives: [Curve; 8] = [
        |t| 3.5 * t.min(30.0),
        |t| 4.1 * t.min(50.0),
        |t| 4.7 * t.min(90.0),
        |t| 5.3 * t.min(130.0),
        |t| 5.9 * t.min(200.0),
        |t| 6.7 * t.min(330.0),
        |t| 7.3 * t.min(660.0),
        |t| 9.1 * t.min(1100.0),
    ];
    for life in lives {
        for end in [10_000, 30_000, 100_000, 300_000] {
            let mut spark = Modelled::new(|_| 60.0, |_| CHAOS, &[(Tiles, life)]);
            spark.ratio_at(end);
            assert!(spark.strides < 100, "{end}: {}", spark.strides);
        }
    }
}
