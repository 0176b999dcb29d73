//! `serde` for rules, rectangles and boards. The layouts are fixed, so that saved data stays
//! readable.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{Board, Cell, Rect, Rule};

/// A rule is its canonical text, such as `"B3/S23"`.
impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rule, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rect", expecting = "a rectangle", deny_unknown_fields)]
struct RectLayout {
    min: Cell,
    max: Cell,
}

/// A rectangle is `{"min": [x, y], "max": [x, y]}`.
impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RectLayout {
            min: self.min(),
            max: self.max(),
        }
        .serialize(serializer)
    }
}

/// Refuses a `min` that is right of `max` or below it.
impl<'de> Deserialize<'de> for Rect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rect, D::Error> {
        let RectLayout { min, max } = RectLayout::deserialize(deserializer)?;
        let rect = Rect::new(min, max);
        if rect.min() != min {
            let cause = format!("a rectangle's min {min:?} is past its max {max:?}");
            return Err(de::Error::custom(cause));
        }
        Ok(rect)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Board", expecting = "a board", deny_unknown_fields)]
struct BoardLayout {
    #[serde(default)]
    rule: Rule,
    #[serde(default)]
    generation: u64,
    cells: Vec<Cell>,
}

/// A board is `{"rule": "B3/S23", "generation": 0, "cells": [[x, y], ...]}`, in row order.
///
/// A live cell outside a bounded rule's grid is an error, since it could not be read back.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rule, generation) = (self.rule(), self.generation());
        let cells: Vec<Cell> = self.iter_sorted().collect();
        let inside = rule.topology().check_cells(cells.iter().copied());
        inside.map_err(ser::Error::custom)?;
        BoardLayout {
            rule,
            generation,
            cells,
        }
        .serialize(serializer)
    }
}

/// `rule` and `generation` may be left out. Refuses a live cell outside a bounded rule's grid.
impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Board, D::Error> {
        let layout = BoardLayout::deserialize(deserializer)?;
        let mut board = Board::from_iter(layout.cells);
        board.set_rule(layout.rule).map_err(de::Error::custom)?;
        board.set_generation(layout.generation);
        Ok(board)
    }
}
