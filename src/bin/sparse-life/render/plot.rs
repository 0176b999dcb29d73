//! A plot of population over time, laid out once for both SVG and PNG.

use std::io::Write;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::shot::{RowSink, Size};
use super::svg;
use crate::shared::colour::Palette;
use crate::shared::count::grouped;
use crate::shared::failure::{CliResult, Failure};

pub const DEFAULT_SIZE: Size = (900, 500);
const MIN_SIZE: Size = (320, 160);

const WEIGHT: FontWeight = FontWeight::Regular;
const TEXT_HEIGHT: RasterHeight = RasterHeight::Size20;
/// The width of a character in pixels.
const CHARACTER_WIDTH: i32 = get_raster_width(WEIGHT, TEXT_HEIGHT) as i32;
/// The rows of a character that lie above its baseline.
const ASCENT: i32 = 15;

const GRID_LINE_SHADE: u8 = 28;
const TEXT_SHADE: u8 = 190;
const CURVE_SHADE: u8 = 255;

type Point = (i32, i32);

/// A generation and its population.
type PlotSample = (u128, u128);

/// An element of the plot.
enum Mark {
    /// A line through these points, in this shade.
    Line(Vec<Point>, u8),
    /// Text, and the left end of its baseline.
    Label(String, Point),
}

/// The samples in one column of pixels. A line through the first, lowest, highest and last sample
/// looks the same as a line through all of them.
struct PlotColumn {
    index: u128,
    first: PlotSample,
    lowest: PlotSample,
    highest: PlotSample,
    last: PlotSample,
}

impl PlotColumn {
    fn outline(&self) -> [PlotSample; 4] {
        let mut samples = [self.first, self.lowest, self.highest, self.last];
        samples.sort_unstable();
        samples
    }
}

pub struct Plot {
    size: Size,
    first: u128,
    /// The generations from the first to the last.
    span: u128,
    sample_count: u128,
    columns: Vec<PlotColumn>,
}

impl Plot {
    /// Refuses a size that leaves no space for the labels.
    pub fn check(size: Size) -> CliResult {
        let (width, height) = MIN_SIZE;
        if size.0 < width || size.1 < height {
            let reason = format!("a plot needs a --size of at least {width}x{height}");
            return Err(Failure::Usage(reason));
        }
        Ok(())
    }

    /// An empty plot of the generation `first` and of the `span` generations after it.
    pub fn new(size: Size, first: u64, span: u64) -> Plot {
        Plot {
            size,
            first: first.into(),
            span: span.into(),
            sample_count: 0,
            columns: Vec::new(),
        }
    }

    /// Adds a sample. Samples must be added in order of generation.
    pub fn add(&mut self, generation: u64, population: u128) {
        let sample = (generation.into(), population);
        let index = (sample.0 - self.first) * u128::from(self.size.0) / self.span.max(1);
        self.sample_count += 1;
        match self.columns.last_mut() {
            Some(column) if column.index == index => {
                column.last = sample;
                if population < column.lowest.1 {
                    column.lowest = sample;
                } else if population > column.highest.1 {
                    column.highest = sample;
                }
            }
            _ => self.columns.push(PlotColumn {
                index,
                first: sample,
                lowest: sample,
                highest: sample,
                last: sample,
            }),
        }
    }

    pub fn write_svg(&self, palette: Palette, out: &mut dyn Write) -> CliResult {
        svg::document(self.size, palette, out, |out| {
            writeln!(
                out,
                "<g font-family=\"monospace\" font-size=\"15\" fill=\"{}\" stroke-width=\"1.5\" \
                 stroke-linejoin=\"round\">",
                palette.hex(TEXT_SHADE)
            )?;
            for mark in self.marks() {
                match mark {
                    Mark::Line(points, shade) => {
                        let points: Vec<_> =
                            points.iter().map(|(x, y)| format!("{x},{y}")).collect();
                        let (colour, points) = (palette.hex(shade), points.join(" "));
                        writeln!(
                            out,
                            "<polyline fill=\"none\" stroke=\"{colour}\" points=\"{points}\"/>"
                        )?;
                    }
                    Mark::Label(text, (x, y)) => {
                        writeln!(out, "<text x=\"{x}\" y=\"{y}\">{text}</text>")?
                    }
                }
            }
            Ok(writeln!(out, "</g>")?)
        })
    }

