//! Comparisons across forms: exact to one cell, free of allocation, and bounded by the smaller side.

use sparse_life::{Board, Engine, Rect, Simulation, patterns};

use crate::{allocations, common, gun, on, stepped};

const FORMS: [Engine; 3] = [Engine::Sparse, Engine::Tiles, Engine::HashLife];

fn allocations_of<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let before = allocations::count();
    (work(), allocations::count() - before)
}

/// What the step makes of `start`, and the same cells in each form.
fn in_every_form(start: &Board, generations: u64) -> (Board, [Simulation; 3]) {
    let run = |engine| on(engine, start).advanced(generations).unwrap();
    (stepped(start, generations), FORMS.map(run))
}

#[test]
fn small_patterns_are_compared_without_allocating() {
    assert_eq!(allocations_of(|| vec![1]).1, 1);
    let block = patterns::get("block").unwrap();
    let (near, far) = (
        block.translated((-9, 0)).unwrap(),
        block.translated((900, -70)).unwrap(),
    );
    let starts = [Board::new(), gun(), gun() | &near, gun() | &far, near, far];
    for generations in [60, 61] {
        let patterns = starts
            .each_ref()
            .map(|start| in_every_form(start, generations));
        for (a, lefts) in &patterns {
            for (b, rights) in &patterns {
                let expected = [
                    a == b,
                    a.is_subset(b),
                    a.is_superset(b),
                    a.is_disjoint(b),
                    a.contains((-9, 0)),
                ];
                for (left, right) in lefts
                    .iter()
                    .flat_map(|left| rights.iter().map(move |right| (left, right)))
                {
                    let compare = || {
                        [
                            left == right,
                            left.is_subset(right),
                            left.is_superset(right),
                            left.is_disjoint(right),
                            left.contains((-9, 0)),
                        ]
                    };
                    assert_eq!(allocations_of(compare), (expected, 0), "{left:?} {right:?}");
                }
            }
        }
    }
}

/// By this generation, the tiles hold some of the soup's gliders outside themselves.
#[test]
fn a_difference_of_one_cell_is_found_anywhere() {
    let (board, forms) = in_every_form(&common::soup(48), 1501);
    for cell in board.iter_sorted().step_by(7) {
        let mut lacking = forms.clone();
        for simulation in &mut lacking {
            simulation.toggle(cell);
        }
        for whole in &forms {
            let single = whole.cropped(Rect::new(cell, cell));
            for rest in &lacking {
                assert!(rest.is_subset(whole) && !whole.is_subset(rest) && whole != rest);
                assert!(rest.is_disjoint(&single) && single.is_disjoint(rest));
            }
            assert!(forms.iter().all(|other| !other.is_disjoint(&single)));
        }
    }
}

/// At an odd generation the tiles work out their cells for each query, and keep only a few of them.
#[test]
fn a_board_that_spans_many_tiles_is_compared_at_an_odd_generation() {
    let (board, [_, tiles, _]) = in_every_form(&common::soup(150), 11);
    assert!(tiles.is_superset(&board) && tiles == on(Engine::Tiles, &board));
    for cell in board.bounds().unwrap().cells().step_by(997) {
        let mut other = board.clone();
        other.toggle(cell);
        assert_eq!(tiles.is_superset(&other), board.contains(cell));
        assert!(tiles.is_disjoint(&(&other - &board)));
        assert!(tiles != on(Engine::Tiles, &other) && on(Engine::Tiles, &other) != tiles);
    }
}

/// This would never finish if a comparison went through the cells of the larger side.
#[test]
fn a_vast_pattern_is_compared_at_the_cost_of_a_small_one_or_of_its_variety() {
    let vast = on(Engine::HashLife, &gun()).advanced(30 << 40).unwrap();
    let beside = common::soup(64).translated((-500, 500)).unwrap();
    for (inside, outside) in in_every_form(&gun(), 30)
        .1
        .iter()
        .zip(&in_every_form(&beside, 2).1)
    {
        assert!(vast.is_superset(inside) && !vast.is_subset(inside) && vast != *inside);
        assert!(
            !vast.is_disjoint(inside) && vast.is_disjoint(outside) && outside.is_disjoint(&vast)
        );
    }
    let longer = vast.advanced(30).unwrap();
    assert!(vast == vast.clone() && vast.is_subset(&longer) && !longer.is_subset(&vast));
    assert!(vast.is_disjoint(&vast.translated((50, 0)).unwrap()));
}
