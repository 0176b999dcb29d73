//! HashLife on a tube: a torus with one unbounded side.
//!
//! A pattern on a tube is a pattern on the plane that repeats along the other axis. For n
//! generations, only the copies within n cells of the grid matter, and a tree holds those cheaply.

use super::engine::Algorithm;
use super::form::{Form, Forms};
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::engine::{Stepper, Stride};
use crate::rule::Isometry;
use crate::{Rect, Rule};

/// The copies for a longer stride, and what they grow into, might leave the plane.
const LONGEST_STRIDE: u64 = 1 << 58;
/// Making a node takes about half as long as working out a result.
const WORK_PER_NODE: u64 = 3;
/// The tree, its image, the table that makes the image, and their union are held at once.
const ROOM_TO_COPY: usize = 4;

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

/// Advances on HashLife, which knows only the plane, as [`Stepper::advance`] does.
pub(super) fn advance(
    forms: &mut Forms,
    rule: &Rule,
    period: Period,
    most: u64,
    budget: &mut Budget,
) -> Result<Stride, Halt> {
    let engine = forms.convert_to(Algorithm::HashLife, rule, budget)?;
    let (most, work_before) = (most.min(LONGEST_STRIDE), budget.work);
    let mut generations = 0;
    let outcome = add_copies(engine, period, most, budget).and_then(|()| {
        while generations < most {
            generations += engine.advance(most - generations, budget)?.generations;
        }
        Ok(())
    });
    let on_grid = Form::part(engine.cells(), period.grid, *rule);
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
    period: Period,
    margin: u64,
    budget: &mut Budget,
) -> Result<(), Halt> {
    // Each round doubles the copies, on one side and then on the other.
    let ((dx, dy), mut before, mut after) = (period.shift, 0, 0);
    while before.min(after) * (dx + dy) < margin.into() {
        let copies = before + 1 + after;
        let (side, times) = if before < after {
            (&mut before, -copies)
        } else {
            (&mut after, copies)
        };
        *side += copies;
        engine.trim_to(budget.memory / ROOM_TO_COPY);
        budget.check_memory(engine.memory().saturating_mul(ROOM_TO_COPY))?;
        let shift = Isometry::translation((times * dx, times * dy));
        let image = engine.cells().to_tree(budget)?.moved(shift);
        engine.apply_tree(Edit::Add, &image, budget)?;
        budget.work =
            (budget.work.checked_sub(WORK_PER_NODE * image.len() as u64)).ok_or(Halt::OutOfWork)?;
        budget.poll()?;
    }
    Ok(())
}
