//! `sparse-life render`: draws a pattern, animates it, or plots its population.

mod framing;
mod image;
mod lettering;
mod plot;
mod timeline;

use std::io::Write;
use std::path::PathBuf;

use sparse_life::{Rect, Simulation};

use crate::shared::failure::{Failure, Outcome};
use crate::shared::start::Start;
use crate::shared::{atomic, count, output};
use framing::Framing;
use image::{Animation, Image, Theme};
use plot::Plot;
use timeline::Timeline;

#[derive(clap::Args)]
pub struct Args {
    /// The picture to write: .png, .svg, or .gif for an animation
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// Advance by this many generations. A picture shows the end, and a GIF or plot the way there
    /// [default: 0, or 120 for a GIF and 1000 for a plot]
    #[arg(short, long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    generations: Option<u64>,

    /// Plot the population over time, as .png or .svg
    #[arg(long, conflicts_with_all = ["window", "zoom"])]
    plot: bool,

    /// Generations between frames or points [default: the fewest that give at most 300 frames or
    /// 2000 points]
    #[arg(long, value_name = "N", value_parser = count::parse)]
    step: Option<u64>,

    /// A GIF's frames a second, from 1 to 50
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=50))]
    fps: u16,

    #[command(flatten)]
    framing: Framing,

    /// The colours
    #[arg(long, value_enum, default_value_t = Theme::Dark)]
    theme: Theme,

    #[command(flatten)]
    start: Start,
}

/// What to make.
#[derive(Clone, Copy)]
enum Product {
    Picture(Format),
    Plot(Format),
    Animation,
}

#[derive(Clone, Copy)]
enum Format {
    Png,
    Svg,
}

pub fn main(args: Args) -> Outcome {
    let product = args.product()?;
    let timeline = args.timeline(product)?;
    output::check_destination(&args.output)?;
    let simulation = args.start.simulation()?;
    let bytes = match product {
        Product::Picture(format) => args.picture(simulation, timeline, format)?,
        Product::Plot(format) => args.plot(simulation, timeline, format)?,
        Product::Animation => args.animation(simulation, timeline)?,
    };
    atomic::replace(&args.output, |file| Ok(file.write_all(&bytes)?))
        .map_err(|error| Failure::Refused(format!("{}: {error}", args.output.display())))
}

impl Args {
    fn product(&self) -> Outcome<Product> {
        let ending = self.output.extension().unwrap_or_default();
        let refuse = |endings| {
            let path = self.output.display();
            Err(Failure::Usage(format!(
                "{path}: the ending must be {endings}"
            )))
        };
        match (ending.to_ascii_lowercase().to_str(), self.plot) {
            (Some("png"), false) => Ok(Product::Picture(Format::Png)),
            (Some("svg"), false) => Ok(Product::Picture(Format::Svg)),
            (Some("gif"), false) => Ok(Product::Animation),
            (Some("png"), true) => Ok(Product::Plot(Format::Png)),
            (Some("svg"), true) => Ok(Product::Plot(Format::Svg)),
            (_, false) => refuse(".png, .svg or .gif"),
            (_, true) => refuse(".png or .svg for a plot"),
        }
    }

    fn timeline(&self, product: Product) -> Outcome<Timeline> {
        let generations = |default| self.generations.unwrap_or(default);
        match product {
            Product::Picture(_) if self.step.is_some() => {
                Err(Failure::Usage("--step needs a .gif or --plot".into()))
            }
            Product::Picture(_) => Ok(Timeline::only(generations(0))),
            Product::Plot(_) => Timeline::through(generations(1000), self.step, 2000),
            // A GIF leaves out the end, so that one period of an oscillator loops smoothly.
            Product::Animation => {
                Ok(Timeline::through(generations(120), self.step, 300)?.without_end())
            }
        }
    }

    fn picture(
        &self,
        simulation: Simulation,
        timeline: Timeline,
        format: Format,
    ) -> Outcome<Vec<u8>> {
        let simulation = timeline.follow(simulation, |_| Ok(()))?;
        let view = self.framing.view(|| Ok(simulation.bounds()))?;
        let image = Image::of(&simulation, view)?;
        match format {
            Format::Png => image.to_png(self.theme),
            Format::Svg => Ok(image.to_svg(self.theme).into()),
        }
    }

    fn plot(&self, simulation: Simulation, timeline: Timeline, format: Format) -> Outcome<Vec<u8>> {
        let size = self.framing.size_or(plot::DEFAULT_SIZE)?;
        let mut plot = Plot::new(size)?;
        timeline.follow(simulation, |simulation| {
            plot.add(simulation.generation(), simulation.population());
            Ok(())
        })?;
        match format {
            Format::Png => plot.to_image().to_png(self.theme),
            Format::Svg => Ok(plot.to_svg(self.theme).into()),
        }
    }

    fn animation(&self, simulation: Simulation, timeline: Timeline) -> Outcome<Vec<u8>> {
        let view = self
            .framing
            .view(|| bounds_throughout(simulation.clone(), timeline))?;
        let mut animation = Animation::new(view, self.theme, self.fps)?;
        timeline.follow(simulation, |simulation| {
            animation.add(&Image::of(simulation, view)?)
        })?;
        animation.finish()
    }
}

fn bounds_throughout(simulation: Simulation, timeline: Timeline) -> Outcome<Option<Rect>> {
    let mut bounds = None;
    timeline.follow(simulation, |simulation| {
        bounds = bounds
            .into_iter()
            .chain(simulation.bounds())
            .reduce(Rect::union);
        Ok(())
    })?;
    Ok(bounds)
}
