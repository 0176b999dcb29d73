//! How a periodic pattern moves.

use std::fmt;

/// Says that a pattern repeats after `period` generations, moved by `displacement`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    pub period: u64,
    pub displacement: (i64, i64),
}

impl Motion {
    /// The longest period that is ever searched for. The product of two periods and a distance then
    /// fits in an `i128`.
    pub const MAX_PERIOD: u64 = 1 << 30;

    pub fn is_stationary(self) -> bool {
        self.displacement == (0, 0)
    }

    /// This motion, unless it is stationary.
    pub fn moving(self) -> Option<Motion> {
        (!self.is_stationary()).then_some(self)
    }

    /// The distance covered in `generations`, rounded down on each axis.
    pub fn travel(self, generations: u64) -> (i64, i64) {
        let scale = |distance: i64| {
            (i128::from(distance) * i128::from(generations)).div_euclid(self.period.into()) as i64
        };
        (scale(self.displacement.0), scale(self.displacement.1))
    }

    /// The motion with the same velocity and the given `period`, if its displacement is a whole
    /// number of cells.
    pub fn with_period(self, period: u64) -> Option<Motion> {
        period
            .is_multiple_of(self.velocity().generations)
            .then(|| Motion {
                period,
                displacement: self.travel(period),
            })
    }

    pub fn velocity(self) -> Velocity {
        let (dx, dy) = self.displacement;
        let divisor = gcd(self.period, gcd(dx.unsigned_abs(), dy.unsigned_abs()));
        Velocity {
            generations: self.period / divisor,
            displacement: (dx / divisor as i64, dy / divisor as i64),
        }
    }
}

/// A spaceship's speed and direction, in lowest terms.
///
/// It prints as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`, where c is one cell per
/// generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Velocity {
    generations: u64,
    displacement: (i64, i64),
}

impl Velocity {
    pub(crate) const REST: Velocity = Velocity {
        generations: 1,
        displacement: (0, 0),
    };

    /// The `(dx, dy)` covered in [`generations`](Self::generations).
    pub fn displacement(self) -> (i64, i64) {
        self.displacement
    }

    /// The denominator of the speed. It divides the period.
    pub fn generations(self) -> u64 {
        self.generations
    }

    /// This velocity minus `other`, as a displacement on each axis and the generations that it
    /// takes.
    pub(crate) fn relative_to(self, other: Velocity) -> ([i128; 2], i128) {
        let (ours, theirs) = (i128::from(self.generations), i128::from(other.generations));
        let gain = |a: i64, b: i64| i128::from(a) * theirs - i128::from(b) * ours;
        let (a, b) = (self.displacement, other.displacement);
        ([gain(a.0, b.0), gain(a.1, b.1)], ours * theirs)
    }
}

impl fmt::Display for Velocity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (dx, dy) = (self.displacement.0.abs(), self.displacement.1.abs());
        let (long, short) = (dx.max(dy), dx.min(dy));
        let direction = match short {
            0 => "orthogonal",
            _ if short == long => "diagonal",
            _ => "oblique",
        };
        if short != 0 && short != long {
            write!(f, "({long},{short})")?;
        } else if long != 1 {
            write!(f, "{long}")?;
        }
        match self.generations {
            1 => write!(f, "c {direction}"),
            generations => write!(f, "c/{generations} {direction}"),
        }
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple of two periods, saturating at `u64::MAX`.
pub(crate) fn common_period(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}
