//! The lines that mark where a pattern starts, and in which format.

use super::kind::Format;
use super::text::{strip_prefix_in_any_case, value_of};

pub(super) const MACROCELL: &str = "[M2]";

/// The format that `text` is the header of.
pub(super) fn header_format(text: &str) -> Option<Format> {
    let is_version = |text: &str| !text.trim_start().starts_with(|c: char| !c.is_ascii_digit());
    match strip_prefix_in_any_case(text, "#life").map(str::trim_start) {
        Some(version) if version.starts_with("1.05") => Some(Format::Life105),
        Some(version) if version.starts_with("1.06") => Some(Format::Life106),
        _ if text.starts_with(MACROCELL) => Some(Format::Macrocell),
        _ if strip_prefix_in_any_case(text, "#mcell").is_some_and(is_version) => {
            Some(Format::MCell)
        }
        _ => is_rle_header(text).then_some(Format::Rle),
    }
}

/// Whether `text` starts with `x =`, and is not a program's array of that name.
pub(super) fn is_rle_header(text: &str) -> bool {
    value_of(text, "x").is_some_and(|value| {
        value.starts_with(|c: char| c.is_ascii_digit()) || !value.contains(['[', '(', '{'])
    })
}

/// Whether `text`, which stands outside the pattern, looks like part of one.
pub(super) fn looks_like_pattern(text: &str) -> bool {
    let is_made_of = |characters: &str| text.chars().all(|c| characters.contains(c));
    let is_rle = text.contains(['$', '!'])
        && text.contains(['o', 'A'])
        && text.contains(|c: char| c == '$' || c.is_ascii_digit())
        && is_made_of("0123456789bo.A$!");
    let is_row = |dead, live: &[char], characters| {
        text.len() > 2 && text.contains(dead) && text.contains(live) && is_made_of(characters)
    };
    is_rle
        || is_row('.', &['O', 'o', '*', 'X'], ".Oo*X")
        || is_row('0', &['1'], "01 ,;[]")
        || header_format(text).is_some()
}
