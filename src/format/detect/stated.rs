//! The sizes, counts and other settings that an input states, and whether its cells confirm them.

use super::names::Name;
use crate::format::io::text::{Line, fields, is_made_of, is_separator, unquote};
use crate::format::read::packed_runs::PackedRuns;
use crate::format::read::parsed::Parsed;
use crate::{Rect, Result, Rule};

/// A width and a height.
pub type Size = (u64, u64);

/// The most numbers on a line of sizes: two sides, a count and a number of generations.
const MAX_NUMBERS: usize = 4;

/// Bounds the memory for a list of pairs, whose lines all look like sizes. No input has so many sizes.
const MAX_KEPT_NUMBERS: usize = 16;

/// What an input says about its size and its number of cells.
#[derive(Clone, Default)]
pub struct Stated {
    /// The line of the first such statement.
    pub line: u64,
    pub width: Option<u64>,
    height: Option<u64>,
    numbers: Vec<Number>,
    /// Whether `numbers` are called a size, as in `size: 20`.
    is_labelled: bool,
    /// Whether a line of `numbers` could be a raster's damaged row, as `111` could above `01`.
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
    /// A first pair may be a size, but is more likely a cell.
    Possible,
    Unconfirmed,
}

/// The result of checking the statements against the cells.
pub struct Confirmation {
    pub evidence: Evidence,
    /// The stated size, if it holds all the cells when they are counted from 0.
    pub size: Option<Size>,
    /// The same when they are counted from 1.
    pub size_from_one: Option<Size>,
    /// Whether there are numbers that are neither the size nor the count.
    pub has_spare_numbers: bool,
}

/// The numbers of a line that may hold sizes or a count, such as `10`, `5 5`, `3x3` or `20,20,100`.
/// `next` is the text of the line below.
pub fn bare_numbers(line: Line, next: &str) -> Option<Vec<u64>> {
    let text = line.text;
    let words = text.split(|c| is_separator(c) || matches!(c, 'x' | 'X' | '×'));
    let mut numbers = Vec::new();
    for word in words.filter(|word| !word.is_empty()).take(MAX_NUMBERS + 1) {
        let is_plain = word.starts_with(|c| ('1'..='9').contains(&c)) || numbers.len() >= 2;
        numbers.push(word.parse::<u64>().ok().filter(|_| is_plain)?);
    }
    // `1 1` is a row of a raster, and so is `,1,` above another such row.
    let is_in_sheet = line.padded().contains([',', ';', '\t']) && is_made_of(next, "1,;\t ");
    let has_columns = numbers.len() > 1 || is_in_sheet;
    let is_row =
        has_columns && numbers.iter().all(|&number| number <= 1) || text.ends_with(['x', 'X']);
    ((1..=MAX_NUMBERS).contains(&numbers.len()) && !is_row).then_some(numbers)
}

