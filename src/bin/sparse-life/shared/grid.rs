//! How `render` and `play` show a bounded rule's grid: whole if it is small, and with its edge.

use std::ops::Range;

use sparse_life::render::{View, Zoom};
use sparse_life::{Rect, Rule};

/// The sides of a grid that are short enough to be shown whole, as their first and last cells.
#[derive(Clone, Copy, Default)]
pub struct ShortSides {
    columns: Option<(i64, i64)>,
    rows: Option<(i64, i64)>,
}

impl ShortSides {
    /// The sides of `grid` that fit in `width` by `height` pixels at `zoom`.
    pub fn new(grid: Rect, (width, height): (u32, u32), zoom: Zoom) -> ShortSides {
        let fits = |cells: u128, pixels: u32| {
            cells * u128::from(zoom.pixels_per_cell())
                <= u128::from(pixels) * u128::from(zoom.cells_per_pixel())
        };
        let ((left, top), (right, bottom)) = (grid.min(), grid.max());
        ShortSides {
            columns: fits(grid.width(), width).then_some((left, right)),
            rows: fits(grid.height(), height).then_some((top, bottom)),
        }
    }

    /// The whole grid, if both of its sides are short.
    pub fn whole(self) -> Option<Rect> {
        let ((left, right), (top, bottom)) = self.columns.zip(self.rows)?;
        Some(Rect::new((left, top), (right, bottom)))
    }

    /// `rect`, stretched across each short side. A tube has only one.
    pub fn stretch(self, rect: Rect) -> Rect {
        let (left, right) = self.columns.unwrap_or((rect.min().0, rect.max().0));
        let (top, bottom) = self.rows.unwrap_or((rect.min().1, rect.max().1));
        Rect::new((left, top), (right, bottom))
    }
}

/// The pixels of a picture that show the grid. Its edge is drawn around them, and so hides no cell.
#[derive(Clone)]
pub struct GridArea {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    /// Whether the edges are joined to each other. Seams are drawn dashed, and walls solid.
    pub has_seams: bool,
}

impl GridArea {
    /// `None` if `rule` has no grid, or if `view` shows none of it.
    pub fn new(rule: Rule, view: View) -> Option<GridArea> {
        let grid = rule.grid()?;
        let (left, top) = view.pixel_of(view.window()?.intersection(grid)?.min())?;
        let shows_grid = |pixel| {
            let cells = view.cells_at(pixel);
            cells.is_some_and(|cells| cells.intersection(grid).is_some())
        };
        let right = (left..view.width()).rfind(|&x| shows_grid((x, top)))?;
        let bottom = (top..view.height()).rfind(|&y| shows_grid((left, y)))?;
        Some(GridArea {
            columns: left..right + 1,
            rows: top..bottom + 1,
            // This cell is outside every grid, even one with an unbounded side.
            has_seams: rule.wrap((i64::MAX, i64::MAX)).is_some(),
        })
    }
}
