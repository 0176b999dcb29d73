//! When to ask again whether HashLife or StreamLife suits the pattern.

/// Asking takes up to 4 ms, so it is done only after this much work, some 20 ms, and then whenever
/// the work has grown by a quarter.
const FIRST_REVIEW_WORK: f64 = 6e5;
/// Switching between tree engines recomputes many results, so the remaining work should be at least
/// this many times the work done.
const MIN_REMAINING_RATIO_TO_SWITCH: f64 = 2.0;
/// After this much work, about 300 ms, the current advance may be only one of many, so its
/// remaining length no longer prevents a switch.
const LONG_RUN_WORK: f64 = 1e7;

/// The work done on the tree so far, and its value at the last review.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reviews {
    work: f64,
    reviewed_at: f64,
}

impl Reviews {
    pub fn record_work(&mut self, work: f64) {
        self.work += work;
    }

    /// Whether a review is due, with about `remaining_work` to go. If so, it counts as held.
    pub fn take_due(&mut self, remaining_work: f64) -> bool {
        let is_nearly_over =
            self.work < LONG_RUN_WORK && remaining_work < MIN_REMAINING_RATIO_TO_SWITCH * self.work;
        let is_due = self.work >= FIRST_REVIEW_WORK.max(1.25 * self.reviewed_at) && !is_nearly_over;
        if is_due {
            self.reviewed_at = self.work;
        }
        is_due
    }
}