/// Collecting the statements.
impl Stated {
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty() && !self.has_named_side()
    }

    /// Whether it is more than one bare number, which may be only a count.
    pub fn has_size(&self) -> bool {
        self.is_labelled || self.numbers.len() > 1 || self.has_named_side()
    }

    fn has_named_side(&self) -> bool {
        self.width.or(self.height).is_some()
    }

    /// Records the [`bare_numbers`] of `line`. `next` is the text of the line below.
    pub fn add_bare_numbers(&mut self, numbers: &[u64], line: Line, next: &str) {
        if self.is_empty() {
            self.line = line.number;
        }
        let on_line = numbers.len();
        self.may_be_row |= on_line > 2 && on_line == fields(next).count()
            || is_made_of(line.text, "01") && !next.is_empty() && is_made_of(next, "01");
        self.rows_of_numbers += usize::from(on_line > 1);
        let numbers = numbers.iter().map(|&value| Number { value, on_line });
        self.numbers.extend(numbers);
        self.numbers.truncate(MAX_KEPT_NUMBERS);
    }

    /// Applies a line such as `B36/S23`, `Name: Glider` or `rows=3, cols=3`. Returns false if the line
    /// is something else.
    pub fn read_setting(&mut self, line: Line, parsed: &mut Parsed) -> Result<bool> {
        let text = line.text.trim_end_matches(is_separator);
        let is_gap = |c| is_separator(c) || matches!(c, ':' | '=');
        let (key, rest) = text.split_at(text.find(is_gap).unwrap_or(text.len()));
        let (mut name, value) = (Name::of(key), rest.trim_start_matches(is_gap));
        let is_assigned = rest.trim_start().starts_with([':', '=']);
        if text.contains('/') && text.len() > 1 && text.parse::<Rule>().is_ok() {
            return self.set(Name::Rule, line, text, parsed);
        } else if !key.starts_with(char::is_alphabetic) || text.contains(['[', '{']) {
            return Ok(false);
        } else if !matches!(name, Name::Width | Name::Height | Name::Size) {
            let has_value = is_assigned || name == Name::Rule && value.contains('/');
            // `sep=;` tells a spreadsheet the separator.
            return Ok(has_value && (key == "sep" || self.set(name, line, value, parsed)?));
        }
        let mut sizes = self.clone();
        for word in rest.split(is_gap).filter(|&word| !matches!(word, "" | "x")) {
            if word.starts_with(char::is_alphabetic) {
                name = Name::of(word);
            } else if !(word.split(['x', '×'])).all(|side| sizes.set_side(name, line, side)) {
                return Ok(false);
            }
        }
        *self = sizes;
        Ok(value.contains(|c: char| c.is_ascii_digit()))
    }

    /// Applies a size, a rule, a name, an author or a description. Returns false for anything else.
    pub fn set(
        &mut self,
        name: Name,
        line: Line,
        value: &str,
        parsed: &mut Parsed,
    ) -> Result<bool> {
        let value = unquote(value);
        match name {
            Name::Rule if matches!(value, "" | "null") => {}
            Name::Rule => parsed.set_labelled_rule(line, value)?,
            Name::Title => parsed.set_name(line, value),
            Name::Author => parsed.set_author(line, value),
            Name::Comment => parsed.add_comment(line, value),
            _ => return Ok(self.set_side(name, line, value)),
        }
        Ok(true)
    }

    fn set_side(&mut self, name: Name, line: Line, value: &str) -> bool {
        if self.is_empty() {
            self.line = line.number;
        }
        match (name, value.parse()) {
            (Name::Width, Ok(side)) => self.width = self.width.or(Some(side)),
            (Name::Height, Ok(side)) => self.height = self.height.or(Some(side)),
            (Name::Size, Ok(value)) if self.numbers.len() < MAX_NUMBERS => {
                self.numbers.push(Number { value, on_line: 1 });
                self.is_labelled = true;
            }
            _ => return false,
        }
        true
    }
}

/// Checking them against the cells.
impl Stated {
    /// `raster` is `None` for a list of cells. Unless `is_whole`, only the first rows have been read.
    pub fn confirm(&self, raster: Option<Extent>, parsed: &Parsed, is_whole: bool) -> Confirmation {
        // Set the count aside, and put the sides first. A line of two numbers is always the sides.
        let mut sides = self.clone();
        let may_count = !self.is_labelled && (raster.is_none() || self.numbers.len() > 2);
        let is_count = |number: &Number| {
            may_count && number.on_line != 2 && u128::from(number.value) == parsed.runs.count()
        };
        let count = self.numbers.iter().rposition(is_count);
        count.map(|index| sides.numbers.remove(index));
        sides.numbers.sort_by_key(|number| number.on_line == 1);

        let (evidence, size) = match raster {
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
            size,
            size_from_one: sides
                .size_from_one(&parsed.runs)
                .filter(|_| raster.is_none()),
            has_spare_numbers: sides.numbers.iter().skip(side_count).any(is_spare),
        }
    }

    fn confirm_raster(&self, extent: Extent, is_whole: bool) -> (Evidence, Option<Size>) {
        let (actual, sizes) = (extent.size, self.sizes(extent.size));
        let may_be_taller = !is_whole || self.has_named_side() && extent.has_short_rows;
        let exact = sizes.into_iter().find(|&(width, height)| {
            (width == actual.0 || extent.has_short_rows && width > actual.0)
                && (height == actual.1 || may_be_taller && height > actual.1)
        });
        let (width, height) = sizes[0];
        let is_one_side =
            self.is_one_number() && (width == actual.0 || width == actual.1 && !self.may_be_row);
        // A lone 1 matches too many rasters to prove anything.
        let is_telling = self.has_named_side() || width.max(height) > 1;
        match exact.or(is_one_side.then_some(actual)) {
            Some(size) if is_telling => (Evidence::Exact, Some(size)),
            size => (Evidence::Unconfirmed, size.or(enclosing(sizes, actual))),
        }
    }

