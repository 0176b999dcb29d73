//! The public interface of a soup search.

use std::ops::{ControlFlow, Range};

use super::settings::SearchSettings;
use super::sharing;
use super::tally::SearchTally;
use crate::analysis::objects::census::Census;
use crate::{Error, ErrorKind, Limits, Progress, Result, Threads};

/// A soup search: its settings, the seeds that it has run, and what their soups left.
///
/// The results depend only on the settings and on which seeds were run. So searches of separate
/// seeds can run anywhere, be [saved](Search::save), and be [merged](Search::merge).
///
/// ```
/// use sparse_life::analysis::Search;
///
/// let mut search = Search::default();
/// search.run(0..20)?;
/// assert!(search.census().count("xs4_33") > 0);
///
/// let seed = search.sample_seed("xq4_153").expect("a soup that emits a glider");
/// let soup = search.settings().generate(seed)?;
/// assert!(soup.analyze(100_000)?.census().unwrap().count("xq4_153") > 0);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Search {
    settings: SearchSettings,
    pub(super) tally: SearchTally,
    threads: Threads,
    limits: Limits,
}

impl Search {
    /// A search that has run no seeds yet. [`SearchSettings`] has an example.
    pub fn new(settings: SearchSettings) -> Search {
        Search {
            settings,
            ..Search::default()
        }
    }

    /// Sets how many threads [`run`](Self::run) may use. The default is all.
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
    }

    /// Sets the limits of [`run`](Self::run). The threads share the memory cap, and a soup that needs
    /// more than a share is run alone. The results themselves do not count towards it.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Runs the soups of those `seeds` that have not been run yet, and adds them to the results.
    /// [`Search`] has an example.
    ///
    /// # Errors
    /// If the soups do not fit a bounded rule's grid, or one does not fit under the memory cap.
    /// The soups that were finished stay in the results.
    pub fn run(&mut self, seeds: Range<u64>) -> Result<()> {
        self.run_with(seeds, |_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), but often shows `watch`, on this thread, how many soups are finished.
    ///
    /// ```
    /// use std::ops::ControlFlow::{Break, Continue};
    /// use sparse_life::analysis::Search;
    ///
    /// let mut search = Search::default();
    /// let ending = search.run_with(0..u64::MAX, |soups| match soups.done() {
    ///     ..100 => Continue(()),
    ///     _ => Break(()),
    /// });
    /// assert!(ending.is_err() && search.soup_count() >= 100);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`run`](Self::run), and [`Cancelled`](ErrorKind::Cancelled) if `watch` breaks. Running
    /// the same seeds again then carries on.
    pub fn run_with(
        &mut self,
        seeds: Range<u64>,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        self.settings.check()?;
        let (settings, tally) = (&self.settings, &mut self.tally);
        sharing::run(
            settings,
            seeds,
            self.threads,
            self.limits,
            tally,
            &mut watch,
        )
    }

    /// Adds the results of `other`, just as if this search had run its seeds too.
    ///
    /// ```
    /// use sparse_life::analysis::Search;
    ///
    /// let (mut search, mut other) = (Search::default(), Search::default());
    /// search.run(0..50)?;
    /// other.run(50..100)?;
    /// search.merge(&other)?;
    /// assert!(search.seeds().eq([0..100]));
    /// assert_eq!((search.soup_count(), search.unsettled().len()), (100, 0));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the settings differ, or both have run the same seed. Nothing is then added.
    pub fn merge(&mut self, other: &Search) -> Result<()> {
        let cause = if let Some([ours, theirs]) = self.settings.difference(&other.settings) {
            format!("cannot merge a search with {theirs} into one with {ours}")
        } else if let Some(seeds) = self.tally.seeds.overlap(&other.tally.seeds) {
            format!("cannot merge two searches that both ran the seeds {seeds:?}")
        } else {
            self.tally.absorb(&other.tally);
            return Ok(());
        };
        Err(Error::new(ErrorKind::InvalidArgument, cause))
    }

    /// The settings, which also [give the soup](SearchSettings::generate) of any seed.
    pub fn settings(&self) -> &SearchSettings {
        &self.settings
    }

    /// The seeds that have been run, in order, in as few ranges as can be.
    pub fn seeds(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        self.tally.seeds.ranges()
    }

    /// How many soups have been run, settled or not.
    pub fn soup_count(&self) -> u64 {
        self.tally.seeds.len()
    }

    /// The objects left by all the soups that settled.
    pub fn census(&self) -> &Census {
        &self.tally.census
    }

    /// The lowest seed whose soup leaves the object with this canonical apgcode. [`Search`] has an
    /// example.
    pub fn sample_seed(&self, apgcode: impl AsRef<str>) -> Option<u64> {
        self.tally.samples.get(apgcode.as_ref()).copied()
    }

    /// The seeds, in order, whose soups could not be shown to settle. They add nothing to the census.
    pub fn unsettled(&self) -> impl ExactSizeIterator<Item = u64> + '_ {
        self.tally.unsettled.to_vec().into_iter()
    }
}

/// Searches are equal when their settings and results are. The threads and limits do not count.
impl PartialEq for Search {
    #[inline]
    fn eq(&self, other: &Search) -> bool {
        self.settings == other.settings && self.tally == other.tally
    }
}

impl Eq for Search {}
