//! Moving a view, and going between its pixels and the cells.

use proptest::prelude::*;
use sparse_life::render::{View, Zoom};
use sparse_life::{ErrorKind, Rect};

use crate::common::{config, positions};
use crate::zooms;

fn views() -> impl Strategy<Value = View> {
    let parts = (20..200_u32, 20..200_u32, positions(0), zooms());
    parts.prop_map(|(width, height, centre, zoom)| {
        let mut view = View::new(width, height);
        view.set_centre(centre);
        view.set_zoom(zoom);
        view
    })
}

fn shows(view: View, rect: Rect) -> bool {
    view.window().unwrap().intersection(rect) == Some(rect)
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn pixels_and_cells_map_to_each_other(view in views(), pixel in (0..20_u32, 0..20_u32)) {
        let centre = view.pixel_of(view.centre()).unwrap();
        prop_assert!(view.cells_at(centre).unwrap().contains(view.centre()));
        if let Some(cells) = view.cells_at(pixel) {
            let side = view.zoom().cells_per_pixel();
            prop_assert_eq!((cells.width(), cells.height()), (side.into(), side.into()));
            prop_assert_eq!(i128::from(cells.min().1) % i128::from(side), 0);
            prop_assert!(shows(view, cells));
            for corner in [cells.min(), cells.max()] {
                prop_assert_eq!(view.cells_at(view.pixel_of(corner).unwrap()), Some(cells));
            }
        }
    }

    #[test]
    fn a_fit_shows_the_rectangle_and_twice_as_close_would_not(
        mut view in views(),
        corners in (positions(0), positions(0)),
    ) {
        let rect = Rect::new(corners.0, corners.1);
        view.fit(rect);
        prop_assert!(shows(view, rect));
        let closer = View::of(rect, view.zoom().closer()).unwrap();
        prop_assert!(closer.width() > view.width() || closer.height() > view.height());
    }

    #[test]
    fn panning_moves_the_picture_by_whole_pixels(view in views(), dx in 0..10_u32, dy in 0..10_u32) {
        let (x, y) = (view.width() / 2, view.height() / 2);
        if view.cells_at((x + dx, y + dy)).is_some() {
            let mut panned = view;
            panned.pan(dx.into(), dy.into());
            for i in 0..10 {
                prop_assert_eq!(panned.cells_at((i, i)), view.cells_at((i + dx, i + dy)));
            }
        }
    }
}

#[test]
fn a_view_of_a_window_shows_just_that() {
    let window = Rect::new((-8, 4), (3, 11));
    for (zoom, size) in [(Zoom::magnified(3), (36, 24)), (Zoom::reduced(4), (3, 2))] {
        let view = View::of(window, zoom.unwrap()).unwrap();
        assert_eq!((view.width(), view.height()), size);
        assert_eq!(view.window(), Some(window));
        assert_eq!(view.pixel_of((-9, 4)).or(view.pixel_of((3, 12))), None);
        assert_eq!(view.cells_at((size.0, 0)), None);
    }
}

#[test]
fn zooming_at_a_pixel_keeps_its_cell_there() {
    let mut view = View::new(100, 100);
    for zoom in [Zoom::magnified(7), Zoom::magnified(3), Zoom::reduced(64)] {
        view.zoom_at((10, 80), zoom.unwrap());
        assert!(view.cells_at((10, 80)).unwrap().contains((-40, 30)));
    }
}

#[test]
fn zooming_right_out_and_in_again_keeps_the_place() {
    let mut view = View::new(100, 100);
    view.set_centre((12_345, -678));
    (0..99).for_each(|_| view.set_zoom(view.zoom().farther()));
    assert_eq!(
        (view.zoom(), view.window()),
        (Zoom::FARTHEST, Some(Rect::PLANE))
    );
    (0..99).for_each(|_| view.set_zoom(view.zoom().closer()));
    assert_eq!(
        (view.zoom(), view.centre()),
        (Zoom::CLOSEST, (12_345, -678))
    );
}

#[test]
fn panning_stops_at_the_edge_of_the_plane() {
    for zoom in [Zoom::ONE, Zoom::FARTHEST] {
        let mut view = View::new(u32::MAX, u32::MAX);
        view.set_zoom(zoom);
        (0..3).for_each(|_| view.pan(i64::MAX, i64::MIN));
        let middle = (u32::MAX / 2, u32::MAX / 2);
        assert_eq!(view.pixel_of((i64::MAX, i64::MIN)), Some(middle));
        assert_eq!(view.cells_at((middle.0 + 1, middle.1)), None);
    }
}

#[test]
fn impossible_zooms_and_sizes_are_refused() {
    let errors = [
        Zoom::magnified(0).unwrap_err(),
        Zoom::magnified(65_537).unwrap_err(),
        Zoom::reduced(0).unwrap_err(),
        Zoom::reduced(3).unwrap_err(),
        View::of(Rect::PLANE, Zoom::ONE).unwrap_err(),
    ];
    assert_eq!(
        errors.map(|error| error.kind()),
        [ErrorKind::InvalidArgument; 5]
    );
}
