//! Guns, rakes and puffers, and how a core is split into them.

use super::cores::{Core, cell_set, is_found};
use super::trails::FreeObjects;
use crate::Cell;
use crate::analysis::give_up::Attempt;
use crate::analysis::kind::Kind;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::census::Census;
use crate::analysis::objects::encounters::{Course, may_meet};
use crate::analysis::objects::object::Object;
use crate::analysis::objects::separation::separate;
use crate::analysis::period::motion::{Motion, Velocity};
use crate::analysis::runner::Runner;
use crate::board::algebra::Partition;

/// The proven structure of a pattern that grows for ever.
pub(in crate::analysis) struct Growth {
    /// Sorted by period, and then by displacement.
    pub sources: Vec<Source>,
    /// The objects that are neither part of a source nor its regular output.
    pub debris: Vec<Object>,
}

/// A gun, rake or puffer: a part of a pattern that repeats, and adds something in every period.
///
/// Sources are equal when they move alike and have the same output.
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
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    kind: Kind,
    pub(in crate::analysis) motion: Motion,
    pub(in crate::analysis) output: Option<Census>,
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

    pub(super) fn of_wick(motion: Motion) -> Source {
        Source {
            kind: Kind::Puffer,
            motion,
            output: None,
        }
    }

    /// The source that repeats with `motion`, and emits `objects` over `generations`, a multiple of
    /// its period.
    fn new(motion: Motion, objects: &[Object], generations: u64) -> Source {
        let stays = |object: &Object| object.species.motion.is_stationary();
        let kind = match (motion.is_stationary(), objects.iter().any(stays)) {
            (true, _) => Kind::Gun,
            (false, false) => Kind::Rake,
            (false, true) => Kind::Puffer,
        };
        let (total, periods) = (Census::of(objects), generations / motion.period);
        let (mut output, mut is_even) = (Census::default(), true);
        for (apgcode, count) in total.iter() {
            output.add(apgcode, count / periods);
            is_even &= count % periods == 0;
        }
        Source {
            kind,
            motion,
            output: is_even.then_some(output),
        }
    }
}

/// Splits `core` into sources that do not need each other, and adds the parts that emit nothing to
/// `debris`. Gives up if a part is neither a source nor periodic.
#[inline(never)]
pub(super) fn split_into_sources(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    core: &Core,
    free: &FreeObjects,
    debris: &mut Vec<Object>,
) -> Attempt<Vec<Source>> {
    let motion = least_motion(runner, &core.cells, core.motion)?;
    let parts = separate(runner, &core.cells, motion)?;
    // The cells and the output of each part that emits something.
    let mut emitters = Vec::new();
    for cells in parts {
        let part = Core { cells, ..*core };
        let indices = free.indices_covering(&part.output(runner)?)?;
        if !indices.is_empty() {
            let objects = free.select(&indices);
            emitters.push((part.cells, objects));
        } else {
            catalogue.identify(runner, &part.cells, motion.period, debris)?;
        }
    }

    // Parts whose output shares a lane count as one source, even if neither needs the other.
    let mut joined = Partition::new(emitters.len());
    for (one, (_, ours)) in emitters.iter().enumerate() {
        runner.poll()?;
        for (other, (_, theirs)) in emitters[..one].iter().enumerate() {
            let is_shared = |a| theirs.iter().any(|b| share_a_lane(a, b, motion.velocity()));
            if ours.iter().any(is_shared) {
                joined.join(one, other);
            }
        }
    }
    let mut sources = Vec::new();
    for set in &joined.split(0..emitters.len()) {
        let (mut cells, mut objects) = (Vec::new(), Vec::new());
        for &index in set {
            cells.append(&mut emitters[index].0);
            objects.append(&mut emitters[index].1);
        }
        let motion = least_motion(runner, &cells, motion)?;
        sources.push(Source::new(motion, &objects, core.motion.period));
    }
    Ok(sources)
}

/// Whether two objects, emitted again and again by a source with the velocity `source`, form
/// streams that overlap and move alike.
fn share_a_lane(one: &Object, other: &Object, source: Velocity) -> bool {
    let own = one.species.motion.velocity();
    let course = Course { source, own };
    own == other.species.motion.velocity() && may_meet((one.zone(), course), (other.zone(), course))
}

/// The motion of least period with which `cells` and their output repeat, given that they repeat
/// with `motion`. It tries to divide the period by each of its prime factors.
#[inline(never)]
fn least_motion(runner: &mut Runner, cells: &[Cell], mut motion: Motion) -> Attempt<Motion> {
    let (mut untried, mut factor) = (motion.period, 2);
    while untried > 1 {
        if untried % factor != 0 {
            factor = if factor * factor > untried {
                untried
            } else {
                factor + 1
            };
            continue;
        }
        untried /= factor;
        if let Some(shorter) = motion.with_period(motion.period / factor)
            && keeps_repeating(runner, cells, shorter, factor)?
        {
            motion = shorter;
        }
    }
    Ok(motion)
}

/// Whether each of the next `periods` periods of `motion` ends with all the cells that it began
/// with, moved by the displacement.
fn keeps_repeating(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
    periods: u64,
) -> Attempt<bool> {
    let (mut simulation, mut earlier) = (runner.start_large(cells)?, cells.to_vec());
    for count in 1..=periods {
        runner.advance_to(&mut simulation, count * motion.period)?;
        let later = runner.list(simulation.cells())?;
        let set = cell_set(&later);
        if !is_found(&earlier, motion.displacement, &set) {
            return Ok(false);
        }
        earlier = later;
    }
    Ok(true)
}
