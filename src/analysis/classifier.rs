//! The one path that every pattern takes: a search's soups, a single analysis, and a caller's own.

use std::fmt;
use std::ops::ControlFlow;

use super::analyzer::Analyzer;
use super::judge::Judge;
use super::objects::census::Census;
use super::runner::Runner;
use super::settling::SettlingOutcome;
use super::space::Space;
use super::verdict::Analysis;
use super::workspace::{Given, Specimen, Workspace};
use crate::base::budget::{Budget, Watch, latched};
use crate::cells::Cells;
use crate::{Board, Rect, Result, Rule};

/// A pattern whose centre is further than this from (0, 0) is moved there first, so that it has
/// practically the whole plane to grow in.
const MAX_CENTRE_OFFSET: u64 = 1 << 32;

/// Analyses one pattern after another, and remembers the objects that it has met.
///
/// A million small patterns then cost what a soup [`Search`](super::Search) does. What it remembers
/// saves time and never changes an answer. It takes patterns under any rule, on any grid and at any
/// position, but starts afresh whenever the rule changes. Creating one costs nothing, so give each
/// thread its own, as rayon's `map_init` does.
///
/// ```
/// use sparse_life::analysis::{Analyzer, Classifier};
/// use sparse_life::patterns;
///
/// let mut classifier = Classifier::new(Analyzer::new());
/// let (glider, block) = (patterns::get("glider")?, patterns::get("block")?);
/// let mut clean_hits = 0;
/// for lane in -8..=8 {
///     let collision = &glider | block.translated((12 + lane, 12))?;
///     let census = classifier.census(&collision)?.expect("it settles");
///     clean_hits += u32::from(census.is_empty());
/// }
/// assert_eq!(clean_hits, 6);
///
/// assert_eq!(classifier.analyze(&patterns::get("diehard")?)?.lifespan(), Some(130));
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Default)]
pub struct Classifier {
    analyzer: Analyzer,
    /// The rule of the last pattern, and what has been learnt under it.
    memory: Option<(Space, Workspace)>,
}

impl Classifier {
    /// A classifier with the options of `analyzer`, which has met no object yet.
    pub fn new(analyzer: Analyzer) -> Classifier {
        Classifier {
            analyzer,
            memory: None,
        }
    }

    /// The objects that `board` settles into, escaping ships included. [`Classifier`] has an example.
    ///
    /// The census is empty if the pattern dies, and `None` unless it is proven to settle within the
    /// limits, so a gun has none. This is faster than [`analyze`](Self::analyze), since it does not
    /// find the lifespan.
    ///
    /// # Errors
    /// As for [`Analyzer::analyze`], and if the pattern is unproven because a proof did not fit under
    /// the memory cap.
    pub fn census(&mut self, board: &Board) -> Result<Option<Census>> {
        let budget = self.analyzer.budget();
        self.judge(board, board.rule(), budget, |judge| judge.census())
    }

    /// Says what `board` is, as [`Analyzer::analyze`] does. [`Classifier`] has an example.
    ///
    /// # Errors
    /// As for [`Analyzer::analyze`].
    pub fn analyze(&mut self, board: &Board) -> Result<Analysis> {
        self.analyze_cells(board, board.rule(), &mut |_| ControlFlow::Continue(()))
    }

    pub(super) fn analyze_cells(
        &mut self,
        cells: &dyn Cells,
        rule: Rule,
        watch: Watch,
    ) -> Result<Analysis> {
        let watch = &mut latched(watch);
        let budget = self.analyzer.budget().with_watch(watch);
        self.judge(cells, rule, budget, |judge| judge.analysis())
    }

    /// Runs one soup of a search that has this many `threads`, within that thread's `budget`.
    pub(super) fn settle_soup(
        &mut self,
        soup: &dyn Specimen,
        rule: Rule,
        budget: &mut Budget,
        threads: usize,
    ) -> Result<SettlingOutcome> {
        let limit = self.analyzer.generations();
        let (mut runner, workspace) = self.prepare(rule, budget.part(), soup.area().area());
        runner.spare_memory /= threads;
        workspace.settle(&mut runner, soup, limit)
    }

    /// Puts `question` to a judge of `cells`.
    fn judge<T>(
        &mut self,
        cells: &dyn Cells,
        rule: Rule,
        mut budget: Budget,
        question: fn(&mut Judge) -> Result<T>,
    ) -> Result<T> {
        cells.check_grid(rule.topology())?;
        let limit = self.analyzer.generations();
        let (mut runner, workspace) = self.prepare(rule, budget.part(), cells.population());
        let area_of = |cells: &dyn Cells| cells.bounds().unwrap_or(Rect::of_cell((0, 0)));
        let (centred, area, offset) = (&mut None, area_of(cells), (0, 0));
        let mut pattern = Given {
            cells,
            area,
            offset,
        };
        let (x, y) = runner.space.centre(area);
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_CENTRE_OFFSET {
            let offset = (x.max(-i64::MAX), y.max(-i64::MAX));
            let moved = runner.copy(cells)?.translated((-offset.0, -offset.1))?;
            let cells = centred.insert(moved).cells();
            pattern = Given {
                cells,
                area: area_of(cells),
                offset,
            };
        }
        question(&mut Judge {
            runner: &mut runner,
            workspace,
            pattern: &pattern,
            limit,
        })
    }

    /// The runner for a pattern that starts with `population` cells, and the workspace for `rule`.
    fn prepare<'a>(
        &'a mut self,
        rule: Rule,
        budget: Budget<'a>,
        population: u128,
    ) -> (Runner<'a>, &'a mut Workspace) {
        self.memory.take_if(|(space, _)| space.rule != rule);
        let fresh = || (Space::new(rule), Workspace::default());
        let (space, workspace) = self.memory.get_or_insert_with(fresh);
        // An equal rule may be written differently, and boards in the result print it.
        space.rule = rule;
        (self.analyzer.runner(space, budget, population), workspace)
    }
}

impl fmt::Debug for Classifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Classifier")
            .field("analyzer", &self.analyzer)
            .finish_non_exhaustive()
    }
}
