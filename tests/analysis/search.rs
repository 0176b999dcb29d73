//! The soup search, its merging and its saved form.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use proptest::prelude::*;
use sparse_life::analysis::{Search, SearchSettings};
use sparse_life::{ByteSize, ErrorKind, Limits, Rect, Soup, Symmetry, Threads};

use crate::common::config;

/// A search as version 1 saves it. Every later release must open this.
const SAVED: &str = "sparse-life census 1
rule B36/S23
area -2 -2 2 2
density 0.25
symmetry D2_+
generations 500
max-population 9000
seeds 0 10
seeds 20 30
object xs4_33 12 3
object ov_p1024 1 25
unsettled 7
end
";

/// Small soups and a short limit, so that some do not settle.
fn quick() -> SearchSettings {
    let soup = Soup::new(Rect::new((0, 0), (7, 7))).unwrap();
    SearchSettings::new().with_soup(soup).with_generations(300)
}

fn searched(settings: SearchSettings, seeds: Range<u64>) -> Search {
    let mut search = Search::new(settings);
    search.run(seeds).unwrap();
    search
}

#[test]
fn a_search_is_the_sum_of_its_soups() {
    let search = searched(quick(), 100..300);
    let (mut expected, mut unsettled) = (BTreeMap::new(), Vec::new());
    for seed in 100..300 {
        let analysis = quick().generate(seed).unwrap().analyze(300).unwrap();
        unsettled.extend(analysis.lifespan().is_none().then_some(seed));
        for (code, count) in analysis.census().iter().flat_map(|census| census.iter()) {
            expected.entry(code.clone()).or_insert((0, Some(seed))).0 += count;
        }
    }
    let found = search
        .census()
        .iter()
        .map(|(code, count)| (code.clone(), (count, search.sample_seed(code))));
    assert_eq!(found.collect::<BTreeMap<_, _>>(), expected);
    assert_eq!(search.unsettled().collect::<Vec<_>>(), unsettled);
    assert!(!unsettled.is_empty() && search.soup_count() == 200);
}

#[test]
fn the_census_agrees_with_lifelib() {
    // What the classifier of python-lifelib 2.5.6 finds in the same soups at generation 32,768.
    let expected = [
        ("xs4_33", 2069),
        ("xp2_7", 2001),
        ("xs6_696", 1124),
        ("xq4_153", 571),
        ("xs7_2596", 345),
        ("xs5_253", 314),
        ("xs6_356", 204),
        ("xs8_6996", 66),
        ("xs4_252", 64),
        ("xp2_7e", 19),
        ("xs7_25ac", 18),
        ("xs6_25a4", 7),
        ("xp2_318c", 6),
        ("xs14_g88m952z121", 6),
        ("xs12_g8o653z11", 4),
        ("xs7_178c", 2),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 1),
        ("xs8_25ak8", 1),
    ];
    let search = searched(SearchSettings::new(), 0..300);
    let found = search
        .census()
        .iter()
        .map(|(code, count)| (code.as_str(), count));
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn threads_and_the_split_of_the_seeds_change_nothing() {
    let whole = searched(quick(), 0..200);
    let mut single = Search::new(quick());
    single.set_threads(Threads::ONE);
    single.run(50..120).unwrap();
    single.run(0..200).unwrap();
    assert_eq!(single, whole);

    let mut merged = searched(quick(), 150..200);
    for seeds in [0..70, 70..150] {
        merged
            .merge(&searched(quick(), seeds).to_string().parse().unwrap())
            .unwrap();
    }
    assert_eq!(merged.to_string(), whole.to_string());
}

