//! The layouts that have one row of cells to a line: pictures, and values between separators.

use std::mem::replace;

use super::builder::{Indent, RasterBuilder};
use super::style::{Rows, Style};
use crate::Result;
use crate::format::detect::alphabet::{
    Alphabet, BLANK, is_plaintext, is_variation_selector, symbol_of,
};
use crate::format::detect::headings::next_number;
use crate::format::detect::reading::{HashLines, Reading};
use crate::format::io::text::{Line, Text};
use crate::format::read::packed_runs::PackedRuns;
use crate::format::read::parsed::{Parsed, no_pattern};
use crate::format::warning::WarningKind::{Ambiguous, SkippedText};

/// A picture with fewer live cells is too likely to fit the wide layout by chance.
const MIN_WIDE_POPULATION: u128 = 3;

/// Bounds the memory of [`are_upright_dominoes`]. The sample that decides the layout has fewer cells.
const MAX_DOMINO_CELLS: u128 = 1 << 16;

/// The style and the alphabet of a picture. If spaces are its dead cells, the style keeps them.
fn survey_picture(rows: &Rows, reading: &mut Reading, parsed: &mut Parsed) -> (Style, Alphabet) {
    let (mut symbols, mut style) = (Vec::from_iter(rows.symbols()), rows.style);
    let only = rows.only_symbol(reading.live.symbol);
    let has_gaps = || rows.is_uneven() || rows.cells().any(|row| row.contains(char::is_whitespace));
    style.is_padded = only.is_some_and(|live| !is_plaintext(live) || has_gaps());
    style.mark = None;
    if style.is_padded {
        symbols = vec![BLANK, symbols[0]];
    }
    let live = only.filter(|&only| only == '[');
    (style, reading.alphabet(&symbols, live, parsed))
}

pub fn read_picture(text: &mut Text, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    let rows = Rows::survey(text, reading.live.symbol);
    let (style, mut alphabet) = survey_picture(&rows, reading, parsed);
    let (mut indent, is_numeric) = (Indent::default(), alphabet.is_numeric());
    let read_row: ReadRow = &mut |line, raster, parsed| {
        let cells = style.cells(line);
        raster.draw(line, cells, &mut alphabet, parsed)?;
        if alphabet.is_numeric() {
            raster.check_width(line, line.text)?;
        }
        if !style.is_padded && !cells.is_empty() {
            indent.check(line)?;
        }
        Ok(())
    };
    read_rows(text, style, is_numeric, reading, parsed, read_row)
}

/// Reads a picture in which a cell is a symbol twice, a symbol and a space, or `[]`.
pub fn read_wide(text: &mut Text, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    let rows = Rows::survey(text, reading.live.symbol);
    let (style, mut alphabet) = survey_picture(&rows, reading, parsed);
    // The whole picture may be indented by one space.
    let first = rows.lines.first().map_or("", |&line| style.cells(line));
    let is_offset = first.chars().take_while(|c| c.is_whitespace()).count() % 2 == 1;
    // The second character of a dead cell, and of a live one.
    let mut seconds = [None, None];
    let read_row: ReadRow = &mut |line, raster, parsed| {
        let cells = style.cells(line);
        let mut characters = (cells.char_indices()).filter(|&(_, c)| !is_variation_selector(c));
        if is_offset && characters.next().is_some_and(|(_, c)| !c.is_whitespace()) {
            return Err(line.error(cells, "this row is not aligned with the first"));
        }
        while let Some((offset, first)) = characters.next() {
            let second = characters.next().map_or(BLANK, |(_, c)| c);
            let Some(alive) = alphabet.read(first).filter(|&alive| {
                (second == first || second == BLANK || first == '[')
                    && *seconds[usize::from(alive)].get_or_insert(second) == second
            }) else {
                let expected = "a cell that is two characters wide, like those before it";
                return Err(line.unexpected(&cells[offset..], expected));
            };
            raster.push(alive, line, parsed)?;
        }
        Ok(())
    };
    read_rows(text, style, false, reading, parsed, read_row)?;
    // Typed one wide, as in `XX..`, a beacon or a group of blocks also fits this layout.
    let is_typed_twice = seconds[1].is_some_and(|c| c.is_ascii() && alphabet.live == Some(c));
    let is_proven = reading.live.is_wide
        || parsed.runs.count() >= MIN_WIDE_POPULATION
            && !(is_typed_twice && are_upright_dominoes(&parsed.runs));
    is_proven.then_some(()).ok_or_else(no_pattern)
}

/// Whether `runs` are only pairs of cells, one above the other, with no cell to their left or right.
/// That is what blocks of 2×2 characters give if they are read as wide cells.
fn are_upright_dominoes(runs: &PackedRuns) -> bool {
    if runs.count() > MAX_DOMINO_CELLS {
        return false;
    }
    let mut cells = Vec::new();
    runs.for_each_cell(&mut |cell| cells.push(cell));
    cells.sort_unstable();
    let is_domino = |pair: &[_]| matches!(*pair, [(x, y), below] if below == (x, y + 1));
    let is_alone = |&(x, y): &_| cells.binary_search(&(x + 1, y)).is_err();
    cells.chunks(2).all(is_domino) && cells.iter().all(is_alone)
}

/// What stands inside each box of a row such as `[ ][X][ ]`. Text that is no box is given whole.
fn boxes(row: &str) -> impl Iterator<Item = &str> {
    row.split_inclusive(']').map(str::trim).map(|part| {
        let inside = part
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        inside.map_or(part, str::trim)
    })
}

