//! Sets of diagonals.

/// Two cells with a neighbour in common lie up to two rows and two columns apart.
const REACH: i128 = 4;
/// More ranges than this are joined across their narrowest gaps, which bounds the work for a node.
const MOST_RANGES: usize = 32;

/// Lanes of one axis, as the first and last of each range, in order. It may hold more than it was given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Lanes(Vec<(i128, i128)>);

impl Lanes {
    pub fn covering(mut ranges: Vec<(i128, i128)>) -> Lanes {
        ranges.sort_unstable();
        // No other lane could pass through a narrower gap.
        let mut widest_gap = 2 * REACH;
        loop {
            ranges.dedup_by(|next, kept| {
                let is_near = next.0 - kept.1 <= widest_gap;
                if is_near {
                    kept.1 = kept.1.max(next.1);
                }
                is_near
            });
            if ranges.len() <= MOST_RANGES {
                return Lanes(ranges);
            }
            widest_gap *= 2;
        }
    }

    pub fn moved(&self, by: i128) -> impl Iterator<Item = (i128, i128)> {
        (self.0.iter()).map(move |(first, last)| (first + by, last + by))
    }

    /// Whether no cell can have neighbours in both sets.
    pub fn is_clear_of(&self, other: &Lanes) -> bool {
        let (mut ours, mut theirs) = (&self.0[..], &other.0[..]);
        while let ([our, later_ours @ ..], [their, later_theirs @ ..]) = (ours, theirs) {
            if our.1 + REACH < their.0 {
                ours = later_ours;
            } else if their.1 + REACH < our.0 {
                theirs = later_theirs;
            } else {
                return false;
            }
        }
        true
    }

    pub fn memory(&self) -> usize {
        self.0.capacity() * size_of::<(i128, i128)>()
    }
}
