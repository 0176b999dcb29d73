//! Rules as text.

use std::fmt;
use std::str::FromStr;

use super::{Counts, Rule, Table, Topology};
use crate::{Error, ErrorKind, Result};

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rule> {
        let digits = |half: &str, letter| {
            let mut digits = half.strip_prefix(letter)?.chars();
            digits.try_fold(0, |set, digit| Some(set | 1 << digit.to_digit(9)?))
        };
        let upper = text.to_ascii_uppercase();
        let counts = upper.split_once('/').and_then(|(birth, survival)| {
            Some(Counts {
                birth: digits(birth, 'B')?,
                survival: digits(survival, 'S')?,
            })
        });
        match counts {
            Some(counts) if counts.birth & 1 == 0 => Ok(Rule {
                table: Table::from_counts(counts),
                topology: Topology::Infinite,
            }),
            _ => Err(Error::new(ErrorKind::Parse, format!("unknown rule {text}"))),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.table.counts().ok_or(fmt::Error)?;
        let digits = |set: u16| {
            (0..9)
                .filter(|n| set >> n & 1 != 0)
                .map(|n| n.to_string())
                .collect::<String>()
        };
        write!(f, "B{}/S{}", digits(counts.birth), digits(counts.survival))
    }
}
