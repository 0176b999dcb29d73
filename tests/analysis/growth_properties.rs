//! Random sources and objects together. Each verdict is checked by running far beyond its proof.

use std::cell::Cell as Counter;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use sparse_life::analysis::{Analysis, Census, Kind, Object, Source};
use sparse_life::{Board, Cell, Rect, Transform};

use crate::common::config;
use crate::growth::BOATSTRETCHER;
use crate::pattern;

/// Sources with their published kinds and periods. The last stretches a wick.
const SOURCES: [(&str, Kind, u64); 6] = [
    ("gosper-glider-gun", Kind::Gun, 30),
    ("period-60-glider-gun", Kind::Gun, 60),
    ("backrake-1", Kind::Rake, 8),
    ("space-rake", Kind::Rake, 20),
    ("blinker-puffer-1", Kind::Puffer, 8),
    (BOATSTRETCHER, Kind::Puffer, 4),
];
const OBJECTS: [&str; 6] = ["block", "beehive", "blinker", "pulsar", "glider", "lwss"];
/// A multiple of the periods of all those, and of the objects that their collisions commonly leave.
const COMMON_PERIOD: u64 = 120;
const LIMIT: u64 = 4000;
/// How far beyond a proof the pattern is run.
const FAR: u64 = 100 * COMMON_PERIOD;

/// An index into one of the lists, an orientation, an age and a position.
type Placement = (usize, usize, u64, Cell);

fn placements(reach: i64) -> impl Strategy<Value = Placement> {
    (
        0..6_usize,
        0..8_usize,
        0..60_u64,
        (-reach..reach, -reach..reach),
    )
}

fn place(name: &str, (_, orientation, age, position): Placement) -> Board {
    let board = if name.ends_with('!') {
        name.parse().unwrap()
    } else {
        pattern(name)
    };
    let mut board = board.transformed(Transform::ALL[orientation]).unwrap();
    board.advance(age).unwrap();
    board.translated(position).unwrap()
}

fn after(board: &Board, generations: u64) -> Board {
    board.advanced(generations).unwrap()
}

fn union(boards: impl Iterator<Item = Board>) -> Board {
    boards.fold(Board::new(), |all, board| all | board)
}

