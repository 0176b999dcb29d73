//! One try at a jump: rounds of work on one thread or many, with the stores grown between rounds.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::jumps::Interruption;
use super::recursion::Step;
use super::scratch::{ScratchStack, WorkerScratch};
use super::state::HashLife;
use super::worker::{Access, Effort, RoundEnd, TreeWorker};
use crate::Threads;
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{NodeId, Quadtree, Sharing};

/// The number of results that one thread computes before it wakes the others. They take a
/// millisecond or two, which makes the cost of waking small. Unit tests use fewer, so that small
/// patterns are shared too.
const RESULTS_BEFORE_SHARING: u64 = if cfg!(test) { 1 << 4 } else { 1 << 13 };
/// A tree with fewer nodes stays on one thread. It fits in one core's cache, and moving its cache
/// lines between cores would cost all that a second thread gains.
const MIN_SHARED_NODES: usize = if cfg!(test) { 1 << 4 } else { 1 << 18 };
/// A round on a small tree ends after about this many results, so that the next can choose a larger
/// batch size if the tree has grown.
const RESULTS_IN_SMALL_BATCHES: u64 = 1 << 15;
/// Sharing is first judged after this many results for each thread, which take some 20 ms. While it
/// pays, the interval doubles up to the second figure, since each verdict restarts the recursion.
const SHARED_RESULTS_PER_THREAD: RangeInclusive<u64> = 1 << 16..=1 << 20;
/// Sharing stops if the speedup would be less than this even with no cost beyond the work that is
/// done twice. On two threads, the linear propagator has about 1.2 by that measure and really runs
/// at 0.8. The demonoid has 1.9 and runs at 1.6.
const MIN_IDEAL_SPEEDUP: f64 = 1.5;
/// The quota of a round on one thread is doubled at most this often, so that sharing is tried again
/// after about a second.
const MAX_DOUBLINGS: u32 = 9;

