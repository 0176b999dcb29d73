//! The tile engine: a hash map of bit-packed tiles, of which only the changing ones are stepped.
//!
//! **Tiles.** A tile owns 28×28 cells, stored in the middle of a 32×32 [`Bitmap`] whose margin is
//! empty. A pass fills the margin from the neighbours and runs two generations. Rows of tiles are
//! staggered like bricks, so a tile has six neighbours and not eight.
//!
//! **Sleep.** A tile whose window did not change over a pass will not change over the next, so
//! still lifes and blinkers cost nothing. A change wakes just the tiles whose windows hold it, and
//! creates them if need be. A missing tile is therefore asleep, and empty in both generations.
//!
//! **Odd generations.** Sleep needs whole passes, so an odd generation is only noted as owed.
//! Queries step the tiles that they read, and the next advance carries on from the even one.
//!
//! **Gliders** that have outrun the pattern leave the tiles: see [`escaped`].
//!
//! **Threads.** Each thread takes a band of rows, with a ghost copy of the row beyond either end.
//! Errors from the unknown world behind a ghost row need 28 generations to cross it, so the
//! threads meet only once in 14 passes, to refresh their ghosts.

mod advance;
mod band;
mod epoch;
mod escaped;
mod layout;
mod pass;
mod rebuild;
mod seams;
mod stepper;

use std::borrow::Cow;

use band::Band;
use escaped::Escaped;
use layout::{Key, SIDE};
use pass::Peek;
use rebuild::SinceRebuild;

use super::kernel::Bitmap;
use super::kernel::Kernel;
use crate::block::{Block, Edit};
use crate::rule::Topology;
use crate::{Cell, Rect};

/// A pattern as tiles.
#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    kernel: Kernel,
    topology: Topology,
    /// From top to bottom. Together they own every row.
    bands: Vec<Band>,
    /// Whether the pattern is one generation ahead of the stored cells.
    owes_generation: bool,
    escaped: Escaped,
    /// The work since the last search for escaped gliders.
    since_release: u64,
    since_rebuild: SinceRebuild,
}

impl Tiles {
    pub fn new(kernel: Kernel, topology: Topology) -> Tiles {
        Tiles {
            kernel,
            topology,
            bands: vec![Band::new(Band::ALL_ROWS, 28, 31)],
            owes_generation: false,
            escaped: Escaped::default(),
            since_release: 0,
            since_rebuild: SinceRebuild::default(),
        }
    }

    fn change_rule(&mut self, kernel: Kernel, topology: Topology) {
        self.prepare_to_edit(Rect::PLANE);
        (self.kernel, self.topology) = (kernel, topology);
        self.wake_all();
    }

    /// The number of tiles.
    pub(super) fn len(&self) -> usize {
        self.bands.iter().map(Band::len).sum()
    }

    /// About how many blocks the cells make.
    pub fn count_blocks(&self) -> u64 {
        (self.len() + self.escaped.len()) as u64
    }

    pub fn memory(&self) -> usize {
        Tiles::memory_for(self.len()) + self.escaped.memory()
    }

    /// The bytes that `count` tiles take.
    pub fn memory_for(count: usize) -> usize {
        count.saturating_mul(Band::BYTES_PER_TILE)
    }

    pub fn population(&self) -> u128 {
        let counts = self.windows().map(|(_, cells)| cells.population());
        counts.map(u128::from).sum::<u128>() + 5 * self.escaped.len() as u128
    }

    pub fn bounds(&self) -> Option<Rect> {
        let gliders = self
            .gliders_in(Rect::PLANE)
            .filter_map(|block| block.bounds());
        self.windows()
            .fold(gliders.reduce(Rect::union), |bounds, (key, cells)| {
                let inside = |bounds| key.overlap(bounds) == (u32::MAX, u32::MAX);
                if cells.is_empty() || bounds.is_some_and(inside) {
                    return bounds;
                }
                key.block(&cells)
                    .bounds()
                    .into_iter()
                    .chain(bounds)
                    .reduce(Rect::union)
            })
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let (key, x, y) = Key::locate(cell);
        self.window(key)
            .is_some_and(|cells| cells.row(y) >> x & 1 != 0)
            || self.gliders_in(Rect::new(cell, cell)).next().is_some()
    }

