//! Confirms a size or a count that an input states against the cells that were read.

use crate::Rect;
use crate::format::read::packed_runs::PackedRuns;

/// A width and a height.
pub type Size = (u64, u64);

/// What an input says about its size and its number of cells.
#[derive(Clone, Default)]
pub struct Stated {
    /// The line of the first such statement.
    pub line: u64,
    pub width: Option<u64>,
    pub height: Option<u64>,
    /// The numbers whose role is not named, each with how many numbers share its line.
    pub numbers: Vec<(u64, usize)>,
    /// Whether a label calls `numbers` a size.
    pub is_labelled: bool,
    /// Whether a line of `numbers` could be a damaged row, and so must not be skipped unconfirmed.
    pub may_be_row: bool,
}

/// The rectangle that the rows of a raster cover.
#[derive(Clone, Copy)]
pub struct Extent {
    pub size: Size,
    /// Whether rows may lack their last dead cells, so that the true width may be greater.
    pub has_short_rows: bool,
}

/// How well the cells bear out the statement, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The size is that of the rows, or the count is that of the pairs.
    Exact,
    /// The size encloses all the pairs.
    Encloses,
    NothingStated,
    /// A first pair may be a size, but is more likely a cell.
    Possible,
    Unconfirmed,
}

impl Stated {
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.width.or(self.height).is_none()
    }

    /// Whether it has more than one bare number, which may be only a count.
    pub fn has_size(&self) -> bool {
        self.is_labelled || self.numbers.len() > 1 || self.width.or(self.height).is_some()
    }

    /// Returns the evidence, and the stated size if it holds all the cells. `raster` is `None` for a
    /// list of cells. Unless `is_whole`, only the first rows have been read.
    pub fn confirm(
        &self,
        raster: Option<Extent>,
        cells: &PackedRuns,
        is_whole: bool,
    ) -> (Evidence, Option<Size>) {
        if self.is_empty() {
            return (Evidence::NothingStated, None);
        }
        let mut numbers = self.numbers.clone();
        let is_count = |&(number, on_line): &_| u128::from(number) == cells.count() && on_line != 2;
        let may_count = !self.is_labelled && (raster.is_none() || numbers.len() > 2);
        let count = numbers.iter().rposition(is_count).filter(|_| may_count);
        count.map(|index| numbers.remove(index));

        let is_named = self.width.or(self.height).is_some();
        let (actual, is_inside) = match (raster, cells.bounds()) {
            (Some(extent), _) => (extent.size, true),
            (None, None) => ((0, 0), true),
            (None, Some(bounds)) => {
                let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
                let size = (right.unsigned_abs() + 1, bottom.unsigned_abs() + 1);
                (size, left >= 0 && top >= 0)
            }
        };
        let (width, height) = match numbers[..] {
            _ if is_named => (
                self.width.unwrap_or(actual.0),
                self.height.unwrap_or(actual.1),
            ),
            [] => return (Evidence::Exact, None),
            [(side, _)] => (side, side),
            [(one, _), (other, _), ..] => (one, other),
        };
        // Unnamed sides may be in either order.
        let sizes = &[(width, height), (height, width)][..if is_named { 1 } else { 2 }];
        let find = |is_right: &dyn Fn(Size) -> bool| sizes.iter().copied().find(|&s| is_right(s));
        let enclosing = find(&|size| is_inside && size.0 >= actual.0 && size.1 >= actual.1);
        let is_one_number = !is_named && numbers.len() == 1;
        let unused = &numbers[if is_named { 0 } else { numbers.len().min(2) }..];

        let Some(extent) = raster else {
            // Coordinates that count from 1 reach the size itself.
            let reaches =
                |size: Size| size.0 >= actual.0.max(1) - 1 && size.1 >= actual.1.max(1) - 1;
            let is_first_pair = !self.is_labelled && matches!(self.numbers[..], [(_, 2), _]);
            let evidence = match is_inside && find(&reaches).is_some() && unused.is_empty() {
                false => Evidence::Unconfirmed,
                true if count.is_some() => Evidence::Exact,
                // It may be the count of a list that is cut short.
                true if is_one_number && !self.is_labelled => Evidence::Unconfirmed,
                true if !is_first_pair => Evidence::Encloses,
                true if enclosing == Some((width, height)) && cells.count() > 2 => {
                    // Any pair encloses pairs of 0 and 1, so they are no evidence.
                    if actual.0.max(actual.1) > 2 && is_isolated((width, height), cells) {
                        Evidence::Encloses
                    } else {
                        Evidence::Possible
                    }
                }
                true if is_isolated((width, height), cells) => Evidence::Possible,
                true => Evidence::Unconfirmed,
            };
            return (evidence, enclosing);
        };
        let exact = find(&|size| {
            let is_wide_enough = size.0 == actual.0 || extent.has_short_rows && size.0 > actual.0;
            let may_be_taller = !is_whole || is_named && extent.has_short_rows;
            is_wide_enough && (size.1 == actual.1 || may_be_taller && size.1 > actual.1)
        });
        let is_one_side =
            is_one_number && (width == actual.0 || width == actual.1 && !self.may_be_row);
        // A third number beside the sizes is usually a number of generations to run.
        let is_all_used = unused.iter().all(|&(_, on_line)| on_line > 2);
        match exact.or(is_one_side.then_some(actual)) {
            // A lone 1 matches too many rasters to prove anything.
            Some(size) if is_all_used && (is_named || width.max(height) > 1) => {
                (Evidence::Exact, Some(size))
            }
            size => (Evidence::Unconfirmed, size.or(enclosing)),
        }
    }
}

/// Whether a cell at `(x, y)` would have no live neighbour, which is rare in a real pattern.
fn is_isolated((x, y): Size, cells: &PackedRuns) -> bool {
    let around = Rect::square_around((x as i64, y as i64), 1);
    !cells.segments().any(|segment| {
        let run = segment.span();
        around.contains((run.first, run.y))
    })
}
