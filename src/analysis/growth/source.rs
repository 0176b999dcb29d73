//! Guns, rakes and puffers, as a verdict gives them.

use crate::Rect;
use crate::analysis::kind::Kind;
use crate::analysis::objects::census::Census;
use crate::analysis::period::motion::{Motion, Velocity};

/// A gun, rake or puffer: a part of a pattern that repeats, and adds something in every period.
///
/// Sources are equal when they move alike and have the same output, wherever and whenever they start.
///
/// ```
/// use sparse_life::analysis::Kind;
/// use sparse_life::patterns;
///
/// let analysis = patterns::get("puffer-train")?.analyze(100_000)?;
/// let [train] = analysis.sources() else { panic!("one source") };
/// assert_eq!((train.kind(), train.period()), (Kind::Puffer, 140));
/// assert_eq!(train.displacement(), Some((0, -70)));
/// assert_eq!(train.velocity().unwrap().to_string(), "c/2 orthogonal");
/// assert!(train.output().unwrap().count("xs4_33") > 0);
///
/// let gun = patterns::get("gosper-glider-gun")?.translated((100, 50))?;
/// let analysis = gun.analyze(1000)?;
/// assert_eq!(analysis.sources()[0].repeats_from(), 0);
/// assert_eq!(analysis.sources()[0].bounds(), gun.bounds());
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) kind: Kind,
    pub(in crate::analysis) motion: Motion,
    pub(super) output: Option<Census>,
    pub(super) repeats_from: u64,
    pub(super) bounds: Option<Rect>,
}

impl Source {
    /// [`Gun`](Kind::Gun), [`Rake`](Kind::Rake) or [`Puffer`](Kind::Puffer).
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The least period in which both the source and its output repeat.
    pub fn period(&self) -> u64 {
        self.motion.period
    }

    /// The `(dx, dy)` that a rake or a puffer moves in one period.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        Some(self.motion.moving()?.displacement)
    }

    /// The speed and direction of a rake or a puffer.
    pub fn velocity(&self) -> Option<Velocity> {
        Some(self.motion.moving()?.velocity())
    }

    /// The objects that it adds in one period, if they can be told apart.
    pub fn output(&self) -> Option<&Census> {
        self.output.as_ref()
    }

    /// The first multiple of its period from which its own cells are there in every period. Its
    /// earliest output may go on reacting for longer.
    ///
    /// At most 65,536 periods before the [proof](crate::analysis::Analysis::proven_at) are searched.
    pub fn repeats_from(&self) -> u64 {
        self.repeats_from
    }

    /// The smallest rectangle around its own cells at generation [`repeats_from`](Self::repeats_from),
    /// without its finished output. There is none if it lies off the plane by then.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Source) -> bool {
        (self.kind, self.motion) == (other.kind, other.motion) && self.output == other.output
    }
}

impl Eq for Source {}
