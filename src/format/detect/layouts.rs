//! The table of layouts for an input with no header.
//!
//! To add a layout, add an entry to [`LAYOUTS`]. A test then prints the table for `docs/formats.md`.

use super::above::Start;
use super::headers::is_pbm_header;
use super::headings::Headings;
use super::reading::Reading;
use crate::Result;
use crate::format::io::text::{Line, Text, fields, is_any_comment, is_pair};
use crate::format::kind::Format;
use crate::format::raster::brackets::{self, Survey};
use crate::format::raster::style::Rows;
use crate::format::raster::{self, rows};
use crate::format::read::parsed::Parsed;
use crate::format::xlife::{XlifeCommand, has_descriptions};
use crate::format::{apgcode, dblife, life105, life106, rle};

/// How many rows a layout may look at to say whether it applies.
const SAMPLE_ROWS: usize = 64;

pub struct Layout {
    pub name: &'static str,
    /// A small pattern in this layout, with `⏎` for a line break.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the manual shows it"))]
    example: &'static str,
    /// The layout's own format, followed by any others whose name also selects it.
    pub formats: &'static [Format],
    pub kind: Kind,
    /// A quick look at the first rows. The errors of a layout that does not apply are never reported.
    pub applies: fn(&Sample) -> bool,
    /// Accounts for every line from the start on, or fails at the first that it cannot.
    pub read: fn(&mut Text, &mut Reading, &mut Parsed) -> Result<()>,
}

impl Layout {
    pub fn format(&self) -> Format {
        self.formats[0]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It has a mark or headings of its own, so no other layout is tried if it applies.
    Marked,
    /// It lists the live cells.
    List,
    /// It has a symbol for each cell, so a live symbol can be named.
    Symbols,
    /// It has two characters for each cell.
    WideSymbols,
}

/// The layouts in order of precedence.
#[rustfmt::skip]
pub static LAYOUTS: [Layout; 18] = {
    use Format::*;
    use Kind::*;
    [
        Layout {
            name: "an apgcode", example: "xq4_456", formats: &[Apgcode], kind: Marked,
            applies: |s| apgcode::looks_like(s.first()),
            read: |text, _, parsed| apgcode::read(text, parsed),
        },
        Layout {
            name: "plain PBM", example: "P1⏎3 3⏎010 001 111", formats: &[Pbm], kind: Marked,
            applies: |s| is_pbm_header(s.first()),
            read: |text, _, parsed| raster::read_pbm(text, parsed),
        },
        Layout {
            name: "an Xlife list", example: "#D⏎1 0⏎1 1⏎-2 1⏎1 0⏎1 0", formats: &[Life106], kind: Marked,
            applies: |s| is_pair(s.first()) && s.xlife == Some(XlifeCommand::List),
            read: |text, _, parsed| life105::read(text, parsed),
        },
        Layout {
            name: "Xlife sections", example: "#P 0 0⏎.*⏎..*⏎***", formats: &[Life105], kind: Marked,
            applies: |s| life105::starts_section(s.first(), s.xlife) && !s.has_comment("!"),
            read: |text, _, parsed| life105::read(text, parsed),
        },
        Layout {
            name: "RLE", example: "bo$2bo$3o!", formats: &[Rle], kind: Marked,
            applies: |s| rle::has_marks(&s.lines, s.has_comment("#CXRLE")),
            read: |text, _, parsed| rle::read(text, parsed),
        },
        Layout {
            name: "a table of coordinates", example: "y,x⏎0,1⏎1,2⏎2,0⏎2,1⏎2,2", formats: &[Life106, Csv], kind: Marked,
            applies: |s| s.is_table(),
            read: life106::read_table,
        },
        Layout {
            name: "pairs of coordinates", example: "1 0⏎2 1⏎0 2⏎1 2⏎2 2", formats: &[Life106], kind: List,
            applies: |s| life106::are_pairs(&s.lines, s.has_headings(Headings::name_axes)) && !s.has_corner(),
            read: life106::read_pairs,
        },
        Layout {
            name: "coordinates in parentheses", example: "(1,0) (2,1) (0,2) (1,2) (2,2)", formats: &[Life106], kind: List,
            applies: |s| s.has_array(|array| array.has_tuples() && array.may_be_coordinates()),
            read: brackets::read_coordinates,
        },
        Layout {
            name: "cells in boxes", example: "[ ][X][ ]⏎[ ][ ][X]⏎[X][X][X]", formats: &[Plaintext], kind: Symbols,
            applies: |s| rows::are_boxes(&s.lines),
            read: rows::read_boxes,
        },
        Layout {
            name: "an array in brackets", example: "[[0,1,0],[0,0,1],[1,1,1]]", formats: &[Json], kind: Symbols,
            applies: |s| s.has_array(Survey::may_be_raster),
            read: brackets::read_raster,
        },
        Layout {
            name: "coordinates in brackets", example: "{\"cells\": [[1,0],[2,1],[0,2],[1,2],[2,2]]}", formats: &[Life106, Json], kind: List,
            applies: |s| s.has_array(Survey::may_be_coordinates),
            read: brackets::read_coordinates,
        },
        Layout {
            name: "a list of x and a list of y", example: "{\"x\": [1,2,0,1,2], \"y\": [0,1,2,2,2]}", formats: &[Life106, Json], kind: List,
            applies: |s| s.has_array(Survey::has_columns),
            read: brackets::read_columns,
        },
        Layout {
            name: "RLE with no row ends", example: "3o", formats: &[Rle], kind: List,
            applies: |s| rle::has_runs(&s.lines) && !s.has_comment("!"),
            read: |text, _, parsed| rle::read(text, parsed),
        },
        Layout {
            name: "a picture", example: ".O.⏎..O⏎OOO", formats: &[Plaintext, Csv], kind: Symbols,
            applies: |s| s.format == Some(Plaintext) || s.rows.may_be_picture() && s.brackets.is_none(),
            read: rows::read_picture,
        },
        Layout {
            name: "an array of separated values", example: "0,1,0⏎0,0,1⏎1,1,1", formats: &[Csv, Plaintext], kind: Symbols,
            applies: |s| s.rows.may_be_fields() && !s.has_row_numbers(),
            read: |text, reading, parsed| rows::read_fields(text, false, reading, parsed),
        },
        Layout {
            name: "an array with numbered rows", example: ",a,b,c⏎0,0,1,0⏎1,0,0,1⏎2,1,1,1", formats: &[Csv, Plaintext], kind: Symbols,
            applies: |s| s.has_row_numbers(),
            read: |text, reading, parsed| rows::read_fields(text, true, reading, parsed),
        },
        Layout {
            name: "dbLife", example: ".O⏎2.O⏎3O", formats: &[DbLife], kind: List,
            applies: |s| dblife::is_command(s.first()) || dblife::has_counts(&s.lines, s.has_comment("!")),
            read: dblife::read,
        },
        Layout {
            name: "a picture whose cells are two characters wide", example: "..##..⏎....##⏎######", formats: &[Plaintext], kind: WideSymbols,
            applies: |s| s.rows.may_be_wide(),
            read: rows::read_wide,
        },
    ]
};

/// The first rows from one start, for the layouts to say whether they apply.
pub struct Sample<'a> {
    start: &'a Start,
    /// The text above the start.
    above: &'a str,
    /// The first lines that are neither empty nor comments.
    lines: Vec<Line<'a>>,
    /// Those lines as the rows of a raster.
    rows: Rows<'a>,
    /// The most telling of Xlife's commands above or among the rows.
    xlife: Option<XlifeCommand>,
    brackets: Option<Survey>,
    /// The format that the caller named.
    format: Option<Format>,
}

