//! Guns, rakes and puffers. The patterns and their figures are from LifeWiki (conwaylife.com).

use sparse_life::analysis::{Analysis, Census, Kind, Object, Source};
use sparse_life::{Board, Simulation, Transform};

use crate::{analyzed, pattern, placed};

const SIMKIN_GUN: &str = "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo\
    4$20b2o$20bo$21b3o$23bo!";
const BACKRAKE_1: &str = "5b3o11b3o$4bo3bo9bo3bo$3b2o4bo7bo4b2o$2bobob2ob2o5b2ob2obobo$b2obo4bob2o\
    b2obo4bob2o$o4bo3bo2bobo2bo3bo4bo$12bobo$2o7b2obobob2o7b2o$12bobo$6b3o9b\
    3o$6bo3bo9bo$6bobo4b3o$12bo2bo4b2o$15bo$11bo3bo$11bo3bo$15bo$12bobo!";
const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bob2$8bo$7b2o8b2o$6bo9bo2bo$7b5\
    o4bo2bo$8b4o3b2ob2o$11bo4b2o4b4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4\
    o!";
const PUFFER_1: &str = "b3o6bo5bo6b3o$o2bo5b3o3b3o5bo2bo$3bo4b2obo3bob2o4bo$3bo19bo$3bo2bo13bo2b\
    o$3bo2b2o11b2o2bo$2bo3b2o11b2o3bo!";
const BLOCK_LAYER: &str = "11bobo$2o8bo$2o9bo2bo$13b3o!";
const GLIDER_PRODUCER: &str = "bobo$o$bo2bo$3b3o$26b2o$26b2o!";
const NOAHS_ARK: &str = "10bobo$9bo$10bo2bo$12b3o6$bo$obo12b2$o2bo$2b2o$3bo!";
const BLINKER_PUFFER: &str = "3bo$bo3bo$o$o4bo$5o4b4$b2o$2ob3o$b4o$2b2o5b2$5b2o$3bo4bo$2bo$2bo5bo$2b6o\
    !";
pub const BOATSTRETCHER: &str = "10bo$9b2o$9bobo3bo$13b2o$14bo2bo$12b2obo2bo$8b3ob2o4bo$7bo2bo4bo$6bo4bo4\
    b2o$b2o3bo5bobob2o$2o4b2o9bo$2bo5bo9bo$5b2o2bo6b3o$3bob2o11bobo$3b2o4bo9\
    b2o$2bo2bobo$8b2o2bo$4bo3b3obo$5b2o4b3o$14bo$13b2o!";
const MAX: &str = "18bo$17b3o$12b3o4b2o$11bo2b3o2bob2o$10bo3bobo2bobo$10bo4bobobobob2o$12bo\
    4bobo3b2o$4o5bobo4bo3bob3o$o3b2obob3ob2o9b2o$o5b2o5bo$bo2b2obo2bo2bob2o$\
    7bobobobobobo5b4o$bo2b2obo2bo2bo2b2obob2o3bo$o5b2o3bobobo3b2o5bo$o3b2obo\
    b2o2bo2bo2bob2o2bo$4o5bobobobobobo$10b2obo2bo2bob2o2bo$13bo5b2o5bo$b2o9b\
    2ob3obob2o3bo$2b3obo3bo4bobo5b4o$2b2o3bobo4bo$2b2obobobobo4bo$5bobo2bobo\
    3bo$4b2obo2b3o2bo$6b2o4b3o$7b3o$8bo!";
const GLIDER: &str = "xq4_153";

fn rle(text: &str) -> Board {
    text.parse().unwrap()
}

fn gun() -> Board {
    pattern("gosper-glider-gun")
}

fn entries(census: Option<&Census>) -> Vec<(&str, u64)> {
    let entries = census.into_iter().flat_map(Census::iter);
    entries
        .map(|(code, count)| (code.as_str(), count))
        .collect()
}

fn summary(analysis: &Analysis) -> (Kind, Option<u64>) {
    (analysis.kind(), analysis.period())
}

/// A block `distance` cells along the gun's stream, and `aside` cells to the right of it.
fn block_by_the_stream(distance: i64, aside: i64) -> Board {
    placed("block", (distance + 14 + aside, distance))
}

