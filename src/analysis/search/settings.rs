//! Everything that determines a search's results, apart from its seeds.

use super::catagolue::CatagolueSoup;
use crate::analysis::runner::Runner;
use crate::analysis::space::centre_under;
use crate::analysis::workspace::Specimen;
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::cells::{CellSink, CellSource, Gatherer};
use crate::simulation::Storage;
use crate::{Board, Cell, Error, ErrorKind, Limits, Rect, Result, Rule, Simulation, Soup};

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
    soups: Soups,
    generations: u64,
    max_population: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "the settings are `Copy`")]
enum Soups {
    Own(Soup),
    Catagolue(CatagolueSoup),
}

impl Default for SearchSettings {
    fn default() -> SearchSettings {
        SearchSettings {
            rule: Rule::LIFE,
            soups: Soups::Own(Soup::default()),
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

    /// The recipe of the soups: 16×16 and half alive by default. It is the default too while the
    /// soups are [Catagolue's](Self::catagolue_soup).
    pub fn soup(&self) -> Soup {
        match self.soups {
            Soups::Own(soup) => soup,
            Soups::Catagolue(_) => Soup::default(),
        }
    }

    /// The soups of Catagolue that are run in place of [`soup`](Self::soup): none by default.
    pub fn catagolue_soup(&self) -> Option<CatagolueSoup> {
        match self.soups {
            Soups::Own(_) => None,
            Soups::Catagolue(soup) => Some(soup),
        }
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

    /// Sets [`soup`](Self::soup), in place of any of Catagolue's.
    #[must_use]
    pub fn with_soup(self, soup: Soup) -> SearchSettings {
        let soups = Soups::Own(soup);
        SearchSettings { soups, ..self }
    }

    /// Sets [`catagolue_soup`](Self::catagolue_soup).
    #[must_use]
    pub fn with_catagolue_soup(self, soup: CatagolueSoup) -> SearchSettings {
        let soups = Soups::Catagolue(soup);
        SearchSettings { soups, ..self }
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
    /// [`Search`](super::Search) has an example.
    ///
    /// # Errors
    /// If the soup's area does not fit a bounded rule's grid.
    pub fn generate(&self, seed: u64) -> Result<Board> {
        self.check()?;
        let mut cells = Vec::new();
        self.add_cells(seed, &mut cells);
        Ok(Board::with_rule(self.rule).with_cells(cells))
    }

    /// Like [`generate`](Self::generate), but builds the soup under the memory cap of `limits`, and
    /// without listing its cells.
    ///
    /// ```
    /// use sparse_life::Limits;
    /// use sparse_life::analysis::SearchSettings;
    ///
    /// let settings = SearchSettings::new();
    /// let soup = settings.generate_simulation(7, Limits::default())?;
    /// assert_eq!(soup.to_board()?, settings.generate(7)?);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the soup's area does not fit a bounded rule's grid, or the soup does not fit under the cap.
    pub fn generate_simulation(&self, seed: u64, limits: Limits) -> Result<Simulation> {
        self.check()?;
        let source = SoupSource {
            settings: self,
            seed,
            origin: (0, 0),
        };
        let budget = &mut Budget::new(limits);
        let mut soup = Simulation::from_source(&source, self.area().area(), limits, budget)?;
        soup.set_rule(self.rule)?;
        Ok(soup)
    }

    /// Appends the live cells of the soup for `seed` to `cells`.
    fn add_cells(&self, seed: u64, cells: &mut Vec<Cell>) {
        match &self.soups {
            Soups::Own(soup) => soup.cells(seed).for_each(|cell| cells.push(cell)),
            Soups::Catagolue(soup) => soup.add_cells(seed, cells),
        }
    }

    /// The cells that may be alive in a soup.
    pub(super) fn area(&self) -> Rect {
        match &self.soups {
            Soups::Own(soup) => soup.area(),
            Soups::Catagolue(soup) => soup.area(),
        }
    }

    /// Fails if the soups do not fit the rule's bounded grid.
    pub(super) fn check(&self) -> Result<()> {
        let area = self.area();
        match self.rule.grid() {
            Some(grid) if !grid.encloses(area) => {
                let cause = format!("the soup, {area}, does not fit the rule's grid, {grid}");
                Err(Error::new(ErrorKind::OutsideGrid, cause))
            }
            _ => Ok(()),
        }
    }

    /// The first setting that differs from `other`, as one line of text from each side.
    pub(super) fn difference(&self, other: &SearchSettings) -> Option<[String; 2]> {
        // Equal rules may be written differently, which must not count as a difference.
        let rule = if self.rule == other.rule {
            self.rule
        } else {
            other.rule
        };
        let (ours, theirs) = (self.to_text(), other.with_rule(rule).to_text());
        for (ours, theirs) in ours.lines().zip(theirs.lines()) {
            if ours != theirs {
                return Some([ours.into(), theirs.into()]);
            }
        }
        None
    }

    /// The settings as in a saved search, with a key and its value on each line.
    #[inline(never)]
    pub(super) fn to_text(self) -> String {
        let soups = match &self.soups {
            Soups::Own(soup) => {
                let ((left, top), (right, bottom)) = (soup.area().min(), soup.area().max());
                let (density, symmetry) = (soup.density(), soup.symmetry());
                format!(
                    "area {left} {top} {right} {bottom}\ndensity {density}\nsymmetry {symmetry}"
                )
            }
            Soups::Catagolue(soup) => {
                let (root, symmetry) = (quote(soup.root()), soup.symmetry());
                format!("seed-root {root}\nsymmetry {symmetry}")
            }
        };
        format!(
            "rule {}\n{soups}\ngenerations {}\nmax-population {}",
            self.rule, self.generations, self.max_population
        )
    }
}

/// The soup for `seed`, moved so that the cell at `origin` is at (0, 0). Its cells are drawn as they
/// are sent, so a large soup is never held as a list.
pub(super) struct SoupSource<'a> {
    settings: &'a SearchSettings,
    seed: u64,
    origin: Cell,
}

impl SoupSource<'_> {
    /// The soup for `seed`, as far as possible from the edge of the plane.
    pub fn centred(settings: &SearchSettings, seed: u64) -> SoupSource<'_> {
        SoupSource {
            settings,
            seed,
            origin: centre_under(&settings.rule, settings.area()),
        }
    }

    fn moved(&self, (x, y): Cell) -> Cell {
        (x - self.origin.0, y - self.origin.1)
    }
}

impl Specimen for SoupSource<'_> {
    fn area(&self) -> Rect {
        let area = self.settings.area();
        Rect::new(self.moved(area.min()), self.moved(area.max()))
    }

