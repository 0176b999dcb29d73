//! The table of layouts for an input with no header.
//!
//! To add a layout, add an entry to [`LAYOUTS`]. A test then prints the table for `docs/formats.md`.

use super::headers::{XlifeCommand, has_descriptions, is_dblife_command, is_pbm_header};
use super::surroundings::{Reading, Start};
use crate::Result;
use crate::format::io::text::{Line, Text, fields, is_comment, is_pair};
use crate::format::kind::Format;
use crate::format::raster::{self, brackets, rows};
use crate::format::read::parsed::Parsed;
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

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It has a mark of its own, so no other layout is tried if it applies.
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
pub static LAYOUTS: [Layout; 16] = {
    use Format::*;
    use Kind::*;
    [
        Layout {
            name: "an apgcode", example: "xq4_456", formats: &[Apgcode], kind: Marked,
            applies: |sample| apgcode::looks_like(sample.first()),
            read: |text, _, parsed| apgcode::read(text, parsed),
        },
        Layout {
            name: "plain PBM", example: "P1⏎3 3⏎010 001 111", formats: &[Pbm], kind: Marked,
            applies: |sample| is_pbm_header(sample.first()),
            read: |text, _, parsed| raster::read_pbm(text, parsed),
        },
        Layout {
            name: "an Xlife list", example: "#D⏎1 0⏎1 1⏎-2 1⏎1 0⏎1 0", formats: &[Life106], kind: Marked,
            applies: |sample| is_pair(sample.first()) && sample.xlife == Some(XlifeCommand::List),
            read: |text, _, parsed| life105::read(text, parsed),
        },
        Layout {
            name: "Xlife sections", example: "#P 0 0⏎.*⏎..*⏎***", formats: &[Life105], kind: Marked,
            applies: |sample| life105::starts_section(sample.first(), sample.xlife) && !sample.has_comment("!"),
            read: |text, _, parsed| life105::read(text, parsed),
        },
        Layout {
            name: "RLE", example: "bo$2bo$3o!", formats: &[Rle], kind: Marked,
            applies: |sample| rle::has_marks(&sample.rows, sample.has_comment("#CXRLE")),
            read: |text, _, parsed| rle::read(text, parsed),
        },
        Layout {
            name: "a table of coordinates", example: "y,x⏎0,1⏎1,2⏎2,0⏎2,1⏎2,2", formats: &[Life106, Csv], kind: List,
            applies: |sample| sample.has_named_axes(),
            read: life106::read_table,
        },
        Layout {
            name: "pairs of coordinates", example: "1 0⏎2 1⏎0 2⏎1 2⏎2 2", formats: &[Life106], kind: List,
            applies: |sample| life106::are_pairs(&sample.rows) && !sample.has_named_axes() && !sample.has_corner(),
            read: life106::read_pairs,
        },
        Layout {
            name: "coordinates in parentheses", example: "(1,0) (2,1) (0,2) (1,2) (2,2)", formats: &[Life106], kind: List,
            applies: |sample| sample.brackets.as_ref().is_some_and(|array| array.has_tuples() && array.may_be_coordinates()),
            read: brackets::read_coordinates,
        },
        Layout {
            name: "an array in brackets", example: "[[0,1,0],[0,0,1],[1,1,1]]", formats: &[Json], kind: Symbols,
            applies: |sample| sample.brackets.as_ref().is_some_and(brackets::Survey::may_be_raster),
            read: brackets::read_raster,
        },
        Layout {
            name: "coordinates in brackets", example: "{\"cells\": [[1,0],[2,1],[0,2],[1,2],[2,2]]}", formats: &[Life106, Json], kind: List,
            applies: |sample| sample.brackets.as_ref().is_some_and(brackets::Survey::may_be_coordinates),
            read: brackets::read_coordinates,
        },
        Layout {
            name: "RLE with no row ends", example: "3o", formats: &[Rle], kind: List,
            applies: |sample| rle::has_runs(&sample.rows) && !sample.has_comment("!"),
            read: |text, _, parsed| rle::read(text, parsed),
        },
        Layout {
            name: "a picture", example: ".O.⏎..O⏎OOO", formats: &[Plaintext, Csv], kind: Symbols,
            applies: |sample| sample.format == Some(Plaintext) || rows::may_be_picture(&sample.rows) && sample.brackets.is_none() && !sample.has_named_axes(),
            read: rows::read_picture,
        },
        Layout {
            name: "an array of separated values", example: "0,1,0⏎0,0,1⏎1,1,1", formats: &[Csv, Plaintext], kind: Symbols,
            applies: |sample| rows::may_be_fields(&sample.rows) && !sample.has_named_axes() && !sample.has_row_numbers(),
            read: rows::read_fields,
        },
        Layout {
            name: "an array with numbered rows", example: ",a,b,c⏎0,0,1,0⏎1,0,0,1⏎2,1,1,1", formats: &[Csv, Plaintext], kind: Symbols,
            applies: |sample| sample.has_row_numbers() && !sample.has_named_axes(),
            read: rows::read_numbered_fields,
        },
        Layout {
            name: "dbLife", example: ".O⏎2.O⏎3O", formats: &[DbLife], kind: List,
            applies: |sample| is_dblife_command(sample.first()) || dblife::has_counts(&sample.rows, sample.has_comment("!")),
            read: dblife::read,
        },
        Layout {
            name: "a picture whose cells are two characters wide", example: "..##..⏎....##⏎######", formats: &[Plaintext], kind: WideSymbols,
            applies: |sample| rows::may_be_wide(&sample.rows) && rows::may_be_picture(&sample.rows),
            read: rows::read_wide_picture,
        },
    ]
};

