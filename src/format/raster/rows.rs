//! The layouts that have one row of cells to a line: pictures, and values between separators.

use super::builder::{Indent, RasterBuilder};
use crate::Result;
use crate::format::detect::alphabet::{
    Alphabet, BLANK, is_inked, is_plaintext, is_variation_selector, symbol_of, symbol_or_named,
    unquoted,
};
use crate::format::detect::surroundings::{HashLines, Reading, count_up, is_note};
use crate::format::io::text::{Line, Text, is_comment};
use crate::format::read::packed_runs::PackedRuns;
use crate::format::read::parsed::{Parsed, no_pattern};
use crate::format::warning::WarningKind::{Ambiguous, SkippedText};

/// The separators other than spaces, in order of precedence. A semicolon comes before a comma, which
/// may then be a decimal point.
const MARKS: [char; 4] = [';', ',', '|', '\t'];

/// The sides of a table's frame.
const BARS: [char; 3] = ['|', '│', '║'];

/// How many rows are examined for the symbols, the separator and the margins.
const SURVEYED_ROWS: usize = 1024;

/// A picture with fewer live cells is too likely to fit the wide layout by chance.
const MIN_WIDE_POPULATION: u128 = 3;

/// Bounds the memory of [`are_upright_dominoes`]. The sample that decides the layout has fewer cells.
const MAX_DOMINO_CELLS: u128 = 1 << 16;

/// How the lines of a raster are split.
#[derive(Clone, Copy)]
struct Style {
    /// Whether each row starts and ends with a bar.
    is_framed: bool,
    /// The separator, if it is not spaces.
    mark: Option<char>,
    /// Whether the white space at the ends of a line is cells or empty fields.
    is_padded: bool,
}

