//! How threads divide a list of unknown results: each claims a batch at a time, and then helps with
//! what the others have not finished. The [parent module](super) says why the outcome is exact.

use super::worker::{RoundEnd, TreeWorker};

/// How long a thread spins before it helps: a few microseconds, in which the owner of a low node
/// often finishes. Helping at once steals the owner's cache lines, and measured 5 to 10% slower.
const SPINS_BEFORE_HELPING: usize = 128;

/// One thread at one level of a memoised recursion.
pub(crate) trait Claimant<'a, 'b: 'a> {
    /// The place where one result is memoised.
    type Entry: Copy;

    /// A thread claims at least this many entries of a list, since fewer are not worth splitting.
    const MIN_CLAIMED_AT_ONCE: usize;

    fn worker(&mut self) -> &mut TreeWorker<'a, 'b>;

    /// A function that claims an entry, and returns false if it was known or claimed already.
    fn claimer(&self) -> impl Fn(Self::Entry) -> bool;

    fn is_known(&self, entry: Self::Entry) -> bool;

    /// Computes a claimed batch and charges for it. On failure, gives up the unfinished claims.
    fn compute_claimed(&mut self, batch: &[Self::Entry]) -> Result<(), RoundEnd>;

    /// Computes a batch that other threads have claimed. It may hold an entry more than once.
    fn help(&mut self, batch: &mut [Self::Entry]) -> Result<(), RoundEnd>;

    /// Computes the `unknown` entries that this thread can claim, and then helps with the others.
    /// `batch` is scratch space, and its length is the most entries to compute together.
    #[inline(always)]
    fn compute_all(
        &mut self,
        unknown: &mut [Self::Entry],
        batch: &mut [Self::Entry],
    ) -> Result<(), RoundEnd> {
        let sharing = self.worker().sharing;
        if sharing.thread != 0 {
            // Start each thread at a different point, so that they seldom need each other's nodes.
            unknown.rotate_left(unknown.len() * sharing.thread / sharing.count);
        }
        let (mut rest, mut is_contested) = (&*unknown, false);
        while !rest.is_empty() {
            // Leave half of the list for a thread that has nothing of its own to do.
            let offered = if self.worker().is_anyone_idle() {
                unknown.len().div_ceil(2).max(Self::MIN_CLAIMED_AT_ONCE)
            } else {
                usize::MAX
            };
            let (seen, len) = claim_some(&rest[..offered.min(rest.len())], batch, self.claimer());
            (rest, is_contested) = (&rest[seen..], is_contested || len < seen);
            if len > 0 {
                self.worker().effort.claimed += len as u64;
                let was_idle = self.worker().set_idle(false);
                self.compute_claimed(&batch[..len])?;
                self.worker().set_idle(was_idle);
            }
        }
        if is_contested && !sharing.is_alone() {
            self.help_until_known(unknown, batch)?;
        }
        Ok(())
    }

    /// Computes the `entries` that other threads have claimed and not finished.
    #[inline(never)]
    fn help_until_known(
        &mut self,
        mut entries: &mut [Self::Entry],
        batch: &mut [Self::Entry],
    ) -> Result<(), RoundEnd> {
        loop {
            entries = retain(entries, |entry| !self.is_known(entry));
            let Some(&last) = entries.last() else {
                return Ok(());
            };
            for _ in (0..SPINS_BEFORE_HELPING).take_while(|_| !self.is_known(last)) {
                std::hint::spin_loop();
            }
            let len = entries.len().min(batch.len());
            batch[..len].copy_from_slice(&entries[..len]);
            let batch = retain(&mut batch[..len], |entry| !self.is_known(entry));
            if !batch.is_empty() {
                self.worker().effort.helped += batch.len() as u64;
                let was_idle = self.worker().set_idle(true);
                self.help(batch)?;
                self.worker().set_idle(was_idle);
            }
        }
    }
}

/// Fills `batch` with the first `candidates` that can be claimed. Returns the number of candidates
/// that were tried, and the number that were claimed.
#[inline(always)]
fn claim_some<T: Copy>(
    candidates: &[T],
    batch: &mut [T],
    claim: impl Fn(T) -> bool,
) -> (usize, usize) {
    let (mut untried, mut len) = (candidates.iter(), 0);
    for &entry in &mut untried {
        // Claiming also keeps a repeated entry from joining the batch twice.
        if claim(entry) {
            batch[len] = entry;
            len += 1;
            if len == batch.len() {
                break;
            }
        }
    }
    (candidates.len() - untried.len(), len)
}

/// Moves the `wanted` entries to the front of the list, and returns that part of it.
#[inline(always)]
pub(super) fn retain<T: Copy>(entries: &mut [T], mut wanted: impl FnMut(T) -> bool) -> &mut [T] {
    let mut len = 0;
    for place in 0..entries.len() {
        entries[len] = entries[place];
        len += usize::from(wanted(entries[len]));
    }
    &mut entries[..len]
}
