//! From bytes in any likely encoding to UTF-8 whose lines end in `\n`.

use crate::Result;
use crate::format::io::input::Input;

/// The characters of Windows-1252 from 0x80 to 0x9f. Its others are Unicode's.
const WINDOWS_1252: &str = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";

#[derive(Clone, Copy)]
enum Encoding {
    /// With any byte that is not valid UTF-8 read as Windows-1252.
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl Encoding {
    /// Goes by the byte order mark, or else by the zeros in UTF-16's ASCII characters.
    fn of(start: &[u8]) -> Encoding {
        match start {
            [0xff, 0xfe, ..] | [1..0x80, 0, 1..=0xff, 0, ..] => Encoding::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..=0xff, ..] => Encoding::Utf16(u16::from_be_bytes),
            _ => Encoding::Utf8,
        }
    }

    /// How many of `bytes` can be decoded without seeing the ones that follow.
    fn whole_characters(self, bytes: &[u8]) -> usize {
        match self {
            Encoding::Utf8 => (bytes.len().saturating_sub(3)..bytes.len())
                .rfind(|&index| bytes[index] >= 0xc0)
                .unwrap_or(bytes.len()),
            Encoding::Utf16(unit) => {
                let (pairs, _) = bytes.as_chunks();
                let half = pairs
                    .last()
                    .is_some_and(|&pair| (0xd800..0xdc00).contains(&unit(pair)));
                2 * (pairs.len() - usize::from(half))
            }
        }
    }
}

pub(super) struct Decoder<'a> {
    input: Input<'a>,
    encoding: Option<Encoding>,
    after_carriage_return: bool,
    finished: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(input: Input<'a>) -> Decoder<'a> {
        Decoder {
            input,
            encoding: None,
            after_carriage_return: false,
            finished: false,
        }
    }

    /// Decodes one more chunk onto the end of `text`, or returns false if there is none.
    pub fn append_to(&mut self, text: &mut String) -> Result<bool> {
        if self.finished {
            return Ok(false);
        }
        self.finished = !self.input.read_chunk()?;
        let mut bytes = std::mem::take(&mut self.input.bytes);

        let encoding = *self.encoding.get_or_insert_with(|| Encoding::of(&bytes));
        let ready = if self.finished {
            bytes.len()
        } else {
            encoding.whole_characters(&bytes)
        };
        match encoding {
            Encoding::Utf8 => self.append_utf8(&bytes[..ready], text),
            Encoding::Utf16(unit) => self.append_utf16(&bytes[..ready], unit, text),
        }
        bytes.drain(..ready);
        self.input.bytes = bytes;
        Ok(true)
    }

    fn append_utf8(&mut self, bytes: &[u8], text: &mut String) {
        // Folding, unlike `all`, is vectorised.
        let plain = |all, &byte: &u8| all & (byte.is_ascii() && byte != b'\r' && byte != 0x1a);
        if !self.after_carriage_return
            && bytes.iter().fold(true, plain)
            && let Ok(ascii) = str::from_utf8(bytes)
        {
            return text.push_str(ascii);
        }
        for chunk in bytes.utf8_chunks() {
            let strays = chunk.invalid().iter().map(|&byte| windows_1252(byte));
            chunk
                .valid()
                .chars()
                .chain(strays)
                .for_each(|c| self.append(c, text));
        }
    }

    fn append_utf16(&mut self, bytes: &[u8], unit: fn([u8; 2]) -> u16, text: &mut String) {
        let (pairs, odd_byte) = bytes.as_chunks();
        for decoded in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
            self.append(decoded.unwrap_or(char::REPLACEMENT_CHARACTER), text);
        }
        text.extend(odd_byte.iter().map(|_| char::REPLACEMENT_CHARACTER));
    }

    #[inline]
    fn append(&mut self, character: char, text: &mut String) {
        match character {
            '\n' if self.after_carriage_return => {}
            '\r' => text.push('\n'),
            // Byte order marks, DOS's end of file, and the invisible breaks of web pages.
            '\u{feff}' | '\u{1a}' | '\u{ad}' | '\u{200b}' | '\u{2060}' => {}
            _ => text.push(character),
        }
        self.after_carriage_return = character == '\r';
    }
}

fn windows_1252(byte: u8) -> char {
    let special = WINDOWS_1252
        .chars()
        .nth(usize::from(byte.wrapping_sub(0x80)));
    special.unwrap_or(char::from(byte))
}
