//! A position in a rule's text, and errors that point at it.

use crate::{Error, ErrorKind, Result};

/// The most characters of a rule that an error message quotes.
const MAX_QUOTE_CHARS: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    /// The number of bytes of `text` before `rest`.
    read: usize,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Cursor<'a> {
        let text = text.trim_end();
        let rest = text.trim_start();
        Cursor {
            text,
            read: text.len() - rest.len(),
            rest,
        }
    }

    /// Steps over `length` bytes, and returns a cursor that is confined to them.
    pub fn take(&mut self, length: usize) -> Cursor<'a> {
        let (taken, rest) = self.rest.split_at(length);
        let part = Cursor {
            rest: taken,
            ..*self
        };
        (self.read, self.rest) = (self.read + length, rest);
        part
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Whether `word` comes next, in either case.
    pub fn sees(&self, word: &str) -> bool {
        let next = self.rest.get(..word.len());
        next.is_some_and(|next| next.eq_ignore_ascii_case(word))
    }

    /// Steps over `word` if it comes next, in either case.
    pub fn eat(&mut self, word: &str) -> bool {
        let seen = self.sees(word);
        if seen {
            self.take(word.len());
        }
        seen
    }

    /// Steps over any blanks, and over `separator` if it comes next.
    pub fn eat_separator(&mut self, separator: &str) -> bool {
        self.take_while(char::is_whitespace);
        let seen = self.eat(separator);
        self.take_while(char::is_whitespace);
        seen
    }

    /// Steps over the next character if `read` gives a value for it, and returns that value.
    pub fn next_if<T>(&mut self, read: fn(char) -> Option<T>) -> Option<T> {
        let next = self.rest.chars().next()?;
        let value = read(next)?;
        self.take(next.len_utf8());
        Some(value)
    }

    pub fn take_while(&mut self, wanted: fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len());
        self.take(end).rest
    }

    pub fn digits(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_digit())
    }

    /// Fails if anything but whitespace is left.
    pub fn finish(mut self) -> Result<()> {
        self.take_while(char::is_whitespace);
        match self.rest.chars().next() {
            Some(extra) => Err(self.invalid(&format!("unexpected {extra:?}"))),
            None => Ok(()),
        }
    }

    /// The error for a mistake at this place.
    pub fn invalid(&self, cause: &str) -> Error {
        let cause = format!("invalid rule \"{}\": {cause}", self.quote());
        self.error(ErrorKind::Parse, cause)
    }

    /// The error for a rule of an unsupported `family`.
    pub fn unsupported(&self, family: &str) -> Error {
        let cause = format!("unsupported rule \"{}\": it is {family}", self.quote());
        Cursor::new(self.text).error(ErrorKind::Unsupported, cause)
    }

    fn error(&self, kind: ErrorKind, cause: String) -> Error {
        let before = &self.text[..self.read];
        Error::new(kind, cause).at_quoted(before.chars().count() as u64 + 1)
    }

    /// The rule's text, truncated and with control characters replaced, so that it is safe to
    /// print.
    fn quote(&self) -> String {
        let mut quote = String::new();
        for (index, c) in self.text.trim_start().chars().enumerate() {
            if index == MAX_QUOTE_CHARS {
                quote.push('…');
                break;
            }
            quote.push(if c.is_control() { '?' } else { c });
        }
        quote
    }
}
