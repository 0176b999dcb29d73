//! `serde` for rules, rectangles, boards and simulations. The layouts are fixed, so that saved
//! data stays readable.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::format::{Format, Loaded, ReadOptions, WriteOptions};
use crate::{Board, Cell, Rect, Rule, Simulation};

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

#[derive(Serialize, Deserialize)]
#[serde(rename = "Simulation", expecting = "a simulation", deny_unknown_fields)]
struct SimulationLayout {
    /// It comes first, so that a later layout is refused for its version and not for its fields.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    macrocell: String,
}

const SIMULATION_VERSION: u32 = 1;

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        SIMULATION_VERSION => Ok(SIMULATION_VERSION),
        version => Err(de::Error::custom(format_args!(
            "this simulation's layout has version {version}, but only {SIMULATION_VERSION} is known"
        ))),
    }
}

/// A simulation is `{"version": 1, "macrocell": "[M2] ..."}`. The text is that of a `.mc` file, which
/// holds the rule, the generation and any number of cells. The engine, the limits and the threads
/// are not saved, since they suit a machine and never change the cells.
///
/// A live cell outside a bounded rule's grid is an error, since it could not be read back.
///
/// ```
/// use sparse_life::{Simulation, patterns};
///
/// let gun = Simulation::from(patterns::get("gosper-glider-gun")?).advanced(1 << 40)?;
/// let saved = serde_json::to_string(&gun)?;
/// let loaded: Simulation = serde_json::from_str(&saved)?;
/// assert_eq!((loaded.population(), loaded.generation()), (183_251_938_004, 1 << 40));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Serialize for Simulation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let options = WriteOptions::new().with_format(Format::Macrocell);
        SimulationLayout {
            version: SIMULATION_VERSION,
            macrocell: options.to_text(self).map_err(ser::Error::custom)?,
        }
        .serialize(serializer)
    }
}

/// Reads under the default [`Limits`](crate::Limits), and gives the default settings. Refuses a text
/// that a file would get a warning for.
impl<'de> Deserialize<'de> for Simulation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Simulation, D::Error> {
        let layout = SimulationLayout::deserialize(deserializer)?;
        let options = ReadOptions::new()
            .with_format(Format::Macrocell)
            .with_strict(true);
        (options.parse(&layout.macrocell))
            .map(Loaded::into_pattern)
            .map_err(|error| de::Error::custom(format_args!("in the macrocell text, {error}")))
    }
}
