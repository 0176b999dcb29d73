//! Iteration over the set bits of a word.

/// The indices of the set bits of `word`, lowest first.
#[inline(always)]
pub(crate) fn set_bits(word: impl Into<u64>) -> SetBits {
    SetBits(word.into())
}

/// The indices at which `flags`, of which there are at most 64, are true.
///
/// Every flag is evaluated first, and no branch or store depends on one. If evaluating them misses
/// the cache, the misses therefore overlap.
#[inline(always)]
pub(crate) fn indices_of_true(flags: impl DoubleEndedIterator<Item = bool>) -> SetBits {
    // Going backwards replaces a variable shift for each flag with a constant one.
    let mut bits = 0;
    for flag in flags.rev() {
        bits = bits << 1 | u64::from(flag);
    }
    SetBits(bits)
}

/// The iterator that [`set_bits`] returns. It holds the bits that it has not yet visited.
pub(crate) struct SetBits(u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let index = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(index)
    }
}

#[test]
fn set_bits_come_lowest_first() {
    for word in [0, 1, 0b1011_0100, 1 << 63, u64::MAX] {
        let is_set = |index: usize| word >> index & 1 == 1;
        let expected = Vec::from_iter((0..64).filter(|&index| is_set(index)));
        assert_eq!(Vec::from_iter(set_bits(word)), expected);
        assert_eq!(
            Vec::from_iter(indices_of_true((0..64).map(is_set))),
            expected
        );
    }
}