#[test]
fn the_classics_have_their_published_periods_and_speeds() {
    let (half, twelfth) = (", c/2 orthogonal", ", c/12 diagonal");
    for (board, kind, period, speed) in [
        (gun(), "gun", 30, ""),
        (rle(SIMKIN_GUN), "gun", 120, ""),
        (rle(BACKRAKE_1), "rake", 8, half),
        (rle(SPACE_RAKE), "rake", 20, half),
        (rle(PUFFER_1), "puffer", 128, half),
        (pattern("puffer-train"), "puffer", 140, half),
        (rle(BLINKER_PUFFER), "puffer", 8, half),
        (rle(BLOCK_LAYER), "puffer", 288, twelfth),
        (rle(GLIDER_PRODUCER), "puffer", 384, twelfth),
        (rle(NOAHS_ARK), "puffer", 1344, twelfth),
    ] {
        let analysis = analyzed(&board);
        assert_eq!(
            analysis.to_string(),
            format!("{kind} of period {period}{speed}")
        );
        if kind != "puffer" {
            assert_eq!(entries(analysis.output()), [(GLIDER, 1)]);
        }

        // Far beyond the proof, plain running gains what the output says. Six periods suit the debris.
        let cells = |(code, count)| pattern(code).population() as u64 * count;
        let output = entries(analysis.output()).into_iter();
        let steady: u64 = output
            .filter(|&(code, _)| code != "xp2_318c")
            .map(cells)
            .sum();
        let beacons = analysis.output().unwrap().count("xp2_318c");
        let mut simulation = Simulation::from(board);
        simulation.advance(200_000).unwrap();
        let before = simulation.population();
        simulation.advance(6 * period).unwrap();
        let gain = (simulation.population() - before) as u64 / 6;
        assert!(
            [6, 8]
                .map(|beacon| steady + beacon * beacons)
                .contains(&gain)
        );
    }
}

#[test]
fn debris_is_neither_output_nor_part_of_the_period() {
    let tumbler = "xp14_j9d0d9j";
    let board = gun() | placed(tumbler, (10, -14)) | placed("r-pentomino", (-900, 200));
    let analysis = analyzed(&board);
    assert_eq!(summary(&analysis), (Kind::Gun, Some(30)));
    assert_eq!(entries(analysis.output()), [(GLIDER, 1)]);
    let debris = analysis.debris().unwrap();
    assert_eq!((debris.count(tumbler), debris.count(GLIDER)), (1, 6));
    assert_eq!(debris.total(), 1 + 25);
}

#[test]
fn a_meeting_however_far_off_is_no_gun() {
    let far = 1_000_000_000;
    let kind = |other: Board| (gun() | other).analyze(2000).unwrap().kind();
    let oncoming = pattern("glider").transformed(Transform::Rotate180).unwrap();
    assert_eq!(kind(block_by_the_stream(far, 0)), Kind::Unknown);
    assert_eq!(
        kind(oncoming.translated((far + 14, far)).unwrap()),
        Kind::Unknown
    );
    assert_eq!(kind(placed("glider", (5 - far, -far))), Kind::Unknown);
    assert_eq!(kind(block_by_the_stream(far, 20)), Kind::Gun);

    let rake = |y| {
        (rle(SPACE_RAKE) | placed("block", (far, y)))
            .analyze(2000)
            .unwrap()
    };
    assert_eq!(rake(8).kind(), Kind::Unknown);
}

#[test]
fn an_early_verdict_holds_in_every_lane() {
    let (mut guns, alone) = (0, gun().advanced(5000).unwrap());
    for aside in -12..=12 {
        let block = block_by_the_stream(1000, aside);
        let board = gun() | &block;
        if board.analyze(500).unwrap().kind() == Kind::Gun {
            assert_eq!(board.advanced(5000).unwrap(), &alone | block);
            guns += 1;
        }
    }
    assert!((6..25).contains(&guns), "{guns}");
}

#[test]
fn sources_that_do_not_need_each_other_are_listed_apart() {
    let periods = |board: Board| {
        let analysis = analyzed(&board);
        assert_eq!(summary(&analysis), (Kind::Grows, None));
        Vec::from_iter(analysis.sources().iter().map(|source| source.period()))
    };
    let opposite = gun().transformed(Transform::Rotate180).unwrap();
    assert_eq!(
        periods(gun() | opposite.translated((30, -6)).unwrap()),
        [30, 30]
    );
    assert_eq!(
        periods(gun() | placed("gosper-glider-gun", (1 << 40, 0))),
        [30, 30]
    );
    let rake = rle(BACKRAKE_1).translated((5000, -1000)).unwrap();
    assert_eq!(
        periods(
            opposite.translated((0, -100_000)).unwrap()
                | rake.transformed(Transform::FlipY).unwrap()
        ),
        [8, 30]
    );
}

