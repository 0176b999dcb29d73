//! The plain-text report of `analyze`.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use sparse_life::analysis::{Census, Kind, Object, Statistics};

use super::report::Findings;
use crate::shared::count::{counted, grouped};
use crate::shared::output::printable;

pub struct AnalysisSummary<'a> {
    pub findings: &'a Findings,
    pub file: Option<&'a Path>,
}

impl Display for AnalysisSummary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Findings { analysis, rule, .. } = self.findings;
        if let Some(file) = self.file {
            writeln!(f, "{:<14}{}", "file", printable(file.display()))?;
        }
        write!(f, "{:<14}{}", "kind", analysis.kind())?;
        let (apgcode, range) = (analysis.apgcode(), self.findings.rule_range);
        write_field(f, "name", apgcode.and_then(|apgcode| apgcode.name(*rule)))?;
        write_field(f, "period", analysis.period().map(grouped))?;
        write_field(f, "displacement", analysis.displacement().map(pair))?;
        write_field(f, "speed", analysis.velocity())?;
        write_field(f, "apgcode", apgcode)?;
        write_field(f, "lifespan", analysis.lifespan().map(grouped))?;
        if let Some(statistics) = analysis.statistics() {
            write_statistics(f, statistics, analysis.kind())?;
        }
        write_field(f, "least rule", range.map(|range| range.min()))?;
        write_field(f, "greatest rule", range.map(|range| range.max()))?;
        write_field(f, "reason", self.reason_for_unknown())?;

        // Skip the census of a single periodic object, which the lines above describe.
        let adds_information = |census: &&Census| census.total() > 1 || apgcode.is_none();
        self.write_census(f, "count", analysis.census().filter(adds_information))?;
        for source in analysis.sources() {
            if analysis.kind() == Kind::Grows {
                write!(f, "\n\n{:<14}{}", "source", source.kind())?;
                write_field(f, "period", Some(grouped(source.period())))?;
                write_field(f, "displacement", source.displacement().map(pair))?;
                write_field(f, "speed", source.velocity())?;
            }
            write_field(f, "repeats from", Some(grouped(source.repeats_from())))?;
            write_field(f, "bounds", source.bounds())?;
            self.write_census(f, "output", source.output())?;
        }
        self.write_census(f, "debris", analysis.debris())?;
        if self.findings.shows_objects {
            if let Some(generation) = analysis.proven_at() {
                match analysis.debris() {
                    Some(_) => write!(f, "\n\nThe debris at generation {}:", grouped(generation))?,
                    None => write!(f, "\n\nThere is no debris.")?,
                }
            }
            if let Some(objects) = analysis.objects() {
                self.write_objects(f, objects)?;
            }
        }
        Ok(())
    }
}

impl AnalysisSummary<'_> {
    fn write_census(
        &self,
        f: &mut Formatter<'_>,
        title: &str,
        census: Option<&Census>,
    ) -> fmt::Result {
        let Some(census) = census else {
            return Ok(());
        };
        write!(f, "\n\n{title:>9}  {:<24}  apgcode", "name")?;
        census.iter().try_for_each(|(apgcode, count)| {
            let name = apgcode.name(self.findings.rule).unwrap_or("-");
            write!(f, "\n{:>9}  {name:<24}  {apgcode}", grouped(count))
        })
    }

    fn write_objects(&self, f: &mut Formatter<'_>, objects: &[Object]) -> fmt::Result {
        write!(
            f,
            "\n\n{:>9}  {:>9}  phase  {:<14}object",
            "x", "y", "moves"
        )?;
        objects.iter().try_for_each(|object| {
            let ((x, y), phase, apgcode) =
                (object.bounds().min(), object.phase(), object.apgcode());
            let moves = object.displacement().map_or("-".into(), |(dx, dy)| {
                format!("({dx}, {dy})c/{}", object.period())
            });
            let name = apgcode.name(self.findings.rule).unwrap_or(apgcode.as_str());
            write!(f, "\n{x:>9}  {y:>9}  {phase:>5}  {moves:<13} {name}")
        })
    }

    fn reason_for_unknown(&self) -> Option<String> {
        let Findings {
            analysis, limit, ..
        } = self.findings;
        (analysis.kind() == Kind::Unknown).then(|| match analysis.outgrown_at() {
            Some(generation) => format!(
                "it had outgrown --max-population or --memory by generation {}",
                grouped(generation)
            ),
            None => format!(
                "no period, ending or steady growth showed within {}",
                counted(*limit, "generation")
            ),
        })
    }
}

fn write_statistics(f: &mut Formatter<'_>, statistics: &Statistics, kind: Kind) -> fmt::Result {
    let (min, max) = (statistics.min_population(), statistics.max_population());
    let population = match min == max {
        true => grouped(min),
        false => format!("{} to {}", grouped(min), grouped(max)),
    };
    write_field(f, "population", Some(population))?;
    if kind == Kind::StillLife {
        return Ok(());
    }
    let cells = |board: &sparse_life::Board| counted(board.population() as u64, "cell");
    let volatility = statistics.volatility();
    write_field(f, "heat", Some(format!("{:.2}", statistics.heat())))?;
    write_field(
        f,
        "volatility",
        volatility.map(|share| format!("{share:.2}")),
    )?;
    write_field(f, "rotor", statistics.rotor().map(cells))?;
    write_field(f, "stator", statistics.stator().map(cells))
}

/// Writes a labelled line, if there is a value.
fn write_field(f: &mut Formatter<'_>, label: &str, value: Option<impl Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, "\n{label:<14}{value}"))
}

fn pair((dx, dy): (i64, i64)) -> String {
    format!("({dx}, {dy})")
}
