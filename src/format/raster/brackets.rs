//! Splits nested brackets, as JSON and programming languages write them, into values and rows.
//!
//! The rows are the brackets at the depth of the first value. Names, types and calls around them,
//! as in `int board[2][2] = {{0, 1}, {1, 1}}` or `np.array([[0, 1]])`, are skipped.

use crate::format::detect::alphabet::{is_cell, unquoted};
use crate::format::io::text::{Line, Text, is_comment};
use crate::format::read::parsed::{ITEMS_BETWEEN_POLLS, Parsed, no_pattern};
use crate::format::warning::WarningKind;
use crate::{Error, ErrorKind, Result};

pub const OPENERS: [char; 3] = ['[', '(', '{'];

/// What the brackets contain. Each variant holds its slice of the line, to locate errors.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Value(&'a str),
    RowEnd(&'a str),
    /// A string that is a whole row, without its quotes.
    Row(&'a str),
}

#[derive(Default)]
pub struct Brackets {
    depth: u64,
    /// The depth of the first value, and the opening bracket around it. These define a row.
    pub rows: Option<(u64, char)>,
    row_count: u64,
    last_opener: char,
    /// Whether the last token opened a bracket.
    has_just_opened: bool,
    /// Whether a row has values and no end yet.
    is_in_row: bool,
    /// Whether a row was empty before the first value came.
    has_empty_row: bool,
    /// Whether the rows are strings.
    has_strings: bool,
    /// Whether each row has brackets of its own around it, as in `[array([0]), array([1])]`.
    has_wrapped_rows: bool,
    /// Whether the array has ended.
    is_over: bool,
    /// The first line with skipped text that might have been meant as cells.
    pub skipped: Option<u64>,
}

type Visit<'a, 'b> = &'b mut dyn FnMut(Item<'a>) -> Result<()>;

impl Brackets {
    /// Gives every item of `text` to `visit`.
    pub fn read(
        &mut self,
        text: &mut Text<'_>,
        parsed: &mut Parsed,
        mut visit: impl for<'a> FnMut(Line<'a>, Item<'a>, &mut Parsed) -> Result<()>,
    ) -> Result<()> {
        text.split_long_lines(end_of_part);
        let (mut end, mut count) = ((1, 1), 0_u64);
        while let Some(line) = text.next_line()? {
            if is_comment(line.text) || self.depth == 0 && line.text.starts_with('#') {
                parsed.add_hash_comment(line);
            } else if !line.text.is_empty() {
                self.read_line(line, &mut |item| {
                    count += 1;
                    if count.is_multiple_of(ITEMS_BETWEEN_POLLS) {
                        parsed.poll()?;
                    }
                    visit(line, item, parsed)
                })?;
                end = (line.number, line.column(&line.text[line.text.len()..]));
            }
            if self.is_over && self.skipped.is_some() {
                break;
            }
        }
        self.finish(end, parsed)
    }

    /// Checks that the input held one whole array. `end` is the line and column where it ended.
    fn finish(&self, end: (u64, u64), parsed: &mut Parsed) -> Result<()> {
        let fault = |cause| Err(Error::new(ErrorKind::Parse, cause).at(end.0, end.1));
        if self.depth > 0 && !self.is_over {
            return fault("the input ends inside its brackets, so it is cut short");
        } else if self.rows.is_none() && self.skipped.is_some() {
            return fault("there are no rows of cells in these brackets");
        } else if self.rows.is_none() && self.last_opener == '\0' {
            return Err(no_pattern());
        } else if let Some(line) = self.skipped {
            let cause = "there is more here than one array, and the rest was ignored";
            parsed.warn(WarningKind::SkippedText, line, cause);
        }
        Ok(())
    }

