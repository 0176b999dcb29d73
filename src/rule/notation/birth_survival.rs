//! B/S notation, such as `B3/S23`: counts of neighbours, with optional Hensel letters or the suffix
//! `H` or `V`.

use super::cursor::Cursor;
use super::names;
use crate::Result;
use crate::rule::neighbourhood::Shape;
use crate::rule::{Neighbourhood, Table, Transition, hensel};

/// Which arrangements of one count of neighbours a rule includes. Sets of letters are bit masks,
/// with `a` in bit 0.
#[derive(Clone, Copy, Default, PartialEq)]
enum Term {
    #[default]
    Absent,
    All,
    Only(u32),
    Except(u32),
}

/// The part of a rule after `B` or after `S`, with a term for each count.
type Half = [Term; 9];

fn bit(letter: char) -> u32 {
    1 << (letter as u8 - b'a')
}

impl Term {
    fn covers(self, around: Neighbourhood) -> bool {
        let among = |letters| {
            Transition::around(around)
                .letter()
                .is_some_and(|l| letters & bit(l) != 0)
        };
        match self {
            Term::Absent => false,
            Term::All => true,
            Term::Only(letters) => among(letters),
            Term::Except(letters) => !among(letters),
        }
    }

    /// Combines two terms for the same count, or gives `None` if the combination is ambiguous.
    fn merge(self, later: Term) -> Option<Term> {
        match (self, later) {
            (Term::Absent, _) | (Term::All, Term::All) => Some(later),
            (Term::Only(a), Term::Only(b)) => Some(Term::Only(a | b)),
            (Term::Except(a), Term::Except(b)) => Some(Term::Except(a | b)),
            _ => None,
        }
    }
}

pub(super) fn parse(cursor: &mut Cursor) -> Result<(Table, Shape)> {
    let start = *cursor;
    let shape = shape_ahead(start);
    let first_label = label(cursor);
    let first = half(cursor, shape)?;
    let separated = cursor.eat_separator("/") || cursor.eat_separator("_");
    let second_start = *cursor;
    let second_label = label(cursor);
    let second = match separated || second_label.is_some() {
        true => half(cursor, shape)?,
        false => Half::default(),
    };
    let (birth, survival) = match (first_label, second_label) {
        (None, None) if !separated => return Err(start.invalid("expected a form such as B3/S23")),
        (Some(a), Some(b)) if a == b => return Err(second_start.invalid(&format!("a second {b}"))),
        (Some('B'), _) | (_, Some('S')) => (first, second),
        _ => (second, first),
    };
    cursor.eat(shape.suffix());
    check_no_state_count(*cursor)?;

    let table = Table::from_fn(|around| {
        let half = if around.centre_is_alive() {
            survival
        } else {
            birth
        };
        half[shape.view(around).count() as usize].covers(around)
    });
    Ok((table, shape))
}

/// Looks ahead for the suffix `H` or `V`, which decides the counts and letters that are allowed
/// before it.
fn shape_ahead(mut cursor: Cursor) -> Shape {
    cursor.take_while(|c| !matches!(c, 'H' | 'h' | 'V' | 'v'));
    if cursor.sees("V") {
        Shape::VonNeumann
    } else if cursor.sees("H") {
        Shape::Hexagonal
    } else {
        Shape::Moore
    }
}

fn label(cursor: &mut Cursor) -> Option<char> {
    cursor.next_if(|c| Some(c.to_ascii_uppercase()).filter(|c| matches!(c, 'B' | 'S')))
}

fn half(cursor: &mut Cursor, shape: Shape) -> Result<Half> {
    let mut half = Half::default();
    loop {
        let start = *cursor;
        let Some(count) = cursor.next_if(|c| c.to_digit(10)) else {
            return Ok(half);
        };
        if count > shape.neighbours() {
            let max = shape.neighbours();
            return Err(start.invalid(&format!("a cell has {max} neighbours, not {count}")));
        }
        let merged = half[count as usize].merge(term(cursor, count, shape)?);
        let twice = || start.invalid(&format!("the count {count} is given in two ways"));
        half[count as usize] = merged.ok_or_else(twice)?;
    }
}

/// Reads what follows the digit `count`.
fn term(cursor: &mut Cursor, count: u32, shape: Shape) -> Result<Term> {
    if shape != Shape::Moore {
        let lettered = cursor.next_if(|c| {
            (hensel::is_letter(c) || matches!(c, '-' | 'o' | 'm' | 'p')).then_some(())
        });
        let family = "a hexagonal or von Neumann rule with letters; write it as a MAP rule";
        return lettered.map_or(Ok(Term::All), |()| Err(cursor.unsupported(family)));
    }
    let inverted = cursor.eat("-");
    let mut letters = 0;
    loop {
        let start = *cursor;
        match cursor.next_if(|c| Some(c.to_ascii_lowercase()).filter(|&c| hensel::is_letter(c))) {
            Some(letter) if hensel::letters(count).any(|(known, _)| known == letter) => {
                letters |= bit(letter);
            }
            Some(letter) => return Err(start.invalid(&format!("{count} has no letter {letter}"))),
            None if letters == 0 => return Ok(Term::All),
            None if inverted => return Ok(Term::Except(letters)),
            None => return Ok(Term::Only(letters)),
        }
    }
}

/// Fails if a number of states follows, as in the Generations rules `345/2/4`, `B2/S/C3` and
/// `B2/S/G3`.
fn check_no_state_count(mut cursor: Cursor) -> Result<()> {
    let separated = cursor.eat_separator("/") || cursor.eat_separator("_");
    let labelled = cursor.eat("C") || cursor.eat("G");
    if (separated || labelled) && !cursor.digits().is_empty() {
        return Err(cursor.unsupported(names::GENERATIONS));
    }
    Ok(())
}

/// Whether printing the table for `shape` loses nothing.
pub(super) fn can_express(table: &Table, shape: Shape) -> bool {
    match shape {
        Shape::Moore => table.is_isotropic(),
        _ => parse(&mut Cursor::new(&print(table, shape))).is_ok_and(|(read, _)| read == *table),
    }
}

pub(super) fn print(table: &Table, shape: Shape) -> String {
    let half = |centre: u16| -> String {
        let lives = |ring: Neighbourhood| table.lives(Neighbourhood(ring.0 | centre));
        let mut terms = String::new();
        for count in 0..shape.neighbours() + 1 {
            terms += &print_term(count, shape, lives);
        }
        terms
    };
    let (birth, survival) = (half(0), half(Neighbourhood::bit(0, 0)));
    format!("B{birth}/S{survival}{}", shape.suffix())
}

/// The shortest spelling of the term for `count`. In a tie, the spelling without a minus sign wins.
fn print_term(count: u32, shape: Shape, lives: impl Fn(Neighbourhood) -> bool) -> String {
    let (mut any_lives, mut all_live) = (false, true);
    for ring in shape.views() {
        if !ring.centre_is_alive() && ring.count() == count {
            any_lives |= lives(ring);
            all_live &= lives(ring);
        }
    }
    if all_live {
        return format!("{count}");
    }
    if !any_lives {
        return String::new();
    }
    let (mut present, mut absent) = (String::new(), String::new());
    for (letter, ring) in hensel::letters(count) {
        let letters = if lives(ring) {
            &mut present
        } else {
            &mut absent
        };
        letters.push(letter);
    }
    if absent.len() + 1 < present.len() {
        format!("{count}-{absent}")
    } else {
        format!("{count}{present}")
    }
}
