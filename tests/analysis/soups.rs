//! Seeded random patterns.

use sparse_life::{ErrorKind, Rect, Soup, Symmetry, Transform};

use crate::common::{soup, splitmix64};

fn square(side: i64) -> Soup {
    Soup::new(Rect::new((0, 0), (side - 1, side - 1))).unwrap()
}

#[test]
fn cells_come_from_splitmix64() {
    assert_eq!(square(100).generate(1), soup(100));

    let quarter = square(10).with_density(0.25).unwrap().generate(9);
    for (index, word) in (0..100).zip(splitmix64(9)) {
        assert_eq!(quarter.contains((index % 10, index / 10)), word < 1 << 62);
    }
}

#[test]
fn the_density_is_the_share_of_live_cells() {
    for (density, expected) in [(0.0, 0..1), (0.1, 900..1100), (1.0, 10_000..10_001)] {
        let board = square(100).with_density(density).unwrap().generate(5);
        assert!(expected.contains(&board.population()), "{density}");
    }
}

#[test]
fn soups_have_their_symmetry_and_no_more() {
    for (&symmetry, order) in Symmetry::ALL.iter().zip([1, 2, 4, 2, 2, 4, 4, 8]) {
        assert_eq!(symmetry.to_string().parse::<Symmetry>().unwrap(), symmetry);
        for side in [15, 16] {
            let board = square(side).with_symmetry(symmetry).unwrap().generate(3);
            let keeps =
                |&t: &Transform| board.transformed(t).unwrap().normalized().unwrap() == board;
            let kept: Vec<Transform> = Transform::ALL.into_iter().filter(keeps).collect();
            assert_eq!((kept.len(), &kept[..]), (order, symmetry.transforms()));
        }
    }
}

#[test]
fn a_soup_may_fill_a_corner_of_the_plane() {
    let area = Rect::new((i64::MAX - 15, i64::MIN), (i64::MAX, i64::MIN + 15));
    let board = Soup::new(area).unwrap().generate(1);
    assert_eq!(board, soup(16).translated(area.min()).unwrap());
}

#[test]
fn impossible_recipes_are_refused() {
    let oblong = Soup::new(Rect::new((0, 0), (7, 31))).unwrap();
    assert!(oblong.with_symmetry(Symmetry::D4Orthogonal).is_ok());
    for refusal in [
        oblong.with_symmetry(Symmetry::C4),
        oblong.with_density(1.5),
        oblong.with_density(f64::NAN),
    ] {
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    assert_eq!(
        Soup::new(Rect::PLANE).unwrap_err().kind(),
        ErrorKind::LimitExceeded
    );
}
