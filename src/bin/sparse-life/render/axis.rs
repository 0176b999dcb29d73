//! The scale along one side of a plot.

use crate::shared::count::grouped;

/// Values from `low` to `high`, laid between two pixels.
pub struct Axis {
    low: u128,
    high: u128,
    pixels: (i32, i32),
    /// Between ticks: 1, 2 or 5 times a power of ten.
    step: u128,
}

impl Axis {
    /// An axis whose ticks are at least `spacing` pixels apart.
    pub fn new(low: u128, high: u128, pixels: (i32, i32), spacing: u32) -> Axis {
        let high = high.max(low + 1);
        let intervals = (pixels.0.abs_diff(pixels.1) / spacing).max(1);
        let least = (high - low).div_ceil(intervals.into());
        let power = 10_u128.pow(least.ilog10());
        let steps = [1, 2, 5, 10].map(|digit| power.saturating_mul(digit));
        let step = steps
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(least);
        Axis {
            low,
            high,
            pixels,
            step,
        }
    }

    /// Makes the axis end on a tick.
    pub fn rounded_up(self) -> Axis {
        let high = self.high.div_ceil(self.step).saturating_mul(self.step);
        Axis { high, ..self }
    }

    pub fn position(&self, value: u128) -> i32 {
        let share = (value - self.low) as f64 / (self.high - self.low) as f64;
        self.pixels.0 + (share * f64::from(self.pixels.1 - self.pixels.0)).round() as i32
    }

    /// The position and label of each tick.
    pub fn ticks(&self) -> impl Iterator<Item = (i32, String)> {
        (self.low.div_ceil(self.step)..=self.high / self.step).map(|index| {
            let value = index * self.step;
            let label = match self.high {
                10_000_000.. if value > 0 => format!("{value:e}"),
                _ => grouped(value),
            };
            (self.position(value), label)
        })
    }
}