    pub fn draw(&self, sink: RowSink) -> CliResult {
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let mut shades = vec![0; width as usize * height as usize];
        let mut paint = |(x, y): Point, shade: u8| {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                let pixel: &mut u8 = &mut shades[y as usize * width as usize + x as usize];
                *pixel = shade.max(*pixel);
            }
        };
        for mark in self.marks() {
            match mark {
                Mark::Line(points, shade) => (points.windows(2))
                    .flat_map(|ends| segment(ends[0], ends[1]))
                    .flat_map(|(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)])
                    .for_each(|point| paint(point, shade)),
                Mark::Label(text, start) => paint_text(&text, start, &mut paint),
            }
        }
        shades.chunks(width as usize).try_for_each(sink)
    }

    fn marks(&self) -> Vec<Mark> {
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let (top, bottom, right) = (44, height - 56, width - 50);
        let highest = self.columns.iter().map(|column| column.highest.1).max();
        let y = PlotAxis::new(0, highest.unwrap_or(0), (bottom, top), 50).rounded_up();
        let widest = y.ticks().map(|(_, label)| text_width(&label)).max();
        let left = widest.unwrap_or(0) + 2 * CHARACTER_WIDTH;

        // Label large generations relative to the first, or the labels would be too long to tell
        // apart.
        let (first, last) = (self.first, self.first + self.span);
        let (offset, title) = match first {
            ..1_000_000 => (0, "generation".to_owned()),
            _ => (first, format!("generation {} +", grouped(first))),
        };
        let x = PlotAxis::new(first - offset, last - offset, (left, right), 110);

        let centred = |text: String, x, y| {
            let start = x - text_width(&text) / 2;
            Mark::Label(text, (start, y))
        };
        let heading = match self.sample_count > self.span {
            true => "population",
            false => "population, sampled",
        };
        let mut marks = vec![
            Mark::Label(heading.into(), (CHARACTER_WIDTH, 24)),
            centred(title, (left + right) / 2, height - 10),
        ];
        for (row, label) in y.ticks() {
            let start = left - CHARACTER_WIDTH - text_width(&label);
            marks.push(Mark::Line(vec![(left, row), (right, row)], GRID_LINE_SHADE));
            marks.push(Mark::Label(label, (start, row + 6)));
        }
        for (column, label) in x.ticks() {
            marks.push(Mark::Line(
                vec![(column, top), (column, bottom)],
                GRID_LINE_SHADE,
            ));
            marks.push(centred(label, column, bottom + 24));
        }
        let point = |(generation, live)| (x.position(generation - offset), y.position(live));
        let mut curve: Vec<Point> = self
            .columns
            .iter()
            .flat_map(PlotColumn::outline)
            .map(point)
            .collect();
        curve.dedup();
        if let [(x, y)] = curve[..] {
            curve.push((x + 3, y));
        }
        marks.push(Mark::Line(curve, CURVE_SHADE));
        marks
    }
}

fn text_width(text: &str) -> i32 {
    CHARACTER_WIDTH * text.len() as i32
}

/// The pixels from one point to another.
fn segment((x, y): Point, end: Point) -> impl Iterator<Item = Point> {
    let (dx, dy) = (end.0 - x, end.1 - y);
    let steps = dx.abs().max(dy.abs()).max(1);
    let part = move |whole: i32, i: i32| {
        (f64::from(whole) * f64::from(i) / f64::from(steps)).round() as i32
    };
    (0..=steps).map(move |i| (x + part(dx, i), y + part(dy, i)))
}

/// Paints `text` from the left end of its baseline.
fn paint_text(text: &str, (left, baseline): Point, paint: &mut impl FnMut(Point, u8)) {
    let glyphs = text
        .chars()
        .filter_map(|c| get_raster(c, WEIGHT, TEXT_HEIGHT));
    for (left, glyph) in (left..).step_by(CHARACTER_WIDTH as usize).zip(glyphs) {
        for (y, row) in (baseline - ASCENT..).zip(glyph.rows()) {
            for (x, &ink) in (left..).zip(row) {
                paint((x, y), (u32::from(ink) * u32::from(TEXT_SHADE) / 255) as u8);
            }
        }
    }
}

/// A linear scale that maps the values from `low` to `high` onto the range `pixels`.
struct PlotAxis {
    low: u128,
    high: u128,
    pixels: (i32, i32),
    /// The difference between ticks: 1, 2 or 5 times a power of ten.
    step: u128,
}

impl PlotAxis {
    /// An axis whose ticks are at least `spacing` pixels apart.
    fn new(low: u128, high: u128, pixels: (i32, i32), spacing: u32) -> PlotAxis {
        let high = high.max(low + 1);
        let intervals = (pixels.0.abs_diff(pixels.1) / spacing).max(1);
        let min_step = (high - low).div_ceil(intervals.into());
        let power = 10_u128.pow(min_step.ilog10());
        let steps = [1, 2, 5, 10].map(|digit| power.saturating_mul(digit));
        let step = steps
            .into_iter()
            .find(|&step| step >= min_step)
            .unwrap_or(min_step);
        PlotAxis {
            low,
            high,
            pixels,
            step,
        }
    }

    /// Makes the axis end on a tick.
    fn rounded_up(self) -> PlotAxis {
        let high = self.high.div_ceil(self.step).saturating_mul(self.step);
        PlotAxis { high, ..self }
    }

    fn position(&self, value: u128) -> i32 {
        let share = (value - self.low) as f64 / (self.high - self.low) as f64;
        self.pixels.0 + (share * f64::from(self.pixels.1 - self.pixels.0)).round() as i32
    }

    /// The position and label of each tick.
    fn ticks(&self) -> impl Iterator<Item = (i32, String)> {
        (self.low.div_ceil(self.step)..=self.high / self.step).map(|index| {
            let value = index * self.step;
            let label = match self.high {
                10_000_000.. if value > 0 => format!("{value:e}"),
                _ => grouped(value),
            };
            (self.position(value), label)
        })
    }
}
