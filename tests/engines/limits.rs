//! The memory cap, patterns too large to list, progress and cancelling.

use std::ops::ControlFlow;
use std::sync::mpsc;

use sparse_life::{ByteSize, Engine, ErrorKind, Limits, Rect};

use crate::{ENGINES, common, gun, on, stepped};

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
        let outcome =
            simulation.advance_with(1 << 50, |_| ControlFlow::Continue(_ = started.send(())));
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
            ControlFlow::Continue(seen.push(progress.done()))
        });
        outcome.unwrap();
        assert!(seen.is_sorted() && seen[0] == 0 && seen[seen.len() - 1] < 3000);
    }
}
