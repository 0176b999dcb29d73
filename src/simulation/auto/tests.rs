//! The policy against model engines, whose costs are given as functions of the generation.

use super::policy::{Engines, Policy};
use crate::base::budget::{Budget, Halt};
use crate::engine::Stride;
use crate::simulation::engine::Algorithm::{self, HashLife, Sparse, StreamLife, Tiles};
use crate::{ByteSize, Limits};

/// A quantity as a function of the generation. Costs are totals from generation 0.
type Curve = fn(f64) -> f64;

struct Model {
    population: Curve,
    costs: Vec<(Algorithm, Curve)>,
    fittest: Algorithm,
    novelty: f64,
    active: Algorithm,
    generation: u64,
    work: f64,
}

impl Model {
    /// An engine that is missing from `costs` behaves as if it did not fit in memory.
    fn new(population: Curve, costs: &[(Algorithm, Curve)]) -> Model {
        Model {
            population,
            costs: costs.to_vec(),
            fittest: HashLife,
            novelty: 0.0,
            active: Sparse,
            generation: 0,
            work: 0.0,
        }
    }

    /// Runs to generation `end`, and gives the work as a multiple of the best engine's.
    fn ratio_at(&mut self, end: u64) -> f64 {
        let (mut policy, budget) = (Policy::default(), &mut Budget::new(Limits::default()));
        while self.generation < end {
            budget.horizon = end - self.generation;
            policy.stride(self, budget.horizon, budget).unwrap();
        }
        let costs = self.costs.iter().map(|(_, cost)| cost(end as f64));
        self.work / costs.fold(f64::MAX, f64::min)
    }
}

impl Engines for Model {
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

    fn rate_per_block(&self) -> f64 {
        0.5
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
        let needed = cost((self.generation + generations) as f64) - cost(self.generation as f64);
        let work = budget.work.min(needed as u64);
        (self.active, self.work, budget.work) =
            (algorithm, self.work + work as f64, budget.work - work);
        if work < needed as u64 {
            return Err(Halt::OutOfWork);
        }
        self.generation += generations;
        Ok(Stride { generations, work })
    }
}

#[test]
fn a_soup_that_burns_out_is_left_on_the_tiles() {
    let mut soup = Model::new(
        |t| 1e6 / (t + 1.0).powf(0.2),
        &[(Tiles, |t| 1e4 * t), (HashLife, |t| 6e4 * t)],
    );
    assert_eq!(soup.ratio_at(3000), 1.0);
}

#[test]
fn a_machine_goes_to_hashlife_at_once_and_stays_while_it_learns() {
    let mut machine = Model::new(
        |_| 1e4,
        &[
            (Tiles, |t| 300.0 * t),
            (HashLife, |t| 1500.0 * t.min(400.0)),
        ],
    );
    assert!(machine.ratio_at(10_000) < 1.05);
    assert_eq!(machine.active, HashLife);
}

#[test]
fn chaos_that_ends_long_before_the_run_does_costs_a_bounded_share_of_its_past() {
    fn wandering(t: f64) -> f64 {
        let t = t.min(4e4);
        t * (1.0 + 0.05 * (9.0 * (t + 1.0).ln()).sin())
    }
    let costs: [(Algorithm, Curve); 2] = [
        (Tiles, |t| 50.0 * wandering(t)),
        (HashLife, |t| 400.0 * wandering(t)),
    ];
    let ratio = Model::new(|t| 9.0 * (t.min(4e4) + 1.0).powf(0.6), &costs).ratio_at(1 << 50);
    assert!(ratio < 1.8, "{ratio}");
}

#[test]
fn a_machine_that_is_never_learnt_costs_a_bounded_share() {
    let mut machine = Model::new(
        |_| 1e4,
        &[(Tiles, |t| 300.0 * t), (HashLife, |t| 1500.0 * t)],
    );
    let ratio = machine.ratio_at(100_000);
    assert!(
        (1.2..1.35).contains(&ratio) && machine.active == Tiles,
        "{ratio}"
    );
}

#[test]
fn steady_chaos_is_given_up_after_one_jump() {
    let costs: [(Algorithm, Curve); 2] = [(Tiles, |t| 1e4 * t), (HashLife, |t| 4e4 * t)];
    for active in [Tiles, HashLife] {
        let mut chaos = Model {
            novelty: 0.9,
            active,
            ..Model::new(|_| 6e5, &costs)
        };
        let ratio = chaos.ratio_at(3000);
        assert!(ratio < 1.15 && chaos.active == Tiles, "{ratio}");
    }
}

#[test]
fn a_breeder_is_not_left_on_the_tiles() {
    let costs: [(Algorithm, Curve); 2] = [
        (Tiles, |t| t * t * t / 1e3),
        (HashLife, |t| 2e4 * (t + 1.0).ln()),
    ];
    let ratio = Model::new(|t| 50.0 + t * t / 100.0, &costs).ratio_at(1_000_000);
    assert!(ratio < 2.0, "{ratio}");
}

#[test]
fn the_fittest_engine_takes_over_the_tree() {
    let costs: [(Algorithm, Curve); 3] = [
        (Tiles, |t| 1e4 * t),
        (HashLife, |t| 1e3 * t),
        (StreamLife, |t| 1e2 * t),
    ];
    let mut streams = Model {
        fittest: StreamLife,
        ..Model::new(|_| 1e5, &costs)
    };
    assert!(streams.ratio_at(1 << 20) < 1.1);
    assert_eq!(streams.active, StreamLife);
}

#[test]
fn whichever_engine_fits_in_memory_is_used() {
    for algorithm in [Sparse, Tiles, HashLife] {
        let mut model = Model::new(|_| 1e4, &[(algorithm, |t| 300.0 * t)]);
        assert_eq!((model.ratio_at(10_000), model.active), (1.0, algorithm));
    }
}

#[test]
fn ash_that_costs_the_tiles_nothing_is_left_on_them() {
    let costs: [(Algorithm, Curve); 2] = [
        (Tiles, |t| 1e4 * t.min(4096.0)),
        (HashLife, |t| 6e4 * t.min(4096.0) + 1e4 * (t + 1.0).ln()),
    ];
    let mut ash = Model::new(|t| 1e6 / (t.min(8192.0) + 1.0).powf(0.2), &costs);
    assert_eq!((ash.ratio_at(1 << 40), ash.active), (1.0, Tiles));
}
