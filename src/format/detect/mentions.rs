//! Finds a rule in a comment or in prose. Such a rule is never used, but a warning names it.

use super::names::Name;
use crate::Rule;
use crate::format::io::text::{is_made_of, strip_prefix_in_any_case};

/// The rule other than Life that the comment or prose `text` seems to state, if there is one.
/// A remark such as "also works in B36/S23" states none.
pub fn mentioned_rule(text: &str) -> Option<&str> {
    if let Some(half) = half_of_rule(text) {
        return Some(half);
    }
    let is_gap = |c: char| c.is_whitespace() || "=;()[]\"'".contains(c);
    let mut is_remark = text.trim_end_matches('.').ends_with(" too");
    let is_any = |word: &str, words: &[&str]| words.iter().any(|w| w.eq_ignore_ascii_case(word));
    let mut previous = "";
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        let labelled = strip_prefix_in_any_case(word, "rule:").filter(|rule| !rule.is_empty());
        let word = labelled
            .unwrap_or(word)
            .trim_end_matches(['.', ',', ':', '!']);
        let has_halves = word.starts_with(['B', 'b', 'S', 's'])
            && word[1..].starts_with(|c: char| c.is_ascii_digit() || c == '/')
            && word.contains(|c: char| c.is_ascii_digit())
            && word[1..].contains(['B', 'b', 'S', 's']);
        let follows_label = is_any(previous, &["rule", "rules", "rulestring"]) && word.len() > 2;
        is_remark |= is_any(previous, &["also"]) && is_any(word, &["works", "runs", "in"]);
        if !is_remark
            && (has_halves || follows_label || labelled.is_some())
            && word.parse().is_ok_and(|rule: Rule| rule != Rule::LIFE)
        {
            return Some(word);
        }
        previous = word;
    }
    None
}

/// All of `text`, if it gives counts other than Life's for birth or for survival, as `birth: 3,6` does.
fn half_of_rule(text: &str) -> Option<&str> {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    let (label, counts) = text.split_once([':', '='])?;
    let of_life = match Name::of(label) {
        Name::Birth => "3",
        Name::Survival => "23",
        _ => return None,
    };
    let digits = counts.chars().filter(char::is_ascii_digit);
    (is_made_of(counts, "012345678, [") && !digits.eq(of_life.chars())).then_some(text)
}

/// The rule other than Life that `comment` states outright: at its start, or after a label such as `Rule:`.
pub fn stated_rule(comment: &str) -> Option<&str> {
    let is_gap = |c: char| !c.is_alphanumeric();
    let text = comment.trim_matches(is_gap);
    let is_labelled = text.split(is_gap).next().map(Name::of) == Some(Name::Rule);
    mentioned_rule(comment)
        .filter(|rule| is_labelled || text.starts_with(rule.trim_matches(is_gap)))
}

/// What the plaintext writer adds, after a `!`, below a comment that states a rule. The reader then
/// knows that the rule was left out on purpose, and does not warn of it.
pub const NO_RULE_NOTE: &str = "Plaintext stores no rule, so this file opens as B3/S23.";
