//! A search as text, one fact to a line. Its last line shows that none were cut off.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::str::{FromStr, Lines};

use super::catagolue::CatagolueSoup;
use super::migration::{has_new_codes, recode};
use super::settings::{SearchSettings, unquote};
use super::state::Search;
use super::tally::Tally;
use crate::format::apgcode::Apgcode;
use crate::format::atomic;
use crate::{Error, ErrorKind, Rect, Result, Soup};

const SIGNATURE: &str = "sparse-life census";
/// A change to the layout, or to what a seed's soup is or counts as, needs a new version.
const VERSION: &str = "1.1";
/// It lacks seed roots, sources of growth, and most orientations of a hexagonal object. A search that
/// needs none of those is still saved in it, so that every release can merge it.
const FIRST_VERSION: &str = "1";

impl Search {
    /// Saves the settings and the results as text, replacing the file whole or not at all.
    ///
    /// The text is also what a search prints as, and parses from.
    ///
    /// ```
    /// use sparse_life::analysis::Search;
    ///
    /// let mut search = Search::default();
    /// search.run(0..10)?;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("life.census");
    /// search.save(&path)?;
    /// assert_eq!(Search::load(&path)?, search);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, text) = (path.as_ref(), self.to_string());
        atomic::replace(path, |file| Ok(file.write_all(text.as_bytes())?))
            .map_err(|error| error.in_file(path))
    }

    /// Opens a search that was [saved](Self::save), as the example there does.
    ///
    /// # Errors
    /// If the file cannot be read, is not a whole saved search, or comes from a later release with a
    /// newer format.
    pub fn load(path: impl AsRef<Path>) -> Result<Search> {
        let read = |path| {
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            // Some other file, of any size, is refused by its first bytes.
            (&mut file).take(64).read_to_end(&mut bytes)?;
            if String::from_utf8_lossy(&bytes).contains(SIGNATURE) {
                file.read_to_end(&mut bytes)?;
            }
            String::from_utf8_lossy(&bytes).parse()
        };
        read(path.as_ref()).map_err(|error: Error| error.in_file(path.as_ref()))
    }
}

/// Writes the text of a [saved](Search::save) search.
impl Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_new = self.settings().catagolue_soup().is_some()
            || has_new_codes(self.settings().rule())
            || (self.tally.samples.keys()).any(Apgcode::is_of_source);
        let version = if is_new { VERSION } else { FIRST_VERSION };
        writeln!(f, "{SIGNATURE} {version}")?;
        for line in self.settings().lines() {
            writeln!(f, "{line}")?;
        }
        for seeds in self.seeds() {
            writeln!(f, "seeds {} {}", seeds.start, seeds.end)?;
        }
        for (apgcode, count) in self.census().iter() {
            writeln!(
                f,
                "object {apgcode} {count} {}",
                self.tally.samples[apgcode]
            )?;
        }
        for seed in self.unsettled() {
            writeln!(f, "unsettled {seed}")?;
        }
        writeln!(f, "end")
    }
}

/// Reads the text of a [saved](Search::save) search.
impl FromStr for Search {
    type Err = Error;

    fn from_str(text: &str) -> Result<Search> {
        let mut reader = Reader {
            lines: text.trim_start_matches('\u{feff}').lines(),
            number: 0,
        };
        reader.search().map_err(|error| error.at(reader.number, 1))
    }
}

struct Reader<'a> {
    lines: Lines<'a>,
    /// The number of the line that was read last.
    number: u64,
}

impl<'a> Reader<'a> {
    fn search(&mut self) -> Result<Search> {
        let is_first_version = match self
            .line()
            .unwrap_or_default()
            .strip_prefix(SIGNATURE)
            .map(str::trim)
        {
            Some(VERSION) => false,
            Some(FIRST_VERSION) => true,
            Some(other) => {
                let cause = format!(
                    "this release reads versions {FIRST_VERSION} and {VERSION} of a saved search, not {other:?}"
                );
                return Err(Error::new(ErrorKind::Unsupported, cause));
            }
            None => return Err(fault(format!("a saved search starts with \"{SIGNATURE}\""))),
        };
        let mut search = Search::new(self.settings()?);
        while read_result(&self.words()?, &mut search.tally)? {}
        if is_first_version {
            recode(search.settings().rule(), &mut search.tally);
        }
        match self.line() {
            None => Ok(search),
            Some(_) => Err(fault(
                "there is more after the end; searches are joined by merging",
            )),
        }
    }