#[test]
fn a_cancelled_search_keeps_its_soups_and_can_go_on() {
    let mut search = Search::new(quick());
    let outcome = search.run_with(0..u64::MAX, |progress| match progress.done() {
        ..20 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(search.soup_count() >= 20);
    let end = search.seeds().last().unwrap().end + 10;
    search.run(0..end).unwrap();
    assert_eq!(search, searched(quick(), 0..end));
}

#[test]
fn overlaps_and_other_settings_do_not_merge() {
    let mut search = searched(quick(), 0..10);
    let soup = quick().soup();
    for (settings, seeds, cause) in [
        (quick(), 8..12, "seeds 8..10"),
        (
            quick().with_rule("B36/S23".parse().unwrap()),
            10..11,
            "rule B36/S23",
        ),
        (quick().with_soup(Soup::default()), 10..11, "area"),
        (
            quick().with_soup(soup.with_density(0.4).unwrap()),
            10..11,
            "density 0.4",
        ),
        (
            quick().with_soup(soup.with_symmetry(Symmetry::C2).unwrap()),
            10..11,
            "symmetry C2",
        ),
        (quick().with_generations(301), 10..11, "generations 301"),
        (quick().with_max_population(50), 10..11, "max-population 50"),
    ] {
        let error = search.merge(&searched(settings, seeds)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(search, searched(quick(), 0..10));
}

#[test]
fn soups_must_fit_a_bounded_grid() {
    let on = |rule: &str| Search::new(SearchSettings::new().with_rule(rule.parse().unwrap()));
    assert_eq!(
        on("B3/S23:T15,16").run(0..1).unwrap_err().kind(),
        ErrorKind::OutsideGrid
    );
    let mut torus = on("B3/S23:T16,16");
    torus.run(0..30).unwrap();
    assert!(torus.census().count("xs4_33") > 0 && torus.unsettled().len() == 0);
}

#[test]
fn version_1_opens_and_is_saved_as_it_was() {
    let search: Search = SAVED.replace('\n', "\r\n").parse().unwrap();
    assert_eq!(
        (search.soup_count(), search.census().count("xs4_33")),
        (20, 12)
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.census");
    search.save(&path).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), SAVED);
    assert_eq!(Search::load(&path).unwrap(), search);
}

#[test]
fn damage_is_refused_with_its_line() {
    for (good, bad, line) in [
        ("census 1", "census 2", 1),
        ("sparse-life", "x = 3", 1),
        ("0.25", "2.5", 4),
        ("generations", "limit", 6),
        ("seeds 20", "seeds 5", 9),
        ("xs4_33", "xs4_3", 10),
        ("12 3", "12 15", 10),
        ("ov_p1024", "xs4_33", 11),
        ("end\n", "end\n\nend\n", 15),
    ] {
        let error = SAVED.replace(good, bad).parse::<Search>().unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
    }
    for length in 0..SAVED.trim_end().len() {
        assert!(SAVED[..length].parse::<Search>().is_err());
    }
}

#[cfg(feature = "catagolue")]
#[test]
fn catagolues_soups_give_the_census_of_apgluxe_and_are_saved_with_any_root() {
    let settings = |root| {
        let soup = sparse_life::analysis::CatagolueSoup::new(root).unwrap();
        SearchSettings::new().with_catagolue_soup(soup)
    };
    // What apgluxe 5.2 counts in the same soups. In these it takes no boat for a glider.
    let expected = BTreeMap::from([
        ("xs4_33", 630),
        ("xp2_7", 542),
        ("xs6_696", 353),
        ("xq4_153", 183),
        ("xs5_253", 101),
        ("xs7_2596", 87),
        ("xs6_356", 56),
        ("xs4_252", 22),
        ("xs8_6996", 10),
        ("xs7_25ac", 6),
        ("xs12_g8o653z11", 4),
        ("xs8_69ic", 3),
        ("xp2_7e", 3),
        ("xs6_25a4", 2),
        ("xs9_4aar", 1),
        ("xs14_g88m952z121", 1),
        ("xq4_6frc", 1),
        ("xp2_318c", 1),
    ]);
    let mut search = searched(settings("k_census"), 0..100);
    let found = (search.census().iter()).map(|(code, count)| (code.as_str(), count));
    assert_eq!(found.collect::<BTreeMap<_, _>>(), expected);

    for root in ["", "two words", "100%20\n\"é\u{1b}"] {
        let other = searched(settings(root), 300..302);
        let text = other.to_string();
        assert!(text.starts_with("sparse-life census 1.1\n") && text.is_ascii());
        assert_eq!(text.parse::<Search>().unwrap(), other);
        let refusal = search.merge(&other).unwrap_err().to_string();
        assert!(refusal.contains("seed-root \"k_census\""), "{refusal}");
    }
}

#[cfg(feature = "catagolue")]
#[test]
fn a_growing_soup_is_counted_by_its_source_and_its_debris() {
    use sparse_life::analysis::CatagolueSoup;

    // apgluxe 5.2 finds these switch engines in these soups.
    let soup = CatagolueSoup::new("k_census").unwrap();
    let settings = SearchSettings::new().with_catagolue_soup(soup);
    for (seed, name, prefix) in [
        (63_194, "block-laying switch engine", "ys288_24_24_"),
        (26_079, "glider-producing switch engine", "ys384_32_32_"),
    ] {
        let search = searched(settings, seed..seed + 1);
        let mut counts = search.census().iter();
        let (code, count) = (counts.find(|(code, _)| code.as_str().starts_with(prefix))).unwrap();
        assert_eq!((code.name(settings.rule()), count), (Some(name), 1));
        assert_eq!(code.to_board().unwrap_err().kind(), ErrorKind::Unsupported);
        assert_eq!(
            (search.sample_seed(code), search.unsettled().len()),
            (Some(seed), 0)
        );
        assert_eq!(search.to_string().parse::<Search>().unwrap(), search);
    }

    // A block-laying engine adds only blocks, so plain running shows all the other debris.
    let (search, mut board) = (searched(settings, 63_194..63_195), soup.generate(63_194));
    board.advance(20_000).unwrap();
    for code in ["xs6_696", "xs5_253", "xs7_2596"] {
        let shape = crate::pattern(code).canonical().unwrap();
        let parts = board.components().into_iter();
        let copies = parts
            .filter(|part| part.canonical().unwrap() == shape)
            .count();
        assert_eq!(search.census().count(code), copies as u64, "{code}");
    }
    assert!(search.census().count("xs6_696") > 0);
}

#[test]
fn rules_that_are_written_differently_merge() {
    let life =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    let mut search = searched(quick(), 0..5);
    let other = searched(quick().with_rule(life.parse().unwrap()), 5..10);
    assert!(other.to_string().contains("rule MAP"));
    search.merge(&other).unwrap();
    assert_eq!(search, searched(quick(), 0..10));
}

#[test]
fn the_memory_cap_is_an_error_or_changes_nothing() {
    // These soups fill the plane, and are given up on at 100,000 cells.
    let settings = SearchSettings::new().with_rule("B2/S".parse().unwrap());
    let capped = |cap, threads| {
        let mut search = Search::new(settings);
        search.set_limits(Limits::default().with_memory(cap));
        search.set_threads(threads);
        search.run(0..2).map(|()| search)
    };
    let error = capped(ByteSize::kib(64), Threads::ALL).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    assert!(error.to_string().contains("64"), "{error}");
    let roomy = searched(settings, 0..2);
    assert_eq!(roomy.unsettled().len(), 2);
    for cap in [64, 96].map(ByteSize::mib) {
        assert_eq!(capped(cap, Threads::ALL).unwrap(), roomy);
    }
}

fn released(name: &str) -> Search {
    Search::load(format!(
        "{}/tests/census/{name}.census",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

#[test]
fn released_searches_hold_what_their_seeds_give_today() {
    for name in ["hex", "symmetric"] {
        let old = released(name);
        let new = searched(*old.settings(), old.seeds().next().unwrap());
        assert_eq!(old.to_string(), new.to_string());
        assert_eq!(old.to_string().parse::<Search>().unwrap(), new);
    }
    // The file has `xp2_3 728` and `xp2_12 325`, which are one object.
    let hexagonal = released("hex");
    let counts = ["xp2_3", "xp2_12"].map(|code| hexagonal.census().count(code));
    assert_eq!(counts, [728 + 325, 0]);
    assert!(
        hexagonal
            .to_string()
            .starts_with("sparse-life census 1.1\n")
    );
}

#[test]
fn a_seed_that_was_unsettled_in_a_released_search_is_not_counted_again() {
    let old = released("life");
    assert!(old.unsettled().eq([4019]));
    let (mut resumed, mut merged) = (old.clone(), old.clone());
    resumed.run(4000..5020).unwrap();
    merged
        .merge(&searched(*old.settings(), 5000..5020))
        .unwrap();
    assert_eq!(resumed, merged);
    assert!(resumed.unsettled().eq([4019]));
    let grown = searched(*old.settings(), 4019..4020);
    assert!(grown.to_string().starts_with("sparse-life census 1.1\n"));
    assert!(grown.unsettled().len() == 0 && merged.merge(&grown).is_err());
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn the_seeds_run_are_the_union_of_the_ranges(ranges in prop::collection::vec((0..40_u64, 0..40_u64), 0..6)) {
        let mut search = Search::new(quick().with_generations(0));
        for &(start, end) in &ranges {
            search.run(start..end)?;
        }
        let expected = (0..40).filter(|seed| ranges.iter().any(|&(start, end)| (start..end).contains(seed)));
        prop_assert!(search.seeds().flatten().eq(expected));
        prop_assert!(search.seeds().zip(search.seeds().skip(1)).all(|(a, b)| a.end < b.start));
    }
}
