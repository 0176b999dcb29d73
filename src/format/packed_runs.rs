//! The live cells of a file, packed into less room than their text took.
//!
//! A few bytes of RLE can describe millions of cells. Readers only pack them, and they are sent on
//! as a [`CellSource`] once the whole file has proved to be valid and within the limits.
//!
//! Each piece is stored as the varints of its offset from the piece before, and then the number of bytes
//! of its bits and those bytes, or else 0 and the varint of its run's length.
//! The offsets wrap, and adding them up again wraps back.

use std::slice::Iter;

use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::cells::block::Edit;
use crate::cells::{CellSink, CellSource, Gatherer};
use crate::{Cell, Rect};

/// Some live cells of one row.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    /// Bit n is the cell n to the right of this one, and bit 0 is set.
    Bits(Cell, u64),
    Run(Run),
}

impl Piece {
    /// From the first live cell to the last.
    pub fn span(self) -> Run {
        match self {
            Piece::Bits((first, y), bits) => Run {
                y,
                first,
                last: first + i64::from(bits.ilog2()),
            },
            Piece::Run(run) => run,
        }
    }

    /// The cells that lie in `rect`.
    fn clipped(self, rect: Rect) -> Option<Piece> {
        let Run { y, first, last } = self.span();
        let kept = Rect::new((first, y), (last, y)).intersection(rect)?;
        let (left, right) = (kept.min().0, kept.max().0);
        let Piece::Bits(_, bits) = self else {
            let (first, last) = (left, right);
            return Some(Piece::Run(Run { y, first, last }));
        };
        let bits = bits >> (left - first) & u64::MAX >> (63 - (right - left));
        let dead = (bits != 0).then(|| bits.trailing_zeros())?;
        Some(Piece::Bits((left + i64::from(dead), y), bits >> dead))
    }
}

#[derive(Default)]
pub(super) struct PackedRuns {
    bytes: Vec<u8>,
    /// Where the first piece's offset counts from.
    origin: Cell,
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
    pub fn push(&mut self, piece: Piece) {
        let Run { y, first, last } = piece.span();
        self.push_varint(zigzag(first.wrapping_sub(self.latest.0)));
        self.push_varint(zigzag(y.wrapping_sub(self.latest.1)));
        self.latest = (first, y);
        if let Piece::Bits(_, bits) = piece {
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

    /// Moves every cell, by a shift that wraps as the offsets do. They must all stay on the plane.
    pub fn translate(&mut self, (dx, dy): (i64, i64)) {
        let moved = |(x, y): Cell| (x.wrapping_add(dx), y.wrapping_add(dy));
        (self.origin, self.latest) = (moved(self.origin), moved(self.latest));
        self.bounds = (self.bounds).map(|rect| Rect::new(moved(rect.min()), moved(rect.max())));
    }

    /// The cells inside `rect`, packed afresh.
    pub fn cropped(&self, rect: Rect, budget: &mut Budget) -> Result<PackedRuns, Halt> {
        let mut cropped = PackedRuns::default();
        for (index, piece) in self.pieces().enumerate() {
            if let Some(piece) = piece.clipped(rect) {
                cropped.push(piece);
            }
            budget.check_memory(self.memory() + cropped.memory())?;
            budget.poll_at(index)?;
        }
        Ok(cropped)
    }

    /// The pieces, in the order that they were pushed.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> + '_ {
        let mut bytes = self.bytes.iter();
        let (mut first, mut y) = self.origin;
        std::iter::from_fn(move || {
            first = first.wrapping_add(unzigzag(varint(&mut bytes)?));
            y = y.wrapping_add(unzigzag(varint(&mut bytes)?));
            Some(match *bytes.next()? {
                0 => Piece::Run(Run {
                    y,
                    first,
                    last: first.wrapping_add_unsigned(varint(&mut bytes)?),
                }),
                length => Piece::Bits((first, y), little_endian(&mut bytes, length.into())),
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
        self.pieces().try_for_each(|piece| match piece {
            Piece::Bits(left, bits) => gatherer.add_bits(left, bits),
            Piece::Run(run) => gatherer.add_run(run),
        })?;
        gatherer.finish()
    }
}

/// Takes a number of 1 to 8 bytes. A whole word is read if it can be, since a loop would be mispredicted.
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

/// Makes a small negative number a small varint too.
fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}
