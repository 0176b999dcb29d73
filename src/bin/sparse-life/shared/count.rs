//! Large numbers as people type and read them.

use std::time::Duration;

/// Reads `1000000`, `1_000_000`, `1e6`, `2.5e6`, `2^40` or `2^64-1` exactly, as a `value_parser`.
pub fn parse(text: &str) -> Result<u64, String> {
    let count = sum(&text.trim().replace('_', "")).and_then(|count| count.try_into().ok());
    count.ok_or_else(|| {
        "expected a whole number from 0 to 2^64-1, such as 1000000, 1_000_000, 1e6 or 2^40".into()
    })
}

/// As [`parse`], but refuses 0.
pub fn parse_positive(text: &str) -> Result<u64, String> {
    match parse(text)? {
        0 => Err("expected a number above 0".into()),
        count => Ok(count),
    }
}

/// Reads a number of seconds, as a `value_parser`.
pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok();
    (seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
        .ok_or("expected a number of seconds, such as 60 or 0.5")
}

/// Writes `1234567` as `1,234,567`.
pub fn grouped(count: impl Into<u128>) -> String {
    match count.into() {
        count @ ..1000 => count.to_string(),
        count => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A count and its noun, as in `1 cell` and `1,234 cells`. The noun must form its plural with an `s`.
pub fn counted(count: impl Into<u128>, noun: &str) -> String {
    match count.into() {
        1 => format!("1 {noun}"),
        count => format!("{} {noun}s", grouped(count)),
    }
}

/// Evaluates one term, or the sum or difference of two.
fn sum(text: &str) -> Option<u128> {
    let text = text
        .to_ascii_lowercase()
        .replace("e+", "e")
        .replace("**", "^");
    match (text.split_once('+'), text.split_once('-')) {
        (Some((left, right)), _) => term(left)?.checked_add(term(right)?),
        (_, Some((left, right))) => term(left)?.checked_sub(term(right)?),
        _ => term(&text),
    }
}

/// Evaluates a plain number, a power such as `2^40`, or scientific notation such as `2.5e6`.
fn term(text: &str) -> Option<u128> {
    let text = text.trim();
    if let Some((base, exponent)) = text.split_once('^') {
        return base
            .parse::<u128>()
            .ok()?
            .checked_pow(exponent.parse().ok()?);
    }
    let Some((mantissa, exponent)) = text.split_once('e') else {
        return ungrouped(text).parse().ok();
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = exponent
        .parse::<u32>()
        .ok()?
        .checked_sub(fraction.len().try_into().ok()?)?;
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    digits.checked_mul(10_u128.checked_pow(zeros)?)
}

/// Removes thousands separators. Any other comma may be a decimal comma, so it is left in and the
/// parse fails.
fn ungrouped(text: &str) -> String {
    let marks_thousands = text.split(',').skip(1).all(|group| group.len() == 3);
    text.replace(',', if marks_thousands { "" } else { "," })
}
