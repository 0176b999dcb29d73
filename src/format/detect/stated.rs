//! The sizes and counts that an input states, and whether its cells confirm them.

use std::cmp::min_by_key;
use std::mem::swap;

use super::names::Name;
use super::settings::MAX_VALUES;
use crate::format::io::text::{Line, unquote};
use crate::format::read::packed_runs::PackedRuns;
use crate::format::read::parsed::Parsed;
use crate::format::warning::WarningKind::SkippedText;
use crate::{Rect, Result};

/// A width and a height.
pub type Size = (u64, u64);

/// Bounds the memory for a list of pairs, whose lines all look like sizes. No input has so many sizes.
const MAX_KEPT_NUMBERS: usize = 16;

/// What an input says about its size and its number of cells.
#[derive(Clone, Default)]
pub struct Stated {
    /// The line of the first such statement.
    line: u64,
    pub width: Option<u64>,
    height: Option<u64>,
    numbers: Vec<Number>,
    /// Whether `numbers` are called a size, as in `size: 20`.
    is_labelled: bool,
    /// Whether the last line of `numbers` looks like the first row. It is then skipped only on evidence.
    pub may_be_row: bool,
    /// How many lines have two or more bare numbers.
    pub rows_of_numbers: usize,
}

/// A number whose role is not named: a side, a count, or something else such as a number of generations.
#[derive(Clone, Copy)]
struct Number {
    value: u64,
    /// How many numbers its line has.
    on_line: usize,
}

/// The rectangle that the rows of a raster cover.
#[derive(Clone, Copy)]
pub struct Extent {
    pub size: Size,
    /// Whether rows may lack their last dead cells, so that the true width may be greater.
    pub has_short_rows: bool,
}

/// How well the cells confirm the size or the count, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The size is that of the rows, or the count is that of the pairs.
    Exact,
    /// The size encloses all the pairs.
    Encloses,
    NothingStated,
    /// The numbers may be a size, but are more likely cells if they can be.
    Possible,
    Unconfirmed,
}

/// The result of checking the statements against the cells.
pub struct Confirmation {
    pub evidence: Evidence,
    /// Whether there are numbers that are neither the size nor the count.
    has_spare_numbers: bool,
    fit: Option<Fit>,
}

impl Confirmation {
    pub fn unexplained_lines(&self) -> u64 {
        u64::from(self.evidence == Evidence::Unconfirmed) + u64::from(self.has_spare_numbers)
    }
}

/// A stated size that holds all the cells.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    FromZero(Size),
    FromOne(Size),
}

