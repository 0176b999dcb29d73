//! The keys of `analyze --json`, which outside programs rely on.

use std::borrow::Cow;
use std::path::Path;

use serde::{Serialize, Serializer};
use sparse_life::analysis::{Analysis, Census, Kind, Object, RuleRange, Source, Statistics};
use sparse_life::{Board, Cell, Rule};

/// All that is to be said about one pattern.
pub struct Findings {
    pub analysis: Analysis,
    pub rule_range: Option<RuleRange>,
    pub rule: Rule,
    /// The generations that were looked through.
    pub limit: u64,
    pub shows_objects: bool,
}

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Cow<'a, str>>,
    #[serde(flatten)]
    behaviour: Behaviour<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Counts<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sources: Option<Vec<Behaviour<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    debris: Option<Counts<'a>>,
    #[serde(flatten)]
    figures: Option<Figures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Vec<Placed<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outgrown_at: Option<u64>,
}

impl<'a> Report<'a> {
    pub fn new(findings: &'a Findings, file: Option<&'a Path>) -> Report<'a> {
        let &Findings {
            ref analysis,
            rule_range,
            rule,
            shows_objects,
            ..
        } = findings;
        let sources = analysis.sources().iter().map(Behaviour::of_source);
        let objects = analysis.objects().filter(|_| shows_objects);
        let placed = |object| Placed::new(object, rule);
        Report {
            file: file.map(Path::to_string_lossy),
            behaviour: Behaviour {
                kind: analysis.kind().to_string(),
                period: analysis.period(),
                displacement: analysis.displacement(),
                speed: analysis.velocity().map(|velocity| velocity.to_string()),
                output: analysis.output().map(Counts),
            },
            apgcode: analysis.apgcode().map(|apgcode| apgcode.as_str()),
            name: analysis.apgcode().and_then(|apgcode| apgcode.name(rule)),
            lifespan: analysis.lifespan(),
            census: analysis.census().map(Counts),
            sources: (analysis.kind() == Kind::Grows).then(|| sources.collect()),
            debris: analysis.debris().map(Counts),
            figures: (analysis.statistics()).map(|figures| Figures::new(figures, shows_objects)),
            min_rule: rule_range.map(|range| range.min().to_string()),
            max_rule: rule_range.map(|range| range.max().to_string()),
            objects: objects.map(|objects| objects.iter().map(placed).collect()),
            outgrown_at: analysis.outgrown_at(),
        }
    }
}

/// What a whole pattern or one of its sources does.
#[derive(Serialize)]
struct Behaviour<'a> {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<Counts<'a>>,
}

impl Behaviour<'_> {
    fn of_source(source: &Source) -> Behaviour<'_> {
        Behaviour {
            kind: source.kind().to_string(),
            period: Some(source.period()),
            displacement: source.displacement(),
            speed: source.velocity().map(|velocity| velocity.to_string()),
            output: source.output().map(Counts),
        }
    }
}

#[derive(Serialize)]
struct Figures {
    min_population: u64,
    max_population: u64,
    heat: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotor: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stator: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotor_cells: Option<Vec<Cell>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stator_cells: Option<Vec<Cell>>,
}

impl Figures {
    fn new(statistics: &Statistics, shows_cells: bool) -> Figures {
        let cells = |board: &Board| shows_cells.then(|| board.iter_sorted().collect());
        Figures {
            min_population: statistics.min_population(),
            max_population: statistics.max_population(),
            heat: statistics.heat(),
            volatility: statistics.volatility(),
            rotor: statistics.rotor().map(Board::population),
            stator: statistics.stator().map(Board::population),
            rotor_cells: statistics.rotor().and_then(cells),
            stator_cells: statistics.stator().and_then(cells),
        }
    }
}

#[derive(Serialize)]
struct Placed<'a> {
    apgcode: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    position: Cell,
    period: u64,
    phase: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
    cells: Vec<Cell>,
}

impl Placed<'_> {
    fn new(object: &Object, rule: Rule) -> Placed<'_> {
        Placed {
            apgcode: object.apgcode().as_str(),
            name: object.apgcode().name(rule),
            position: object.bounds().min(),
            period: object.period(),
            phase: object.phase(),
            displacement: object.displacement(),
            speed: object.velocity().map(|velocity| velocity.to_string()),
            cells: object.cells().collect(),
        }
    }
}

/// A census in JSON: a map from apgcode to count, the most common first.
pub struct Counts<'a>(pub &'a Census);

impl Serialize for Counts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(code, count)| (code.as_str(), count)))
    }
}