impl<'a> Sample<'a> {
    pub fn new(start: &'a Start, above: &'a str, text: &'a Text, format: Option<Format>) -> Self {
        let has_descriptions = has_descriptions(above);
        let command = |line| XlifeCommand::in_file(line, has_descriptions);
        let (mut lines, mut xlife) = (Vec::new(), above.lines().filter_map(command).max());
        for line in text.preview() {
            xlife = xlife.max(command(line.text));
            lines.extend((!line.text.is_empty() && !is_any_comment(line.text)).then_some(line));
            if lines.len() == SAMPLE_ROWS {
                break;
            }
        }
        let brackets = Survey::of(text).filter(|_| !rows::are_boxes(&lines));
        Sample {
            start,
            above,
            rows: Rows::of(lines.clone()),
            lines,
            xlife,
            brackets,
            format,
        }
    }

    fn first(&self) -> &str {
        self.lines.first().map_or("", |line| line.text)
    }

    fn has_comment(&self, prefix: &str) -> bool {
        (self.above.lines()).any(|line| line.trim_start().starts_with(prefix))
    }

    /// Whether there is an array in brackets, and it passes `test`.
    fn has_array(&self, test: fn(&Survey) -> bool) -> bool {
        self.brackets.as_ref().is_some_and(test)
    }

    /// Whether there are headings, and they pass `test`.
    fn has_headings(&self, test: fn(&Headings) -> bool) -> bool {
        self.start.headings.as_ref().is_some_and(test)
    }

    fn has_corner(&self) -> bool {
        self.has_headings(|headings| headings.has_corner)
    }

    fn is_table(&self) -> bool {
        // Headings in a comment count only for three or more columns, since two may name a size.
        let has_wide_comment = self.has_headings(|h| h.name_axes() && h.names.len() > 2)
            && fields(self.first()).nth(2).is_some();
        self.brackets.is_none() && (self.has_headings(Headings::head_table) || has_wide_comment)
    }

    fn has_row_numbers(&self) -> bool {
        self.rows.last_row_number() >= Some(if self.has_corner() { 0 } else { 2 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::format::ReadOptions;

    #[test]
    fn the_manual_shows_the_table() {
        let mut table = String::new();
        for layout in &LAYOUTS {
            let (name, example, format) = (layout.name, layout.example, layout.format());
            table += &format!("| {name} | `{example}` | `{}` |\n", format.short_name());
        }
        assert!(
            include_str!("../../../docs/formats.md").contains(&table),
            "{table}"
        );
    }

    #[test]
    fn each_example_is_a_glider_in_its_layouts_format() {
        let glider = Board::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
        for layout in &LAYOUTS {
            let mut options = ReadOptions::new();
            if layout.kind == Kind::WideSymbols {
                options = options.with_live_symbol("##");
            }
            let loaded = options
                .parse::<Board>(&layout.example.replace('⏎', "\n"))
                .unwrap();
            let expected = match layout.example {
                "3o" => &Board::from([(0, 0), (1, 0), (2, 0)]),
                _ => &glider,
            };
            assert_eq!(
                (loaded.pattern(), loaded.format()),
                (expected, layout.format()),
                "{}",
                layout.name
            );
        }
    }
}
