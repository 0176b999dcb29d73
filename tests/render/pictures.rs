//! Every form of a pattern gives the picture that counting the cells of each pixel gives.

use std::ops::ControlFlow;

use proptest::prelude::*;
use sparse_life::render::{View, Zoom};
use sparse_life::{
    Board, ByteSize, Engine, ErrorKind, History, HistoryState, Limits, Rect, Simulation, Soup,
};

use crate::common::{cells, config, picture, positions};
use crate::zooms;

/// The documented shade of each pixel, from a count of the cells under it.
fn reference(board: &Board, view: View) -> Vec<u8> {
    let pixels = (0..view.height()).flat_map(|row| (0..view.width()).map(move |x| (x, row)));
    let shade = |rect: Rect| match board.iter().filter(|&cell| rect.contains(cell)).count() {
        0 => 0,
        live => {
            let density = live as f64 / (rect.width() * rect.height()) as f64;
            64 + ((density.sqrt() * 256.0).floor() * 191.0 / 256.0) as u8
        }
    };
    let shades = pixels.map(|pixel| view.cells_at(pixel).map_or(0, shade));
    shades.collect()
}

fn drawn(simulation: &Simulation, view: View) -> Vec<u8> {
    let mut shades = vec![7; view.pixel_count()];
    simulation.draw(view, &mut shades).unwrap();
    shades
}

/// The cells of `board`, held by `engine`.
fn held_by(engine: Engine, board: &Board) -> Simulation {
    let mut simulation = Simulation::from(picture("OO OO"));
    simulation.set_engine(engine);
    simulation.advance(2).unwrap();
    for cell in &picture("OO OO") {
        simulation.remove(cell);
    }
    simulation.extend(board);
    assert_eq!(simulation.active_engine(), engine);
    simulation
}

fn check_every_form(board: &Board, view: View) {
    let expected = reference(board, view);
    let mut shades = vec![7; view.pixel_count()];
    board.draw(view, &mut shades).unwrap();
    assert_eq!(shades, expected, "a board in {view:?}");
    for engine in [Engine::Sparse, Engine::Tiles, Engine::HashLife] {
        let shades = drawn(&held_by(engine, board), view);
        assert_eq!(shades, expected, "{engine} in {view:?}");
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn every_form_matches_a_count_of_each_pixel(
        offsets in prop_oneof![cells(40, 400), cells(9, 400)],
        (x, y) in prop_oneof![Just((0, 0)), positions(9)],
        zoom in zooms(),
        (width, height) in (0..40_u32, 0..40_u32),
        (dx, dy) in (-12..12_i64, -12..12_i64),
    ) {
        let place = |(dx, dy)| (x.saturating_add(dx), y.saturating_add(dy));
        let board: Board = offsets.into_iter().map(place).collect();
        let mut view = View::new(width, height);
        view.set_centre((x, y));
        view.set_zoom(zoom);
        view.pan(dx, dy);
        check_every_form(&board, view);
    }
}

#[test]
fn repeated_parts_are_drawn_alike_whole_or_cut_by_the_border() {
    let motif = [(0, 0), (5, 0), (9, 1), (3, 31), (31, 16), (17, 17)];
    let corners = (-4..4).flat_map(|row| (-4..4).map(move |column| (32 * column, 32 * row)));
    let wallpaper = corners.flat_map(|(x, y)| motif.map(|(dx, dy)| (x + dx, y + dy)));
    let board: Board = wallpaper.collect();
    for shift in 0..5 {
        let mut view = View::new(101, 75);
        view.set_zoom(Zoom::reduced(1 << shift).unwrap());
        view.pan(3, -5);
        check_every_form(&board, view);
    }
}

#[test]
fn tiles_are_drawn_at_an_odd_generation() {
    let mut board = sparse_life::patterns::get("acorn").unwrap();
    let mut simulation = held_by(Engine::Tiles, &board);
    simulation.advance(301).unwrap();
    (0..301).for_each(|_| board.step().unwrap());
    let view = View::of(board.bounds().unwrap(), Zoom::ONE.farther()).unwrap();
    assert_eq!(drawn(&simulation, view), reference(&board, view));
}

#[test]
fn the_whole_plane_shows_a_cell_in_each_corner() {
    let (min, max) = (i64::MIN, i64::MAX);
    let board = Board::from([(min, min), (max, min), (min, max), (max, max)]);
    let mut view = View::new(4, 4);
    view.fit(Rect::PLANE);
    let edge = [64, 0, 0, 64];
    assert_eq!(
        reference(&board, view),
        [edge, [0; 4], [0; 4], edge].concat()
    );
    check_every_form(&board, view);
}

#[test]
fn shades_run_from_dead_through_a_quarter_to_full() {
    let board = picture("..O.OO ....OO");
    let view = View::of(Rect::new((0, 0), (5, 1)), Zoom::reduced(2).unwrap()).unwrap();
    assert_eq!(drawn(&board.into(), view), [0, 159, 255]);
}

#[test]
fn a_pattern_of_2_to_the_80_cells_is_drawn_without_visiting_them() {
    let mut text = format!("[M2]\n{}\n", "********$".repeat(8));
    for level in 4..=40 {
        text += &format!("{level} {0} {0} {0} {0}\n", level - 3);
    }
    let square: Simulation = text.parse().unwrap();
    assert_eq!(square.population(), 1 << 80);
    let mut view = View::new(4, 4);
    view.set_zoom(Zoom::reduced(1 << 39).unwrap());
    // The square runs from row 1 - 2^39 to row 2^39.
    let rows = [[0; 4], [0, 254, 254, 0], [0, 255, 255, 0], [0, 64, 64, 0]];
    assert_eq!(drawn(&square, view), rows.concat());
}

#[test]
fn a_buffer_of_the_wrong_length_is_refused_and_left_alone() {
    let mut shades = [7; 11];
    let error = picture("OO")
        .draw(View::new(4, 3), &mut shades)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidArray);
    assert!(error.to_string().contains("4×3"), "{error}");
    assert_eq!(shades, [7; 11]);
}