impl Style {
    /// The style of `rows`, and those of them that are not lines of a frame.
    fn of<'a>(rows: &[Line<'a>]) -> (Style, Vec<Line<'a>>) {
        let is_edge = |row: &Line| {
            row.text.starts_with(BARS) || row.text.starts_with(['+', '┌', '└', '╔', '╚'])
        };
        let is_framed = rows.iter().all(is_edge) && rows.iter().any(|row| row.text.contains(BARS));
        let mut style = Style {
            is_framed,
            mark: None,
            is_padded: false,
        };
        let mut rows = rows.to_vec();
        rows.retain(|row| !style.is_border(row.text));
        let any = |has: &dyn Fn(&str) -> bool| rows.iter().any(|&row| has(style.cells(row)));
        let is_tabbed =
            any(&|row| row.contains('\t')) || is_uneven(&rows) && rows[0].padded().contains('\t');
        let is_tabbed =
            is_tabbed && !any(&|row| row.split('\t').any(|field| field.trim().contains(' ')));
        style.mark = MARKS.into_iter().find(|&mark| {
            if mark == '\t' {
                is_tabbed
            } else {
                any(&|row| row.contains(mark))
            }
        });
        style.is_padded = style.mark == Some('\t');
        (style, rows)
    }

    /// As [`Style::of`], for the buffered rows of `text`.
    fn survey<'a>(text: &'a Text, reading: &Reading) -> (Style, Vec<Line<'a>>) {
        let mut rows = Vec::new();
        for line in text.preview() {
            if rows.len() == SURVEYED_ROWS || !rows.is_empty() && is_note(line.text, reading.live) {
                break;
            } else if !line.text.is_empty()
                && !is_comment(line.text)
                && !line.text.starts_with("//")
            {
                rows.push(line);
            }
        }
        Style::of(&rows)
    }

    fn is_border(&self, text: &str) -> bool {
        let is_ruled = || {
            text.contains("--")
                && text.trim_matches('|').contains('|')
                && text.chars().all(|c| "-|: ".contains(c))
        };
        self.is_framed
            && !text.is_empty()
            && (is_ruled() || text.chars().all(|c| "+-=┌┐└┘─╔╗╚╝═".contains(c)))
    }

    /// The part of `line` that holds its cells, without any frame, quotes or row terminator.
    fn cells<'a>(&self, line: Line<'a>) -> &'a str {
        if self.is_framed {
            let text = line.text.strip_prefix(BARS).unwrap_or(line.text);
            return text.strip_suffix(BARS).unwrap_or(text);
        }
        let text = if self.is_padded {
            line.padded()
        } else {
            line.text
        };
        let text = text
            .strip_suffix(|c| matches!(c, '$' | '!' | ',' | ';') && self.mark != Some(c))
            .unwrap_or(text);
        unquoted(text.trim_start()).unwrap_or(text)
    }

    fn fields<'a>(&self, line: Line<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
        let mark = self.mark;
        let fields = self
            .cells(line)
            .split(move |c: char| mark.map_or(c.is_whitespace(), |mark| c == mark));
        fields
            .map(str::trim)
            .filter(move |field| mark.is_some() || !field.is_empty())
    }

    /// The characters of `rows`, apart from white space.
    fn visible(&self, rows: &[Line]) -> Vec<char> {
        let mut symbols = Vec::new();
        for &row in rows {
            symbols.extend(
                self.cells(row)
                    .chars()
                    .filter(|&c| !c.is_whitespace() && !is_variation_selector(c)),
            );
        }
        symbols
    }

    /// The one symbol that `rows` have besides spaces, if it can be a live one.
    fn only_symbol(&self, rows: &[Line], named: Option<char>) -> Option<char> {
        let mut found = None;
        for &row in rows {
            for symbol in self
                .cells(row)
                .chars()
                .filter(|&c| !c.is_whitespace() && !is_variation_selector(c) && c != ']')
            {
                if *found.get_or_insert(symbol) != symbol {
                    return None;
                }
            }
        }
        found.filter(|&symbol| is_inked(symbol) || symbol == '[' || Some(symbol) == named)
    }

    /// Whether all of `rows` are like `X X X`, in which spaces could be separators or dead cells.
    fn is_full(&self, rows: &[Line]) -> bool {
        let count = rows.first().map_or(0, |&row| self.fields(row).count());
        let is_full = |&row: &Line| {
            self.fields(row).count() == count && self.cells(row).chars().count() + 1 == 2 * count
        };
        count > 1 && !is_uneven(rows) && rows.iter().all(is_full)
    }

    /// Whether each of `rows` is one word such as `true` or `1.0`.
    fn is_column(&self, rows: &[Line]) -> bool {
        rows.first()
            .is_some_and(|row| row.text.len() > 2 && row.text.is_ascii())
            && rows.iter().all(|&row| symbol_of(self.cells(row)).is_some())
    }

    /// The alphabet of a picture. If spaces are its dead cells, makes the style keep them.
    fn picture_alphabet(
        &mut self,
        rows: &[Line],
        reading: &mut Reading,
        parsed: &mut Parsed,
    ) -> Alphabet {
        let (mut symbols, only) = (self.visible(rows), self.only_symbol(rows, reading.live));
        let has_gaps = || {
            is_uneven(rows)
                || rows
                    .iter()
                    .any(|&row| self.cells(row).contains(char::is_whitespace))
        };
        (self.is_padded, self.mark) = (
            only.is_some_and(|live| !is_plaintext(live) || has_gaps()),
            None,
        );
        if self.is_padded {
            symbols = vec![BLANK, symbols[0]];
        }
        reading.alphabet(&symbols, only.filter(|&only| only == '['), parsed)
    }
}

fn is_uneven(rows: &[Line]) -> bool {
    rows.iter().any(|row| row.indent() != rows[0].indent())
}

pub fn may_be_picture(rows: &[Line]) -> bool {
    let (style, rows) = Style::of(rows);
    let has_separator = rows.first().is_some_and(|&row| {
        Style {
            mark: None,
            ..style
        }
        .cells(row)
        .contains(MARKS)
    });
    let is_all_ones = style.only_symbol(&rows, None) == Some('1') && style.is_full(&rows);
    !has_separator && !is_all_ones && !style.is_column(&rows)
}

pub fn read_picture(text: &mut Text, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    let (mut style, rows) = Style::survey(text, reading);
    let mut alphabet = style.picture_alphabet(&rows, reading, parsed);
    let mut indent = Indent::default();
    read_rows(
        text,
        &style,
        alphabet.is_numeric(),
        reading,
        parsed,
        &mut |line, raster, parsed| {
            let cells = style.cells(line);
            raster.draw(line, cells, &mut alphabet, parsed)?;
            if alphabet.is_numeric() {
                raster.check_width(line, line.text)?;
            }
            if style.is_padded || cells.is_empty() {
                Ok(())
            } else {
                indent.check(line)
            }
        },
    )
}

