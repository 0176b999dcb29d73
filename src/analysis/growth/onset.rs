//! Finds where each source is, and the generation from which it repeats.
//!
//! A source's *own cells* are those of its part without the finished output. The pattern is run
//! again from the start, and searched for them once in every period.

use super::cores::cell_set;
use super::parts::ProvenSource;
use super::source::Source;
use crate::analysis::objects::object::PhaseCache;
use crate::analysis::runner::Runner;
use crate::base::geometry::moved;
use crate::cells::Cells;
use crate::{Cell, FxHashSet, Rect, Result};

/// The most periods before the proof that are searched. Under the default limit that is all of them.
const MAX_PERIODS: u64 = 1 << 16;

/// Describes the `sources` that `pattern` was proven to have at `generation`, which are sorted by
/// period. `offset` is added to their positions.
#[inline(never)]
pub(in crate::analysis) fn locate_sources(
    runner: &mut Runner,
    pattern: &dyn Cells,
    sources: &[ProvenSource],
    generation: u64,
    offset: Cell,
) -> Result<Vec<Source>> {
    let mut located = Vec::new();
    for sources in sources.chunk_by(|one, next| one.motion.period == next.motion.period) {
        let period = sources[0].motion.period;
        // Generations are counted in periods here. `end` is the first that the proof covers.
        let (end, wait) = (
            generation.div_ceil(period),
            (period - generation % period) % period,
        );
        let start = end.saturating_sub(MAX_PERIODS);
        // For each source, its own cells at `end`, and the count since which they have been there.
        let mut searches = Vec::new();
        for source in sources {
            searches.push((own_cells(runner, source, wait)?, start));
        }
        let shift = |source: &ProvenSource, count: u64| {
            let (dx, dy) = source.motion.travel((end - count) * period);
            (-dx, -dy)
        };
        let mut simulation = runner.copy(pattern)?;
        for count in start..end {
            runner.advance_to(&mut simulation, count * period)?;
            for (source, (cells, since)) in sources.iter().zip(&mut searches) {
                let shift = shift(source, count);
                let is_there = |&cell| moved(cell, shift).is_some_and(|at| simulation.contains(at));
                if !cells.iter().all(is_there) {
                    *since = count + 1;
                }
            }
        }
        for (source, (cells, since)) in sources.iter().zip(&searches) {
            let place = |cell| moved(moved(cell, shift(source, *since))?, offset);
            let bounds = runner.space.extent(cells);
            let corners = place(bounds.min()).zip(place(bounds.max()));
            located.push(Source {
                kind: source.kind(),
                motion: source.motion,
                output: source.output(),
                repeats_from: since.saturating_mul(period),
                bounds: corners.map(|(min, max)| Rect::new(min, max)),
            });
        }
    }
    Ok(located)
}

/// The own cells of `source`, `wait` generations after the proof.
#[inline(never)]
fn own_cells(runner: &mut Runner, source: &ProvenSource, wait: u64) -> Result<Vec<Cell>> {
    let mut simulation = runner.start_large(&source.part.cells)?;
    runner.advance_to(&mut simulation, wait)?;
    let mut cells = Vec::from_iter(simulation.iter());
    let mut own = cell_set(&cells);
    if let Some(cut) = source.cut {
        // All that is ahead of the cut and repeats in space is output.
        for &cell in &cells {
            let mut next = Some(cell).filter(|&cell| cut.is_in_new_strip(cell));
            while let Some(cell) = next.filter(|cell| own.remove(cell)) {
                next = moved(cell, cut.motion.displacement);
            }
        }
        cells.retain(|&cell| cut.is_ahead(cell));
    } else {
        remove_newer_output(runner, source, wait, &mut own)?;
    }
    cells.retain(|cell| own.contains(cell));
    Ok(cells)
}

/// Follows each trail of `source` towards it, and removes its objects from `cells`, which are `wait`
/// generations after the proof.
fn remove_newer_output(
    runner: &mut Runner,
    source: &ProvenSource,
    wait: u64,
    cells: &mut FxHashSet<Cell>,
) -> Result<()> {
    let (stride, mut phases) = (source.stride(), PhaseCache::default());
    for object in &source.part.output {
        runner.poll()?;
        for younger_by in (1..).map(|strides| strides * stride.period) {
            let age = i128::from(wait) - i128::from(younger_by);
            let mut copy = Vec::new();
            for cell in phases.cells_after(runner, object, age)?.flatten() {
                copy.extend(moved(cell, stride.travel(younger_by)));
            }
            if copy.is_empty() || !copy.iter().all(|cell| cells.contains(cell)) {
                break;
            }
            for cell in &copy {
                cells.remove(cell);
            }
        }
    }
    Ok(())
}
