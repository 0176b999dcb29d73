//! The options that decide what a search finds.

use sparse_life::analysis::{CatagolueSoup, SearchSettings};
use sparse_life::{ErrorKind, Rect, Soup, Symmetry};

use crate::shared::failure::{CliResult, Failure};
use crate::shared::{count, input, output};

#[derive(clap::Args)]
#[command(next_help_heading = "Settings")]
pub struct SettingsArgs {
    /// The rule, such as B36/S23
    #[arg(long, default_value = "B3/S23")]
    rule: String,

    /// The soups' side, or their width and height such as 8x32
    #[arg(long, value_name = "WxH", default_value = "16", value_parser = parse_area)]
    size: Rect,

    /// The chance that a cell of a soup is alive
    #[arg(long, default_value_t = Soup::default().density())]
    density: f64,

    #[arg(long, default_value = "C1", help = symmetry_help())]
    symmetry: String,

    /// Run Catagolue's soups: soup n is the one whose seed is TEXT followed by n
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["size", "density"])]
    seed_root: Option<String>,

    /// List a soup as unsettled after this many generations
    #[arg(short, long, value_name = "LIMIT", default_value_t = SearchSettings::new().generations(), value_parser = count::parse)]
    generations: u64,

    /// List a soup as unsettled when it grows past this many cells [default: 100000, or its area if
    /// that is more]
    #[arg(long, value_name = "N", value_parser = count::parse)]
    max_population: Option<u64>,
}

impl SettingsArgs {
    pub fn to_search_settings(&self) -> CliResult<SearchSettings> {
        let soups = self.soups().map_err(Failure::Usage)?;
        let area = (self.size.width() * self.size.height()) as u64;
        let default_max_population = SearchSettings::new().max_population().max(area);
        Ok(soups
            .with_rule(input::parse_rule(&self.rule)?)
            .with_generations(self.generations)
            .with_max_population(self.max_population.unwrap_or(default_max_population)))
    }

    fn soups(&self) -> Result<SearchSettings, String> {
        let catagolue = |root| CatagolueSoup::new(root)?.with_symmetry(&self.symmetry);
        let own = || {
            let soup = Soup::new(self.size)?.with_density(self.density)?;
            soup.with_symmetry(self.symmetry.parse()?)
        };
        let settings = SearchSettings::new();
        match &self.seed_root {
            Some(root) => (catagolue(root).map(|soup| settings.with_catagolue_soup(soup)))
                .map_err(|error| error.to_string()),
            None => (own().map(|soup| settings.with_soup(soup))).map_err(|error| {
                match error.kind() == ErrorKind::Parse && catagolue("").is_ok() {
                    true => format!("Catagolue's symmetry {} needs --seed-root", self.symmetry),
                    false => error.to_string(),
                }
            }),
        }
    }
}

fn symmetry_help() -> String {
    let names = Symmetry::ALL.iter().map(Symmetry::to_string).collect();
    format!(
        "The soups' symmetry: {}. With --seed-root, Catagolue's name for one, such as \
         C2_4, D8_1 or 8x32",
        output::prose_list(names, "or")
    )
}

/// Reads `16` or `8x32` as an area that is centred as a bounded grid is.
fn parse_area(text: &str) -> Result<Rect, &'static str> {
    let span = |side: &str| match side.trim().parse::<u32>().map(i64::from) {
        Ok(side @ 1..) => Ok((-(side / 2), side - side / 2 - 1)),
        _ => Err("expected a side above 0, such as 16, or two such as 8x32"),
    };
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let ((left, right), (top, bottom)) = (span(width)?, span(height)?);
    Ok(Rect::new((left, top), (right, bottom)))
}
