//! The bulk of a pattern: its live cells without the far outliers, such as escaped gliders.
//!
//! Outliers are found by Tukey's fences. The middle half of the cells' columns, and of their rows,
//! make a rectangle. A cell is an outlier if it lies too far from that rectangle for its size.

use sparse_life::{Cell, Engine, Rect, Simulation};

use crate::shared::bounds::grown;
use crate::shared::pattern::AnyPattern;

/// The distance to the fences, in longer sides of the middle rectangle. It is Tukey's factor for
/// values that are "far out".
const FENCE_FACTOR: u128 = 3;

/// The smallest rectangle around the bulk, or `None` if there is nothing to show.
///
/// A history is framed by its live cells, since most of an envelope may be the trails of gliders.
pub fn bounds(pattern: &AnyPattern) -> Option<Rect> {
    bounds_of_live_cells(pattern.simulation()).or_else(|| pattern.bounds())
}

fn bounds_of_live_cells(simulation: &Simulation) -> Option<Rect> {
    let (all, population) = (simulation.bounds()?, simulation.population());
    let cell_of_rank = |rank| {
        let axes: [Axis; 2] = [|cell| &mut cell.0, |cell| &mut cell.1];
        Cell::from(axes.map(|axis| coordinate_of_rank(simulation, all, axis, rank)))
    };
    let quarter = population / 4;
    let middle = Rect::new(
        cell_of_rank(quarter),
        cell_of_rank(population - 1 - quarter),
    );
    let distance = FENCE_FACTOR * middle.width().max(middle.height());
    let fences = grown(middle, distance.try_into().unwrap_or(u64::MAX));
    survey(simulation, fences).1
}

/// Selects one coordinate of a cell.
type Axis = fn(&mut Cell) -> &mut i64;

/// The coordinate of the live cell that has `rank` others before it along `axis`, by bisection.
fn coordinate_of_rank(simulation: &Simulation, bounds: Rect, axis: Axis, mut rank: u128) -> i64 {
    let (mut first, mut last) = (bounds.min(), bounds.max());
    while *axis(&mut first) < *axis(&mut last) {
        let (low, high) = (*axis(&mut first), *axis(&mut last));
        let (mut half_way, middle) = (last, low + (low.abs_diff(high) / 2) as i64);
        *axis(&mut half_way) = middle;
        match rank.checked_sub(survey(simulation, Rect::new(first, half_way)).0) {
            Some(rest) => (rank, *axis(&mut first)) = (rest, middle + 1),
            None => last = half_way,
        }
    }
    *axis(&mut first)
}

/// The population and the bounds of the live cells in `rect`.
fn survey(simulation: &Simulation, rect: Rect) -> (u128, Option<Rect>) {
    // A tree may have too many cells to visit. In any other form, a copy may take too much memory.
    if let Engine::HashLife | Engine::StreamLife = simulation.active_engine() {
        let part = simulation.cropped(rect);
        return (part.population(), part.bounds());
    }
    let (mut population, mut bounds) = (0, None::<Rect>);
    for cell in simulation.cells_in(rect) {
        let alone = Rect::new(cell, cell);
        population += 1;
        bounds = Some(bounds.map_or(alone, |bounds| bounds.union(alone)));
    }
    (population, bounds)
}