    fn gliders_in(&self, rect: Rect) -> impl Iterator<Item = Block> + '_ {
        self.escaped.blocks_in(rect, self.owes_generation)
    }

    /// The live cells inside `rect`, in time that follows its area or the tiles, whichever is less.
    pub fn blocks_in(&self, rect: Rect) -> impl Iterator<Item = Block> + '_ {
        let places = (rect.width() / u128::from(SIDE) + 2) * (rect.height() / u128::from(SIDE) + 2);
        let few_places = places < self.len() as u128;
        let probed = few_places
            .then(|| Key::covering(rect).filter_map(|key| Some((key, self.window(key)?))));
        let scanned = (!few_places)
            .then(|| self.windows_where(move |key| !matches!(key.overlap(rect), (0, _) | (_, 0))));
        (probed.into_iter().flatten())
            .chain(scanned.into_iter().flatten())
            .filter(|(_, cells)| !cells.is_empty())
            .map(move |(key, cells)| key.block(&cells).clipped(rect))
            .chain(self.gliders_in(rect))
    }

    /// Every live cell, as rows of blocks from top to bottom, each from left to right.
    pub fn strips(&self) -> impl Iterator<Item = Vec<Block>> + '_ {
        let mut tiles = Cow::Borrowed(self);
        if self.escaped.len() > 0 {
            tiles.to_mut().prepare_to_edit(Rect::PLANE);
        }
        let bands = tiles.bands.iter();
        let mut keys: Vec<Key> = bands
            .flat_map(|band| band.own_tiles().map(|tile| band.keys[tile]))
            .collect();
        keys.sort_unstable();
        let mut keys = keys.into_iter().peekable();
        std::iter::from_fn(move || {
            let row = keys.peek()?.row;
            let strip = std::iter::from_fn(|| keys.next_if(|key| key.row == row));
            let blocks = strip.filter_map(|key| Some(key.block(&tiles.window(key)?)));
            Some(blocks.filter(|block| !block.is_empty()).collect())
        })
    }

    pub fn flip(&mut self, cell: Cell) {
        self.prepare_to_edit(Rect::new(cell, cell));
        self.flip_stored(cell);
    }

    pub fn apply(&mut self, edit: Edit, block: &Block) {
        if let Some(bounds) = block.bounds() {
            self.prepare_to_edit(bounds);
            self.apply_to_stored(edit, block);
        }
    }

    /// Makes the stored cells the present generation, with all that an edit in `rect` can affect.
    fn prepare_to_edit(&mut self, rect: Rect) {
        self.pay_owed_generation();
        self.recall_gliders(rect);
    }

    fn flip_stored(&mut self, cell: Cell) {
        let (key, x, y) = Key::locate(cell);
        self.edit(key, |mut cells| {
            *cells.row_mut(y) ^= 1 << x;
            cells
        });
    }

    fn apply_to_stored(&mut self, edit: Edit, block: &Block) {
        for key in block.bounds().into_iter().flat_map(Key::covering) {
            let incoming = key.cut(block);
            if !incoming.is_empty() {
                self.edit(key, |cells| {
                    cells.zip(&incoming, |old, new| edit.apply(old, new))
                });
            }
        }
    }

    fn edit(&mut self, key: Key, change: impl Fn(Bitmap) -> Bitmap) {
        for band in self.bands.iter_mut().filter(|band| band.holds(key.row)) {
            let tile = band.find_or_add(key);
            band.replace(tile, change(band.cells[tile]));
        }
    }

    fn window(&self, key: Key) -> Option<Bitmap> {
        let band = &self.bands[self
            .bands
            .partition_point(|band| *band.rows.end() < key.row)];
        Some(self.current(band, band.find(key)?))
    }

    fn windows(&self) -> impl Iterator<Item = (Key, Bitmap)> + '_ {
        self.windows_where(|_| true)
    }

    fn windows_where(
        &self,
        wanted: impl Fn(Key) -> bool + Copy,
    ) -> impl Iterator<Item = (Key, Bitmap)> {
        self.bands.iter().flat_map(move |band| {
            let tiles = band
                .own_tiles()
                .filter(move |&tile| wanted(band.keys[tile]));
            tiles.map(|tile| (band.keys[tile], self.current(band, tile)))
        })
    }

    /// A tile's cells in the pattern's present generation.
    #[inline]
    fn current(&self, band: &Band, tile: usize) -> Bitmap {
        if self.owes_generation {
            self.peek(band, tile)
        } else {
            band.cells[tile]
        }
    }

    /// A tile's cells one generation after the stored ones.
    fn peek(&self, band: &Band, tile: usize) -> Bitmap {
        let walls = self.walls();
        self.kernel.run(Peek { band, tile, walls })
    }

    fn walls(&self) -> Option<Rect> {
        self.topology.walls()
    }

    /// Kills the stored cells outside `grid`.
    fn crop(&mut self, grid: Rect) {
        for band in &mut self.bands {
            for tile in 1..band.cells.len() {
                let (columns, rows) = band.keys[tile].overlap(grid);
                if columns & rows != u32::MAX {
                    let inside = Bitmap::crossing(columns, rows);
                    band.replace(
                        tile,
                        band.cells[tile].zip(&inside, |cells, inside| cells & inside),
                    );
                }
            }
        }
    }

    fn pay_owed_generation(&mut self) {
        if !std::mem::take(&mut self.owes_generation) {
            return;
        }
        self.escaped.clock += 1;
        let walls = self.walls();
        for band in &mut self.bands {
            band.extend_next();
            for tile in 1..band.cells.len() {
                band.next[tile] = self.kernel.run(Peek { band, tile, walls });
            }
            band.finish_pass();
        }
        self.wake_all();
        self.refresh_ghosts();
    }

    fn wake_all(&mut self) {
        self.bands.iter_mut().for_each(Band::wake_all);
    }
}
