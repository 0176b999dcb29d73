//! Which part of the plane a picture shows.

use std::fmt;

use super::zoom::Zoom;
use crate::{Cell, Error, ErrorKind, Rect, Result};

/// The position `(column, row)` of a pixel, from `(0, 0)` at the top left of a [`View`].
pub type Pixel = (u32, u32);

/// A view's centre is a fixed-point number of cells, with this many bits after the point.
const FRACTION_BITS: u32 = 24;

/// A picture's size in pixels, its zoom, and its place on the plane.
///
/// Its centre stays on the plane. Whatever it shows beyond the edge is dead.
///
/// ```
/// use sparse_life::Rect;
/// use sparse_life::render::View;
///
/// let mut view = View::new(800, 600);
/// view.fit(Rect::new((0, 0), (79, 59)));
/// assert_eq!(view.zoom().pixels_per_cell(), 10);
///
/// view.pan(100, 0);
/// assert_eq!(view.cells_at((5, 25)), Some(Rect::new((10, 2), (10, 2))));
/// assert_eq!(view.pixel_of((10, 2)), Some((0, 20)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    x: ViewAxis,
    y: ViewAxis,
    zoom: Zoom,
}

impl View {
    /// A picture of `width` by `height` pixels, with one for each cell, centred on `(0, 0)`.
    /// [`View`] has an example.
    pub fn new(width: u32, height: u32) -> View {
        let (x, y, zoom) = (ViewAxis::new(width), ViewAxis::new(height), Zoom::ONE);
        View { x, y, zoom }
    }

    /// As [`new`](Self::new), for the `usize` in which many window libraries measure. A side past
    /// `u32::MAX` becomes that.
    ///
    /// ```
    /// use sparse_life::render::View;
    ///
    /// let (width, height): (usize, usize) = (640, 360);
    /// let mut view = View::with_size(width, height);
    /// assert_eq!(view.pixel_count(), width * height);
    ///
    /// view.set_size(2 * width, height);
    /// assert_eq!(view.size(), (1280, 360));
    /// ```
    pub fn with_size(width: usize, height: usize) -> View {
        let mut view = View::new(0, 0);
        view.set_size(width, height);
        view
    }

    /// The smallest picture that shows all of `window` at `zoom`.
    ///
    /// ```
    /// use sparse_life::Rect;
    /// use sparse_life::render::{View, Zoom};
    ///
    /// let window = Rect::new((0, 0), (9, 4));
    /// let view = View::of(window, Zoom::magnified(8)?)?;
    /// assert_eq!((view.size(), view.window()), ((80, 40), Some(window)));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If its width or height would not fit `u32`.
    pub fn of(window: Rect, zoom: Zoom) -> Result<View> {
        let axis = |(first, last): (i128, i128)| {
            let mut axis = ViewAxis::new((last - first + 1).try_into().ok()?);
            axis.centre_between(zoom, (first, last));
            Some(axis)
        };
        let [columns, rows] = pixel_spans(window, zoom);
        let axes = axis(columns).zip(axis(rows));
        axes.map(|(x, y)| View { x, y, zoom }).ok_or_else(|| {
            let (width, height) = (window.width(), window.height());
            let cause = format!("{width}×{height} cells at zoom {zoom} make too large a picture");
            Error::new(ErrorKind::InvalidArgument, cause)
        })
    }

    /// The number of pixels in a row.
    pub fn width(self) -> u32 {
        self.x.length
    }

    /// The number of rows of pixels.
    pub fn height(self) -> u32 {
        self.y.length
    }

    /// The width and the height, as `usize`.
    pub fn size(self) -> (usize, usize) {
        (self.width() as usize, self.height() as usize)
    }

    /// As [`resize`](Self::resize), for the sizes of [`with_size`](Self::with_size).
    pub fn set_size(&mut self, width: usize, height: usize) {
        let capped = |side: usize| side.try_into().unwrap_or(u32::MAX);
        self.resize(capped(width), capped(height));
    }

    /// The length of a buffer to draw into: the width times the height, or else `usize::MAX`.
    pub fn pixel_count(self) -> usize {
        (self.width() as usize).saturating_mul(self.height() as usize)
    }

    /// Changes the size, and keeps the centre and the zoom. [`with_size`](Self::with_size) has an
    /// example of its twin.
    pub fn resize(&mut self, width: u32, height: u32) {
        (self.x.length, self.y.length) = (width, height);
    }

    /// The scale.
    pub fn zoom(self) -> Zoom {
        self.zoom
    }

    /// Changes the scale, and keeps the centre.
    pub fn set_zoom(&mut self, zoom: Zoom) {
        self.zoom = zoom;
    }

    /// Changes the scale, and keeps in place what is under `pixel`, as a mouse wheel does.
    ///
    /// ```
    /// use sparse_life::render::View;
    ///
    /// let (mut view, mouse) = (View::new(800, 600), (120, 45));
    /// let under_the_mouse = view.cells_at(mouse);
    /// view.zoom_at(mouse, view.zoom().closer());
    /// assert_eq!(view.cells_at(mouse), under_the_mouse);
    /// ```
    pub fn zoom_at(&mut self, (column, row): Pixel, zoom: Zoom) {
        let dx = i64::from(column) - i64::from(self.width() / 2);
        let dy = i64::from(row) - i64::from(self.height() / 2);
        self.pan(dx, dy);
        self.set_zoom(zoom);
        self.pan(-dx, -dy);
    }

    /// The cell at the centre.
    pub fn centre(self) -> Cell {
        let cell = |axis: ViewAxis| (axis.centre >> FRACTION_BITS) as i64;
        (cell(self.x), cell(self.y))
    }

