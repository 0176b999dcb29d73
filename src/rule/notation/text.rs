//! A whole rule as text: its transitions, its states and its grid.

use std::fmt;
use std::str::FromStr;

use super::cursor::Cursor;
use super::states::States;
use super::{birth_survival, grid, map, names};
use crate::rule::definition::Notation;
use crate::rule::neighbourhood::Shape;
use crate::rule::{Neighbourhood, Table, Topology};
use crate::{Error, Result, Rule};

impl Rule {
    /// Reads a rule, and the states that its name allows. Errors are placed on line 1 of `text`.
    pub(crate) fn parse_with_states(text: &str) -> Result<(Rule, States)> {
        let mut cursor = Cursor::new(text);
        let name = cursor
            .rest()
            .split(':')
            .next()
            .unwrap_or_default()
            .trim_end();
        let (stem, states) = match map::is_complete(name) {
            true => (name, States::Two),
            false => States::split_off(name),
        };
        let mut stem = cursor.take(name.len()).take(stem.len());
        // This is Golly's name for LifeInvestigator.
        if name.eq_ignore_ascii_case("StateInvestigator") {
            stem = Cursor::new("Life");
        }
        let (table, notation) = transitions(stem, states)?;
        let topology = if cursor.eat_separator(":") {
            grid::parse(&mut cursor)?
        } else {
            Topology::Infinite
        };
        cursor.finish()?;
        if has_b0(&table) {
            return Err(b0_error(cursor));
        }
        Ok((
            Rule {
                table,
                topology,
                notation,
            },
            states,
        ))
    }

    /// Golly's name for this rule with the states of a history, such as `LifeHistory:T8,8`.
    pub(crate) fn name_with_history(&self) -> String {
        let stem = match self.notation {
            _ if self.table == Rule::LIFE.table => "Life".into(),
            notation => notation.print(&self.table, States::History),
        };
        stem + "History" + &grid::print(self.topology)
    }

    /// The rule of `table` on a grid, in the shortest notation. Refuses B0.
    pub(crate) fn from_table(table: Table, topology: Topology) -> Result<Rule> {
        let rule = Rule {
            table,
            topology,
            notation: Notation::Shortest,
        };
        if has_b0(&table) {
            return Err(b0_error(Cursor::new(&rule.to_string())));
        }
        Ok(rule)
    }

    /// An equal rule that prints in the shortest notation that holds it.
    ///
    /// A rule that was read from text otherwise keeps its notation, as in Golly.
    ///
    /// ```
    /// use sparse_life::Rule;
    ///
    /// let rule: Rule = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDo\
    ///                   gIAAgACAAIAAAAAAAA:T8,8".parse()?;
    /// assert_eq!(rule.simplified().to_string(), "B3/S23:T8,8");
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    #[must_use]
    pub fn simplified(&self) -> Rule {
        Rule {
            notation: Notation::Shortest,
            ..*self
        }
    }
}

/// Reads the transitions: everything before the state suffix, such as `History`, and the grid.
fn transitions(mut cursor: Cursor, states: States) -> Result<(Table, Notation)> {
    if let Some(rule) = names::look_up(cursor.rest()) {
        cursor = Cursor::new(rule);
    }
    let read = if cursor.eat("MAP") {
        map::parse(&mut cursor, states).map(|(table, shape)| (table, Notation::Map(shape)))?
    } else {
        names::check_family(&cursor)?;
        let (table, shape) = birth_survival::parse(&mut cursor)?;
        (table, Notation::BirthSurvival(shape))
    };
    cursor.finish().map(|()| read)
}

fn has_b0(table: &Table) -> bool {
    table.lives(Neighbourhood::default())
}

fn b0_error(text: Cursor) -> Error {
    text.unsupported("a B0 rule, which fills empty space with live cells")
}

impl Notation {
    fn print(self, table: &Table, states: States) -> String {
        match self {
            Notation::BirthSurvival(shape) => birth_survival::print(table, shape),
            Notation::Map(shape) => map::print(table, shape, states),
            Notation::Shortest => print_shortest(table, states),
        }
    }
}

/// The text that gives `table` exactly and in the fewest characters. B/S wins a tie with `MAP`.
fn print_shortest(table: &Table, states: States) -> String {
    let (mut texts, mut maps) = (Vec::new(), Vec::new());
    for &shape in &Shape::ALL {
        if map::can_express(table, shape) {
            maps.push(map::print(table, shape, states));
            if birth_survival::can_express(table, shape) {
                texts.push(birth_survival::print(table, shape));
            }
        }
    }
    (texts.into_iter().chain(maps).min_by_key(String::len)).unwrap_or_default()
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rule> {
        Rule::parse_with_states(text).map(|(rule, _)| rule)
    }
}

/// Prints the rule as Golly does.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&(self.notation.print(&self.table, States::Two) + &grid::print(self.topology)))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
