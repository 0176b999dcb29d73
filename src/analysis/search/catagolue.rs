//! The soups of Catagolue, the census that soup searchers share.
//!
//! The 256 bits of the SHA-256 of a seed's text are the cells, in rows from the top, each from
//! right to left. Under a symmetry these cells are the bottom-left part of the soup, and rotated or
//! mirrored copies make up the rest.

use std::fmt;
use std::io::Write;

use crate::base::bits::set_bits;
use crate::{Board, Cell, Error, ErrorKind, Rect, Result, Symmetry};

/// The longest seed root, in bytes. The root is stored in an array so that
/// [`SearchSettings`](super::SearchSettings) can be `Copy`.
const MAX_ROOT_LENGTH: usize = u8::MAX as usize;

/// A series of Catagolue's soups: a seed root and a symmetry.
///
/// Soup `n` has exactly the cells that lifelib's `hashsoup` gives for the root followed by `n` in
/// decimal. So a search can repeat a haul of apgsearch, and a find can be looked up by its seed. It
/// needs the feature `catagolue`.
///
/// ```
/// # if cfg!(feature = "catagolue") {
/// use sparse_life::analysis::{CatagolueSoup, Search, SearchSettings};
///
/// let soup = CatagolueSoup::new("k_test")?.with_symmetry("D8_1")?;
/// assert_eq!(soup.generate(7).bounds().unwrap().width(), 31);
///
/// let mut search = Search::new(SearchSettings::new().with_catagolue_soup(soup));
/// search.run(0..10)?;
/// # }
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CatagolueSoup {
    root: [u8; MAX_ROOT_LENGTH],
    root_length: u8,
    name: &'static str,
    layout: SoupLayout,
}

/// How the 256 cells of a digest are arranged into a soup.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SoupLayout {
    /// The cells without copies, in rows of this width.
    Oblong(i64),
    /// A square of 16×16 cells and its copies under a symmetry. The two numbers are how many cells
    /// to the right and how many above the square the copies start.
    Square(Symmetry, i64, i64),
}

const SYMMETRIES: [(&str, SoupLayout); 20] = {
    use SoupLayout::*;
    use Symmetry::*;
    [
        ("C1", Square(C1, 0, 0)),
        ("C2_1", Square(C2, 15, 15)),
        ("C2_2", Square(C2, 16, 15)),
        ("C2_4", Square(C2, 16, 16)),
        ("C4_1", Square(C4, 15, 15)),
        ("C4_4", Square(C4, 16, 16)),
        ("D2_+1", Square(D2Orthogonal, 0, 15)),
        ("D2_+2", Square(D2Orthogonal, 0, 16)),
        ("D2_x", Square(D2Diagonal, 0, 0)),
        ("D4_+1", Square(D4Orthogonal, 15, 15)),
        ("D4_+2", Square(D4Orthogonal, 16, 15)),
        ("D4_+4", Square(D4Orthogonal, 16, 16)),
        ("D4_x1", Square(D4Diagonal, 15, 15)),
        ("D4_x4", Square(D4Diagonal, 16, 16)),
        ("D8_1", Square(D8, 15, 15)),
        ("D8_4", Square(D8, 16, 16)),
        ("8x32", Oblong(32)),
        ("4x64", Oblong(64)),
        ("2x128", Oblong(128)),
        ("1x256", Oblong(256)),
    ]
};

impl CatagolueSoup {
    /// The soups of this seed root, with the symmetry `C1`. [`CatagolueSoup`] has an example.
    ///
    /// # Errors
    /// If the root has more than 255 bytes, or the library was built without the feature `catagolue`.
    pub fn new(root: &str) -> Result<CatagolueSoup> {
        if !cfg!(feature = "catagolue") {
            let cause = "Catagolue's soups need the feature `catagolue`";
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        let root_length = u8::try_from(root.len()).map_err(|_| {
            let cause = format!(
                "a seed root has at most {MAX_ROOT_LENGTH} bytes, not {}",
                root.len()
            );
            Error::new(ErrorKind::InvalidArgument, cause)
        })?;
        let ((name, layout), mut bytes) = (SYMMETRIES[0], [0; MAX_ROOT_LENGTH]);
        bytes[..root.len()].copy_from_slice(root.as_bytes());
        Ok(CatagolueSoup {
            root: bytes,
            root_length,
            name,
            layout,
        })
    }

    /// Sets the symmetry, by Catagolue's name for it.
    ///
    /// | Kind | Names |
    /// |---|---|
    /// | None | `C1` |
    /// | Turns | `C2_1`, `C2_2`, `C2_4`, `C4_1`, `C4_4` |
    /// | Mirrors | `D2_+1`, `D2_+2`, `D2_x`, `D4_+1`, `D4_+2`, `D4_+4`, `D4_x1`, `D4_x4`, `D8_1`, `D8_4` |
    /// | None, in an oblong | `8x32`, `4x64`, `2x128`, `1x256` |
    ///
    /// # Errors
    /// If `name` is none of those.
    pub fn with_symmetry(self, name: &str) -> Result<CatagolueSoup> {
        let mut names = Vec::new();
        for &(known, layout) in &SYMMETRIES {
            if known.eq_ignore_ascii_case(name) {
                return Ok(CatagolueSoup {
                    name: known,
                    layout,
                    ..self
                });
            }
            names.push(known);
        }
        let names = names.join(", ");
        let cause = format!("{name:?} is not one of Catagolue's symmetries {names}");
        Err(Error::new(ErrorKind::Parse, cause))
    }

    /// The text that every seed starts with.
    pub fn root(&self) -> &str {
        str::from_utf8(&self.root[..self.root_length.into()]).unwrap_or_default()
    }

    /// Catagolue's name for the symmetry.
    pub fn symmetry(&self) -> &'static str {
        self.name
    }

