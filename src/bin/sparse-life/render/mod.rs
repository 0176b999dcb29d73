//! `sparse-life render`: draws a pattern, animates it, or plots its population.

mod axis;
mod framing;
mod plot;
mod raster;
mod shot;
mod shrink;
mod svg;
mod theme;
mod timeline;

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use sparse_life::{ByteSize, Simulation};

use crate::shared::failure::{Failure, Outcome};
use crate::shared::progress::Watcher;
use crate::shared::start::Start;
use crate::shared::{count, output, shade};
use framing::Framing;
use plot::Plot;
use raster::Animation;
use shot::Size;
use theme::{Palette, Theme};
use timeline::Timeline;

/// What is held of a picture may take this much beside the pattern, or else a fifth of the cap.
const SPARE_MEMORY: ByteSize = ByteSize::mib(6);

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
    #[arg(long, conflicts_with_all = ["window", "zoom", "grid"])]
    plot: bool,

    /// Generations between frames or points [default: at most 300 frames, or a plot of each
    /// interval's range]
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

pub fn main(mut args: Args) -> Outcome {
    let product = args.product()?;
    let generations = args.generations(product)?;
    output::check_destination(&args.output)?;
    let opened = args.start.open()?;
    args.framing.default_to(opened.walled);
    let simulation = opened.pattern;
    match product {
        Product::Picture(format) => args.picture(simulation, generations, format),
        Product::Plot(format) => args.plot(simulation, generations, format),
        Product::Animation => args.animation(simulation, generations),
    }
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

    /// How far to run, if the other options suit that and the product.
    fn generations(&self, product: Product) -> Outcome<u64> {
        let default = match product {
            Product::Picture(_) if self.step.is_none() => 0,
            Product::Picture(_) => {
                return Err(Failure::Usage("--step needs a .gif or --plot".into()));
            }
            Product::Plot(_) => 1000,
            Product::Animation => 120,
        };
        let generations = self.generations.unwrap_or(default);
        Timeline::check(generations, self.step).map(|()| generations)
    }

    fn picture(&self, mut simulation: Simulation, generations: u64, format: Format) -> Outcome {
        let mut watcher = Watcher::start("generations");
        simulation.advance_with(generations, |progress| watcher.watch(progress))?;
        drop(watcher);
        let shot = self.framing.shot(|| Ok(simulation.bounds()))?;
        let palette = Palette::new(self.theme, shade::brightness);
        self.save(|out| match format {
            Format::Png => {
                raster::write_png(shot.size, palette, out, |sink| shot.draw(&simulation, sink))
            }
            Format::Svg => svg::write(shot.size, palette, out, |sink| shot.draw(&simulation, sink)),
        })
    }

    fn plot(&self, mut simulation: Simulation, generations: u64, format: Format) -> Outcome {
        let size = self.framing.size_or(plot::DEFAULT_SIZE)?;
        Plot::check(size)?;
        if let Format::Png = format {
            check_room(size, 1, &simulation)?;
        }
        let mut plot = Plot::new(size, simulation.generation(), generations);
        Timeline::of_plot(generations, self.step).follow(&mut simulation, |simulation| {
            plot.add(simulation.generation(), simulation.population());
            Ok(())
        })?;
        let palette = Palette::new(self.theme, |shade| shade);
        self.save(|out| match format {
            Format::Png => raster::write_png(size, palette, out, |sink| plot.draw(sink)),
            Format::Svg => plot.write_svg(palette, out),
        })
    }

    fn animation(&self, mut simulation: Simulation, generations: u64) -> Outcome {
        let timeline = Timeline::of_frames(generations, self.step, &mut simulation)?;
        let shot = self.framing.shot(|| timeline.bounds(&mut simulation))?;
        check_room(shot.size, Animation::BYTES_PER_PIXEL, &simulation)?;
        let palette = Palette::new(self.theme, shade::brightness);
        self.save(|out| {
            let mut animation = Animation::new(shot.size, palette, self.fps, out)?;
            timeline.follow(&mut simulation, |simulation| {
                animation.add(|sink| shot.draw(simulation, sink))
            })?;
            animation.finish()
        })
    }

    fn save(&self, fill: impl FnOnce(&mut dyn Write) -> Outcome) -> Outcome {
        output::save_or_fail(&self.output, |file| {
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            Ok(out.flush()?)
        })
    }
}

/// Refuses a picture that must be held whole, if there is no room for that beside the pattern.
fn check_room((width, height): Size, bytes_per_pixel: u64, simulation: &Simulation) -> Outcome {
    let needed = u64::from(width) * u64::from(height) * bytes_per_pixel;
    let cap = simulation.limits().memory();
    if needed > SPARE_MEMORY.as_u64().max(cap.as_u64() / 5) {
        return Err(Failure::Refused(format!(
            "a picture of {width}×{height} does not fit under the memory cap of {cap}; raise \
             --memory, or choose a smaller --size"
        )));
    }
    Ok(())
}
