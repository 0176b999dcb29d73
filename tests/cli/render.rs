//! `sparse-life render`.

use std::fs;
use std::io::Cursor;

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

/// Rows of `.` for dead, `O` for alive and `+` for in between, with blanks between them.
fn as_text(shades: &[u8], width: usize) -> String {
    let symbol = |&shade: &u8| match shade {
        0 => '.',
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
fn a_plot_follows_the_population() {
    // A beacon has 8 cells and 6 by turns.
    let svg = svg("patterns/beacon.rle --plot -g 3");
    let curve = svg
        .rsplit("points=\"")
        .next()
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    let rows: Vec<&str> = curve.split([' ', ',']).skip(1).step_by(2).collect();
    let row_of = |label: &str| {
        let before = svg.split(&format!("\">{label}</text>")).next().unwrap();
        let grid_line = before.rsplit("points=\"").next().unwrap();
        grid_line.split([' ', ',']).nth(1).unwrap().to_owned()
    };
    let mut expected = [row_of("8"), row_of("6")];
    if rows[0] != expected[0] {
        expected.reverse();
    }
    assert_eq!(rows, [expected.clone(), expected].concat());
    assert!(png("patterns/beacon.rle --plot -g 0").contains('O'));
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
