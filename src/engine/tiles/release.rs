//! Taking the gliders that have [escaped](super::escaped) out of the tiles, and putting them back.

use std::collections::BinaryHeap;

use super::escaped::{CLEAR_RADIUS, EscapedGlider, HEADINGS, Heading, SAFE_LEAD};
use super::layout::TileKey;
use super::state::Tiles;
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::engine::kernel::Bitmap;
use crate::{Cell, Rect};

/// A best-first search for the live cell with the greatest lead. It can be asked again after cells
/// are removed.
struct Front {
    heading: Heading,
    /// The tiles whose cells have not been examined, as their lead in half tiles and their row.
    unopened: BinaryHeap<(i64, i64)>,
    /// The examined tiles, each with the lead that its front cell had then.
    opened: BinaryHeap<(i128, TileKey)>,
}

impl Front {
    fn new(keys: &[TileKey], heading: Heading) -> Front {
        let by_lead = |&key: &TileKey| (lead_of_tile(key, heading), key.row);
        Front {
            heading,
            unopened: keys.iter().map(by_lead).collect(),
            opened: BinaryHeap::new(),
        }
    }

    fn cell(&mut self, tiles: &Tiles) -> Option<Cell> {
        let heading = self.heading;
        loop {
            let unopened = self.unopened.peek().map(|&(lead, row)| {
                let column = (lead - 2 * heading.1 as i64 * row) * heading.0 as i64;
                let key = TileKey { row, column };
                (heading.leads(key.corner(), (32, 32)).1, key)
            });
            let (bound, key) = if unopened.as_ref() > self.opened.peek() {
                self.unopened.pop().and(unopened)?
            } else {
                self.opened.pop()?
            };
            let cells = tiles.stored(key).filter(|cells| !cells.is_empty());
            let outermost = |cells| key.block(cells).outermost(heading.0 > 0, heading.1 > 0);
            if let Some(cell) = cells.and_then(outermost) {
                self.opened.push((heading.lead(cell), key));
                if heading.lead(cell) == bound {
                    return Some(cell);
                }
            }
        }
    }
}

/// How far ahead a tile is, in units of half a tile's side.
fn lead_of_tile(key: TileKey, heading: Heading) -> i64 {
    heading.0 as i64 * key.column + 2 * heading.1 as i64 * key.row
}

impl Tiles {
    /// Takes the gliders that have escaped out of the tiles. [`Tiles::recall_gliders`] must have
    /// run since the last edit.
    #[inline(never)]
    pub(super) fn release_gliders(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let mut keys = Vec::with_capacity(self.len());
        // For each heading, the lead of the front tile, and whether that tile is awake.
        let mut fronts = [(i64::MIN, false); 4];
        for (band, tile) in self.own_tiles() {
            if band.cells[tile].is_empty() {
                continue;
            }
            let (key, is_awake) = (band.keys[tile], band.awake[tile] != 0);
            keys.push(key);
            for (front, &heading) in fronts.iter_mut().zip(&HEADINGS) {
                *front = (lead_of_tile(key, heading), is_awake).max(*front);
            }
        }
        for (fleet, &heading) in HEADINGS.iter().enumerate() {
            budget.poll()?;
            // A tile with a glider is always awake, so skip this heading if its front tile is
            // asleep. An escaping glider will soon overtake that tile, and a later search will find
            // it.
            if !fronts[fleet].1 {
                continue;
            }
            let mut abreast = Vec::new();
            let outcome =
                self.release_fleet(fleet, Front::new(&keys, heading), &mut abreast, budget);
            for glider in &abreast {
                self.apply_to_stored(Edit::Add, &glider.block(heading, self.escaped.clock));
            }
            outcome?;
        }
        self.schedule.record_search(self.len());
        Ok(())
    }

    /// Takes gliders off the front of the pattern, and collects them in `abreast`. They escape
    /// together once the next cell is far enough behind them. Those still in `abreast` at the end
    /// must be put back.
    fn release_fleet(
        &mut self,
        fleet: usize,
        mut front: Front,
        abreast: &mut Vec<EscapedGlider>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (heading, mut rear) = (front.heading, i128::MAX);
        for taken in 0.. {
            budget.poll_at(taken)?;
            let next = front.cell(self);
            if next.is_none_or(|cell| heading.lead(cell) + SAFE_LEAD <= rear) {
                self.escaped.add_to_rear(fleet, abreast);
                rear = i128::MAX;
            }
            let Some((glider, cells)) = next.and_then(|cell| self.glider_at(cell, heading)) else {
                break;
            };
            for &cell in &cells {
                self.flip_stored(cell);
            }
            let block = glider.block(heading, self.escaped.clock);
            rear = rear.min(heading.leads((block.left, block.top), (3, 3)).0);
            abreast.push(glider);
        }
        Ok(())
    }

    /// Puts back the escaped gliders that the changes since the last advance might reach.
    pub(super) fn recall_gliders(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let mut recalled = 0;
        while let Some(glider) = self.escaped.take_glider_in_reach() {
            self.apply_to_stored(Edit::Add, &glider);
            budget.check_memory(self.memory())?;
            budget.poll_at(recalled)?;
            recalled += 1;
        }
        Ok(())
    }

    /// The glider that `(x, y)` is part of, if it has this heading and nothing else is near.
    fn glider_at(&self, (x, y): Cell, heading: Heading) -> Option<(EscapedGlider, [Cell; 5])> {
        // Most front cells belong to still lifes, and a glider's tile is awake.
        let (band, tile) = self.find(TileKey::locate((x, y)).0)?;
        if band.awake[tile] == 0 {
            return None;
        }
        let corner = |by: i64| x.checked_add(by).zip(y.checked_add(by));
        let around = Rect::new(corner(-CLEAR_RADIUS)?, corner(CLEAR_RADIUS)?);
        let (mut cells, mut count) = ([(0, 0); 5], 0);
        for key in TileKey::covering(around) {
            let Some(&(mut near)) = self.stored(key) else {
                continue;
            };
            near.crop(key.overlap(around));
            for cell in key.block(&near).cells() {
                *cells.get_mut(count)? = cell;
                count += 1;
            }
        }
        let cells = (count == cells.len()).then_some(cells)?;
        let glider = EscapedGlider::recognise(&cells, heading, self.escaped.clock)?;
        Some((glider, cells))
    }

    fn stored(&self, key: TileKey) -> Option<&Bitmap> {
        self.find(key).map(|(band, tile)| &band.cells[tile])
    }
}
