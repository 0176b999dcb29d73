//! Changing the cells or the rule.

use super::epoch::refresh_ghosts;
use super::layout::TileKey;
use super::pass::peek;
use super::state::Tiles;
use crate::cells::block::{Block, Edit};
use crate::engine::kernel::{Bitmap, Kernel};
use crate::rule::Topology;
use crate::{Cell, Rect};

impl Tiles {
    pub(super) fn change_rule(&mut self, kernel: Kernel, topology: Topology) {
        self.pay_owed_generation();
        self.escaped.note_change_in(Rect::PLANE);
        (self.kernel, self.topology, self.tracks_sleep) = (kernel, topology, false);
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

    /// Kills the stored cells outside `grid`.
    pub(super) fn crop(&mut self, grid: Rect) {
        for band in &mut self.bands {
            for tile in 1..band.cells.len() {
                let inside = band.keys[tile].overlap(grid);
                if inside != (u32::MAX, u32::MAX) && !band.cells[tile].is_empty() {
                    let mut cells = band.cells[tile];
                    cells.crop(inside);
                    band.replace(tile, cells, self.tracks_sleep);
                }
            }
        }
    }

    /// Brings the stored cells up to the present generation, and puts back the escaped gliders in
    /// `rect`.
    fn prepare_to_edit(&mut self, rect: Rect) {
        self.pay_owed_generation();
        if self.escaped.len() > 0 {
            self.escaped.note_change_in(rect);
            for glider in self.escaped.take_gliders_in(rect) {
                self.apply_to_stored(Edit::Add, &glider);
            }
        }
    }

    /// Steps the stored cells, if they are a generation behind.
    pub(super) fn pay_owed_generation(&mut self) {
        if !std::mem::take(&mut self.owes_generation) {
            return;
        }
        self.escaped.clock += 1;
        self.tracks_sleep = false;
        for band in &mut self.bands {
            band.extend_next();
            let mut next = std::mem::take(&mut band.next);
            peek(&self.kernel, self.topology.walls(), band, 1, &mut next[1..]);
            band.next = std::mem::replace(&mut band.cells, next);
        }
        refresh_ghosts(&mut self.bands);
    }

    /// Flips a cell of the stored generation, whether or not a generation is owed.
    pub(super) fn flip_stored(&mut self, cell: Cell) {
        let (key, x, y) = TileKey::locate(cell);
        let mut incoming = Bitmap::EMPTY;
        *incoming.row_mut(y) = 1 << x;
        self.apply_to_tile(Edit::Flip, key, &incoming);
    }

    pub(super) fn apply_to_stored(&mut self, edit: Edit, block: &Block) {
        TileKey::cut(block, |key, incoming| {
            self.apply_to_tile(edit, key, incoming)
        });
    }

    pub(super) fn apply_to_tile(&mut self, edit: Edit, key: TileKey, incoming: &Bitmap) {
        self.schedule.awake += 1;
        for band in self.bands.iter_mut().filter(|band| band.holds(key.row)) {
            let tile = match band.find(key) {
                Some(tile) => tile,
                None if edit == Edit::Remove => continue,
                None => band.add(key, 6),
            };
            let cells = band.cells[tile].zip(incoming, |old, new| edit.apply(old, new));
            band.replace(tile, cells, self.tracks_sleep);
        }
    }
}