    /// Puts `cell` at the centre.
    pub fn set_centre(&mut self, (x, y): Cell) {
        (self.x.centre, self.y.centre) = (middle_of(x), middle_of(y));
    }

    /// Moves the view right by `dx` pixels and down by `dy`, so the pattern seems to move back.
    /// [`View`] has an example.
    pub fn pan(&mut self, dx: i64, dy: i64) {
        self.x.pan(self.zoom, dx);
        self.y.pan(self.zoom, dy);
    }

    /// Centres `rect`, at the closest zoom that shows all of it. Any rectangle fits in 2×2 pixels.
    /// [`View`] has an example.
    pub fn fit(&mut self, rect: Rect) {
        let (width, height) = (u128::from(self.width()), u128::from(self.height()));
        let factor = (width / rect.width()).min(height / rect.height());
        self.zoom = Zoom::new(factor.clamp(1, Zoom::CLOSEST.factor.into()) as u32, 0);
        loop {
            let [across, down] = pixel_spans(rect, self.zoom);
            if self.zoom == Zoom::FARTHEST || self.x.holds(across) && self.y.holds(down) {
                self.x.centre_between(self.zoom, across);
                self.y.centre_between(self.zoom, down);
                return;
            }
            self.zoom = self.zoom.farther();
        }
    }

    /// The cells that show, in whole or in part, or `None` if there are no pixels.
    /// [`of`](Self::of) has an example.
    pub fn window(self) -> Option<Rect> {
        let last = (self.width().checked_sub(1)?, self.height().checked_sub(1)?);
        self.cells_between((0, 0), last)
    }

    /// The cells that `pixel` shows, which are just one unless the view is zoomed out. It is `None`
    /// outside the picture and past the edge of the plane.
    /// [`View`] has an example.
    pub fn cells_at(self, pixel: Pixel) -> Option<Rect> {
        let inside = pixel.0 < self.width() && pixel.1 < self.height();
        self.cells_between(pixel, pixel).filter(|_| inside)
    }

    /// The top-left of the pixels that show `cell`, if any do.
    /// [`View`] has an example.
    pub fn pixel_of(self, (x, y): Cell) -> Option<Pixel> {
        (self.x.pixel_of(self.zoom, x)).zip(self.y.pixel_of(self.zoom, y))
    }

    /// Where the top-left pixel lies in a picture of the whole plane.
    pub(super) fn origin(self) -> (i128, i128) {
        (self.x.start(self.zoom), self.y.start(self.zoom))
    }

    /// The cells of the plane that the pixels from `first` to `last` show, if any.
    pub(super) fn cells_between(self, first: Pixel, last: Pixel) -> Option<Rect> {
        let cells = |start: i128, first: u32, last: u32| {
            (self.zoom).cells(start + i128::from(first), start + i128::from(last))
        };
        let (left, right) = cells(self.origin().0, first.0, last.0)?;
        let (top, bottom) = cells(self.origin().1, first.1, last.1)?;
        Some(Rect::new((left, top), (right, bottom)))
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("width", &self.width())
            .field("height", &self.height())
            .field("zoom", &format_args!("{}", self.zoom))
            .field("centre", &self.centre())
            .finish_non_exhaustive()
    }
}

/// The first and last columns, and the first and last rows, of the pixels that show `rect`.
fn pixel_spans(rect: Rect, zoom: Zoom) -> [(i128, i128); 2] {
    let ((left, top), (right, bottom)) = (rect.min(), rect.max());
    [zoom.pixels(left, right), zoom.pixels(top, bottom)]
}

/// The fixed-point position of the middle of a cell.
fn middle_of(cell: i64) -> i128 {
    (2 * i128::from(cell) + 1) << (FRACTION_BITS - 1)
}

/// One axis of a view. Pixels of type `i128` are counted from the plane's origin, not from the
/// picture's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ViewAxis {
    length: u32,
    /// A fixed-point position on the plane. It is not stored as a pixel, so that zooming out and in
    /// again returns to the same position.
    centre: i128,
}

impl ViewAxis {
    fn new(length: u32) -> ViewAxis {
        let centre = middle_of(0);
        ViewAxis { length, centre }
    }

    fn centre_pixel(self, zoom: Zoom) -> i128 {
        zoom.first_pixel(self.centre) >> FRACTION_BITS
    }

    fn start(self, zoom: Zoom) -> i128 {
        self.centre_pixel(zoom) - i128::from(self.length / 2)
    }

    fn holds(self, (first, last): (i128, i128)) -> bool {
        last - first < self.length.into()
    }

    fn centre_on(&mut self, zoom: Zoom, pixel: i128) {
        let (first, last) = zoom.pixels(i64::MIN, i64::MAX);
        self.centre = zoom.first_cell((2 * pixel.clamp(first, last) + 1) << (FRACTION_BITS - 1));
    }

    fn centre_between(&mut self, zoom: Zoom, (first, last): (i128, i128)) {
        self.centre_on(zoom, (first + last + 1) >> 1);
    }

    fn pan(&mut self, zoom: Zoom, pixels: i64) {
        if pixels != 0 {
            self.centre_on(zoom, self.centre_pixel(zoom) + i128::from(pixels));
        }
    }

    fn pixel_of(self, zoom: Zoom, cell: i64) -> Option<u32> {
        let ((first, last), start) = (zoom.pixels(cell, cell), self.start(zoom));
        let pixel = u32::try_from((first - start).max(0)).ok()?;
        (last >= start && pixel < self.length).then_some(pixel)
    }
}