    fn list(&self, cells: &mut Vec<Cell>) {
        self.settings.add_cells(self.seed, cells);
        for cell in cells {
            *cell = self.moved(*cell);
        }
    }

    fn load(&self, runner: &mut Runner) -> Result<Simulation> {
        runner.load(self, self.settings.area().area())
    }
}

impl CellSource for SoupSource<'_> {
    fn send_to(
        &self,
        sink: &mut dyn CellSink,
        edit: Edit,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let mut gatherer = Gatherer::new(sink, edit, budget);
        if let Soups::Own(soup) = &self.settings.soups {
            for word in 0..soup.word_count() {
                // A soup of low density may draw for a long time without adding a cell.
                gatherer.poll_at(word as usize)?;
                for cell in soup.cells_in_word(self.seed, word) {
                    gatherer.add_bits(self.moved(cell), 1)?;
                }
            }
        } else {
            let mut cells = Vec::new();
            self.list(&mut cells);
            for cell in cells {
                gatherer.add_bits(cell, 1)?;
            }
        }
        gatherer.finish()
    }
}

/// Encodes any text as one ASCII word in double quotes. A byte that is `%`, a space or not printable
/// ASCII is written as `%` and two hexadecimal digits.
fn quote(text: &str) -> String {
    let mut word = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'!'..=b'~' if byte != b'%' => word.push(byte.into()),
            _ => word += &format!("%{byte:02X}"),
        }
    }
    word + "\""
}

/// The text that was [`quote`]d as `word`.
pub(super) fn unquote(word: &str) -> Option<String> {
    let mut parts = word.strip_prefix('"')?.strip_suffix('"')?.split('%');
    let mut bytes = Vec::from(parts.next()?);
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u64::from_str_radix(digits, 16).ok()? as u8);
        bytes.extend_from_slice(rest.as_bytes());
    }
    String::from_utf8(bytes).ok()
}
