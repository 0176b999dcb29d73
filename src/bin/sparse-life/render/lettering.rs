//! Just enough of a font to label a plot in a PNG.

/// The width that a character takes, in dots.
pub const ADVANCE: i32 = 5;

/// Seven rows of four dots, one hexadecimal digit each, with the top left first.
fn glyph(character: char) -> u32 {
    match character {
        '0' => 0x6999960,
        '1' => 0x2622270,
        '2' => 0x69124f0,
        '3' => 0xe1611e0,
        '4' => 0x999f110,
        '5' => 0xf8e11e0,
        '6' => 0x68e9960,
        '7' => 0xf122440,
        '8' => 0x6969960,
        '9' => 0x6997160,
        ',' => 0x0000224,
        '.' => 0x0000020,
        '+' => 0x0027200,
        'a' => 0x0079970,
        'e' => 0x069f870,
        'g' => 0x0079716,
        'i' => 0x2062270,
        'l' => 0x6222270,
        'n' => 0x00e9990,
        'o' => 0x0069960,
        'p' => 0x00e99e8,
        'r' => 0x00bc880,
        't' => 0x04e4430,
        'u' => 0x0099970,
        _ => 0,
    }
}

/// The dots of `text`, from its left end and its baseline.
pub fn dots(text: &str) -> impl Iterator<Item = (i32, i32)> {
    (0..).zip(text.chars()).flat_map(|(place, character)| {
        let inked = (0..28).filter(move |dot| glyph(character) >> (27 - dot) & 1 != 0);
        inked.map(move |dot| (place * ADVANCE + dot % 4, dot / 4 - 6))
    })
}
