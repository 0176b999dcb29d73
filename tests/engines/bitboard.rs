//! A bitboard is a plain value. Its operations are checked under `src/bitboard`, at every SIMD level.

use std::hint::black_box;

use sparse_life::{Bitboard, BitboardRule, Transform};

use crate::{allocations, glider_at, gun};

#[test]
fn a_bitboard_takes_512_bytes_and_never_allocates() {
    assert_eq!(size_of::<Bitboard>(), 512);
    let boards = [gun().translated((-18, 0)).unwrap(), glider_at((0, 0))];
    let rules = ["B3/S23", "B36/S23", "B3/S2-i34q"];
    let rules = rules.map(|rule| BitboardRule::new(rule.parse().unwrap()).unwrap());

    let before = allocations::count();
    let [mut cells, glider] = [0, 1].map(|index| Bitboard::try_from(&boards[index]).unwrap());
    for rule in &rules {
        rule.advance(&mut cells, 10);
        black_box(rule.interacting_offsets(&cells, &glider));
    }
    cells ^= cells.transformed(Transform::Rotate90).translated((1, 2));
    black_box(cells.matching_offsets(&glider, &(glider.dilated() - glider)));
    black_box((cells.components().count(), cells.iter().count()));
    black_box((cells.population(), cells.bounds()));
    assert_eq!(allocations::count(), before);
}
