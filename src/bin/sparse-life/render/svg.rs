//! Writing SVG.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::shot::{RowSink, Size};
use crate::shared::colour::Palette;
use crate::shared::failure::CliResult;

/// The buffered paths are written out at this many rectangles, which is about a megabyte.
const MAX_BUFFERED_RECTANGLES: usize = 50_000;

/// Writes a document with the palette's background, and `body` as its content.
pub fn document(
    (width, height): Size,
    palette: Palette,
    out: &mut dyn Write,
    body: impl FnOnce(&mut dyn Write) -> CliResult,
) -> CliResult {
    let size = format!("width=\"{width}\" height=\"{height}\"");
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\">\n\
         <rect {size} fill=\"{}\"/>",
        palette.hex(0)
    )?;
    body(out)?;
    Ok(writeln!(out, "</svg>")?)
}

/// Writes the rows that `draw` produces. Runs of equal pixels and of equal rows become one
/// rectangle.
pub fn write(
    size: Size,
    palette: Palette,
    out: &mut dyn Write,
    draw: impl FnOnce(RowSink) -> CliResult,
) -> CliResult {
    document(size, palette, out, |out| {
        let mut paths = SvgPaths::default();
        draw(&mut |row| {
            paths.add(row);
            if paths.rectangle_count >= MAX_BUFFERED_RECTANGLES {
                paths.write(palette, out)?;
            }
            Ok(())
        })?;
        paths.finish_row();
        Ok(paths.write(palette, out)?)
    })
}

/// A buffer of SVG path data, with one path for each shade.
#[derive(Default)]
struct SvgPaths {
    by_shade: BTreeMap<u8, String>,
    rectangle_count: usize,
    /// The latest row, not yet in `by_shade`. It has repeated `height` times, starting at `top`.
    row: Vec<u8>,
    top: usize,
    height: usize,
}

impl SvgPaths {
    fn add(&mut self, row: &[u8]) {
        if self.row != row {
            self.finish_row();
            row.clone_into(&mut self.row);
        }
        self.height += 1;
    }

    fn finish_row(&mut self) {
        let (mut x, y, height) = (0, self.top, self.height);
        for run in self.row.chunk_by(u8::eq) {
            let width = run.len();
            if run[0] != 0 {
                *self.by_shade.entry(run[0]).or_default() +=
                    &format!("M{x} {y}h{width}v{height}h-{width}z");
                self.rectangle_count += 1;
            }
            x += width;
        }
        (self.top, self.height) = (y + height, 0);
    }

    /// Writes one path for each shade, and clears the buffer.
    fn write(&mut self, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
        self.rectangle_count = 0;
        while let Some((shade, outline)) = self.by_shade.pop_first() {
            let colour = palette.hex(shade);
            writeln!(
                out,
                "<path fill=\"{colour}\" shape-rendering=\"crispEdges\" d=\"{outline}\"/>"
            )?;
        }
        Ok(())
    }
}
