//! How the lines of a raster are split into cells, and what its first rows show about its layout.

use crate::format::detect::alphabet::{is_inked, is_visible, symbol_of};
use crate::format::detect::headings::count_up;
use crate::format::detect::prose::is_note;
use crate::format::io::text::{Line, Text, is_any_comment, is_made_of, unquoted};

/// The separators other than spaces, in order of precedence. A semicolon comes before a comma, which
/// may then be a decimal point.
const MARKS: [char; 4] = [';', ',', '|', '\t'];

/// The sides of a table's frame.
const BARS: [char; 3] = ['|', '│', '║'];

/// The characters of a frame's horizontal lines.
const BORDER: &str = " +-=_┌┐└┘─╔╗╚╝═";

/// How many rows a parser examines for the symbols, the separator and the margins.
const SURVEYED_ROWS: usize = 1024;

#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Whether each row starts and ends with a bar.
    is_framed: bool,
    /// The separator, if it is not spaces.
    pub mark: Option<char>,
    /// Whether the white space at the ends of a line is cells or empty fields.
    pub is_padded: bool,
}

impl Style {
    /// Whether `text` is a horizontal line of the frame.
    pub fn is_border(self, text: &str) -> bool {
        let is_ruled = || {
            text.contains("--") && text.trim_matches('|').contains('|') && is_made_of(text, "-|: ")
        };
        self.is_framed && !text.is_empty() && (is_ruled() || is_made_of(text, BORDER))
    }

    /// The part of `line` that holds its cells, without any frame, quotes or row terminator.
    pub fn cells(self, line: Line<'_>) -> &str {
        let text = match line.text.strip_prefix(BARS).unwrap_or(line.text) {
            inside if self.is_framed => return inside.strip_suffix(BARS).unwrap_or(inside),
            _ if self.is_padded => line.padded(),
            _ => line.text,
        };
        let is_end = |c| matches!(c, '$' | '!' | ',' | ';') && self.mark != Some(c);
        let text = text.strip_suffix(is_end).unwrap_or(text);
        unquoted(text.trim_start()).unwrap_or(text)
    }

    pub fn fields(self, line: Line<'_>) -> impl Iterator<Item = &str> {
        let is_gap = move |c: char| self.mark.map_or(c.is_whitespace(), |mark| c == mark);
        let fields = self.cells(line).split(is_gap).map(str::trim);
        fields.filter(move |field| self.mark.is_some() || !field.is_empty())
    }
}

/// The first rows of a raster, without the horizontal lines of any frame, and their style.
pub struct Rows<'a> {
    pub lines: Vec<Line<'a>>,
    pub style: Style,
}

impl<'a> Rows<'a> {
    pub fn of(mut lines: Vec<Line<'a>>) -> Rows<'a> {
        let is_edge = |line: &Line| line.text.starts_with(BARS) || is_made_of(line.text, BORDER);
        let has_bars = lines.iter().any(|line| line.text.contains(BARS));
        let style = Style {
            is_framed: has_bars && lines.iter().all(is_edge),
            ..Style::default()
        };
        lines.retain(|line| !style.is_border(line.text));
        let mut rows = Rows { lines, style };
        // Tabs are an indent if there are spaces between the cells.
        let has_spaces = |row: &str| row.split('\t').any(|field| field.trim().contains(' '));
        let is_indented = rows.is_uneven() && rows.lines[0].padded().contains('\t');
        rows.style.mark = MARKS.into_iter().find(|&mark| {
            let is_used = rows.cells().any(|row| row.contains(mark));
            match mark {
                '\t' => (is_used || is_indented) && !rows.cells().any(has_spaces),
                _ => is_used,
            }
        });
        rows.style.is_padded = rows.style.mark == Some('\t');
        rows
    }

    /// The buffered rows of `text`, down to any note. `live` is the named live symbol.
    pub fn survey(text: &'a Text, live: Option<char>) -> Rows<'a> {
        let mut lines = Vec::new();
        for line in text.preview() {
            if lines.len() == SURVEYED_ROWS || !lines.is_empty() && is_note(line.text, live) {
                break;
            } else if !line.text.is_empty() && !is_any_comment(line.text) {
                lines.push(line);
            }
        }
        Rows::of(lines)
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        self.lines.iter().map(|&line| self.style.cells(line))
    }

    /// The characters of the cells, apart from white space.
    pub fn symbols(&self) -> impl Iterator<Item = char> {
        self.cells().flat_map(str::chars).filter(|&c| is_visible(c))
    }

    /// The one symbol that the rows have besides spaces, if it can be a live one. `[` stands for `[]`.
    pub fn only_symbol(&self, named: Option<char>) -> Option<char> {
        let mut symbols = self.symbols().filter(|&symbol| symbol != ']');
        let first = symbols.next()?;
        let may_be_live = is_inked(first) || first == '[' || Some(first) == named;
        (may_be_live && symbols.all(|symbol| symbol == first)).then_some(first)
    }

    /// Whether the rows differ in their indent.
    pub fn is_uneven(&self) -> bool {
        (self.lines.windows(2)).any(|pair| pair[0].indent() != pair[1].indent())
    }

    /// Whether all rows are like `X X X`, in which spaces could be separators or dead cells.
    fn is_full(&self) -> bool {
        let count_of = |&line: &Line| self.style.fields(line).count();
        let count = self.lines.first().map_or(0, count_of);
        count > 1
            && !self.is_uneven()
            && self.lines.iter().all(|line| count_of(line) == count)
            && self.cells().all(|row| row.chars().count() + 1 == 2 * count)
    }

    /// Whether each row is one word such as `true` or `1.0`.
    fn is_column(&self) -> bool {
        (self.lines.first()).is_some_and(|line| line.text.len() > 2 && line.text.is_ascii())
            && self.cells().all(|row| symbol_of(row).is_some())
    }

    pub fn may_be_picture(&self) -> bool {
        let mut unmarked = self.style;
        unmarked.mark = None;
        let has_mark =
            (self.lines.first()).is_some_and(|&line| unmarked.cells(line).contains(MARKS));
        let is_all_ones = self.only_symbol(None) == Some('1') && self.is_full();
        !has_mark && !is_all_ones && !self.is_column()
    }

    /// Standard plaintext and rows of digits are never taken to be wide, since they are written one wide.
    pub fn may_be_wide(&self) -> bool {
        let is_narrow = |line: &Line| is_made_of(line.text, ".O01 ,") && !line.text.contains("O ");
        !self.lines.iter().all(is_narrow) && self.may_be_picture()
    }

    pub fn may_be_fields(&self) -> bool {
        let has_fields = |&line: &Line| self.style.fields(line).nth(1).is_some();
        self.style.mark.is_some()
            || self.is_column()
            || self.lines.iter().any(has_fields)
                && (self.only_symbol(None).is_none() || self.is_full())
    }

    /// The first field of the last row, if those fields count up and have others beside them.
    pub fn last_row_number(&self) -> Option<u64> {
        self.style.fields(*self.lines.first()?).nth(1)?;
        let lines = (self.lines.iter()).take_while(|line| !is_note(line.text, None));
        count_up(lines.filter_map(|&line| self.style.fields(line).find(|field| !field.is_empty())))
    }
}
