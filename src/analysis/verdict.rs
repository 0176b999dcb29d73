//! What an analysis found.

use std::fmt;
use std::sync::Arc;

use super::details::Details;
use super::growth::Source;
use super::kind::Kind;
use super::objects::census::Census;
use super::objects::object::Object;
use super::period::motion::{Motion, Velocity};
use super::period::rule_range::RuleRange;
use super::period::statistics::Statistics;
use crate::format::apgcode::Apgcode;

/// What a pattern is. Generations count from the pattern that was analysed, whatever its own number.
///
/// It prints as one line. Analyses are equal when their verdicts are: the [`objects`](Self::objects),
/// [`statistics`](Self::statistics) and [`rule_range`](Self::rule_range) do not count. Those three
/// are worked out when they are first asked for, and are `None` if that does not fit under the memory cap.
///
/// ```
/// use sparse_life::analysis::Kind;
/// use sparse_life::{Board, patterns};
///
/// let glider = Board::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).analyze(100)?;
/// assert_eq!(glider.kind(), Kind::Spaceship);
/// assert_eq!((glider.period(), glider.displacement()), (Some(4), Some((1, 1))));
/// assert_eq!(glider.velocity().unwrap().to_string(), "c/4 diagonal");
/// assert_eq!(glider.apgcode().unwrap().as_str(), "xq4_153");
///
/// let acorn = patterns::get("acorn")?.analyze(10_000)?;
/// assert_eq!((acorn.lifespan(), acorn.outgrown_at()), (Some(5206), None));
/// assert_eq!(acorn.census().unwrap().count("xq4_153"), 13);
///
/// let gun = patterns::get("gosper-glider-gun")?.analyze(1000)?;
/// assert_eq!(gun.to_string(), "gun of period 30");
/// assert_eq!(gun.output().unwrap().count("xq4_153"), 1);
/// assert_eq!(gun.debris(), None);
/// assert!(gun.proven_at().unwrap() <= 1000);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Analysis {
    verdict: Verdict,
    /// The results that depend on the pattern's position or on the available memory.
    details: Option<Arc<Details>>,
}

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
    Grows {
        sources: Vec<Source>,
        debris: Census,
    },
    Unknown {
        outgrown_at: Option<u64>,
    },
}

/// See [`Analysis`] for an example of each method that has none of its own.
impl Analysis {
    /// What the pattern is.
    pub fn kind(&self) -> Kind {
        match &self.verdict {
            Verdict::Periodic { motion, .. } if !motion.is_stationary() => Kind::Spaceship,
            Verdict::Periodic { motion, .. } if motion.period == 1 => Kind::StillLife,
            Verdict::Periodic { .. } => Kind::Oscillator,
            Verdict::Settles { census, .. } if census.is_empty() => Kind::Dies,
            Verdict::Settles { .. } => Kind::Stabilizes,
            Verdict::Grows { .. } => self.sole_source().map_or(Kind::Grows, Source::kind),
            Verdict::Unknown { .. } => Kind::Unknown,
        }
    }

    /// The least period of an oscillator, spaceship, gun, rake or puffer, and 1 for a still life.
    pub fn period(&self) -> Option<u64> {
        self.motion().map(|motion| motion.period)
    }