#[test]
fn like_sources_half_a_period_apart_are_not_mistaken_for_each_other() {
    let engine = pattern("glider-producing-switch-engine");
    let other = engine.advanced(192).unwrap().translated((140, 0)).unwrap();
    let analysis = (engine | other).analyze(20_000).unwrap();
    let motion = |source: &Source| (source.period(), source.displacement());
    let motions = Vec::from_iter(analysis.sources().iter().map(motion));
    assert_eq!(motions, [(384, Some((-32, -32))); 2]);
}

#[test]
fn a_puffer_is_proven_though_it_is_only_ships_in_flight_for_most_of_its_period() {
    // Jason Summers's 2c/5 puffer 1.
    let puffer = rle(
        "15bo13bo52bo13bo$14bobo11bobo50bobo11bobo$13b2ob2o9b2ob2o48b2ob2o9b2ob2o$13b2o3bo7bo3b2o48b2\
        o3bo7bo3b2o$14bob4o5b4obo50bob4o5b4obo$14b2o3bo5bo3b2o50b2o3bo5bo3b2o$18b3o3b3o58b3o3b3o$15b\
        2o2bo5bo2b2o52b2o2bo5bo2b2o$15b4o2b3o2b4o52b4o2b3o2b4o$15bobo3b3o3bobo52bobo3b3o3bobo$13b3o2\
        bo7bo2b3o48b3o2bo7bo2b3o$18bo2bobo2bo58bo2bobo2bo$20bo3bo62bo3bo$13b2o15b2o48b2o15b2o$18b2o2\
        bo2b2o58b2o2bo2b2o$21b3o64b3o6$87bo$86b3o$86bob2o$87b3o$87b2o4$4bo5bo90bo5bo$3b3o3b3o88b3o3b\
        3o$2bo2bo3bo2bo86bo2bo3bo2bo$b3o7b3o84b3o7b3o$2bobo5bobo86bobo5bobo$4b2o3b2o90b2o3b2o$o4bo3b\
        o4bo82bo4bo3bo4bo$5bo3bo92bo3bo$2o3bo3bo3b2o82b2o3bo3bo3b2o$2bo2bo3bo2bo86bo2bo3bo2bo$4bo5bo\
        90bo5bo25$43bo5bo12bo5bo$42bobo3bobo10bobo3bobo$41b2ob2ob2ob2o8b2ob2ob2ob2o$41bo2bo3bo2bo8bo\
        2bo3bo2bo$39b2ob2o5b2ob2o4b2ob2o5b2ob2o$40b2o9b2o6b2o9b2o$41b2o7b2o8b2o7b2o$42bo7bo10bo7bo$3\
        9b2o11b2o4b2o11b2o$40b3o7b3o6b3o7b3o$43bobobobo12bobobobo!",
    );
    // The glider shows whether the debris is given at the generation of the proof.
    let puffer = puffer | placed("glider", (100_000, 0));
    for limit in [33_000, 40_000] {
        let analysis = puffer.analyze(limit).unwrap();
        assert_eq!(summary(&analysis), (Kind::Puffer, Some(10_150)), "{limit}");
        let debris = analysis.objects().unwrap().iter().flat_map(Object::cells);
        let proven = puffer.advanced(analysis.proven_at().unwrap()).unwrap();
        assert!(proven.is_superset(&Board::from_iter(debris)));
    }
}

#[test]
fn streams_that_will_cross_are_unknown() {
    let mirrored = gun().transformed(Transform::FlipX).unwrap();
    let board = gun() | mirrored.translated((1_000_000, 0)).unwrap();
    assert_eq!(board.analyze(2000).unwrap().kind(), Kind::Unknown);
}

#[test]
fn a_wick_is_a_trail_that_cannot_be_counted() {
    let analysis = analyzed(&rle(BOATSTRETCHER));
    assert_eq!(analysis.to_string(), "puffer of period 4, c/4 diagonal");
    assert_eq!(analysis.output(), None);
    let far = 1_000_000_000;
    let (dx, dy) = analysis.displacement().unwrap();
    let blocked = rle(BOATSTRETCHER) | placed("block", (10 + dx * far, 10 + dy * far));
    assert_eq!(blocked.analyze(2000).unwrap().kind(), Kind::Unknown);
}

