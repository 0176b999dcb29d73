//! The tree engines on many threads, against the tiles on one. The unit tests lower the thresholds
//! for sharing, whereas these patterns are large enough to pass the thresholds that ship.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use sparse_life::{Board, ByteSize, Engine, ErrorKind, Limits, Simulation, Threads};

use crate::{allocations, common, on};

const GENERATIONS: u64 = 777;
const POOL_SIZE: usize = 6;

/// A soup whose tree grows large enough to be shared, and what it has become after [`GENERATIONS`].
static SOUP: LazyLock<[Board; 2]> = LazyLock::new(|| {
    let start = common::soup(1600);
    let mut tiles = on(Engine::Tiles, &start);
    tiles.set_threads(Threads::ONE);
    tiles.advance(GENERATIONS).unwrap();
    [start, tiles.to_board().unwrap()]
});

/// Has `advance` take the soup to [`GENERATIONS`] on each tree engine, and checks the cells.
fn check(advance: impl Fn(&mut Simulation)) {
    for engine in [Engine::HashLife, Engine::StreamLife] {
        let mut simulation = on(engine, &SOUP[0]);
        advance(&mut simulation);
        assert_eq!(simulation.to_board().unwrap(), SOUP[1], "{engine:?}");
    }
}

fn pool() -> rayon::ThreadPool {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(POOL_SIZE);
    builder.build().unwrap()
}

#[test]
fn many_threads_take_part_and_change_no_cell() {
    check(|simulation| {
        let pool = pool();
        pool.install(|| simulation.advance(GENERATIONS)).unwrap();
        // A thread allocates in every round of the recursion, and hardly at all otherwise.
        let counts = pool.broadcast(|_| allocations::count());
        let busy = counts.iter().filter(|&&count| count > 10).count();
        assert!(busy > 1, "{counts:?}");
    });
}

#[test]
fn many_threads_collect_garbage_under_a_cap() {
    check(|simulation| {
        simulation.set_limits(Limits::default().with_memory(ByteSize::mib(40)));
        pool().install(|| simulation.advance(GENERATIONS)).unwrap();
    });
}

#[test]
fn many_threads_go_on_after_being_cancelled() {
    check(|simulation| {
        let (pool, mut halts) = (pool(), 0);
        while simulation.generation() < GENERATIONS {
            // Allow more polls after each cancellation, so that the run is sure to finish.
            let (left, mut polls) = (GENERATIONS - simulation.generation(), 0);
            let watch = |_| {
                polls += 1;
                match polls < 20 + 5 * halts {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            };
            if let Err(error) = pool.install(|| simulation.advance_with(left, watch)) {
                assert_eq!(error.kind(), ErrorKind::Cancelled);
                halts += 1;
            }
        }
        assert!(halts > 2, "{halts} halts");
    });
}
