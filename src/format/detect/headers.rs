//! Recognises the single lines that identify a format, such as `#Life 1.06` or `x = 3, y = 3`.

use crate::format::io::text::{fields, is_integer, strip_prefix_in_any_case, value_of};
use crate::format::kind::Format;
use crate::{Error, ErrorKind};

pub const MACROCELL_HEADER: &str = "[M2]";

/// The format that `text` is the header of.
pub fn header_format(text: &str) -> Option<Format> {
    let is_version = |text: &str| !text.trim_start().starts_with(|c: char| !c.is_ascii_digit());
    match strip_prefix_in_any_case(text, "#life").map(str::trim_start) {
        Some(version) if version.starts_with("1.05") => Some(Format::Life105),
        Some(version) if version.starts_with("1.06") => Some(Format::Life106),
        _ if text.starts_with(MACROCELL_HEADER) => Some(Format::Macrocell),
        _ if strip_prefix_in_any_case(text, "#mcell").is_some_and(is_version) => {
            Some(Format::MCell)
        }
        _ => is_rle_header(text).then_some(Format::Rle),
    }
}

/// Whether `text` starts with `x =`, and is not source code such as `x = [[0, 1]]`.
pub fn is_rle_header(text: &str) -> bool {
    value_of(text, "x").is_some_and(|value| {
        value.starts_with(|c: char| c.is_ascii_digit()) || !value.contains(['[', '(', '{'])
    })
}

/// Whether `text`, a line that is being skipped, looks like RLE, a raster's row or a header.
pub fn looks_like_pattern(text: &str) -> bool {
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

/// Whether `rest`, the text after a `#I`, is Xlife's inclusion of another pattern: a name followed
/// only by integers, at least `min_integers` of them.
pub fn is_inclusion(rest: &str, min_integers: usize) -> bool {
    fields(rest).count() > min_integers && fields(rest).skip(1).all(is_integer)
}

/// The error for an Xlife file that is composed of sub-patterns.
#[cold]
pub fn unsupported_xlife(line: u64) -> Error {
    let cause = "this Xlife file is put together from blocks or other files (#B, #I), which is \
                 not supported; have Xlife save it as one pattern";
    Error::new(ErrorKind::Unsupported, cause).at(line, 1)
}
