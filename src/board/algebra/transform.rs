//! The eight rotations and reflections of the square grid.

use std::ops::Neg;

use super::{land, widen};
use crate::{Cell, Result};

/// A rotation or reflection about the cell (0, 0). Rotations are clockwise, with y downward.
///
/// ```
/// use sparse_life::Transform;
///
/// assert_eq!(Transform::Rotate90.apply((1, 0))?, (0, 1));
/// assert_eq!(Transform::FlipX.then(Transform::FlipY), Transform::Rotate180);
/// assert_eq!(Transform::Rotate90.inverse(), Transform::Rotate270);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transform {
    /// Leaves `(x, y)` where it is.
    #[default]
    Identity,
    /// A quarter turn clockwise, to `(-y, x)`.
    Rotate90,
    /// A half turn, to `(-x, -y)`.
    Rotate180,
    /// A quarter turn anticlockwise, to `(y, -x)`.
    Rotate270,
    /// Swaps left and right, to `(-x, y)`.
    FlipX,
    /// Swaps top and bottom, to `(x, -y)`.
    FlipY,
    /// Swaps rows and columns, to `(y, x)`.
    FlipDiagonal,
    /// Reflects in the other diagonal, to `(-y, -x)`.
    FlipAntidiagonal,
}

impl Transform {
    /// All eight, starting with the identity.
    pub const ALL: [Transform; 8] = [
        Transform::Identity,
        Transform::Rotate90,
        Transform::Rotate180,
        Transform::Rotate270,
        Transform::FlipX,
        Transform::FlipY,
        Transform::FlipDiagonal,
        Transform::FlipAntidiagonal,
    ];

    /// The transform that does this one and then `next`.
    #[must_use]
    pub fn then(self, next: Transform) -> Transform {
        // No two transforms take this cell to the same place.
        const PROBE: Cell = (1, 2);
        let image = next.map(self.map(PROBE));
        let mut all = Transform::ALL.into_iter();
        all.find(|both| both.map(PROBE) == image)
            .unwrap_or_default()
    }

    /// The transform that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Transform {
        match self {
            Transform::Rotate90 => Transform::Rotate270,
            Transform::Rotate270 => Transform::Rotate90,
            own_inverse => own_inverse,
        }
    }

    /// Where `cell` goes.
    ///
    /// # Errors
    /// If a coordinate of `i64::MIN` would change its sign.
    pub fn apply(self, cell: Cell) -> Result<Cell> {
        land(cell, self.map(widen(cell)))
    }

    /// Where a position goes, for callers who know that it can be negated.
    #[inline]
    pub(crate) fn map<T: Neg<Output = T>>(self, (x, y): (T, T)) -> (T, T) {
        match self {
            Transform::Identity => (x, y),
            Transform::Rotate90 => (-y, x),
            Transform::Rotate180 => (-x, -y),
            Transform::Rotate270 => (y, -x),
            Transform::FlipX => (-x, y),
            Transform::FlipY => (x, -y),
            Transform::FlipDiagonal => (y, x),
            Transform::FlipAntidiagonal => (-y, -x),
        }
    }
}