fn codes(census: Option<&Census>) -> impl Iterator<Item = String> {
    let entries = census.into_iter().flat_map(Census::iter);
    entries.flat_map(|(code, count)| vec![code.to_string(); count as usize])
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

/// The bounds of `source` in the period that includes `generation`, grown by `margin`.
fn place_at(source: &Source, generation: u64, margin: i64) -> Rect {
    let periods = (generation as i64 - source.repeats_from() as i64) / source.period() as i64;
    let ((dx, dy), bounds) = (
        source.displacement().unwrap_or((0, 0)),
        source.bounds().unwrap(),
    );
    let moved = |(x, y): Cell, by| (x + periods * dx + by, y + periods * dy + by);
    Rect::new(moved(bounds.min(), -margin), moved(bounds.max(), margin))
}

/// Checks what must hold of any verdict of growth, whatever has collided on the way.
fn check_by_running(board: &Board, analysis: &Analysis) {
    let (start, objects) = (analysis.proven_at().unwrap(), analysis.objects());
    let objects = objects.unwrap_or_default();
    let names = objects.iter().map(|object| object.apgcode().to_string());
    assert_eq!(sorted(names), sorted(codes(analysis.debris())));

    // The debris and the rest go on without each other.
    let debris = Board::from_iter(objects.iter().flat_map(|object| object.cells()));
    let proven = after(board, start);
    assert!(proven.is_superset(&debris));
    let (rest, far) = (&proven - &debris, after(&proven, FAR));
    let alone = |object: &Object| after(&Board::from_iter(object.cells()), FAR);
    let far_rest = after(&rest, FAR);
    assert_eq!(far, union(objects.iter().map(alone)) | &far_rest);

    // Each source fills its bounds, both when it starts to repeat and long after the proof.
    for source in analysis.sources() {
        let later = (start + FAR).next_multiple_of(source.period());
        let first = after(board, source.repeats_from());
        let last = after(&far, later - start - FAR);
        for (board, generation) in [(first, source.repeats_from()), (last, later)] {
            let bounds = place_at(source, generation, 0);
            assert_eq!(
                Board::from_iter(board.cells_in(bounds)).bounds(),
                Some(bounds)
            );
        }
    }
    if analysis
        .sources()
        .iter()
        .any(|source| source.output().is_none())
    {
        return;
    }

    // The population gains what the outputs say. An object's population may depend on its phase.
    let span = (analysis.sources().iter()).fold(COMMON_PERIOD, |span, source| {
        let mut multiples = (1..).map(|count| count * span);
        multiples
            .find(|multiple| multiple % source.period() == 0)
            .unwrap()
    });
    let (mut least, mut most) = (0, 0);
    for source in analysis.sources() {
        for code in codes(source.output()) {
            let populations = sorted((0..4).map(|age| after(&pattern(&code), age).population()));
            least += populations[0] * (span / source.period()) as usize;
            most += populations[3] * (span / source.period()) as usize;
        }
    }
    let gain = after(&far, span).population() - far.population();
    assert!((least..=most).contains(&gain), "{least}, {gain}, {most}");

    // No debris was missed: every other cell is replaced by a newer one in a period of some source.
    let (mut unexplained, soon) = (rest.clone(), after(&rest, 12));
    for source in analysis.sources() {
        let (dx, dy) = source.displacement().unwrap_or((0, 0));
        let mut regular = &rest
            & after(&rest, source.period())
                .translated((-dx, -dy))
                .unwrap();
        if source.kind() == Kind::Gun {
            // Away from the gun, a cell that stays in place is not part of its stream.
            let gun = place_at(source, start, 20);
            regular -= Board::from_iter(soon.iter().filter(|&cell| !gun.contains(cell)));
        }
        unexplained -= regular;
    }
    assert!(unexplained.is_empty(), "{unexplained:?}");
}

#[test]
fn sources_and_objects_placed_at_random_get_the_right_verdict() {
    const CASES: u32 = 64;
    let layouts = prop_oneof![Just(80), Just(600)].prop_flat_map(|reach| {
        let several = |counts| prop::collection::vec(placements(reach), counts);
        (several(1..4), several(0..4))
    });
    let (apart, collided) = (Counter::new(0), Counter::new(0));
    let outcome = TestRunner::new(config(CASES)).run(&layouts, |(sources, objects)| {
        let pieces = Vec::from_iter(
            (sources.iter().map(|&at| place(SOURCES[at.0].0, at)))
                .chain(objects.iter().map(|&at| place(OBJECTS[at.0], at))),
        );
        let board = union(pieces.iter().cloned());
        let analysis = board.analyze(LIMIT)?;
        if analysis.sources().is_empty() {
            return Ok(());
        }
        check_by_running(&board, &analysis);

        let later = Vec::from_iter(pieces.iter().map(|piece| after(piece, LIMIT + FAR)));
        let population: usize = later.iter().map(Board::population).sum();
        let whole = after(&board, LIMIT + FAR);
        if whole.population() != population || whole != union(later.into_iter()) {
            collided.set(collided.get() + 1);
            return Ok(());
        }
        // Nothing met, so the verdict is the sum of its pieces.
        apart.set(apart.get() + 1);
        let found = (analysis.sources().iter()).map(|one| (one.kind().to_string(), one.period()));
        let placed = (sources.iter()).map(|at| (SOURCES[at.0].1.to_string(), SOURCES[at.0].2));
        prop_assert_eq!(sorted(found), sorted(placed));
        let mut debris = Vec::new();
        for piece in &pieces {
            let alone = piece.analyze(LIMIT)?;
            debris.extend(codes(alone.census().or(alone.debris())));
        }
        prop_assert_eq!(sorted(codes(analysis.debris())), sorted(debris.into_iter()));
        Ok(())
    });
    outcome.unwrap();
    let (apart, collided) = (apart.get(), collided.get());
    assert!(
        apart >= CASES / 3 && collided >= 3,
        "{apart} and {collided} were proven"
    );
}
