//! One generation of a bounded array, in place.

use super::Integer;
use super::read::{check_row, is_alive};
use crate::Result;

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

/// Slides a window of three columns along `row`.
fn mark_next_states<T: Integer>(above: &[T], row: &mut [T], below: &[T]) {
    let one = T::from(true);
    let state = |row: &[T], x| u8::from(row.get(x).is_some_and(|&cell| is_alive(cell & one)));
    let column = |row: &[T], x| state(above, x) + state(row, x) + state(below, x);
    let (mut left, mut middle) = (0, column(row, 0));
    for x in 0..row.len() {
        let right = column(row, x + 1);
        let neighbours = left + middle + right - state(row, x);
        // Only 3 neighbours, or 2 and a live centre, make 3 here. A branch would be mispredicted.
        let lives = T::from(neighbours | state(row, x) == 3);
        row[x] = row[x] + lives + lives;
        (left, middle) = (middle, right);
    }
}
