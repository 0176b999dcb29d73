//! How fast the pattern runs.

use std::fmt;
use std::time::Duration;

use crate::shared::count::grouped;

/// The logarithm of the generations a second.
#[derive(Clone, Copy)]
pub struct Speed(u32);

impl Speed {
    const FASTEST: u32 = 62;
    /// Above 32 generations a second, frames grow longer and no more frequent.
    const SMOOTH: u32 = 5;

    pub fn at_least(generations_a_second: u64) -> Speed {
        let capped = generations_a_second.min(1 << Speed::FASTEST);
        Speed(capped.next_power_of_two().ilog2())
    }

    pub fn frame_time(self) -> Duration {
        Duration::from_secs(1) / (1 << self.0.min(Speed::SMOOTH))
    }

    pub fn doubled(self) -> Speed {
        Speed((self.0 + 1).min(Speed::FASTEST))
    }

    pub fn halved(self) -> Speed {
        Speed(self.0.saturating_sub(1))
    }

    pub fn generations_a_frame(self) -> u64 {
        1 << self.0.saturating_sub(Speed::SMOOTH)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..=16 => write!(f, "{}/s", grouped(1_u64 << self.0)),
            exponent => write!(f, "2^{exponent}/s"),
        }
    }
}