#[cfg(test)]
thread_local! {
    /// Set when a round runs on several threads, so that tests can check that one did.
    pub(crate) static HAS_SHARED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// A memoised recursion that any number of threads can run from the same nodes. It may keep caches
/// of its own beside the tree. Like the tree's stores, they are shared during a round and grown
/// between rounds.
pub(crate) trait Recursion: Sync {
    /// Finds the `centres` of `nodes` after `step`, as one of the threads of a round.
    fn run(
        &self,
        worker: &mut TreeWorker,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
        stack: ScratchStack,
    ) -> Result<(), RoundEnd>;

    /// The length of the longest list that [`Recursion::run`] passes to its worker, if it is given
    /// this many `nodes`.
    fn longest_list(&self, nodes: usize) -> usize {
        nodes
    }

    /// The bytes of its caches.
    fn memory(&self) -> usize {
        0
    }

    /// Grows its caches for a round on `tree`. They may take all of the budget's memory.
    fn prepare(&mut self, _tree: &Quadtree, _step: Step, _budget: &mut Budget) -> Result<(), Halt> {
        Ok(())
    }
}

/// HashLife's own recursion, which memoises in the tree.
struct Plain;

impl Recursion for Plain {
    fn run(
        &self,
        worker: &mut TreeWorker,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
        stack: ScratchStack,
    ) -> Result<(), RoundEnd> {
        worker.find_centres(nodes, step, centres, stack)
    }
}

/// One try at a jump, which lasts until it is done or halted. No garbage is collected during it.
pub(crate) struct JumpAttempt<'a, 'b> {
    pub(super) life: &'a mut HashLife,
    budget: &'a mut Budget<'b>,
    /// The number of results computed since the last poll.
    since_poll: u64,
    /// The nodes that the recursion held when it was halted.
    pinned: Vec<NodeId>,
    made_progress: bool,
    /// The bytes that the caller holds outside the tree, which count towards the cap.
    extra_bytes: usize,
    /// The effort of the shared rounds since sharing was last judged.
    effort: Effort,
}

impl HashLife {
    /// Runs `job`, and takes its work off the budget. Nodes keep their ids throughout.
    pub fn attempt<T>(
        &mut self,
        budget: &mut Budget,
        job: impl FnOnce(&mut JumpAttempt) -> Result<T, Halt>,
    ) -> Result<T, Interruption> {
        let mut attempt = JumpAttempt {
            life: self,
            budget,
            since_poll: 0,
            pinned: Vec::new(),
            made_progress: false,
            extra_bytes: 0,
            effort: Effort::default(),
        };
        let outcome = attempt.poll_and_reserve().and_then(|()| job(&mut attempt));
        outcome.map_err(|halt| Interruption {
            halt,
            pinned: attempt.pinned,
            made_progress: attempt.made_progress,
        })
    }
}

impl JumpAttempt<'_, '_> {
    #[inline(always)]
    pub fn tree(&mut self) -> &mut Quadtree {
        &mut self.life.tree
    }

    /// Asks the next collection to keep `nodes` and their results. Call it while unwinding from a
    /// halt.
    fn pin(&mut self, nodes: &[NodeId]) {
        self.pinned.extend_from_slice(nodes);
    }

    /// Records that the caller now holds `bytes` outside the tree. Fails if the total is over the
    /// cap.
    pub fn set_extra_bytes(&mut self, bytes: usize) -> Result<(), Halt> {
        self.extra_bytes = bytes;
        (self.budget).check_memory(self.life.bytes().saturating_add(bytes))
    }

    /// Charges the budget for work of the caller's own that is worth this many `results`, and polls
    /// if a poll is due.
    #[inline(always)]
    pub fn charge(&mut self, results: usize) -> Result<(), Halt> {
        let left =
            (self.budget.work).checked_sub(results as u64 * self.life.kernel.cost_of_result());
        self.budget.work = left.ok_or(Halt::OutOfWork)?;
        self.since_poll += results as u64;
        if self.since_poll >= self.life.results_per_poll() as u64 {
            self.poll_and_reserve()?;
        }
        Ok(())
    }

    /// Polls, and grows the stores for the nodes that the caller makes itself. A store that had to
    /// grow on demand would ignore both the cap and cancellation.
    fn poll_and_reserve(&mut self) -> Result<(), Halt> {
        self.since_poll = 0;
        self.budget.poll()?;
        self.life.reserve(self.extra_bytes, 1, self.budget)
    }

    /// The centre of `node` after `generations`, which are at most a quarter of its side.
    pub fn centre_after(
        &mut self,
        node: NodeId,
        level: u32,
        generations: u64,
    ) -> Result<NodeId, Halt> {
        Ok(self.centres_after([node], level, generations)?[0])
    }

    pub fn centres_after<const N: usize>(
        &mut self,
        nodes: [NodeId; N],
        level: u32,
        generations: u64,
    ) -> Result<[NodeId; N], Halt> {
        let mut centres = nodes;
        self.find_centres(
            &mut Plain,
            &nodes,
            Step { level, generations },
            &mut centres,
        )?;
        Ok(centres)
    }

    /// Runs rounds of `recursion` until the `centres` of all the `nodes` are found.
    pub fn find_centres(
        &mut self,
        recursion: &mut dyn Recursion,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
    ) -> Result<(), Halt> {
        // Each restart on one thread doubles its quota, so that restarts stay cheap when sharing is
        // not possible or does not pay.
        let (mut threads, mut restarts, mut shared_left) = (1, 0, 0);
        let (shortest, longest) = SHARED_RESULTS_PER_THREAD.into_inner();
        let mut interval = shortest;
        let mut needs_growth = !self.life.is_indexed();
        let pinned_before = self.pinned.len();
        loop {
            self.pin(nodes);
            if needs_growth {
                let extra_bytes = self.extra_bytes.saturating_add(recursion.memory());
                self.life.reserve(extra_bytes, threads, self.budget)?;
            }
            let in_use = self.life.bytes().saturating_add(self.extra_bytes);
            let spare = self.budget.memory.saturating_sub(in_use);
            recursion.prepare(
                &self.life.tree,
                step,
                &mut self.budget.part().with_memory(spare),
            )?;
            self.pinned.truncate(pinned_before);
            let affordable = self.budget.work / self.life.kernel.cost_of_result();
            let granted = match threads {
                1 => affordable.min(self.single_thread_quota().saturating_mul(1 << restarts)),
                _ => affordable.min(shared_left),
            };
            let allowance = AtomicU64::new(granted);
            let outcome = match threads {
                1 => self.round_alone(recursion, &allowance, nodes, step, centres),
                _ => self.round_shared(threads, recursion, &allowance, nodes, step, centres),
            };
            let done = granted - allowance.into_inner();
            self.budget.work -= done * self.life.kernel.cost_of_result();
            self.made_progress |= done > 0;
            self.since_poll += done;
            shared_left = shared_left.saturating_sub(done);
            needs_growth = matches!(outcome, Err(RoundEnd::Full));
            match outcome {
                Ok(()) => {
                    // Charging may grow the stores, which must leave space for the recursion's own.
                    let before = self.extra_bytes;
                    self.extra_bytes = before.saturating_add(recursion.memory());
                    let charged = self.charge(0).inspect_err(|_| self.pin(nodes));
                    self.extra_bytes = before;
                    return charged;
                }
                Err(RoundEnd::Full) => self.budget.poll()?,
                Err(RoundEnd::Halted(Halt::OutOfWork)) if granted < affordable => {
                    if threads == 1 {
                        (threads, restarts) = (self.threads(), (restarts + 1).min(MAX_DOUBLINGS));
                    } else if self.did_sharing_pay(threads) {
                        (interval, restarts) = (longest.min(2 * interval), 0);
                    } else {
                        (threads, interval) = (1, shortest);
                    }
                    shared_left = interval * threads as u64;
                }
                Err(RoundEnd::Halted(halt)) => return Err(halt),
            }
        }
    }

    /// The number of threads to use on this tree.
    fn threads(&self) -> usize {
        if self.life.tree.len() < MIN_SHARED_NODES {
            1
        } else {
            self.budget.threads.count()
        }
    }

    /// Judges the rounds on this many `threads` since the last call.
    fn did_sharing_pay(&mut self, threads: usize) -> bool {
        let Effort { claimed, helped } = std::mem::take(&mut self.effort);
        (threads as u64 * claimed) as f64 >= MIN_IDEAL_SPEEDUP * (claimed + helped) as f64
    }

    /// The quota of results for a round on one thread. By the time that it is used up, larger
    /// batches or more threads may be worthwhile.
    fn single_thread_quota(&self) -> u64 {
        let nodes = self.life.tree.len() as u64;
        let until_shared = (MIN_SHARED_NODES as u64).saturating_sub(nodes) + RESULTS_BEFORE_SHARING;
        let until_outgrown = 2 * nodes + RESULTS_IN_SMALL_BATCHES;
        if self.budget.threads == Threads::ONE {
            until_outgrown
        } else {
            until_outgrown.min(until_shared)
        }
    }

    fn round_alone(
        &mut self,
        recursion: &dyn Recursion,
        allowance: &AtomicU64,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
    ) -> Result<(), RoundEnd> {
        let mut scratch = self.life.scratch.pop().unwrap_or_default();
        let life = Access::Alone {
            life: self.life,
            extra_bytes: self
                .extra_bytes
                .saturating_add(scratch.memory() + recursion.memory()),
        };
        let task = (recursion.longest_list(nodes.len()), step.level);
        let (mut worker, stack) = TreeWorker::new(life, allowance, self.budget, &mut scratch, task);
        let outcome = recursion.run(&mut worker, nodes, step, centres, stack);
        self.pinned.extend(worker.finish());
        self.life.scratch.push(scratch);
        outcome
    }

    /// Starts `count` threads on the same task. They divide the work by claiming results.
    fn round_shared(
        &mut self,
        count: usize,
        recursion: &dyn Recursion,
        allowance: &AtomicU64,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
    ) -> Result<(), RoundEnd> {
        #[cfg(test)]
        HAS_SHARED.set(true);
        let mut scratch = std::mem::take(&mut self.life.scratch);
        scratch.resize_with(count, WorkerScratch::default);
        // Each thread locks only its own scratch buffer, so these locks are never contended.
        let scratches = Vec::from_iter(scratch.iter_mut().map(Mutex::new));
        let (life, totals, idle) = (
            &*self.life,
            Mutex::new((&mut self.pinned, &mut self.effort)),
            &AtomicUsize::new(0),
        );
        let found = self.budget.share(count, |thread, budget| {
            let life = Access::Shared {
                life,
                sharing: Sharing { thread, count },
                idle,
            };
            let (mut scratch, task) = (
                lock(&scratches[thread]),
                (recursion.longest_list(nodes.len()), step.level),
            );
            let (mut worker, stack) = TreeWorker::new(life, allowance, budget, &mut scratch, task);
            let mut centres = nodes.to_vec();
            let outcome = recursion.run(&mut worker, nodes, step, &mut centres, stack);
            let (pinned, effort) = &mut *lock(&totals);
            effort.claimed += worker.effort.claimed;
            effort.helped += worker.effort.helped;
            pinned.extend(worker.finish());
            outcome.map(|()| centres)
        });
        self.life.scratch = scratch;
        found.map(|found| centres.copy_from_slice(&found[0]))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
