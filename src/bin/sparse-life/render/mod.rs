//! `sparse-life render`: draws a pattern, animates it, or plots its population.

mod bulk;
mod edge;
mod framing;
mod plot;
mod png_gif;
mod shot;
mod shrink;
mod svg;
mod timeline;

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use sparse_life::{ByteSize, Simulation};

use crate::shared::colour::{Palette, Theme};
use crate::shared::failure::{CliResult, Failure};
use crate::shared::pattern::AnyPattern;
use crate::shared::progress::Watcher;
use crate::shared::simulation::StartArgs;
use crate::shared::{count, output};
use framing::Framing;
use plot::Plot;
use png_gif::Animation;
use shot::Size;
use timeline::Timeline;

/// A picture's buffer may use this much memory or a fifth of the cap, whichever is more. That keeps
/// the process within its promise of 1.25 times the cap plus 16 MiB.
const MIN_BUFFER_BUDGET: ByteSize = ByteSize::mib(6);

#[derive(clap::Args)]
pub struct RenderArgs {
    /// The picture to write: .png, .svg, or .gif for an animation
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// Advance by this many generations. A picture shows the end, and a GIF or plot the way there
    /// [default: 0, or 120 for a GIF and 1000 for a plot]
    #[arg(short, long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    generations: Option<u64>,

    /// Plot the population over time, as .png or .svg
    #[arg(long, conflicts_with_all = ["window", "bulk", "zoom", "grid", "history"])]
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
    pub start: StartArgs,
}

/// The kind of output.
#[derive(Clone, Copy)]
enum OutputKind {
    Picture(ImageFormat),
    Plot(ImageFormat),
    Animation,
}

#[derive(Clone, Copy)]
enum ImageFormat {
    Png,
    Svg,
}

pub fn main(mut args: RenderArgs) -> CliResult {
    let output_kind = args.output_kind()?;
    let generations = args.generations(output_kind)?;
    output::check_destination(&args.output)?;
    let opened = args.start.open()?;
    args.framing.set_default_window(opened.walled);
    let pattern = opened.pattern;
    match output_kind {
        OutputKind::Picture(format) => args.picture(pattern, generations, format),
        OutputKind::Plot(format) => args.plot(pattern, generations, format),
        OutputKind::Animation => args.animation(pattern, generations),
    }
}

impl RenderArgs {
    fn output_kind(&self) -> CliResult<OutputKind> {
        let ending = self.output.extension().unwrap_or_default();
        let refuse = |endings| {
            let path = self.output.display();
            Err(Failure::Usage(format!(
                "{path}: the ending must be {endings}"
            )))
        };
        match (ending.to_ascii_lowercase().to_str(), self.plot) {
            (Some("png"), false) => Ok(OutputKind::Picture(ImageFormat::Png)),
            (Some("svg"), false) => Ok(OutputKind::Picture(ImageFormat::Svg)),
            (Some("gif"), false) => Ok(OutputKind::Animation),
            (Some("png"), true) => Ok(OutputKind::Plot(ImageFormat::Png)),
            (Some("svg"), true) => Ok(OutputKind::Plot(ImageFormat::Svg)),
            (_, false) => refuse(".png, .svg or .gif"),
            (_, true) => refuse(".png or .svg for a plot"),
        }
    }

    /// The generations to run. Fails if `--step` does not suit them or the kind of output.
    fn generations(&self, output_kind: OutputKind) -> CliResult<u64> {
        let default = match output_kind {
            OutputKind::Picture(_) if self.step.is_none() => 0,
            OutputKind::Picture(_) => {
                return Err(Failure::Usage("--step needs a .gif or --plot".into()));
            }
            OutputKind::Plot(_) => 1000,
            OutputKind::Animation => 120,
        };
        let generations = self.generations.unwrap_or(default);
        Timeline::check(generations, self.step).map(|()| generations)
    }

    fn picture(&self, mut pattern: AnyPattern, generations: u64, format: ImageFormat) -> CliResult {
        let mut watcher = Watcher::start("generations");
        pattern.advance_with(generations, &mut |progress| watcher.watch(progress))?;
        drop(watcher);
        let shot =
            (self.framing).shot(pattern.simulation().rule(), |extent| Ok(extent(&pattern)))?;
        let palette = Palette::Cells(self.theme);
        self.save(|out| match format {
            ImageFormat::Png => {
                png_gif::write_png(shot.size, palette, out, |sink| shot.draw(&pattern, sink))
            }
            ImageFormat::Svg => {
                svg::write(shot.size, palette, out, |sink| shot.draw(&pattern, sink))
            }
        })
    }

    fn plot(&self, mut pattern: AnyPattern, generations: u64, format: ImageFormat) -> CliResult {
        let size = self.framing.size_or(plot::DEFAULT_SIZE)?;
        Plot::check(size)?;
        if let ImageFormat::Png = format {
            check_buffer_size(size, 1, pattern.simulation())?;
        }
        let mut plot = Plot::new(size, pattern.generation(), generations);
        Timeline::of_plot(generations, self.step).follow(&mut pattern, &mut |pattern| {
            plot.add(pattern.generation(), pattern.simulation().population());
            Ok(())
        })?;
        let palette = Palette::Linear(self.theme);
        self.save(|out| match format {
            ImageFormat::Png => png_gif::write_png(size, palette, out, |sink| plot.draw(sink)),
            ImageFormat::Svg => plot.write_svg(palette, out),
        })
    }

    fn animation(&self, mut pattern: AnyPattern, generations: u64) -> CliResult {
        let timeline = Timeline::of_frames(generations, self.step, &mut pattern)?;
        let shot = (self.framing).shot(pattern.simulation().rule(), |extent| {
            timeline.bounds(&mut pattern, extent)
        })?;
        check_buffer_size(shot.size, Animation::BYTES_PER_PIXEL, pattern.simulation())?;
        let palette = Palette::Cells(self.theme);
        self.save(|out| {
            let mut animation = Animation::new(shot.size, palette, self.fps, out)?;
            timeline.follow(&mut pattern, &mut |pattern| {
                animation.add(|sink| shot.draw(pattern, sink))
            })?;
            animation.finish()
        })
    }

    fn save(&self, fill: impl FnOnce(&mut dyn Write) -> CliResult) -> CliResult {
        output::save_or_fail(&self.output, |file| {
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            Ok(out.flush()?)
        })
    }
}

/// Refuses a picture whose buffer is too large for the memory cap.
fn check_buffer_size(
    (width, height): Size,
    bytes_per_pixel: u64,
    simulation: &Simulation,
) -> CliResult {
    let needed = u64::from(width) * u64::from(height) * bytes_per_pixel;
    let cap = simulation.limits().memory();
    if needed > MIN_BUFFER_BUDGET.as_u64().max(cap.as_u64() / 5) {
        return Err(Failure::Refused(format!(
            "a picture of {width}×{height} does not fit under the memory cap of {cap}; raise \
             --memory, or choose a smaller --size"
        )));
    }
    Ok(())
}
