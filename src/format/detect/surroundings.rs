//! What stands above and below the cells of an input with no header, whatever their layout:
//! comments, a title, sizes, a count, a rule, column headings and a note.
//!
//! Some lines above the cells could be cells themselves: `12 12` is a size or a pair, and `###` is a
//! decoration or a row. [`find_starts`] does not decide. It returns a [`Start`] for each line where
//! the cells may begin, and the layouts are tried from all of them.

use super::alphabet::{Alphabet, distinct, is_cell, is_prose, is_symbols, unquoted};
use super::headers::{is_dblife_command, is_pbm_header};
use super::names::Name;
use super::sizes::{Extent, Stated};
use crate::format::io::text::{
    Line, Text, fields, is_comment, is_error_code, is_pair, is_separator, paste,
};
use crate::format::read::parsed::Parsed;
use crate::format::warning::WarningKind::{Ambiguous, SkippedText};
use crate::format::{apgcode, life105};
use crate::{Error, Result};

/// Bounds the number of trials. Real files have at most four or five lines that are in doubt.
const MAX_STARTS: usize = 8;

/// How many fields of a line are examined to tell whether they are headings.
const MAX_HEADINGS: usize = 64;

/// A line where the cells may begin, and what the lines above it then mean.
#[derive(Clone, Default)]
pub struct Start {
    pub line: u64,
    /// The byte offset of the line in the head.
    pub offset: usize,
    /// The empty lines just above, which in a picture are dead rows.
    pub blank_rows: u64,
    pub stated: Stated,
    pub headings: Option<Headings>,
    /// The first line of a title that nothing separates from the cells.
    pub title: Option<u64>,
    /// How many lines above are skipped without being understood.
    pub unexplained: u64,
    /// How many lines above have two or more bare numbers.
    pub rows_of_numbers: usize,
    /// Whether a `#` line above is taken for a comment, but can only be a row if a picture follows.
    pub hides_row: bool,
    /// Whether the first row consists of `#`, and may be a part of the comments.
    pub may_be_comment: bool,
}

#[derive(Clone)]
pub struct Headings {
    /// The number of their line, or 0 if they are in a comment, as numpy writes them.
    pub line: u64,
    pub names: Vec<Name>,
    /// Whether they are the numbers of the columns.
    pub are_numbers: bool,
    /// Whether the first is empty, as it is above a column of row numbers.
    pub has_corner: bool,
}

impl Headings {
    fn of(line: u64, text: &str, next: &str) -> Option<Headings> {
        let all = split_fields(text).map(|label| unquoted(label).unwrap_or(label));
        let has_corner = all.clone().next() == Some("") && next.starts_with(['0', '1', '"']);
        let (mut names, mut labels) = (Vec::new(), Vec::new());
        for label in all.take(MAX_HEADINGS) {
            names.push(if label.is_empty() {
                Name::Index
            } else {
                Name::of(label)
            });
            labels.extend((!label.is_empty()).then_some(label));
        }
        // `0,1` and `1,2` alone are cells or coordinates.
        let are_numbers = count_up(labels.iter().copied()).is_some()
            && (labels.len() > 2 || has_corner && next.starts_with("0,"));
        let headings = Headings {
            line,
            names,
            are_numbers,
            has_corner,
        };
        let is_word = |label: &&str| {
            label.starts_with(char::is_alphabetic)
                && !label.contains(['=', '[', '(', '{'])
                && (label.len() == 1 || !is_cell(label) || headings.name_axes())
        };
        let has_mark = text.contains([',', ';', '\t']);
        let are_names = match headings.name_axes() {
            // Without a mark between them, the words of a sentence differ in number from the columns.
            true => has_mark || labels.len() <= 3 || labels.len() == fields(next).count(),
            false => {
                distinct(text.chars().filter(|c| c.is_alphanumeric())).len() > 2
                    && (has_mark || !is_prose(text, None))
            }
        };
        (labels.len() > 1 && (are_numbers || are_names && labels.iter().all(is_word)))
            .then_some(headings)
    }

    /// Whether they say which columns are x and y.
    pub fn name_axes(&self) -> bool {
        let count = |axis| self.names.iter().filter(|&&name| name == axis).count();
        count(Name::X) == 1 && count(Name::Y) == 1
    }
}

