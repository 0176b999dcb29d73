//! Writing PNG and GIF.

use std::fmt::Display;
use std::io::Write;

use super::shot::{RowSink, Size};
use crate::shared::colour::Palette;
use crate::shared::failure::{CliResult, Failure};

/// Writes a PNG of the rows that `draw` produces.
pub fn write_png(
    (width, height): Size,
    palette: Palette,
    out: &mut dyn Write,
    draw: impl FnOnce(RowSink) -> CliResult,
) -> CliResult {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.bytes());
    let mut writer = encoder.write_header().map_err(encoding_failure)?;
    let mut rows = writer.stream_writer().map_err(encoding_failure)?;
    draw(&mut |row| Ok(rows.write_all(row)?))?;
    rows.finish().map_err(encoding_failure)?;
    writer.finish().map_err(encoding_failure)
}

/// A GIF that loops for ever.
pub struct Animation<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    size: (u16, u16),
    fps: u64,
    frame_count: u64,
}

impl Animation<'_> {
    /// A frame takes one byte per pixel, and its compressed copy up to 1.5 more if it is noise.
    pub const BYTES_PER_PIXEL: u64 = 3;

    pub fn new(
        size: Size,
        palette: Palette,
        fps: u16,
        out: &mut dyn Write,
    ) -> CliResult<Animation<'_>> {
        let size = (size.0 as u16, size.1 as u16);
        let mut encoder =
            gif::Encoder::new(out, size.0, size.1, &palette.bytes()).map_err(encoding_failure)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(encoding_failure)?;
        Ok(Animation {
            encoder,
            size,
            fps: fps.into(),
            frame_count: 0,
        })
    }

    /// Adds a frame of the rows that `draw` gives.
    pub fn add(&mut self, draw: impl FnOnce(RowSink) -> CliResult) -> CliResult {
        let (width, height) = self.size;
        let mut shades = Vec::with_capacity(usize::from(width) * usize::from(height));
        draw(&mut |row| Ok(shades.write_all(row)?))?;
        // GIF delays are in hundredths of a second. Round each frame's start time and not its delay,
        // so that rounding errors do not add up.
        let start = |frame: u64| (100 * frame + self.fps / 2) / self.fps;
        let frame = gif::Frame {
            width,
            height,
            buffer: shades.into(),
            delay: (start(self.frame_count + 1) - start(self.frame_count)) as u16,
            ..gif::Frame::default()
        };
        self.frame_count += 1;
        self.encoder.write_frame(&frame).map_err(encoding_failure)
    }

    pub fn finish(self) -> CliResult {
        self.encoder
            .into_inner()
            .map(drop)
            .map_err(encoding_failure)
    }
}

fn encoding_failure(error: impl Display) -> Failure {
    Failure::Refused(error.to_string())
}
