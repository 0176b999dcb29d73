//! Recognises the single lines that identify a format, such as `#Life 1.06` or `x = 3, y = 3`.

use super::names::Name;
use crate::format::io::text::{
    fields, is_integer, is_pair, paste, split_tag, strip_prefix_in_any_case, value_of,
};
use crate::format::kind::Format;
use crate::{Error, ErrorKind, Rule};

pub const MACROCELL_HEADER: &str = "[M2]";

/// The format that `text` is the header of.
pub fn header_format(text: &str) -> Option<Format> {
    let is_version = |text: &str| !text.trim_start().starts_with(|c: char| !c.is_ascii_digit());
    match strip_prefix_in_any_case(text, "#life").map(str::trim_start) {
        Some(version) if version.starts_with("1.05") => Some(Format::Life105),
        Some(version) if version.starts_with("1.06") => Some(Format::Life106),
        _ if text.starts_with(MACROCELL_HEADER) => Some(Format::Macrocell),
        _ if (strip_prefix_in_any_case(text, "#mcell")
            .or_else(|| strip_prefix_in_any_case(text, "#mclife")))
        .is_some_and(is_version) =>
        {
            Some(Format::MCell)
        }
        _ => is_rle_header(text).then_some(Format::Rle),
    }
}

pub fn is_pbm_header(text: &str) -> bool {
    text.split([' ', '\t', '#']).next() == Some("P1")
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

/// What an Xlife command says about the lines below it, from the least telling to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum XlifeCommand {
    /// `#R`, `#T` or `#U` with a rule.
    Rule,
    /// `#A`, `#R` or `#D`: coordinates.
    List,
    /// `#P`: a picture.
    Picture,
    /// `#M`: RLE.
    Runs,
}

impl XlifeCommand {
    pub fn of(line: &str) -> Option<XlifeCommand> {
        let text = paste::trim(line);
        let (tag, rest) = text.starts_with('#').then(|| split_tag(text))?;
        let has_offset = || rest.is_empty() || is_pair(rest) && !rest.contains(',');
        match tag? {
            'P' => Some(XlifeCommand::Picture),
            'A' | 'R' | 'D' if has_offset() => Some(XlifeCommand::List),
            'M' if has_offset() => Some(XlifeCommand::Runs),
            'R' => Some(XlifeCommand::Rule),
            'T' if fields(rest).count() == 1 && rest.contains('/') => Some(XlifeCommand::Rule),
            'U' if fields(rest).count() == 1 => Some(XlifeCommand::Rule),
            _ => None,
        }
    }

    /// As [`XlifeCommand::of`], except that in a file that [`has_descriptions`] a bare `#D` is an empty one.
    pub fn in_file(line: &str, has_descriptions: bool) -> Option<XlifeCommand> {
        XlifeCommand::of(line).filter(|_| !has_descriptions || paste::trim(line) != "#D")
    }
}

/// Whether `head` uses `#D` for text above its first pair, as Life 1.05 does.
pub fn has_descriptions(head: &str) -> bool {
    let mut lines = head
        .lines()
        .map(paste::trim)
        .take_while(|text| !is_pair(text));
    lines.any(|text| {
        text.starts_with("#D") && split_tag(text).0.is_some() && XlifeCommand::of(text).is_none()
    })
}

/// Whether `text` is a line of dbLife's commands to move the cursor and mark the origin, such as `5k10h@!`.
pub fn is_dblife_command(text: &str) -> bool {
    let commands = text.split('!').next().unwrap_or(text);
    let is_move = |c| matches!(c, 'h' | 'j' | 'k' | 'l');
    (commands.contains(is_move) || text == "@!")
        && commands.contains(|c: char| c == '@' || c.is_ascii_digit())
        && commands
            .chars()
            .all(|c| is_move(c) || c == '@' || c.is_ascii_digit())
}

/// The error for `head`, whose lines from `first_line` on are all comments or prose.
#[cold]
pub fn no_cells(head: &str, first_line: u64) -> Error {
    let mut lines = (first_line..).zip(head.lines().map(paste::trim));
    match lines.find(|(_, text)| text.starts_with("#I ") && is_inclusion(&text[2..], 0)) {
        Some((line, _)) => unsupported_xlife(line),
        None => no_pattern(),
    }
}

pub fn no_pattern() -> Error {
    Error::new(
        ErrorKind::Parse,
        "there is no pattern: the input is empty, or only comments and prose",
    )
}

#[cold]
pub fn binary_data() -> Error {
    Error::new(ErrorKind::Parse, "this is binary data, not a pattern")
}

/// The rule other than Life that the comment or prose `text` seems to state, if there is one.
pub fn mentioned_rule(text: &str) -> Option<&str> {
    let is_gap = |c: char| c.is_whitespace() || "=;()[]\"'".contains(c);
    let mut follows_label = false;
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        let labelled = strip_prefix_in_any_case(word, "rule:").filter(|rule| !rule.is_empty());
        let word = labelled
            .unwrap_or(word)
            .trim_end_matches(['.', ',', ':', '!']);
        let has_halves = word.starts_with(['B', 'b', 'S', 's'])
            && word.contains(|c: char| c.is_ascii_digit())
            && word[1..].contains(['B', 'b', 'S', 's']);
        if (has_halves || follows_label && word.len() > 2 || labelled.is_some())
            && word.parse().is_ok_and(|rule: Rule| rule != Rule::LIFE)
        {
            return Some(word);
        }
        follows_label = ["rule", "rules", "rulestring"]
            .iter()
            .any(|label| label.eq_ignore_ascii_case(word));
    }
    None
}

/// The rule other than Life that `comment` states outright: alone, or after a label such as `Rule:`.
pub fn stated_rule(comment: &str) -> Option<&str> {
    let is_gap = |c: char| !c.is_alphanumeric();
    let text = comment.trim_matches(is_gap);
    let is_labelled = text.split(is_gap).next().map(Name::of) == Some(Name::Rule);
    mentioned_rule(comment).filter(|rule| is_labelled || text == rule.trim_matches(is_gap))
}

/// What the plaintext writer adds, after a `!`, below a comment that states a rule. The reader then
/// knows that the rule was left out on purpose, and does not warn of it.
pub const NO_RULE_NOTE: &str = "Plaintext stores no rule, so this file opens as B3/S23.";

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
