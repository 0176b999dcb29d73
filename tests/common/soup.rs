//! The soups that the tests, the benchmarks and the published populations all use.

use sparse_life::Cell;

/// The outputs of the splitmix64 generator.
pub fn splitmix64(mut state: u64) -> impl Iterator<Item = u64> {
    std::iter::repeat_with(move || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    })
}

/// Successive squares filled from splitmix64 seeded with 1, in row order and lowest bit first.
pub fn soups(side: i64) -> impl Iterator<Item = Vec<Cell>> {
    let mut bits = splitmix64(1).flat_map(|word| (0..64).map(move |n| word >> n & 1 != 0));
    std::iter::repeat_with(move || {
        let square = (0..side).flat_map(|y| (0..side).map(move |x| (x, y)));
        square.filter(|_| bits.next() == Some(true)).collect()
    })
}

/// The first of the [`soups`], with its top-left corner at (0, 0).
pub fn soup(side: i64) -> sparse_life::Board {
    soups(side).take(1).flatten().collect()
}