    pub fn read_line<'a>(&mut self, line: Line<'a>, visit: Visit<'a, '_>) -> Result<()> {
        let mut rest = line.text;
        if self.rows.is_none() && self.depth == 0 {
            rest = after_declaration(rest);
        }
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
            if rest.is_empty()
                || rest.starts_with("//")
                || rest.starts_with('#') && is_comment(rest)
            {
                break;
            } else if self.is_over {
                let left = rest.trim_start_matches(|c: char| "]}),;` ".contains(c));
                if !left.is_empty() && !left.starts_with("dtype") && !left.starts_with("//") {
                    self.skipped.get_or_insert(line.number);
                }
                break;
            }
            rest = self.read_token(line, rest, visit)?;
        }
        // In a single pair of brackets, the lines are the rows.
        if self.is_flat() {
            self.end_row(&line.text[line.text.len()..], visit)?;
        }
        Ok(())
    }

    pub fn is_flat(&self) -> bool {
        matches!(self.rows, Some((1, _)))
    }

    /// Reads the token at the start of `text`, and returns what follows it.
    fn read_token<'a>(
        &mut self,
        line: Line,
        text: &'a str,
        visit: Visit<'a, '_>,
    ) -> Result<&'a str> {
        let has_just_opened = std::mem::take(&mut self.has_just_opened);
        let (token, rest) = text.split_at(token_length(text));
        let row_depth = self.rows.map(|(depth, _)| depth);
        match token.as_bytes()[0] {
            opener @ (b'[' | b'(' | b'{') => {
                if row_depth.is_some_and(|depth| self.depth >= depth) {
                    return Err(
                        line.error(token, "these brackets are nested deeper than the first row")
                    );
                }
                (self.last_opener, self.has_just_opened) = (opener.into(), true);
                self.depth += 1;
            }
            b']' | b')' | b'}' => self.close(token, has_just_opened, visit)?,
            b';' => self.end_row(token, visit)?,
            _ if rest.starts_with(OPENERS) && !token.starts_with(|c: char| c.is_ascii_digit()) => {
                // numpy prints its numbers in a list as `np.int64(1)`.
                let is_number = ["np.int", "np.uint", "np.float"]
                    .iter()
                    .any(|name| token.starts_with(name));
                if let Some((value, rest)) = rest[1..].split_once(')').filter(|_| is_number) {
                    return self.read_value(line, value, visit).map(|()| rest);
                }
            }
            _ if row_depth.is_none() && rest.trim_start().starts_with(':') => {
                // An object's key. The array may be its value.
                self.depth = 0;
                return Ok(&rest.trim_start()[1..]);
            }
            _ => self.read_value(line, token, visit)?,
        }
        Ok(rest)
    }

    fn close<'a>(&mut self, token: &'a str, is_empty: bool, visit: Visit<'a, '_>) -> Result<()> {
        let Some((row_depth, _)) = self.rows else {
            self.has_empty_row |= is_empty && self.depth > 1;
            self.depth = self.depth.saturating_sub(1);
            return Ok(());
        };
        self.is_in_row |= is_empty && self.depth == row_depth;
        self.end_row(token, visit)?;
        self.depth = self.depth.saturating_sub(1);
        if self.depth + 2 <= row_depth {
            self.has_wrapped_rows |= self.row_count == 1;
            self.is_over = self.depth == 0 || !self.has_wrapped_rows;
        }
        Ok(())
    }

    fn end_row<'a>(&mut self, token: &'a str, visit: Visit<'a, '_>) -> Result<()> {
        if std::mem::take(&mut self.is_in_row) {
            self.row_count += 1;
            visit(Item::RowEnd(token))?;
        }
        Ok(())
    }

    fn read_value<'a>(&mut self, line: Line, token: &'a str, visit: Visit<'a, '_>) -> Result<()> {
        if self.depth == 0 {
            let is_keyword = token
                .bytes()
                .all(|byte| byte.is_ascii_alphabetic() || byte == b'`');
            if self.rows.is_some() || !is_keyword {
                self.skipped.get_or_insert(line.number);
                self.is_over = self.rows.is_some();
            }
            return Ok(());
        }
        let (row_depth, _) = *self.rows.get_or_insert((self.depth, self.last_opener));
        let is_one_cell = |row: &str| {
            row.chars().nth(1).is_none() || row.starts_with(char::is_alphabetic) && is_cell(row)
        };
        let row = unquoted(token).filter(|row| self.has_strings || !is_one_cell(row));
        if self.depth != row_depth || self.has_empty_row || row.is_some() && self.is_in_row {
            let cause = "the rows are not all alike: expected lists of cells, or else strings";
            return Err(line.locate(token, Error::new(ErrorKind::InvalidArray, cause)));
        }
        (self.has_strings, self.is_in_row) = (row.is_some(), row.is_none());
        self.row_count += u64::from(row.is_some());
        visit(row.map_or(Item::Value(token), Item::Row))
    }
}

/// The length of the punctuation mark, quoted string or word at the start of `text`.
fn token_length(text: &str) -> usize {
    let is_mark = |c| matches!(c, '[' | '(' | '{' | ']' | ')' | '}' | ';' | ',' | ':');
    let string = || {
        let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        Some(text[1..].find(quote)? + 2)
    };
    let word = || text.find(|c: char| is_mark(c) || c.is_whitespace());
    string().or_else(word).unwrap_or(text.len()).max(1)
}

/// The text after a declaration such as `int board[2][2] =`, or all of `text` if it has none.
pub fn after_declaration(text: &str) -> &str {
    match text.split_once('=') {
        Some((name, rest))
            if !name.starts_with(OPENERS) && (rest.is_empty() || rest.contains(OPENERS)) =>
        {
            rest.trim_start()
        }
        _ => text,
    }
}

/// Where a long line may be split: after a row, unless the line may hold a comment.
fn end_of_part(line: &str) -> Option<usize> {
    let is_plain = !line.contains("//") && !line.contains("# ") && !line.starts_with(['#', '!']);
    Some(line.rfind("],").filter(|_| is_plain)? + 1)
}
