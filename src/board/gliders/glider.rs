//! A glider's direction, lane and timing, and the cells that those stand for.

use crate::base::bits::set_bits;
use crate::rule::{Position, in_plane, nearest_cell};
use crate::{Board, Cell, Error, ErrorKind, Result, Transform};

/// A glider that heads south-east, in each generation: how far its 3×3 box has moved, and the rows
/// of that box, with the leftmost cell in bit 0.
pub(crate) const PHASES: [(Position, [u32; 3]); 4] = [
    ((0, 0), [0b010, 0b100, 0b111]),
    ((0, 1), [0b101, 0b110, 0b010]),
    ((0, 1), [0b100, 0b101, 0b110]),
    ((1, 1), [0b001, 0b110, 0b011]),
];

/// Where a [`Glider`] is heading. North is up, towards smaller y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Right and down.
    SouthEast,
    /// Left and down.
    SouthWest,
    /// Left and up.
    NorthWest,
    /// Right and up.
    NorthEast,
}

impl Direction {
    /// All four, clockwise.
    pub const ALL: [Direction; 4] = [
        Direction::SouthEast,
        Direction::SouthWest,
        Direction::NorthWest,
        Direction::NorthEast,
    ];

    /// The rotation that turns south-east into this direction.
    fn rotation(self) -> Transform {
        match self {
            Direction::SouthEast => Transform::Identity,
            Direction::SouthWest => Transform::Rotate90,
            Direction::NorthWest => Transform::Rotate180,
            Direction::NorthEast => Transform::Rotate270,
        }
    }

    /// How far a glider moves in four generations.
    pub(super) fn displacement(self) -> Position {
        self.rotation().map((1, 1))
    }
}

/// A glider of Conway's Life, placed by direction, lane and timing.
///
/// Heading south-east at timing 0, it is `bo$2bo$3o!` with its centre on the cell `(lane, 0)`. The
/// timing counts generations from then, so a glider with a negative timing has yet to arrive. The
/// other directions are this picture rotated about the cell (0, 0). Every glider on the plane has
/// exactly one direction, lane and timing, and the last two can exceed `i64`.
///
/// ```
/// use sparse_life::{Board, Direction, Glider};
///
/// let glider = Glider::new(Direction::SouthEast, 10, 0)?;
/// assert_eq!(glider.cells(), [(10, -1), (11, 0), (9, 1), (10, 1), (11, 1)]);
///
/// let earlier = glider.rewound(101)?;
/// assert_eq!((earlier.lane(), earlier.timing()), (10, -101));
/// assert_eq!(Board::from(earlier).advanced(101)?, Board::from(glider));
/// assert_eq!(earlier.advanced(101)?, glider);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Glider {
    direction: Direction,
    lane: i128,
    timing: i128,
}

impl Glider {
    /// The glider with this direction, lane and timing. See [`Glider`] for an example.
    ///
    /// # Errors
    /// If one of its cells would lie past the edge of the `i64` plane.
    #[inline]
    pub fn new(
        direction: Direction,
        lane: impl Into<i128>,
        timing: impl Into<i128>,
    ) -> Result<Glider> {
        let glider = Glider {
            direction,
            lane: lane.into(),
            timing: timing.into(),
        };
        glider.checked()
    }

    /// Where it is heading.
    pub fn direction(self) -> Direction {
        self.direction
    }

    /// The diagonal that it travels along. Greater lanes lie to its left.
    pub fn lane(self) -> i128 {
        self.lane
    }

    /// How far it has travelled along its lane, in generations.
    pub fn timing(self) -> i128 {
        self.timing
    }

    /// Its live cells, from which a [`Bitboard`](crate::Bitboard) or a [`Board`] can be collected.
    ///
    /// See [`Glider`] for an example.
    pub fn cells(self) -> [Cell; 5] {
        self.positions().map(nearest_cell)
    }

    /// This glider `generations` later. See [`Glider`] for an example.
    ///
    /// # Errors
    /// If it would then be past the edge of the `i64` plane.
    pub fn advanced(self, generations: u64) -> Result<Glider> {
        self.after(generations.into()).checked()
    }

    /// This glider `generations` earlier. See [`Glider`] for an example.
    ///
    /// # Errors
    /// If it would then be past the edge of the `i64` plane.
    pub fn rewound(self, generations: u64) -> Result<Glider> {
        self.after(-i128::from(generations)).checked()
    }

    /// The glider in the given phase, from 0 to 3, whose box has this centre.
    pub(super) fn centred(centre: Position, direction: Direction, phase: usize) -> Glider {
        let (x, y) = direction.rotation().inverse().map(centre);
        let (dx, dy) = PHASES[phase].0;
        let periods = y - dy;
        Glider {
            direction,
            lane: x - dx - periods,
            timing: 4 * periods + phase as i128,
        }
    }

    /// This glider after `generations`, which may be negative. It may be off the plane.
    pub(super) fn after(self, generations: i128) -> Glider {
        let timing = self.timing + generations;
        Glider { timing, ..self }
    }

    /// The centre of its 3×3 box.
    pub(super) fn centre(self) -> Position {
        let (periods, (dx, dy)) = (self.timing >> 2, PHASES[self.phase()].0);
        let rotation = self.direction.rotation();
        rotation.map((self.lane + periods + dx, periods + dy))
    }

    pub(super) fn positions(self) -> [Position; 5] {
        let ((x, y), [top, middle, bottom]) = (self.centre(), PHASES[self.phase()].1);
        let mut positions = [(x, y); 5];
        for (position, bit) in positions
            .iter_mut()
            .zip(set_bits(top | middle << 3 | bottom << 6))
        {
            let in_box = (bit as i8 % 3 - 1, bit as i8 / 3 - 1);
            let (dx, dy) = self.direction.rotation().map(in_box);
            *position = (x + i128::from(dx), y + i128::from(dy));
        }
        positions
    }

    fn phase(self) -> usize {
        self.timing as usize % 4
    }

    fn checked(self) -> Result<Glider> {
        // A glider touches all four sides of its box. The first test keeps `centre` from overflowing.
        let fits = |(x, y)| {
            in_plane((x - 1, y - 1))
                .and(in_plane((x + 1, y + 1)))
                .is_some()
        };
        if self.lane.unsigned_abs() <= 1 << 64 && fits(self.centre()) {
            return Ok(self);
        }
        let Glider { lane, timing, .. } = self;
        let cause = format!(
            "a glider in lane {lane} at timing {timing} would be past the edge of the i64 plane"
        );
        Err(Error::new(ErrorKind::OutsidePlane, cause))
    }
}

impl From<Glider> for Board {
    fn from(glider: Glider) -> Board {
        Board::from(glider.cells())
    }
}
