//! The options that decide what a search finds.

use sparse_life::analysis::{CatagolueSoup, SearchSettings};
use sparse_life::{Rect, Soup, Symmetry};

use crate::shared::failure::{CliResult, Failure};
use crate::shared::{count, input, output};

/// The side of a soup without `--size`.
const DEFAULT_SIDE: u32 = 16;

/// The seed root if only `--symmetry` asks for Catagolue's soups. It is fixed, so that a search can be
/// repeated, resumed and merged.
const DEFAULT_SEED_ROOT: &str = "soup_";

#[derive(clap::Args)]
#[command(next_help_heading = "Settings")]
pub struct SettingsArgs {
    /// The rule, such as B36/S23
    #[arg(long, default_value = "B3/S23")]
    rule: String,

    /// The soups' side, or their width and height such as 8x32 [default: 16]
    #[arg(long, value_name = "WxH", value_parser = parse_area)]
    size: Option<Rect>,

    /// The chance that a cell of a soup is alive [default: 0.5]
    #[arg(long)]
    density: Option<f64>,

    #[arg(long, default_value = "C1", help = symmetry_help())]
    symmetry: String,

    /// Run Catagolue's soups: soup n is the one whose seed is TEXT followed by n [default: soup_
    /// if the symmetry is one of Catagolue's own]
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
        let area = (self.area().width() * self.area().height()) as u64;
        let default_max_population = SearchSettings::new().max_population().max(area);
        Ok(soups
            .with_rule(input::parse_rule(&self.rule)?)
            .with_generations(self.generations)
            .with_max_population(self.max_population.unwrap_or(default_max_population)))
    }

    fn area(&self) -> Rect {
        self.size.unwrap_or(centred(DEFAULT_SIDE, DEFAULT_SIDE))
    }

    fn soups(&self) -> Result<SearchSettings, String> {
        let catagolue = |root| CatagolueSoup::new(root)?.with_symmetry(&self.symmetry);
        let own = || {
            let density = self.density.unwrap_or(Soup::default().density());
            let soup = Soup::new(self.area())?.with_density(density)?;
            soup.with_symmetry(self.symmetry.parse()?)
        };
        let settings = SearchSettings::new();
        let is_catagolues_own =
            self.symmetry.parse::<Symmetry>().is_err() && catagolue(DEFAULT_SEED_ROOT).is_ok();
        if is_catagolues_own && (self.size.is_some() || self.density.is_some()) {
            let symmetry = &self.symmetry;
            return Err(format!(
                "Catagolue's symmetry {symmetry} has a fixed --size and --density"
            ));
        }
        let settings =
            match (self.seed_root.as_deref()).or(is_catagolues_own.then_some(DEFAULT_SEED_ROOT)) {
                Some(root) => catagolue(root).map(|soup| settings.with_catagolue_soup(soup)),
                None => own().map(|soup| settings.with_soup(soup)),
            };
        settings.map_err(|error| error.to_string())
    }
}

fn symmetry_help() -> String {
    let names = Symmetry::ALL.iter().map(Symmetry::to_string).collect();
    format!(
        "The soups' symmetry: {}. Or Catagolue's name for one, such as C2_4, D8_1 or 8x32, \
         which runs Catagolue's soups",
        output::prose_list(names, "or")
    )
}

/// Reads `16` or `8x32` as an area.
fn parse_area(text: &str) -> Result<Rect, &'static str> {
    let side = |side: &str| match side.trim().parse() {
        Ok(side @ 1..) => Ok(side),
        _ => Err("expected a side above 0, such as 16, or two such as 8x32"),
    };
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    Ok(centred(side(width)?, side(height)?))
}

/// An area that is centred as a bounded grid is.
fn centred(width: u32, height: u32) -> Rect {
    let span = |side: i64| (-(side / 2), side - side / 2 - 1);
    let ((left, right), (top, bottom)) = (span(width.into()), span(height.into()));
    Rect::new((left, top), (right, bottom))
}
