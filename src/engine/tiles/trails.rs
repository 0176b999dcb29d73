//! The cells that [escaped](super::escaped) gliders flip, which are drawn by arithmetic.
//!
//! In the mirrored coordinates of its heading, a glider flies along a *lane*, the `x - y` of its
//! box. Its *distance* along the lane rises by one in each generation, and is four times the `x` of
//! its box in the first phase. The cells that it flips depend only on the lane and the distance. So
//! a glider is followed only until it reaches the trail of the one ahead, and a gun's whole stream
//! costs as much as its first glider.

use super::escaped::{Escaped, HEADINGS, Heading};
use crate::FxHashMap;
use crate::Transform;
use crate::board::PHASES;
use crate::cells::block::Block;
use crate::rule::Isometry;

/// The longest trail that fits a block, in generations. It covers 31×31 cells.
pub(super) const GENERATIONS_PER_BLOCK: u64 = 4 * 28;

/// For each phase of a glider, the cells that its next generation flips, in rows of a 4×4 box.
const FLIPS: [[u32; 4]; 4] = {
    let (mut flips, mut age) = ([[0; 4]; 4], 0);
    while age <= 4 {
        let ((dx, dy), shape) = PHASES[age % 4];
        let (dx, dy) = (dx as usize + age / 4, dy as usize + age / 4);
        let mut y = 0;
        while y < 3 {
            // A cell flips if it is alive either before the step or after it, but not both.
            if age < 4 {
                flips[age][dy + y] ^= shape[y] << dx;
            }
            if age > 0 {
                flips[age - 1][dy + y] ^= shape[y] << dx;
            }
            y += 1;
        }
        age += 1;
    }
    flips
};

/// A glider that is on a stretch of its lane where no other has been.
#[derive(Clone, Debug)]
struct Pioneer {
    heading: Heading,
    lane: i128,
    /// Its distance at the clock's zero.
    offset: i128,
    /// The distance at which another glider's trail starts.
    end: i128,
}

/// The escaped gliders whose trails are still to be drawn. An edit invalidates this.
#[derive(Clone, Debug, Default)]
pub(super) struct Trails {
    /// How many gliders of each fleet have been seen. Between edits, fleets grow only at the rear.
    seen: [usize; 4],
    /// For each fleet and lane, the distance at which the rearmost trail starts.
    rears: FxHashMap<(usize, i128), i128>,
    pioneers: Vec<Pioneer>,
}

impl Trails {
    /// The number of trails that are growing.
    pub fn len(&self) -> usize {
        self.pioneers.len()
    }

    /// An upper bound, since a vector or a table may be half empty.
    pub fn memory(&self) -> usize {
        2 * (size_of_val(&self.pioneers[..]) + self.rears.len() * 3 * size_of::<i128>())
    }

    /// Starts to follow the gliders that have escaped since the last call.
    pub fn follow_new_gliders(&mut self, escaped: &Escaped) {
        for (fleet, &heading) in HEADINGS.iter().enumerate() {
            let gliders = escaped.fleet(fleet);
            for glider in &gliders[self.seen[fleet]..] {
                let (lane, offset) = glider.lane_and_offset();
                let rear = self.rears.entry((fleet, lane)).or_insert(i128::MAX);
                if offset + escaped.clock < *rear {
                    let end = std::mem::replace(rear, offset + escaped.clock);
                    self.pioneers.push(Pioneer {
                        heading,
                        lane,
                        offset,
                        end,
                    });
                }
            }
            self.seen[fleet] = gliders.len();
        }
    }

    /// Gives `take` the cells that the gliders flip between two times of the clock.
    pub fn draw(&mut self, from: i128, to: i128, take: &mut dyn FnMut(&Block)) {
        self.pioneers.retain(|pioneer| {
            let (mut distance, last) = (pioneer.offset + from, pioneer.offset + to);
            while distance < last.min(pioneer.end) {
                let block_end = (distance & !3) + i128::from(GENERATIONS_PER_BLOCK);
                let stop = block_end.min(last).min(pioneer.end);
                take(&pioneer.trail(distance, (stop - distance) as usize));
                distance = stop;
            }
            last < pioneer.end
        });
    }
}

impl Pioneer {
    /// The cells that flip in the `generations` from `distance` on, which must fit a block.
    fn trail(&self, distance: i128, generations: usize) -> Block {
        let (first, mut rows) = ((distance & 3) as usize, [0; 32]);
        for (phase, flips) in FLIPS.iter().enumerate() {
            // The periods in which the glider leaves this phase.
            for period in usize::from(phase < first)..(first + generations + 3 - phase) / 4 {
                for (row, flips) in rows[period..period + 4].iter_mut().zip(flips) {
                    *row |= flips << period;
                }
            }
        }
        let (left, top) = (distance >> 2, (distance >> 2) - self.lane);
        let transform = match self.heading {
            Heading(1, 1) => Transform::Identity,
            Heading(_, 1) => Transform::FlipX,
            Heading(1, _) => Transform::FlipY,
            Heading(..) => Transform::Rotate180,
        };
        let shift = (0, 0);
        Block { left, top, rows }.moved(Isometry { transform, shift })
    }
}
