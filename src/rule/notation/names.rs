//! Recognising rules by name: well-known rules, and the families that are not supported, so that an
//! error can say which family a rule belongs to.

use super::cursor::Cursor;
use crate::Result;

/// Each rule with its names, in the form that [`plain`] produces.
const NAMES: [(&str, &[&str]); 36] = [
    (
        "B3/S23",
        &[
            "life",
            "conway",
            "conwayslife",
            "gameoflife",
            "conwaysgameoflife",
        ],
    ),
    ("B3/S23H", &["lifeh"]),
    ("B3/S23V", &["lifev"]),
    ("B36/S125", &["2x2"]),
    ("B34/S34", &["34life"]),
    ("B357/S1358", &["amoeba"]),
    ("B4678/S35678", &["anneal"]),
    ("B345/S4567", &["assimilation"]),
    ("B378/S235678", &["coagulations"]),
    ("B3/S45678", &["coral"]),
    ("B3678/S34678", &["day&night", "dayandnight", "daynight"]),
    ("B35678/S5678", &["diamoeba"]),
    ("B3/S023", &["dotlife"]),
    ("B37/S23", &["drylife"]),
    ("B3/S238", &["eightlife"]),
    ("B3/S12", &["flock"]),
    ("B1357/S02468", &["fredkin"]),
    ("B1/S1", &["gnarl"]),
    ("B36/S23", &["highlife"]),
    ("B38/S238", &["honeylife"]),
    ("B2-a/S12", &["justfriends"]),
    ("B3/S012345678", &["lifewithoutdeath", "flakes"]),
    ("B2/S0", &["livefreeordie"]),
    ("B345/S5", &["longlife"]),
    ("B368/S238", &["lowdeath"]),
    ("B3/S12345", &["maze"]),
    ("B3/S1234", &["mazectric"]),
    ("B368/S245", &["morley", "move"]),
    ("B38/S23", &["pedestrianlife"]),
    ("B357/S238", &["pseudolife"]),
    ("B1357/S1357", &["replicator"]),
    ("B2/S", &["seeds"]),
    ("B234/S", &["serviettes", "persianrug"]),
    ("B3678/S235678", &["stains"]),
    ("B3/S2-i34q", &["tlife"]),
    ("B45678/S2345", &["walledcities"]),
];

/// The births and survivals of the rule that is called `name`.
pub(super) fn look_up(name: &str) -> Option<&'static str> {
    let name = plain(name);
    for &(rule, names) in &NAMES {
        if names.contains(&name.as_str()) {
            return Some(rule);
        }
    }
    None
}

/// `name` in lower case, without spaces, hyphens, underscores and apostrophes.
fn plain(name: &str) -> String {
    let mut plain = String::new();
    for c in name.chars() {
        if !" -_'’".contains(c) {
            plain.push(c.to_ascii_lowercase());
        }
    }
    plain
}

pub(super) const GENERATIONS: &str = "a Generations rule; only two-state rules are supported";
const LARGER_THAN_LIFE: &str =
    "a Larger than Life rule; only rules on the 3×3 neighbourhood are supported";
const WIDER_RANGE: &str =
    "a rule with a wider range; only rules on the 3×3 neighbourhood are supported";
const ONE_DIMENSIONAL: &str = "a one-dimensional rule; only rules on the plane are supported";
const UNKNOWN_NAME: &str = "an unknown name, perhaps of a rule table; only two-state rules such as \
                     B3/S23 or HighLife are supported";

/// Fails if the form of the text shows that it is in no supported notation. Not for `MAP` rules.
pub(super) fn check_family(cursor: &Cursor) -> Result<()> {
    match family(cursor.rest().trim_end()) {
        Some(family) => Err(cursor.unsupported(family)),
        None => Ok(()),
    }
}

/// A description of the unsupported family that `name` belongs to, if there is one.
fn family(name: &str) -> Option<&'static str> {
    let after_number = |prefix| {
        let mut cursor = Cursor::new(name);
        (cursor.eat(prefix) && !cursor.digits().is_empty()).then_some(cursor)
    };
    let has_after_number =
        |prefix, next| after_number(prefix).is_some_and(|cursor| cursor.sees(next));
    let five_numbers = has_after_number("", ",") && name.split(',').count() == 5;
    if has_after_number("R", ",") || has_after_number("R", "B") || five_numbers {
        Some(LARGER_THAN_LIFE)
    } else if has_after_number("G", "B") || has_after_number("G", "/") {
        Some(GENERATIONS)
    } else if after_number("W").is_some_and(|cursor| cursor.rest().is_empty()) {
        Some(ONE_DIMENSIONAL)
    } else if name.contains("/N") || name.contains("/n") {
        Some(WIDER_RANGE)
    } else {
        is_foreign_name(name).then_some(UNKNOWN_NAME)
    }
}

/// Whether `name` starts with a word that no supported notation starts with.
fn is_foreign_name(name: &str) -> bool {
    let mut cursor = Cursor::new(name);
    let word = cursor.take_while(char::is_alphabetic);
    word.len() > 1 && !word.chars().all(|c| "BSHVbshv".contains(c))
}
