//! Life on a fixed array, with no bookkeeping at all: the fastest that a dense soup can be stepped.

use std::array::from_fn;

use sparse_life::Board;

/// Eight rows of 64 cells, which the compiler keeps in vector registers.
type Rows = [u64; 8];

/// The torus `:T64,512`. Row `y` is `self.0[y % 64][y / 64]`, so the rows above and below one group
/// of rows are the previous and the next group.
#[derive(Clone, PartialEq, Eq)]
#[repr(align(64))]
pub struct DenseTorus([Rows; 64]);

impl DenseTorus {
    pub fn of(board: &Board) -> DenseTorus {
        let mut groups = [[0; 8]; 64];
        for (x, y) in board.iter() {
            let y = (y + 256) as usize;
            groups[y % 64][y / 64] |= 1 << (x + 32);
        }
        DenseTorus(groups)
    }

    /// Advances with the widest vectors that the processor has.
    pub fn advance(&mut self, generations: u64) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512f") {
            #[target_feature(enable = "avx512f")]
            fn with_avx512(torus: &mut DenseTorus, generations: u64) {
                torus.run(generations);
            }
            #[expect(unsafe_code, reason = "fearless_simd has no AVX-512 for Skylake")]
            // SAFETY: the processor has this feature.
            return unsafe { with_avx512(self, generations) };
        }
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => self.run(generations));
    }

    #[inline(always)]
    fn run(&mut self, generations: u64) {
        for _ in 0..generations {
            let (first, last) = (self.0[0], self.0[63]);
            let after_last = sum_across(from_fn(|lane| first[(lane + 1) % 8]));
            let mut above = sum_across(from_fn(|lane| last[(lane + 7) % 8]));
            let mut level = sum_across(first);
            for group in 0..63 {
                let below = sum_across(self.0[group + 1]);
                self.0[group] = next_state(self.0[group], above, level, below);
                (above, level) = (level, below);
            }
            self.0[63] = next_state(last, above, level, after_last);
        }
    }
}

/// The low and the high bits of the sum of each cell and the two beside it.
#[inline(always)]
fn sum_across(rows: Rows) -> [Rows; 2] {
    let mut sums = [[0; 8]; 2];
    for (lane, row) in rows.into_iter().enumerate() {
        (sums[0][lane], sums[1][lane]) = add(row.rotate_left(1), row, row.rotate_right(1));
    }
    sums
}

/// A cell lives if the three sums add up to 3, or to 4 and it is alive.
#[inline(always)]
fn next_state(mut rows: Rows, above: [Rows; 2], level: [Rows; 2], below: [Rows; 2]) -> Rows {
    for (lane, row) in rows.iter_mut().enumerate() {
        let (one, carry) = add(above[0][lane], level[0][lane], below[0][lane]);
        let (two, four) = add(above[1][lane], level[1][lane], below[1][lane]);
        let (two, four) = (two ^ carry, four ^ two & carry);
        *row = one & two & !four | *row & !one & !two & four;
    }
    rows
}

#[inline(always)]
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}