/// The trimmed fields between the first kind of separator that `text` has. Empty fields are kept,
/// except between spaces.
pub fn split_fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mark = [';', ',', '\t']
        .into_iter()
        .find(|&mark| text.contains(mark));
    let fields = text.split(mark.unwrap_or(' ')).map(str::trim);
    fields.filter(move |field| mark.is_some() || !field.is_empty())
}

/// The last of `labels`, if they count up from 0 or 1.
pub fn count_up<'a>(labels: impl Iterator<Item = &'a str>) -> Option<u64> {
    let mut numbers = labels.map(|label| unquoted(label).unwrap_or(label).parse::<u64>().ok());
    let first = numbers.next()?.filter(|&first| first <= 1)?;
    numbers.try_fold(first, |last, next| next.filter(|&next| next == last + 1))
}

/// What a line above the cells is.
enum Kind {
    Blank,
    Comment,
    /// A `#` line with no words.
    Decoration,
    /// A label and its value, such as `width: 20`.
    Setting,
    Headings(Headings),
    Numbers(Vec<u64>),
    Title,
    Cells,
}

impl Kind {
    /// `next` is the text of the line below. A setting takes effect here.
    fn of(
        line: Line,
        next: &str,
        start: &mut Start,
        live: Option<char>,
        parsed: &mut Parsed,
    ) -> Result<Kind> {
        let text = line.text;
        // Dashes may be a row of dead cells, so they are a ruler only below a title.
        let is_ruler = text.len() > 2
            && text
                .chars()
                .all(|c| c == '=' || c == '-' && start.title.is_some());
        // Source code, in which an array may start.
        let code = text.rsplit('=').next().filter(|_| text.contains('='));
        let count = |marks: [char; 2]| text.matches(marks).count();
        Ok(if text.chars().all(is_separator) {
            Kind::Blank
        } else if is_comment(text) || text.starts_with("//") {
            Kind::Comment
        } else if text.starts_with('#') && !is_error_code(text) {
            Kind::Decoration
        } else if is_ruler {
            Kind::Title
        } else if text.contains('$')
            || apgcode::looks_like(text)
            || is_dblife_command(text)
            || is_pbm_header(text)
        {
            Kind::Cells
        } else if read_setting(line, &mut start.stated, parsed)? {
            Kind::Setting
        } else if let Some(headings) = Headings::of(line.number, text, next) {
            Kind::Headings(headings)
        } else if let Some(numbers) = numbers(text) {
            Kind::Numbers(numbers)
        } else if text.starts_with('{') || count(['[', '{']) > count([']', '}']) {
            Kind::Cells
        } else if let Some(value) = code {
            let is_plain =
                !value.is_empty() && !text.contains(['[', '(', '{']) && count(['='; 2]) == 1;
            if is_plain && text.starts_with(char::is_alphabetic) {
                Kind::Title
            } else {
                Kind::Cells
            }
        } else if is_prose(text, live) {
            Kind::Title
        } else {
            Kind::Cells
        })
    }
}