/// Standard plaintext and rows of digits are never taken to be wide, since they are written one wide.
pub fn may_be_wide(rows: &[Line]) -> bool {
    !rows
        .iter()
        .all(|row| row.text.bytes().all(|byte| b".O01 ,".contains(&byte)))
        || rows.iter().any(|row| row.text.contains("O "))
}

/// Reads a picture in which a cell is a symbol twice, a symbol and a space, or `[]`.
pub fn read_wide_picture(
    text: &mut Text,
    reading: &mut Reading,
    parsed: &mut Parsed,
) -> Result<()> {
    let (mut style, rows) = Style::survey(text, reading);
    let mut alphabet = style.picture_alphabet(&rows, reading, parsed);
    // The whole picture may be indented by one space.
    let is_offset = rows.first().is_some_and(|&row| {
        style
            .cells(row)
            .chars()
            .take_while(|c| c.is_whitespace())
            .count()
            % 2
            == 1
    });
    // The second character of a dead cell, and of a live one.
    let mut seconds = [None, None];
    read_rows(
        text,
        &style,
        false,
        reading,
        parsed,
        &mut |line, raster, parsed| {
            let cells = style.cells(line);
            let mut characters = cells
                .char_indices()
                .filter(|&(_, c)| !is_variation_selector(c));
            if is_offset && characters.next().is_some_and(|(_, c)| !c.is_whitespace()) {
                return Err(line.error(cells, "this row is not aligned with the first"));
            }
            while let Some((offset, first)) = characters.next() {
                let (part, second) = (
                    &cells[offset..],
                    characters.next().map_or(BLANK, |(_, c)| c),
                );
                let alive = alphabet.read(first).filter(|&alive| {
                    (second == first || second == BLANK || first == '[')
                        && *seconds[usize::from(alive)].get_or_insert(second) == second
                });
                let expected = || {
                    line.unexpected(
                        part,
                        "a cell that is two characters wide, like those before it",
                    )
                };
                raster.push(alive.ok_or_else(expected)?, line, parsed)?;
            }
            Ok(())
        },
    )?;
    // Typed one wide, as in `XX..`, a beacon or a group of blocks also fits this layout.
    let is_typed_twice = alphabet
        .live
        .is_some_and(|live| live.is_ascii() && seconds[1] == Some(live));
    let is_proven = reading.live.is_some()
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
    cells
        .chunks(2)
        .all(|pair| pair.get(1) == Some(&(pair[0].0, pair[0].1 + 1)))
        && cells
            .iter()
            .all(|&(x, y)| cells.binary_search(&(x + 1, y)).is_err())
}

pub fn may_be_fields(rows: &[Line]) -> bool {
    let (style, rows) = Style::of(rows);
    let has_spaces = rows.iter().any(|&row| style.fields(row).nth(1).is_some());
    style.mark.is_some()
        || style.is_column(&rows)
        || has_spaces && (style.only_symbol(&rows, None).is_none() || style.is_full(&rows))
}

/// The first field of the last of `rows`, if those fields count up and have others beside them.
pub fn last_row_number(rows: &[Line]) -> Option<u64> {
    let (style, rows) = Style::of(rows);
    style.fields(*rows.first()?).nth(1)?;
    let rows = rows.iter().take_while(|row| !is_note(row.text, None));
    count_up(rows.filter_map(|&row| style.fields(row).find(|field| !field.is_empty())))
}

pub fn read_fields(text: &mut Text, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    read_table(text, false, reading, parsed)
}

pub fn read_numbered_fields(
    text: &mut Text,
    reading: &mut Reading,
    parsed: &mut Parsed,
) -> Result<()> {
    let cause = "the first column was taken for the rows' numbers, and is not part of the pattern";
    parsed.warn(SkippedText, reading.start.line, cause);
    reading.start.unexplained += 1;
    read_table(text, true, reading, parsed)
}

