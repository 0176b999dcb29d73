//! What an analysis found.

use std::fmt;

use super::motion::Motion;
use super::{Apgcode, Census, Velocity};

/// What a pattern turned out to be. It prints in lower case, as in `still life`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back to the same cells. On a torus, so does a lone glider.
    Oscillator,
    /// It comes back to the same shape in another place.
    Spaceship,
    /// No cell is left. An empty board dies at generation 0.
    Dies,
    /// It is none of those, but turns into periodic objects that never disturb each other again.
    Stabilizes,
    /// None of those could be shown within the limits.
    Unknown,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Kind::StillLife => "still life",
            Kind::Oscillator => "oscillator",
            Kind::Spaceship => "spaceship",
            Kind::Dies => "dies",
            Kind::Stabilizes => "stabilizes",
            Kind::Unknown => "unknown",
        })
    }
}

/// What a pattern is. Generations count from the board that was analysed, whatever its own number.
///
/// ```
/// use sparse_life::Board;
/// use sparse_life::analysis::Kind;
///
/// let glider = Board::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).analyze(100)?;
/// assert_eq!(glider.kind(), Kind::Spaceship);
/// assert_eq!((glider.period(), glider.displacement()), (Some(4), Some((1, 1))));
/// assert_eq!(glider.velocity().unwrap().to_string(), "c/4 diagonal");
/// assert_eq!(glider.apgcode().unwrap().as_str(), "xq4_153");
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis(pub(super) Verdict);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Periodic {
        motion: Motion,
        apgcode: Option<Apgcode>,
        census: Option<Census>,
    },
    Settles {
        lifespan: u64,
        census: Census,
    },
    Unknown {
        outgrown_at: Option<u64>,
    },
}

impl Analysis {
    /// What the pattern is.
    pub fn kind(&self) -> Kind {
        match &self.0 {
            Verdict::Periodic { motion, .. } if !motion.is_stationary() => Kind::Spaceship,
            Verdict::Periodic { motion, .. } if motion.period == 1 => Kind::StillLife,
            Verdict::Periodic { .. } => Kind::Oscillator,
            Verdict::Settles { census, .. } if census.is_empty() => Kind::Dies,
            Verdict::Settles { .. } => Kind::Stabilizes,
            Verdict::Unknown { .. } => Kind::Unknown,
        }
    }

    /// The least period of an oscillator or a spaceship, and 1 for a still life.
    pub fn period(&self) -> Option<u64> {
        self.motion().map(|motion| motion.period)
    }

    /// The `(dx, dy)` that a spaceship moves in one period.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        self.travel().map(|motion| motion.displacement)
    }

    /// A spaceship's speed and direction.
    pub fn velocity(&self) -> Option<Velocity> {
        self.travel().map(Motion::velocity)
    }

    /// The canonical apgcode of a whole still life, oscillator or spaceship.
    ///
    /// There is none for one that is over 65,536 cells across, or has over 2^22 cells in all its
    /// phases together. Only the orientations under which the rule stays the same are tried.
    pub fn apgcode(&self) -> Option<&Apgcode> {
        match &self.0 {
            Verdict::Periodic { apgcode, .. } => apgcode.as_ref(),
            _ => None,
        }
    }

    /// The first generation in which the pattern is dead, or from which it is only its final objects.
    pub fn lifespan(&self) -> Option<u64> {
        match self.0 {
            Verdict::Settles { lifespan, .. } => Some(lifespan),
            _ => None,
        }
    }

    /// The objects that the pattern stabilizes into, escaping ships included.
    ///
    /// For a still life, oscillator or spaceship, they are the objects that it is made of, unless its
    /// population times its period is over 2^22.
    pub fn census(&self) -> Option<&Census> {
        match &self.0 {
            Verdict::Periodic { census, .. } => census.as_ref(),
            Verdict::Settles { census, .. } if !census.is_empty() => Some(census),
            _ => None,
        }
    }

    /// The generation at which the analysis gave up, if that was because the pattern had passed the
    /// [most cells allowed](super::Analyzer::with_max_population).
    pub fn outgrown_at(&self) -> Option<u64> {
        match self.0 {
            Verdict::Unknown { outgrown_at } => outgrown_at,
            _ => None,
        }
    }

    fn motion(&self) -> Option<Motion> {
        match self.0 {
            Verdict::Periodic { motion, .. } => Some(motion),
            _ => None,
        }
    }

    fn travel(&self) -> Option<Motion> {
        self.motion().filter(|motion| !motion.is_stationary())
    }
}
