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

#[cfg(feature = "catagolue")]
#[test]
fn catagolues_soups_are_those_of_lifelib() {
    use sparse_life::analysis::CatagolueSoup;

    // The same checksum of what `hashsoup` in lifelib 2.5.6 gives for the first 20 seeds.
    for (root, symmetry, expected) in [
        ("k_test", "C1", 0xa78728d1),
        ("k_test", "C2_1", 0xb1ecd6c4),
        ("k_test", "C2_2", 0x873d91ca),
        ("k_test", "C2_4", 0x13bec391),
        ("k_test", "C4_1", 0x43b19442),
        ("k_test", "C4_4", 0x8f86c5e6),
        ("k_test", "D2_+1", 0x121f1b28),
        ("k_test", "D2_+2", 0x1f622b11),
        ("k_test", "D2_x", 0x6de64ab6),
        ("k_test", "D4_+1", 0x6d8e46e2),
        ("k_test", "D4_+2", 0x360a5b78),
        ("k_test", "D4_+4", 0x17ef847a),
        ("k_test", "D4_x1", 0x6c07ce22),
        ("k_test", "D4_x4", 0x395f3d32),
        ("k_test", "D8_1", 0x9858c68a),
        ("k_test", "D8_4", 0xa9b5d4f6),
        ("k_test", "8x32", 0x16cedf49),
        ("k_test", "4x64", 0x6f977b3d),
        ("k_test", "2x128", 0xa47aa063),
        ("k_test", "1x256", 0x73ce8dd0),
        ("l_test", "C2_2", 0x4b748a90),
        ("@k_test", "C1", 0xa78728d1),
        ("", "C1", 0xc12d2d7d),
    ] {
        let soup = CatagolueSoup::new(root)
            .unwrap()
            .with_symmetry(symmetry)
            .unwrap();
        let (mut checksum, mut bounds) = (0_u32, Vec::new());
        for board in (0..20).map(|n| soup.generate(n)) {
            let mut cells: Vec<_> = board.iter().collect();
            cells.sort_unstable();
            for (x, y) in cells {
                checksum = checksum
                    .wrapping_mul(1_000_003)
                    .wrapping_add((1000 * x + y) as u32);
            }
            bounds.extend(board.bounds());
        }
        assert_eq!(checksum, expected, "{soup:?}");
        assert_eq!(bounds.into_iter().reduce(Rect::union), Some(soup.area()));
    }
    let refusal = CatagolueSoup::new(&"k".repeat(256)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::InvalidArgument);
}
