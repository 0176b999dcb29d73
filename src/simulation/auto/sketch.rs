//! A record of the sampled windows, which estimates how many different ones the future holds.
//!
//! This is the unseen species problem. The *novelty* is the chance that a window is new. The *decay*
//! is the chance that it has been seen exactly once before, over the novelty. By Good and Turing's
//! argument, a sample that is 1% larger has a novelty that is `decay`% lower. Windows that are seen
//! all the time, such as a lone glider's, do not affect the decay.

use crate::FxHashSet;

/// The most hashes to keep. Their table then takes 0.6 MB.
const MAX_HASHES: usize = 50_000;
/// The decay that chaos shows by chance. Methuselahs and soups measure up to this much.
const DECAY_OF_CHAOS: f64 = 0.02;
/// The second sightings are lowered by this many standard deviations, so that a few that happen by
/// chance prove nothing. With 1 and half the decay above, methuselahs went to HashLife.
const STANDARD_DEVIATIONS: f64 = 1.5;

/// How often the sampled windows had been seen before.
#[derive(Clone, Debug, Default)]
pub(super) struct Sketch {
    /// Twice the hash of each window that was seen, and that number plus one if it was seen again.
    hashes: FxHashSet<u64>,
    /// Only hashes that end in this many zero bits are kept, and each stands for those left out.
    thinning: u32,
    /// The number of windows sampled, and of different ones among them.
    sampled: f64,
    seen: f64,
    /// The recent windows, and those among them that were seen for the first and the second time.
    recent: f64,
    first_sightings: f64,
    second_sightings: f64,
}

impl Sketch {
    /// Records a window by its hash. `None` is one that did not change, and so is nothing new.
    pub fn record(&mut self, hash: Option<u32>) {
        // The nth window weighs about n², so that the counts follow a pattern that changes. The
        // first few weigh nearly the same.
        self.sampled += 1.0;
        let fading = 1.0 - 2.0 / (self.sampled + 16.0);
        self.recent = fading * self.recent + 1.0;
        self.first_sightings *= fading;
        self.second_sightings *= fading;

        let Some(hash) = hash.filter(|hash| hash.trailing_zeros() >= self.thinning) else {
            return;
        };
        let (key, weight) = (2 * u64::from(hash), (1_u64 << self.thinning) as f64);
        if self.hashes.insert(key) {
            self.first_sightings += weight;
            self.seen += weight;
        } else if self.hashes.insert(key + 1) {
            self.second_sightings += weight;
        }
        if self.hashes.len() > MAX_HASHES {
            self.thinning += 1;
            (self.hashes).retain(|key| (key / 2).trailing_zeros() >= self.thinning);
        }
    }

    /// How many different windows there will be among the next `windows`, if all those seen so far
    /// occur again.
    pub fn distinct_among(&self, windows: f64) -> f64 {
        // Adding one to the counts makes an empty sketch predict that every window is new.
        let novelty = (self.first_sightings + 1.0) / (self.recent + 1.0);
        let repeats = self.second_sightings - STANDARD_DEVIATIONS * self.second_sightings.sqrt();
        let decay = (repeats / (self.first_sightings + 1.0) - DECAY_OF_CHAOS).max(0.0);
        self.seen + novelty * windows / (1.0 + decay * windows / (2.0 * self.sampled + 1.0))
    }
}
