//! Follows each core's output back through the free objects, and shows that its way ahead is clear.

use std::ops::ControlFlow;

use super::cores::Core;
use super::paths::{Course, may_meet};
use crate::analysis::objects::encounters::Fleet;
use crate::analysis::objects::object::{Object, Phases};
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
            owners.extend(object.cells().map(|cell| (cell, index)));
        }
        Ok(FreeObjects { objects, owners })
    }

    /// The indices of the objects that together are exactly `cells`, if there are such.
    pub fn making_up(&self, cells: &[Cell]) -> Option<Vec<usize>> {
        let owners = cells.iter().map(|cell| self.owners.get(cell).copied());
        let mut indices = owners.collect::<Option<Vec<usize>>>()?;
        sort_by_key(&mut indices, |&index| index);
        indices.dedup();
        let populations = indices.iter().map(|&at| self.objects[at].cells().len());
        (populations.sum::<usize>() == cells.len()).then_some(indices)
    }
}

/// A core that has been watched through a period.
pub(super) struct Emitter<'a> {
    pub core: &'a Core,
    pub zone: Zone,
    /// The indices of the free objects that it made in the last period.
    pub output: Vec<usize>,
}

/// The free objects that are on no trail, if all the `emitters` can go on undisturbed for ever.
pub(super) fn debris_if_clear(
    runner: &mut Runner,
    emitters: &[Emitter],
    free: &FreeObjects,
) -> Result<Option<Vec<Object>>> {
    let mut is_debris = vec![true; free.objects.len()];
    let mut parties = Vec::new();
    for (maker, emitter) in emitters.iter().enumerate() {
        let Some(trail) = follow_trail(runner, emitter, free)? else {
            return Ok(None);
        };
        trail.iter().for_each(|&index| is_debris[index] = false);
        let velocity = emitter.core.motion.velocity();
        let zones = ZoneTree::new(runner, vec![(0, emitter.zone)])?;
        parties.push(Party::of(Role::Core, maker, Fleet { velocity, zones }));
        for fleet in fleets(runner, free, &trail)? {
            parties.push(Party::of(Role::Trail, maker, fleet));
        }
        for fleet in fleets(runner, free, &emitter.output)? {
            let mut party = Party::of(Role::FutureOutput, maker, fleet);
            party.course.source = velocity;
            parties.push(party);
        }
    }
    let debris = Vec::from_iter((0..free.objects.len()).filter(|&index| is_debris[index]));
    for fleet in fleets(runner, free, &debris)? {
        parties.push(Party::of(Role::Trail, emitters.len(), fleet));
    }

    for (position, ours) in parties.iter().enumerate() {
        runner.poll()?;
        for theirs in (parties[..position].iter()).filter(|theirs| ours.must_avoid(theirs)) {
            let may_meet = |one, other| may_meet((one, ours.course), (other, theirs.course));
            let stop = &mut |_, _| ControlFlow::Break(());
            let search = ours.zones.search(runner, &theirs.zones, &may_meet, stop)?;
            if search.is_break() {
                return Ok(None);
            }
        }
    }
    let debris = debris.into_iter().map(|index| free.objects[index].clone());
    Ok(Some(debris.collect()))
}

fn fleets(runner: &mut Runner, free: &FreeObjects, indices: &[usize]) -> Result<Vec<Fleet>> {
    let objects = indices.iter().map(|&index| (index, &free.objects[index]));
    Fleet::all(runner, objects)
}

/// The indices of the output of all earlier periods, if that goes on until it is out of reach.
fn follow_trail(
    runner: &mut Runner,
    emitter: &Emitter,
    free: &FreeObjects,
) -> Result<Option<Vec<usize>>> {
    let motion = emitter.core.motion;
    let output = || emitter.output.iter().map(|&index| &free.objects[index]);
    let mut hulls = FxHashMap::<Velocity, Zone>::default();
    for object in output() {
        let hull = hulls.entry(object.species.motion.velocity());
        let hull = hull.or_insert(object.zone());
        *hull = hull.union(object.zone());
    }

    let (mut trail, mut phases) = (emitter.output.clone(), Phases::default());
    for object in output() {
        let (own, source) = (object.species.motion.velocity(), motion.velocity());
        if own == source {
            return Ok(None);
        }
        let mut age = motion.period;
        while let Some(indices) = find_older(runner, &mut phases, free, object, motion, age)? {
            runner.poll_at(trail.len())?;
            trail.extend(indices);
            age += motion.period;
        }
        let (ahead, behind) = (object.species.motion.travel(age), motion.travel(age));
        let zone = (object.zone().grown(1)).moved((ahead.0 - behind.0, ahead.1 - behind.1));
        let first_missing = (zone, Course::of(own));
        if may_meet(first_missing, (emitter.zone, Course::of(source)))
            || may_meet(first_missing, (hulls[&own], Course { own, source }))
        {
            return Ok(None);
        }
    }
    Ok(Some(trail))
}

/// The free objects that are what a core with `motion` made `age` generations before `object`.
fn find_older(
    runner: &mut Runner,
    phases: &mut Phases,
    free: &FreeObjects,
    object: &Object,
    motion: Motion,
    age: u64,
) -> Result<Option<Vec<usize>>> {
    let (dx, dy) = motion.travel(age);
    let cells = phases.cells_after(runner, object, age.into())?;
    let cells: Option<Vec<Cell>> =
        (cells.map(|cell| cell.map(|(x, y)| (x - dx, y - dy)))).collect();
    Ok(cells.and_then(|cells| free.making_up(&cells)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Core,
    /// Free objects. Debris counts as the trail of a maker of its own.
    Trail,
    FutureOutput,
}

/// Zones that have one role, maker and course.
struct Party {
    role: Role,
    maker: usize,
    course: Course,
    zones: ZoneTree,
}

impl Party {
    fn of(role: Role, maker: usize, Fleet { velocity, zones }: Fleet) -> Party {
        let course = Course::of(velocity);
        Party {
            role,
            maker,
            course,
            zones,
        }
    }

    /// False for those whose every meeting is known to be harmless.
    fn must_avoid(&self, other: &Party) -> bool {
        match (self.role, other.role) {
            (Role::Trail, Role::Trail) => false,
            _ if self.maker != other.maker => true,
            (Role::Core, _) | (_, Role::Core) => false,
            _ => self.course.own != other.course.own,
        }
    }
}
