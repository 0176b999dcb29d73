//! Writing PNG and GIF.

use std::fmt::Display;
use std::io::Write;

use super::shot::{Sink, Size};
use super::theme::Palette;
use crate::shared::failure::{Failure, Outcome};

/// A PNG of the rows that `draw` gives.
pub fn write_png(
    (width, height): Size,
    palette: Palette,
    out: &mut dyn Write,
    draw: impl FnOnce(Sink) -> Outcome,
) -> Outcome {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.bytes());
    let mut writer = encoder.write_header().map_err(not_written)?;
    let mut rows = writer.stream_writer().map_err(not_written)?;
    draw(&mut |row| Ok(rows.write_all(row)?))?;
    rows.finish().map_err(not_written)?;
    writer.finish().map_err(not_written)
}

/// A GIF that loops for ever.
pub struct Animation<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    size: (u16, u16),
    fps: u64,
    frame_count: u64,
}

impl Animation<'_> {
    /// A frame is held whole, and again when compressed, which noise makes half as large again.
    pub const BYTES_PER_PIXEL: u64 = 3;

    pub fn new(
        size: Size,
        palette: Palette,
        fps: u16,
        out: &mut dyn Write,
    ) -> Outcome<Animation<'_>> {
        let size = (size.0 as u16, size.1 as u16);
        let mut encoder =
            gif::Encoder::new(out, size.0, size.1, &palette.bytes()).map_err(not_written)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(not_written)?;
        Ok(Animation {
            encoder,
            size,
            fps: fps.into(),
            frame_count: 0,
        })
    }

    /// Adds a frame of the rows that `draw` gives.
    pub fn add(&mut self, draw: impl FnOnce(Sink) -> Outcome) -> Outcome {
        let (width, height) = self.size;
        let mut shades = Vec::with_capacity(usize::from(width) * usize::from(height));
        draw(&mut |row| Ok(shades.write_all(row)?))?;
        // Times are in hundredths of a second. Rounding each start, and not each delay, keeps the rate.
        let start = |frame: u64| (100 * frame + self.fps / 2) / self.fps;
        let frame = gif::Frame {
            width,
            height,
            buffer: shades.into(),
            delay: (start(self.frame_count + 1) - start(self.frame_count)) as u16,
            ..gif::Frame::default()
        };
        self.frame_count += 1;
        self.encoder.write_frame(&frame).map_err(not_written)
    }

    pub fn finish(self) -> Outcome {
        self.encoder.into_inner().map(drop).map_err(not_written)
    }
}

fn not_written(error: impl Display) -> Failure {
    Failure::Refused(error.to_string())
}
