//! Describes what has been proven to grow: its sources, each with its least period, and its debris.

use super::cores::{Core, cell_set, is_found};
use super::cut::Cut;
use super::trails::{FreeObjects, flagged};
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
use crate::base::sort::sort_by_key;
use crate::board::algebra::Partition;

/// The proven structure of a pattern that grows for ever, in the generation of the proof.
#[derive(Default)]
pub(in crate::analysis) struct Growth {
    /// Sorted by period, and then by displacement.
    pub sources: Vec<ProvenSource>,
    /// The objects that are neither part of a source nor its regular output.
    pub debris: Vec<Object>,
    /// The generations from the attempt to the proof, which may wait for a source to be reacting.
    pub delay: u64,
}

impl Growth {
    /// The growth of `sources`, whose debris is the `free` objects that are on none of their trails.
    pub(super) fn among(
        runner: &mut Runner,
        sources: Vec<ProvenSource>,
        free: &FreeObjects,
    ) -> Attempt<Growth> {
        let mut is_debris = vec![true; free.objects.len()];
        for source in &sources {
            // At the period of the proof, which may be a multiple, a trail would skip over gaps.
            free.mark_trail(runner, &source.part.output, source.stride(), &mut is_debris)?;
        }
        let debris = free.select(&flagged(&is_debris));
        Ok(Growth {
            sources,
            debris,
            delay: 0,
        })
    }

    pub(super) fn append(&mut self, mut other: Growth) {
        self.sources.append(&mut other.sources);
        self.debris.append(&mut other.debris);
    }

    pub(super) fn sorted(mut self) -> Growth {
        sort_by_key(&mut self.sources, |source| {
            (source.motion.period, source.motion.displacement)
        });
        self
    }
}

/// Cells that need no others to repeat, and that add something in every period.
#[derive(Default)]
pub(super) struct Part {
    /// They include its most recent output.
    pub cells: Vec<Cell>,
    /// The free objects that it adds in the period of the proof.
    pub output: Vec<Object>,
    /// Whether it also adds cells that are not separate objects.
    pub has_wick: bool,
}

/// A gun, rake or puffer, as the proof found it.
pub(in crate::analysis) struct ProvenSource {
    /// The motion of least period.
    pub motion: Motion,
    pub(super) part: Part,
    /// The period of the proof.
    proven_period: u64,
    /// If the proof was by a cut, only the cells ahead of it move.
    pub(super) cut: Option<Cut>,
}

impl ProvenSource {
    pub fn kind(&self) -> Kind {
        let stays = |object: &Object| object.species.motion.is_stationary();
        if self.motion.is_stationary() {
            Kind::Gun
        } else if self.part.has_wick || self.part.output.iter().any(stays) {
            Kind::Puffer
        } else {
            Kind::Rake
        }
    }

    /// The objects that it adds in its least period, if they can be told apart.
    pub fn output(&self) -> Option<Census> {
        self.objects_per_period().filter(|_| !self.part.has_wick)
    }

    /// The motion from one copy of an object on its trail to the next.
    pub(super) fn stride(&self) -> Motion {
        match self.objects_per_period() {
            Some(_) => self.motion,
            None => Motion {
                period: self.proven_period,
                displacement: self.motion.travel(self.proven_period),
            },
        }
    }

    fn objects_per_period(&self) -> Option<Census> {
        let (periods, mut census) = (self.proven_period / self.motion.period, Census::default());
        for (apgcode, count) in Census::of(&self.part.output).iter() {
            if count % periods != 0 {
                return None;
            }
            census.add(apgcode, count / periods);
        }
        Some(census)
    }
}

/// Splits `core` into sources that do not need each other, and adds the parts that emit nothing to
/// `debris`. Gives up if a part is neither a source nor periodic.
#[inline(never)]
pub(super) fn split_core(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    core: &Core,
    free: &FreeObjects,
    debris: &mut Vec<Object>,
) -> Attempt<Vec<ProvenSource>> {
    let motion = least_motion(runner, &core.cells, core.motion, None)?;
    let mut parts = Vec::new();
    for cells in separate(runner, &core.cells, motion, &|_| true)? {
        let part = Core { cells, ..*core };
        let output = free.select(&free.indices_covering(&part.output(runner)?)?);
        if output.is_empty() {
            catalogue.identify(runner, &part.cells, motion.period, debris)?;
        } else {
            parts.push(Part {
                cells: part.cells,
                output,
                has_wick: false,
            });
        }
    }
    join_into_sources(runner, parts, motion, core.motion.period, None)
}

/// The sources that `parts` make, which all repeat with `motion`. Parts whose output shares a lane
/// count as one source, even if neither needs the other.
#[inline(never)]
pub(super) fn join_into_sources(
    runner: &mut Runner,
    parts: Vec<Part>,
    motion: Motion,
    proven_period: u64,
    cut: Option<Cut>,
) -> Attempt<Vec<ProvenSource>> {
    let mut joined = Partition::new(parts.len());
    for (one, ours) in parts.iter().enumerate() {
        runner.poll()?;
        for (other, theirs) in parts[..one].iter().enumerate() {
            let is_shared =
                |a| (theirs.output.iter()).any(|b| share_a_lane(a, b, motion.velocity()));
            if ours.output.iter().any(is_shared) {
                joined.join(one, other);
            }
        }
    }
    let mut sources = Vec::new();
    for set in &joined.split(0..parts.len()) {
        let mut part = Part::default();
        for &index in set {
            part.cells.extend_from_slice(&parts[index].cells);
            part.output.extend_from_slice(&parts[index].output);
            part.has_wick |= parts[index].has_wick;
        }
        sources.push(ProvenSource {
            motion: least_motion(runner, &part.cells, motion, cut)?,
            part,
            proven_period,
            cut,
        });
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
fn least_motion(
    runner: &mut Runner,
    cells: &[Cell],
    mut motion: Motion,
    cut: Option<Cut>,
) -> Attempt<Motion> {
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
            && keeps_repeating(runner, cells, shorter, factor, cut)?
        {
            motion = shorter;
        }
    }
    Ok(motion)
}

/// Whether each of the next `periods` periods of `motion` ends with all the cells that it began
/// with, moved by the displacement. Cells behind a `cut` are left out.
fn keeps_repeating(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
    periods: u64,
    cut: Option<Cut>,
) -> Attempt<bool> {
    let (mut simulation, mut earlier) = (runner.start_large(cells)?, cells.to_vec());
    for count in 1..=periods {
        runner.advance_to(&mut simulation, count * motion.period)?;
        let later = runner.list(simulation.cells())?;
        let set = cell_set(&later);
        earlier.retain(|&cell| cut.is_none_or(|cut| cut.is_ahead(cell)));
        if !is_found(&earlier, motion.displacement, &set) {
            return Ok(false);
        }
        earlier = later;
    }
    Ok(true)
}
