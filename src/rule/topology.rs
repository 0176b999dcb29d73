//! The shape of the grid that a rule runs on.
//!
//! A grid with seams is best thought of as a plane that is covered with copies of the grid, some
//! of them shifted, rotated or reflected. A cell's neighbours are what lies around it on that plane.

use std::hash::{Hash, Hasher};

use super::neighbourhood::Neighbourhood;
use super::transform::{Isometry, Position, Transform, in_plane, nearest_cell, widen};
use crate::base::sort::sort_in_row_order;
use crate::{Cell, Error, ErrorKind, FxHashMap, Rect, Result};

/// The longest side of a grid, which is also Golly's limit.
pub(super) const MAX_SIDE: u32 = 2_000_000_000;

/// The shape of a grid. One side of a plane or a plain torus may be 0, which is unbounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    Infinite,
    /// Cells outside the grid stay dead.
    Plane {
        width: u32,
        height: u32,
    },
    /// Opposite edges of the grid are joined.
    Torus {
        width: u32,
        height: u32,
    },
    /// A torus with one pair of edges joined at an offset.
    ShiftedTorus {
        width: u32,
        height: u32,
        edges: Edges,
        shift: Shift,
    },
    /// A torus with one pair of edges joined in reverse, and perhaps at an offset of 1.
    KleinBottle {
        width: u32,
        height: u32,
        twisted: Edges,
        is_shifted: bool,
    },
    /// Both pairs of edges are joined in reverse.
    CrossSurface {
        width: u32,
        height: u32,
    },
    /// The top edge is joined to the left one, and the bottom edge to the right one.
    Sphere {
        side: u32,
    },
}

/// A pair of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edges {
    /// The top and the bottom.
    Horizontal,
    Vertical,
}

/// How far a cell is displaced to the right when it leaves by the bottom edge, or downward when it
/// leaves by the right edge.
///
/// Shifts that differ by the length of the edge are equal, but each prints as it was written.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct Shift {
    pub written: i32,
    cells: u32,
}

impl Shift {
    pub fn new(written: i32, edge: u32) -> Shift {
        let cells = i64::from(written).rem_euclid(edge.into()) as u32;
        Shift { written, cells }
    }
}

impl PartialEq for Shift {
    fn eq(&self, other: &Shift) -> bool {
        self.cells == other.cells
    }
}

impl Hash for Shift {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.cells.hash(state);
    }
}

/// A rectangle of the plane that a single isometry maps into the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GridPiece {
    pub area: Rect,
    pub onto_grid: Isometry,
}

impl Topology {
    pub fn plane(width: u32, height: u32) -> Topology {
        Topology::Plane { width, height }
    }

    pub fn torus(width: u32, height: u32) -> Topology {
        Topology::Torus { width, height }
    }

    /// The width and the height, with 0 for an unbounded side.
    pub fn sides(self) -> (u32, u32) {
        match self {
            Topology::Infinite => (0, 0),
            Topology::Plane { width, height }
            | Topology::Torus { width, height }
            | Topology::ShiftedTorus { width, height, .. }
            | Topology::KleinBottle { width, height, .. }
            | Topology::CrossSurface { width, height } => (width, height),
            Topology::Sphere { side } => (side, side),
        }
    }

    /// The cells of a bounded grid, placed as Golly places them.
    pub fn grid(self) -> Option<Rect> {
        let span = |side: u32| match i64::from(side) {
            0 => (i64::MIN, i64::MAX),
            side => (-(side / 2), side - side / 2 - 1),
        };
        let (width, height) = self.sides();
        let ((left, right), (top, bottom)) = (span(width), span(height));
        (self != Topology::Infinite).then(|| Rect::new((left, top), (right, bottom)))
    }

    /// The grid, if it is bounded by walls: the cells around it stay dead.
    pub fn walls(self) -> Option<Rect> {
        self.grid().filter(|_| !self.has_seams())
    }

