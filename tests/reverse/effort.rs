//! Limits of conflicts, time and memory, and cancelling.

use std::ops::ControlFlow;
use std::time::Duration;

use sparse_life::reverse::{Outcome, Reverser};
use sparse_life::{Board, ByteSize, ErrorKind, Limits, Rect, patterns};

use crate::common::soup;
use crate::found;

/// A search that takes far more conflicts than any of these tests allows.
fn hard() -> Reverser {
    Reverser::new(&soup(24)).with_generations(3)
}

#[test]
fn a_limit_gives_unknown() {
    assert_eq!(
        hard().with_max_conflicts(50).find().unwrap(),
        Outcome::Unknown
    );
    assert_eq!(hard().with_max_conflicts(0).is_orphan().unwrap(), None);
    let mut hurried = hard().with_timeout(Duration::from_millis(20));
    assert_eq!(hurried.find().unwrap(), Outcome::Unknown);
}

#[test]
fn a_search_goes_on_after_unknown() {
    let target = soup(20).advanced(1).unwrap();
    let (mut reverser, mut calls) = (Reverser::new(&target).with_max_conflicts(100), 1);
    let parent = loop {
        match reverser.find().unwrap() {
            Outcome::Found(parent) => break parent,
            outcome => assert!(outcome == Outcome::Unknown && calls < 10_000, "{outcome}"),
        }
        calls += 1;
    };
    assert!(calls > 1 && parent.advanced(1).unwrap() == target);
}

#[test]
fn a_watcher_sees_the_conflicts_rise_and_can_cancel() {
    let mut seen = Vec::new();
    let outcome = hard().with_max_conflicts(1 << 30).find_with(|progress| {
        seen.push(progress.done());
        assert_eq!(progress.total(), 1 << 30);
        match progress.done() < 500 {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(seen.is_sorted() && seen[seen.len() - 1] < 600, "{seen:?}");
}

#[test]
fn a_search_that_was_cancelled_at_any_poll_can_go_on() {
    let target = soup(8).advanced(1).unwrap();
    for polls in 0..6 {
        let (mut reverser, mut left) = (Reverser::new(&target), 0..polls);
        let outcome = reverser.find_with(|_| match left.next() {
            Some(_) => ControlFlow::Continue(()),
            None => ControlFlow::Break(()),
        });
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(found(&mut reverser).advanced(1).unwrap(), target);
    }
}

#[test]
fn a_problem_too_large_is_refused_with_its_size_before_any_work() {
    let block = patterns::get("block").unwrap();
    let far_apart = Board::from([(i64::MIN, i64::MIN), (i64::MAX, i64::MAX)]);
    let small_cap = Limits::default().with_memory(ByteSize::mib(1));
    for mut reverser in [
        Reverser::new(&far_apart),
        Reverser::new(&block).with_generations(u64::MAX),
        Reverser::new(&block).with_margin(u64::MAX),
        Reverser::new(&block).with_rect(Rect::new((0, 0), (1 << 40, 0))),
        Reverser::new(&soup(100)).with_limits(small_cap),
    ] {
        let error = (reverser.find_with(|_| ControlFlow::Break(()))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{reverser:?}");
        assert!(error.to_string().contains("needs about"), "{error}");
    }
}

#[test]
fn a_margin_larger_than_the_grid_costs_nothing() {
    let mut glider = patterns::get("glider").unwrap();
    glider.set_rule("B3/S23:T8,8".parse().unwrap()).unwrap();
    let parent = found(&mut Reverser::new(&glider).with_margin(u64::MAX));
    assert_eq!(parent.advanced(1).unwrap(), glider);
}