/// Collecting the statements.
impl Stated {
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty() && !self.has_named_side()
    }

    fn has_named_side(&self) -> bool {
        self.width.or(self.height).is_some()
    }

    /// Whether it is more than one bare number, which may be only a count.
    fn has_size(&self) -> bool {
        self.is_labelled || self.numbers.len() > 1 || self.has_named_side()
    }

    pub fn add_bare_numbers(&mut self, numbers: &[u64], line: Line) {
        if self.is_empty() {
            self.line = line.number;
        }
        let on_line = numbers.len();
        self.rows_of_numbers += usize::from(on_line > 1);
        (self.numbers).extend(numbers.iter().map(|&value| Number { value, on_line }));
        self.numbers.truncate(MAX_KEPT_NUMBERS);
    }

    /// Makes a line of two numbers read as the pairs below it do, if those have their y first.
    pub fn swap_pair(&mut self) {
        let mut pair = self.numbers.iter_mut().filter(|number| number.on_line == 2);
        if let (Some(first), Some(second)) = (pair.next(), pair.next()) {
            swap(first, second);
        }
    }

    /// Keeps each value that is a size. A rule, a name, an author or a description goes to `parsed`.
    pub fn set_all(&mut self, all: &[(Name, &str)], line: Line, parsed: &mut Parsed) -> Result<()> {
        for &(name, value) in all {
            if self.is_empty() {
                self.line = line.number;
            }
            let value = unquote(value);
            match (name, value.parse()) {
                (Name::Rule, _) if matches!(value, "" | "null") => {}
                (Name::Rule, _) => parsed.set_labelled_rule(line, value)?,
                (Name::Title, _) => parsed.set_name(line, value),
                (Name::Author, _) => parsed.set_author(line, value),
                (Name::Comment, _) => parsed.add_comment(line, value),
                (Name::Width, Ok(side)) => self.width = self.width.or(Some(side)),
                (Name::Height, Ok(side)) => self.height = self.height.or(Some(side)),
                (Name::Size, Ok(side)) if self.numbers.len() < MAX_VALUES => {
                    self.add_bare_numbers(&[side], line);
                    self.is_labelled = true;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Checking them against the cells. `raster` is `None` for a list of cells.
impl Stated {
    /// Gives the pattern its rectangle, and warns of any size or count that the cells do not confirm.
    pub fn apply(&self, raster: Option<Extent>, parsed: &mut Parsed) {
        let (found, rows) = (self.confirm(raster, parsed, true), raster.map(|r| r.size));
        if found.evidence == Evidence::Unconfirmed {
            let actual = match (rows, parsed.runs.bounds()) {
                (Some((width, height)), _) => format!("the rows make {width}×{height} cells"),
                (None, Some(bounds)) => {
                    format!("they number {}, and span {bounds}", parsed.runs.count())
                }
                (None, None) => "there are none".into(),
            };
            let cause = "this was taken for a size or a count, which the cells do not confirm";
            parsed.warn(SkippedText, self.line, format!("{cause}: {actual}"));
        } else if found.has_spare_numbers {
            let cause = "some of the numbers above the cells are neither their size nor their count, and were skipped";
            parsed.warn(SkippedText, self.line, cause);
        }
        match found.fit.or(rows.map(Fit::FromZero)) {
            _ if parsed.rect.is_some() => {}
            Some(Fit::FromZero((width, height))) => {
                parsed.centre_on_grid((width.into(), height.into()))
            }
            Some(Fit::FromOne((width, height))) if parsed.has_walls && self.has_size() => {
                parsed.set_size((1, 1), (width.into(), height.into()))
            }
            _ => {}
        }
    }

    /// Unless `is_whole`, only the first rows have been read.
    pub fn confirm(&self, raster: Option<Extent>, parsed: &Parsed, is_whole: bool) -> Confirmation {
        // A line of two numbers is always the sides.
        let may_count = !self.is_labelled && (raster.is_none() || self.numbers.len() > 2);
        let is_count = |number: &Number| {
            may_count && number.on_line != 2 && u128::from(number.value) == parsed.runs.count()
        };
        let without = self.confirm_with(None, raster, parsed, is_whole);
        let Some(count) = self.numbers.iter().rposition(is_count) else {
            return without;
        };
        // A side may equal the count by chance, so take the better meaning.
        let with_count = self.confirm_with(Some(count), raster, parsed, is_whole);
        min_by_key(with_count, without, |found| {
            (found.unexplained_lines(), found.evidence)
        })
    }

    /// `count` is the index of the number that is taken for the count.
    fn confirm_with(
        &self,
        count: Option<usize>,
        raster: Option<Extent>,
        parsed: &Parsed,
        is_whole: bool,
    ) -> Confirmation {
        // Set the count aside, and put the sides first.
        let mut sides = self.clone();
        count.map(|index| sides.numbers.remove(index));
        sides.numbers.sort_by_key(|number| number.on_line == 1);
        let (evidence, fit) = match raster {
            _ if self.is_empty() => (Evidence::NothingStated, None),
            _ if sides.is_empty() => (Evidence::Exact, None),
            Some(extent) => sides.confirm_raster(extent, is_whole),
            None => sides.confirm_list(parsed, count.is_some()),
        };
        // A third number beside a raster's sides is a number of generations. Beside a list's sides it
        // may be the count of a list that is cut short.
        let is_spare = |number: &Number| raster.is_none() || number.on_line <= 2;
        let side_count = if self.has_named_side() { 0 } else { 2 };
        Confirmation {
            evidence,
            has_spare_numbers: sides.numbers.iter().skip(side_count).any(is_spare),
            fit,
        }
    }

    fn confirm_raster(&self, extent: Extent, is_whole: bool) -> (Evidence, Option<Fit>) {
        let (actual, sizes) = (extent.size, self.sizes(extent.size));
        let may_be_taller = !is_whole || self.has_named_side() && extent.has_short_rows;
        let exact = sizes.into_iter().find(|&(width, height)| {
            (width == actual.0 || extent.has_short_rows && width > actual.0)
                && (height == actual.1 || may_be_taller && height > actual.1)
        });
        let lone = (self.numbers.len() == 1 && !self.has_named_side()).then_some(sizes[0].0);
        let (evidence, size) = match (exact, lone) {
            // Lines of just 1 match too many rasters to prove anything.
            _ if sizes[0] == (1, 1) && !self.has_named_side() => (Evidence::Unconfirmed, None),
            (Some(size), _) => (Evidence::Exact, Some(size)),
            // A lone 2 matches the width of any pairs.
            (_, Some(2)) if actual.0 == 2 => (Evidence::Unconfirmed, None),
            // The height may instead be a row itself, or the count of pairs.
            (_, Some(side)) if side == actual.1 && (self.may_be_row || actual.0 == 2) => {
                (Evidence::Possible, None)
            }
            (_, Some(side)) if side == actual.0 || side == actual.1 => (Evidence::Exact, None),
            _ => (Evidence::Unconfirmed, self.enclosing(actual)),
        };
        (evidence, size.map(Fit::FromZero))
    }

    fn confirm_list(&self, parsed: &Parsed, has_count: bool) -> (Evidence, Option<Fit>) {
        let size = |first| size_from(first, &parsed.runs).and_then(|actual| self.enclosing(actual));
        let fit = size(0).map(Fit::FromZero).or(size(1).map(Fit::FromOne));
        let evidence = match self.numbers[..] {
            _ if fit.is_some() && has_count && self.has_size() => Evidence::Exact,
            [x, y, ref others @ ..] if self.may_be_row && x.on_line == 2 => {
                match judge_first_pair((x.value, y.value), &parsed.runs) {
                    // One of the other numbers is more likely the size.
                    Evidence::Possible if !others.is_empty() => Evidence::Unconfirmed,
                    // A caller who asks for walls expects a size.
                    Evidence::Possible if parsed.has_walls && fit.is_some() => Evidence::Encloses,
                    evidence => evidence,
                }
            }
            _ if fit.is_some() && (has_count || self.has_size()) => Evidence::Encloses,
            _ => Evidence::Unconfirmed,
        };
        (evidence, fit)
    }

    /// Whether both sides are stated, and are those of `size`.
    pub fn is_size(&self, size: Size) -> bool {
        size.1 > 0 && self.sizes((0, 0)).contains(&size)
    }

    /// The size, with its sides in both orders unless they are named. A missing side is the `actual` one.
    fn sizes(&self, actual: Size) -> [Size; 2] {
        let width = self.width.unwrap_or(actual.0);
        let height = self.height.unwrap_or(actual.1);
        match self.numbers[..] {
            [a, b, ..] if !self.has_named_side() => [(a.value, b.value), (b.value, a.value)],
            [side] if !self.has_named_side() => [(side.value, side.value); 2],
            _ => [(width, height); 2],
        }
    }

    /// The first of the sizes that is at least `actual` both ways.
    fn enclosing(&self, actual: Size) -> Option<Size> {
        (self.sizes(actual).into_iter()).find(|size| size.0 >= actual.0 && size.1 >= actual.1)
    }
}

/// Whether the first `pair` of a list is a size, or one more of the `cells`.
fn judge_first_pair(pair: Size, cells: &PackedRuns) -> Evidence {
    let Some(bounds) = cells.bounds() else {
        return Evidence::Unconfirmed;
    };
    // A cell with no neighbour is rare in a real pattern.
    let around = Rect::square_around((pair.0 as i64, pair.1 as i64), 1);
    let mut runs = cells.segments().map(|segment| segment.span());
    let is_isolated = !runs.any(|run| around.contains((run.first, run.y)));
    let enclosed = size_from(0, cells)
        .filter(|actual| pair.0 >= actual.0 && pair.1 >= actual.1 && cells.count() > 2);
    // It is the size of their bounding box, as `3 3` is above a glider.
    let is_tight = enclosed == Some(pair) && bounds.min() == (0, 0);
    // A size that does not hold the cells may still be one, if they are centred or transposed.
    let is_beyond = Rect::square_around((0, 0), pair.0.max(pair.1)).encloses(bounds);
    match enclosed {
        // Any pair encloses pairs of 0 and 1, so they are no evidence.
        Some((3.., _) | (_, 3..)) if is_isolated || is_tight => Evidence::Encloses,
        None if !(is_isolated && is_beyond) => Evidence::Unconfirmed,
        _ => Evidence::Possible,
    }
}

/// The least size that holds `cells` if both axes count from `first`, unless a cell is before that.
fn size_from(first: i64, cells: &PackedRuns) -> Option<Size> {
    let Some(bounds) = cells.bounds() else {
        return Some((0, 0));
    };
    let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
    (left.min(top) >= first).then(|| (right.abs_diff(first) + 1, bottom.abs_diff(first) + 1))
}
