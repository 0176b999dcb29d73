//! Random patterns, printed in every layout of the manual and read again.

use proptest::prelude::*;
use proptest::sample::select;
use sparse_life::Board;
use sparse_life::format::WarningKind::Ambiguous;

use crate::common::config;
use crate::read;

/// How many layouts [`print`] has: one for each row of the table in the manual.
const LAYOUT_COUNT: usize = 18;

/// `rows` in one layout, and whether a size and a title may stand above it.
fn print(layout: usize, rows: &[Vec<bool>], [dead, live]: [&str; 2], mark: &str) -> (String, bool) {
    let join = |items: Vec<String>, between: &str| items.join(between);
    let lines = |line: &dyn Fn(usize, &Vec<bool>) -> String| {
        Vec::from_iter(rows.iter().enumerate().map(|(y, row)| line(y, row)))
    };
    let spell = |row: &Vec<bool>, symbols: [&str; 2], between| {
        Vec::from_iter(row.iter().map(|&cell| symbols[usize::from(cell)])).join(between)
    };
    let picture = |symbols, between| join(lines(&|_, row| spell(row, symbols, between)), "\n");
    let cells = Vec::from_iter(Board::from_grid(rows).unwrap().iter_sorted());
    let list = |pair: &dyn Fn(i64, i64) -> String, between| {
        join(cells.iter().map(|&(x, y)| pair(x, y)).collect(), between)
    };
    let counted = |row: &[bool], symbols: [&str; 2]| {
        String::from_iter(
            row.chunk_by(|a, b| a == b)
                .map(|run| format!("{}{}", run.len(), symbols[usize::from(run[0])])),
        )
    };
    let (width, height) = (rows[0].len(), rows.len());
    let text = match layout {
        0 => {
            let column = |strip: &[Vec<bool>], x: usize| {
                strip
                    .iter()
                    .rev()
                    .fold(0, |bits, row| 2 * bits + u32::from(row[x]))
            };
            let strip = |strip| {
                String::from_iter(
                    (0..width).map(|x| char::from_digit(column(strip, x), 32).unwrap()),
                )
            };
            format!("xp2_{}", join(rows.chunks(5).map(strip).collect(), "z"))
        }
        1 => format!("P1\n{width} {height}\n{}", picture(["0", "1"], " ")),
        2 => {
            let steps = cells.iter().zip([(0, 0)].iter().chain(&cells));
            format!(
                "#D\n{}",
                join(
                    steps
                        .map(|(to, from)| format!("{} {}", to.0 - from.0, to.1 - from.1))
                        .collect(),
                    "\n"
                )
            )
        }
        3 => format!("#P 0 0\n{}", picture([".", "*"], "")),
        4 => join(lines(&|_, row| counted(row, ["b", "o"])), "$") + "!",
        5 => format!(
            "row{mark}col\n{}",
            list(&|x, y| format!("{y}{mark}{x}"), "\n")
        ),
        6 => list(&|x, y| format!("{x}{mark}{y}"), "\n"),
        7 => list(&|x, y| format!("({x}, {y})"), "\n"),
        8 => format!(
            "[{}]",
            join(
                lines(&|_, row| format!("[{}]", spell(row, ["0", "1"], ", "))),
                ",\n"
            )
        ),
        9 => format!(
            "{{\"cells\": [{}]}}",
            list(&|x, y| format!("[{x}, {y}]"), ", ")
        ),
        10 => counted(&rows[0], ["b", "o"]),
        11 => picture([dead, live], ""),
        12 => picture(["0", "1"], mark),
        13 => format!(
            "{}\n{}",
            String::from_iter((0..width.max(2)).map(|x| format!(",c{x}"))),
            join(
                lines(&|y, row| format!("{y},{}", spell(row, ["0", "1"], ","))),
                "\n"
            )
        ),
        14 => join(lines(&|_, row| counted(row, [".", "O"])), "\n"),
        15 => picture(["  ", "██"], ""),
        16 => picture(["[ ]", "[X]"], ""),
        _ => format!(
            "{{\"x\": [{}], \"y\": [{}]}}",
            list(&|x, _| x.to_string(), ", "),
            list(&|_, y| y.to_string(), ", ")
        ),
    };
    (text, !matches!(layout, 0..=3 | 10))
}

#[test]
fn the_property_test_prints_every_layout_of_the_manual() {
    let manual = include_str!("../../docs/formats.md");
    let table = manual
        .split("| Layout |")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    assert_eq!(table.lines().count() - 2, LAYOUT_COUNT);
}

fn patterns() -> impl Strategy<Value = Vec<Vec<bool>>> {
    let side = || prop_oneof![1..5_usize, 9..13_usize];
    let rows =
        (side(), side(), select(&[0.15, 0.5][..])).prop_flat_map(|(width, height, density)| {
            prop::collection::vec(
                prop::collection::vec(prop::bool::weighted(density), width),
                height,
            )
        });
    rows.prop_filter("a pattern has three cells", |rows| {
        rows.concat().iter().filter(|&&cell| cell).count() >= 3
    })
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn every_layout_comes_back_exactly_or_with_a_warning_that_names_the_doubt(
        mut rows in patterns(),
        layout in 0..LAYOUT_COUNT,
        symbols in select(&[[".", "O"], [".", "#"], ["-", "X"], [" ", "#"], [" ", "*"], ["0", "1"], [".", "1"], ["□", "■"], ["⬜", "⬛"], ["⬛", "⬜"], ["b", "o"]][..]),
        mark in select(&[" ", ",", ", ", ";", "\t"][..]),
        title in select(&["", "", "# A comment\n", "Still life 7\n\n", "Name: Sample\n"][..]),
        size in 0..6,
        note in select(&["", "", "\n", "\n\nFound by a search."][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
    ) {
        if layout == 10 {
            rows.truncate(1);
        }
        let original = Board::from_grid(&rows).unwrap();
        let (cells, is_homemade) = print(layout, &rows, symbols, mark);
        let (width, height) = (rows[0].len(), rows.len());
        let size = match size {
            1 => format!("{width} {height}\n"),
            2 => format!("{height}\n{width}\n"),
            3 => format!("width: {width}\nheight: {height}\n"),
            4 if matches!(layout, 5..=7) => format!("{}\n", original.population()),
            _ => String::new(),
        };
        let text = if is_homemade { format!("{title}{size}{cells}{note}") } else { cells };
        let loaded = read(text.replace('\n', line_end));
        let shape = |board: &Board| board.bounds().map(|bounds| board.translated((-bounds.min().0, -bounds.min().1)).unwrap());
        // Empty lines below a title are no rows, so a picture with spaces may move up.
        let is_right = match symbols[0] == " " || layout == 15 {
            true => shape(loaded.pattern()) == shape(&original),
            false => loaded.pattern() == &original,
        };
        let names_doubt = loaded.warnings().iter().any(|warning| warning.kind() == Ambiguous);
        prop_assert!(is_right || names_doubt, "{}\n{:?}", text, loaded.warnings());
    }
}
