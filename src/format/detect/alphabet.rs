//! Decides which of a raster's two symbols means alive: the one that looks darker in print.

use crate::format::io::text::{Line, is_comment, is_separator, unquote, unquoted};
use crate::{Error, ErrorKind, Result};

/// The symbol of a space, and of an empty field.
pub const BLANK: char = ' ';

/// The symbol of a field such as `255` that the caller named as the live one. It is a noncharacter,
/// so no text has it.
const NAMED_FIELD: char = '\u{fdd0}';

/// How dark a symbol looks, from lightest to darkest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    /// Always dead.
    Faint,
    /// Dead, unless the other symbol is `Faint`.
    Light,
    /// Alive, unless the other symbol is `Solid`.
    Dark,
    /// Always alive.
    Solid,
}

pub fn ink(symbol: char) -> Option<Ink> {
    let inks = [
        (" .-_b·∙⋅░", Ink::Faint),
        ("0FfNnDd□○◯◻◽▫☐⬜⚪", Ink::Light),
        ("Oo⬛⚫", Ink::Dark),
        ("1*#Xx@+ATtYyL■█●•▓▣◆▪◼◾🟩🟥🟦🟨", Ink::Solid),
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

pub fn is_visible(character: char) -> bool {
    !character.is_whitespace() && !is_variation_selector(character)
}

/// Whether two symbols are variants that mean the same state.
fn are_alike(one: char, other: char) -> bool {
    one.eq_ignore_ascii_case(&other)
        || is_plaintext(one) && is_plaintext(other)
        || one == BLANK && matches!(other, '\u{a0}' | '\u{3000}')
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
    } else if let (Some('0' | '1'), '.' | ',' | 'e' | 'E') | (Some('-'), '0') = (first, second) {
        let number: f64 = word.replace(',', ".").parse().ok()?;
        (number == 0.0)
            .then_some('0')
            .or((number == 1.0).then_some('1'))
    } else {
        None
    }
}

/// Whether `field` stands for a symbol that is known to be dead or alive.
pub fn is_cell(field: &str) -> bool {
    state(field).is_some()
}

/// Whether the value of a state means alive, or `None` if it means neither state.
pub fn state(field: &str) -> Option<bool> {
    Some(ink(symbol_of(field)?)? >= Ink::Dark)
}

/// As [`state`], for a `field` of `line` that must be one.
pub fn read_state(line: Line, field: &str) -> Result<bool> {
    let cause = || format!("the state \"{field:.30}\" is neither 0 nor 1");
    state(field).ok_or_else(|| line.error(field, cause()))
}

/// Whether `character` may stand between cells or around them.
pub fn is_gap(character: char) -> bool {
    is_separator(character) || "|\"'[]{}()".contains(character)
}

/// Whether `text` has nothing but known symbols, or words for them, and separators.
pub fn is_symbols(text: &str) -> bool {
    let is_symbol = |c| ink(c).is_some() || is_variation_selector(c);
    (text.split(is_gap)).all(|word| is_cell(word) || word.chars().all(is_symbol))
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

/// The live symbol, if the caller named it.
#[derive(Clone, Copy, Default)]
pub struct LiveSymbol<'a> {
    pub symbol: Option<char>,
    /// Whether each cell is two characters wide.
    pub is_wide: bool,
    /// The field that `symbol` stands for, if it is [`NAMED_FIELD`].
    field: Option<&'a str>,
}

impl<'a> LiveSymbol<'a> {
    /// Checks the caller's `text`. `head` shows whether one such as `11` is a field or a wide cell.
    pub fn of(text: Option<&'a str>, head: &str) -> Result<LiveSymbol<'a>> {
        let Some(text) = text else {
            return Ok(LiveSymbol::default());
        };
        let characters = Vec::from_iter(text.chars().filter(|&c| !is_variation_selector(c)));
        // These end rows, start comments, separate cells or mark pasted text.
        let is_reserved = |c| is_gap(c) || "$!/>`│║".contains(c);
        let is_field_beside_others = |first: char| {
            head.lines().any(|line| {
                let mut fields = line.split(is_gap).filter(|field| !field.is_empty());
                !is_comment(line.trim_start())
                    && fields.clone().any(|field| field == text)
                    && fields.any(|field| !field.contains(first))
            })
        };
        let (symbol, is_wide) = match characters[..] {
            ['[', ']'] => ('[', true),
            [first, ' '] if !is_reserved(first) => (first, true),
            _ if characters.is_empty() || text.contains(is_reserved) => {
                let rule =
                    "it must be visible, and have no separator, quote, bracket or any of $ ! / > `";
                let cause = format!("{text:?} cannot be the live symbol: {rule}");
                return Err(Error::new(ErrorKind::InvalidArgument, cause));
            }
            [first, second] if first == second && !is_field_beside_others(first) => (first, true),
            _ => (symbol_of(text).unwrap_or(NAMED_FIELD), false),
        };
        Ok(LiveSymbol {
            symbol: Some(symbol),
            is_wide,
            field: (symbol == NAMED_FIELD).then_some(text),
        })
    }

    /// As [`symbol_of`], but also knows the named field.
    #[inline]
    pub fn symbol_of(self, field: &str) -> Option<char> {
        match self.field {
            Some(named) if named == unquote(field) => Some(NAMED_FIELD),
            _ => symbol_of(field),
        }
    }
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
    pub const PLAINTEXT: Alphabet = Alphabet::new('.', 'O');
    pub const DIGITS: Alphabet = Alphabet::new('0', '1');

    const fn new(dead: char, live: char) -> Alphabet {
        Alphabet {
            dead: Some(dead),
            live: Some(live),
            is_named: false,
        }
    }

    /// An alphabet that is a guess, and the text of its warning.
    fn guess(dead: char, live: char) -> (Alphabet, Option<String>) {
        let doubt = format!(
            "{live:?} was read as alive and {dead:?} as dead; name the live symbol to change that"
        );
        (Alphabet::new(dead, live), Some(doubt))
    }

    /// The alphabet of a raster that starts with `symbols`, and the text of a warning if it is
    /// uncertain. `live` is the symbol that the caller named. Otherwise the darker of the first two
    /// known symbols is alive.
    pub fn of(symbols: &[char], live: Option<char>) -> (Alphabet, Option<String>) {
        let mut alphabet = Alphabet::default();
        if live.is_some() {
            alphabet.dead = symbols.iter().copied().find(|&symbol| Some(symbol) != live);
            (alphabet.live, alphabet.is_named) = (live, true);
            return (alphabet, None);
        }
        let Some(first) = symbols.iter().copied().find(|&c| ink(c).is_some()) else {
            return (alphabet, None);
        };
        *alphabet.slot_of(first) = Some(first);
        let (mut unknown, mut variant) = (Vec::new(), None);
        for &symbol in symbols.iter().filter(|&&symbol| symbol != first) {
            if are_alike(first, symbol) {
                variant = Some(symbol);
            } else if ink(symbol) == ink(first) {
                // Equally dark symbols cannot be told apart, so the parser is left to refuse the second.
                return (alphabet, None);
            } else if ink(symbol).is_some() {
                return Alphabet::of_two(first, symbol, symbols);
            } else if unknown.len() < 2 && !unknown.contains(&symbol) {
                unknown.push(symbol);
            }
        }
        let may_be_cell = |c: char| c.is_alphabetic() || "%&=^".contains(c) || c > '\u{2000}';
        let both = |other| format!("{first:?} and {other:?} were both read as alive");
        let is_commonest = |c| 2 * symbols.iter().filter(|&&s| s == c).count() > symbols.len();
        match unknown[..] {
            [dead] if is_inked(first) && may_be_cell(dead) && is_commonest(dead) => {
                Alphabet::guess(dead, first)
            }
            _ if is_inked(first) => (alphabet, variant.map(both)),
            [live] if may_be_cell(live) => Alphabet::guess(first, live),
            _ => (alphabet, None),
        }
    }

    fn of_two(one: char, other: char, symbols: &[char]) -> (Alphabet, Option<String>) {
        let count = |colour| symbols.iter().filter(|&&symbol| symbol == colour).count();
        match (one, other) {
            _ if ink(one) > ink(other) => Alphabet::of_two(other, one, symbols),
            // Either of these may be alive. Patterns are sparse, so black is dead if it fills two thirds.
            ('⬜' | '⚪', '⬛' | '⚫') if count(other) >= 2 * count(one) => {
                Alphabet::guess(other, one)
            }
            ('⬜' | '⚪', '⬛' | '⚫') | ('O' | 'o', _) => Alphabet::guess(one, other),
            _ if !is_inked(other) => Alphabet::guess(one, other),
            _ => (Alphabet::new(one, other), None),
        }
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

    /// As [`Alphabet::read`], for the `symbol` that `field` stands for, if it has one.
    #[inline]
    pub fn read_field(&mut self, symbol: Option<char>, line: Line, field: &str) -> Result<bool> {
        (symbol.and_then(|symbol| self.read(symbol))).ok_or_else(|| self.refuse(line, field))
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
        ink(symbol).filter(|_| symbol != BLANK)?;
        (*self.slot_of(symbol).get_or_insert(symbol) == symbol).then(|| is_inked(symbol))
    }

    /// The state that `symbol` means if it is the only one.
    fn slot_of(&mut self, symbol: char) -> &mut Option<char> {
        match is_inked(symbol) {
            true => &mut self.live,
            false => &mut self.dead,
        }
    }

    /// The error for `part`, a character or a field that is not in this alphabet.
    #[cold]
    fn refuse(self, line: Line<'_>, part: &str) -> Error {
        let is_number = part.starts_with(|c: char| c.is_ascii_digit());
        // If the first rows lack one of the two symbols, `part` may be meant for it.
        let hint = match self.dead.and(self.live) {
            None if !self.is_named => "; for other symbols, name the live one",
            _ => "",
        };
        let (dead, live) = match (self.dead, self.live) {
            (_, Some(NAMED_FIELD)) => {
                let cause =
                    "expected the live symbol as a whole value, or the one symbol of dead cells";
                return line.error(part, cause);
            }
            (None, None) if !is_number => ('.', 'O'),
            (None | Some('0'), None | Some('1')) => {
                let value: String = part.chars().take(30).collect();
                let mut cause = format!("the value {value:?} is neither 0 nor 1{hint}");
                if is_number && value.parse::<u64>().is_ok() && line.text.contains(is_separator) {
                    cause += "; if these are coordinates, give one pair to a row, or headings such as x,y,state";
                }
                return line.locate(part, Error::new(ErrorKind::InvalidArray, cause));
            }
            (dead, live) => (dead.unwrap_or('.'), live.unwrap_or('O')),
        };
        let expected = format!("a row of {dead:?} for dead cells and {live:?} for live ones{hint}");
        match part.chars().nth(1) {
            None => line.unexpected(part, &expected),
            Some(_) => line.error(part, format!("this is not one cell; expected {expected}")),
        }
    }
}
