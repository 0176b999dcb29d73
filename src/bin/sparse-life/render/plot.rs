//! A plot of population over time, laid out once for both SVG and PNG.

use std::io::Write;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::axis::Axis;
use super::shot::{Sink, Size};
use super::svg;
use super::theme::Palette;
use crate::shared::count::grouped;
use crate::shared::failure::{Failure, Outcome};

pub const DEFAULT_SIZE: Size = (900, 500);
const SMALLEST_SIZE: Size = (320, 160);

const WEIGHT: FontWeight = FontWeight::Regular;
const TEXT_HEIGHT: RasterHeight = RasterHeight::Size20;
/// The width of a character in pixels.
const CHARACTER: i32 = get_raster_width(WEIGHT, TEXT_HEIGHT) as i32;
/// The rows of a character that lie above its baseline.
const ASCENT: i32 = 15;

const GRID_SHADE: u8 = 28;
const TEXT_SHADE: u8 = 190;
const CURVE_SHADE: u8 = 255;

type Point = (i32, i32);

/// A generation and its population.
type Sample = (u128, u128);

enum Mark {
    Line(Vec<Point>, u8),
    /// Text, and the left end of its baseline.
    Label(String, Point),
}

/// Samples within the width of a pixel. A line through these four looks like one through all.
struct Interval {
    index: u128,
    first: Sample,
    least: Sample,
    most: Sample,
    last: Sample,
}

impl Interval {
    fn outline(&self) -> [Sample; 4] {
        let mut samples = [self.first, self.least, self.most, self.last];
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
    intervals: Vec<Interval>,
}

impl Plot {
    /// Refuses a size that leaves no room for the labels.
    pub fn check(size: Size) -> Outcome {
        let (width, height) = SMALLEST_SIZE;
        if size.0 < width || size.1 < height {
            let reason = format!("a plot needs a --size of at least {width}x{height}");
            return Err(Failure::Usage(reason));
        }
        Ok(())
    }

    /// An empty plot of the generation `first` and of the `span` after it.
    pub fn new(size: Size, first: u64, span: u64) -> Plot {
        Plot {
            size,
            first: first.into(),
            span: span.into(),
            sample_count: 0,
            intervals: Vec::new(),
        }
    }

    /// Generations must come in order.
    pub fn add(&mut self, generation: u64, population: u128) {
        let sample = (generation.into(), population);
        let index = (sample.0 - self.first) * u128::from(self.size.0) / self.span.max(1);
        self.sample_count += 1;
        match self.intervals.last_mut() {
            Some(interval) if interval.index == index => {
                interval.last = sample;
                if population < interval.least.1 {
                    interval.least = sample;
                } else if population > interval.most.1 {
                    interval.most = sample;
                }
            }
            _ => self.intervals.push(Interval {
                index,
                first: sample,
                least: sample,
                most: sample,
                last: sample,
            }),
        }
    }

    pub fn write_svg(&self, palette: Palette, out: &mut dyn Write) -> Outcome {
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

    pub fn draw(&self, sink: Sink) -> Outcome {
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
                Mark::Label(text, start) => letter(&text, start, &mut paint),
            }
        }
        shades.chunks(width as usize).try_for_each(sink)
    }

    fn marks(&self) -> Vec<Mark> {
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let (top, bottom, right) = (44, height - 56, width - 50);
        let most = self.intervals.iter().map(|interval| interval.most.1).max();
        let y = Axis::new(0, most.unwrap_or(0), (bottom, top), 50).rounded_up();
        let widest = y.ticks().map(|(_, label)| text_width(&label)).max();
        let left = widest.unwrap_or(0) + 2 * CHARACTER;

        // Late generations with little between them would all get the same label.
        let (first, last) = (self.first, self.first + self.span);
        let (offset, title) = match first {
            ..1_000_000 => (0, "generation".to_owned()),
            _ => (first, format!("generation {} +", grouped(first))),
        };
        let x = Axis::new(first - offset, last - offset, (left, right), 110);

        let centred = |text: String, x, y| {
            let start = x - text_width(&text) / 2;
            Mark::Label(text, (start, y))
        };
        let heading = match self.sample_count > self.span {
            true => "population",
            false => "population, sampled",
        };
        let mut marks = vec![
            Mark::Label(heading.into(), (CHARACTER, 24)),
            centred(title, (left + right) / 2, height - 10),
        ];
        for (row, label) in y.ticks() {
            let start = left - CHARACTER - text_width(&label);
            marks.push(Mark::Line(vec![(left, row), (right, row)], GRID_SHADE));
            marks.push(Mark::Label(label, (start, row + 6)));
        }
        for (column, label) in x.ticks() {
            marks.push(Mark::Line(
                vec![(column, top), (column, bottom)],
                GRID_SHADE,
            ));
            marks.push(centred(label, column, bottom + 24));
        }
        let point = |(generation, live)| (x.position(generation - offset), y.position(live));
        let mut curve: Vec<Point> = self
            .intervals
            .iter()
            .flat_map(Interval::outline)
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
    CHARACTER * text.len() as i32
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
fn letter(text: &str, (left, baseline): Point, paint: &mut impl FnMut(Point, u8)) {
    let glyphs = text
        .chars()
        .filter_map(|c| get_raster(c, WEIGHT, TEXT_HEIGHT));
    for (left, glyph) in (left..).step_by(CHARACTER as usize).zip(glyphs) {
        for (y, row) in (baseline - ASCENT..).zip(glyph.rows()) {
            for (x, &ink) in (left..).zip(row) {
                paint((x, y), (u32::from(ink) * u32::from(TEXT_SHADE) / 255) as u8);
            }
        }
    }
}
