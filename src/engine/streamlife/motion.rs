//! What the first period shows of how a branch of leaves moves.

use std::array::from_fn;

use super::heading::{Axis, Headings, PERIOD};
use super::history::{Histories, History, Outcome, VALID};
use super::lanes::Lanes;
use crate::cells::quadtree::{NodeId, Quadtree};
use crate::engine::kernel::{Bitmap, Kernel};

pub(super) struct Motion {
    history: History,
    /// For each heading, the cells at which the period did anything but move the whole.
    departures: [Bitmap; 4],
    /// For each heading, the cells that are too near a departure to be part of such a glider.
    doubts: [Bitmap; 4],
}

impl Motion {
    pub fn of(branch: NodeId, tree: &Quadtree, kernel: &Kernel) -> Motion {
        let family = tree.children(branch).map(|leaf| tree.cells_of(leaf));
        let mut motion = Motion {
            history: History::BLANK,
            departures: [Bitmap::EMPTY; 4],
            doubts: [Bitmap::EMPTY; 4],
        };
        kernel.run(Histories {
            grid: &family,
            side: 2,
            room: std::slice::from_mut(&mut motion.history),
            outcome: Outcome::Motion(&mut motion.departures, &mut motion.doubts),
        });
        motion
    }

    /// The ways in which the whole branch moves.
    pub fn headings(&self) -> Headings {
        Headings::from_flags(from_fn(|i| self.departures[i].is_empty()))
    }

    /// The headings of what look like gliders, or `None` if there is anything else.
    pub fn gliders(&self) -> Option<Headings> {
        let cells =
            self.history.generations[PERIOD].zip(&VALID[PERIOD], |cells, valid| cells & valid);
        let doubted = |cells: Bitmap, doubts| cells.zip(doubts, |cells, doubts| cells & doubts);
        let is_all_gliders = self.doubts.iter().fold(cells, doubted).is_empty();
        let headings = self
            .doubts
            .each_ref()
            .map(|doubts| doubted(cells, doubts) != cells);
        is_all_gliders.then(|| Headings::from_flags(headings))
    }

    /// The lanes of the first period's cells, counted from the centre.
    pub fn lanes(&self, axis: Axis) -> Lanes {
        let mut taken = 0_u64;
        for (cells, valid) in self.history.generations[..PERIOD].iter().zip(&VALID) {
            for y in 0..32 {
                let first = axis.lane(-16, y as i128 - 16) + 32;
                taken |= u64::from(cells.row(y) & valid.row(y)) << first;
            }
        }
        let lanes = (-32..32).filter(|lane| taken >> (lane + 32) & 1 != 0);
        Lanes::covering(lanes.map(|lane| (lane, lane)).collect())
    }
}
