//! Arrays by themselves: the types that they may hold, their validation, and the step in place.

use std::fmt::Display;
use std::ops::{Add, BitAnd, Shr};

use crate::{Error, ErrorKind, Result};

mod sealed {
    pub trait Sealed {}
}

/// What an array's cells may be: `bool` or any primitive integer. This trait is sealed.
pub trait Value: sealed::Sealed + Copy + Eq + Display + From<bool> {}

/// Any primitive integer. Unlike `bool`, it has the spare bit that [`step`] needs.
pub trait Integer: Value + Add<Output = Self> + BitAnd<Output = Self> + Shr<Output = Self> {}

impl sealed::Sealed for bool {}
impl Value for bool {}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl sealed::Sealed for $integer {}
        impl Value for $integer {}
        impl Integer for $integer {}
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Advances an array of 0 and 1 by one generation of Conway's Life. All outside it stays dead.
///
/// It works in place, with O(1) extra memory. An empty array is left as it is.
///
/// ```
/// let mut rows = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
/// sparse_life::grid::step(&mut rows)?;
/// assert_eq!(rows, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// # Ok::<(), sparse_life::Error>(())
/// ```
///
/// # Errors
/// If the rows differ in length, or a value is neither 0 nor 1. The array is then unchanged.
pub fn step<T: Integer, Row: AsMut<[T]>>(rows: &mut [Row]) -> Result<()> {
    let width = rows.first_mut().map_or(0, |row| row.as_mut().len());
    for (y, row) in rows.iter_mut().enumerate() {
        check_row(row.as_mut(), y, width)?;
    }

    // Bit 0 of a cell keeps its present state while bit 1 gets the next one.
    let mut above: &[T] = &[];
    let mut rest = rows.iter_mut().map(AsMut::as_mut).peekable();
    while let Some(row) = rest.next() {
        mark_next_states(above, row, rest.peek().map_or(&[], |below| below));
        above = row;
    }
    for cell in rows.iter_mut().flat_map(AsMut::as_mut) {
        *cell = *cell >> T::from(true);
    }
    Ok(())
}

/// Writes the next state of each cell of `row` to its bit 1, keeping running sums of three columns.
fn mark_next_states<T: Integer>(above: &[T], row: &mut [T], below: &[T]) {
    let one = T::from(true);
    let state = |row: &[T], x| u8::from(row.get(x).is_some_and(|&cell| is_alive(cell & one)));
    let column = |row: &[T], x| state(above, x) + state(row, x) + state(below, x);
    let (mut left, mut middle) = (0, column(row, 0));
    for x in 0..row.len() {
        let right = column(row, x + 1);
        let neighbours = left + middle + right - state(row, x);
        // `neighbours | state` is 3 only for 3 neighbours, or for 2 and a live centre. This avoids
        // a branch, which would often be mispredicted.
        let lives = T::from(neighbours | state(row, x) == 3);
        row[x] = row[x] + lives + lives;
        (left, middle) = (middle, right);
    }
}

pub(super) fn is_alive<T: Value>(value: T) -> bool {
    value == T::from(true)
}

fn check_row<T: Value>(row: &[T], y: usize, width: usize) -> Result<()> {
    check_width(row, y, width)?;
    row.iter()
        .enumerate()
        .try_for_each(|(x, &value)| check_value(value, x, y))
}

pub(super) fn check_width<T>(row: &[T], y: usize, width: usize) -> Result<()> {
    if row.len() == width {
        return Ok(());
    }
    let cause = format!(
        "row {y} has length {}, but row 0 has length {width}",
        row.len()
    );
    Err(Error::new(ErrorKind::InvalidArray, cause))
}

#[inline]
pub(super) fn check_value<T: Value>(value: T, x: usize, y: usize) -> Result<()> {
    if value == T::from(is_alive(value)) {
        return Ok(());
    }
    let cause = format!("row {y}, column {x} holds {value}, but a cell must be 0 or 1");
    Err(Error::new(ErrorKind::InvalidArray, cause))
}
