//! HashLife on a tube: a torus with one unbounded side.
//!
//! A pattern on a tube is a pattern on the plane that repeats along the other axis. For n
//! generations, only the copies within n cells of the grid matter, and a tree holds those cheaply.

use crate::block::Edit;
use crate::budget::{Budget, Halt};
use crate::engine::{Stepper, Stride};
use crate::rule::Isometry;
use crate::{Rect, Rule};

/// The copies for a longer stride, and what they grow into, might leave the plane.
const LONGEST_STRIDE: u64 = 1 << 60;
/// Making a node takes about half as long as working out a future.
const WORK_PER_NODE: u64 = 3;

/// A tube's grid, and the shift from it to the next copy.
#[derive(Clone, Copy)]
pub(super) struct Period {
    grid: Rect,
    shift: (i128, i128),
}

/// `None` unless the rule runs on a tube.
pub(super) fn period(rule: &Rule) -> Option<Period> {
    let topology = rule.topology();
    let (width, height) = topology.sides();
    let is_tube = topology.has_seams() && (width == 0 || height == 0);
    let (grid, shift) = (
        is_tube.then(|| topology.grid())??,
        (width.into(), height.into()),
    );
    Some(Period { grid, shift })
}

/// Advances an engine that holds a tree and knows only the plane, as [`Stepper::advance`] does.
pub(super) fn advance(
    engine: &mut dyn Stepper,
    period: Period,
    most: u64,
    budget: &mut Budget,
) -> Result<Stride, Halt> {
    let (most, work_before) = (most.min(LONGEST_STRIDE), budget.work);
    let mut generations = 0;
    let outcome = add_copies(engine, period, most, budget).and_then(|()| {
        while generations < most {
            generations += engine.advance(most - generations, budget)?.generations;
        }
        Ok(())
    });
    Budget::unlimited(|budget| {
        let mut outside = engine.cells().to_tree(budget)?.cropped(Rect::PLANE);
        outside.edit_tree(Edit::Remove, &outside.cropped(period.grid));
        engine.apply_tree(Edit::Remove, &outside, budget)
    });
    match outcome {
        Err(halt) if generations == 0 => Err(halt),
        _ => Ok(Stride {
            generations,
            work: work_before - budget.work,
        }),
    }
}

/// Adds copies until they reach `margin` cells beyond the grid on both sides.
fn add_copies(
    engine: &mut dyn Stepper,
    Period {
        shift: (dx, dy), ..
    }: Period,
    margin: u64,
    budget: &mut Budget,
) -> Result<(), Halt> {
    // Each round triples the copies.
    let mut copies = 1;
    while (copies - 1) / 2 * (dx + dy) < margin.into() {
        let images = [-copies, copies].map(|times| Isometry::translation((times * dx, times * dy)));
        let tree = engine.cells().to_tree(budget)?;
        let images = images.map(|image| tree.moved(image));
        drop(tree);
        for image in images {
            engine.apply_tree(Edit::Add, &image, budget)?;
            budget.work = (budget.work.checked_sub(WORK_PER_NODE * image.len() as u64))
                .ok_or(Halt::OutOfWork)?;
            budget.poll()?;
        }
        copies *= 3;
    }
    Ok(())
}
