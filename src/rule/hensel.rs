//! Alan Hensel's letters, which name the ways to arrange a number of neighbours, up to symmetry.

use crate::Transform;
use crate::rule::Neighbourhood;

const RING: u16 = 0b111_101_111;

/// One arrangement for each letter of 0 to 4 neighbours, in alphabetical order. The letters of 5 to
/// 8 neighbours name the complements of those of 3 to 0.
#[rustfmt::skip]
const ARRANGEMENTS: [&[(char, u16)]; 5] = [
    &[],
    &[('c', 0b100_000_000), ('e', 0b010_000_000)],
    &[
        ('a', 0b110_000_000), ('c', 0b101_000_000), ('e', 0b010_100_000), ('i', 0b010_000_010),
        ('k', 0b010_000_001), ('n', 0b100_000_001),
    ],
    &[
        ('a', 0b110_100_000), ('c', 0b101_000_100), ('e', 0b010_101_000), ('i', 0b111_000_000),
        ('j', 0b011_100_000), ('k', 0b010_100_001), ('n', 0b101_100_000), ('q', 0b110_000_001),
        ('r', 0b110_000_010), ('y', 0b010_000_101),
    ],
    &[
        ('a', 0b111_100_000), ('c', 0b101_000_101), ('e', 0b010_101_010), ('i', 0b101_101_000),
        ('j', 0b011_100_010), ('k', 0b011_100_001), ('n', 0b111_000_100), ('q', 0b110_100_001),
        ('r', 0b110_101_000), ('t', 0b111_000_010), ('w', 0b011_100_100), ('y', 0b011_000_101),
        ('z', 0b110_000_011),
    ],
];

pub(super) fn is_letter(letter: char) -> bool {
    letters(4).any(|(known, _)| known == letter)
}

/// The letters of `count` neighbours in alphabetical order, each with one of its arrangements.
pub(super) fn letters(count: u32) -> impl Iterator<Item = (char, Neighbourhood)> {
    let flip = if count > 4 { RING } else { 0 };
    let arrangements = ARRANGEMENTS[count.min(8 - count) as usize].iter();
    arrangements.map(move |&(letter, cells)| (letter, Neighbourhood(cells ^ flip)))
}

/// The letter of the cells around the centre. Counts of 0 and 8 have none.
pub(super) fn letter(around: Neighbourhood) -> Option<char> {
    let images = Transform::ALL.map(|turn| Neighbourhood(around.0 & RING).transformed(turn));
    let mut letters = letters(around.count());
    letters.find_map(|(letter, cells)| images.contains(&cells).then_some(letter))
}
