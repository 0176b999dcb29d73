//! Many jobs at once, on a caller's own rayon pool.

use std::cell::Cell;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use sparse_life::analysis::Search;
use sparse_life::{Engine, Rect, Simulation, Soup, Threads};

/// Runs `job` for each of `0..count` from `par_iter`. Returns the results, and the most jobs that
/// were ever under way on one thread.
fn in_parallel(threads: usize, count: u64, job: fn(u64) -> u128) -> (Vec<u128>, usize) {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let counted = |index| {
        let depth = DEPTH.replace(DEPTH.get() + 1) + 1;
        let result = job(index);
        DEPTH.set(depth - 1);
        (result, depth)
    };
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let (results, depths): (_, Vec<usize>) =
        (pool.unwrap()).install(|| (0..count).into_par_iter().map(counted).unzip());
    (results, depths.into_iter().max().unwrap())
}

#[test]
fn searches_do_not_pile_up_on_a_thread() {
    let (objects, depth) = in_parallel(4, 200, |index| {
        let mut search = Search::default();
        search.run(2 * index..2 * index + 2).unwrap();
        search.census().total()
    });
    let mut whole = Search::default();
    whole.run(0..400).unwrap();
    assert_eq!(objects.iter().sum::<u128>(), whole.census().total());
    assert!(depth <= 2, "{depth}");
}

#[test]
fn advances_do_not_pile_up_on_a_thread() {
    fn population(seed: u64, threads: Threads) -> u128 {
        let soup = Soup::new(Rect::new((0, 0), (499, 499))).unwrap();
        let mut life = Simulation::from(soup.with_density(0.2).unwrap().generate(seed));
        life.set_engine([Engine::Tiles, Engine::HashLife][usize::from(seed.is_multiple_of(8))]);
        life.set_threads(threads);
        life.advance(if life.engine() == Engine::Tiles {
            400
        } else {
            32
        })
        .unwrap();
        life.population()
    }
    let (populations, depth) = in_parallel(4, 32, |seed| population(seed, Threads::ALL));
    let (expected, _) = in_parallel(2, 32, |seed| population(seed, Threads::ONE));
    assert_eq!(populations, expected);
    assert!(depth <= 2, "{depth}");
}
