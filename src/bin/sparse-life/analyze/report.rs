//! The keys of `analyze --json`, which outside programs rely on.

use std::borrow::Cow;
use std::path::Path;

use serde::{Serialize, Serializer};
use sparse_life::analysis::{Analysis, Census, Kind, Object, RuleRange, Source, Statistics};
use sparse_life::{Board, Cell, Rule};

use crate::shared::bounds::corners;

/// The analysis of one pattern, and the options that affect how it is reported.
pub struct Findings {
    pub analysis: Analysis,
    pub rule_range: Option<RuleRange>,
    pub rule: Rule,
    /// The analysis's limit on generations.
    pub limit: u64,
    pub shows_objects: bool,
}

#[derive(Serialize)]
pub struct AnalysisReport<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Cow<'a, str>>,
    #[serde(flatten)]
    behaviour: BehaviourReport<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<CensusCounts<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sources: Option<Vec<SourceReport<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    debris: Option<CensusCounts<'a>>,
    #[serde(flatten)]
    figures: Option<StatisticsReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Vec<ObjectReport<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proven_at: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outgrown_at: Option<u64>,
}

impl<'a> AnalysisReport<'a> {
    pub fn new(findings: &'a Findings, file: Option<&'a Path>) -> AnalysisReport<'a> {
        let &Findings {
            ref analysis,
            rule_range,
            rule,
            shows_objects,
            ..
        } = findings;
        let sources =
            (analysis.sources().iter()).map(|source| SourceReport::new(source, shows_objects));
        let proven_at = analysis.proven_at().filter(|_| shows_objects);
        let objects = shows_objects.then(|| analysis.objects()).flatten();
        let object_report = |object| ObjectReport::new(object, rule);
        AnalysisReport {
            file: file.map(Path::to_string_lossy),
            behaviour: BehaviourReport {
                kind: analysis.kind().to_string(),
                period: analysis.period(),
                displacement: analysis.displacement(),
                speed: analysis.velocity().map(|velocity| velocity.to_string()),
                output: analysis.output().map(CensusCounts),
            },
            apgcode: analysis.apgcode().map(|apgcode| apgcode.as_str()),
            name: analysis.apgcode().and_then(|apgcode| apgcode.name(rule)),
            lifespan: analysis.lifespan(),
            census: analysis.census().map(CensusCounts),
            sources: (analysis.kind() == Kind::Grows || proven_at.is_some())
                .then(|| sources.collect()),
            debris: analysis.debris().map(CensusCounts),
            figures: (analysis.statistics())
                .map(|figures| StatisticsReport::new(figures, shows_objects)),
            min_rule: rule_range.map(|range| range.min().to_string()),
            max_rule: rule_range.map(|range| range.max().to_string()),
            objects: objects.map(|objects| objects.iter().map(object_report).collect()),
            proven_at,
            outgrown_at: analysis.outgrown_at(),
        }
    }
}

/// What a whole pattern or one of its sources does.
#[derive(Serialize)]
struct BehaviourReport<'a> {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<CensusCounts<'a>>,
}

#[derive(Serialize)]
struct SourceReport<'a> {
    #[serde(flatten)]
    behaviour: BehaviourReport<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats_from: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<[i64; 4]>,
}

impl SourceReport<'_> {
    fn new(source: &Source, shows_place: bool) -> SourceReport<'_> {
        let bounds = source.bounds().filter(|_| shows_place);
        SourceReport {
            behaviour: BehaviourReport {
                kind: source.kind().to_string(),
                period: Some(source.period()),
                displacement: source.displacement(),
                speed: source.velocity().map(|velocity| velocity.to_string()),
                output: source.output().map(CensusCounts),
            },
            repeats_from: shows_place.then(|| source.repeats_from()),
            bounds: bounds.map(corners),
        }
    }
}

#[derive(Serialize)]
struct StatisticsReport {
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

impl StatisticsReport {
    fn new(statistics: &Statistics, shows_cells: bool) -> StatisticsReport {
        let cells = |board: &Board| shows_cells.then(|| board.iter_sorted().collect());
        StatisticsReport {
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
struct ObjectReport<'a> {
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

impl ObjectReport<'_> {
    fn new(object: &Object, rule: Rule) -> ObjectReport<'_> {
        ObjectReport {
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
pub struct CensusCounts<'a>(pub &'a Census);

impl Serialize for CensusCounts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(code, count)| (code.as_str(), count)))
    }
}
