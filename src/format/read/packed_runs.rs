//! The live cells of a file, stored more compactly than their text.
//!
//! A few bytes of RLE can describe millions of cells. Parsers therefore store the cells in this
//! form, and the pattern is built from it only once the whole file has proved valid and within the limits.
//!
//! Each segment starts with its x and y offsets from the previous segment, as zigzag varints. The
//! offsets use wrapping arithmetic, so any two cells have one. The rest depends on the kind:
//!
//! - Bits: a byte count from 1 to 8, and that many bytes of bits, little-endian.
//! - Run: a zero byte, and the run's length minus one as a varint.

use std::slice::Iter;

use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::cells::block::Edit;
use crate::cells::{CellSink, CellSource, Gatherer};
use crate::rule::Topology;
use crate::{Cell, Rect, Result};

/// Some live cells of one row.
#[derive(Clone, Copy)]
pub enum RowSegment {
    /// The leftmost live cell `(x, y)`, and a mask whose bit n is the cell `(x + n, y)`.
    Bits(Cell, u64),
    Run(Run),
}

impl RowSegment {
    /// The range from the segment's first live cell to its last.
    pub fn span(self) -> Run {
        match self {
            RowSegment::Bits((first, y), bits) => Run {
                y,
                first,
                last: first + i64::from(bits.ilog2()),
            },
            RowSegment::Run(run) => run,
        }
    }

    /// The cells that lie in `rect`.
    fn clipped(self, rect: Rect) -> Option<RowSegment> {
        let Run { y, first, last } = self.span();
        let kept = Rect::new((first, y), (last, y)).intersection(rect)?;
        let (left, right) = (kept.min().0, kept.max().0);
        let RowSegment::Bits(_, bits) = self else {
            let (first, last) = (left, right);
            return Some(RowSegment::Run(Run { y, first, last }));
        };
        let bits = bits >> (left - first) & u64::MAX >> (63 - (right - left));
        let dead = (bits != 0).then(|| bits.trailing_zeros())?;
        Some(RowSegment::Bits((left + i64::from(dead), y), bits >> dead))
    }
}

#[derive(Default)]
pub struct PackedRuns {
    bytes: Vec<u8>,
    /// The cell that the first segment's offset is relative to.
    origin: Cell,
    /// The first cell of the last segment pushed.
    latest: Cell,
    count: u128,
    bounds: Option<Rect>,
}

impl PackedRuns {
    /// The number of cells, counting twice any that was pushed twice.
    pub fn count(&self) -> u128 {
        self.count
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    pub fn memory(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub fn push(&mut self, segment: RowSegment) {
        let Run { y, first, last } = segment.span();
        self.push_varint(zigzag(first.wrapping_sub(self.latest.0)));
        self.push_varint(zigzag(y.wrapping_sub(self.latest.1)));
        self.latest = (first, y);
        if let RowSegment::Bits(_, bits) = segment {
            let length = bits.ilog2() as usize / 8 + 1;
            self.bytes.push(length as u8);
            self.bytes.extend_from_slice(&bits.to_le_bytes());
            self.bytes.truncate(self.bytes.len() - 8 + length);
            self.count += u128::from(bits.count_ones());
        } else {
            self.push_varint(0);
            self.push_varint(last.abs_diff(first));
            self.count += u128::from(last.abs_diff(first)) + 1;
        }
        let span = Rect::new((first, y), (last, y));
        self.bounds = Some(self.bounds.map_or(span, |bounds| bounds.union(span)));
    }

    fn push_varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    /// Moves every cell, in constant time. The shift is taken modulo 2^64, and the caller must ensure
    /// that the cells stay on the plane.
    pub fn translate(&mut self, (dx, dy): (i64, i64)) {
        let moved = |(x, y): Cell| (x.wrapping_add(dx), y.wrapping_add(dy));
        (self.origin, self.latest) = (moved(self.origin), moved(self.latest));
        self.bounds = (self.bounds).map(|rect| Rect::new(moved(rect.min()), moved(rect.max())));
    }

    /// The cells inside `rect`, packed afresh.
    pub fn cropped(&self, rect: Rect, budget: &mut Budget) -> Result<PackedRuns, Halt> {
        let mut cropped = PackedRuns::default();
        for (index, segment) in self.segments().enumerate() {
            if let Some(segment) = segment.clipped(rect) {
                cropped.push(segment);
            }
            budget.check_memory(self.memory() + cropped.memory())?;
            budget.poll_at(index)?;
        }
        Ok(cropped)
    }

    /// Fails if a cell lies outside the grid of `topology`.
    pub fn check_grid(&self, topology: Topology) -> Result<()> {
        self.segments().try_for_each(|segment| {
            let Run { y, first, last } = segment.span();
            topology.check_cells([(first, y), (last, y)])
        })
    }

    pub fn for_each_cell(&self, visit: &mut dyn FnMut(Cell)) {
        for segment in self.segments() {
            let Run { y, first, last } = segment.span();
            for x in first..=last {
                if !matches!(segment, RowSegment::Bits(_, bits) if bits >> (x - first) & 1 == 0) {
                    visit((x, y));
                }
            }
        }
    }

    /// The segments, in the order that they were pushed.
    pub fn segments(&self) -> impl Iterator<Item = RowSegment> + '_ {
        let mut bytes = self.bytes.iter();
        let (mut first, mut y) = self.origin;
        std::iter::from_fn(move || {
            first = first.wrapping_add(unzigzag(varint(&mut bytes)?));
            y = y.wrapping_add(unzigzag(varint(&mut bytes)?));
            Some(match *bytes.next()? {
                0 => RowSegment::Run(Run {
                    y,
                    first,
                    last: first.wrapping_add_unsigned(varint(&mut bytes)?),
                }),
                length => RowSegment::Bits((first, y), little_endian(&mut bytes, length.into())),
            })
        })
    }
}

impl CellSource for PackedRuns {
    fn send_to(
        &self,
        sink: &mut dyn CellSink,
        edit: Edit,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let mut gatherer = Gatherer::new(sink, edit, budget);
        self.segments().try_for_each(|segment| match segment {
            RowSegment::Bits(left, bits) => gatherer.add_bits(left, bits),
            RowSegment::Run(run) => gatherer.add_run(run),
        })?;
        gatherer.finish()
    }
}

/// Consumes an integer of 1 to 8 bytes. Where possible it loads 8 bytes and masks them, because a loop
/// of varying length causes branch mispredictions.
fn little_endian(bytes: &mut Iter<u8>, length: usize) -> u64 {
    let rest = bytes.as_slice();
    *bytes = rest[length..].iter();
    let word = match rest.first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => (rest.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    word & u64::MAX >> (64 - 8 * length)
}

fn varint(bytes: &mut Iter<u8>) -> Option<u64> {
    let mut number = 0;
    for (index, &byte) in bytes.enumerate() {
        number |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// Maps 0, -1, 1, -2, … to 0, 1, 2, 3, …, so that a small negative number has a short varint.
fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}
