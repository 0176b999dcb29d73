//! Splits JSON, and the array literals of programming languages, into values and keys.
//!
//! An *array* here is the whole of one key's or variable's value, with all the brackets nested in it.
//! Types and calls, as in `int board[2][2] = {{0, 1}, {1, 1}}` or `np.array([[0, 1]])`, are skipped.

use crate::format::detect::alphabet::{is_cell, state};
use crate::format::detect::names::Name;
use crate::format::io::text::{Line, whole_number};
use crate::{Cell, Result};

pub const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];

const NUMPY_TYPES: [&str; 3] = ["np.int", "np.uint", "np.float"];

/// Far deeper than any pattern's brackets. It bounds the memory for an input of nothing but `[`.
const MAX_DEPTH: usize = 64;

/// One pair of brackets.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The number of the array that it is part of.
    pub array: usize,
    /// The meaning of that array's key.
    pub name: Name,
    /// Its depth in that array, from 1.
    pub level: u32,
    pub is_tuple: bool,
}

pub enum Event {
    Value,
    /// A closing bracket, and whether nothing stood before it.
    Close {
        is_empty: bool,
    },
    /// A semicolon or the end of a line, which end a row in a single pair of brackets.
    Break,
    /// The end of an object with an x or a y: the cell and whether it is alive, unless they are invalid.
    Object(Option<(Cell, bool)>),
    /// The value of a key, or its opening bracket.
    Property(Name),
    /// A word outside all brackets.
    Stray,
}

/// Receives each event with its brackets and its part of the line.
pub type Visit<'a, 'b> = &'b mut dyn FnMut(Event, Place, &'a str) -> Result<()>;

#[derive(Default)]
struct Frame {
    place: Place,
    /// The place of brackets that open directly in this frame, once it has had a key.
    member: Option<Place>,
    /// Whether a key is waiting for its value.
    has_key: bool,
    has_content: bool,
    /// Whether these are the parentheses of a call such as `array([0, 1])`, which add no level.
    is_call: bool,
    /// An object's x, y and state. Each is `Some(None)` if its value is invalid.
    fields: [Option<Option<i64>>; 3],
    /// Whether an object has a key that a whole pattern has, so that its x and y are not a cell.
    is_pattern: bool,
}

#[derive(Default)]
pub struct Tokens {
    /// The frame outside all brackets, whose keys are the names of variables.
    outside: Frame,
    open: Vec<Frame>,
    arrays: usize,
}

impl Tokens {
    pub fn is_inside(&self) -> bool {
        !self.open.is_empty()
    }

    fn top(&mut self) -> &mut Frame {
        self.open.last_mut().unwrap_or(&mut self.outside)
    }

