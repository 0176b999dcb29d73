//! What files are read into and written from, and the short forms of doing so.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use super::cell_log::Piece;
use super::contents::Contents;
use super::{Loaded, ReadOptions, WriteOptions};
use crate::engine::Tree;
use crate::geometry::Run;
use crate::simulation::Loader;
use crate::{Board, Error, ErrorKind, Limits, Rect, Result, Rule, Simulation};

/// What a file can be read into and written from: a [`Board`] or a [`Simulation`].
#[expect(private_bounds, reason = "this seals the trait, and hides its methods")]
pub trait Pattern: Storage {}

impl Pattern for Board {}
impl Pattern for Simulation {}

pub(super) trait Storage: Sized {
    fn build(contents: &mut Contents) -> Result<Self>;
    fn limits(&self) -> Limits {
        Limits::default()
    }
    fn rule(&self) -> Rule;
    fn generation(&self) -> u64;
    fn population(&self) -> u128;
    fn bounds(&self) -> Option<Rect>;
    /// The longest runs of live cells, in row order.
    fn runs(&self) -> impl Iterator<Item = Run>;
    fn to_tree(&self) -> Result<Cow<'_, Tree>>;
}

impl Storage for Board {
    fn build(contents: &mut Contents) -> Result<Board> {
        if contents.tree.is_some() {
            return Simulation::build(contents)?.to_board();
        }
        let mut board = Board::new();
        let count = contents.cells.count();
        if !usize::try_from(count).is_ok_and(|count| board.try_reserve(count)) {
            let cause = format!("there is not enough memory for a Board of {count} live cells");
            return Err(Error::new(ErrorKind::OutOfMemory, cause));
        }
        for piece in contents.cells.pieces() {
            piece.for_each_cell(|cell| _ = board.insert(cell));
        }
        if (board.population() as u128) < count {
            // This gives back the room that repeated cells did not need.
            board.retain(|_| true);
        }
        board.set_rule(contents.rule())?;
        board.set_generation(contents.generation);
        Ok(board)
    }

    fn rule(&self) -> Rule {
        self.rule()
    }

    fn generation(&self) -> u64 {
        self.generation()
    }

    fn population(&self) -> u128 {
        self.population() as u128
    }

    fn bounds(&self) -> Option<Rect> {
        self.bounds()
    }

    fn runs(&self) -> impl Iterator<Item = Run> {
        Run::join(self.iter_sorted())
    }

    fn to_tree(&self) -> Result<Cow<'_, Tree>> {
        let simulation = Simulation::from(self.clone());
        Ok(Cow::Owned(simulation.to_tree()?.into_owned()))
    }
}

impl Storage for Simulation {
    fn build(contents: &mut Contents) -> Result<Simulation> {
        let mut simulation = match contents.tree.take() {
            Some(tree) => Simulation::from_tree(tree, contents.limits),
            None => {
                let mut loader = Loader::new(contents.limits);
                contents.cells.pieces().try_for_each(|piece| match piece {
                    Piece::Bits(left, bits) => loader.add_bits(left, bits),
                    Piece::Run(run) => loader.add(run),
                })?;
                loader.finish()?
            }
        };
        simulation.set_rule(contents.rule())?;
        simulation.set_generation(contents.generation);
        Ok(simulation)
    }

    fn limits(&self) -> Limits {
        self.limits()
    }

    fn rule(&self) -> Rule {
        self.rule()
    }

    fn generation(&self) -> u64 {
        self.generation()
    }

    fn population(&self) -> u128 {
        self.population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.bounds()
    }

    fn runs(&self) -> impl Iterator<Item = Run> {
        self.runs()
    }

    fn to_tree(&self) -> Result<Cow<'_, Tree>> {
        self.to_tree()
    }
}

impl Board {
    /// Reads the cells, rule and generation of a file in any [`Format`](super::Format), gzipped or not.
    ///
    /// A file that is doubtful but readable, such as RLE that looks cut short, gives the cells that it has.
    ///
    /// # Errors
    /// As [`ReadOptions::load`], which also gives the file's comments and any warnings.
    pub fn load(path: impl AsRef<Path>) -> Result<Board> {
        ReadOptions::new().load(path).map(Loaded::into_pattern)
    }

    /// Writes a file, whole or not at all, in the format of its ending: `.rle`, `.cells`, `.lif` or
    /// `.mc`, perhaps with `.gz`. Only `.rle` and `.mc` hold the rule and the generation.
    ///
    /// # Errors
    /// As [`WriteOptions::save`], which also takes comments and warns of what a format loses.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        WriteOptions::new().save(self, path).map(drop)
    }

    /// The cells, their position, the rule and the generation as RLE, which `parse` reads back.
    ///
    /// # Errors
    /// As [`WriteOptions::to_text`].
    pub fn to_rle(&self) -> Result<String> {
        WriteOptions::new().to_text(self)
    }
}

impl Simulation {
    /// As [`Board::load`], but the cells never pass through a set, so there may be far more.
    ///
    /// # Errors
    /// As [`ReadOptions::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Simulation> {
        ReadOptions::new().load(path).map(Loaded::into_pattern)
    }

    /// As [`Board::save`], under this simulation's limits. A `.mc` file holds any number of cells,
    /// and loading it continues the run exactly.
    ///
    /// # Errors
    /// As [`WriteOptions::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        WriteOptions::new().save(self, path).map(drop)
    }

    /// As [`Board::to_rle`].
    ///
    /// # Errors
    /// As [`WriteOptions::to_text`].
    pub fn to_rle(&self) -> Result<String> {
        WriteOptions::new().to_text(self)
    }
}

/// Reads the text of a pattern in any [`Format`](super::Format).
///
/// ```
/// use sparse_life::Board;
///
/// assert_eq!("bo$2bo$3o!".parse::<Board>()?, ".O.\n..O\nOOO".parse()?);
/// # Ok::<(), sparse_life::Error>(())
/// ```
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        ReadOptions::new().parse(text).map(Loaded::into_pattern)
    }
}

/// Reads the text of a pattern in any [`Format`](super::Format).
impl FromStr for Simulation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Simulation> {
        ReadOptions::new().parse(text).map(Loaded::into_pattern)
    }
}
