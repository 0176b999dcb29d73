//! Works out, from its first rows, how a raster with one row to a line is laid out.

use super::alphabet::{
    Alphabet, BLANK, distinct, is_cell, is_inked, is_plaintext, symbol_of, unquoted,
};
use crate::format::io::text::{
    Line, MAX_SURVEYED_LINES, fields, is_comment, is_separator, value_of,
};
use crate::format::kind::Format;
use crate::format::read::parsed::Parsed;
use crate::format::warning::WarningKind::{Ambiguous, SkippedText};

/// How many rows are searched for a separator, a frame and margins.
const SAMPLED_ROWS: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Separator {
    /// Each character is a cell.
    #[default]
    None,
    Spaces,
    /// A comma, semicolon, bar or tab. Two in a row enclose an empty field.
    Mark(char),
}

#[derive(Default)]
pub struct RowLayout {
    pub separator: Separator,
    pub alphabet: Alphabet,
    /// The number of the first line below any sizes and headings.
    pub first_line: u64,
    /// The size that the file gives above the rows, and the number of that line.
    pub stated_size: Option<(Vec<u64>, u64)>,
    /// How many fields at the start of each row are empty columns.
    pub margin: usize,
    /// Whether the first field after the margin is a row number.
    pub has_index: bool,
    /// How many cells a row of numbers has, not counting empty columns at its end.
    pub width: Option<u64>,
    /// Whether each row starts and ends with `|`, as in a table.
    is_framed: bool,
}

