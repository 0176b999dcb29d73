//! The clauses that tie a cell's next state to its neighbourhood.
//!
//! Under a B/S rule only the number of live neighbours matters, so partial sums are shared. The
//! plane is cut into 2×2 squares, and the nine cells around any cell fall into four parts:
//!
//! ```text
//! k r r     s  the cell's own square, whose sum serves four cells
//! c s s     r  a row of the square above or below, which is half of that square's sum
//! c s s     c  a column of the square beside it
//!           k  a corner
//! ```
//!
//! Of a dozen ways to share sums, Knuth's among them, this one proved the published orphans the
//! fastest. Any other rule gets clauses over the nine cells themselves.

use batsat::Lit;

use super::relation::{Relation, Validity};
use super::solver::{Solver, VARIABLE_BYTES, clause_bytes};
use crate::rule::{Counts, Neighbourhood, Table};
use crate::{Cell, FxHashMap};

/// The clauses of one rule, as patterns that are filled in for each cell.
#[derive(Clone, Debug)]
pub(super) enum Encoding {
    /// The relation is among the nine cells, in reading order, and the next state.
    ByCells(Relation),
    BySums {
        /// Among the square, the row, the column, the corner, the cell and its next state.
        rule: Relation,
        sum_of_two: Relation,
        sum_of_four: Relation,
    },
}

/// The sums that one generation's cells have in the formula so far, by the variables that they add.
#[derive(Default)]
pub(super) struct Sums {
    of_two: FxHashMap<[Lit; 2], [Lit; 2]>,
    of_four: FxHashMap<[[Lit; 2]; 2], [Lit; 4]>,
}

impl Encoding {
    pub fn new(table: &Table) -> Encoding {
        match table.counts() {
            Some(counts) => Encoding::BySums {
                rule: Relation::new(&[4, 2, 2, 1, 1, 1], &|values| by_sums(counts, values)),
                sum_of_two: Relation::sum(1),
                sum_of_four: Relation::sum(2),
            },
            None => Encoding::ByCells(Relation::new(&[1; 10], &|values| {
                let bits = (values[..9].iter()).fold(0, |bits, &cell| bits << 1 | cell as u16);
                Validity::allowed_if(table.lives(Neighbourhood(bits)) == (values[9] == 1))
            })),
        }
    }

    /// The most bytes that the solver needs for one cell in one generation.
    pub fn bytes_per_cell(&self) -> usize {
        let bytes = |relation: &Relation| -> usize {
            let clauses = relation.clauses.iter();
            clauses.map(|clause| clause_bytes(clause.len())).sum()
        };
        match self {
            Encoding::ByCells(rule) => VARIABLE_BYTES + bytes(rule),
            // A square has two rows, two columns and one total, which make twelve variables.
            Encoding::BySums {
                rule,
                sum_of_two,
                sum_of_four,
            } => 4 * VARIABLE_BYTES + bytes(rule) + bytes(sum_of_two) + bytes(sum_of_four) / 4,
        }
    }

    /// Requires `next` to be the next state of the cell at `(x, y)`. `at` gives the cell at an offset
    /// from that one.
    pub fn add(
        &self,
        (x, y): Cell,
        at: &dyn Fn(i64, i64) -> Lit,
        next: Lit,
        sums: &mut Sums,
        solver: &mut Solver,
    ) {
        match self {
            Encoding::ByCells(rule) => {
                let cells = Neighbourhood::OFFSETS.map(|(dx, dy)| [at(dx, dy)]);
                let mut numbers: Vec<&[Lit]> = cells.iter().map(|cell| &cell[..]).collect();
                numbers.push(std::slice::from_ref(&next));
                solver.add_relation(rule, &numbers);
            }
            Encoding::BySums {
                rule,
                sum_of_two,
                sum_of_four,
            } => {
                // These point from the cell to the rest of its square.
                let (dx, dy) = (1 - 2 * (x & 1), 1 - 2 * (y & 1));
                let mut pair = |first: Lit, second: Lit| {
                    let cells = [first.min(second), first.max(second)];
                    *(sums.of_two.entry(cells))
                        .or_insert_with(|| solver.sum(sum_of_two, &cells[..1], &cells[1..]))
                };
                let [row, near, far] = [-dy, 0, dy].map(|y| pair(at(0, y), at(dx, y)));
                let column = pair(at(-dx, 0), at(-dx, dy));
                let halves = [near.min(far), near.max(far)];
                let square = *(sums.of_four.entry(halves))
                    .or_insert_with(|| solver.sum(sum_of_four, &halves[0], &halves[1]));
                let (corner, cell) = (at(-dx, -dy), at(0, 0));
                solver.add_relation(rule, &[&square, &row, &column, &[corner], &[cell], &[next]]);
            }
        }
    }
}

fn by_sums(counts: Counts, values: &[usize]) -> Validity {
    let (square, cell, next) = (values[0], values[4], values[5]);
    if !(cell..=cell + 3).contains(&square) {
        return Validity::Impossible;
    }
    let neighbours = values[..4].iter().sum::<usize>() - cell;
    let wanted = [counts.birth, counts.survival][cell];
    Validity::allowed_if(usize::from(wanted >> neighbours & 1) == next)
}
