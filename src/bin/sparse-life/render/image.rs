//! Shades in colour, as PNG, SVG and GIF.

use std::collections::BTreeMap;
use std::fmt::Display;

use sparse_life::Simulation;
use sparse_life::render::View;

use super::framing::Size;
use crate::shared::failure::{Failure, Outcome};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Theme {
    /// Light cells on a dark ground
    Dark,
    /// Black cells on white
    Light,
}

impl Theme {
    fn colour(self, shade: u8) -> [u8; 3] {
        let (dead, alive): ([i32; 3], [i32; 3]) = match self {
            Theme::Dark => ([13, 17, 23], [200, 255, 225]),
            Theme::Light => ([255; 3], [0; 3]),
        };
        std::array::from_fn(|i| (dead[i] + (alive[i] - dead[i]) * i32::from(shade) / 255) as u8)
    }

    /// The colour of `shade` as SVG writes it.
    pub fn hex(self, shade: u8) -> String {
        let [red, green, blue] = self.colour(shade);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    fn palette(self) -> Vec<u8> {
        (0..=255).flat_map(|shade| self.colour(shade)).collect()
    }
}

/// Shades, row after row.
pub struct Image {
    width: u32,
    height: u32,
    shades: Vec<u8>,
}

impl Image {
    pub fn blank((width, height): Size) -> Image {
        let shades = vec![0; width as usize * height as usize];
        Image {
            width,
            height,
            shades,
        }
    }

    pub fn of(simulation: &Simulation, view: View) -> Outcome<Image> {
        let mut image = Image::blank((view.width(), view.height()));
        simulation.draw(view, &mut image.shades)?;
        Ok(image)
    }

    /// Paints a square of 2×2 pixels, as far as it lies inside.
    pub fn dot(&mut self, (x, y): (i32, i32), shade: u8) {
        for (x, y) in [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)] {
            if (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y) {
                self.shades[y as usize * self.width as usize + x as usize] = shade;
            }
        }
    }

    pub fn to_png(&self, theme: Theme) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(theme.palette());
        let mut writer = encoder.write_header().map_err(not_encoded)?;
        writer.write_image_data(&self.shades).map_err(not_encoded)?;
        writer.finish().map_err(not_encoded)?;
        Ok(bytes)
    }

    /// One path for each shade, of rectangles that span equal pixels and equal rows.
    pub fn to_svg(&self, theme: Theme) -> String {
        let mut paths: BTreeMap<u8, String> = BTreeMap::new();
        let rows: Vec<&[u8]> = self.shades.chunks(self.width as usize).collect();
        for (y, height, row) in runs(&rows) {
            for (x, width, &shade) in runs(row).filter(|&(.., &shade)| shade != 0) {
                *paths.entry(shade).or_default() += &format!("M{x} {y}h{width}v{height}h-{width}z");
            }
        }
        let path = |(shade, outline)| {
            let colour = theme.hex(shade);
            format!("<path fill=\"{colour}\" shape-rendering=\"crispEdges\" d=\"{outline}\"/>\n")
        };
        let body: String = paths.into_iter().map(path).collect();
        svg((self.width, self.height), theme, &body)
    }
}

/// The start, length and value of each run of equal items.
fn runs<T: PartialEq>(items: &[T]) -> impl Iterator<Item = (usize, usize, &T)> {
    items.chunk_by(T::eq).scan(0, |end, run| {
        *end += run.len();
        Some((*end - run.len(), run.len(), &run[0]))
    })
}

/// A document that shows `body` on the theme's ground.
pub fn svg((width, height): Size, theme: Theme, body: &str) -> String {
    let (size, ground) = (
        format!("width=\"{width}\" height=\"{height}\""),
        theme.hex(0),
    );
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\">\n\
         <rect {size} fill=\"{ground}\"/>\n{body}</svg>\n"
    )
}

/// A GIF that loops for ever.
pub struct Animation {
    encoder: gif::Encoder<Vec<u8>>,
    /// In hundredths of a second.
    delay: u16,
}

impl Animation {
    pub fn new(view: View, theme: Theme, fps: u16) -> Outcome<Animation> {
        let (width, height) = (view.width() as u16, view.height() as u16);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, &theme.palette()).map_err(not_encoded)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(not_encoded)?;
        let delay = (100 + fps / 2) / fps;
        Ok(Animation { encoder, delay })
    }

    pub fn add(&mut self, image: &Image) -> Outcome {
        let frame = gif::Frame {
            width: image.width as u16,
            height: image.height as u16,
            buffer: image.shades.as_slice().into(),
            delay: self.delay,
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(not_encoded)
    }

    pub fn finish(self) -> Outcome<Vec<u8>> {
        self.encoder.into_inner().map_err(not_encoded)
    }
}

fn not_encoded(error: impl Display) -> Failure {
    Failure::Refused(format!("the picture could not be encoded: {error}"))
}