    /// The cells that may be alive.
    pub fn area(&self) -> Rect {
        match self.layout {
            SoupLayout::Oblong(width) => Rect::new((0, 0), (width - 1, 256 / width - 1)),
            SoupLayout::Square(_, 0, 0) => Rect::new((8, 8), (23, 23)),
            SoupLayout::Square(_, right, up) => Rect::new((0, -up), (15 + right, 15)),
        }
    }

    /// Soup number `n`, under Conway's Life. [`CatagolueSoup`] has an example.
    pub fn generate(&self, n: u64) -> Board {
        let mut cells = Vec::new();
        self.add_cells(n, &mut cells);
        cells.into_iter().collect()
    }

    /// Appends the live cells of soup `n` to `cells`. Where copies overlap, a cell may be added
    /// twice.
    pub(super) fn add_cells(&self, n: u64, cells: &mut Vec<Cell>) {
        // lifelib treats a leading @ as a request to log, not as part of the seed.
        let root = self.root().strip_prefix('@').unwrap_or(self.root());
        let mut seed = Vec::with_capacity(root.len() + 20);
        _ = write!(seed, "{root}{n}");
        let digest = sha256(&seed);
        let (symmetry, right, up) = match self.layout {
            SoupLayout::Oblong(width) => {
                return for_each_cell(digest, width, |cell| cells.push(cell));
            }
            SoupLayout::Square(symmetry, right, up) => (symmetry, right, up),
        };
        // Catagolue mirrors C2_2 soups, unless the root starts with `l_`.
        let is_mirrored = self.name == "C2_2" && !root.starts_with("l_");
        let mirror = |(x, y): Cell| (15 - y, 15 - x);
        let beside = |(x, y): Cell| (15 + right - x, y);
        let above = |(x, y): Cell| (x, 15 - up - y);
        let opposite = |cell| beside(above(cell));
        let (left, bottom) = (self.area().min().0, self.area().max().1);

        for_each_cell(digest, 16, |cell| {
            let (cell, twin) = match is_mirrored {
                true => (mirror(cell), cell),
                false => (cell, mirror(cell)),
            };
            // Under a diagonal symmetry each cell also sets its mirror image, `twin`, so a copy
            // uses only the cells on one side of the diagonal.
            let (is_upper, is_lower) = (cell.0 + cell.1 <= 15, cell.0 + cell.1 >= 15);
            let mut add = |own: &[Cell]| {
                cells.extend(own.iter().map(|&(x, y)| (left + x, bottom - 15 + y)));
            };
            match symmetry {
                Symmetry::C1 => add(&[cell]),
                Symmetry::C2 => add(&[cell, opposite(cell)]),
                Symmetry::C4 => add(&[cell, opposite(cell), beside(twin), above(twin)]),
                Symmetry::D2Orthogonal => add(&[cell, above(cell)]),
                Symmetry::D4Orthogonal => add(&[cell, opposite(cell), beside(cell), above(cell)]),
                Symmetry::D2Diagonal if is_upper => add(&[cell, twin]),
                Symmetry::D8 if is_upper => {
                    for cell in [cell, twin] {
                        add(&[cell, opposite(cell), beside(cell), above(cell)]);
                    }
                }
                Symmetry::D2Diagonal | Symmetry::D8 => {}
                Symmetry::D4Diagonal => {
                    if is_upper {
                        add(&[cell, twin, opposite(cell), opposite(twin)]);
                    }
                    if is_lower {
                        add(&[beside(cell), beside(twin), above(cell), above(twin)]);
                    }
                }
            }
        });
    }
}

impl fmt::Debug for CatagolueSoup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CatagolueSoup")
            .field("root", &self.root())
            .field("symmetry", &self.name)
            .finish()
    }
}

/// Lays out the bits of `digest` in rows of `width`, a power of two, and visits the live cells.
fn for_each_cell(digest: [u8; 32], width: i64, mut visit: impl FnMut(Cell)) {
    for (word, &bytes) in (0..).zip(digest.as_chunks().0) {
        for bit in set_bits(u64::from_be_bytes(bytes)) {
            let index = 64 * word + 63 - bit as i64;
            visit((!index & (width - 1), index >> width.trailing_zeros()));
        }
    }
}

#[cfg(feature = "catagolue")]
fn sha256(text: &[u8]) -> [u8; 32] {
    <sha2::Sha256 as sha2::Digest>::digest(text).into()
}

#[cfg(not(feature = "catagolue"))]
fn sha256(_: &[u8]) -> [u8; 32] {
    unreachable!("`CatagolueSoup::new` fails without the feature")
}
