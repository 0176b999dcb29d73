//! Decides which of a raster's two symbols means alive: the one that looks darker in print.

use crate::format::io::text::{Line, is_separator};
use crate::{Error, ErrorKind};

/// The symbol of a space, and of an empty field.
pub const BLANK: char = ' ';

/// The symbol of a field such as `255` that the caller named as the live one. It is a noncharacter,
/// so no text has it.
pub const NAMED_FIELD: char = '\u{fdd0}';

/// How dark a symbol looks, from lightest to darkest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ink {
    /// Always dead.
    Faint,
    /// Dead, unless the other symbol is `Faint`.
    Light,
    /// Alive, unless the other symbol is `Solid`.
    Dark,
    /// Always alive.
    Solid,
}

fn ink(symbol: char) -> Option<Ink> {
    let inks = [
        (" .-_b·∙⋅░", Ink::Faint),
        ("0FfNnDd□○◯◻▫☐⬜⚪", Ink::Light),
        ("Oo⬛⚫", Ink::Dark),
        ("1*#Xx@+ATtYyL■█●•▓▣◆▪◼🟩🟥🟦🟨", Ink::Solid),
    ];
    let found = inks.iter().find(|(symbols, _)| symbols.contains(symbol));
    found.map(|&(_, ink)| ink)
}

/// Whether `symbol` means alive when it is a raster's only symbol.
pub fn is_inked(symbol: char) -> bool {
    ink(symbol) >= Some(Ink::Dark)
}

/// Whether `symbol` is one of the plaintext format's standard live symbols.
pub fn is_plaintext(symbol: char) -> bool {
    matches!(symbol, 'O' | 'o' | '*')
}

/// Whether `character` only selects the text or the emoji style of the symbol before it.
pub fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{fe0e}' | '\u{fe0f}')
}

/// Whether two symbols are variants that mean the same state.
fn are_alike(one: char, other: char) -> bool {
    one.eq_ignore_ascii_case(&other)
        || is_plaintext(one) && is_plaintext(other)
        || one == BLANK && matches!(other, '\u{a0}' | '\u{3000}')
}

/// The contents of `text`, if it is exactly one quoted string.
pub fn unquoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let inside = text[1..].strip_suffix(quote)?;
    (!inside.contains(quote)).then_some(inside)
}

/// The symbol that a field stands for: its one character, or `0` or `1` for spellings such as
/// `false` and `1.0`.
#[inline]
pub fn symbol_of(field: &str) -> Option<char> {
    match field.as_bytes() {
        [] => Some(BLANK),
        &[byte] => Some(byte.into()),
        _ => symbol_of_word(unquoted(field).map_or(field, str::trim)),
    }
}

/// As [`symbol_of`], where `named` is any field that [`NAMED_FIELD`] stands for.
#[inline]
pub fn symbol_or_named(field: &str, named: Option<&str>) -> Option<char> {
    match named {
        Some(named) if named == unquoted(field).unwrap_or(field) => Some(NAMED_FIELD),
        _ => symbol_of(field),
    }
}

fn symbol_of_word(word: &str) -> Option<char> {
    let mut characters = word.chars().filter(|&c| !is_variation_selector(c));
    let (first, second) = (characters.next(), characters.next());
    let Some(second) = second else {
        return first.or(Some(BLANK));
    };
    let is_one_of = |words: [&str; 5]| words.iter().any(|each| each.eq_ignore_ascii_case(word));
    if is_one_of(["false", "no", "off", "dead", "nil"]) {
        Some('0')
    } else if is_one_of(["true", "yes", "on", "alive", "live"]) {
        Some('1')
    } else if matches!(
        (first, second),
        (Some('0' | '1'), '.' | ',' | 'e' | 'E') | (Some('-'), '0')
    ) {
        match word.replace(',', ".").parse() {
            Ok(0.0_f64) => Some('0'),
            Ok(1.0) => Some('1'),
            _ => None,
        }
    } else {
        None
    }
}

/// Whether `field` stands for a symbol that is known to be dead or alive.
pub fn is_cell(field: &str) -> bool {
    symbol_of(field).and_then(ink).is_some()
}

pub fn is_gap(character: char) -> bool {
    is_separator(character) || "|\"'[]{}()".contains(character)
}

/// Whether `text` has nothing but known symbols, or words for them, and separators.
pub fn is_symbols(text: &str) -> bool {
    text.split(is_gap).all(|word| {
        is_cell(word)
            || word
                .chars()
                .all(|c| ink(c).is_some() || is_variation_selector(c))
    })
}