fn read_table(
    text: &mut Text,
    is_numbered: bool,
    reading: &mut Reading,
    parsed: &mut Parsed,
) -> Result<()> {
    let (style, rows) = Style::survey(text, reading);
    // The symbols, and the range of the columns that are not empty.
    let (mut symbols, mut margin, mut end) = (Vec::new(), usize::MAX, 0);
    for &row in &rows {
        for (index, field) in style.fields(row).enumerate() {
            let symbol = symbol_of(field);
            if symbol != Some(BLANK) {
                (margin, end) = (margin.min(index), end.max(index + 1));
                symbols.extend(symbol.filter(|_| !is_numbered || index > margin));
            }
        }
    }
    let mut alphabet = reading.alphabet(&symbols, None, parsed);
    // Where dead cells are empty fields, an empty column is cells too.
    let is_numeric = alphabet.is_numeric();
    let (margin, end) = if is_numeric || is_numbered {
        (margin, end)
    } else {
        (0, usize::MAX)
    };
    let live_field = reading.live_field.clone();
    let (mut last_number, mut has_warned) = (None::<u64>, false);
    read_rows(
        text,
        &style,
        is_numeric,
        reading,
        parsed,
        &mut |line, raster, parsed| {
            let mut extra = None;
            for (index, field) in style.fields(line).enumerate() {
                let symbol = symbol_or_named(field, live_field.as_deref());
                let is_blank = symbol == Some(BLANK);
                if is_blank
                    && (!(margin..end).contains(&index) || line.text.is_empty() && !style.is_padded)
                {
                    continue;
                } else if index < margin {
                    return Err(line.error(field, "this value is in a column that is empty above"));
                } else if is_numbered && index == margin {
                    let number = unquoted(field).unwrap_or(field).parse().ok();
                    let number = number.filter(|&number| {
                        last_number.map_or(number <= 1, |last| number == last + 1)
                    });
                    last_number =
                        Some(number.ok_or_else(|| line.error(field, "expected the row's number"))?);
                    continue;
                } else if is_blank && is_numeric && !std::mem::replace(&mut has_warned, true) {
                    parsed.warn(Ambiguous, line.number, "an empty field was read as 0");
                }
                let alive = if is_blank {
                    Some(false)
                } else {
                    symbol.and_then(|symbol| alphabet.read(symbol))
                };
                extra = extra.or((raster.column() == raster.size().0).then_some(field));
                raster.push(
                    alive.ok_or_else(|| alphabet.refuse(line, field))?,
                    line,
                    parsed,
                )?;
            }
            if is_numeric {
                raster.check_width(line, extra.unwrap_or(line.text))
            } else {
                Ok(())
            }
        },
    )
}

/// Has `read_row` push the cells of each row. In a picture an empty line is a dead row, but if the
/// raster `is_numeric` a dead row must have its zeros.
fn read_rows(
    text: &mut Text,
    style: &Style,
    is_numeric: bool,
    reading: &mut Reading,
    parsed: &mut Parsed,
    read_row: &mut dyn FnMut(Line, &mut RasterBuilder, &mut Parsed) -> Result<()>,
) -> Result<()> {
    let mut raster = RasterBuilder::below(if is_numeric {
        0
    } else {
        reading.start.blank_rows
    });
    let (mut gap, mut has_warned) = (None, false);
    reading.for_each_row(text, HashLines::MayBeRows, parsed, &mut |line, parsed| {
        if is_numeric
            && style
                .fields(line)
                .all(|field| symbol_of(field) == Some(BLANK))
        {
            gap = (raster.size().1 > 0).then_some(line.number);
        } else if !style.is_border(line.text) {
            if let Some(gap) = gap
                .take()
                .filter(|_| !std::mem::replace(&mut has_warned, true))
            {
                parsed.warn(
                    Ambiguous,
                    gap,
                    "this empty row was skipped; a dead row needs its zeros",
                );
            }
            read_row(line, &mut raster, parsed)?;
            raster.end_row(line, parsed)?;
        }
        Ok(())
    })?;
    let mut extent = raster.extent()?;
    extent.has_short_rows |= style.is_padded;
    reading.raster = Some(extent);
    Ok(())
}