/// The first rows from one start, for the layouts to say whether they apply.
pub struct Sample<'a> {
    start: &'a Start,
    /// The text above the start.
    above: &'a str,
    /// The first lines that are neither empty nor comments.
    rows: Vec<Line<'a>>,
    /// The most telling of Xlife's commands above or among the rows.
    xlife: Option<XlifeCommand>,
    brackets: Option<brackets::Survey>,
    /// The format that the caller named.
    format: Option<Format>,
}

impl<'a> Sample<'a> {
    pub fn new(
        start: &'a Start,
        above: &'a str,
        text: &'a Text,
        format: Option<Format>,
    ) -> Sample<'a> {
        let (mut rows, mut xlife) = (Vec::new(), None);
        let has_descriptions = has_descriptions(above);
        for line in above.lines() {
            xlife = xlife.max(XlifeCommand::in_file(line, has_descriptions));
        }
        for line in text.preview() {
            xlife = xlife.max(XlifeCommand::in_file(line.text, has_descriptions));
            if !line.text.is_empty() && !is_comment(line.text) && !line.text.starts_with("//") {
                rows.push(line);
            }
            if rows.len() == SAMPLE_ROWS {
                break;
            }
        }
        let brackets = brackets::Survey::of(text);
        Sample {
            start,
            above,
            rows,
            xlife,
            brackets,
            format,
        }
    }

    fn first(&self) -> &str {
        self.rows.first().map_or("", |row| row.text)
    }

    fn has_comment(&self, prefix: &str) -> bool {
        self.above
            .lines()
            .any(|line| line.trim_start().starts_with(prefix))
    }

    fn has_named_axes(&self) -> bool {
        // Headings in a comment count only above rows that have columns.
        let has_columns = fields(self.first()).nth(1).is_some();
        let headings = self
            .start
            .headings
            .as_ref()
            .filter(|headings| headings.line > 0 || has_columns);
        self.brackets.is_none() && headings.is_some_and(|headings| headings.name_axes())
    }

    fn has_corner(&self) -> bool {
        (self.start.headings.as_ref()).is_some_and(|headings| headings.has_corner)
    }

    fn has_row_numbers(&self) -> bool {
        rows::last_row_number(&self.rows) >= Some(if self.has_corner() { 0 } else { 2 })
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
            let (name, example, format) = (layout.name, layout.example, layout.formats[0]);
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
                (expected, layout.formats[0]),
                "{}",
                layout.name
            );
        }
    }
}