impl RowLayout {
    /// Infers the layout of `lines`. Warns of skipped lines and columns, and also of uncertain guesses
    /// unless the caller has `chosen` a format.
    pub fn of<'a>(
        lines: impl Iterator<Item = Line<'a>>,
        chosen: Option<Format>,
        parsed: &mut Parsed,
    ) -> RowLayout {
        let lines = lines.filter(|line| !line.text.is_empty());
        let lines: Vec<Line> = lines.take(MAX_SURVEYED_LINES).collect();
        let mut layout = RowLayout::default();
        let mut doubts = Vec::from_iter(layout.skip_comments(&lines));
        let is_row = |line: &&Line| line.number >= layout.first_line && !is_comment(line.text);
        let rows: Vec<Line> = lines.iter().filter(is_row).copied().collect();

        let is_edge = |row: &Line| row.text.starts_with(['|', '+']);
        layout.is_framed =
            sample(&rows).all(is_edge) && sample(&rows).any(|row| row.text.contains('|'));
        let rows: Vec<Line> =
            (rows.into_iter().filter(|row| !layout.is_border(row.text))).collect();
        let mut rows = layout.skip_sizes(&rows);
        doubts.extend(layout.find_separator(rows, chosen));
        if let Some(heading) = layout.find_heading(rows) {
            let cause = "this was taken for the columns' headings, and is not part of the pattern";
            parsed.warn(SkippedText, heading.number, cause);
            (layout.first_line, rows) = (heading.number + 1, &rows[1..]);
        }
        layout.find_columns(rows);
        doubts.extend(layout.find_alphabet(rows));

        let first = rows.first().map_or(1, |row| row.number);
        if layout.has_index {
            let cause =
                "the first column was taken for the rows' numbers, and is not part of the pattern";
            parsed.warn(SkippedText, first, cause);
        }
        for doubt in doubts.into_iter().filter(|_| chosen.is_none()) {
            parsed.warn(Ambiguous, first, doubt);
        }
        layout
    }

    /// The part of `line` that holds its cells, without any frame, quotes or row terminator.
    pub fn cells<'a>(&self, line: Line<'a>) -> &'a str {
        let mut text = line.text;
        if self.is_framed {
            text = text.strip_prefix('|').unwrap_or(text);
            return text.strip_suffix('|').unwrap_or(text);
        } else if self.alphabet.dead == Some(BLANK) || self.separator == Separator::Mark('\t') {
            text = line.padded();
        }
        let is_end = |c| matches!(c, '$' | '!' | ',' | ';') && self.separator != Separator::Mark(c);
        let text = text.strip_suffix(is_end).unwrap_or(text);
        unquoted(text.trim_start()).unwrap_or(text)
    }

    /// The fields of a row that has a separator.
    pub fn fields<'a>(&self, line: Line<'a>) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let separator = self.separator;
        let splits = move |c: char| match separator {
            Separator::Mark(mark) => c == mark,
            _ => c.is_whitespace(),
        };
        let fields = self.cells(line).split(splits).map(str::trim);
        fields.filter(move |field| separator != Separator::Spaces || !field.is_empty())
    }

    /// Whether `text` is a line of a table's frame.
    pub fn is_border(&self, text: &str) -> bool {
        let is_ruled = || text.contains("--") && text.trim_matches('|').contains('|');
        self.is_framed
            && text.chars().all(|c| "+-=|: ".contains(c))
            && (text.starts_with('+') || is_ruled())
    }

    /// Decides which of the lines at the top that start with `#` are comments, and which are rows
    /// with `#` for live cells. Returns the text of a warning if that is uncertain.
    fn skip_comments(&mut self, lines: &[Line]) -> Option<String> {
        let count = lines
            .iter()
            .take_while(|line| line.text.starts_with(['#', '!']))
            .count();
        let (top, below) = lines.split_at(count);
        let last_comment = top
            .iter()
            .rposition(|line| line.text.starts_with('#') && is_comment(line.text));
        let (comments, mut open) = top.split_at(last_comment.map_or(0, |last| last + 1));
        let mut sure_rows = sample(below).filter(|row| !row.text.starts_with(['#', '!']));
        let has_other_ink = sure_rows.any(|row| row.text.contains(|c| c != '#' && is_inked(c)));
        let is_decoration = |line: &Line| line.text.chars().all(|c| "#-=*~ ".contains(c));
        let mut skipped = comments.iter().rfind(|line| !is_comment(line.text));
        if has_other_ink && open.iter().all(is_decoration) {
            (skipped, open) = (open.last().or(skipped), &[]);
        }
        self.first_line = skipped.map_or(0, |line| line.number + 1);

        let first = open.iter().find(|line| !is_comment(line.text))?;
        let is_plain = |line: &Line| line.text.chars().all(|c| c == '#');
        let next = lines.iter().find(|line| line.number > first.number);
        let is_odd = next.is_none_or(|next| next.padded().len() != first.padded().len());
        let has_no_dead = lines
            .iter()
            .all(|line| is_comment(line.text) || is_plain(line) && line.indent() == first.indent());
        (is_plain(first) && !comments.is_empty() && is_odd || has_no_dead)
            .then(|| "this was read as live cells, though it may be a comment".into())
    }

    /// Skips a spreadsheet's `sep=;`, and one or two lines that give the raster's size.
    fn skip_sizes<'a, 'b>(&mut self, mut rows: &'b [Line<'a>]) -> &'b [Line<'a>] {
        while let [first, below @ ..] = rows {
            let count = self
                .stated_size
                .as_ref()
                .map_or(0, |(sizes, _)| sizes.len());
            if let Some(sizes) = sizes(first.text, below).filter(|_| count < 2) {
                let stated = self.stated_size.get_or_insert((Vec::new(), first.number));
                stated.0.extend(sizes);
            } else if value_of(first.text, "sep").is_none() {
                break;
            }
            (self.first_line, rows) = (first.number + 1, below);
        }
        rows
    }

    /// Sets the separator, and returns the text of a warning if it is uncertain.
    fn find_separator(&mut self, rows: &[Line], chosen: Option<Format>) -> Option<String> {
        let first = *rows.first()?;
        let any = |has: &dyn Fn(&str) -> bool| sample(rows).any(|&row| has(self.cells(row)));
        let is_uneven = !self.is_framed && rows.iter().any(|row| row.indent() != first.indent());
        let has_tabs = any(&|row| row.contains('\t')) || is_uneven && first.padded().contains('\t');
        let has_spaces = any(&|row| {
            row.split('\t')
                .any(|field| field.trim().contains(char::is_whitespace))
        });
        let mut marks = [';', ',', '|'].into_iter();
        let mark = marks.find(|&mark| any(&|row| row.contains(mark)));
        if let Some(mark) = mark.or((has_tabs && !has_spaces).then_some('\t')) {
            self.separator = Separator::Mark(mark);
            return None;
        }

        let characters = rows.iter().flat_map(|&row| self.cells(row).chars());
        let words = |row: Line<'_>| self.cells(row).split_whitespace().count();
        match distinct(characters.filter(|c| !c.is_whitespace()))[..] {
            // The only visible symbol is a live one. Spaces are then dead cells, unless they merely
            // separate the cells of a raster that is all alive, as in `1 1 1`.
            [live] if is_inked(live) => {
                let is_full = |row: &Line| {
                    let count = words(*row);
                    count == words(first) && self.cells(*row).chars().count() + 1 == 2 * count
                };
                let is_full = words(first) > 1 && !is_uneven && rows.iter().all(is_full);
                let has_gaps = rows
                    .iter()
                    .any(|&row| self.cells(row).contains(char::is_whitespace));
                if is_full && chosen.map_or(live == '1', |format| format == Format::Csv) {
                    self.separator = Separator::Spaces;
                } else if has_gaps || is_uneven || !is_plaintext(live) {
                    self.alphabet.dead = Some(BLANK);
                    let doubt = "the spaces were read as dead cells; name the input format csv to \
                                 read them as separators";
                    return is_full.then(|| doubt.into());
                }
            }
            _ => {
                let is_value = |word: &str| symbol_of(word).is_some();
                let has_values = |&row: &Line| self.cells(row).split_whitespace().all(is_value);
                let is_column = first.text.len() > 2 && sample(rows).all(has_values);
                // The first row may be headings.
                let is_parted =
                    has_spaces && words(first) > 1 && rows.iter().take(2).any(has_values);
                if is_column || is_parted {
                    self.separator = Separator::Spaces;
                }
            }
        }
        None
    }

    /// The first of `rows`, if it names or numbers the columns.
    fn find_heading<'a>(&self, rows: &[Line<'a>]) -> Option<Line<'a>> {
        let &[first, _, ..] = rows else {
            return None;
        };
        let labels = self
            .fields(first)
            .filter(|&field| symbol_of(field) != Some(BLANK));
        let is_name = |label: &str| {
            label.contains(char::is_alphabetic) && !label.contains('=') && !is_cell(label)
        };
        let is_named = labels.clone().count() > 1 && labels.clone().all(is_name);
        // The headings `0,1` could be cells, but pandas writes an empty field before them.
        let has_corner = first.text.starts_with(",0,1") && self.counts_rows(&rows[1..], 0);
        let is_heading = is_named || count_up(labels).is_some_and(|last| last >= 2 || has_corner);
        (self.separator != Separator::None && is_heading).then_some(first)
    }

    /// Whether the first fields of the rows count upwards, to `min_last` or beyond.
    fn counts_rows(&self, rows: &[Line], min_last: u64) -> bool {
        let firsts = sample(rows).filter_map(|&row| self.fields(row).nth(self.margin));
        count_up(firsts).is_some_and(|last| last >= min_last)
    }

    /// Finds the columns that are not cells: empty margins and row numbers.
    fn find_columns(&mut self, rows: &[Line]) {
        if self.separator == Separator::None {
            return;
        }
        let is_filled = |field: &str| symbol_of(field) != Some(BLANK);
        let filled = rows.iter().filter(|&&row| self.fields(row).any(is_filled));
        let rows: Vec<Line> = filled.take(SAMPLED_ROWS).copied().collect();
        let has_zeros = rows
            .iter()
            .any(|&row| self.fields(row).any(|field| symbol_of(field) == Some('0')));
        let Some(&first) = rows.first().filter(|_| has_zeros) else {
            return;
        };
        let starts = rows
            .iter()
            .filter_map(|&row| self.fields(row).position(is_filled));
        self.margin = starts.min().unwrap_or(0);
        let has_heading = self.first_line == first.number && self.stated_size.is_none();
        let has_corner = has_heading && rows.len() == 2 && self.fields(first).count() > 2;
        self.has_index = self.counts_rows(&rows, if rows.len() > 2 { 2 } else { 3 })
            || has_corner && self.counts_rows(&rows, 1);

        let length = self.fields(first).count();
        let skipped = self.margin + usize::from(self.has_index);
        for &row in &rows {
            let (mut count, mut filled_width) = (0_usize, None);
            for field in self.fields(row) {
                count += 1;
                if is_filled(field) {
                    filled_width = Some(count.saturating_sub(skipped) as u64);
                }
            }
            if count == length {
                self.width = self.width.max(filled_width);
            }
        }
    }

    /// Sets the alphabet, and returns the text of a warning if it is uncertain.
    fn find_alphabet(&mut self, rows: &[Line]) -> Option<String> {
        let (alphabet, doubt) = if self.separator == Separator::None {
            let characters = rows.iter().flat_map(|&row| self.cells(row).chars());
            Alphabet::of(
                (self.alphabet.dead.into_iter()).chain(characters.filter(|c| !c.is_whitespace())),
            )
        } else {
            let skipped = self.margin + usize::from(self.has_index);
            let fields = rows.iter().flat_map(|&row| self.fields(row).skip(skipped));
            Alphabet::of(
                fields
                    .filter_map(symbol_of)
                    .filter(|&symbol| symbol != BLANK),
            )
        };
        self.alphabet = alphabet;
        doubt
    }
}

