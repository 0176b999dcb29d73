//! HashLife against `Board::step`, on many more threads than cores, and at every SIMD level.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Barrier, LazyLock};

use super::attempt::HAS_SHARED;
use super::jumps::{JumpLengths, jump};
use super::recursion::Step;
use super::scratch::WorkerScratch;
use super::state::HashLife;
use super::worker::{Access, TreeWorker};
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::cells::quadtree::{Branch, Interned, Keep, NodeId, Quadtree, Sharing, Store};
use crate::cells::{CellSource, Cells};
use crate::engine::Level;
use crate::engine::contract::Stepper;
use crate::engine::kernel::Kernel;
use crate::{Board, Limits, Rect, Rule, Threads};

const THREADS: usize = 16;
/// Not a power of two, so that short results are needed too.
const GENERATIONS: u64 = 333;

/// A soup, and what it has become after [`GENERATIONS`].
static SOUP: LazyLock<[Board; 2]> = LazyLock::new(|| {
    let mut state = 1970_u64;
    let cells = (0..128 * 128).filter(|_| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        state >> 63 == 1
    });
    let start = Board::from_iter(cells.map(|place| (place % 128 - 50, place / 128 - 70)));
    let mut end = start.clone();
    (0..GENERATIONS).for_each(|_| end.step().unwrap());
    [start, end]
});

/// Pairs `cases` with SIMD levels, so that every case and every level is used at least once.
fn at_every_level<T: Copy>(cases: &[T]) -> Vec<(Level, T)> {
    let levels = Level::all();
    let pair = |i: usize| (levels[i % levels.len()], cases[i % cases.len()]);
    (0..levels.len().max(cases.len())).map(pair).collect()
}

fn soup(level: Level) -> HashLife {
    let mut life = HashLife::new(Quadtree::new(), Kernel::at_level(level, Rule::LIFE.table()));
    Budget::unlimited(|budget| SOUP[0].send_to(&mut life, Edit::Add, budget));
    life
}

fn board_of(life: &HashLife) -> Board {
    Board::from_iter(life.tree.cells_in(Rect::PLANE))
}

fn in_large_pool<T: Send>(test: impl FnOnce(Budget) -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(THREADS).build();
    (pool.unwrap()).install(|| test(Budget::new(Limits::default()).with_threads(Threads::ALL)))
}

/// Advances the soup by [`GENERATIONS`] and checks its cells. Every halt must be accepted by
/// `allows`. Returns the work, and whether any round ran on several threads.
fn run(
    level: Level,
    budget: &mut Budget,
    mut allows: impl FnMut(Halt, &mut Budget) -> bool,
) -> (u64, bool) {
    let (mut life, mut left, mut work) = (soup(level), GENERATIONS, 0);
    while left > 0 {
        match life.advance(left, budget) {
            Ok(stride) => (left, work) = (left - stride.generations, work + stride.work),
            Err(halt) => assert!(allows(halt, budget), "{halt:?}"),
        }
        let stores = [&life.tree.branches, &life.short_results];
        let mut entries = stores.into_iter().flat_map(Store::items);
        assert!(entries.all(|entry| entry.result() != NodeId::CLAIMED));
        assert!(life.memory() <= budget.memory.saturating_add(budget.memory / 4));
    }
    assert_eq!(board_of(&life), SOUP[1]);
    (work, HAS_SHARED.take())
}

#[test]
fn many_threads_get_the_cells_and_the_work_of_one() {
    for (level, threads) in at_every_level(&[2, 5, THREADS].map(Threads::at_most)) {
        let (alone, is_shared) = run(level, &mut Budget::new(Limits::default()), |_, _| false);
        assert!(!is_shared);
        let (work, is_shared) =
            in_large_pool(|budget| run(level, &mut budget.with_threads(threads), |_, _| false));
        assert!(is_shared);
        // A result that a helper finishes just after its claim was given up is not charged.
        assert!(
            (alone - alone / 20..=alone).contains(&work),
            "{work} against {alone}"
        );
    }
}

#[test]
fn many_threads_keep_to_tiny_caps() {
    let needed = {
        let (mut life, budget) = (soup(Level::best()), &mut Budget::new(Limits::default()));
        jump(&mut life, GENERATIONS, budget).unwrap();
        life.memory()
    };
    for (level, cap) in at_every_level(&[needed / 3, needed / 8]) {
        let (_, is_shared) =
            in_large_pool(|budget| run(level, &mut budget.with_memory(cap), |_, _| false));
        assert!(is_shared);
    }
}

#[test]
fn many_threads_go_on_after_being_cancelled_anywhere() {
    for (level, (patience, memory)) in at_every_level(&[(1, usize::MAX), (3, 400_000)]) {
        let mut halts = 0;
        let (_, is_shared) = in_large_pool(|mut budget| {
            // Allow one more poll before each cancellation, so that the run is sure to finish.
            let (mut polls, mut patience) = (0, patience);
            let watch = &mut |_| {
                polls += 1;
                if polls < patience {
                    return ControlFlow::Continue(());
                }
                (polls, patience) = (0, patience + 1);
                ControlFlow::Break(())
            };
            run(
                level,
                &mut budget.part().with_memory(memory).with_watch(watch),
                |halt, _| {
                    halts += 1;
                    halt == Halt::Cancelled
                },
            )
        });
        assert!(is_shared && halts > 5, "{halts} halts");
    }
}

#[test]
fn many_threads_do_no_more_than_the_budget_allows() {
    Level::all().into_iter().for_each(check_work_limit);
}

