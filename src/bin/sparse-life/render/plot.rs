//! A plot of population over time, laid out once for both SVG and PNG.

use super::framing::Size;
use super::image::{self, Image, Theme};
use super::lettering;
use crate::shared::count::grouped;
use crate::shared::failure::{Failure, Outcome};

pub const DEFAULT_SIZE: Size = (900, 500);
const SMALLEST_SIZE: Size = (320, 160);

/// The width of a character in pixels. A dot of the lettering takes two.
const CHARACTER: i32 = 2 * lettering::ADVANCE;

const GRID_SHADE: u8 = 28;
const TEXT_SHADE: u8 = 170;
const CURVE_SHADE: u8 = 255;

type Point = (i32, i32);

enum Mark {
    Line(Vec<Point>, u8),
    /// Text, and the left end of its baseline.
    Label(String, Point),
}

pub struct Plot {
    size: Size,
    /// Generations in order, each with its population.
    samples: Vec<(u128, u128)>,
}

impl Plot {
    pub fn new(size: Size) -> Outcome<Plot> {
        let (width, height) = SMALLEST_SIZE;
        if size.0 < width || size.1 < height {
            let reason = format!("a plot needs a --size of at least {width}x{height}");
            return Err(Failure::Usage(reason));
        }
        let samples = Vec::new();
        Ok(Plot { size, samples })
    }

    pub fn add(&mut self, generation: u64, population: u128) {
        self.samples.push((generation.into(), population));
    }

    pub fn to_svg(&self, theme: Theme) -> String {
        let element = |mark| match mark {
            Mark::Line(points, shade) => {
                let points: Vec<_> = points.iter().map(|(x, y)| format!("{x},{y}")).collect();
                let (colour, points) = (theme.hex(shade), points.join(" "));
                format!("<polyline fill=\"none\" stroke=\"{colour}\" points=\"{points}\"/>\n")
            }
            Mark::Label(text, (x, y)) => format!("<text x=\"{x}\" y=\"{y}\">{text}</text>\n"),
        };
        let elements: String = self.marks().into_iter().map(element).collect();
        let body = format!(
            "<g font-family=\"monospace\" font-size=\"16\" fill=\"{}\" stroke-width=\"1.5\" \
             stroke-linejoin=\"round\">\n{elements}</g>\n",
            theme.hex(TEXT_SHADE)
        );
        image::svg(self.size, theme, &body)
    }

    pub fn to_image(&self) -> Image {
        let mut image = Image::blank(self.size);
        for mark in self.marks() {
            match mark {
                Mark::Line(points, shade) => (points.windows(2))
                    .flat_map(|ends| segment(ends[0], ends[1]))
                    .for_each(|point| image.dot(point, shade)),
                Mark::Label(text, (x, y)) => lettering::dots(&text)
                    .for_each(|(dx, dy)| image.dot((x + 2 * dx, y + 2 * dy), TEXT_SHADE)),
            }
        }
        image
    }

    fn marks(&self) -> Vec<Mark> {
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let (top, bottom, right) = (44, height - 56, width - 50);
        let most = self.samples.iter().map(|&(_, population)| population).max();
        let y = Axis::new(0, most.unwrap_or(0), (bottom, top), 50).rounded_up();
        let widest = y.ticks().map(|(_, label)| text_width(&label)).max();
        let left = widest.unwrap_or(0) + 2 * CHARACTER;

        // Late generations with little between them would all get the same label.
        let generation = |sample: Option<&(u128, u128)>| sample.map_or(0, |sample| sample.0);
        let (first, last) = (
            generation(self.samples.first()),
            generation(self.samples.last()),
        );
        let (offset, title) = match first {
            ..1_000_000 => (0, "generation".to_owned()),
            _ => (first, format!("generation {} +", grouped(first))),
        };
        let x = Axis::new(first - offset, last - offset, (left, right), 110);

        let centred = |text: String, x, y| {
            let start = x - text_width(&text) / 2;
            Mark::Label(text, (start, y))
        };
        let mut marks = vec![
            Mark::Label("population".into(), (CHARACTER, 24)),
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
        let point = |&(generation, live)| (x.position(generation - offset), y.position(live));
        let mut curve: Vec<Point> = self.samples.iter().map(point).collect();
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

/// Values from `low` to `high`, laid between two pixels.
struct Axis {
    low: u128,
    high: u128,
    pixels: (i32, i32),
    /// Between ticks: 1, 2 or 5 times a power of ten.
    step: u128,
}

impl Axis {
    /// An axis whose ticks are at least `spacing` pixels apart.
    fn new(low: u128, high: u128, pixels: (i32, i32), spacing: u32) -> Axis {
        let high = high.max(low + 1);
        let intervals = (pixels.0.abs_diff(pixels.1) / spacing).max(1);
        let least = (high - low).div_ceil(intervals.into());
        let power = 10_u128.pow(least.ilog10());
        let steps = [1, 2, 5, 10].map(|digit| power.saturating_mul(digit));
        let step = steps
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(least);
        Axis {
            low,
            high,
            pixels,
            step,
        }
    }

    /// Makes the axis end on a tick.
    fn rounded_up(self) -> Axis {
        let high = self.high.div_ceil(self.step).saturating_mul(self.step);
        Axis { high, ..self }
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
