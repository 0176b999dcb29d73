//! `sparse-life render`.

use std::collections::HashSet;
use std::fs;
use std::io::Cursor;

use sparse_life::render::{View, Zoom};
use sparse_life::{Rect, Soup};

use crate::{outputs, sparse_life};

/// The file that `render` writes with these arguments.
fn rendered(words: &str, ending: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("picture.{ending}"));
    outputs(sparse_life(&format!("render {words} -o")).arg(&path), 0);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    fs::read(path).unwrap()
}

fn svg(words: &str) -> String {
    String::from_utf8(rendered(words, "svg")).unwrap()
}

/// Rows of `.` for dead, `O` for alive, a digit for a history's state and `+` for any other shade,
/// with blanks between them.
fn as_text(shades: &[u8], width: usize) -> String {
    let symbol = |&shade: &u8| match shade {
        0 => '.',
        2..=5 => char::from(b'0' + shade),
        255 => 'O',
        _ => '+',
    };
    let rows = shades
        .chunks(width)
        .map(|row| row.iter().map(symbol).collect());
    rows.collect::<Vec<String>>().join(" ")
}

fn png(words: &str) -> String {
    let decoder = png::Decoder::new(Cursor::new(rendered(words, "png")));
    let mut reader = decoder.read_info().unwrap();
    let mut shades = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut shades).unwrap().width;
    as_text(&shades, width as usize)
}

/// Each frame, and its time in hundredths of a second.
fn gif(words: &str) -> Vec<(String, u16)> {
    let decoder = gif::Decoder::new(Cursor::new(rendered(words, "gif"))).unwrap();
    let frames = decoder.into_iter().map(Result::unwrap);
    frames
        .map(|frame| (as_text(&frame.buffer, frame.width.into()), frame.delay))
        .collect()
}

#[test]
fn a_png_shows_the_cells_with_a_margin() {
    assert_eq!(
        png("patterns/glider.rle --zoom 1"),
        "..... ..O.. ...O. .OOO. ....."
    );
    assert_eq!(
        png("patterns/block.rle --size 6x4"),
        "...... ..OO.. ..OO.. ......"
    );
    assert_eq!(png("patterns/block.rle").split(' ').count(), 4 * 16);
}

#[test]
fn a_picture_shows_the_window_at_the_generation_and_zoom_asked_for() {
    let moved = "patterns/glider.rle --skip 396 -g 4 --window 100,100,103,103";
    assert_eq!(png(&format!("{moved} --zoom 1")), ".O.. ..O. OOO. ....");
    assert_eq!(
        png("patterns/glider.rle --window -2,0,3,1 --zoom 1/2"),
        ".++"
    );
    assert_eq!(png("patterns/diehard.rle -g 130 --zoom 1"), "... ... ...");
}

