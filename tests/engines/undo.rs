//! Snapshots.

use std::ops::ControlFlow;

use sparse_life::{Engine, Simulation, Snapshot};

use crate::{ENGINES, common, gun, on, stepped};

#[test]
fn a_snapshot_from_any_engine_is_restored_on_any_other() {
    let expected = [301, 308].map(|generations| stepped(&gun(), generations));
    for (first, second) in ENGINES
        .into_iter()
        .flat_map(|first| ENGINES.map(|second| (first, second)))
    {
        for rule in ["B3/S23", "B36/S23"] {
            let mut simulation = on(first, &gun()).advanced(301).unwrap();
            let snapshot = simulation.snapshot();
            simulation.set_engine(second);
            simulation.set_rule(rule.parse().unwrap()).unwrap();
            simulation.toggle((1, 4));
            simulation.advance(70).unwrap();

            simulation.restore(&snapshot);
            assert_eq!(
                (simulation.generation(), simulation.engine()),
                (301, second)
            );
            assert_eq!(simulation.to_board().unwrap(), expected[0]);
            simulation.advance(7).unwrap();
            assert_eq!(simulation.to_board().unwrap(), expected[1]);
        }
    }
}

/// HashLife polls in proportion to the results that it has to work out.
fn polls_in(generations: u64, simulation: &mut Simulation) -> u32 {
    let mut polls = 0;
    let count = |_| {
        polls += 1;
        ControlFlow::Continue(())
    };
    simulation.advance_with(generations, count).unwrap();
    polls
}

#[test]
fn hashlife_keeps_its_results_through_an_undo_and_a_snapshot_holds_none() {
    for first in [Engine::HashLife, Engine::Tiles] {
        let mut simulation = on(first, &common::soup(96)).advanced(2).unwrap();
        let start = simulation.snapshot();
        simulation.set_engine(Engine::HashLife);
        let cold = polls_in(2048, &mut simulation);
        let end = simulation.snapshot();
        assert!(end.memory().as_u64() < 50_000, "{}", end.memory());

        simulation.restore(&start);
        let warm = polls_in(2048, &mut simulation);
        assert!(10 * warm < cold, "{warm} polls against {cold}");
    }
}

fn memory_of(snapshots: &[Snapshot]) -> u64 {
    (snapshots
        .iter()
        .map(|snapshot| snapshot.shared_memory().as_u64()))
    .sum()
}

/// Takes a snapshot, and then steps, `count` times.
fn history_of(simulation: &mut Simulation, count: usize) -> Vec<Snapshot> {
    let mut take = |_| {
        let snapshot = simulation.snapshot();
        simulation.step().unwrap();
        snapshot
    };
    (0..count).map(&mut take).collect()
}

#[test]
fn the_snapshots_of_one_run_share_their_nodes() {
    let mut ash = on(Engine::HashLife, &common::soup(128))
        .advanced(20_000)
        .unwrap();
    let alone = memory_of(&[ash.snapshot()]);
    let shared = memory_of(&history_of(&mut ash, 50));
    assert!(
        (alone..50 * alone / 3).contains(&shared),
        "{shared} against {alone}"
    );
}

#[test]
fn a_snapshot_s_own_memory_does_not_change_with_the_others() {
    let mut simulation = on(Engine::HashLife, &common::soup(96)).advanced(1).unwrap();
    let first = simulation.snapshot();
    let (alone, held) = (first.memory(), first.shared_memory().as_u64());
    assert!((held / 2..2 * held).contains(&alone.as_u64()), "{alone}");
    let later = history_of(&mut simulation, 5);
    assert_eq!(first.memory(), alone);
    let second = later[0].memory();
    drop(first);
    assert_eq!(later[0].memory(), second);
}

#[test]
fn dropping_snapshots_frees_their_nodes_and_leaves_the_others_whole() {
    let soup = common::soup(96);
    let mut simulation = on(Engine::HashLife, &soup).advanced(1).unwrap();
    let mut history = history_of(&mut simulation, 60);
    let all = memory_of(&history);
    history.retain(|snapshot| snapshot.generation() % 20 == 0);
    assert!(5 * memory_of(&history) < all);

    // These reuse the places of the dropped ones. The last holds no cell.
    history.extend(history_of(&mut simulation, 3));
    simulation -= simulation.clone();
    let empty = simulation.snapshot();
    drop(simulation);
    let mut other = Simulation::new();
    for snapshot in history.clone() {
        other.restore(&snapshot);
        assert_eq!(
            other.to_board().unwrap(),
            stepped(&soup, snapshot.generation())
        );
    }
    drop(history);
    other.restore(&empty);
    assert!(other.is_empty());
}