/// Whether `text` is words, and not a row or RLE that may be damaged. `live` is the named live symbol.
pub fn is_prose(text: &str, live: Option<char>) -> bool {
    // The start of a line is enough to tell, and keeps the time for a long row constant.
    let text = text.trim_matches(is_separator);
    let text = &text[..text
        .char_indices()
        .nth(100)
        .map_or(text.len(), |(end, _)| end)];
    let symbols = distinct(text.chars().filter(|&c| !is_gap(c) && c != '!'));
    let is_drawn = |&symbol: &char| Some(symbol) == live || ink(symbol) == Some(Ink::Faint);
    let are_known = || symbols.iter().all(|&symbol| ink(symbol).is_some());
    if symbols.len() <= 2
        && (text.len() > 6 || symbols.len() < 2 || symbols.iter().any(is_drawn) || are_known())
    {
        return false;
    }
    let (mut cells, mut others) = (0, 0);
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        *(if is_cell(word) {
            &mut cells
        } else {
            &mut others
        }) += 1;
    }
    // RLE's letters do not count, unless they make a word.
    let is_foreign =
        |c: &char| c.is_alphabetic() && !matches!(c, 'b' | 'o' | 'O' | 'A' | 'p'..='z');
    let foreign = text.chars().filter(is_foreign).count();
    let has_word = || {
        text.split(|c: char| !c.is_alphabetic())
            .any(|word| distinct(word.chars()).len() > 2)
    };
    let is_damaged_row =
        cells > others || !text.contains(' ') && text.contains(['.', '-']) && is_symbols(text);
    (foreign >= 2 && 5 * foreign >= text.chars().count() || has_word())
        && !is_damaged_row
        && !text.contains(['$', '\0'])
}

/// The distinct `symbols` in order of appearance, stopping at three.
pub fn distinct(symbols: impl Iterator<Item = char>) -> Vec<char> {
    let mut found = Vec::new();
    for symbol in symbols {
        if !found.contains(&symbol) {
            found.push(symbol);
        }
        if found.len() == 3 {
            break;
        }
    }
    found
}

/// A raster's dead and live symbols. If the first rows lack one, it is set when it first appears.
#[derive(Clone, Copy, Default)]
pub struct Alphabet {
    pub dead: Option<char>,
    pub live: Option<char>,
    /// Whether the caller named the live symbol, so that any one other symbol is the dead one.
    is_named: bool,
}

impl Alphabet {
    pub const PLAINTEXT: Alphabet = Alphabet {
        dead: Some('.'),
        live: Some('O'),
        is_named: false,
    };

    pub const DIGITS: Alphabet = Alphabet {
        dead: Some('0'),
        live: Some('1'),
        is_named: false,
    };

    /// The alphabet of a raster that starts with `symbols`, and the text of a warning if it is
    /// uncertain. `live` is the symbol that the caller named.
    pub fn of(symbols: &[char], live: Option<char>) -> (Alphabet, Option<String>) {
        if live.is_some() {
            let dead = symbols.iter().copied().find(|&symbol| Some(symbol) != live);
            return (
                Alphabet {
                    dead,
                    live,
                    is_named: true,
                },
                None,
            );
        }
        let (mut alphabet, doubt) = Alphabet::infer(symbols);
        let (Some(white @ ('⬜' | '⚪')), Some(black @ ('⬛' | '⚫'))) =
            (alphabet.dead, alphabet.live)
        else {
            return (alphabet, doubt);
        };
        // Either of these may be alive. Patterns are sparse, so black is dead if it fills two thirds.
        let count = |colour| symbols.iter().filter(|&&symbol| symbol == colour).count();
        let is_inverted = count(black) >= 2 * count(white);
        let (dead, live) = if is_inverted {
            (black, white)
        } else {
            (white, black)
        };
        (alphabet.dead, alphabet.live) = (Some(dead), Some(live));
        (alphabet, Some(taken_as(dead, live)))
    }

