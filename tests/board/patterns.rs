//! Each classic is what its name and description say.

use std::collections::BTreeSet;

use sparse_life::{Board, ErrorKind, Rect, patterns};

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
