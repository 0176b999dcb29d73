//! Whether a set of gliders can have come from infinity.
//!
//! Gliders can only disturb each other at a cell that is next to two of them, so only while two
//! are *close*: the centres of their boxes are at most [`CLOSE`] apart on both axes.
//!
//! - Two gliders with different directions are close during a few periods at most, which one
//!   division finds. Those generations are tested with every glider that is then nearby, since a
//!   third may add to a cell's neighbours.
//! - Gliders with the same direction keep their distances, and far enough in the past all others
//!   are far away. So they are tested among themselves, for one period.

use std::ops::Range;

use super::glider::Glider;
use crate::rule::Position;

/// A box and its neighbours reach two cells from its centre.
const CLOSE: u128 = 4;

/// Within a period, the distance between two centres changes by at most this, on each axis.
const DRIFT: u128 = 2;

impl Glider {
    /// Whether these gliders can have come from infinitely far away: however far they are rewound,
    /// running them forward under Life brings them here, and none disturbs another on the way.
    ///
    /// A synthesis is valid only if its gliders can. They may collide in the very next generation.
    /// The time follows the number of pairs of gliders, whatever their distances.
    ///
    /// ```
    /// use sparse_life::{Direction, Glider};
    ///
    /// let head_on = |timing| -> sparse_life::Result<_> {
    ///     let first = Glider::new(Direction::SouthEast, 0, timing)?;
    ///     Ok([first, Glider::new(Direction::NorthWest, 0, timing)?])
    /// };
    /// assert!(Glider::can_come_from_infinity(&head_on(-1_000_000)?));
    /// // These two would have had to pass through each other.
    /// assert!(!Glider::can_come_from_infinity(&head_on(1_000_000)?));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn can_come_from_infinity(gliders: &[Glider]) -> bool {
        for (index, &one) in gliders.iter().enumerate() {
            for &other in &gliders[..index] {
                let are_parallel = one.direction() == other.direction();
                let witnesses = gliders
                    .iter()
                    .filter(|third| !are_parallel || third.direction() == one.direction());
                for time in times_to_test(one, other) {
                    let (one, other) = (one.after(time), other.after(time));
                    let all = witnesses.clone().map(|glider| glider.after(time));
                    if are_close(one, other) && is_disturbed(one, all) {
                        return false;
                    }
                }
            }
        }
        true
    }
}

/// The past generations, counted from now, in which two gliders may be close. For parallel gliders
/// it is only the last period.
fn times_to_test(one: Glider, other: Glider) -> Range<i128> {
    let gap = difference(one.centre(), other.centre());
    let gain = difference(
        one.direction().displacement(),
        other.direction().displacement(),
    );
    // The period in which they are level on an axis along which they gain two cells a period. Four
    // periods before or after it, they are at least 7 apart, which is more than `CLOSE + DRIFT`.
    let (period, spread) = match gain {
        (0, 0) => (-1, 0),
        (0, _) => (-gap.1 * gain.1.signum() / 2, 3),
        _ => (-gap.0 * gain.0.signum() / 2, 3),
    };
    let gap_then = (gap.0 + period * gain.0, gap.1 + period * gain.1);
    if length(gap_then) > CLOSE + DRIFT + 2 * spread as u128 {
        return 0..0;
    }
    4 * (period - spread)..(4 * (period + spread + 1)).min(0)
}

/// Whether the next generation around `glider` differs from that of the gliders run apart, or two
/// of them share a cell. `all` includes `glider`.
fn is_disturbed(glider: Glider, all: impl Iterator<Item = Glider>) -> bool {
    // A glider that is not close has no cell next to those around this one.
    let (centre, mut now, mut next) = (glider.centre(), Vicinity(0), Vicinity(0));
    for nearby in all.filter(|&other| are_close(glider, other)) {
        let cells = Vicinity::of(nearby, centre);
        if now.0 & cells.0 != 0 {
            return true;
        }
        now.0 |= cells.0;
        next.0 |= Vicinity::of(nearby.after(1), centre).0;
    }
    let mut within_two = (-2..=2).flat_map(|y| (-2..=2).map(move |x| (x, y)));
    within_two.any(|cell| now.lives_next(cell) != next.contains(cell))
}

/// The cells up to three from a glider's centre, as seven rows of eight bits.
#[derive(Clone, Copy)]
struct Vicinity(u64);

impl Vicinity {
    fn of(glider: Glider, centre: Position) -> Vicinity {
        let offsets = glider.positions().map(|at| difference(at, centre));
        let inside = offsets.into_iter().filter(|&offset| length(offset) <= 3);
        Vicinity(inside.fold(0, |bits, offset| bits | 1 << Vicinity::bit(offset)))
    }

    fn bit((x, y): Position) -> i128 {
        8 * (y + 3) + x + 3
    }

    fn contains(self, offset: Position) -> bool {
        self.0 >> Vicinity::bit(offset) & 1 != 0
    }

    fn lives_next(self, (x, y): Position) -> bool {
        let square = self.0 >> Vicinity::bit((x - 1, y - 1)) & 0x07_07_07;
        square.count_ones() == 3 || square.count_ones() == 4 && self.contains((x, y))
    }
}

fn are_close(one: Glider, other: Glider) -> bool {
    length(difference(one.centre(), other.centre())) <= CLOSE
}

fn difference(one: Position, other: Position) -> Position {
    (one.0 - other.0, one.1 - other.1)
}

/// In king's moves.
fn length((x, y): Position) -> u128 {
    x.unsigned_abs().max(y.unsigned_abs())
}
