//! Shows conditions 3 and 4 of the growth proof: each core's earlier output is present among the
//! free objects, and nothing will ever get in the way of a core or its future output.

use std::ops::ControlFlow;

use super::cores::Core;
use crate::analysis::give_up::{Attempt, GiveUp, if_proven, require};
use crate::analysis::objects::encounters::{Course, Fleet, may_meet};
use crate::analysis::objects::object::{Object, PhaseCache};
use crate::analysis::objects::zones::{Zone, ZoneTree};
use crate::analysis::period::motion::{Motion, Velocity};
use crate::analysis::runner::Runner;
use crate::base::sort::sort_by_key;
use crate::{Cell, FxHashMap, Result};

/// The free objects, and the index of the one that each cell belongs to.
pub(super) struct FreeObjects {
    pub objects: Vec<Object>,
    owners: FxHashMap<Cell, usize>,
}

impl FreeObjects {
    pub fn new(runner: &mut Runner, objects: Vec<Object>) -> Result<FreeObjects> {
        let mut owners = FxHashMap::default();
        for (index, object) in objects.iter().enumerate() {
            runner.poll_at(index)?;
            for cell in object.cells() {
                owners.insert(cell, index);
            }
        }
        Ok(FreeObjects { objects, owners })
    }

    /// The indices of the objects whose cells together are exactly `cells`, if such objects exist.
    #[inline(never)]
    pub fn indices_covering(&self, cells: &[Cell]) -> Attempt<Vec<usize>> {
        let mut indices = Vec::new();
        for cell in cells {
            indices.push(*self.owners.get(cell).ok_or(GiveUp::Unproven)?);
        }
        sort_by_key(&mut indices, |&index| index);
        indices.dedup();
        let mut population = 0;
        for &index in &indices {
            population += self.objects[index].cells().len();
        }
        require(population == cells.len())?;
        Ok(indices)
    }

    /// Copies of the objects with these `indices`.
    #[inline(never)]
    pub fn select(&self, indices: &[usize]) -> Vec<Object> {
        let mut selected = Vec::with_capacity(indices.len());
        for &index in indices {
            selected.push(self.objects[index].clone());
        }
        selected
    }

    /// Clears `is_debris` for `output` and for its older copies, which a source with `motion` emitted,
    /// as far back as none is missing.
    pub fn mark_trail(
        &self,
        runner: &mut Runner,
        output: &[Object],
        motion: Motion,
        is_debris: &mut [bool],
    ) -> Attempt<()> {
        let mut phases = PhaseCache::default();
        for object in output {
            let mut count = 0;
            // The copies behind one that is already marked have been marked too.
            while let Some(indices) = if_proven(find_older(
                runner,
                &mut phases,
                self,
                object,
                motion,
                count * motion.period,
            ))? && indices.iter().any(|&index| is_debris[index])
            {
                runner.poll_at(count as usize)?;
                indices.iter().for_each(|&index| is_debris[index] = false);
                count += 1;
            }
        }
        Ok(())
    }
}

/// The indices of the `flags` that are set.
pub(super) fn flagged(flags: &[bool]) -> Vec<usize> {
    (0..flags.len()).filter(|&index| flags[index]).collect()
}

/// Zones that hold a cluster with a wick for ever.
pub(super) struct WickZones {
    /// These stay in place.
    pub back: Vec<Zone>,
    /// These move at `velocity`, and the wick fills the space that they have passed through.
    pub front: Vec<Zone>,
    pub velocity: Velocity,
}

/// A core that has been shown to repeat among the free objects.
pub(super) struct Emitter<'a> {
    pub core: &'a Core,
    /// The zone, moving with the core, outside which the core changes nothing.
    pub zone: Zone,
    /// The indices of the free objects that the core emitted in the last period.
    pub output: Vec<usize>,
}

/// Checks that all `emitters` and `wicks` can go on undisturbed for ever.
#[inline(never)]
pub(super) fn check_paths_are_clear(
    runner: &mut Runner,
    emitters: &[Emitter],
    wicks: &[WickZones],
    free: &FreeObjects,
) -> Attempt<()> {
    let mut is_debris = vec![true; free.objects.len()];
    let mut groups = Vec::new();
    for (owner, emitter) in emitters.iter().enumerate() {
        let trail = follow_trail(runner, emitter, free)?;
        for &index in &trail {
            is_debris[index] = false;
        }
        let velocity = emitter.core.motion.velocity();
        let zones = ZoneTree::from_fn(runner, 1, &|_| emitter.zone)?;
        groups.push(ZoneGroup {
            role: Role::Core,
            owner,
            course: Course::of(velocity),
            zones,
        });
        add_zone_groups(runner, &mut groups, free, &trail, owner, None)?;
        add_zone_groups(
            runner,
            &mut groups,
            free,
            &emitter.output,
            owner,
            Some(velocity),
        )?;
    }
    let debris = flagged(&is_debris);
    add_zone_groups(runner, &mut groups, free, &debris, emitters.len(), None)?;
    for (owner, wick) in (emitters.len() + 1..).zip(wicks) {
        let own = Velocity::REST;
        for (zones, source) in [(&wick.back, own), (&wick.front, wick.velocity)] {
            groups.push(ZoneGroup {
                role: Role::Core,
                owner,
                course: Course { source, own },
                zones: ZoneTree::from_fn(runner, zones.len(), &|index| zones[index])?,
            });
        }
    }

    for (position, ours) in groups.iter().enumerate() {
        runner.poll()?;
        for theirs in &groups[..position] {
            if !ours.must_avoid(theirs) {
                continue;
            }
            let may_meet = |one, other| may_meet((one, ours.course), (other, theirs.course));
            let stop = &mut |_, _| ControlFlow::Break(());
            let search = ours.zones.search(runner, &theirs.zones, &may_meet, stop)?;
            require(search.is_continue())?;
        }
    }
    Ok(())
}

