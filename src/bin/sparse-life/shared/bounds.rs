//! A pattern's bounds: widening them, and showing them in a report.

use sparse_life::Rect;

use super::count::grouped;

/// The largest pattern that a report draws, as columns and rows.
const MAX_PICTURE_SIZE: (u128, u128) = (80, 40);

/// The left, top, right and bottom, as in the key `bounds` of `--json`.
pub fn corners(bounds: Rect) -> [i64; 4] {
    let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
    [left, top, right, bottom]
}

pub fn size_and_place(bounds: Rect) -> String {
    let (width, height) = (grouped(bounds.width()), grouped(bounds.height()));
    format!("{width} × {height}, {bounds}")
}

pub fn fits_picture(bounds: Rect) -> bool {
    bounds.width() <= MAX_PICTURE_SIZE.0 && bounds.height() <= MAX_PICTURE_SIZE.1
}

/// `rect` with `margin` more cells on every side, as far as the plane goes.
pub fn grown(rect: Rect, margin: u64) -> Rect {
    let (min, max) = (<[i64; 2]>::from(rect.min()), <[i64; 2]>::from(rect.max()));
    Rect::new(
        min.map(|at| at.saturating_sub_unsigned(margin)).into(),
        max.map(|at| at.saturating_add_unsigned(margin)).into(),
    )
}
