//! `--part K/N`: one job's share of a search that is split among several.

use std::ops::Range;
use std::str::FromStr;

use crate::shared::count;

/// One of `count` consecutive ranges, whose lengths differ by at most one. `number` counts from 1.
#[derive(Clone, Copy)]
pub struct Part {
    number: u64,
    count: u64,
}

impl Part {
    pub const WHOLE: Part = Part {
        number: 1,
        count: 1,
    };

    pub fn of(self, seeds: Range<u64>) -> Range<u64> {
        let length = u128::from(seeds.end - seeds.start);
        let end_of = |number: u64| {
            seeds.start + (length * u128::from(number) / u128::from(self.count)) as u64
        };
        end_of(self.number - 1)..end_of(self.number)
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Part, String> {
        let expected = "expected K/N with K from 1 to N, such as 3/100";
        let (number, count) = text.split_once('/').ok_or(expected)?;
        match (count::parse(number)?, count::parse(count)?) {
            (number @ 1.., count) if number <= count => Ok(Part { number, count }),
            _ => Err(expected.into()),
        }
    }
}
