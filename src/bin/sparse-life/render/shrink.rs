//! Making a picture smaller by any ratio, a row at a time. The library zooms out only by powers of
//! two, which may leave a fitted pattern half as large as it could be.

use sparse_life::HistoryState::{self, Envelope, MarkedAlive, MarkedDead, Start};

use crate::shared::colour::{MIN_LIVE_SHADE, history_state};

/// The difference between the brightest and the faintest shade of a live cell.
const SHADE_RANGE: f32 = (u8::MAX - MIN_LIVE_SHADE) as f32;

/// Gives each output pixel the mean density of the input pixels under it, so no live cell is lost.
pub struct Shrinker {
    columns: Vec<Overlap>,
    heights: (u32, u32),
    rows_seen: u32,
    /// The current output row and the next. Each has an extra element, so that
    /// `first + 1` is always a valid index.
    sums: [Vec<PixelSum>; 2],
    shades: Vec<u8>,
}

impl Shrinker {
    /// `from` must be at least as large as `to` in both directions.
    pub fn new(from: (u32, u32), to: (u32, u32)) -> Shrinker {
        Shrinker {
            columns: (0..from.0)
                .map(|x| Overlap::new(x, (from.0, to.0)))
                .collect(),
            heights: (from.1, to.1),
            rows_seen: 0,
            sums: [(); 2].map(|()| vec![PixelSum::default(); to.0 as usize + 1]),
            shades: vec![0; to.0 as usize],
        }
    }

    /// Adds the next input row, and returns an output row if one is now complete.
    pub fn push(&mut self, row: &[u8]) -> Option<&[u8]> {
        let down = Overlap::new(self.rows_seen, self.heights);
        self.rows_seen += 1;
        for (&shade, across) in row
            .iter()
            .zip(&self.columns)
            .filter(|(shade, _)| **shade != 0)
        {
            let pixel = PixelSum::of(shade);
            for (sums, height) in self.sums.iter_mut().zip(down.shares) {
                sums[across.first].add(pixel, height, across.shares[0]);
                sums[across.first + 1].add(pixel, height, across.shares[1]);
            }
        }
        if Overlap::new(self.rows_seen, self.heights).first == down.first {
            return None;
        }
        for (shade, sum) in self.shades.iter_mut().zip(&self.sums[0]) {
            *shade = sum.shade();
        }
        self.sums[0].fill(PixelSum::default());
        self.sums.swap(0, 1);
        Some(&self.shades)
    }
}

/// What lies under a pixel.
#[derive(Clone, Copy, Default)]
struct PixelSum {
    /// The density of the live cells that are not marked.
    density: f32,
    /// A bit for each [`HistoryState`] that has a shade of its own, by its number.
    states: u8,
}

impl PixelSum {
    /// `shade` must not be 0.
    fn of(shade: u8) -> PixelSum {
        // A shade is the square root of a density. Adding 0.5 keeps the faintest one above zero.
        let root = (f32::from(shade.saturating_sub(MIN_LIVE_SHADE)) + 0.5) / SHADE_RANGE;
        let (density, states) = match history_state(shade) {
            Some(state) => (0.0, 1 << state as u8),
            None => (root.powi(2), 0),
        };
        PixelSum { density, states }
    }

    /// Adds an input pixel that covers these fractions of the height and the width.
    fn add(&mut self, pixel: PixelSum, height: f32, width: f32) {
        if height * width > 0.0 {
            self.density += pixel.density * height * width;
            self.states |= pixel.states;
        }
    }

    /// As in the library, a pixel is alive, marked or in the envelope if any of its cells is.
    fn shade(self) -> u8 {
        let has = |state: HistoryState| self.states >> state as u8 & 1 == 1;
        let is_alive = self.density > 0.0 || has(MarkedAlive);
        match (is_alive, has(MarkedAlive) || has(MarkedDead)) {
            _ if has(Start) => Start as u8,
            (true, true) => MarkedAlive as u8,
            (false, true) => MarkedDead as u8,
            (true, false) => {
                MIN_LIVE_SHADE.saturating_add((self.density.sqrt() * SHADE_RANGE) as u8)
            }
            (false, false) if has(Envelope) => Envelope as u8,
            (false, false) => 0,
        }
    }
}

/// Along one axis, the two output pixels that an input pixel may overlap, and the fraction of each
/// that it covers.
struct Overlap {
    first: usize,
    shares: [f32; 2],
}

impl Overlap {
    fn new(pixel: u32, (from, to): (u32, u32)) -> Overlap {
        // In these units an input pixel is `to` long, and an output pixel is `from` long.
        let (from, to) = (u64::from(from), u64::from(to));
        let start = u64::from(pixel) * to;
        let in_first = to.min(from - start % from);
        Overlap {
            first: (start / from) as usize,
            shares: [in_first, to - in_first].map(|length| length as f32 / from as f32),
        }
    }
}
