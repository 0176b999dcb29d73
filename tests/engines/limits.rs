//! The memory cap, patterns too large to list, progress and cancelling.

use std::ops::ControlFlow;
use std::sync::mpsc;

use sparse_life::{ByteSize, Engine, ErrorKind, Limits, Rect};

use crate::{ENGINES, common, glider_at, gun, on, stepped};

fn capped(size: ByteSize) -> Limits {
    Limits::default().with_memory(size)
}

#[test]
fn work_that_cannot_fit_names_the_cap_and_goes_on_under_a_higher_one() {
    let mut board = common::soup(16);
    board.set_rule("B2/S".parse().unwrap()).unwrap();
    for engine in ENGINES {
        let mut simulation = on(engine, &board);
        simulation.set_limits(capped(ByteSize::kib(32)));
        let error = simulation.advance(100_000).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{engine}");
        assert!(error.to_string().contains("32 KiB"), "{error}");
        assert!(simulation.generation() > 0);

        simulation.set_limits(Limits::default());
        simulation.advance(3).unwrap();
        assert_eq!(
            simulation.to_board().unwrap(),
            stepped(&board, simulation.generation())
        );
    }
}

#[test]
fn a_huge_pattern_stays_in_its_tree() {
    let mut simulation = on(Engine::HashLife, &gun());
    simulation.advance(30 << 40).unwrap();
    let error = simulation.to_board().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    assert!(error.to_string().contains("Simulation") && error.to_string().contains(".mc"));
    for engine in [Engine::Sparse, Engine::Tiles] {
        simulation.set_engine(engine);
        assert_eq!(
            simulation.advance(1).unwrap_err().kind(),
            ErrorKind::OutOfMemory
        );
    }

    // The gun repeats every 30 generations, and adds a glider each time.
    simulation.set_engine(Engine::Auto);
    (0..30).for_each(|_| simulation.advance(1).unwrap());
    assert_eq!(simulation.population(), 36 + 5 * ((1 << 40) + 1));
    let near = Rect::new((0, 0), (35, 8));
    assert_eq!(gun(), simulation.cells_in(near).collect());
    assert_eq!(simulation.iter().take(1000).count(), 1000);
    assert!(simulation.insert((-9, -9)) && simulation.contains((-9, -9)));
    assert_eq!(simulation.bounds().unwrap().min(), (-9, -9));
}

#[test]
fn another_thread_cancels_an_advance_that_would_never_end() {
    let mut board = common::soup(16);
    board.set_rule("B2/S".parse().unwrap()).unwrap();
    for engine in ENGINES {
        let mut simulation = on(engine, &board);
        let (canceller, (started, wait)) = (simulation.canceller(), mpsc::channel());
        let other = std::thread::spawn(move || wait.recv().map(|()| canceller.cancel()));
        let outcome = simulation.advance_with(1 << 50, |_| {
            _ = started.send(());
            ControlFlow::Continue(())
        });
        other.join().unwrap().unwrap();
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
        simulation.advance(1).unwrap();
    }
}

#[test]
fn progress_rises_towards_the_total() {
    for engine in ENGINES {
        let mut seen = Vec::new();
        let outcome = on(engine, &gun()).advance_with(3000, |progress| {
            assert_eq!(progress.total(), 3000);
            seen.push(progress.done());
            ControlFlow::Continue(())
        });
        outcome.unwrap();
        assert!(seen.is_sorted() && seen[0] == 0 && seen[seen.len() - 1] == 3000);
    }
}

#[test]
fn no_cap_leaves_a_run_collecting_for_ever() {
    let caps =
        (10..=21).flat_map(|power| [2, 3].map(|halves| ByteSize::bytes(halves << (power - 1))));
    for (cap, engine) in caps.flat_map(|cap| [(cap, Engine::Auto), (cap, Engine::HashLife)]) {
        let mut glider = on(engine, &glider_at((0, 0)));
        glider.set_limits(capped(cap));
        // A tight cap forces short jumps, so the run may be given up, but it must be moving.
        let (mut polls, mut last_moved, mut done) = (0, 0, 0);
        let outcome = glider.advance_with(1 << 40, |progress| {
            polls += 1;
            if std::mem::replace(&mut done, progress.done()) != done {
                last_moved = polls;
            }
            assert!(polls - last_moved < 20_000, "{engine} is stuck under {cap}");
            if polls < 50_000 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        assert!(
            outcome.is_ok() || cap < ByteSize::kib(256),
            "{engine} under {cap}"
        );
        let flown = (glider.generation() / 4) as i64;
        let expected = stepped(&glider_at((flown, flown)), glider.generation() % 4);
        assert_eq!(glider.to_board().unwrap(), expected);
    }
}

#[test]
fn the_gun_runs_far_under_a_small_cap() {
    for engine in [Engine::Auto, Engine::HashLife] {
        let mut simulation = on(engine, &gun());
        simulation.set_limits(capped(ByteSize::kib(256)));
        simulation.advance(1 << 40).unwrap();
        assert_eq!(simulation.population(), 183_251_938_004);
    }
}

#[test]
fn an_edit_does_not_push_escaped_gliders_over_the_cap() {
    // An edit ahead of the gliders brings them all back, which only a tree has room for.
    for (cell, engine) in [
        ((-100, -100), Engine::Tiles),
        ((1 << 20, 1 << 20), Engine::Auto),
    ] {
        let mut simulation = on(Engine::Tiles, &gun());
        simulation.set_limits(capped(ByteSize::mib(1)));
        simulation.advance(300_000).unwrap();
        simulation.insert(cell);
        simulation.set_engine(engine);
        simulation.advance(30).unwrap();
        assert_eq!(simulation.population(), 36 + 5 * 10_001);
    }
}

#[test]
fn a_simulation_is_written_under_its_own_limits() {
    let mut glider = on(Engine::Auto, &glider_at((0, 0)));
    assert_eq!(
        glider.to_rle().unwrap(),
        glider_at((0, 0)).to_rle().unwrap()
    );
    glider.set_limits(Limits::default().with_live_cells(4));
    assert_eq!(
        glider.to_rle().unwrap_err().kind(),
        ErrorKind::LimitExceeded
    );
}

#[test]
fn copies_that_no_list_could_hold_are_found_lazily() {
    let mut stream = on(Engine::HashLife, &gun());
    stream.advance(1 << 40).unwrap();
    let glider = stepped(&glider_at((0, 0)), 1).normalized().unwrap();
    let copies: Vec<Rect> = stream.find_iter(&glider, 1).take(300).collect();
    assert_eq!(copies.len(), 300);
    for (index, &copy) in copies.iter().enumerate() {
        assert_eq!(
            glider.translated(copy.min()).unwrap(),
            stream.cells_in(copy).collect()
        );
        assert!(!copies[..index].contains(&copy));
    }
}
