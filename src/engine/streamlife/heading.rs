//! The ways in which a stream may travel.

use std::ops::BitAnd;

/// The generations that a glider takes to move by one cell.
pub(super) const PERIOD: usize = 4;

/// A move across and down, in one period.
type Heading = (i32, i32);

/// North-west, north-east, south-west and south-east.
const HEADINGS: [Heading; 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];

/// One of the two families of diagonals, each of which is a lane.
#[derive(Clone, Copy)]
pub(super) enum Axis {
    Falling,
    Rising,
}

impl Axis {
    pub const BOTH: [Axis; 2] = [Axis::Falling, Axis::Rising];

    /// The number of the diagonal through a cell.
    pub fn lane(self, x: i128, y: i128) -> i128 {
        match self {
            Axis::Falling => x - y,
            Axis::Rising => x + y,
        }
    }
}

/// A set of headings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Headings(pub u8);

impl Headings {
    pub const BITS: usize = HEADINGS.len();
    pub const ALL: Headings = Headings((1 << Headings::BITS) - 1);

    /// Has a flag for each of [`HEADINGS`].
    #[inline(always)]
    pub fn from_flags(flags: [bool; 4]) -> Headings {
        Headings((0..).zip(flags).map(|(i, flag)| u8::from(flag) << i).sum())
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn has_any(self, test: impl Fn(Heading) -> bool) -> bool {
        !(self & Headings::from_flags(HEADINGS.map(test))).is_empty()
    }

    pub fn has_northward(self) -> bool {
        self.has_any(|(_, dy)| dy < 0)
    }

    pub fn has_opposites(self) -> bool {
        let has = |wanted: Heading| self.has_any(|heading| heading == wanted);
        self.has_any(|(dx, dy)| has((dx, dy)) && has((-dx, -dy)))
    }

    /// Whether one of them keeps every cell in its lane of `axis`.
    #[inline(always)]
    pub fn follows(self, axis: Axis) -> bool {
        self.has_any(|(dx, dy)| axis.lane(dx.into(), dy.into()) == 0)
    }
}

impl BitAnd for Headings {
    type Output = Headings;

    fn bitand(self, other: Headings) -> Headings {
        Headings(self.0 & other.0)
    }
}
