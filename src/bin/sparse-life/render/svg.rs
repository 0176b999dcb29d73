//! Writing SVG.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::shot::{Sink, Size};
use super::theme::Palette;
use crate::shared::failure::Outcome;

/// The outlines are written out when they have this many rectangles, which take about a megabyte.
const MOST_RECTANGLES: usize = 50_000;

/// A document that shows what `body` writes on the palette's ground.
pub fn document(
    (width, height): Size,
    palette: Palette,
    out: &mut dyn Write,
    body: impl FnOnce(&mut dyn Write) -> Outcome,
) -> Outcome {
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

/// A document of the rows that `draw` gives, as rectangles that span equal pixels and equal rows.
pub fn write(
    size: Size,
    palette: Palette,
    out: &mut dyn Write,
    draw: impl FnOnce(Sink) -> Outcome,
) -> Outcome {
    document(size, palette, out, |out| {
        let mut outlines = Outlines::default();
        draw(&mut |row| {
            outlines.add(row);
            if outlines.rectangle_count >= MOST_RECTANGLES {
                outlines.write(palette, out)?;
            }
            Ok(())
        })?;
        outlines.trace();
        Ok(outlines.write(palette, out)?)
    })
}

#[derive(Default)]
struct Outlines {
    by_shade: BTreeMap<u8, String>,
    rectangle_count: usize,
    /// The latest row, which has come `height` times from `top` on, and is not yet traced.
    row: Vec<u8>,
    top: usize,
    height: usize,
}

impl Outlines {
    fn add(&mut self, row: &[u8]) {
        if self.row != row {
            self.trace();
            row.clone_into(&mut self.row);
        }
        self.height += 1;
    }

    fn trace(&mut self) {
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

    /// Writes one path for each shade, and forgets them.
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
