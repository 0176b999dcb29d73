//! Many patterns through one classifier.

use proptest::prelude::*;
use sparse_life::analysis::{Analysis, Analyzer, Census, Classifier, Kind};
use sparse_life::{Board, Cell, ErrorKind, Soup, Transform};

use crate::common::{cells, config, life_like_rules, positions, rules};
use crate::{pattern, placed, under};

/// A population limit this low keeps every pattern out of the arena.
fn general_engines_only(analyzer: Analyzer) -> Analyzer {
    analyzer.with_max_population(65_535)
}

/// What [`Classifier::census`] should give for a pattern with this analysis.
fn census_of(analysis: &Analysis) -> Option<Census> {
    match analysis.kind() {
        Kind::Dies => Some(Census::default()),
        _ => analysis.census().cloned(),
    }
}

fn cells_of_objects(analysis: &Analysis) -> Option<Vec<Vec<Cell>>> {
    let objects = analysis.objects()?.iter();
    Some(objects.map(|object| object.cells().collect()).collect())
}

#[test]
fn the_arena_and_the_general_engines_agree_on_soups() {
    let mut classifier = Classifier::new(Analyzer::new());
    for seed in 0..150 {
        let soup = Soup::default().generate(seed);
        let expected = general_engines_only(Analyzer::new())
            .analyze(&soup)
            .unwrap();
        let analysis = classifier.analyze(&soup).unwrap();
        assert_eq!(analysis, expected, "seed {seed}");
        assert_eq!(cells_of_objects(&analysis), cells_of_objects(&expected));
        assert_eq!(classifier.census(&soup).unwrap(), census_of(&expected));
    }
}

#[test]
fn a_census_is_empty_if_the_pattern_dies_and_missing_unless_it_settles() {
    let mut classifier = Classifier::new(Analyzer::new().with_generations(1000));
    let mut total = |board: Board| (classifier.census(&board).unwrap()).map(|all| all.total());
    assert_eq!(total(Board::new()), Some(0));
    assert_eq!(total(pattern("diehard")), Some(0));
    assert_eq!(total(pattern("pulsar") | placed("lwss", (0, 40))), Some(2));
    assert_eq!(total(pattern("r-pentomino")), None);
    assert_eq!(total(pattern("gosper-glider-gun")), None);
    assert_eq!(
        total(pattern("glider") | placed("block", (1 << 40, 1 << 40))),
        None
    );
    // Its period of 800 is too long for an object in ash, but not for a whole pattern.
    assert_eq!(total(under("B3/S23:T200,200", pattern("glider"))), Some(1));
}

#[test]
fn what_was_learnt_under_one_rule_is_not_used_under_another() {
    let mut classifier = Classifier::default();
    for (rule, code) in [
        ("B3/S23", Some("xq4_153")),
        ("B3/S23:T8,8", Some("xp32_153")),
        ("B3/S3", None),
        ("B36/S23", Some("xq4_153")),
    ] {
        let census = classifier.census(&under(rule, pattern("glider")));
        let census = census.unwrap().unwrap();
        assert_eq!(census.iter().next().map(|(code, _)| code.as_str()), code);
    }
}

#[test]
fn a_classifier_can_go_on_after_an_error() {
    let mut classifier = Classifier::default();
    let mut stray = under("B3/S23:P8,8", Board::new());
    stray.insert((100, 0));
    let refusal = classifier.census(&stray).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::OutsideGrid);
    let census = classifier.census(&pattern("r-pentomino")).unwrap();
    assert_eq!(census.unwrap().total(), 25);
}

#[test]
fn a_long_row_of_objects_is_too_large_for_a_window_and_still_counted() {
    let blocks = (0..30).map(|index| placed("block", (3 * index, 0)));
    let row = blocks.fold(placed("diehard", (0, 60)), |all, block| all | block);
    for transform in [Transform::Identity, Transform::Rotate90] {
        let analysis = row.transformed(transform).unwrap().analyze(1000).unwrap();
        assert_eq!(analysis.lifespan(), Some(130));
        assert_eq!(crate::counts(&analysis), [("xs4_33", 30)]);
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn earlier_patterns_change_no_answer(
        rule in rules(),
        patterns in prop::collection::vec(cells(3, 16), 4),
    ) {
        let analyzer = Analyzer::new().with_generations(70);
        let mut classifier = Classifier::new(analyzer);
        for cells in patterns {
            let board = rule.board(cells);
            let alone = analyzer.analyze(&board)?;
            prop_assert_eq!(classifier.census(&board)?, census_of(&alone));
            prop_assert_eq!(classifier.analyze(&board)?, alone);
        }
    }

    #[test]
    fn the_arena_is_right_under_any_totalistic_rule_and_anywhere(
        rule in life_like_rules(),
        cells in cells(3, 16),
        position in positions(3),
    ) {
        let analyzer = Analyzer::new().with_generations(100);
        let board = rule.board(cells).translated(position)?;
        let expected = general_engines_only(analyzer).analyze(&board)?;
        if expected.kind() != Kind::Unknown {
            let mut classifier = Classifier::new(analyzer);
            let analysis = classifier.analyze(&board)?;
            prop_assert_eq!(cells_of_objects(&analysis), cells_of_objects(&expected));
            prop_assert_eq!(classifier.census(&board)?, census_of(&expected));
            prop_assert_eq!(analysis, expected);
        }
    }
}