    pub fn read_line<'a>(&mut self, line: Line<'a>, visit: Visit<'a, '_>) -> Result<()> {
        let (mut rest, mut follows_row) = (line.text, !self.is_inside());
        if follows_row {
            rest = self.skip_declaration(rest);
        }
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
            if rest.is_empty()
                || rest.starts_with("//")
                || rest.starts_with('#') && (follows_row || starts_with_word(&rest[1..]))
            {
                break;
            }
            follows_row = rest.starts_with(CLOSERS);
            rest = self.read_token(line, rest, visit)?;
        }
        let place = self.top().place;
        visit(Event::Break, place, &line.text[line.text.len()..])
    }

    /// Takes `int board[2][2] =` for a key, and returns what follows it and any type such as `[2][2]int`.
    fn skip_declaration<'a>(&mut self, text: &'a str) -> &'a str {
        let Some((declaration, value)) = text.split_once('=').filter(|(left, _)| {
            left.starts_with(char::is_alphabetic)
                && left.matches(OPENERS).count() == left.matches(CLOSERS).count()
        }) else {
            return text;
        };
        let mut names = declaration
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(Name::of);
        self.start_key(names.rfind(|&name| name != Name::Other).unwrap_or_default());
        match value.split_once('{') {
            Some((kind, _)) if kind.contains(']') && kind.ends_with(char::is_alphanumeric) => {
                &value[kind.len()..]
            }
            _ => value,
        }
    }

    fn start_key(&mut self, name: Name) {
        use Name::*;
        self.arrays += 1;
        let mut member = Place::default();
        (member.array, member.name) = (self.arrays, name);
        let top = self.top();
        (top.member, top.has_key) = (Some(member), true);
        top.is_pattern |= matches!(name, Title | Rule | Width | Grid | Cells | Coordinates);
    }

    /// Reads the token at the start of `text`, and returns what follows it.
    fn read_token<'a>(
        &mut self,
        line: Line,
        text: &'a str,
        visit: Visit<'a, '_>,
    ) -> Result<&'a str> {
        let (mut token, mut rest) = text.split_at(token_length(text));
        let place = self.top().place;
        match token.as_bytes()[0] {
            b'[' | b'(' | b'{' => self.open(line, token, false, visit)?,
            b']' | b')' | b'}' => self.close(token, visit)?,
            b';' => visit(Event::Break, place, token)?,
            _ if rest.trim_start().starts_with([':', '=']) => {
                self.start_key(Name::of(token));
                rest = &rest.trim_start()[1..];
            }
            // The type after `new` may have sizes in brackets.
            _ if token == "new" => rest = rest.trim_start_matches(|c| c != '{' && c != '('),
            _ if rest.starts_with("([") => {
                self.open(line, &rest[..1], true, visit)?;
                rest = &rest[1..];
            }
            // numpy prints the numbers in a list as `np.int64(1)`.
            _ if rest.starts_with('(')
                && NUMPY_TYPES.iter().any(|name| token.starts_with(name)) =>
            {
                (token, rest) = rest[1..].split_once(')').unwrap_or((&rest[1..], ""));
                self.read_value(token, visit)?;
            }
            _ if rest.starts_with(OPENERS) && !token.starts_with(|c: char| c.is_ascii_digit()) => {}
            _ => self.read_value(token, visit)?,
        }
        Ok(rest)
    }

    fn open<'a>(
        &mut self,
        line: Line,
        token: &'a str,
        is_call: bool,
        visit: Visit<'a, '_>,
    ) -> Result<()> {
        if self.open.len() == MAX_DEPTH {
            return Err(line.error(token, "these brackets are nested too deeply"));
        }
        let top = self.top();
        let mut place = top.member.unwrap_or(top.place);
        (place.level, place.is_tuple, top.has_content) =
            (place.level + u32::from(!is_call), token == "(", true);
        if std::mem::take(&mut top.has_key) {
            visit(Event::Property(place.name), place, token)?;
        }
        self.open.push(Frame {
            place,
            is_call,
            ..Frame::default()
        });
        Ok(())
    }

    fn close<'a>(&mut self, token: &'a str, visit: Visit<'a, '_>) -> Result<()> {
        let Some(frame) = self.open.pop().filter(|frame| !frame.is_call) else {
            return Ok(());
        };
        // An object that is a key's own value, such as `"origin": {"x": 1, "y": 2}`, is not in a list.
        let is_listed = frame.place.level > 1
            || !self.is_inside() && matches!(frame.fields, [Some(_), Some(_), _]);
        let event = match frame.fields {
            _ if frame.member.is_none() => Event::Close {
                is_empty: !frame.has_content,
            },
            [x, y, state] if x.or(y).is_some() && is_listed && !frame.is_pattern => {
                let is_alive = state.unwrap_or(Some(1)).map(|state| state == 1);
                Event::Object(x.flatten().zip(y.flatten()).zip(is_alive))
            }
            _ => return Ok(()),
        };
        visit(event, frame.place, token)
    }

    fn read_value<'a>(&mut self, token: &'a str, visit: Visit<'a, '_>) -> Result<()> {
        let is_inside = self.is_inside();
        let top = self.top();
        top.has_content = true;
        let key = top.member.filter(|_| std::mem::take(&mut top.has_key));
        let event = match key.map(|key| key.name) {
            Some(name) => Event::Property(name),
            None if is_inside => Event::Value,
            None => Event::Stray,
        };
        match event {
            Event::Property(Name::X) => top.fields[0] = Some(whole_number(token)),
            Event::Property(Name::Y) => top.fields[1] = Some(whole_number(token)),
            Event::Property(Name::State) => top.fields[2] = Some(state(token).map(i64::from)),
            _ => {}
        }
        visit(event, top.place, token)
    }
}

/// Whether `text`, which follows a `#` among values, starts with a word and so is a comment.
fn starts_with_word(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(char::is_alphanumeric) && !is_cell(&text[..token_length(text)])
}

/// The length of the punctuation mark, quoted string or word at the start of `text`.
fn token_length(text: &str) -> usize {
    let is_mark = |c| matches!(c, '[' | '(' | '{' | ']' | ')' | '}' | ';' | ',' | ':' | '=');
    let string = || {
        let quote = text.bytes().next().filter(|byte| b"\"'".contains(byte))?;
        let mut is_escaped = false;
        let end = text[1..].bytes().position(|byte| {
            let is_end = byte == quote && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            is_end
        });
        // An unclosed string takes the rest of the line, so that no part is scanned twice.
        Some(end.map_or(text.len(), |end| end + 2))
    };
    let word = || text.find(|c: char| is_mark(c) || c.is_whitespace());
    string().or_else(word).unwrap_or(text.len()).max(1)
}

/// Where a long line may be split: after a row or an object, unless the line may hold a comment.
pub fn end_of_part(line: &str) -> Option<usize> {
    let is_plain = !line.contains("//") && !line.contains("# ") && !line.starts_with(['#', '!']);
    let mut ends = ["],", "},", "),"].into_iter();
    Some(ends.find_map(|end| line.rfind(end)).filter(|_| is_plain)? + 1)
}
