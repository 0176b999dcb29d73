//! A whole rule as text: its transitions, its states and its grid.

use std::fmt;
use std::str::FromStr;

use super::cursor::Cursor;
use super::{birth_survival, grid, map, refusals};
use crate::rule::definition::Notation;
use crate::rule::{Neighbourhood, Table, Topology};
use crate::{Error, Result, Rule};

/// The cell states that a pattern file may use under a rule's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum States {
    Two,
    /// `LifeHistory`: states 0 to 6, of which the odd ones are alive.
    History,
    /// `LifeSuper`: states 0 to 25, of which the odd ones are alive.
    Super,
}

impl Rule {
    /// Reads a rule, and the states that its name allows. Errors are placed on line 1 of `text`.
    pub(crate) fn parse_with_states(text: &str) -> Result<(Rule, States)> {
        let mut cursor = Cursor::new(text);
        let (table, notation) = transitions(&mut cursor)?;
        let states = if cursor.eat("History") {
            States::History
        } else if cursor.eat("Super") {
            States::Super
        } else {
            States::Two
        };
        let topology = if cursor.eat_separator(":") {
            grid::parse(&mut cursor)?
        } else {
            Topology::Infinite
        };
        cursor.finish()?;
        if table.lives(Neighbourhood::default()) {
            return Err(cursor.unsupported("a B0 rule, which fills empty space with live cells"));
        }
        let rule = Rule {
            table,
            topology,
            notation,
        };
        Ok((rule, states))
    }
}

fn transitions(cursor: &mut Cursor) -> Result<(Table, Notation)> {
    refusals::check_family(cursor)?;
    if cursor.eat("Life") {
        Ok((Rule::LIFE.table, Rule::LIFE.notation))
    } else if cursor.eat("MAP") {
        map::parse(cursor).map(|(table, shape)| (table, Notation::Map(shape)))
    } else {
        birth_survival::parse(cursor).map(|(table, shape)| (table, Notation::BirthSurvival(shape)))
    }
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
        let transitions = match self.notation {
            Notation::BirthSurvival(shape) => birth_survival::print(&self.table, shape),
            Notation::Map(shape) => map::print(&self.table, shape),
        };
        f.pad(&(transitions + &grid::print(self.topology)))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