fn sample<'a, 'b>(rows: &'b [Line<'a>]) -> impl Iterator<Item = &'b Line<'a>> {
    rows.iter().take(SAMPLED_ROWS)
}

/// The last of `labels`, if they count up from 0 or 1.
fn count_up<'a>(labels: impl Iterator<Item = &'a str>) -> Option<u64> {
    let mut numbers = labels.map(|label| unquoted(label).unwrap_or(label).parse::<u64>().ok());
    let first = numbers.next()?.filter(|&first| first <= 1)?;
    numbers.try_fold(first, |last, number| {
        number.filter(|&number| number == last + 1)
    })
}

/// The numbers in `text`, if they are the size of the raster `below` rather than a row of it.
fn sizes(text: &str, below: &[Line]) -> Option<Vec<u64>> {
    let words = text.split(|c| is_separator(c) || matches!(c, 'x' | 'X' | '×'));
    let number = |word: &str| {
        word.parse::<u64>()
            .ok()
            .filter(|_| !word.starts_with(['0', '+']))
    };
    let numbers = words.filter(|word| !word.is_empty()).take(4).map(number);
    let sizes = numbers.collect::<Option<Vec<u64>>>()?;
    let (next, last) = (below.first()?.text, below.last()?.text);
    // The first row below may be another size, and the last may be cut short.
    let [one, other] = [next, last].map(|row| [row.chars().count(), fields(row).count()]);
    let sides = [below.len(), one[0], one[1], other[0], other[1]];
    let fits = sizes
        .iter()
        .take(2)
        .all(|&size| sides.contains(&(size as usize)));
    let could_be_cells = !text.contains(|c| ('2'..='9').contains(&c));
    let is_size = match sizes[..] {
        _ if sizes.iter().all(|&size| size == 1) => false,
        [_] if text.len() == next.len() && text.len() == last.len() => fits && !could_be_cells,
        [_] | [_, _] => fits || !could_be_cells,
        // A third number is often a number of generations.
        [_, _, _] => fits && sizes[..2] != [1, 1] && sizes != [1, 2, 3],
        _ => false,
    };
    is_size.then_some(sizes)
}