    /// Whether edges of the grid are joined to each other.
    pub fn has_seams(self) -> bool {
        match self {
            Topology::Infinite | Topology::Plane { .. } => false,
            Topology::Torus { .. }
            | Topology::ShiftedTorus { .. }
            | Topology::KleinBottle { .. }
            | Topology::CrossSurface { .. }
            | Topology::Sphere { .. } => true,
        }
    }

    /// The reflections and rotations that crossing a seam applies to a pattern, up to inverses.
    pub fn turns(self) -> &'static [Transform] {
        match self {
            Topology::Infinite
            | Topology::Plane { .. }
            | Topology::Torus { .. }
            | Topology::ShiftedTorus { .. } => &[],
            Topology::KleinBottle {
                twisted: Edges::Horizontal,
                ..
            } => &[Transform::FlipX],
            Topology::KleinBottle {
                twisted: Edges::Vertical,
                ..
            } => &[Transform::FlipY],
            Topology::CrossSurface { .. } => &[Transform::FlipX, Transform::FlipY],
            Topology::Sphere { .. } => &[Transform::Rotate90],
        }
    }

    /// Up to four rectangles that hold every cell outside the grid once.
    pub fn outside(self) -> impl Iterator<Item = Rect> {
        let grid = self.grid().unwrap_or(Rect::PLANE);
        let ((left, top), (right, bottom)) = (grid.min(), grid.max());
        let (width, height) = self.sides();
        let strips = [
            (height > 0).then(|| Rect::new(Rect::PLANE.min(), (i64::MAX, top - 1))),
            (width > 0).then(|| Rect::new((i64::MIN, top), (left - 1, bottom))),
            (width > 0).then(|| Rect::new((right + 1, top), (i64::MAX, bottom))),
            (height > 0).then(|| Rect::new((i64::MIN, bottom + 1), Rect::PLANE.max())),
        ];
        (0..strips.len()).filter_map(move |side| strips[side])
    }

    /// The rectangles that hold the cells outside the grid and within `width` of it.
    pub fn border(self, width: u32) -> impl Iterator<Item = Rect> {
        let widened = self.grid().unwrap_or(Rect::PLANE).grown(width.into());
        self.outside()
            .filter_map(move |strip| strip.intersection(widened))
    }

    /// Fails with the first of these live cells that lies outside the grid.
    ///
    /// On the infinite plane, `cells` is not read. For a pattern that is too large to list, it is
    /// enough to give its cells in the rectangles of [`outside`](Topology::outside).
    pub fn check_cells(self, cells: impl IntoIterator<Item = Cell>) -> Result<()> {
        let Some(grid) = self.grid() else {
            return Ok(());
        };
        for cell in cells {
            if !grid.contains(cell) {
                return Err(outside_grid(cell, grid));
            }
        }
        Ok(())
    }

    /// The position one `step` from `cell`, or `None` beyond a wall. It may not fit `i64`.
    ///
    /// The second value is the direction of the step on arrival, which differs from `step` after
    /// crossing a twisted seam.
    #[inline]
    pub fn walk(self, cell: Cell, step: (i64, i64)) -> Option<(Position, (i64, i64))> {
        let end = Isometry::translation(widen(step)).map(widen(cell));
        let within = |at: i128, side: u32| {
            side == 0 || (0..side.into()).contains(&(at + i128::from(side / 2)))
        };
        let (width, height) = self.sides();
        if within(end.0, width) && within(end.1, height) {
            return Some((end, step));
        }
        let (_, onto_grid) = self.copy_at(end)?;
        Some((onto_grid.map(end), onto_grid.transform.map(step)))
    }

    /// Records the live `cell` in the neighbourhood of each cell that can see it, itself included.
    pub fn tally(self, cell: Cell, tallies: &mut FxHashMap<Cell, Neighbourhood>) {
        for step in Neighbourhood::OFFSETS {
            if let Some((position, (dx, dy))) = self.walk(cell, step)
                && let Some(neighbour) = in_plane(position)
            {
                tallies.entry(neighbour).or_default().add(-dx, -dy);
            }
        }
    }

    /// The largest rectangle around `cell` that lies on a single copy of the grid after a move by
    /// `offset`. The piece's isometry includes that move. Without seams, the rectangle is the whole
    /// plane and the isometry is only the move.
    pub fn piece_at(self, cell: Cell, offset: (i64, i64)) -> GridPiece {
        let moved = Isometry::translation(widen(offset));
        let Some((corners, onto_grid)) = self.copy_at(moved.map(widen(cell))) else {
            return GridPiece {
                area: Rect::PLANE,
                onto_grid: moved,
            };
        };
        let unmoved = |corner| nearest_cell(moved.inverse().map(corner));
        GridPiece {
            area: Rect::new(unmoved(corners[0]), unmoved(corners[1])),
            onto_grid: Isometry {
                shift: onto_grid.map(moved.shift),
                ..onto_grid
            },
        }
    }

    /// Cuts `area` into [pieces](Topology::piece_at), about one for each copy of the grid in it.
    pub fn pieces(self, area: Rect, offset: (i64, i64)) -> impl Iterator<Item = GridPiece> {
        let mut uncut = vec![area];
        std::iter::from_fn(move || {
            let rest = uncut.pop()?;
            let piece = self.piece_at(rest.min(), offset);
            let area = piece.area.intersection(rest)?;
            let ((left, top), (right, bottom)) = (area.min(), area.max());
            if bottom < rest.max().1 {
                uncut.push(Rect::new((left, bottom + 1), rest.max()));
            }
            if right < rest.max().0 {
                uncut.push(Rect::new((right + 1, top), (rest.max().0, bottom)));
            }
            Some(GridPiece { area, ..piece })
        })
    }

    /// The corners of the copy of the grid that holds a position, and the isometry that maps that
    /// copy to the grid itself. `None` if there are no seams.
    fn copy_at(self, (x, y): Position) -> Option<([Position; 2], Isometry)> {
        use Transform::{FlipX, FlipY, Identity, Rotate90, Rotate180, Rotate270};

        let (width, height) = self.sides();
        let (across, down) = (Axis::new(width), Axis::new(height));
        let (column, row) = (across.copy_at(x), down.copy_at(y));
        // A shift slides whole rows of copies sideways, or whole columns of copies up and down.
        let slid = |edges: Edges, by: i128| match edges {
            Edges::Horizontal => (by, 0),
            Edges::Vertical => (0, by),
        };
        let crossings = |edges: Edges| match edges {
            Edges::Horizontal => row,
            Edges::Vertical => column,
        };
        let by_parity =
            |transforms: [Transform; 4]| transforms[(column & 1 | (row & 1) << 1) as usize];
        let (transform, (dx, dy)) = match self {
            Topology::Infinite | Topology::Plane { .. } => return None,
            Topology::Torus { .. } => (Identity, (0, 0)),
            Topology::ShiftedTorus { edges, shift, .. } => (
                Identity,
                slid(edges, -crossings(edges) * i128::from(shift.cells)),
            ),
            Topology::KleinBottle {
                twisted,
                is_shifted,
                ..
            } => match crossings(twisted) & 1 {
                0 => (Identity, (0, 0)),
                _ => (self.turns()[0], slid(twisted, -i128::from(is_shifted))),
            },
            Topology::CrossSurface { .. } => {
                (by_parity([Identity, FlipY, FlipX, Rotate180]), (0, 0))
            }
            Topology::Sphere { .. } => (
                by_parity([Identity, Rotate270, Rotate90, Rotate180]),
                (0, 0),
            ),
        };
        let min = (
            across.start_of(across.copy_at(x - dx)) + dx,
            down.start_of(down.copy_at(y - dy)) + dy,
        );
        let corners = [min, (min.0 + across.side - 1, min.1 + down.side - 1)];
        let top_left = (across.start_of(0), down.start_of(0));
        Some((corners, Isometry::placing(transform, corners, top_left)))
    }
}

