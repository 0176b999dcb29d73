//! Seeded random patterns.

use std::fmt;
use std::str::FromStr;

use crate::base::bits::set_bits;
use crate::{Board, Cell, Error, ErrorKind, Limits, Rect, Result, Transform};

/// A recipe for random patterns: an area, a density and a symmetry.
///
/// A recipe and a seed give the same cells on every machine and in every release. The default is
/// the usual soup of a search: 16×16, from (-8, -8) to (7, 7), half alive, with no symmetry.
///
/// ```
/// use sparse_life::{Rect, Soup, Symmetry, Transform};
///
/// let soup = Soup::new(Rect::new((-15, -15), (15, 15)))?
///     .with_density(0.3)?
///     .with_symmetry(Symmetry::C4)?;
/// let board = soup.generate(7);
/// assert_eq!(board.transformed(Transform::Rotate90)?, board);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    area: Rect,
    density: f64,
    symmetry: Symmetry,
}

// The density is never NaN.
impl Eq for Soup {}

impl Default for Soup {
    fn default() -> Soup {
        Soup {
            area: Rect::new((-8, -8), (7, 7)),
            density: 0.5,
            symmetry: Symmetry::C1,
        }
    }
}

impl Soup {
    /// Soups that fill `area`, half alive and with no symmetry. [`Soup`] has an example.
    ///
    /// # Errors
    /// If the area has more cells than the default [`Limits::live_cells`].
    pub fn new(area: Rect) -> Result<Soup> {
        let limit = Limits::default().live_cells();
        if area.area() > u128::from(limit) {
            let (width, height) = (area.width(), area.height());
            let cause = format!("a soup of {width}×{height} is over the limit of {limit} cells");
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        Ok(Soup {
            area,
            ..Soup::default()
        })
    }

    /// Sets the chance that a cell is alive.
    ///
    /// # Errors
    /// If `density` is not from 0 to 1.
    pub fn with_density(self, density: f64) -> Result<Soup> {
        if !(0.0..=1.0).contains(&density) {
            let cause = format!("a soup's density must be from 0 to 1, not {density}");
            return Err(Error::new(ErrorKind::InvalidArgument, cause));
        }
        // Negative zero would print differently from zero.
        Ok(Soup {
            density: density.abs(),
            ..self
        })
    }

    /// Sets the symmetry, about the centre of the area. That is a cell if both sides are odd.
    ///
    /// # Errors
    /// If the symmetry has a quarter turn or a diagonal, and the area is not square.
    pub fn with_symmetry(self, symmetry: Symmetry) -> Result<Soup> {
        let (width, height) = (self.area.width(), self.area.height());
        let swaps_axes = |transform: &Transform| transform.map((1, 0)).0 == 0;
        if width != height && symmetry.transforms().iter().any(swaps_axes) {
            let cause = format!("symmetry {symmetry} needs a square soup, not {width}×{height}");
            return Err(Error::new(ErrorKind::InvalidArgument, cause));
        }
        Ok(Soup { symmetry, ..self })
    }

    /// The cells that may be alive.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The chance that a cell is alive.
    pub fn density(&self) -> f64 {
        self.density
    }

    /// The symmetry that every soup has.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The soup for `seed`, under Conway's Life.
    ///
    /// Cells are drawn in row order from splitmix64: a bit each at a density of one half, lowest
    /// first, and otherwise an output each. Under a symmetry, a cell copies the first of its
    /// images. [`Soup`] has an example.
    pub fn generate(&self, seed: u64) -> Board {
        self.cells(seed).collect()
    }

    pub(crate) fn cells(&self, seed: u64) -> impl Iterator<Item = Cell> {
        (0..self.word_count()).flat_map(move |word| self.cells_in_word(seed, word))
    }

    /// The area's cells, in row order, are drawn in words of 64.
    pub(crate) fn word_count(&self) -> u64 {
        (self.area.area() as u64).div_ceil(64)
    }

    /// The live cells of one word of the soup for `seed`.
    #[inline]
    pub(crate) fn cells_in_word(&self, seed: u64, word: u64) -> impl Iterator<Item = Cell> + use<> {
        let ((left, top), width) = (self.area.min(), self.area.width() as u64);
        let cell = move |index: u64| (left + (index % width) as i64, top + (index / width) as i64);
        let (first, length) = (64 * word, (self.area.area() as u64 - 64 * word).min(64));
        let bits = if self.density == 0.5 && self.symmetry == Symmetry::C1 {
            splitmix64(seed, word) & u64::MAX >> (64 - length)
        } else {
            let is_alive = |bit| self.draw(seed, self.first_image(cell(first + bit)));
            (0..length).fold(0, |bits, bit| bits | u64::from(is_alive(bit)) << bit)
        };
        set_bits(bits).map(move |bit| cell(first + bit as u64))
    }

    /// The lowest index, in row order, among the images of `(x, y)` under the symmetry.
    fn first_image(&self, (x, y): Cell) -> u64 {
        let ((left, top), (right, bottom)) = (self.area.min(), self.area.max());
        let (last_x, last_y) = (right - left, bottom - top);
        // The offset from the centre is doubled, so that it is a whole number for even sides too.
        let from_centre = (2 * (x - left) - last_x, 2 * (y - top) - last_y);
        let images = self
            .symmetry
            .transforms()
            .iter()
            .map(|t| t.map(from_centre));
        let indices = images.map(|(x, y)| (y + last_y) / 2 * (last_x + 1) + (x + last_x) / 2);
        indices.fold(i64::MAX, i64::min) as u64
    }

    /// Whether the cell with this row-order `index` is alive in the soup for `seed`.
    fn draw(&self, seed: u64, index: u64) -> bool {
        if self.density == 0.5 {
            splitmix64(seed, index / 64) >> (index % 64) & 1 == 1
        } else {
            ((splitmix64(seed, index) >> 11) as f64) < self.density * (1_u64 << 53) as f64
        }
    }
}

/// The generator's output number `index`, counted from 0.
fn splitmix64(seed: u64, index: u64) -> u64 {
    let state = seed.wrapping_add((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// The symmetry of a [`Soup`]. It prints and parses as `C1`, `C2`, `C4`, `D2_+`, `D2_x`, `D4_+`,
/// `D4_x` or `D8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// None.
    #[default]
    C1,
    /// A half turn.
    C2,
    /// A quarter turn.
    C4,
    /// A mirror between left and right.
    D2Orthogonal,
    /// A mirror along the diagonal from the top left.
    D2Diagonal,
    /// Mirrors between left and right, and between top and bottom.
    D4Orthogonal,
    /// Mirrors along both diagonals.
    D4Diagonal,
    /// Every rotation and reflection.
    D8,
}

impl Symmetry {
    /// Every symmetry, starting with none.
    pub const ALL: &[Symmetry] = &[
        Symmetry::C1,
        Symmetry::C2,
        Symmetry::C4,
        Symmetry::D2Orthogonal,
        Symmetry::D2Diagonal,
        Symmetry::D4Orthogonal,
        Symmetry::D4Diagonal,
        Symmetry::D8,
    ];

    /// The transforms that leave the shape of such a soup unchanged.
    ///
    /// ```
    /// use sparse_life::{Symmetry, Transform};
    ///
    /// assert_eq!(Symmetry::C2.transforms(), [Transform::Identity, Transform::Rotate180]);
    /// ```
    pub fn transforms(self) -> &'static [Transform] {
        use Transform::*;
        match self {
            Symmetry::C1 => &[Identity],
            Symmetry::C2 => &[Identity, Rotate180],
            Symmetry::C4 => &[Identity, Rotate90, Rotate180, Rotate270],
            Symmetry::D2Orthogonal => &[Identity, FlipX],
            Symmetry::D2Diagonal => &[Identity, FlipDiagonal],
            Symmetry::D4Orthogonal => &[Identity, Rotate180, FlipX, FlipY],
            Symmetry::D4Diagonal => &[Identity, Rotate180, FlipDiagonal, FlipAntidiagonal],
            Symmetry::D8 => &Transform::ALL,
        }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Symmetry::C1 => "C1",
            Symmetry::C2 => "C2",
            Symmetry::C4 => "C4",
            Symmetry::D2Orthogonal => "D2_+",
            Symmetry::D2Diagonal => "D2_x",
            Symmetry::D4Orthogonal => "D4_+",
            Symmetry::D4Diagonal => "D4_x",
            Symmetry::D8 => "D8",
        })
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Symmetry> {
        let names: Vec<String> = Symmetry::ALL.iter().map(Symmetry::to_string).collect();
        match names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(text))
        {
            Some(index) => Ok(Symmetry::ALL[index]),
            None => {
                let cause = format!("{text:?} is not one of the symmetries {}", names.join(", "));
                Err(Error::new(ErrorKind::Parse, cause))
            }
        }
    }
}
