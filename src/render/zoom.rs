//! The scale of a picture.

use std::fmt;

use crate::{Error, ErrorKind, Result};

/// The scale of a picture: a whole number of pixels to a cell, or a power of two cells to a pixel.
///
/// Both are measured along a side. It prints as `8` or `1/8`.
///
/// ```
/// use sparse_life::render::Zoom;
///
/// assert_eq!(Zoom::ONE.closer(), Zoom::magnified(2)?);
/// assert_eq!(Zoom::reduced(8)?.farther().to_string(), "1/16");
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Zoom {
    /// The side of a cell in pixels. It is 1 whenever `shift` is not 0.
    pub(super) factor: u32,
    /// The base-2 logarithm of the side of a pixel in cells.
    pub(super) shift: u32,
}

impl Zoom {
    /// One pixel for each cell.
    pub const ONE: Zoom = Zoom::new(1, 0);
    /// 65,536 pixels to a cell.
    pub const CLOSEST: Zoom = Zoom::new(1 << 16, 0);
    /// 2^63 cells to a pixel, so that the whole plane takes 2×2 pixels.
    pub const FARTHEST: Zoom = Zoom::new(1, 63);

    pub(super) const fn new(factor: u32, shift: u32) -> Zoom {
        Zoom { factor, shift }
    }

    /// Each cell is a square of `pixels_per_cell` pixels a side.
    /// [`Zoom`] has an example.
    ///
    /// # Errors
    /// If that is not from 1 to 65,536.
    pub fn magnified(pixels_per_cell: u32) -> Result<Zoom> {
        let max = Zoom::CLOSEST.factor;
        if !(1..=max).contains(&pixels_per_cell) {
            let cause = format!("a cell takes from 1 to {max} pixels, not {pixels_per_cell}");
            return Err(Error::new(ErrorKind::InvalidArgument, cause));
        }
        Ok(Zoom::new(pixels_per_cell, 0))
    }

    /// Each pixel is a square of `cells_per_pixel` cells a side, which starts at multiples of that.
    /// [`Zoom`] has an example.
    ///
    /// # Errors
    /// If that is not a power of two.
    pub fn reduced(cells_per_pixel: u64) -> Result<Zoom> {
        if !cells_per_pixel.is_power_of_two() {
            let cause = format!("a pixel takes a power of two cells, not {cells_per_pixel}");
            return Err(Error::new(ErrorKind::InvalidArgument, cause));
        }
        Ok(Zoom::new(1, cells_per_pixel.ilog2()))
    }

    /// The side of a cell in pixels, or 1 when zoomed out.
    pub fn pixels_per_cell(self) -> u32 {
        self.factor
    }

    /// The side of a pixel in cells, or 1 when zoomed in.
    pub fn cells_per_pixel(self) -> u64 {
        1 << self.shift
    }

    /// Twice as large, up to [`CLOSEST`](Self::CLOSEST).
    /// [`Zoom`] has an example.
    #[must_use]
    pub fn closer(self) -> Zoom {
        match self.shift {
            0 => Zoom::new((2 * self.factor).min(Zoom::CLOSEST.factor), 0),
            shift => Zoom::new(1, shift - 1),
        }
    }

    /// Half as large, rounded down, as far as [`FARTHEST`](Self::FARTHEST).
    /// [`Zoom`] has an example.
    #[must_use]
    pub fn farther(self) -> Zoom {
        match self.factor {
            1 => Zoom::new(1, (self.shift + 1).min(Zoom::FARTHEST.shift)),
            factor => Zoom::new(factor / 2, 0),
        }
    }

    /// Along one axis of a picture of the whole plane, the first pixel that shows `cell`.
    pub(super) fn first_pixel(self, cell: i128) -> i128 {
        (cell * i128::from(self.factor)) >> self.shift
    }

    /// The first and last pixels that show the cells from `first` to `last`.
    pub(super) fn pixels(self, first: i64, last: i64) -> (i128, i128) {
        let last = self.first_pixel(last.into()) + i128::from(self.factor - 1);
        (self.first_pixel(first.into()), last)
    }

    /// The first cell that `pixel` shows, which may lie off the plane.
    pub(super) fn first_cell(self, pixel: i128) -> i128 {
        (pixel << self.shift).div_euclid(self.factor.into())
    }

    /// The first and last cells of the plane that the pixels from `first` to `last` show.
    pub(super) fn cells(self, first: i128, last: i128) -> Option<(i64, i64)> {
        let last = self.first_cell(last) + (1 << self.shift) - 1;
        let first = self.first_cell(first).max(i64::MIN.into()).try_into();
        first.ok().zip(last.min(i64::MAX.into()).try_into().ok())
    }
}

impl fmt::Display for Zoom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.shift {
            0 => self.factor.to_string(),
            1..=16 => format!("1/{}", self.cells_per_pixel()),
            shift => format!("1/2^{shift}"),
        })
    }
}