fn check_work_limit(level: Level) {
    const RESULTS: usize = 3000;
    in_large_pool(|mut budget| {
        let mut life = soup(level);
        let allowed = life.kernel.cost_of_result() * RESULTS as u64;
        budget.work = allowed;
        assert_eq!(
            jump(&mut life, GENERATIONS, &mut budget),
            Err(Halt::OutOfWork)
        );
        let is_computed =
            |branch: &&Branch| branch.result().is_known() && !branch.has(&Branch::EMPTY);
        let results = life
            .tree
            .branches
            .items()
            .iter()
            .filter(is_computed)
            .count();
        assert!((1..=RESULTS + RESULTS / 20).contains(&results), "{results}");
        assert_eq!(board_of(&life), SOUP[0]);

        run(level, &mut budget, |halt, budget| {
            budget.work = allowed;
            halt == Halt::OutOfWork
        });
    });
}

#[test]
fn a_thread_finishes_what_stalled_threads_have_claimed() {
    Level::all().into_iter().for_each(check_stalled_claims);
}

fn check_stalled_claims(level: Level) {
    let (mut life, budget) = (soup(level), &mut Budget::new(Limits::default()));
    let step = Step {
        level: life.level_for(GENERATIONS),
        generations: GENERATIONS,
    };
    let root = life.tree.root_at(step.level);
    life.tree.branches.grow_to(1 << 18, 1.0, budget).unwrap();
    life.tree.leaves.grow_to(1 << 18, 1.0, budget).unwrap();
    life.short_results.grow_to(1 << 12, 1.0, budget).unwrap();
    let sharing = Sharing {
        thread: 1,
        count: 2,
    };
    let branches = life.tree.branches.items().iter();
    assert!(branches.filter(|branch| branch.claim(sharing)).count() > 20);

    let (idle, allowance) = (&AtomicUsize::new(0), &AtomicU64::new(u64::MAX));
    let (scratch, centre) = (&mut WorkerScratch::default(), &mut [NodeId::EMPTY]);
    let access = Access::Shared {
        life: &life,
        sharing,
        idle,
    };
    let (mut worker, stack) = TreeWorker::new(access, allowance, budget, scratch, (1, step.level));
    worker.find_centres(&[root], step, centre, stack).unwrap();
    life.tree.replace_root(centre[0], step.level - 1);
    assert_eq!(board_of(&life), SOUP[1]);
}

#[test]
fn threads_that_race_to_add_the_same_keys_agree_on_their_ids() {
    let keys = Vec::from_iter((1..200_000).map(|n| [n, 0, n % 7, 1].map(NodeId)));
    let mut store = Store::<Branch>::new();
    Budget::unlimited(|budget| store.grow_to(2 * keys.len(), 1.0, budget));
    let start = Barrier::new(THREADS);
    let intern = |thread| {
        let (sharing, mut nodes) = (
            Sharing {
                thread,
                count: THREADS,
            },
            vec![NodeId::EMPTY; keys.len()],
        );
        start.wait();
        (store.try_intern_shared(&keys, &mut nodes, sharing, &mut (0..0))).map(|()| nodes)
    };
    let ids = std::thread::scope(|scope| {
        let threads =
            Vec::from_iter((0..THREADS).map(|thread| scope.spawn(move || intern(thread))));
        Vec::from_iter(
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap().unwrap()),
        )
    });
    assert!(ids.iter().all(|nodes| *nodes == ids[0]));
    assert!((ids[0].iter().zip(&keys)).all(|(node, key)| store.get(node.index()).has(key)));
    let filled = store
        .items()
        .iter()
        .filter(|item| !item.has(&Branch::EMPTY));
    assert_eq!(filled.count(), keys.len());
}

#[test]
fn a_collection_keeps_a_result_that_was_reused_and_drops_one_that_was_not() {
    Level::all().into_iter().for_each(check_reused_results);
}

fn check_reused_results(level: Level) {
    let (mut life, budget) = (soup(level), &mut Budget::new(Limits::default()));
    jump(&mut life, GENERATIONS, budget).unwrap();
    life.clear();
    let mut known = (1..life.tree.branches.len() as u32).map(NodeId);
    let mut next = || {
        known.find(|&node| {
            life.tree.children(node)[0].is_leaf() && life.tree.result(node).is_known()
        })
    };
    let [reused, unused] = [next().unwrap(), next().unwrap()];
    let result = life.tree.rows(life.tree.result(reused));
    life.first_young = unused;
    let attempt = life.attempt(budget, |attempt| {
        attempt.centres_after([reused, unused], 5, 8)
    });
    assert!(attempt.is_ok());

    let marks = life
        .collect(Vec::new(), Keep::UsefulResults, budget)
        .unwrap();
    assert_eq!(
        life.tree.rows(life.tree.result(marks.renumber(reused))),
        result
    );
    assert_eq!(marks.renumber(unused), NodeId::UNKNOWN);
}

#[test]
fn a_caller_who_cancels_in_every_frame_sees_nearly_every_frame_move() {
    const GENERATIONS_IN_A_FRAME: u64 = 5000;
    let (mut jumps, mut still_frames, mut count) = (JumpLengths::default(), 0, 0);
    jumps.record(1 << 12, 0);
    for _ in 0..100 {
        let mut left = GENERATIONS_IN_A_FRAME;
        while let Some(jump) = Some(jumps.towards(1 << 40)).filter(|&jump| jump <= left) {
            jumps.record(jump, 0);
            (left, count) = (left - jump, count + 1);
        }
        assert!(!jumps.record_halt(jumps.towards(1 << 40), Halt::Cancelled));
        still_frames += usize::from(left == GENERATIONS_IN_A_FRAME);
    }
    assert!(still_frames <= 5, "{still_frames} frames stood still");
    assert!(count < 1000, "{count} jumps");
}
