//! What `census` prints.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use sparse_life::analysis::Search;

use crate::analyze::CensusCounts;
use crate::shared::count::{counted, grouped};
use crate::shared::output::printable;

/// The keys of `--json`, which outside programs rely on.
#[derive(Serialize)]
pub struct CensusReport<'a> {
    rule: String,
    size: [u128; 2],
    density: f64,
    symmetry: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed_root: Option<String>,
    generations: u64,
    max_population: u64,
    seeds: Vec<[u64; 2]>,
    soups: u64,
    census: CensusCounts<'a>,
    samples: BTreeMap<&'a str, u64>,
    names: BTreeMap<&'a str, &'static str>,
    unsettled: Vec<u64>,
}

impl CensusReport<'_> {
    pub fn new(search: &Search) -> CensusReport<'_> {
        let settings = search.settings();
        let (rule, soup) = (settings.rule(), settings.soup());
        let catagolue = settings.catagolue_soup();
        let (area, symmetry) = match catagolue {
            Some(soup) => (soup.area(), soup.symmetry().to_string()),
            None => (soup.area(), soup.symmetry().to_string()),
        };
        let apgcodes = || search.census().iter().map(|(apgcode, _)| apgcode);
        CensusReport {
            rule: rule.to_string(),
            size: [area.width(), area.height()],
            density: soup.density(),
            symmetry,
            seed_root: catagolue.map(|soup| soup.root().into()),
            generations: settings.generations(),
            max_population: settings.max_population(),
            seeds: search
                .seeds()
                .map(|seeds| [seeds.start, seeds.end])
                .collect(),
            soups: search.soup_count(),
            census: CensusCounts(search.census()),
            samples: apgcodes()
                .filter_map(|code| Some((code.as_str(), search.sample_seed(code)?)))
                .collect(),
            names: apgcodes()
                .filter_map(|code| Some((code.as_str(), code.name(rule)?)))
                .collect(),
            unsettled: search.unsettled().collect(),
        }
    }
}

pub struct CensusSummary<'a>(pub &'a Search);

impl fmt::Display for CensusSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (report, census) = (CensusReport::new(self.0), self.0.census());
        let CensusReport {
            size: [width, height],
            density,
            symmetry,
            ..
        } = &report;
        let seeds = report
            .seeds
            .iter()
            .map(|[start, end]| format!("{start} to {}", end - 1));
        writeln!(f, "rule       {}", report.rule)?;
        writeln!(
            f,
            "soups      {} of {width} × {height}, density {density}, symmetry {symmetry}",
            grouped(report.soups)
        )?;
        if let Some(root) = &report.seed_root {
            writeln!(f, "seed root  {}", printable(root))?;
        }
        writeln!(f, "seeds      {}", list(seeds))?;
        writeln!(
            f,
            "objects    {} of {}",
            grouped(census.total()),
            counted(census.len() as u64, "kind")
        )?;
        write!(
            f,
            "unsettled  {}",
            list(report.unsettled.iter().map(u64::to_string))
        )?;
        if !census.is_empty() {
            write!(
                f,
                "\n\n{:>13}  {:>11}  {:<30}  apgcode",
                "count", "sample seed", "name"
            )?;
        }
        for (apgcode, count) in census.iter() {
            let name = report.names.get(apgcode.as_str()).unwrap_or(&"-");
            let seed = report.samples[apgcode.as_str()];
            write!(
                f,
                "\n{:>13}  {seed:>11}  {name:<30}  {apgcode}",
                grouped(count)
            )?;
        }
        Ok(())
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() {
        "none".into()
    } else {
        items.join(", ")
    }
}