#[test]
fn an_svg_joins_equal_pixels() {
    let svg = svg("patterns/block.rle --zoom 10 --theme light");
    assert!(
        svg.contains(r##"<rect width="40" height="40" fill="#ffffff"/>"##),
        "{svg}"
    );
    assert!(svg.contains(r#"d="M10 10h20v20h-20z""#), "{svg}");
}

#[test]
fn a_gif_of_one_period_holds_each_phase_once_in_one_frame_of_reference() {
    let frames = gif("patterns/blinker.rle -g 2 --zoom 1 --fps 4");
    let phases = [
        "..... ..... .OOO. ..... .....",
        "..... ..O.. ..O.. ..O.. .....",
    ];
    assert_eq!(frames, phases.map(|phase| (phase.to_owned(), 25)));
    assert_eq!(gif("patterns/blinker.rle -g 10 --step 4").len(), 3);
    assert_eq!(gif("patterns/blinker.rle -g 0").len(), 1);
}

#[test]
fn the_automatic_step_shows_the_motion() {
    // Burloaferimeter has the period 7, which is the first step to be tried.
    for (pattern, period) in [
        ("blinker", 2),
        ("pulsar", 3),
        ("xp7_0g88b5oz1255kk3033zy011", 7),
    ] {
        for generations in [600, 900, 2100] {
            let frames = gif(&format!("{pattern} -g {generations} --zoom 1"));
            let phases: HashSet<_> = frames.iter().map(|(picture, _)| picture).collect();
            assert!(frames.len() <= 300);
            assert_eq!(phases.len(), period, "{pattern} -g {generations}");
        }
    }
}

#[test]
fn a_gif_keeps_its_rate_on_average() {
    for fps in [7, 30, 40] {
        let frames = gif(&format!("blinker -g {fps} --zoom 1 --fps {fps}"));
        assert_eq!(frames.iter().map(|(_, delay)| delay).sum::<u16>(), 100);
    }
}

#[test]
fn grid_lines_run_between_the_cells() {
    let ruled = "++++++++ +...+OOO +...+OOO +...+OOO";
    assert_eq!(png("glider --window 0,0,1,0 --zoom 4 --grid"), ruled);
    let cut = "..+OOO+. ++++++++ ..+...+O ..+...+O ..+...+O ++++++++ OO+OOO+O";
    assert_eq!(
        png("glider --window 1,1,1,1 --zoom 4 --size 8x7 --grid"),
        cut
    );
}

#[test]
fn a_small_grid_is_shown_whole_with_solid_walls_or_dashed_seams() {
    assert_eq!(
        png("block --rule B3/S23:P6,4 --zoom 1"),
        "++++++++ +......+ +..OO..+ +..OO..+ +......+ ++++++++"
    );
    let torus = "+++....+ +......+ +..OO..+ ...OO... ........ +++....+";
    assert_eq!(png("block --rule B3/S23:T6,4 --zoom 1"), torus);
    assert_eq!(gif("block --rule B3/S23:T6,4 --zoom 1 -g 1")[0].0, torus);
    // A tube is shown whole only across its bounded side.
    assert_eq!(
        png("block --rule B3/S23:P0,4 --zoom 1"),
        "++++ .... .OO. .OO. .... ++++"
    );
}

#[test]
fn a_grid_that_does_not_fit_is_cut_to_the_cells() {
    for (grid, options) in [
        ("T600,600", ""),
        ("T300,300", "--grid"),
        ("P99,99", "--zoom 50"),
    ] {
        let on_grid = png(&format!("glider --rule B3/S23:{grid} {options}"));
        assert!(on_grid == png(&format!("glider {options}")), "{grid}");
    }
}

#[test]
fn the_edge_hides_no_cell_of_a_shrunk_picture() {
    let words = "gosper-glider-gun -g 300 --size 50x50 --window -120,-120,120,120";
    // The larger grid's edge is outside the window.
    let [plain, walled] =
        ["P900,900", "P200,200"].map(|grid| png(&format!("{words} --rule B3/S23:{grid}")));
    let rows = walled.split(' ').filter(|row| row.contains('+'));
    assert!((42..=46).contains(&rows.count()), "{walled}");
    assert!(
        (plain.chars().zip(walled.chars())).all(|(plain, walled)| plain == '.' || plain == walled)
    );
}

/// The arguments that draw a blinker with every kind of mark, from a file in `folder`.
fn marked_blinker(folder: &tempfile::TempDir) -> String {
    let path = folder.path().join("blinker.rle");
    fs::write(&path, crate::history::MARKED_BLINKER).unwrap();
    format!("{} --history", path.display())
}

#[test]
fn a_history_is_framed_whole_and_each_state_has_its_own_colour() {
    let folder = tempfile::tempdir().unwrap();
    let blinker = marked_blinker(&folder);
    let frames = [
        "..... ...4. .O53. ..... .....",
        "..... ..O4. .254. ..O.. .....",
    ];
    assert_eq!(png(&format!("{blinker} -g 1 --zoom 1")), frames[1]);
    let animation = gif(&format!("{blinker} -g 2 --zoom 1"));
    assert_eq!([&animation[0].0, &animation[1].0], frames);
    assert_eq!(
        png("glider --history --skip 38 -g 2 --zoom 1")
            .split(' ')
            .count(),
        13 + 2
    );
    for theme in ["dark", "light"] {
        let svg = svg(&format!("{blinker} -g 2 --theme {theme}"));
        let colours: HashSet<_> = svg.split("fill=").skip(1).map(|rest| &rest[..8]).collect();
        assert_eq!(colours.len(), 6, "{svg}");
    }
    outputs(
        &mut sparse_life("render glider --history --plot -o a.png"),
        2,
    );
}

#[test]
fn a_shrunk_history_keeps_its_envelope_and_marks_apart_from_the_live_cells() {
    let words = "gosper-glider-gun -g 600 --size 50x50 --window -20,-20,170,170";
    let history = png(&format!("{words} --history"));
    assert!(history.contains('2'), "{history}");
    assert_eq!(history.replace('2', "."), png(words));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("marks.rle");
    fs::write(&path, "x=1,y=1,rule=LifeHistory\nAD40.BD40.AE40.B!").unwrap();
    let marks = png(&format!("{} --history --size 50x3", path.display()));
    let mut states = Vec::from_iter(marks.chars().filter(|c| !". ".contains(*c)));
    states.sort();
    states.dedup();
    assert!(states.ends_with(&['2', '3', '4', '5']), "{marks}");
}

#[test]
fn the_bulk_leaves_out_the_escaped_gliders() {
    // The acorn leaves 633 cells, among them 13 gliders. The last is still near at generation 5,206.
    let ash = png("acorn -g 6000 --bulk --zoom 1");
    assert_eq!(ash.matches('O').count(), 633 - 13 * 5);
    for engine in ["sparse", "hashlife"] {
        let generations = if engine == "sparse" { "6000" } else { "2^50" };
        let words = format!("acorn -g {generations} --engine {engine} --bulk --zoom 1");
        assert!(png(&words) == ash, "{engine}");
    }
    assert_eq!(gif("acorn --skip 6000 -g 1 --bulk --zoom 1")[0].0, ash);
    // Without outliers, the bulk is the whole.
    for pattern in [
        "glider",
        "o!",
        "diehard -g 130",
        "gosper-glider-gun -g 2^40",
    ] {
        assert!(
            png(&format!("{pattern} --bulk")) == png(pattern),
            "{pattern}"
        );
    }
}

#[test]
fn a_sparse_pattern_fills_its_picture_and_is_bright() {
    // At a power of two, its 4,200 cells would take 66 of the 128 pixels.
    let words = "gosper-glider-gun -g 16700 --size 128x128";
    let picture = png(words);
    let lit_rows = picture.split(' ').filter(|row| row.contains('+'));
    assert!(lit_rows.count() >= 120, "{picture}");

    let svg = svg(words);
    let green = |path: &str| u8::from_str_radix(&path[2..4], 16).unwrap();
    let dimmest = svg.split("<path fill=\"#").skip(1).map(green).min();
    assert!(dimmest.unwrap() >= 160);
}

#[test]
fn a_picture_in_bands_is_the_library_s_even_past_the_edge_of_the_plane() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("soup.rle");
    for (top, zoom) in [(0, 21), (i64::MAX - 99, 7)] {
        let board = Soup::new(Rect::new((0, top), (99, top + 99)))
            .unwrap()
            .generate(1);
        board.save(&path).unwrap();
        let mut view = View::new(2100, 2100);
        view.set_centre((0, top + 50));
        view.set_zoom(Zoom::magnified(zoom).unwrap());
        let mut shades = vec![0; view.pixel_count()];
        board.draw(view, &mut shades).unwrap();
        let window = format!("0,{0},0,{0}", top + 50);
        let words = format!(
            "{} --size 2100x2100 --zoom {zoom} --window {window}",
            path.display()
        );
        assert!(png(&words) == as_text(&shades, 2100), "from row {top}");
    }
}

/// The points of the curve in an SVG plot, each as its pixel and the population that the axis gives.
fn curve(svg: &str) -> Vec<((usize, usize), u32)> {
    let points = |before: &str| -> Vec<(usize, usize)> {
        let list = before
            .rsplit("points=\"")
            .next()
            .unwrap()
            .split('"')
            .next()
            .unwrap();
        let pairs = list.split(' ').map(|pair| pair.split_once(',').unwrap());
        pairs
            .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
            .collect()
    };
    // Each label of the upright axis follows its level grid line.
    let labelled = svg.split("</text>").skip(2).map_while(|before| {
        let (line, label) = (points(before), before.rsplit('>').next()?);
        (line[0].1 == line[1].1).then(|| (line[0].1 as f64, label.parse::<f64>().unwrap()))
    });
    let ticks: Vec<_> = labelled.collect();
    let ((bottom, _), (top, most)) = (ticks[0], ticks[ticks.len() - 1]);
    let population = |y: usize| (most * (bottom - y as f64) / (bottom - top)).round() as u32;
    points(svg)
        .into_iter()
        .map(|(x, y)| ((x, y), population(y)))
        .collect()
}

#[test]
fn a_plot_follows_the_population() {
    let curve = curve(&svg("pulsar --plot -g 4"));
    let populations: Vec<u32> = curve.iter().map(|&(_, population)| population).collect();
    assert_eq!(populations, [48, 56, 72, 48, 56]);

    // The PNG has the same points, joined by a thin line.
    let picture = png("pulsar --plot -g 4");
    let rows: Vec<&str> = picture.split(' ').collect();
    for ends in curve.windows(2) {
        let ((left, first), (right, last)) = (ends[0].0, ends[1].0);
        for x in left..=right {
            let y = first as f64
                + (last as f64 - first as f64) * (x - left) as f64 / (right - left) as f64;
            let lit: Vec<usize> = (0..rows.len())
                .filter(|&y| rows[y].as_bytes()[x] == b'O')
                .collect();
            let is_near = |&row: &usize| (row as f64 - y).abs() < 3.0;
            assert!(
                !lit.is_empty() && lit.iter().all(is_near),
                "{lit:?} in column {x}"
            );
        }
    }
}

#[test]
fn a_long_plot_shows_the_range_of_each_interval() {
    for (generations, is_sampled) in [("6000", false), ("6e9", true)] {
        let svg = svg(&format!("pulsar --plot -g {generations}"));
        assert_eq!(svg.contains("sampled"), is_sampled);
        for stretch in curve(&svg).chunks_exact(12) {
            let populations = || stretch.iter().map(|&(_, population)| population);
            assert_eq!(
                (populations().min(), populations().max()),
                (Some(48), Some(72))
            );
        }
    }
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    for (words, name, status, cause) in [
        ("", "old.jpg", 2, ".png, .svg or .gif"),
        ("--plot", "old.gif", 2, "for a plot"),
        ("--plot --size 50x50", "old.png", 2, "at least 320x160"),
        ("--zoom 1/3", "old.png", 2, "power of two"),
        ("--size 0x5", "old.png", 2, "above 0"),
        ("--window 1,2,3", "old.png", 2, "two corners"),
        ("--step 2", "old.png", 2, "--step needs"),
        ("--step 0", "old.gif", 2, "at least 1 "),
        ("--zoom 2 --grid", "old.png", 1, "--grid needs"),
        ("--zoom 60000", "old.png", 1, "over the limit"),
        (
            "--engine hashlife --rule B3/S23:T20,20",
            "old.gif",
            1,
            "bounded",
        ),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, "old").unwrap();
        let mut command = sparse_life(&format!("render patterns/glider.rle {words} -o"));
        let (_, err) = outputs(command.arg(&path), status);
        assert!(err.contains(cause), "{words}: {err}");
        assert_eq!(fs::read_to_string(path).unwrap(), "old");
    }
}
