//! Counts in messages.

/// A count and its noun, as in `1 cell` and `2 cells`. The noun must form its plural with an `s`.
pub(crate) fn counted(count: u128, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