#[cold]
#[inline(never)]
fn outside_grid(cell: Cell, grid: Rect) -> Error {
    let cause = format!("the live cell {cell:?} is outside the rule's grid, {grid}");
    Error::new(ErrorKind::OutsideGrid, cause).at_cell(cell)
}

/// One axis of the plane, cut into numbered copies of the grid's side. The grid itself is copy 0.
#[derive(Clone, Copy)]
struct Axis {
    side: i128,
}

impl Axis {
    /// So long that every sum of two `i64` values falls in copy 0.
    const UNBOUNDED: Axis = Axis { side: 1 << 66 };

    fn new(side: u32) -> Axis {
        match side {
            0 => Axis::UNBOUNDED,
            _ => Axis { side: side.into() },
        }
    }

    fn copy_at(self, at: i128) -> i128 {
        (at + self.side / 2).div_euclid(self.side)
    }

    fn start_of(self, copy: i128) -> i128 {
        copy * self.side - self.side / 2
    }
}

impl Topology {
    /// Lifts a pattern off a grid with seams, so that it lies in one piece on the plane. Each of
    /// `cells`, which lie on the grid, moves to the copy of itself that is near the others.
    ///
    /// A pattern that is under half as wide and tall as the grid, and keeps as far from the corners
    /// of a cross-surface or sphere, regains the shape that it would have on the plane.
    pub fn unroll(self, cells: &mut [Cell]) {
        match self {
            Topology::Infinite | Topology::Plane { .. } => {}
            Topology::Torus { width, height } => {
                cut_at_widest_gap(cells, |cell| &mut cell.0, width);
                cut_at_widest_gap(cells, |cell| &mut cell.1, height);
            }
            Topology::ShiftedTorus { .. }
            | Topology::KleinBottle { .. }
            | Topology::CrossSurface { .. }
            | Topology::Sphere { .. } => {
                let area = |cells: &[Cell]| Rect::around(cells.iter().copied()).map(Rect::area);
                if let Some(gathered) = self.around_first(cells)
                    && area(&gathered) < area(cells)
                {
                    cells.copy_from_slice(&gathered);
                }
            }
        }
    }

