//! The isotropic rules in which a pattern runs the same.

use crate::analysis::give_up::{Attempt, if_possible};
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::base::budget::Budget;
use crate::cells::Cells;
use crate::rule::{Neighbourhood, Table, Transition};
use crate::{Board, Cell, FxHashMap, Limits, Result, Rule, Simulation};

/// The least and the greatest isotropic rule in which a pattern runs the same.
///
/// It does so in just those rules that have every [`Transition`] of the least, and none beyond the
/// greatest. Both keep the pattern's grid, and neither has `B0`.
///
/// ```
/// let glider = sparse_life::patterns::get("glider")?;
/// let range = glider.analyze(100)?.rule_range().unwrap();
/// assert_eq!(range.min().to_string(), "B3aijn/S2ae3jnr");
/// assert_eq!(glider.rule_range(4)?, Some(range));
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleRange {
    least: Rule,
    greatest: Rule,
}

impl RuleRange {
    /// The rule that has only the births and survivals that the pattern uses.
    pub fn min(&self) -> Rule {
        self.least
    }

    /// The rule that lacks only the births and survivals that would change the pattern.
    pub fn max(&self) -> Rule {
        self.greatest
    }
}

impl Board {
    /// The isotropic rules in which the next `generations` are the same as in this board's rule.
    ///
    /// There may be none if that rule is not isotropic itself. See [`RuleRange`] for an example.
    ///
    /// # Errors
    /// As for [`Simulation::advance`], under the default limits.
    pub fn rule_range(&self, generations: u64) -> Result<Option<RuleRange>> {
        rule_range_within(self, self.rule(), generations, Limits::default())
    }
}

impl Simulation {
    /// As [`Board::rule_range`]. See [`RuleRange`] for an example.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance). The pattern is gone through cell by cell, so it needs
    /// more memory.
    pub fn rule_range(&self, generations: u64) -> Result<Option<RuleRange>> {
        rule_range_within(self.cells(), self.rule(), generations, self.limits())
    }
}

fn rule_range_within(
    pattern: &dyn Cells,
    rule: Rule,
    generations: u64,
    limits: Limits,
) -> Result<Option<RuleRange>> {
    let space = Space::new(rule);
    let runner = &mut Runner::new(&space, Budget::new(limits), u64::MAX);
    let simulation = runner.copy(pattern)?;
    match if_possible(SeenNeighbourhoods::observe(runner, simulation, generations))? {
        Some(seen) => Ok(seen.rule_range(rule)),
        None => Err(runner.budget.out_of_memory().into()),
    }
}

/// Which of the 512 neighbourhoods have occurred in a pattern.
pub(crate) struct SeenNeighbourhoods([bool; 512]);

impl SeenNeighbourhoods {
    /// Runs `simulation`, which is at generation 0, for `generations`.
    pub fn observe(
        runner: &mut Runner,
        mut simulation: Simulation,
        generations: u64,
    ) -> Attempt<SeenNeighbourhoods> {
        let topology = runner.space.rule.topology();
        let mut tallies = FxHashMap::<Cell, Neighbourhood>::default();
        let mut is_seen = [false; 512];
        is_seen[0] = true;
        for generation in 1..=generations {
            for (index, cell) in simulation.iter().enumerate() {
                runner.poll_at(index)?;
                // A table that grows holds its old allocation and one of twice the size.
                runner.check_memory(3 * tallies.allocation_size() as u128)?;
                topology.tally(cell, &mut tallies);
            }
            if tallies.is_empty() {
                break;
            }
            for around in tallies.values() {
                is_seen[usize::from(around.0)] = true;
            }
            tallies.clear();
            runner.advance_to(&mut simulation, generation)?;
        }
        Ok(SeenNeighbourhoods(is_seen))
    }

    /// The isotropic rules that agree with `rule` on every neighbourhood seen, if there are any.
    pub fn rule_range(&self, rule: Rule) -> Option<RuleRange> {
        // For each transition that was seen, whether the cell must live.
        let mut required = [None; Transition::COUNT];
        let index = |around| Transition::around(around).index();
        for around in Neighbourhood::all() {
            let lives = rule.table().lives(around);
            if self.0[usize::from(around.0)]
                && required[index(around)].replace(lives) == Some(!lives)
            {
                return None;
            }
        }
        let table = |unseen| Table::from_fn(|around| required[index(around)].unwrap_or(unseen));
        let (least, greatest) = (table(false), table(true));
        Some(RuleRange {
            least: Rule::from_table(least, rule.topology()).ok()?,
            greatest: Rule::from_table(greatest, rule.topology()).ok()?,
        })
    }
}
