//! Netpbm bitmaps: `P1` or `P4`, the width, the height, and then the pixels as digits or as bits.

use super::builder::RasterBuilder;
use crate::format::detect::alphabet::Alphabet;
use crate::format::io::input::Input;
use crate::format::io::text::Text;
use crate::format::read::parsed::Parsed;
use crate::format::warning::{Warning, WarningKind};
use crate::{Error, ErrorKind, Result};

/// Reads the plain kind, `P1`.
pub fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    text.split_long_lines(|line| line.rfind(['0', '1']).filter(|_| !line.contains('#')));
    let (mut has_magic, mut sides) = (false, Vec::new());
    let (mut alphabet, mut raster) = (Alphabet::DIGITS, RasterBuilder::at((0, 0)));
    let mut last_line = 1;
    'lines: while let Some(line) = text.next_line()? {
        let (content, _comment) = line.text.split_once('#').unwrap_or((line.text, ""));
        if line.text.starts_with('#') {
            parsed.add_hash_comment(line);
        }
        for word in content.split_whitespace() {
            last_line = line.number;
            let &[width, height] = &sides[..] else {
                match word.parse::<u64>() {
                    Ok(side) if has_magic => sides.push(side),
                    _ if word == "P1" && !has_magic => has_magic = true,
                    _ => return Err(line.error(word, "expected P1, a width and a height")),
                }
                continue;
            };
            if raster.size().1 == height && width > 0 {
                let cause = "the text after the picture's last pixel was ignored";
                parsed.warn(WarningKind::SkippedText, line.number, cause);
                break 'lines;
            }
            for (offset, symbol) in word.char_indices() {
                let digit = &word[offset..offset + symbol.len_utf8()];
                let alive = alphabet.read_field(Some(symbol), line, digit)?;
                if raster.size().1 == height || width == 0 {
                    let cause = format!("there are more pixels than the header's {width}×{height}");
                    return Err(line.error(digit, cause));
                }
                raster.push(alive, line, parsed)?;
                if raster.column() == width {
                    raster.end_row(line, parsed)?;
                }
            }
        }
    }
    match sides[..] {
        [0, _] | [_, 0] => Ok(()),
        [width, height] if raster.size().1 == height => {
            parsed.centre_on_grid((width.into(), height.into()));
            Ok(())
        }
        _ => Err(cut_short().at(last_line, 1)),
    }
}

/// Reads the raw kind, `P4`, or returns false if the input is something else.
pub fn read_raw(input: &mut Input<'_>, parsed: &mut Parsed) -> Result<bool> {
    let Some((length, width, height)) = raw_header(input.peek()?) else {
        return Ok(false);
    };
    input.bytes.drain(..length);
    let (mut x, mut y) = (0, 0);
    while y < height && width > 0 {
        if input.peek()?.is_empty() {
            return Err(cut_short());
        }
        let mut taken = 0;
        while taken < input.bytes.len() && y < height {
            // The leftmost pixel is the highest bit, and each row is padded to whole bytes.
            let count = (width - x)
                .min(64)
                .min(8 * (input.bytes.len() - taken) as u64);
            let bytes = &input.bytes[taken..][..count.div_ceil(8) as usize];
            let with_byte = |bits, byte: &u8| bits << 8 | u64::from(byte.reverse_bits());
            let bits = bytes.iter().rev().fold(0, with_byte) & u64::MAX >> (64 - count);
            parsed.add_bits(x.into(), y.into(), bits)?;
            taken += bytes.len();
            (x, y) = if x + count == width {
                (0, y + 1)
            } else {
                (x + count, y)
            };
        }
        input.bytes.drain(..taken);
    }
    if !input.peek()?.trim_ascii().is_empty() {
        let cause = "the bytes after the first picture were ignored";
        parsed.add_warning(Warning::new(WarningKind::SkippedText, cause));
    }
    parsed.centre_on_grid((width.into(), height.into()));
    Ok(true)
}

/// The header's length in bytes, the width and the height.
///
/// As in Netpbm's own programs, a comment with its line end counts as one byte of white space.
fn raw_header(bytes: &[u8]) -> Option<(usize, u64, u64)> {
    let is_space = |byte: &u8| byte.is_ascii_whitespace() || *byte == 0x0b;
    let after_gap = |at: usize| match bytes.get(at)? {
        b'#' => Some(at + 1 + bytes[at..].iter().position(|byte| b"\r\n".contains(byte))?),
        byte => is_space(byte).then_some(at + 1),
    };
    let mut end = bytes.starts_with(b"P4").then_some(2)?;
    let mut side = || {
        let mut start = after_gap(end)?;
        while let Some(next) = after_gap(start) {
            start = next;
        }
        end = start
            + bytes[start..]
                .iter()
                .position(|byte| !byte.is_ascii_digit())?;
        str::from_utf8(&bytes[start..end]).ok()?.parse::<u64>().ok()
    };
    let (width, height) = (side()?, side()?);
    let length = after_gap(end)?;
    // The specification wants one more space after a last comment. The file's length shows if it has one.
    let has_one_more = width.div_ceil(8).checked_mul(height)
        == (bytes.len() as u64).checked_sub(length as u64 + 1);
    let has_space = bytes[end] == b'#' && has_one_more && bytes.get(length).is_some_and(is_space);
    Some((length + usize::from(has_space), width, height))
}

fn cut_short() -> Error {
    let cause = "the picture has fewer pixels than its header says, so it is cut short";
    Error::new(ErrorKind::Parse, cause)
}
