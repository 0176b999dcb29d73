//! Text from users and their files, on its way to a terminal.

use std::fmt::Display;

/// `text` on one line, with escapes such as `\u{1b}` for whatever a terminal would obey.
pub fn printable(text: impl Display) -> String {
    escape(&text.to_string(), |c| c.escape_default().to_string())
}

/// The same JSON, with escapes for the controls that JSON allows in a string.
pub fn printable_json(json: &str) -> String {
    escape(json, |c| format!("\\u{:04x}", u32::from(c)))
}

fn escape(text: &str, spell: fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        // These reverse the direction of the text after them.
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match character.is_control() || reorders {
            true => escaped += &spell(character),
            false => escaped.push(character),
        }
    }
    escaped
}