/// Every line of `head` where the cells may begin, in order. `first_line` is the number of its first
/// line, and `live` the live symbol if the caller named it.
pub fn find_starts(
    head: &str,
    first_line: u64,
    live: Option<char>,
    parsed: &mut Parsed,
) -> Result<Vec<Start>> {
    let (mut starts, mut start) = (Vec::<Start>::new(), Start::default());
    let (mut counts_blanks, mut has_comments) = (true, false);
    // While the lines are decorations: the state before them, how many starts there were then, and
    // whether all so far are nothing but `#`.
    let mut decorations: Option<(Start, usize, bool)> = None;
    let mut lines = (first_line..).zip(head.lines()).peekable();
    while let Some((number, whole)) = lines.next() {
        let (line, closes) = Line::new(whole, number, true);
        let (text, next) = (
            line.text,
            lines.peek().map_or("", |(_, next)| paste::trim(next)),
        );
        if line.has_opening_markup() {
            // Below lines that may be cells, a fence closes them. Elsewhere it opens the pattern.
            if !starts.is_empty() && start.title.is_none() {
                break;
            }
            (starts, start, counts_blanks) = (Vec::new(), Start::default(), true);
        }
        (start.line, start.offset) = (number, whole.as_ptr().addr() - head.as_ptr().addr());
        let follows_axes = (start.headings.as_ref())
            .is_some_and(|headings| headings.line > 0 && headings.name_axes());
        let kind = match Kind::of(line, next, &mut start, live, parsed)? {
            Kind::Numbers(_) | Kind::Title | Kind::Headings(_) if follows_axes => Kind::Cells,
            kind => kind,
        };
        let may_be_cells = match kind {
            Kind::Cells | Kind::Numbers(_) => true,
            Kind::Decoration => decorations.is_none(),
            Kind::Title => text.contains(['[', '(', '{']) || text.starts_with('-'),
            _ => false,
        };
        if matches!(kind, Kind::Decoration) {
            let run = decorations.get_or_insert_with(|| (start.clone(), starts.len(), true));
            run.2 &= whole.trim_end().bytes().all(|byte| byte == b'#');
        }
        // Numbers can be a row only of an array of digits.
        start.stated.may_be_row &= !may_be_cells || text.contains(['0', '1']);
        if may_be_cells && (starts.len() < MAX_STARTS || matches!(kind, Kind::Cells)) {
            let is_odd = text.bytes().all(|byte| byte == b'#') && text.len() != next.len();
            start.may_be_comment = has_comments && is_odd && start.stated.is_empty();
            starts.push(start.clone());
            // The stated size tells whether the empty lines below it are rows.
            if start.blank_rows > 0 && !start.stated.is_empty() {
                starts.push(Start {
                    blank_rows: 0,
                    ..start.clone()
                });
            }
        }
        match kind {
            Kind::Cells => return Ok(starts),
            Kind::Blank => {
                start.blank_rows += u64::from(counts_blanks && !line.has_opening_markup())
            }
            Kind::Comment => {
                // Decorations above a comment are a part of it.
                if let Some((before, count, _)) =
                    decorations.take().filter(|_| !text.starts_with('!'))
                {
                    start = Start {
                        blank_rows: 0,
                        ..before
                    };
                    starts.truncate(count);
                }
                if text.starts_with('!') && start.title.is_some() {
                    (start.title, counts_blanks) = (None, true);
                }
                let headings = text
                    .strip_prefix('#')
                    .filter(|text| text.len() < 20)
                    .and_then(|text| Headings::of(0, text.trim_start(), ""));
                start.headings = headings
                    .filter(|headings| {
                        headings.name_axes() && !headings.names.contains(&Name::Other)
                    })
                    .or(start.headings);
                has_comments = true;
            }
            Kind::Decoration => {
                (start.unexplained, start.blank_rows) = (start.unexplained + 1, 0);
                start.hides_row |= !text.chars().all(|c| "#-=*~ ".contains(c));
            }
            kind => {
                counts_blanks = start.add(kind, line, next);
                decorations = None;
            }
        }
        if closes {
            break;
        }
    }
    // Nothing but decorations is left, so they are a picture or the end of the comments.
    if let Some((before, count, is_solid)) = decorations.filter(|run| run.0.stated.is_empty()) {
        let is_one_line = start.unexplained == before.unexplained + 1;
        if is_one_line && !start.hides_row && (has_comments || head.trim() == "#") {
            starts.truncate(count);
        } else if let Some(first) = starts.get_mut(count) {
            first.may_be_comment |= is_solid || has_comments && !start.hides_row;
        }
    }
    Ok(starts)
}

