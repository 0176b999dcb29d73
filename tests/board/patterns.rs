//! Each built-in pattern is what its name and description say.

use std::collections::BTreeSet;

use sparse_life::analysis::{Apgcode, Kind};
use sparse_life::{Board, ErrorKind, Rect, Rule, patterns};

fn after(name: &str, generations: u64) -> Board {
    let mut board = patterns::get(name).unwrap();
    (0..generations).for_each(|_| board.step().unwrap());
    board
}

#[test]
fn every_file_is_a_classic_with_a_true_header() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns")).unwrap();
    let files: BTreeSet<_> = folder
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    assert_eq!(
        files,
        patterns::names()
            .map(|name| format!("{name}.rle"))
            .collect()
    );

    for name in patterns::names() {
        let (text, bounds) = (
            patterns::rle(name).unwrap(),
            after(name, 0).bounds().unwrap(),
        );
        assert_eq!(bounds.min(), (0, 0), "{name}");
        assert!(
            text.contains(&format!("x = {}, y = {},", bounds.width(), bounds.height())),
            "{name}"
        );
        assert!(text.starts_with("#N ") && text.contains("\n#C "), "{name}");
    }
}

#[test]
fn periodic_classics_first_recur_at_their_period() {
    for (name, population, period, (dx, dy)) in [
        ("block", 4, 1, (0, 0)),
        ("beehive", 6, 1, (0, 0)),
        ("loaf", 7, 1, (0, 0)),
        ("boat", 5, 1, (0, 0)),
        ("blinker", 3, 2, (0, 0)),
        ("toad", 6, 2, (0, 0)),
        ("beacon", 6, 2, (0, 0)),
        ("pulsar", 48, 3, (0, 0)),
        ("pentadecathlon", 12, 15, (0, 0)),
        ("glider", 5, 4, (1, 1)),
        ("lwss", 9, 4, (-2, 0)),
        ("mwss", 11, 4, (-2, 0)),
        ("hwss", 13, 4, (-2, 0)),
    ] {
        let moved: Board = after(name, 0)
            .iter()
            .map(|(x, y)| (x + dx, y + dy))
            .collect();
        let recurrence = (1..=period).find(|&generations| after(name, generations) == moved);
        assert_eq!(
            (moved.population(), recurrence),
            (population, Some(period)),
            "{name}"
        );
    }
}

#[test]
fn long_runners_reach_their_published_populations() {
    assert_eq!(after("r-pentomino", 1103).population(), 116);
    assert_eq!(after("acorn", 5206).population(), 633);
    assert!(!after("diehard", 129).is_empty() && after("diehard", 130).is_empty());
}

#[test]
fn the_gun_is_in_its_usual_phase_and_fires_every_30_generations() {
    let (gun, later) = (
        after("gosper-glider-gun", 0),
        after("gosper-glider-gun", 300),
    );
    let bounds = Rect::new((0, 0), (35, 8));
    assert_eq!((gun.bounds(), gun.population()), (Some(bounds), 36));
    assert_eq!(later.cells_in(bounds).collect::<Board>(), gun);
    assert_eq!(later.population(), 36 + 10 * 5);
}

#[test]
fn the_puffer_runs_upward_at_half_the_speed_of_light_and_leaves_a_trail() {
    let bounds = after("puffer-train", 280).bounds().unwrap();
    assert_eq!(bounds.min().1, -140);
    assert!(bounds.height() > 120);
}

#[test]
fn names_are_matched_loosely_and_a_wrong_one_lists_the_right_ones() {
    assert_eq!(after("Gosper glider_gun", 0), after("gosper-glider-gun", 0));
    assert_eq!(after("LWSS", 0), after("lightweight-spaceship", 0));
    let error = patterns::get("glide").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    assert!(error.to_string().contains("pulsar, pentadecathlon"));
}

#[test]
fn names_are_distinct_and_short_forms_are_known() {
    let files: BTreeSet<_> = patterns::names()
        .map(|name| patterns::rle(name).unwrap())
        .collect();
    assert_eq!(files.len(), patterns::names().len());
    assert!(files.len() >= 250);
    assert_eq!(after("eater", 0).to_string(), "OO..\nO.O.\n..O.\n..OO");
    assert_eq!(after("pi", 0), after("pi-heptomino", 0));
    assert_eq!(
        after("queen bee shuttle", 0),
        after("cis-queen-bee-shuttle", 0)
    );
}

/// What a description says. Its figures are LifeWiki's, or else were measured with other programs.
#[derive(Debug)]
enum Claim {
    Repeats {
        kind: Kind,
        period: u64,
        shift: (i64, i64),
    },
    Emits {
        kind: Kind,
        period: u64,
        shift: (i64, i64),
    },
    Settles {
        lifespan: u64,
        population: usize,
    },
}

