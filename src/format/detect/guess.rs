//! Guesses the format of an input that has no header.

use crate::format::dblife;
use crate::format::io::text::{
    Line, MAX_SURVEYED_LINES, fields, is_comment, is_integer, is_pair, split_tag,
};
use crate::format::kind::Format;
use crate::format::raster::BracketSurvey;

/// The format of `lines`, and the text of a warning if the guess is uncertain. `above` is the input
/// up to and including the first of `lines`.
pub fn guess_format<'a>(
    above: impl Iterator<Item = &'a str> + Clone,
    lines: impl Iterator<Item = Line<'a>>,
) -> (Format, Option<&'static str>) {
    let has_comment = |start: &str| above.clone().any(|text| text.starts_with(start));
    let lines = lines.filter(|line| !line.text.is_empty());
    let lines: Vec<Line> = lines.take(MAX_SURVEYED_LINES).collect();
    let is_row = |line: &&Line| !line.text.starts_with(['#', '!']);
    let rows: Vec<Line> = lines.iter().filter(is_row).copied().collect();
    let Some(first) = rows.first().map(|row| row.text) else {
        return (Format::Plaintext, None);
    };
    let has_placed_pictures = || {
        let mut comments = lines
            .iter()
            .map(|line| line.text)
            .filter(|text| is_comment(text));
        comments.any(|text| split_tag(text).0 == Some('P'))
    };
    let format = if has_comment("!") {
        dblife::looks_like(&rows).then_some(Format::DbLife)
    } else if fields(first).next() == Some("P1") {
        Some(Format::Pbm)
    } else if let Some(sample) = BracketSurvey::of(rows.iter().copied()) {
        return sample.format();
    } else if are_coordinates(&rows) {
        // In Xlife, `#P` pictures may follow the coordinates. The Life 1.05 parser reads both.
        let is_xlife = (has_comment("#R") || has_comment("#A")) && has_placed_pictures();
        let format = if is_xlife {
            Format::Life105
        } else {
            Format::Life106
        };
        return (format, doubt_about_pairs(&rows));
    } else if is_rle(&rows, has_comment("#CXRLE")) {
        Some(Format::Rle)
    } else if dblife::looks_like(&rows) {
        Some(Format::DbLife)
    } else {
        let is_picture = first.chars().all(|c| ".*Oo".contains(c));
        (is_picture && (has_comment("#P") || has_comment("#R"))).then_some(Format::Life105)
    };
    (format.unwrap_or(Format::Plaintext), None)
}

/// Whether the rows are `x y` pairs. A first pair may instead be the size of a raster below it, or
/// a raster's row with empty fields.
fn are_coordinates(rows: &[Line]) -> bool {
    let could_be_cells = |row: &Line| !row.text.contains(|c| ('2'..='9').contains(&c));
    let is_listed = |row: &Line| is_pair(row.text);
    let is_packed =
        |row: &Line| fields(row.text).any(|word| word.len() > 1 && word.starts_with('0'));
    let has_gap = |row: &Line| {
        let filled = row.text.trim_end_matches([',', ';']);
        filled.starts_with([',', ';'])
            || [",,", ";;", "\t\t"].iter().any(|gap| filled.contains(gap))
    };
    // In a long input, the last buffered line may be incomplete.
    let whole_rows = &rows[..rows.len() - usize::from(rows.len() > 1000)];
    let is_raster = || {
        let has_only_ones = || !rows.iter().any(|row| row.text.contains(['0', '-']));
        rows.iter().all(could_be_cells)
            && (!whole_rows.iter().all(is_listed) || has_only_ones() && rows.iter().any(has_gap))
    };
    let is_below_size = |row: &Line| could_be_cells(row) && (!is_listed(row) || is_packed(row));
    is_listed(&rows[0]) && !rows.get(1).is_some_and(is_below_size) && !is_raster()
}

/// A warning if the pairs could also be the cells of a raster with two columns.
fn doubt_about_pairs(rows: &[Line]) -> Option<&'static str> {
    let all = |rows: &[Line], is_cells: fn(&str) -> bool| {
        rows.iter().all(|row| fields(row.text).all(is_cells))
    };
    // The first row is ignored, since it may be the raster's size.
    let is_array = all(&rows[usize::from(rows.len() > 2)..], |word| {
        matches!(word, "0" | "1")
    });
    if is_array {
        Some("these pairs were read as x and y; name the input format csv to read them as an array")
    } else {
        let doubt = "these pairs were read as x and y; name the input format cells to read them as a picture";
        all(rows, |word| word.bytes().all(|byte| byte == b'1')).then_some(doubt)
    }
}

/// Whether the rows are RLE: they need its letters, and also a count, a `$`, a `!` or a `#CXRLE`
/// line. Lines of bare letters are read as the rows of a picture.
fn is_rle(rows: &[Line], has_cxrle_line: bool) -> bool {
    let is_letter = |c| matches!(c, 'b' | 'o' | 'A'..='N' | 'p'..='z');
    let is_valid = |c: char| is_letter(c) || c.is_ascii_digit() || ".$! ".contains(c);
    // The rows joined by spaces, up to the first character that RLE lacks.
    let mut body = String::new();
    for row in rows {
        if let Some(end) = row.text.find(|c| !is_valid(c)) {
            body.push_str(&row.text[..end]);
            break;
        }
        body.push_str(row.text);
        body.push(' ');
    }
    let body = body.split_inclusive('!').next().unwrap_or_default();
    let first = rows[0].text;

    let has_letters = body.contains(is_letter);
    let has_mark = body.contains(['$', '!']);
    let has_count = || {
        let is_item = |item: &str| {
            let letter = item.trim_start_matches(|c: char| c.is_ascii_digit());
            item.starts_with(|c| ('1'..='9').contains(&c)) && !letter.trim().is_empty()
        };
        // `3x3` is a size, and `1.0E0` a number.
        let is_size = first.contains('x') && first.split('x').map(str::trim).all(is_integer);
        !is_size
            && body.contains(|c| is_letter(c) && c != 'E')
            && body
                .split_inclusive(|c: char| !c.is_ascii_digit())
                .any(is_item)
    };
    let is_one_row =
        rows.len() == 1 && first.contains(['b', 'A']) && first.chars().all(|c| "bo.A".contains(c));
    let has_inner_mark =
        first.trim_end_matches('$').contains('$') && first.contains(char::is_alphabetic);
    let is_empty =
        has_mark && !body.contains(['0', '1']) && (body.ends_with('!') || has_cxrle_line);
    has_letters && (has_mark || has_cxrle_line || has_count())
        || is_one_row
        || has_inner_mark
        || is_empty
}
