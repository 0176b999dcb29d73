//! The names of objects, under any rule in which they behave as in Life.

use crate::format::apgcode::Apgcode;
use crate::rule::{Neighbourhood, Table, Topology};
use crate::{Board, FxHashMap, Rule, patterns};

impl Apgcode {
    /// The usual name of the object with this canonical code, if it is among the [`patterns`] and
    /// behaves under `rule`, on any grid, just as it does in Conway's Life.
    ///
    /// ```
    /// use sparse_life::Rule;
    /// use sparse_life::analysis::Apgcode;
    ///
    /// let beehive: Apgcode = "xs6_696".parse()?;
    /// assert_eq!(beehive.name(Rule::LIFE), Some("beehive"));
    /// assert_eq!(beehive.name("B36/S23".parse()?), Some("beehive"));
    /// assert_eq!(beehive.name("B35/S23".parse()?), None);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn name(&self, rule: Rule) -> Option<&'static str> {
        let (name, table) = (patterns::census_name(self.as_str())?, rule.table());
        // The code of a source has no cells that could be run, so it is named only under Life.
        (*table == Table::LIFE || runs_as_in_life(self.to_board().ok()?, self.period()?, table))
            .then_some(name)
    }
}

/// Whether `table` agrees with Life on every neighbourhood that occurs when `object` runs in Life.
fn runs_as_in_life(mut object: Board, period: u64, table: &Table) -> bool {
    for _ in 0..period {
        let mut neighbourhoods: FxHashMap<_, Neighbourhood> = FxHashMap::default();
        for cell in &object {
            Topology::Infinite.tally(cell, &mut neighbourhoods);
        }
        let agrees = |&around| table.lives(around) == Table::LIFE.lives(around);
        if !neighbourhoods.values().all(agrees) || object.step().is_err() {
            return false;
        }
    }
    true
}