/// The claim of each pattern after the classics, whose descriptions are checked one by one above.
fn claims() -> impl Iterator<Item = (&'static str, Claim)> {
    let others = patterns::names()
        .skip_while(|&name| name != "puffer-train")
        .skip(1);
    others.map(|name| {
        let text = patterns::rle(name)
            .unwrap()
            .lines()
            .find_map(|line| line.strip_prefix("#C "));
        let text = text.unwrap().replace([',', '.', '(', ')'], "");
        let numbers: Vec<i64> = text
            .split(' ')
            .filter_map(|word| word.parse().ok())
            .collect();
        let has_population = |count| after(name, 0).population() as i64 == count;
        let repeats = |kind, period, shift| Claim::Repeats {
            kind,
            period: period as u64,
            shift,
        };
        let emits = |kind, period, shift| Claim::Emits {
            kind,
            period: period as u64,
            shift,
        };
        let claim = match (text.split(' ').nth(1).unwrap(), &numbers[..]) {
            ("still", &[cells]) if has_population(cells) => repeats(Kind::StillLife, 1, (0, 0)),
            ("oscillator", &[period]) => repeats(Kind::Oscillator, period, (0, 0)),
            ("spaceship", &[period, dx, dy]) => repeats(Kind::Spaceship, period, (dx, dy)),
            ("gun", &[period]) => emits(Kind::Gun, period, (0, 0)),
            ("puffer", &[period, dx, dy]) => emits(Kind::Puffer, period, (dx, dy)),
            ("rake", &[period, dx, dy]) => emits(Kind::Rake, period, (dx, dy)),
            ("active" | "methuselah", &[cells, lifespan, population]) if has_population(cells) => {
                Claim::Settles {
                    lifespan: lifespan as u64,
                    population: population as usize,
                }
            }
            _ => panic!("{name} is not {text:?}"),
        };
        (name, claim)
    })
}

fn moved(cells: impl Iterator<Item = (i64, i64)>, (dx, dy): (i64, i64)) -> Board {
    cells.map(|(x, y)| (x + dx, y + dy)).collect()
}

#[test]
fn every_periodic_pattern_first_recurs_at_its_period() {
    for (name, claim) in claims() {
        let Claim::Repeats {
            kind,
            period,
            shift,
        } = claim
        else {
            continue;
        };
        let (start, mut board) = (after(name, 0), after(name, 0));
        let recurrence = (1..=period).find_map(|generation| {
            board.step().unwrap();
            let corner = board.bounds().unwrap().min();
            (board == moved(start.iter(), corner)).then_some((generation, corner))
        });
        assert_eq!(recurrence, Some((period, shift)), "{name}");
        assert_eq!(start.analyze(1000).unwrap().kind(), kind, "{name}");
    }
}

#[test]
fn every_source_repeats_and_grows() {
    for (name, claim) in claims() {
        let Claim::Emits {
            kind,
            period,
            shift,
        } = claim
        else {
            continue;
        };
        // Any start-up reaction is over by then.
        let periods = 600_u64.div_ceil(period) + 1;
        let (bounds, mut board) = (
            after(name, 0).bounds().unwrap(),
            after(name, periods * period),
        );
        let engine = |board: &Board, periods: i64| -> Board {
            let back = (-shift.0 * periods, -shift.1 * periods);
            moved(board.iter(), back).cells_in(bounds).collect()
        };
        let (before, population) = (engine(&board, periods as i64), board.population());
        (0..period).for_each(|_| board.step().unwrap());
        assert!(
            !before.is_empty() && board.population() > population,
            "{name}"
        );
        assert_eq!(engine(&board, periods as i64 + 1), before, "{name}");

        let analysis = after(name, 0).analyze(100_000).unwrap();
        assert_eq!(analysis.kind(), kind, "{name}");
        let periods = analysis.sources().iter().map(|source| source.period());
        assert_eq!(periods.max(), Some(period), "{name}");
    }
}

#[test]
fn every_active_object_settles_when_and_as_it_should() {
    for (name, claim) in claims() {
        let Claim::Settles {
            lifespan,
            population,
        } = claim
        else {
            continue;
        };
        // The hash set is too slow for the longest, of tens of thousands of generations.
        let mut board = after(name, lifespan.min(1000));
        board.advance(lifespan.saturating_sub(1000)).unwrap();
        assert_eq!(board.population(), population, "{name}");
        let analysis = after(name, 0).analyze(100_000).unwrap();
        assert_eq!(analysis.lifespan(), Some(lifespan), "{name}");
    }
}

#[test]
fn a_census_names_every_single_object_and_get_knows_that_name() {
    let mut wrong = Vec::new();
    for name in patterns::names() {
        let analysis = after(name, 0).analyze(312).unwrap();
        let Some(code) = analysis.apgcode() else {
            continue;
        };
        let named = code.name(Rule::LIFE).map(|name| after(name, 0));
        let is_single = analysis.census().unwrap().count(code) == 1;
        if named != is_single.then(|| after(name, 0)) {
            wrong.push(code.to_string());
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join(" "));
}

#[test]
fn a_name_under_another_rule_depends_on_the_whole_period() {
    let name =
        |code: &str, rule: &str| code.parse::<Apgcode>().unwrap().name(rule.parse().unwrap());
    assert_eq!(
        name("ys288_24_24_ba0ec2fb", "B3/S23"),
        Some("block-laying switch engine")
    );
    assert_eq!(name("ys288_24_24_ba0ec2fb", "B38/S23"), None);
    for pattern in [
        "centinal",
        "twin-bees-shuttle",
        "gabriels-p138",
        "achims-p144",
    ] {
        let analysis = after(pattern, 0).analyze(200).unwrap();
        for rule in ["B38/S23", "B3/S238", "B37/S23"] {
            let (mut life, mut other) = (after(pattern, 0), after(pattern, 0));
            other.set_rule(rule.parse().unwrap()).unwrap();
            let is_same = (0..analysis.period().unwrap()).all(|_| {
                life.step().and(other.step()).unwrap();
                life == other.iter().collect()
            });
            let name = name(analysis.apgcode().unwrap().as_str(), rule);
            assert_eq!(name.is_some(), is_same, "{pattern} under {rule}");
        }
    }
}
