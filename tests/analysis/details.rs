//! The objects, figures and range of rules that come with a verdict.

use sparse_life::{Board, Rule, Transition};

use crate::{analyzed, pattern, placed, reference, under};

#[test]
fn the_objects_are_the_pattern_at_its_lifespan_and_go_on_as_they_say() {
    for corner in [(0, 0), (1 << 50, -7)] {
        let board = placed("r-pentomino", corner) | placed("pulsar", (corner.0 - 200, 0));
        let (analysis, settled) = (analyzed(&board), board.advanced(1103).unwrap());
        let objects = analysis.objects().unwrap();
        assert_eq!(objects.len(), 25 + 1);
        assert_eq!(
            Board::from_iter(objects.iter().flat_map(|object| object.cells())),
            settled
        );
        for object in objects {
            let cells = Board::from_iter(object.cells());
            let motion = (object.period(), object.displacement().unwrap_or((0, 0)));
            assert_eq!(reference::period(&cells, 10), Some(motion));
            assert_eq!(Some(object.bounds()), cells.bounds());
            let spelt = object.apgcode().to_board().unwrap();
            let in_phase = spelt.advanced(object.phase()).unwrap();
            assert_eq!(in_phase.canonical().unwrap(), cells.canonical().unwrap());
        }
    }
}

#[test]
fn objects_that_have_left_the_plane_have_no_place() {
    let analysis = analyzed(&placed("r-pentomino", (i64::MAX - 2, 0)));
    assert_eq!(analysis.lifespan(), Some(1103));
    assert!(analysis.objects().is_none());
}

#[test]
fn the_figures_are_those_of_lifewiki() {
    for (name, populations, heat, volatility) in [
        ("block", (4, 4), "0.0", Some("0.00")),
        ("blinker", (3, 3), "4.0", Some("0.80")),
        ("pulsar", (48, 72), "42.7", Some("0.73")),
        ("pentadecathlon", (12, 40), "22.4", Some("1.00")),
        ("glider", (5, 5), "4.0", None),
        ("lwss", (9, 12), "11.0", None),
    ] {
        let analysis = analyzed(&pattern(name));
        let figures = analysis.statistics().unwrap();
        assert_eq!(
            (figures.min_population(), figures.max_population()),
            populations
        );
        assert_eq!(format!("{:.1}", figures.heat()), heat);
        let share = figures.volatility().map(|share| format!("{share:.2}"));
        assert_eq!(share.as_deref(), volatility);
    }
}

#[test]
fn the_rotor_and_the_stator_stand_where_the_pattern_does() {
    let board = placed("pulsar", (-1 << 45, 9));
    let phases = || reference::history(&board, 3).into_iter();
    let stator = phases().reduce(|a, b| a & b).unwrap();
    let rotor = phases().reduce(|a, b| a | b).unwrap() - &stator;
    let analysis = analyzed(&board);
    let figures = analysis.statistics().unwrap();
    assert_eq!(
        (figures.rotor(), figures.stator()),
        (Some(&rotor), Some(&stator))
    );
}

#[test]
fn a_transition_may_change_just_if_the_range_of_rules_says_so() {
    for (board, generations) in [(pattern("lwss"), 4), (pattern("r-pentomino"), 6)] {
        let range = board.rule_range(generations as u64).unwrap().unwrap();
        let [least, greatest, life] =
            [range.min(), range.max(), Rule::LIFE].map(|rule| rule.transitions().unwrap());
        let cells = |board: &Board| {
            let history = reference::history(board, generations).into_iter();
            Vec::from_iter(history.map(|board| Vec::from_iter(board.iter_sorted())))
        };
        for changed in Transition::all().skip(1) {
            let transitions = Transition::all().filter(|&t| life.contains(&t) != (t == changed));
            let mut other = board.clone();
            other
                .set_rule(Rule::from_transitions(transitions).unwrap())
                .unwrap();
            let is_free = greatest.contains(&changed) && !least.contains(&changed);
            assert_eq!(cells(&other) == cells(&board), is_free, "{changed}");
        }
    }
    let range = analyzed(&under("B3/S23:T8,8", pattern("glider"))).rule_range();
    assert_eq!(range.unwrap().min().to_string(), "B3aijn/S2ae3jnr:T8,8");
}