/// Whether `rows` start with boxes. One column of them is an array's rows, unless a box is empty.
pub fn are_boxes(rows: &[Line]) -> bool {
    let count = |row: &Line| {
        let parts = row.text.split_inclusive(']').map(str::trim).take(2);
        let is_box = |part: &&str| part.starts_with('[') && part.chars().nth(2) == Some(']');
        parts.take_while(is_box).count()
    };
    match rows.first().map_or(0, count) {
        1 => rows.len() > 1 && rows.iter().any(|row| row.text == "[ ]"),
        count => count == 2,
    }
}

pub fn read_boxes(text: &mut Text, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    let Rows { lines, style } = Rows::survey(text, reading.live.symbol);
    let cells = lines.iter().flat_map(|line| boxes(line.text));
    let mut alphabet = reading.alphabet(&Vec::from_iter(cells.filter_map(symbol_of)), None, parsed);
    let live = reading.live;
    let read_row: ReadRow = &mut |line, raster, parsed| {
        for cell in boxes(line.text) {
            let alive = alphabet.read_field(live.symbol_of(cell), line, cell)?;
            raster.push(alive, line, parsed)?;
        }
        raster.check_width(line, line.text)
    };
    read_rows(text, style, true, reading, parsed, read_row)
}

/// Reads values between separators. If it `is_numbered`, the first column is the rows' numbers.
pub fn read_fields(
    text: &mut Text,
    is_numbered: bool,
    reading: &mut Reading,
    parsed: &mut Parsed,
) -> Result<()> {
    if is_numbered {
        let cause =
            "the first column was taken for the rows' numbers, and is not part of the pattern";
        parsed.warn(SkippedText, reading.start.line, cause);
        reading.start.unexplained += 1;
    }
    let Rows { lines, style } = Rows::survey(text, reading.live.symbol);
    // The symbols, and the range of the columns that are not empty.
    let (mut symbols, mut margin, mut end) = (Vec::new(), usize::MAX, 0);
    for (index, field) in lines
        .iter()
        .flat_map(|&line| style.fields(line).enumerate())
    {
        let symbol = symbol_of(field);
        if symbol != Some(BLANK) {
            (margin, end) = (margin.min(index), end.max(index + 1));
            symbols.extend(symbol.filter(|_| !is_numbered || index > margin));
        }
    }
    let mut alphabet = reading.alphabet(&symbols, None, parsed);
    let (is_numeric, live) = (alphabet.is_numeric(), reading.live);
    if !is_numeric && !is_numbered {
        // Where dead cells are empty fields, an empty column is cells too.
        (margin, end) = (0, usize::MAX);
    }
    let (mut row_number, mut has_warned) = (None, false);
    let read_row: ReadRow = &mut |line, raster, parsed| {
        let (is_empty, mut extra) = (line.text.is_empty() && !style.is_padded, None);
        for (index, field) in style.fields(line).enumerate() {
            let symbol = live.symbol_of(field);
            let is_blank = symbol == Some(BLANK);
            if is_blank && (is_empty || !(margin..end).contains(&index)) {
                continue;
            } else if index < margin {
                return Err(line.error(field, "this value is in a column that is empty above"));
            } else if is_numbered && index == margin {
                row_number = next_number(row_number, field);
                row_number.ok_or_else(|| line.error(field, "expected the row's number"))?;
                continue;
            } else if is_blank && is_numeric && !replace(&mut has_warned, true) {
                parsed.warn(Ambiguous, line.number, "an empty field was read as 0");
            }
            extra = extra.or((raster.column() == raster.size().0).then_some(field));
            let alive = !is_blank && alphabet.read_field(symbol, line, field)?;
            raster.push(alive, line, parsed)?;
        }
        if is_numeric {
            raster.check_width(line, extra.unwrap_or(line.text))?;
        }
        Ok(())
    };
    read_rows(text, style, is_numeric, reading, parsed, read_row)
}

/// Pushes the cells of one line.
type ReadRow<'a> = &'a mut dyn FnMut(Line, &mut RasterBuilder, &mut Parsed) -> Result<()>;

/// In a picture an empty line is a dead row, but if the raster `is_numeric` a dead row must have its zeros.
fn read_rows(
    text: &mut Text,
    style: Style,
    is_numeric: bool,
    reading: &mut Reading,
    parsed: &mut Parsed,
    read_row: ReadRow,
) -> Result<()> {
    let blank_rows = reading.start.blank_rows;
    let mut raster = RasterBuilder::below(if is_numeric { 0 } else { blank_rows });
    let (mut gap, mut has_warned) = (None, false);
    let (stated, mut has_ended) = (reading.start.stated.clone(), false);
    let is_blank = |field: &str| symbol_of(field) == Some(BLANK);
    reading.for_each_row(text, HashLines::MayBeRows, parsed, &mut |line, parsed| {
        if has_ended {
            parsed.look_for_rule(line);
        } else if is_numeric && style.fields(line).all(is_blank) {
            gap = (raster.size().1 > 0).then_some(line.number);
        } else if !style.is_border(line.text) {
            if let Err(error) = read_row(line, &mut raster, parsed) {
                if !raster.can_drop_row() || !stated.is_size(raster.size()) {
                    return Err(error);
                }
                has_ended = true;
                let cause =
                    "this is below all the rows of the stated size, so the pattern ends above it";
                parsed.warn(SkippedText, line.number, cause);
                parsed.look_for_rule(line);
                return Ok(());
            }
            if let Some(gap) = gap.take().filter(|_| !replace(&mut has_warned, true)) {
                let cause = "this empty row was skipped; a dead row needs its zeros";
                parsed.warn(Ambiguous, gap, cause);
            }
            raster.end_row(line, parsed)?;
        }
        Ok(())
    })?;
    reading.start.unexplained += u64::from(has_ended);
    reading.raster.insert(raster.extent()?).has_short_rows |= style.is_padded;
    Ok(())
}
