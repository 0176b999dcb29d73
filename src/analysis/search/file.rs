//! Saves and loads a search as text, with one setting or result on each line. The last line is
//! `end`, so a truncated file is detected.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::str::{FromStr, Lines};

use super::catagolue::CatagolueSoup;
use super::migration::{has_new_codes, recode};
use super::settings::{SearchSettings, unquote};
use super::state::Search;
use super::tally::SearchTally;
use crate::base::plural::counted;
use crate::format::apgcode::Apgcode;
use crate::format::atomic;
use crate::{Error, ErrorKind, Rect, Result, Soup};

const SIGNATURE: &str = "sparse-life census";
/// The current version of the format. Any change to the layout, to the soup that a seed stands for,
/// or to how its objects are counted needs a new version.
const VERSION: &str = "1.1";
/// The first version has no seed roots and no sources of growth, and tries only four orientations
/// of a hexagonal object. A search that needs none of these is still saved in this version, so that
/// every release can merge it.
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
            // Check the signature first, so that a large file of another kind is never read whole.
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
        let needs_current_version = self.settings().catagolue_soup().is_some()
            || has_new_codes(self.settings().rule())
            || (self.tally.samples.keys()).any(Apgcode::is_of_source);
        let version = if needs_current_version {
            VERSION
        } else {
            FIRST_VERSION
        };
        writeln!(f, "{SIGNATURE} {version}\n{}", self.settings().to_text())?;
        for seeds in self.seeds() {
            writeln!(f, "seeds {} {}", seeds.start, seeds.end)?;
        }
        for (apgcode, count) in self.census().iter() {
            let sample = self.tally.samples[apgcode.as_str()];
            writeln!(f, "object {apgcode} {count} {sample}")?;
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
        let mut reader = SearchReader {
            lines: text.trim_start_matches('\u{feff}').lines(),
            number: 0,
        };
        reader.search().map_err(|error| error.at(reader.number, 1))
    }
}

#[derive(Clone)]
struct SearchReader<'a> {
    lines: Lines<'a>,
    /// The number of the line that was read last.
    number: u64,
}

impl<'a> SearchReader<'a> {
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
            None => {
                return Err(parse_error(format_args!(
                    "a saved search starts with \"{SIGNATURE}\""
                )));
            }
        };
        let mut search = Search::new(self.settings()?);
        while read_result(&self.words()?, &mut search.tally)? {}
        if is_first_version {
            recode(search.settings().rule(), &mut search.tally);
        }
        match self.line() {
            None => Ok(search),
            Some(_) => Err(parse_error(format_args!(
                "there is more after the end; searches are joined by merging"
            ))),
        }
    }

    fn settings(&mut self) -> Result<SearchSettings> {
        let settings = SearchSettings::new().with_rule(self.value("rule")?);
        let settings = match self.clone().words().unwrap_or_default().first() {
            Some(&"seed-root") => settings.with_catagolue_soup(self.catagolue_soup()?),
            _ => settings.with_soup(self.soup()?),
        };
        Ok(settings
            .with_generations(self.value("generations")?)
            .with_max_population(self.value("max-population")?))
    }

    fn soup(&mut self) -> Result<Soup> {
        let mut area = Vec::new();
        self.field("area", 4, &mut |word| parse(word).map(|at| area.push(at)))?;
        let soup = Soup::new(Rect::new((area[0], area[1]), (area[2], area[3])))?;
        let soup = soup.with_density(self.value("density")?)?;
        soup.with_symmetry(self.value("symmetry")?)
    }

    fn catagolue_soup(&mut self) -> Result<CatagolueSoup> {
        let word = self.field("seed-root", 1, &mut |_| Ok(()))?;
        let root = unquote(word)
            .ok_or_else(|| parse_error(format_args!("cannot read the root {word:?}")))?;
        CatagolueSoup::new(&root)?.with_symmetry(self.field("symmetry", 1, &mut |_| Ok(()))?)
    }

    /// Parses the one value on the next line, which must start with `key`.
    fn value<T: FromStr<Err: Display>>(&mut self, key: &str) -> Result<T> {
        parse(self.field(key, 1, &mut |word| parse::<T>(word).map(drop))?)
    }

    /// Reads the next line, which must be `key` and `count` values, and returns the first value.
    ///
    /// Each value is given to `visit` before the count is checked, so that an unreadable value is the
    /// error that gets reported.
    #[inline(never)]
    fn field(
        &mut self,
        key: &str,
        count: usize,
        visit: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<&'a str> {
        let words = self.words()?;
        let values = match words.split_first() {
            Some((&first, values)) if first == key => values,
            _ => &[],
        };
        for value in values {
            visit(value)?;
        }
        if values.len() != count {
            return Err(parse_error(format_args!(
                "expected \"{key}\" and {}",
                counted(count as u128, "value")
            )));
        }
        Ok(values[0])
    }

    /// The words of the next line that is not blank.
    #[inline(never)]
    fn words(&mut self) -> Result<Vec<&'a str>> {
        match self.line() {
            Some(line) => {
                let mut words = Vec::new();
                for word in line.split_whitespace() {
                    words.push(word);
                }
                Ok(words)
            }
            None => Err(parse_error(format_args!("the saved search is cut short"))),
        }
    }

    /// The next line that is not blank.
    #[inline(never)]
    fn line(&mut self) -> Option<&'a str> {
        loop {
            self.number += 1;
            let line = self.lines.next()?;
            if !line.trim().is_empty() {
                return Some(line);
            }
        }
    }
}

/// Adds one line of results to `tally`, and returns whether more are to come.
fn read_result(words: &[&str], tally: &mut SearchTally) -> Result<bool> {
    let seed_that_ran = |word| match parse(word)? {
        seed if tally.seeds.contains(seed) => Ok(seed),
        seed => Err(parse_error(format_args!(
            "{seed} is not among the seeds that were run"
        ))),
    };
    match *words {
        ["seeds", start, end] => {
            let seeds = parse(start)?..parse(end)?;
            if seeds.is_empty() || tally.seeds.first_shared(&seeds).is_some() {
                return Err(parse_error(format_args!(
                    "the seeds {seeds:?} are none, or repeat earlier ones"
                )));
            }
            tally.seeds.insert(seeds);
        }
        ["object", apgcode, count, sample] => {
            let (apgcode, count): (Apgcode, u64) = (parse(apgcode)?, parse(count)?);
            if count == 0 || tally.samples.contains_key(apgcode.as_str()) {
                return Err(parse_error(format_args!(
                    "{apgcode} is listed twice, or with a count of 0"
                )));
            }
            tally.add(&apgcode, count, seed_that_ran(sample)?);
        }
        ["unsettled", seed] => {
            let seed = seed_that_ran(seed)?;
            tally.unsettled.insert(seed..seed + 1);
        }
        ["end"] => return Ok(false),
        _ => {
            return Err(parse_error(format_args!(
                "expected a whole line of seeds, object, unsettled or end"
            )));
        }
    }
    Ok(true)
}

#[inline(never)]
fn parse<T: FromStr<Err: Display>>(word: &str) -> Result<T> {
    word.parse()
        .map_err(|error| parse_error(format_args!("cannot read {word:?}: {error}")))
}

#[cold]
#[inline(never)]
fn parse_error(cause: fmt::Arguments) -> Error {
    Error::new(ErrorKind::Parse, fmt::format(cause))
}
