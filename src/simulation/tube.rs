//! HashLife on a tube: a torus with one unbounded side.
//!
//! A pattern on a tube behaves like a pattern on the plane that is repeated along the bounded axis.
//! For n generations, only the copies within n cells of the grid matter, and a tree stores such
//! copies cheaply.

use super::engine::Algorithm;
use super::form::{Form, Forms};
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::engine::{Stepper, Stride};
use crate::rule::Isometry;
use crate::{Rect, Rule};

/// The copies for a longer stride, and what they grow into, might leave the plane.
const MAX_STRIDE: u64 = 1 << 58;
/// The work charged for each node of a copy. Making a node takes about half as long as computing a
/// result.
const WORK_PER_NODE: u64 = 3;
/// Adding copies needs this many times the tree's memory: the tree, its shifted image, the table
/// that builds the image, and their union are all held at once.
const COPY_MEMORY_FACTOR: usize = 4;

/// A tube's grid, and the shift from it to the next copy.
#[derive(Clone, Copy)]
pub(super) struct Tube {
    grid: Rect,
    shift: (i128, i128),
}

impl Tube {
    /// `None` unless the rule runs on a tube.
    pub fn of(rule: &Rule) -> Option<Tube> {
        let topology = rule.topology();
        let (width, height) = topology.sides();
        if !topology.has_seams() || (width != 0 && height != 0) {
            return None;
        }
        Some(Tube {
            grid: topology.grid()?,
            shift: (width.into(), height.into()),
        })
    }
}

/// Advances as [`Stepper::advance`] does. HashLife runs only on the plane, so this adds copies of
/// the grid, advances them all, and crops the result to the grid.
pub(super) fn advance(
    forms: &mut Forms,
    rule: &Rule,
    tube: Tube,
    limit: u64,
    budget: &mut Budget,
) -> Result<Stride, Halt> {
    let engine = forms.convert_to(Algorithm::HashLife, rule, budget)?;
    let (limit, work_before) = (limit.min(MAX_STRIDE), budget.work);
    let mut generations = 0;
    let outcome = add_copies(engine, tube, limit, budget).and_then(|()| {
        while generations < limit {
            generations += engine.advance(limit - generations, budget)?.generations;
        }
        Ok(())
    });
    let on_grid = Form::part(engine.cells(), tube.grid, *rule);
    forms.restore(&on_grid, *rule);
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
    tube: Tube,
    margin: u64,
    budget: &mut Budget,
) -> Result<(), Halt> {
    // Each round doubles the copies, on one side and then on the other.
    let ((dx, dy), mut before, mut after) = (tube.shift, 0, 0);
    while before.min(after) * (dx + dy) < margin.into() {
        let copies = before + 1 + after;
        let (side, times) = if before < after {
            (&mut before, -copies)
        } else {
            (&mut after, copies)
        };
        *side += copies;
        engine.trim_to(budget.memory / COPY_MEMORY_FACTOR);
        budget.check_memory(engine.memory().saturating_mul(COPY_MEMORY_FACTOR))?;
        let shift = Isometry::translation((times * dx, times * dy));
        let image = engine.cells().to_tree(budget)?.moved(shift);
        engine.apply_tree(Edit::Add, &image, budget)?;
        budget.work =
            (budget.work.checked_sub(WORK_PER_NODE * image.len() as u64)).ok_or(Halt::OutOfWork)?;
        budget.poll()?;
    }
    Ok(())
}
