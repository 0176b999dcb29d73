//! The 3×3 square around a cell, and the parts of it that rules look at.

use super::transform::Transform;

/// The live cells of a 3×3 square, one bit each, in reading order from bit 8 down to bit 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Neighbourhood(pub u16);

impl Neighbourhood {
    /// The offsets `(dx, dy)` of the nine cells from the centre, in reading order.
    #[rustfmt::skip]
    pub const OFFSETS: [(i64, i64); 9] = [
        (-1, -1), (0, -1), (1, -1),
        (-1,  0), (0,  0), (1,  0),
        (-1,  1), (0,  1), (1,  1),
    ];

    /// All 512 neighbourhoods.
    pub fn all() -> impl Iterator<Item = Neighbourhood> {
        (0..512).map(Neighbourhood)
    }

    /// The neighbourhood of `square[y][x]`.
    pub fn from_square(square: [[bool; 3]; 3]) -> Neighbourhood {
        let cells = square.as_flattened().iter();
        Neighbourhood(cells.fold(0, |bits, &alive| bits << 1 | u16::from(alive)))
    }

    pub fn square(self) -> [[bool; 3]; 3] {
        let alive = |dx, dy| self.0 & Neighbourhood::bit(dx, dy) != 0;
        let row = |dy| [alive(-1, dy), alive(0, dy), alive(1, dy)];
        [row(-1), row(0), row(1)]
    }

    /// The bit of the cell at `(dx, dy)` from the centre.
    pub const fn bit(dx: i64, dy: i64) -> u16 {
        1 << (4 - 3 * dy - dx)
    }

    /// Marks the cell at `(dx, dy)` from the centre as alive.
    pub fn add(&mut self, dx: i64, dy: i64) {
        self.0 |= Neighbourhood::bit(dx, dy);
    }

    pub const fn centre_is_alive(self) -> bool {
        self.0 & Neighbourhood::bit(0, 0) != 0
    }

    /// How many of the eight cells around the centre are alive.
    pub const fn count(self) -> u32 {
        (self.0 & !Neighbourhood::bit(0, 0)).count_ones()
    }

    /// The square rotated or reflected about its centre.
    pub fn transformed(self, transform: Transform) -> Neighbourhood {
        let mut image = Neighbourhood::default();
        for (dx, dy) in Neighbourhood::OFFSETS {
            if self.0 & Neighbourhood::bit(dx, dy) != 0 {
                let (dx, dy) = transform.map((dx, dy));
                image.add(dx, dy);
            }
        }
        image
    }
}

/// The cells of the 3×3 square that a rule looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Moore,
    Hexagonal,
    VonNeumann,
}

impl Shape {
    pub const ALL: [Shape; 3] = [Shape::Moore, Shape::Hexagonal, Shape::VonNeumann];

    pub fn mask(self) -> u16 {
        match self {
            Shape::Moore => 0b111_111_111,
            Shape::Hexagonal => 0b110_111_011,
            Shape::VonNeumann => 0b010_111_010,
        }
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Shape::Moore => "",
            Shape::Hexagonal => "H",
            Shape::VonNeumann => "V",
        }
    }

    pub fn neighbours(self) -> u32 {
        Neighbourhood(self.mask()).count()
    }

    /// `around` without the cells that this shape ignores.
    pub fn view(self, around: Neighbourhood) -> Neighbourhood {
        Neighbourhood(around.0 & self.mask())
    }

    /// Every neighbourhood that has no live cell outside this shape, in ascending order.
    pub fn views(self) -> impl Iterator<Item = Neighbourhood> {
        Neighbourhood::all().filter(move |&around| self.view(around) == around)
    }
}