    /// Takes the darker of the first two known `symbols` for alive.
    fn infer(symbols: &[char]) -> (Alphabet, Option<String>) {
        let (mut first, mut unknown, mut variant) = (None, Vec::new(), None);
        for &symbol in symbols {
            match first {
                Some((other, _)) if other == symbol => {}
                Some((other, _)) if are_alike(other, symbol) => variant = Some(symbol),
                _ => match (ink(symbol), first) {
                    (Some(ink), Some(other)) => return Alphabet::of_two((symbol, ink), other),
                    (Some(ink), None) => first = Some((symbol, ink)),
                    (None, _) if unknown.len() < 2 && !unknown.contains(&symbol) => {
                        unknown.push(symbol)
                    }
                    (None, _) => {}
                },
            }
        }
        let symbol = first.map(|(symbol, _)| symbol);
        let mut alphabet = Alphabet {
            dead: symbol.filter(|&symbol| !is_inked(symbol)),
            live: symbol.filter(|&symbol| is_inked(symbol)),
            is_named: false,
        };
        let may_be_cell = |c: char| c.is_alphabetic() || "%&=^".contains(c) || c > '\u{2000}';
        let doubt = match (alphabet.dead, alphabet.live, &unknown[..]) {
            (Some(dead), _, &[live]) if may_be_cell(live) => {
                alphabet.live = Some(live);
                Some(taken_as(dead, live))
            }
            (_, Some(live), _) => {
                variant.map(|other| format!("{live:?} and {other:?} were both read as alive"))
            }
            _ => None,
        };
        (alphabet, doubt)
    }

    fn of_two(second: (char, Ink), first: (char, Ink)) -> (Alphabet, Option<String>) {
        if first.1 == second.1 {
            // Equally dark symbols cannot be told apart. Leave out the second, so that the parser
            // reports an error at its position.
            return Alphabet::infer(&[first.0]);
        }
        let ((dead, dead_ink), (live, live_ink)) = if first.1 < second.1 {
            (first, second)
        } else {
            (second, first)
        };
        let alphabet = Alphabet {
            dead: Some(dead),
            live: Some(live),
            is_named: false,
        };
        let is_doubted = dead_ink == Ink::Dark && is_plaintext(dead) || live_ink == Ink::Light;
        (alphabet, is_doubted.then(|| taken_as(dead, live)))
    }

    /// Whether the cells are numbers, in which case all rows must have the same length.
    pub fn is_numeric(self) -> bool {
        self.dead == Some('0')
    }

    /// Whether `symbol` is alive, or `None` if it cannot be in this alphabet.
    #[inline]
    pub fn read(&mut self, symbol: char) -> Option<bool> {
        let is_alive = self.live == Some(symbol);
        if is_alive | (self.dead == Some(symbol)) {
            return Some(is_alive);
        }
        self.learn(symbol)
    }

    /// Accepts a variant of a known symbol, or adopts `symbol` for a state that has no symbol yet.
    fn learn(&mut self, symbol: char) -> Option<bool> {
        if self.is_named {
            return (*self.dead.get_or_insert(symbol) == symbol).then_some(false);
        }
        for (known, is_alive) in [(self.dead, false), (self.live, true)] {
            if known.is_some_and(|known| are_alike(known, symbol)) {
                return Some(is_alive);
            }
        }
        let is_alive = ink(symbol).filter(|_| symbol != BLANK)? >= Ink::Dark;
        let place = if is_alive {
            &mut self.live
        } else {
            &mut self.dead
        };
        place.is_none().then(|| {
            *place = Some(symbol);
            is_alive
        })
    }

    /// The error for `part`, a character or a field that is not in this alphabet.
    #[cold]
    pub fn refuse(self, line: Line<'_>, part: &str) -> Error {
        let is_number = part.starts_with(|c: char| c.is_ascii_digit());
        let (dead, live) = match (self.dead, self.live) {
            (_, Some(NAMED_FIELD)) => {
                return line.error(
                    part,
                    "expected the live symbol as a whole value, or the one symbol of dead cells",
                );
            }
            (None, None) if !is_number => ('.', 'O'),
            (None | Some('0'), None | Some('1')) => {
                let value: String = part.chars().take(30).collect();
                let cause = format!("the value {value:?} is neither 0 nor 1");
                return line.locate(part, Error::new(ErrorKind::InvalidArray, cause));
            }
            (dead, live) => (dead.unwrap_or('.'), live.unwrap_or('O')),
        };
        let expected = format!("a row of {dead:?} for dead cells and {live:?} for live ones");
        match part.chars().nth(1) {
            None => line.unexpected(part, &expected),
            Some(_) => line.error(part, format!("this is not one cell; expected {expected}")),
        }
    }
}

fn taken_as(dead: char, live: char) -> String {
    format!("{live:?} was read as alive and {dead:?} as dead; name the live symbol to change that")
}
