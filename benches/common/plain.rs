//! The bitboard that a search program would otherwise bring along: 64 rows, and plain loops that
//! the compiler vectorises.

use std::ops::{BitAnd, BitOr};

/// Row `y + 32` has the cell `x` in bit `x + 32`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Plain([u64; 64]);

impl FromIterator<(i64, i64)> for Plain {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Plain {
        let mut rows = [0; 64];
        for (x, y) in cells {
            rows[(y + 32) as usize] |= 1 << (x + 32);
        }
        Plain(rows)
    }
}

impl Plain {
    #[inline(always)]
    pub fn translated(&self, (dx, dy): (i64, i64)) -> Plain {
        let (mut rows, down) = ([0; 64], dy as usize % 64);
        rows[down..].copy_from_slice(&self.0[..64 - down]);
        rows[..down].copy_from_slice(&self.0[64 - down..]);
        for row in &mut rows {
            *row = row.rotate_left(dx as u32);
        }
        Plain(rows)
    }

    /// Sums each row across, and then adds the three sums around each cell. One loop that does both
    /// was a tenth slower.
    #[inline(always)]
    pub fn step(&mut self) {
        let (mut low, mut high) = ([0; 66], [0; 66]);
        for (y, &row) in self.0.iter().enumerate() {
            (low[y + 1], high[y + 1]) = add(row.rotate_left(1), row, row.rotate_right(1));
        }
        (low[0], high[0], low[65], high[65]) = (low[64], high[64], low[1], high[1]);
        for (y, row) in self.0.iter_mut().enumerate() {
            let (one, carry) = add(low[y], low[y + 1], low[y + 2]);
            let (two, four) = add(high[y], high[y + 1], high[y + 2]);
            let (two, four) = (two ^ carry, four ^ two & carry);
            *row = one & two & !four | *row & !one & !two & four;
        }
    }
}

impl PartialEq for Plain {
    #[inline(always)]
    fn eq(&self, other: &Plain) -> bool {
        let rows = self.0.iter().zip(&other.0);
        rows.fold(0, |any, (own, other)| any | own ^ other) == 0
    }
}

#[inline(always)]
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

macro_rules! operator {
    ($Op:ident::$op:ident) => {
        impl $Op for Plain {
            type Output = Plain;

            #[inline(always)]
            fn $op(mut self, other: Plain) -> Plain {
                for (row, other) in self.0.iter_mut().zip(&other.0) {
                    *row = row.$op(other);
                }
                self
            }
        }
    };
}

operator!(BitAnd::bitand);
operator!(BitOr::bitor);