impl Start {
    /// Moves past a setting, headings, numbers or a title. Returns whether empty lines below may be rows.
    fn add(&mut self, kind: Kind, line: Line, next: &str) -> bool {
        self.blank_rows = 0;
        match kind {
            Kind::Headings(headings) => {
                // Only the last such line can be the headings.
                let above = self.headings.replace(headings).map(|above| above.line);
                self.title = self.title.or(above.filter(|&line| line > 0));
                false
            }
            Kind::Numbers(numbers) => {
                let stated = &mut self.stated;
                stated.line = if stated.is_empty() {
                    line.number
                } else {
                    stated.line
                };
                stated.may_be_row |= numbers.len() > 2 && numbers.len() == fields(next).count()
                    || is_packed(line.text) && is_packed(next);
                for &number in &numbers {
                    stated.numbers.push((number, numbers.len()));
                }
                self.rows_of_numbers += usize::from(numbers.len() > 1);
                self.headings = self.headings.take().filter(|headings| headings.line > 0);
                true
            }
            Kind::Title => {
                self.title.get_or_insert(line.number);
                self.unexplained += 1;
                false
            }
            _ => !self.stated.is_empty(),
        }
    }
}

fn is_packed(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

/// The numbers of a line that may hold sizes or a count, such as `10`, `5 5`, `3x3` or `20,20,100`.
fn numbers(text: &str) -> Option<Vec<u64>> {
    let words = text.split(|c| is_separator(c) || matches!(c, 'x' | 'X' | '×'));
    let mut numbers = Vec::new();
    for word in words.filter(|word| !word.is_empty()).take(5) {
        let is_plain = word.starts_with(|c| ('1'..='9').contains(&c)) || numbers.len() >= 2;
        numbers.push(word.parse::<u64>().ok().filter(|_| is_plain)?);
    }
    let is_row = numbers.len() > 1 && numbers.iter().all(|&number| number <= 1)
        || text.ends_with(['x', 'X']);
    ((1..5).contains(&numbers.len()) && !is_row).then_some(numbers)
}

/// Applies a line such as `rule: B36/S23`, `Name: Glider` or `rows=3, cols=3`. Returns false if the
/// line is something else.
fn read_setting(line: Line, stated: &mut Stated, parsed: &mut Parsed) -> Result<bool> {
    let text = line.text.trim_end_matches(is_separator);
    let is_gap = |c| is_separator(c) || matches!(c, ':' | '=');
    let (key, rest) = text.split_at(text.find(is_gap).unwrap_or(text.len()));
    let (name, value) = (Name::of(key), rest.trim_start_matches(is_gap));
    let is_assigned = rest.trim_start().starts_with([':', '=']);
    if !key.starts_with(char::is_alphabetic) || text.contains(['[', '{']) {
        return Ok(false);
    } else if matches!(name, Name::Width | Name::Height | Name::Size) {
        let (mut sizes, mut name) = (stated.clone(), name);
        for word in rest.split(is_gap).filter(|word| !word.is_empty()) {
            if word.starts_with(char::is_alphabetic) {
                name = if word == "x" { name } else { Name::of(word) };
            } else if !word
                .split(['x', '×'])
                .all(|side| state_size(name, line, side, &mut sizes))
            {
                return Ok(false);
            }
        }
        *stated = sizes;
        return Ok(value.contains(|c: char| c.is_ascii_digit()));
    }
    // `sep=;` tells a spreadsheet the separator.
    Ok(key == "sep" && is_assigned
        || (is_assigned || name == Name::Rule && value.contains('/'))
            && state_text(name, line, value, parsed)?)
}

/// Records a width, a height or a size. Returns false if `name` or `value` is something else.
pub fn state_size(name: Name, line: Line, value: &str, stated: &mut Stated) -> bool {
    let Ok(side) = value.parse() else {
        return false;
    };
    stated.line = if stated.is_empty() {
        line.number
    } else {
        stated.line
    };
    match name {
        Name::Width => stated.width = stated.width.or(Some(side)),
        Name::Height => stated.height = stated.height.or(Some(side)),
        Name::Size if stated.numbers.len() < 4 => {
            stated.numbers.push((side, 1));
            stated.is_labelled = true;
        }
        _ => return false,
    }
    true
}

/// Applies a rule, a name, an author or a description. Returns false if `name` is something else.
pub fn state_text(name: Name, line: Line, value: &str, parsed: &mut Parsed) -> Result<bool> {
    let value = unquoted(value).unwrap_or(value);
    match name {
        Name::Rule if matches!(value, "" | "null") => {}
        Name::Rule => parsed.set_labelled_rule(line, value)?,
        Name::Title => parsed.set_name(line, value),
        Name::Author => parsed.set_author(line, value),
        Name::Comment => parsed.add_comment(line, value),
        _ => return Ok(false),
    }
    Ok(true)
}

/// One reading of the input: where it starts, and what a layout's parser has found besides the cells.
pub struct Reading {
    pub start: Start,
    /// The live symbol, if the caller named it.
    pub live: Option<char>,
    /// The field that the live symbol stands for, if the caller named one such as `255`.
    pub live_field: Option<String>,
    /// The rectangle of the rows, or `None` for a list of cells.
    pub raster: Option<Extent>,
    /// A warning that applies unless the caller named the format.
    pub doubt: Option<String>,
}

/// Whether a `#` line with no words is a row or a comment.
#[derive(Clone, Copy, PartialEq)]
pub enum HashLines {
    MayBeRows,
    AreComments,
}

impl Reading {
    /// The alphabet of a raster that starts with `symbols`. `live` is a symbol that is known to be alive.
    pub fn alphabet(
        &mut self,
        symbols: &[char],
        live: Option<char>,
        parsed: &mut Parsed,
    ) -> Alphabet {
        let (alphabet, doubt) = Alphabet::of(symbols, self.live.or(live));
        match doubt {
            // Naming the format does not say which colour is alive.
            Some(doubt) if doubt.contains(['⬛', '⚫']) => {
                parsed.warn(Ambiguous, self.start.line, doubt)
            }
            doubt => self.doubt = doubt,
        }
        alphabet
    }

    /// Gives `visit` each line of the cells, empty ones included. Comments are kept as metadata, and a
    /// note ends the cells.
    pub fn for_each_row(
        &mut self,
        text: &mut Text,
        hash_lines: HashLines,
        parsed: &mut Parsed,
        visit: &mut dyn FnMut(Line, &mut Parsed) -> Result<()>,
    ) -> Result<()> {
        let (mut has_begun, mut follows_gap, mut has_note) = (false, false, false);
        // The error to give if more cells follow the note, which is then a damaged row.
        let mut damaged: Option<Error> = None;
        let start = &mut self.start;
        while let Some(line) = text.next_line()? {
            let (text, is_above) = (line.text, line.number < start.line);
            let is_list = hash_lines == HashLines::AreComments;
            if let Some(comment) = text.strip_prefix('!').or(text.strip_prefix("//")) {
                if has_begun && comment.starts_with("Name:") && parsed.metadata.name.is_some() {
                    let cause =
                        "another pattern may start here, but its rows were added to the first";
                    parsed.warn(Ambiguous, line.number, cause);
                }
                parsed.add_labelled_comment(line, comment);
            } else if is_list && text.starts_with('#') && !is_error_code(text) {
                start.unexplained += u64::from(!is_above && !is_comment(text));
                life105::read_hash_line(line, parsed)?;
            } else if is_above || is_comment(text) {
                parsed.add_hash_comment(line);
            } else if has_note {
                start.unexplained += u64::from(!text.is_empty());
                parsed.look_for_rule(line);
                let is_row = || is_pair(text) || !text.is_empty() && is_symbols(text);
                damaged.take_if(|_| is_row()).map_or(Ok(()), Err)?;
            } else if !has_begun || !is_note(text, self.live) {
                visit(line, parsed)?;
                follows_gap = text.chars().all(is_separator);
                has_begun |= !follows_gap;
            } else if !read_setting(line, &mut start.stated, parsed)? {
                let cause = "this was taken for a note, and the pattern ends above it";
                parsed.warn(SkippedText, line.number, cause);
                parsed.look_for_rule(line);
                // A title above, as in a series of generations, makes a second one likely.
                let is_set_apart = follows_gap || start.title.is_some();
                damaged = (!is_set_apart).then(|| line.unexpected(text, "a row of cells"));
                (has_note, start.unexplained) = (true, start.unexplained + 1);
            }
        }
        Ok(())
    }
}

pub fn is_note(text: &str, live: Option<char>) -> bool {
    let words = text.trim_start_matches(['"', '(', '-', '*', '%', ' ']);
    words.starts_with(char::is_alphabetic) && is_prose(text, live)
}