#[test]
fn a_picture_is_the_same_in_the_bands_that_a_low_cap_makes() {
    let board = Soup::new(Rect::new((-200, -200), (200, 200)))
        .unwrap()
        .generate(1);
    let zooms = [Zoom::magnified(7), Ok(Zoom::ONE), Zoom::reduced(16)];
    for engine in [Engine::Sparse, Engine::Tiles, Engine::HashLife] {
        let mut simulation = held_by(engine, &board);
        simulation.set_limits(Limits::default().with_memory(ByteSize::mib(1)));
        for zoom in &zooms {
            let mut view = View::new(16_000, 150);
            view.set_zoom(*zoom.as_ref().unwrap());
            let [mut whole, mut banded] = [(); 2].map(|()| vec![7; view.pixel_count()]);
            board.draw(view, &mut whole).unwrap();
            let mut rows_done = 0;
            let outcome = simulation.draw_with(view, &mut banded, |progress| {
                rows_done = progress.done();
                ControlFlow::Continue(())
            });
            outcome.unwrap();
            assert!(rows_done > 0 && whole == banded, "{engine} in {view:?}");
        }
    }
}

#[test]
fn drawing_stops_in_the_middle_of_a_band() {
    // Each square of 64 has its cell in another place, so that none can be copied.
    let board: Board = (0..3000)
        .map(|i| (i % 50 * 64 + i % 61, i / 50 * 64 + i / 61))
        .collect();
    let view = View::of(board.bounds().unwrap(), Zoom::reduced(4).unwrap()).unwrap();
    for engine in [Engine::Sparse, Engine::Tiles, Engine::HashLife] {
        let (mut shades, mut polls) = (vec![0; view.pixel_count()], 0..1);
        let outcome = held_by(engine, &board).draw_with(view, &mut shades, |_| {
            polls
                .next()
                .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        });
        assert_eq!(
            outcome.unwrap_err().kind(),
            ErrorKind::Cancelled,
            "{engine}"
        );
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_history_shows_each_state_that_its_pixels_hold(
        live in cells(9, 150),
        marks in cells(12, 30),
        zoom in zooms(),
        generations in 0..4_u64,
    ) {
        let mut history = History::from(Board::from_iter(live));
        for (index, cell) in marks.into_iter().enumerate() {
            history.set_state(cell, [HistoryState::MarkedDead, HistoryState::Start][index % 2]);
        }
        history.advance(generations).unwrap();
        let mut view = View::new(30, 20);
        view.set_zoom(zoom);
        let is_start = |&cell: &_| history.state(cell) == HistoryState::Start;
        let start = reference(&history.marks().iter().filter(is_start).collect(), view);
        let [live, envelope, marks] = [history.simulation(), history.envelope(), history.marks()]
            .map(|layer| reference(&layer.to_board().unwrap(), view));

        let mut shades = vec![7; view.pixel_count()];
        history.draw(view, &mut shades).unwrap();
        for (pixel, shade) in shades.into_iter().enumerate() {
            let expected = match (start[pixel], marks[pixel], live[pixel], envelope[pixel]) {
                (1.., ..) => 5,
                (_, 1.., 1.., _) => 3,
                (_, 1.., ..) => 4,
                (_, _, 0, 1..) => 2,
                (_, _, shade, _) => shade,
            };
            prop_assert_eq!(shade, expected);
        }
    }
}
