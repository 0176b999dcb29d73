//! Small tests and splitters for the words, keys and comments that several formats share.

use crate::Rule;

pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

/// The words between spaces, commas and semicolons.
pub fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

pub fn is_integer(word: &str) -> bool {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The integer that `field` holds, also in quotes or as `3.0`.
pub fn whole_number(field: &str) -> Option<i64> {
    let field = unquote(field);
    // From 2^53 up, a float may have been rounded.
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < (1_u64 << 53) as f64;
    let float = || Some(field.parse().ok().filter(is_exact)? as i64);
    field.parse().ok().or_else(float)
}

/// The contents of `text`, if it is exactly one quoted string.
pub fn unquoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let inside = text[1..].strip_suffix(quote)?;
    (!inside.contains(quote)).then_some(inside)
}

/// `text` without its quotes, if it has any.
pub fn unquote(text: &str) -> &str {
    unquoted(text).unwrap_or(text)
}

/// Whether `text` has no character but those in `characters`.
pub fn is_made_of(text: &str, characters: &str) -> bool {
    text.chars().all(|c| characters.contains(c))
}

/// Whether `text` is two integers.
pub fn is_pair(text: &str) -> bool {
    fields(text).take(3).count() == 2 && fields(text).all(is_integer)
}

pub fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// What follows `key =` at the start of `text`.
pub fn value_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let rest = strip_prefix_in_any_case(text, key)?.trim_start();
    Some(rest.strip_prefix('=')?.trim_start())
}

/// Whether `text` starts with `!`, or with a `#` that cannot be a cell in a picture's row.
pub fn is_comment(text: &str) -> bool {
    let is_wordy = |c: char| c.is_alphanumeric() && !matches!(c, 'O' | 'o' | '0');
    text.starts_with('!')
        || text.starts_with('#') && text.contains(is_wordy) && !is_error_code(text)
}

/// As [`is_comment`], or with `//`, which only input with no header may have.
pub fn is_any_comment(text: &str) -> bool {
    is_comment(text) || text.starts_with("//")
}

/// `text` without a comment that follows its numbers or words, as in `20 20 # the size`.
pub fn without_comment(text: &str) -> &str {
    let Some(at) = text.find(" #").or(text.find(" //")) else {
        return text;
    };
    let (before, rest) = (text[..at].trim_end(), &text[at + 1..]);
    // `. # #` is a row, and `Glider #2` is a name.
    let is_words = rest.starts_with("//") || rest.starts_with("# ") && is_comment(rest);
    match is_pair(before) || is_words && !before.starts_with(['#', '!', '/']) {
        true => before,
        false => text,
    }
}

/// Whether `text` starts with a spreadsheet's error code, which is a bad value and not a comment.
pub fn is_error_code(text: &str) -> bool {
    let codes = [
        "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!",
    ];
    codes.iter().any(|code| text.starts_with(code))
}

/// Whether, in some format, this `#` line gives a position, a rule or a generation.
pub fn is_directive(text: &str) -> bool {
    text.starts_with("#CXRLE") || matches!(split_tag(text).0, Some('P' | 'R' | 'r' | 'G'))
}

/// Splits a line that starts with `#` into its one-letter tag, if it has one, and the rest. A letter
/// that begins a word is no tag, except before a rule, as in `#rB3/S23`.
pub fn split_tag(text: &str) -> (Option<char>, &str) {
    let mut characters = text[1..].chars();
    let (tag, rest) = (characters.next(), characters.as_str());
    let is_rule = || {
        matches!(tag, Some('r' | 'R'))
            && !rest.contains(char::is_whitespace)
            && (rest.contains('/') || Rule::parse_with_states(rest).is_ok())
    };
    if tag.is_some_and(|tag| tag.is_ascii_alphabetic())
        && (!rest.starts_with(char::is_alphabetic) || is_rule())
    {
        (tag, rest)
    } else {
        (None, &text[1..])
    }
}
