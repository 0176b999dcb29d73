//! A question as clauses, and the solver's answers as cells.

use batsat::Lit;

use super::area::Area;
use super::encoding::{Encoding, Sums};
use super::question::{Question, Surroundings};
use super::solver::Solver;
use crate::Cell;
use crate::base::budget::{Budget, Halt};

/// The cells between two polls while clauses are added. Each takes up to 50 µs.
const CELLS_PER_POLL: usize = 64;

pub(super) struct Formula {
    pub solver: Solver,
    /// The cells of the first generation, with their variables.
    start: Vec<(Cell, Lit)>,
    /// Variable `n` is true if more than `n` of those cells are alive. It counts only as far as has
    /// been needed.
    population: Vec<Lit>,
}

impl Formula {
    pub fn new(
        question: &Question,
        surroundings: Surroundings,
        encoding: &Encoding,
        budget: &mut Budget,
    ) -> Result<Formula, Halt> {
        let (last, topology) = (question.generations, question.target.rule().topology());
        let reach = |generation| question.reach(surroundings, generation);
        let area = Area::new(question.rect(), reach(0).max(reach(last)), topology, budget)?;
        let state = |cell: Cell, generation: u64, solver: &mut Solver| match area.on_board(cell) {
            None if surroundings == Surroundings::Dead => solver.constant(false),
            Some(cell) if generation == last && !question.free_cells.contains(cell) => {
                solver.constant(question.target.contains(cell))
            }
            _ => solver.variable(),
        };

        let mut solver = Solver::new();
        let (mut start, mut earlier) = (Vec::new(), Vec::new());
        for (index, &cell) in area.within(reach(0)).iter().enumerate() {
            let variable = state(cell, 0, &mut solver);
            earlier.push(variable);
            start.extend(area.on_board(cell).map(|cell| (cell, variable)));
            budget.poll_at(index)?;
        }
        let dead = solver.constant(false);
        for generation in 1..=last {
            let (mut later, mut sums) = (Vec::new(), Sums::default());
            for (index, &cell) in area.within(reach(generation)).iter().enumerate() {
                let next = state(cell, generation, &mut solver);
                let at = |dx, dy| {
                    let neighbour = area.neighbour(cell, (dx, dy));
                    *neighbour.and_then(|i| earlier.get(i)).unwrap_or(&dead)
                };
                encoding.add(cell, &at, next, &mut sums, &mut solver);
                later.push(next);
                if index.is_multiple_of(CELLS_PER_POLL) {
                    budget.check_memory(solver.memory())?;
                    budget.poll()?;
                }
            }
            earlier = later;
        }
        Ok(Formula {
            solver,
            start,
            population: Vec::new(),
        })
    }

    /// The live cells of a start that has at most `max_population` of them, and that has not been
    /// excluded.
    pub fn solve(
        &mut self,
        max_population: u64,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Cell>>, Halt> {
        let mut assumptions = Vec::new();
        if max_population < self.start.len() as u64 {
            let max = max_population as usize;
            if max >= self.population.len() {
                let cells: Vec<Lit> = self.start.iter().map(|&(_, variable)| variable).collect();
                self.population = count(&cells, max + 1, &mut self.solver, budget)?;
            }
            assumptions.push(!self.population[max]);
        }
        let has_solution = self.solver.solve(&assumptions, budget)?;
        let live = (self.start.iter()).filter(|&&(_, variable)| self.solver.value(variable));
        Ok(has_solution.then(|| live.map(|&(cell, _)| cell).collect()))
    }

    /// Rules out the start that was just found.
    pub fn exclude_solution(&mut self) {
        let differs = |&(_, variable): &(Cell, Lit)| variable ^ self.solver.value(variable);
        let clause: Vec<Lit> = self.start.iter().map(differs).collect();
        self.solver.add_clause(clause);
    }
}

/// A unary number that is at least the count of true `cells`, or `max` if that is less. This is the
/// totalizer encoding of Bailleux and Boufkhad, with only the clauses that an upper limit needs.
fn count(
    cells: &[Lit],
    max: usize,
    solver: &mut Solver,
    budget: &mut Budget,
) -> Result<Vec<Lit>, Halt> {
    if cells.len() <= 1 {
        return Ok(cells.to_vec());
    }
    let (left, right) = cells.split_at(cells.len() / 2);
    let left = count(left, max, solver, budget)?;
    let right = count(right, max, solver, budget)?;
    let total: Vec<Lit> = (0..cells.len().min(max))
        .map(|_| solver.variable())
        .collect();
    let below = |number: &[Lit], value: usize| value.checked_sub(1).map(|n| !number[n]);
    for a in 0..=left.len() {
        for b in (0..=right.len()).filter(|b| (1..=total.len()).contains(&(a + b))) {
            let literals = [below(&left, a), below(&right, b), Some(total[a + b - 1])];
            solver.add_clause(literals.into_iter().flatten());
        }
        budget.check_memory(solver.memory())?;
        budget.poll()?;
    }
    Ok(total)
}
