//! Making a picture smaller by any ratio, a row at a time. The library zooms out only by powers of
//! two, which may leave a fitted pattern half as large as it could be.

use crate::shared::shade::FAINTEST;

/// From the faintest shade to the brightest.
const RANGE: f32 = (u8::MAX - FAINTEST) as f32;

/// Gives each new pixel the mean density of the old ones under it, so no live cell is lost.
pub struct Shrinker {
    columns: Vec<Overlap>,
    heights: (u32, u32),
    rows_seen: u32,
    /// The densities of the new row in hand and of the next, each with one spare at the end.
    sums: [Vec<f32>; 2],
    shades: Vec<u8>,
}

impl Shrinker {
    /// Between two sizes, of which the first is no smaller in either direction.
    pub fn new(from: (u32, u32), to: (u32, u32)) -> Shrinker {
        Shrinker {
            columns: (0..from.0)
                .map(|x| Overlap::new(x, (from.0, to.0)))
                .collect(),
            heights: (from.1, to.1),
            rows_seen: 0,
            sums: [(); 2].map(|()| vec![0.0; to.0 as usize + 1]),
            shades: vec![0; to.0 as usize],
        }
    }

    /// Takes the next old row, and gives a new one if this completes it.
    pub fn push(&mut self, row: &[u8]) -> Option<&[u8]> {
        let down = Overlap::new(self.rows_seen, self.heights);
        self.rows_seen += 1;
        for (&shade, across) in row
            .iter()
            .zip(&self.columns)
            .filter(|(shade, _)| **shade != 0)
        {
            // The half keeps the faintest shade above nothing.
            let density = ((f32::from(shade.saturating_sub(FAINTEST)) + 0.5) / RANGE).powi(2);
            for (sums, height) in self.sums.iter_mut().zip(down.shares) {
                sums[across.first] += density * height * across.shares[0];
                sums[across.first + 1] += density * height * across.shares[1];
            }
        }
        if Overlap::new(self.rows_seen, self.heights).first == down.first {
            return None;
        }
        for (shade, &density) in self.shades.iter_mut().zip(&self.sums[0]) {
            *shade = match density > 0.0 {
                true => FAINTEST.saturating_add((density.sqrt() * RANGE) as u8),
                false => 0,
            };
        }
        self.sums[0].fill(0.0);
        self.sums.swap(0, 1);
        Some(&self.shades)
    }
}

/// Along one axis, the two new pixels that an old one may lie in, and how much of each it covers.
struct Overlap {
    first: usize,
    shares: [f32; 2],
}

impl Overlap {
    fn new(pixel: u32, (from, to): (u32, u32)) -> Overlap {
        // In these units an old pixel is `to` long, and a new one `from`.
        let (from, to) = (u64::from(from), u64::from(to));
        let start = u64::from(pixel) * to;
        let in_first = to.min(from - start % from);
        Overlap {
            first: (start / from) as usize,
            shares: [in_first, to - in_first].map(|length| length as f32 / from as f32),
        }
    }
}
