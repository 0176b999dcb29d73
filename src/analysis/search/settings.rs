//! All that decides a search's results, but the seeds.

use crate::{Board, Error, ErrorKind, Result, Rule, Soup};

/// Which soups a [`Search`](super::Search) runs, and how long it waits for them.
///
/// ```
/// use sparse_life::analysis::{Search, SearchSettings};
/// use sparse_life::{Soup, Symmetry};
///
/// let settings = SearchSettings::new()
///     .with_rule("B36/S23".parse()?)
///     .with_soup(Soup::default().with_symmetry(Symmetry::C2)?)
///     .with_generations(10_000);
/// Search::new(settings).run(0..5)?;
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchSettings {
    rule: Rule,
    soup: Soup,
    generations: u64,
    max_population: u64,
}

impl Default for SearchSettings {
    fn default() -> SearchSettings {
        SearchSettings {
            rule: Rule::LIFE,
            soup: Soup::default(),
            generations: 100_000,
            max_population: 100_000,
        }
    }
}

impl SearchSettings {
    /// The default settings.
    pub fn new() -> SearchSettings {
        SearchSettings::default()
    }

    /// The rule: Conway's Life by default.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The recipe of the soups: 16×16 and half alive by default.
    pub fn soup(&self) -> Soup {
        self.soup
    }

    /// How long a soup may take to settle: 100,000 generations by default.
    pub fn generations(&self) -> u64 {
        self.generations
    }

    /// A soup that is seen with more cells than this counts as unsettled: 100,000 by default.
    pub fn max_population(&self) -> u64 {
        self.max_population
    }

    /// Sets [`rule`](Self::rule).
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> SearchSettings {
        SearchSettings { rule, ..self }
    }

    /// Sets [`soup`](Self::soup).
    #[must_use]
    pub fn with_soup(self, soup: Soup) -> SearchSettings {
        SearchSettings { soup, ..self }
    }

    /// Sets [`generations`](Self::generations).
    #[must_use]
    pub fn with_generations(self, generations: u64) -> SearchSettings {
        SearchSettings {
            generations,
            ..self
        }
    }

    /// Sets [`max_population`](Self::max_population).
    #[must_use]
    pub fn with_max_population(self, max_population: u64) -> SearchSettings {
        SearchSettings {
            max_population,
            ..self
        }
    }

    /// The soup that a search runs for `seed`, under these settings' rule.
    ///
    /// # Errors
    /// If the soup's area does not fit a bounded rule's grid.
    pub fn generate(&self, seed: u64) -> Result<Board> {
        self.check()?;
        Ok(Board::with_rule(self.rule).with_cells(self.soup.cells(seed)))
    }

    pub(super) fn check(&self) -> Result<()> {
        let area = self.soup.area();
        match self.rule.grid() {
            Some(grid) if grid.union(area) != grid => {
                let cause = format!("the soup, {area}, does not fit the rule's grid, {grid}");
                Err(Error::new(ErrorKind::OutsideGrid, cause))
            }
            _ => Ok(()),
        }
    }

    /// The key and the value of each setting, as in a saved search.
    pub(super) fn fields(&self) -> [(&'static str, String); 6] {
        let ((left, top), (right, bottom)) = (self.soup.area().min(), self.soup.area().max());
        [
            ("rule", self.rule.to_string()),
            ("area", format!("{left} {top} {right} {bottom}")),
            ("density", self.soup.density().to_string()),
            ("symmetry", self.soup.symmetry().to_string()),
            ("generations", self.generations.to_string()),
            ("max-population", self.max_population.to_string()),
        ]
    }
}
