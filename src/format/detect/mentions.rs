//! Finds a rule in a comment or in prose. Such a rule is never used, but a warning names it.

use super::names::Name;
use crate::Rule;
use crate::format::io::text::strip_prefix_in_any_case;

/// The rule other than Life that the comment or prose `text` seems to state, if there is one.
/// A remark such as "also works in B36/S23" states none.
pub fn mentioned_rule(text: &str) -> Option<&str> {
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
