//! The runs of a file, packed to about a byte each.
//!
//! A few bytes of RLE can describe millions of cells. Readers only log the runs, and nothing is
//! built until the whole file has proved to be valid and within the limits.
//!
//! Each run is logged relative to the end of the one before. A short run soon after on the same
//! row is one byte, `gap << 4 | (length - 1)`. Any other is a zero byte and three varints. The
//! differences wrap, and adding them up again wraps back.

use crate::geometry::Run;
use crate::{Cell, Limits, Result};

pub(super) struct RunLog {
    bytes: Vec<u8>,
    start: Cell,
    end: Cell,
    cells: u128,
    limits: Limits,
}

impl RunLog {
    pub fn new(limits: Limits) -> RunLog {
        RunLog {
            bytes: Vec::new(),
            start: (0, 0),
            end: (0, 0),
            cells: 0,
            limits,
        }
    }

    /// The number of cells, counting twice any that was logged twice.
    pub fn cells(&self) -> u128 {
        self.cells
    }

    /// Fails once there are more cells than the limit.
    #[inline]
    pub fn push(&mut self, run: Run) -> Result<()> {
        let extra = run.last.abs_diff(run.first);
        self.cells += u128::from(extra) + 1;
        if self.cells > u128::from(self.limits.live_cells()) {
            return self.limits.check_live_cells(self.cells);
        }
        let gap = run.first.wrapping_sub(self.end.0);
        let drop = run.y.wrapping_sub(self.end.1);
        self.end = (run.last, run.y);
        if drop == 0 && (1..16).contains(&gap) && extra < 16 {
            self.bytes.push((gap as u8) << 4 | extra as u8);
        } else {
            self.push_long([drop, gap, extra as i64]);
        }
        Ok(())
    }

    fn push_long(&mut self, numbers: [i64; 3]) {
        self.bytes.push(0);
        for number in numbers {
            let mut zigzag = (number << 1 ^ number >> 63) as u64;
            while zigzag >= 0x80 {
                self.bytes.push(zigzag as u8 | 0x80);
                zigzag >>= 7;
            }
            self.bytes.push(zigzag as u8);
        }
    }

    /// Moves the runs so that (0, 0) lands on `origin`. They must all stay on the plane.
    pub fn place_at(&mut self, origin: Cell) {
        self.start = origin;
    }

    /// The runs, in the order that they were logged.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        let mut bytes = self.bytes.iter().copied();
        let (mut last, mut y) = self.start;
        std::iter::from_fn(move || {
            let [drop, gap, extra] = match bytes.next()? {
                0 => std::array::from_fn(|_| varint(&mut bytes)),
                short => [0, i64::from(short >> 4), i64::from(short & 15)],
            };
            let first = last.wrapping_add(gap);
            (last, y) = (first.wrapping_add(extra), y.wrapping_add(drop));
            Some(Run { y, first, last })
        })
    }
}

fn varint(bytes: &mut impl Iterator<Item = u8>) -> i64 {
    let mut zigzag = 0;
    for (index, byte) in bytes.enumerate() {
        zigzag |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            break;
        }
    }
    (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
}