#[test]
fn a_puffer_that_keeps_pace_with_a_wickstretcher_is_a_source_of_its_own() {
    let board = rle(include_str!("faults/wick-beside-puffer.rle"));
    // The puffer is moved from well clear of the wick to right beside it.
    let puffer = Board::from_iter(board.iter().filter(|&(x, _)| x >= 100));
    for rise in [0, 40, 55] {
        let analysis = analyzed(&((&board - &puffer) | puffer.translated((0, -rise)).unwrap()));
        let [wick, blinkers] = analysis.sources() else {
            panic!("{analysis} at {rise}");
        };
        assert_eq!((wick.period(), wick.output()), (4, None));
        assert_eq!(blinkers.period(), 8);
        assert_eq!(entries(blinkers.output()), [("xp2_7", 1)]);
        assert_eq!(analysis.debris(), None);
    }
}

#[test]
fn whatever_lies_beside_a_wick_is_debris() {
    let analysis = analyzed(&rle(include_str!("faults/wick-beside-block.rle")));
    assert_eq!(summary(&analysis), (Kind::Puffer, Some(4)));
    assert_eq!(entries(analysis.debris()), [("xs4_33", 1)]);

    // Behind its end, close beside it, and to one side of where it will be.
    for corner in [(30, 25), (-40, -62), (-5000, -5020), (-1 << 40, 0)] {
        let board = rle(BOATSTRETCHER) | placed("pulsar", (100, 0)) | placed("block", corner);
        let analysis = analyzed(&board);
        assert_eq!(summary(&analysis), (Kind::Puffer, Some(4)), "{corner:?}");
        assert_eq!(analysis.debris().unwrap().total(), 2);
        let is_the_block = |object: &Object| object.bounds().min() == corner;
        assert!(analysis.objects().unwrap().iter().any(is_the_block));
    }
}

#[test]
fn a_gun_s_stream_is_no_wick() {
    let gun = gun().transformed(Transform::Rotate180).unwrap();
    for distance in [100, 400] {
        let analysis = analyzed(&(rle(BOATSTRETCHER) | gun.translated((distance, 0)).unwrap()));
        let kinds = Vec::from_iter(analysis.sources().iter().map(Source::kind));
        assert_eq!(kinds, [Kind::Puffer, Kind::Gun]);
        assert_eq!(analysis.debris(), None);
    }
}

#[test]
fn ships_beyond_a_gap_in_a_stream_are_debris_beside_any_other_gun() {
    let analysis = analyzed(&rle(include_str!("faults/debris-lost-beside-gun.rle")));
    assert_eq!(analysis.sources().len(), 2);
    assert_eq!(entries(analysis.debris()), [(GLIDER, 10)]);
}

#[test]
fn a_source_has_its_place_from_the_first_period_in_which_it_is_whole() {
    for corner in [(0, 0), (-1 << 50, 7)] {
        for name in ["gosper-glider-gun", "simkin-glider-gun", "new-gun-1"] {
            let gun = placed(name, corner);
            let analysis = analyzed(&(&gun | placed("r-pentomino", (corner.0 + 900, -2000))));
            let [source] = analysis.sources() else {
                panic!("{name}: {analysis}")
            };
            assert_eq!(
                (source.repeats_from(), source.bounds()),
                (0, gun.bounds()),
                "{name}"
            );
        }
    }

    // A switch engine lays its first regular blocks only after a long chaotic start.
    let analysis = analyzed(&rle(BLOCK_LAYER));
    let source = &analysis.sources()[0];
    let (start, bounds) = (source.repeats_from(), source.bounds().unwrap());
    assert!(start > 0 && start.is_multiple_of(288));
    let first = rle(BLOCK_LAYER).advanced(start).unwrap();
    let (dx, dy) = source.displacement().unwrap();
    let engine_after = |generations, periods: i64| {
        let board = first.advanced(generations).unwrap();
        let moved_back = board.translated((-periods * dx, -periods * dy)).unwrap();
        Board::from_iter(moved_back.cells_in(bounds))
    };
    assert!(engine_after(0, 0).population() > 20);
    assert_eq!(engine_after(0, 0), engine_after(288 * 1000, 1000));
}

#[test]
fn quadratic_growth_is_unknown() {
    assert_eq!(rle(MAX).analyze(500).unwrap().kind(), Kind::Unknown);
}
