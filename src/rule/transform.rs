//! The eight rotations and reflections of the square grid, alone and followed by a shift.

use std::ops::Neg;

use crate::{Cell, Error, ErrorKind, Rect, Result};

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

    /// The variant's name in lower case with hyphens, as the command prints it.
    ///
    /// ```
    /// use sparse_life::Transform;
    ///
    /// assert_eq!(Transform::Rotate90.name(), "rotate-90");
    /// assert_eq!(Transform::FlipAntidiagonal.name(), "flip-antidiagonal");
    /// ```
    pub fn name(self) -> &'static str {
        match self {
            Transform::Identity => "identity",
            Transform::Rotate90 => "rotate-90",
            Transform::Rotate180 => "rotate-180",
            Transform::Rotate270 => "rotate-270",
            Transform::FlipX => "flip-x",
            Transform::FlipY => "flip-y",
            Transform::FlipDiagonal => "flip-diagonal",
            Transform::FlipAntidiagonal => "flip-antidiagonal",
        }
    }

    /// The transform that does this one and then `next`.
    ///
    /// See [`Transform`] for an example.
    #[must_use]
    pub fn then(self, next: Transform) -> Transform {
        // No two transforms give this cell the same image, so the image identifies the transform.
        const PROBE: Cell = (1, 2);
        let image = next.map(self.map(PROBE));
        let mut all = Transform::ALL.into_iter();
        all.find(|both| both.map(PROBE) == image)
            .unwrap_or_default()
    }

    /// The transform that undoes this one.
    ///
    /// See [`Transform`] for an example.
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
    /// See [`Transform`] for an example.
    ///
    /// # Errors
    /// If a coordinate of `i64::MIN` would change its sign.
    pub fn apply(self, cell: Cell) -> Result<Cell> {
        checked_destination(cell, self.map(widen(cell)))
    }

    /// Transforms a position. The caller ensures that negating its coordinates cannot overflow.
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

/// A rotation or reflection about the cell (0, 0), and then a shift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Isometry {
    pub transform: Transform,
    pub shift: Position,
}

impl Isometry {
    pub fn translation(shift: Position) -> Isometry {
        Isometry {
            transform: Transform::Identity,
            shift,
        }
    }

    /// `transform`, and then the shift that puts the top-left corner of the image of the rectangle
    /// between `corners` at `top_left`.
    pub fn placing(transform: Transform, corners: [Position; 2], top_left: Position) -> Isometry {
        let (one, other) = (transform.map(corners[0]), transform.map(corners[1]));
        let shift = (
            top_left.0 - one.0.min(other.0),
            top_left.1 - one.1.min(other.1),
        );
        Isometry { transform, shift }
    }

    #[inline]
    pub fn map(self, position: Position) -> Position {
        let (x, y) = self.transform.map(position);
        (x + self.shift.0, y + self.shift.1)
    }

    /// Where `cell` goes, or the error for leaving the `i64` plane.
    pub fn apply(self, cell: Cell) -> Result<Cell> {
        checked_destination(cell, self.map(widen(cell)))
    }

    /// Where `rect` goes, if all of it stays on the `i64` plane.
    pub fn map_rect(self, rect: Rect) -> Option<Rect> {
        let image = |cell| in_plane(self.map(widen(cell)));
        Some(Rect::new(image(rect.min())?, image(rect.max())?))
    }

    pub fn inverse(self) -> Isometry {
        let transform = self.transform.inverse();
        let (x, y) = transform.map(self.shift);
        Isometry {
            transform,
            shift: (-x, -y),
        }
    }
}

/// A position that may have left the `i64` plane.
pub(crate) type Position = (i128, i128);

pub(crate) fn widen((x, y): Cell) -> Position {
    (x.into(), y.into())
}

pub(crate) fn in_plane((x, y): Position) -> Option<Cell> {
    x.try_into().ok().zip(y.try_into().ok())
}

/// The cell of the `i64` plane that is closest to a position.
pub(crate) fn nearest_cell((x, y): Position) -> Cell {
    let clamp = |at: i128| at.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    (clamp(x), clamp(y))
}

/// The cell at `destination`, or the error for moving `cell` there.
fn checked_destination(cell: Cell, destination: Position) -> Result<Cell> {
    in_plane(destination).ok_or_else(|| {
        let cause = format!(
            "the cell {cell:?} would move to {destination:?}, past the edge of the i64 plane"
        );
        Error::new(ErrorKind::OutsidePlane, cause).at_cell(cell)
    })
}
