//! What `analyze` prints for a person.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use sparse_life::analysis::{Census, Kind, Object, Statistics};

use super::report::Findings;
use crate::shared::count::grouped;
use crate::shared::text::printable;

pub struct Summary<'a> {
    pub findings: &'a Findings,
    pub file: Option<&'a Path>,
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Findings { analysis, rule, .. } = self.findings;
        if let Some(file) = self.file {
            writeln!(f, "{:<14}{}", "file", printable(file.display()))?;
        }
        write!(f, "{:<14}{}", "kind", analysis.kind())?;
        let (apgcode, range) = (analysis.apgcode(), self.findings.rule_range);
        fact(f, "name", apgcode.and_then(|apgcode| apgcode.name(*rule)))?;
        fact(f, "period", analysis.period().map(grouped))?;
        fact(f, "displacement", analysis.displacement().map(pair))?;
        fact(f, "speed", analysis.velocity())?;
        fact(f, "apgcode", apgcode)?;
        fact(f, "lifespan", analysis.lifespan().map(grouped))?;
        if let Some(statistics) = analysis.statistics() {
            figures(f, statistics, analysis.kind())?;
        }
        fact(f, "least rule", range.map(|range| range.min()))?;
        fact(f, "greatest rule", range.map(|range| range.max()))?;
        fact(f, "reason", self.reason_for_doubt())?;

        // A single periodic object has been described already.
        let says_more = |census: &&Census| census.total() > 1 || apgcode.is_none();
        self.table(f, "count", analysis.census().filter(says_more))?;
        for source in analysis.sources() {
            if analysis.kind() == Kind::Grows {
                write!(f, "\n\n{:<14}{}", "source", source.kind())?;
                fact(f, "period", Some(grouped(source.period())))?;
                fact(f, "displacement", source.displacement().map(pair))?;
                fact(f, "speed", source.velocity())?;
            }
            self.table(f, "output", source.output())?;
        }
        self.table(f, "debris", analysis.debris())?;
        match analysis.objects() {
            Some(objects) if self.findings.shows_objects => self.places(f, objects),
            _ => Ok(()),
        }
    }
}

impl Summary<'_> {
    fn table(&self, f: &mut Formatter<'_>, title: &str, census: Option<&Census>) -> fmt::Result {
        let Some(census) = census else {
            return Ok(());
        };
        write!(f, "\n\n{title:>9}  {:<26}apgcode", "name")?;
        census.iter().try_for_each(|(apgcode, count)| {
            let name = apgcode.name(self.findings.rule).unwrap_or("-");
            write!(f, "\n{:>9}  {name:<26}{apgcode}", grouped(count))
        })
    }

    fn places(&self, f: &mut Formatter<'_>, objects: &[Object]) -> fmt::Result {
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

    fn reason_for_doubt(&self) -> Option<String> {
        let Findings {
            analysis, limit, ..
        } = self.findings;
        (analysis.kind() == Kind::Unknown).then(|| match analysis.outgrown_at() {
            Some(generation) => format!(
                "it had outgrown --max-population or --memory by generation {}",
                grouped(generation)
            ),
            None => format!(
                "no period, ending or steady growth showed within {} generations",
                grouped(*limit)
            ),
        })
    }
}

fn figures(f: &mut Formatter<'_>, statistics: &Statistics, kind: Kind) -> fmt::Result {
    let (least, most) = (statistics.min_population(), statistics.max_population());
    let population = match least == most {
        true => grouped(least),
        false => format!("{} to {}", grouped(least), grouped(most)),
    };
    fact(f, "population", Some(population))?;
    if kind == Kind::StillLife {
        return Ok(());
    }
    let cells =
        |board: &sparse_life::Board| format!("{} cells", grouped(board.population() as u64));
    let volatility = statistics.volatility();
    fact(f, "heat", Some(format!("{:.2}", statistics.heat())))?;
    fact(
        f,
        "volatility",
        volatility.map(|share| format!("{share:.2}")),
    )?;
    fact(f, "rotor", statistics.rotor().map(cells))?;
    fact(f, "stator", statistics.stator().map(cells))
}

fn fact(f: &mut Formatter<'_>, label: &str, value: Option<impl Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, "\n{label:<14}{value}"))
}

fn pair((dx, dy): (i64, i64)) -> String {
    format!("({dx}, {dy})")
}
