//! `load`, `save` and `parse` on each kind of pattern: reading and writing with default options.

use std::path::Path;
use std::str::FromStr;

use super::read::loaded::Loaded;
use super::read::options::ReadOptions;
use super::write::options::WriteOptions;
use crate::{Board, Error, History, Result, Simulation};

impl Board {
    /// Reads the cells, rule and generation of a file in any [`Format`](super::Format), gzipped or not.
    ///
    /// A file that is doubtful but readable, such as RLE that looks cut short, gives the cells that it has.
    /// [`save`](Self::save) has an example.
    ///
    /// # Errors
    /// As [`ReadOptions::load`], which also gives the file's comments and any warnings.
    pub fn load(path: impl AsRef<Path>) -> Result<Board> {
        ReadOptions::new().load(path).map(Loaded::into_pattern)
    }

    /// Writes a file, whole or not at all, in the format of its ending: `.rle`, `.mc`, `.cells`,
    /// `.lif`, `.json`, `.csv` or `.pbm`, perhaps with `.gz`. Only the first two hold the rule and the
    /// generation.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("glider.rle");
    /// let glider: Board = "bo$2bo$3o!".parse()?;
    /// glider.save(&path)?;
    /// assert_eq!(Board::load(&path)?, glider);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`WriteOptions::save`], which also takes comments and warns of what a format loses.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        WriteOptions::new().save(self, path).map(drop)
    }

    /// The cells, their position, the rule and the generation as RLE, which `parse` reads back.
    ///
    /// ```
    /// let block = sparse_life::Board::from([(0, 0), (1, 0), (0, 1), (1, 1)]);
    /// assert_eq!(block.to_rle()?, "x = 2, y = 2, rule = B3/S23\n2o$2o!\n");
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`WriteOptions::to_text`].
    pub fn to_rle(&self) -> Result<String> {
        WriteOptions::new().to_text(self)
    }
}

impl Simulation {
    /// As [`Board::load`], but the cells never pass through a set, so there may be far more.
    /// [`save`](Self::save) has an example.
    ///
    /// # Errors
    /// As [`ReadOptions::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Simulation> {
        ReadOptions::new().load(path).map(Loaded::into_pattern)
    }

    /// As [`Board::save`], under this simulation's limits. A `.mc` file holds any number of cells,
    /// and loading it continues the run exactly.
    ///
    /// ```
    /// use sparse_life::{Simulation, patterns};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("gun.mc");
    /// let mut gun = Simulation::from(patterns::get("gosper-glider-gun")?);
    /// gun.advance(1 << 40)?;
    /// gun.save(&path)?;
    /// assert_eq!(Simulation::load(&path)?.population(), 183_251_938_004);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`WriteOptions::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        WriteOptions::new().save(self, path).map(drop)
    }

    /// As [`Board::to_rle`], which has an example.
    ///
    /// # Errors
    /// As [`WriteOptions::to_text`].
    pub fn to_rle(&self) -> Result<String> {
        WriteOptions::new().to_text(self)
    }
}

impl History {
    /// As [`Simulation::load`], and keeps the states 0 to 5 of RLE under a rule such as `LifeHistory`.
    /// The history of any other file starts with its live cells. [`to_rle`](Self::to_rle) has an
    /// example of the text.
    ///
    /// # Errors
    /// As [`ReadOptions::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<History> {
        ReadOptions::new().load(path).map(Loaded::into_pattern)
    }

    /// As [`Simulation::save`]. An `.rle` file holds what [`to_rle`](Self::to_rle) gives, and the
    /// other formats only the live cells.
    ///
    /// # Errors
    /// As [`WriteOptions::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        WriteOptions::new().save(self, path).map(drop)
    }

    /// Every cell's state as Golly's RLE, under the rule with the suffix `History`.
    ///
    /// ```
    /// use sparse_life::History;
    ///
    /// let mut blinker: History = "x = 3, y = 2, rule = LifeHistory\n$AEC!".parse()?;
    /// blinker.step()?;
    /// let text = "#CXRLE Pos=0,0 Gen=1\nx = 3, y = 3, rule = LifeHistory\n.A$BED$.A!\n";
    /// assert_eq!(blinker.to_rle()?, text);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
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
/// assert_eq!("bo$2bo$3o!".parse::<Board>()?, "[[0,1,0],[0,0,1],[1,1,1]]".parse()?);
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

/// Reads the text of a pattern, as [`History::load`] reads a file.
impl FromStr for History {
    type Err = Error;

    fn from_str(text: &str) -> Result<History> {
        ReadOptions::new().parse(text).map(Loaded::into_pattern)
    }
}