    fn settings(&mut self) -> Result<SearchSettings> {
        let [rule] = self.field("rule")?;
        let settings = SearchSettings::new().with_rule(rule);
        let next = self
            .lines
            .clone()
            .find_map(|line| line.split_whitespace().next());
        let settings = match next {
            Some("seed-root") => settings.with_catagolue_soup(self.catagolue_soup()?),
            _ => settings.with_soup(self.soup()?),
        };
        let [generations] = self.field("generations")?;
        let [max_population] = self.field("max-population")?;
        Ok(settings
            .with_generations(generations)
            .with_max_population(max_population))
    }

    fn soup(&mut self) -> Result<Soup> {
        let [left, top, right, bottom] = self.field("area")?;
        let soup = Soup::new(Rect::new((left, top), (right, bottom)))?;
        let [density] = self.field("density")?;
        let soup = soup.with_density(density)?;
        let [symmetry] = self.field("symmetry")?;
        soup.with_symmetry(symmetry)
    }

    fn catagolue_soup(&mut self) -> Result<CatagolueSoup> {
        let [word]: [String; 1] = self.field("seed-root")?;
        let root = unquote(&word).ok_or_else(|| fault(format!("cannot read the root {word:?}")))?;
        let soup = CatagolueSoup::new(&root)?;
        let [symmetry]: [String; 1] = self.field("symmetry")?;
        soup.with_symmetry(&symmetry)
    }

    /// The `N` values on the next line, which must start with `key`.
    fn field<T: FromStr<Err: Display>, const N: usize>(&mut self, key: &str) -> Result<[T; N]> {
        let words = self.words()?;
        let values = words.strip_prefix(&[key]).unwrap_or_default();
        let values: Vec<T> = values
            .iter()
            .map(|word| parse(word))
            .collect::<Result<_>>()?;
        values
            .try_into()
            .map_err(|_| fault(format!("expected \"{key}\" and {N} value(s)")))
    }

    fn words(&mut self) -> Result<Vec<&'a str>> {
        let line = self
            .line()
            .ok_or_else(|| fault("the saved search is cut short"))?;
        Ok(line.split_whitespace().collect())
    }

    /// The next line that is not blank.
    fn line(&mut self) -> Option<&'a str> {
        self.number += 1;
        let blanks = self
            .lines
            .clone()
            .take_while(|line| line.trim().is_empty())
            .count();
        self.number += blanks as u64;
        self.lines.nth(blanks)
    }
}

/// Adds one line of results to `tally`, and returns whether more are to come.
fn read_result(words: &[&str], tally: &mut Tally) -> Result<bool> {
    let seed_that_ran = |word| match parse(word)? {
        seed if tally.seeds.contains(seed) => Ok(seed),
        seed => Err(fault(format!(
            "{seed} is not among the seeds that were run"
        ))),
    };
    match *words {
        ["seeds", start, end] => {
            let seeds = parse(start)?..parse(end)?;
            if seeds.is_empty() || tally.seeds.first_shared(&seeds).is_some() {
                return Err(fault(format!(
                    "the seeds {seeds:?} are none, or repeat earlier ones"
                )));
            }
            tally.seeds.insert(seeds);
        }
        ["object", apgcode, count, sample] => {
            let (apgcode, count): (Apgcode, u64) = (parse(apgcode)?, parse(count)?);
            if count == 0 || tally.samples.contains_key(&apgcode) {
                return Err(fault(format!(
                    "{apgcode} is listed twice, or with a count of 0"
                )));
            }
            tally.add(&apgcode, count, seed_that_ran(sample)?);
        }
        ["unsettled", seed] => _ = tally.unsettled.insert(seed_that_ran(seed)?),
        ["end"] => return Ok(false),
        _ => {
            return Err(fault(
                "expected a whole line of seeds, object, unsettled or end",
            ));
        }
    }
    Ok(true)
}

fn parse<T: FromStr<Err: Display>>(word: &str) -> Result<T> {
    word.parse()
        .map_err(|error| fault(format!("cannot read {word:?}: {error}")))
}

fn fault(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Parse, cause)
}