    /// The `(dx, dy)` that a spaceship, rake or puffer moves in one period.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        Some(self.motion()?.moving()?.displacement)
    }

    /// The speed and direction of a spaceship, rake or puffer.
    pub fn velocity(&self) -> Option<Velocity> {
        Some(self.motion()?.moving()?.velocity())
    }

    /// The canonical apgcode of a whole still life, oscillator or spaceship.
    ///
    /// There is none for one that is over 65,536 cells across, or has over 2^22 cells in all its
    /// phases together. Only the orientations under which the rule stays the same are tried.
    pub fn apgcode(&self) -> Option<&Apgcode> {
        match &self.verdict {
            Verdict::Periodic { apgcode, .. } => apgcode.as_ref(),
            _ => None,
        }
    }

    /// The first generation in which the pattern is dead, or from which it is only its final objects.
    pub fn lifespan(&self) -> Option<u64> {
        match self.verdict {
            Verdict::Settles { lifespan, .. } => Some(lifespan),
            _ => None,
        }
    }

    /// The objects that the pattern stabilizes into, escaping ships included.
    ///
    /// For a still life, oscillator or spaceship, they are the objects that it is made of, unless its
    /// population times its period is over 2^22.
    pub fn census(&self) -> Option<&Census> {
        match &self.verdict {
            Verdict::Periodic { census, .. } => census.as_ref(),
            Verdict::Settles { census, .. } if !census.is_empty() => Some(census),
            _ => None,
        }
    }

    /// Each object of the [`census`](Self::census) or the [`debris`](Self::debris) in its place, in the
    /// row order of their first cells.
    ///
    /// They are shown at the [`lifespan`](Self::lifespan), at generation 0 of a pattern that repeats,
    /// or where growth was [proven](Self::proven_at). There are none if one lies off the plane by
    /// then. See [`Object`] for an example.
    pub fn objects(&self) -> Option<&[Object]> {
        self.details.as_ref()?.objects()
    }

    /// The heat and other figures of a still life, oscillator or spaceship that is small enough to
    /// have a [`census`](Self::census). See [`Statistics`] for an example.
    pub fn statistics(&self) -> Option<&Statistics> {
        self.details.as_ref()?.statistics()
    }

    /// The isotropic rules in which such a pattern runs the same. For any other pattern there is
    /// [`Board::rule_range`](crate::Board::rule_range). See [`RuleRange`] for an example.
    pub fn rule_range(&self) -> Option<RuleRange> {
        self.details.as_ref()?.rule_range()
    }

    /// The guns, rakes and puffers of a pattern that grows for ever, the shortest period first.
    /// See [`Source`] for an example.
    pub fn sources(&self) -> &[Source] {
        match &self.verdict {
            Verdict::Grows { sources, .. } => sources,
            _ => &[],
        }
    }

    /// The objects that a gun, rake or puffer adds in one period, if they can be told apart.
    pub fn output(&self) -> Option<&Census> {
        self.sole_source()?.output()
    }

    /// The objects that a growing pattern leaves besides its sources and their regular output, if any.
    pub fn debris(&self) -> Option<&Census> {
        match &self.verdict {
            Verdict::Grows { debris, .. } if !debris.is_empty() => Some(debris),
            _ => None,
        }
    }

    /// The generation at which the pattern was proven to grow for ever. From then on it is only its
    /// sources, their regular output and the debris. That may also be true earlier.
    pub fn proven_at(&self) -> Option<u64> {
        self.details.as_ref()?.proven_at
    }

    /// The generation at which the analysis gave up, if that was because the pattern had passed the
    /// [most cells allowed](super::Analyzer::with_max_population), or had too many to look through
    /// under the memory cap.
    pub fn outgrown_at(&self) -> Option<u64> {
        match self.verdict {
            Verdict::Unknown { outgrown_at } => outgrown_at,
            _ => None,
        }
    }

    pub(super) fn new(verdict: Verdict, details: Option<Details>) -> Analysis {
        let details = details.map(Arc::new);
        Analysis { verdict, details }
    }

    pub(super) fn unknown(outgrown_at: Option<u64>) -> Analysis {
        Analysis::new(Verdict::Unknown { outgrown_at }, None)
    }

    fn sole_source(&self) -> Option<&Source> {
        match self.sources() {
            [source] => Some(source),
            _ => None,
        }
    }

    fn motion(&self) -> Option<Motion> {
        match self.verdict {
            Verdict::Periodic { motion, .. } => Some(motion),
            _ => self.sole_source().map(|source| source.motion),
        }
    }
}

impl PartialEq for Analysis {
    #[inline]
    fn eq(&self, other: &Analysis) -> bool {
        self.verdict == other.verdict
    }
}

impl Eq for Analysis {}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = format!("{}", self.kind());
        if let Some(period) = self.period().filter(|_| self.kind() != Kind::StillLife) {
            line += &format!(" of period {period}");
        }
        if let Some(velocity) = self.velocity() {
            line += &format!(", {velocity}");
        }
        if let Some(lifespan) = self.lifespan() {
            line += &format!(" at generation {lifespan}");
        }
        if self.kind() == Kind::Grows {
            line += &format!(" from {} sources", self.sources().len());
        }
        f.pad(&line)
    }
}