/// Adds a group for each velocity among the free objects with these `indices`.
///
/// Given the velocity of their `source`, the objects stand for all its future output. Otherwise they
/// are a trail.
#[inline(never)]
fn add_zone_groups(
    runner: &mut Runner,
    groups: &mut Vec<ZoneGroup>,
    free: &FreeObjects,
    indices: &[usize],
    owner: usize,
    source: Option<Velocity>,
) -> Result<()> {
    let fleets = Fleet::all(runner, &free.objects, &mut indices.iter().copied())?;
    for Fleet {
        velocity: own,
        zones,
    } in fleets
    {
        let (role, course) = match source {
            Some(source) => (Role::FutureOutput, Course { source, own }),
            None => (Role::Trail, Course::of(own)),
        };
        groups.push(ZoneGroup {
            role,
            owner,
            course,
            zones,
        });
    }
    Ok(())
}

/// The indices of the free objects that `emitter` emitted in all earlier periods.
///
/// Gives up if the trail is too short: that is, if the first object missing from it could
/// still touch the core or newer output.
#[inline(never)]
fn follow_trail(runner: &mut Runner, emitter: &Emitter, free: &FreeObjects) -> Attempt<Vec<usize>> {
    let motion = emitter.core.motion;
    // For each velocity, the zone around all of one period's output that has that velocity.
    let mut hulls: Vec<(Velocity, Zone)> = Vec::new();
    for &index in &emitter.output {
        let object = &free.objects[index];
        let (velocity, zone) = (object.species.motion.velocity(), object.zone());
        match hulls.iter_mut().find(|hull| hull.0 == velocity) {
            Some((_, hull)) => *hull = hull.union(zone),
            None => hulls.push((velocity, zone)),
        }
    }

    let (mut trail, mut phases) = (emitter.output.clone(), PhaseCache::default());
    for &index in &emitter.output {
        let object = &free.objects[index];
        let (own, source) = (object.species.motion.velocity(), motion.velocity());
        require(own != source)?;
        let mut age = motion.period;
        while let Some(indices) =
            if_proven(find_older(runner, &mut phases, free, object, motion, age))?
        {
            runner.poll_at(trail.len())?;
            trail.extend_from_slice(&indices);
            age += motion.period;
        }
        let (ahead, behind) = (object.species.motion.travel(age), motion.travel(age));
        let zone = (object.zone().grown(1)).moved((ahead.0 - behind.0, ahead.1 - behind.1));
        let first_missing = (zone, Course::of(own));
        let meets_output = |&(velocity, hull): &(Velocity, Zone)| {
            velocity == own && may_meet(first_missing, (hull, Course { own, source }))
        };
        require(!may_meet(first_missing, (emitter.zone, Course::of(source))))?;
        require(!hulls.iter().any(meets_output))?;
    }
    Ok(trail)
}

/// The indices of the free objects that make up an older copy of `object`: the one that a core with
/// `motion` emitted `age` generations earlier.
fn find_older(
    runner: &mut Runner,
    phases: &mut PhaseCache,
    free: &FreeObjects,
    object: &Object,
    motion: Motion,
    age: u64,
) -> Attempt<Vec<usize>> {
    let (dx, dy) = motion.travel(age);
    let mut cells = Vec::new();
    for cell in phases.cells_after(runner, object, age.into())? {
        let (x, y) = cell.ok_or(GiveUp::Unproven)?;
        cells.push((x - dx, y - dy));
    }
    free.indices_covering(&cells)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A core, or a cluster with a wick.
    Core,
    /// Free objects that exist now. Debris counts as the trail of one extra, imaginary emitter.
    Trail,
    /// All objects that a core will emit from now on.
    FutureOutput,
}

/// Zones that share a role, an emitter and a course, and so can be tested for collisions together.
struct ZoneGroup {
    role: Role,
    /// The index of the emitter or wick that the zones belong to.
    owner: usize,
    course: Course,
    zones: ZoneTree,
}

impl ZoneGroup {
    /// Whether a meeting with `other` would break the proof. The other conditions already cover
    /// meetings between existing objects, between a core and its own output, and within one stream.
    fn must_avoid(&self, other: &ZoneGroup) -> bool {
        match (self.role, other.role) {
            (Role::Trail, Role::Trail) => false,
            _ if self.owner != other.owner => true,
            (Role::Core, _) | (_, Role::Core) => false,
            _ => self.course.own != other.course.own,
        }
    }
}