    fn confirm_list(&self, parsed: &Parsed, has_count: bool) -> (Evidence, Option<Size>) {
        let cells = &parsed.runs;
        // A size that does not hold the cells may still be one, if they are centred or transposed.
        let misfit = match self.numbers[..] {
            [x, y] if x.on_line == 2 && is_apart_and_beyond((x.value, y.value), cells) => {
                Evidence::Possible
            }
            _ => Evidence::Unconfirmed,
        };
        let Some(actual) = size_from(0, cells) else {
            return (misfit, None);
        };
        let size = enclosing(self.sizes(actual), actual);
        // Coordinates that count from 1 reach the size itself.
        let reached = (actual.0.saturating_sub(1), actual.1.saturating_sub(1));
        let fits = size.or(self.size_from_one(cells)).is_some();
        let evidence = match self.numbers[..] {
            _ if enclosing(self.sizes(actual), reached).is_none() => misfit,
            _ if has_count => Evidence::Exact,
            _ if self.is_labelled || self.has_named_side() => Evidence::Encloses,
            // A lone number may be the count of a list that is cut short.
            [_] => Evidence::Unconfirmed,
            [x, y, ..] if x.on_line == 2 => {
                match judge_first_pair((x.value, y.value), actual, cells) {
                    // Other numbers stand above it, and one of those is more likely the size.
                    Evidence::Possible if self.numbers.len() > 2 => Evidence::Unconfirmed,
                    // A caller who asks for walls expects a size.
                    Evidence::Possible if parsed.has_walls && fits => Evidence::Encloses,
                    evidence => evidence,
                }
            }
            _ => Evidence::Encloses,
        };
        (evidence, size)
    }

    fn size_from_one(&self, cells: &PackedRuns) -> Option<Size> {
        size_from(1, cells).and_then(|actual| enclosing(self.sizes(actual), actual))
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

    fn is_one_number(&self) -> bool {
        self.numbers.len() == 1 && !self.has_named_side()
    }
}

/// Whether the first `pair` of a list is a size or a cell. The other `cells` have the `actual` size.
fn judge_first_pair(pair: Size, actual: Size, cells: &PackedRuns) -> Evidence {
    let encloses_many = pair.0 >= actual.0 && pair.1 >= actual.1 && cells.count() > 2;
    let is_isolated = is_isolated(pair, cells);
    // It is the size of their bounding box, as `3 3` is above a glider.
    let is_tight = pair == actual && cells.bounds().is_some_and(|bounds| bounds.min() == (0, 0));
    // Any pair encloses pairs of 0 and 1, so they are no evidence.
    let is_telling = actual.0.max(actual.1) > 2;
    match (encloses_many, is_isolated || is_tight) {
        (true, true) if is_telling => Evidence::Encloses,
        (false, _) if !is_isolated => Evidence::Unconfirmed,
        _ => Evidence::Possible,
    }
}

/// Whether `pair`, as a cell, would have no neighbour among `cells`, which is rare in a real pattern.
fn is_isolated(pair: Size, cells: &PackedRuns) -> bool {
    let around = Rect::square_around((pair.0 as i64, pair.1 as i64), 1);
    let mut runs = cells.segments().map(|segment| segment.span());
    !runs.any(|run| around.contains((run.first, run.y)))
}

/// Whether `pair` is isolated from three or more `cells`, and has a number as large as any of theirs.
fn is_apart_and_beyond(pair: Size, cells: &PackedRuns) -> bool {
    let reach = Rect::square_around((0, 0), pair.0.max(pair.1));
    let is_beyond = cells.bounds().is_some_and(|bounds| reach.encloses(bounds));
    is_beyond && cells.count() > 2 && is_isolated(pair, cells)
}

/// The least size that holds `cells` if both axes count from `first`, unless a cell is before that.
fn size_from(first: i64, cells: &PackedRuns) -> Option<Size> {
    let Some(bounds) = cells.bounds() else {
        return Some((0, 0));
    };
    let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
    (left.min(top) >= first).then(|| (right.abs_diff(first) + 1, bottom.abs_diff(first) + 1))
}

/// The first of `sizes` that is at least `actual` both ways.
fn enclosing(sizes: [Size; 2], actual: Size) -> Option<Size> {
    (sizes.into_iter()).find(|size| size.0 >= actual.0 && size.1 >= actual.1)
}