    /// For each cell, its copy that is nearest to the first cell. Both sides of the grid must be
    /// bounded.
    fn around_first(self, cells: &[Cell]) -> Option<Vec<Cell>> {
        let &(x, y) = cells.first()?;
        let (width, height) = self.sides();
        let reach = (i64::from(width), i64::from(height));
        let near = Rect::new((x - reach.0, y - reach.1), (x + reach.0, y + reach.1));
        let mut lifts = Vec::new();
        for piece in self.pieces(near, (0, 0)) {
            lifts.push(piece.onto_grid.inverse());
        }
        let mut gathered = cells.to_vec();
        for cell in &mut gathered {
            let mut nearest: Option<(i128, Cell)> = None;
            for lift in &lifts {
                let Ok((u, v)) = lift.apply(*cell) else {
                    continue;
                };
                let (dx, dy) = widen((u - x, v - y));
                let distance = dx * dx + dy * dy;
                if nearest.is_none_or(|(least, _)| distance < least) {
                    nearest = Some((distance, (u, v)));
                }
            }
            *cell = nearest?.1;
        }
        Some(gathered)
    }
}

/// Unwraps one `axis` of a torus, which is `side` cells long, so that the cut falls in the widest gap
/// between the cells. The cells before that gap move forward by `side`.
fn cut_at_widest_gap(cells: &mut [Cell], axis: fn(&mut Cell) -> &mut i64, side: u32) {
    if side == 0 || cells.is_empty() {
        return;
    }
    // The cells are projected on to one row, so that the shared sort orders their coordinates.
    let mut row = cells.to_vec();
    for cell in &mut row {
        *cell = (*axis(cell), 0);
    }
    sort_in_row_order(&mut row);
    let side = i64::from(side);
    let (mut previous, mut widest_gap, mut cut) = (row[row.len() - 1].0 - side, 0, 0);
    for &(coordinate, _) in &row {
        if coordinate - previous > widest_gap {
            (widest_gap, cut) = (coordinate - previous, coordinate);
        }
        previous = coordinate;
    }
    for coordinate in cells.iter_mut().map(axis) {
        if *coordinate < cut {
            *coordinate += side;
        }
    }
}
