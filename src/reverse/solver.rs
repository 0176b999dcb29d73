//! The SAT solver, under a [`Budget`] whose work is counted in conflicts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, Theory, TheoryArg, lbool};

use super::relation::Relation;
use crate::base::budget::{Budget, Halt};

/// The solver's tables for one variable, with the heads of its two watch lists.
pub(super) const VARIABLE_BYTES: usize = 200;
/// The solver addresses its clauses by 32-bit indices of 4-byte words, and would panic beyond them.
pub(super) const MAX_BYTES: usize = (4_usize << 20).saturating_mul(4 << 10);
/// The solver's decisions between two polls, which take well under a millisecond on average.
const DECISIONS_PER_POLL: usize = 32;

/// The bytes of a clause with this many literals. It has a header and two watches, and all of it is
/// counted twice, since the solver copies its clauses to compact them and doubles its lists.
pub(super) fn clause_bytes(literals: usize) -> usize {
    2 * (28 + 4 * literals)
}

/// What the solver's callbacks and its caller both see.
#[derive(Default)]
struct Counters {
    bytes: AtomicUsize,
    conflicts_left: AtomicU64,
    is_halted: AtomicBool,
}

struct SharedCounters(Arc<Counters>);

impl Callbacks for SharedCounters {
    /// Called with the clause that each conflict teaches.
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        let left = self.0.conflicts_left.load(Relaxed);
        (self.0.conflicts_left).store(left.saturating_sub(1), Relaxed);
        self.0.bytes.fetch_add(clause_bytes(clause.len()), Relaxed);
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.0.bytes.fetch_sub(clause_bytes(clause.len()), Relaxed);
    }

    fn stop(&self) -> bool {
        self.0.is_halted.load(Relaxed) || self.0.conflicts_left.load(Relaxed) == 0
    }
}

/// Polls the budget during one search. The solver owns its callbacks, so they cannot borrow a budget.
/// It only borrows a *theory*, which it consults before each decision.
struct Poller<'a, 'b> {
    budget: &'a mut Budget<'b>,
    counters: &'a Counters,
    decisions: usize,
    levels: usize,
    halt: Option<Halt>,
}

impl Poller<'_, '_> {
    /// Takes the conflicts since the last call off the budget, and adds them to its progress.
    fn charge(&mut self) {
        let left = self.counters.conflicts_left.load(Relaxed);
        self.budget.progress.done += self.budget.work - left;
        self.budget.work = left;
    }
}

impl Theory for Poller<'_, '_> {
    fn partial_check(&mut self, _: &mut TheoryArg) {
        self.decisions += 1;
        if self.decisions.is_multiple_of(DECISIONS_PER_POLL) && self.halt.is_none() {
            self.charge();
            let fits = self.budget.check_memory(self.counters.bytes.load(Relaxed));
            self.halt = fits.and_then(|()| self.budget.poll()).err();
            (self.counters.is_halted).store(self.halt.is_some(), Relaxed);
        }
    }

    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.levels += 1;
    }

    fn pop_levels(&mut self, count: usize) {
        self.levels -= count;
    }

    fn n_levels(&self) -> usize {
        self.levels
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("this theory deduces nothing")
    }
}

pub(super) struct Solver {
    inner: batsat::Solver<SharedCounters>,
    counters: Arc<Counters>,
    /// A variable that is always true.
    truth: Lit,
    /// A buffer for the clause that is being added.
    clause: Vec<Lit>,
}

impl Solver {
    pub fn new() -> Solver {
        // A pattern is solved piece by piece, and what was learnt about one piece stays useful. So
        // these settings restart less often, forget more slowly and keep more clauses than the
        // defaults. They were tuned on the published orphans and on soups of 8×8 and 30×30.
        let options = SolverOpts {
            luby_restart: false,
            restart_inc: 1.5,
            var_decay: 0.995,
            learntsize_factor: 2.0,
            ..SolverOpts::default()
        };
        let counters = Arc::default();
        let mut inner = batsat::Solver::new(options, SharedCounters(Arc::clone(&counters)));
        let truth = Lit::new(inner.new_var_default(), true);
        inner.add_clause_reuse(&mut vec![truth]);
        Solver {
            inner,
            counters,
            truth,
            clause: Vec::new(),
        }
    }

    /// About how many bytes the solver holds.
    pub fn memory(&self) -> usize {
        self.counters.bytes.load(Relaxed)
    }

    pub fn constant(&self, value: bool) -> Lit {
        if value { self.truth } else { !self.truth }
    }

    /// A new variable. The solver tries false first, which keeps predecessors sparse.
    pub fn variable(&mut self) -> Lit {
        self.counters.bytes.fetch_add(VARIABLE_BYTES, Relaxed);
        Lit::new(self.inner.new_var_default(), true)
    }

    /// Requires one of the `literals` to be true.
    pub fn add_clause(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(literals);
        if !self.clause.contains(&self.truth) {
            self.inner.add_clause_reuse(&mut self.clause);
            (self.counters.bytes).fetch_add(clause_bytes(self.clause.len()), Relaxed);
        }
    }

    /// Requires `relation` to hold among the unary `numbers`.
    pub fn add_relation(&mut self, relation: &Relation, numbers: &[&[Lit]]) {
        for clause in &relation.clauses {
            let literals = clause.iter();
            self.add_clause(literals.map(|term| numbers[term.number][term.variable] ^ !term.value));
        }
    }

    /// The sum of two unary numbers, through their [`Relation::sum`].
    pub fn sum<const N: usize>(&mut self, relation: &Relation, a: &[Lit], b: &[Lit]) -> [Lit; N] {
        let zero = self.constant(false);
        if let Some((_, other)) = [(a, b), (b, a)].iter().find(|(one, _)| one[0] == zero) {
            return std::array::from_fn(|n| other.get(n).copied().unwrap_or(zero));
        }
        let sum = std::array::from_fn(|_| self.variable());
        self.add_relation(relation, &[a, b, &sum]);
        for pair in sum.windows(2) {
            self.add_clause([pair[0], !pair[1]]);
        }
        sum
    }

    /// Whether all the clauses and the `assumptions` can be true together. After a halt, the next call
    /// starts from what this one has learnt.
    pub fn solve(&mut self, assumptions: &[Lit], budget: &mut Budget) -> Result<bool, Halt> {
        self.counters.conflicts_left.store(budget.work, Relaxed);
        self.counters.is_halted.store(false, Relaxed);
        let mut poller = Poller {
            budget,
            counters: &self.counters,
            decisions: 0,
            levels: 0,
            halt: None,
        };
        let answer = self.inner.solve_limited_th(&mut poller, assumptions);
        poller.charge();
        match answer == lbool::UNDEF {
            true => Err(poller.halt.unwrap_or(Halt::OutOfWork)),
            false => Ok(answer == lbool::TRUE),
        }
    }

    /// The value of `literal` in the solution that was just found.
    pub fn value(&self, literal: Lit) -> bool {
        self.inner.value_lit(literal) == lbool::TRUE
    }

    /// Whether the clauses have been shown to have no solution, under any assumptions.
    pub fn is_exhausted(&self) -> bool {
        !self.inner.is_ok()
    }
}
