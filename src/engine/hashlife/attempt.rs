//! One try at an advance: rounds of work on one thread or many, with room made between them.

use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::scratch::Scratch;
use super::state::HashLife;
use super::step::Step;
use super::worker::{Access, Stop, Worker};
use crate::Threads;
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{NodeId, Quadtree, Sharing};

/// The results that a call works out before it wakes other threads. They take a millisecond or two,
/// beside which the waking is cheap. Unit tests wake them at once, so that small patterns reach them.
const RESULTS_ALONE: u64 = if cfg!(test) { 1 << 4 } else { 1 << 13 };
/// A smaller tree fits in one core's cache, and passing its lines between cores costs all that a second
/// thread gains.
const FEWEST_SHARED_NODES: usize = if cfg!(test) { 1 << 4 } else { 1 << 18 };
/// The results after which a small tree may have grown enough for larger batches to pay.
const RESULTS_IN_SMALL_BATCHES: u64 = 1 << 15;

#[cfg(test)]
thread_local! {
    /// Shows a test that it has reached the shared path.
    pub(super) static HAS_SHARED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// One try at an advance, which lasts until it is done or halted.
pub(crate) struct Attempt<'a, 'b> {
    pub(super) life: &'a mut HashLife,
    budget: &'a mut Budget<'b>,
    /// The results that have been worked out since the last poll.
    since_poll: u64,
    /// The nodes that the recursion held when it was halted.
    pinned: Vec<NodeId>,
    got_further: bool,
    /// The bytes that the caller holds beside the tree, which count towards the cap.
    beside: usize,
}

/// Why an attempt stopped short, and what a collection must keep for the next to go on from there.
pub(crate) struct Interruption {
    pub halt: Halt,
    /// The nodes that the recursion held.
    pub pinned: Vec<NodeId>,
    /// Whether any result has been worked out.
    pub got_further: bool,
}

impl HashLife {
    /// Runs `job`, and takes its work off the budget. Nodes keep their numbers throughout.
    pub fn attempt<T>(
        &mut self,
        budget: &mut Budget,
        job: impl FnOnce(&mut Attempt) -> Result<T, Halt>,
    ) -> Result<T, Interruption> {
        let mut attempt = Attempt {
            life: self,
            budget,
            since_poll: 0,
            pinned: Vec::new(),
            got_further: false,
            beside: 0,
        };
        let outcome = attempt.look().and_then(|()| job(&mut attempt));
        outcome.map_err(|halt| Interruption {
            halt,
            pinned: attempt.pinned,
            got_further: attempt.got_further,
        })
    }
}

impl Attempt<'_, '_> {
    #[inline(always)]
    pub fn tree(&mut self) -> &mut Quadtree {
        &mut self.life.tree
    }

    /// Asks for `nodes` and their results to be kept, on the way out of a halted recursion.
    pub fn pin(&mut self, nodes: &[NodeId]) {
        self.pinned.extend(nodes);
    }

    /// Says that the caller now holds `bytes` beside the tree, and fails if both pass the cap.
    pub fn hold_beside(&mut self, bytes: usize) -> Result<(), Halt> {
        self.beside = bytes;
        (self.budget).check_memory(self.life.bytes().saturating_add(bytes))
    }

    /// Polls and charges the budget for so many `results` that the caller works out itself.
    #[inline(always)]
    pub fn pay(&mut self, results: usize) -> Result<(), Halt> {
        let left =
            (self.budget.work).checked_sub(results as u64 * self.life.kernel.cost_of_result());
        self.budget.work = left.ok_or(Halt::OutOfWork)?;
        self.since_poll += results as u64;
        if self.since_poll >= self.life.results_between_polls() as u64 {
            self.look()?;
        }
        Ok(())
    }

    /// Polls, and makes room for the nodes that the caller joins itself, since a store that is left to
    /// grow by itself can be neither capped nor stopped.
    fn look(&mut self) -> Result<(), Halt> {
        self.since_poll = 0;
        self.budget.poll()?;
        self.life.make_room(self.beside, 1, self.budget)
    }

    /// Makes sure that the results of `nodes`, which are all of one level, are known.
    pub fn find_results(&mut self, nodes: &[NodeId], level: u32) -> Result<(), Halt> {
        if (nodes.iter()).all(|&node| self.life.tree.result(node).is_known()) {
            return Ok(());
        }
        let generations = 1 << (level - 2);
        self.find_centres(nodes, Step { level, generations }, &mut nodes.to_vec())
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
        self.find_centres(&nodes, Step { level, generations }, &mut centres)?;
        Ok(centres)
    }

    /// Runs rounds until one thread has found the `centres` of all the `nodes`.
    fn find_centres(
        &mut self,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
    ) -> Result<(), Halt> {
        let (mut threads, mut restarts) = (1, 0);
        let mut needs_room = !self.life.is_indexed();
        let pinned_before = self.pinned.len();
        loop {
            if needs_room {
                self.pin(nodes);
                self.life.make_room(self.beside, threads, self.budget)?;
            }
            self.pinned.truncate(pinned_before);
            let affordable = self.budget.work / self.life.kernel.cost_of_result();
            let granted = match threads {
                // Ever longer rounds make up for starting again, if it turns out that nobody can help.
                1 => affordable.min(self.results_alone().saturating_mul(1 << restarts)),
                _ => affordable,
            };
            let allowance = AtomicU64::new(granted);
            let outcome = match threads {
                1 => self.round_alone(&allowance, nodes, step, centres),
                _ => self.round_shared(threads, &allowance, nodes, step, centres),
            };
            let done = granted - allowance.into_inner();
            self.budget.work -= done * self.life.kernel.cost_of_result();
            self.got_further |= done > 0;
            self.since_poll += done;
            needs_room = matches!(outcome, Err(Stop::Full));
            match outcome {
                Ok(()) => return self.pay(0).inspect_err(|_| self.pin(nodes)),
                Err(Stop::Full) => self.budget.poll()?,
                Err(Stop::Halted(Halt::OutOfWork)) if granted < affordable => {
                    (threads, restarts) = (self.threads(), restarts + 1)
                }
                Err(Stop::Halted(halt)) => return Err(halt),
            }
        }
    }

    /// The threads to use on this tree.
    fn threads(&self) -> usize {
        if self.life.tree.len() < FEWEST_SHARED_NODES {
            1
        } else {
            self.budget.threads.count()
        }
    }

    /// The results after which a lone worker stops, since larger batches or more threads may pay by then.
    fn results_alone(&self) -> u64 {
        let nodes = self.life.tree.len() as u64;
        let until_shared = (FEWEST_SHARED_NODES as u64).saturating_sub(nodes) + RESULTS_ALONE;
        let until_outgrown = 2 * nodes + RESULTS_IN_SMALL_BATCHES;
        if self.budget.threads == Threads::ONE {
            until_outgrown
        } else {
            until_outgrown.min(until_shared)
        }
    }

    fn round_alone(
        &mut self,
        allowance: &AtomicU64,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
    ) -> Result<(), Stop> {
        let mut scratch = self.life.scratch.pop().unwrap_or_default();
        let life = Access::Alone {
            life: self.life,
            beside: self.beside.saturating_add(scratch.memory()),
        };
        let task = (nodes.len(), step.level);
        let (mut worker, stack) = Worker::new(life, allowance, self.budget, &mut scratch, task);
        let outcome = worker.find_centres(nodes, step, centres, stack);
        self.pinned.extend(worker.finish());
        self.life.scratch.push(scratch);
        outcome
    }

    /// Sets every thread to the same task, which they share out by their claims.
    fn round_shared(
        &mut self,
        count: usize,
        allowance: &AtomicU64,
        nodes: &[NodeId],
        step: Step,
        centres: &mut [NodeId],
    ) -> Result<(), Stop> {
        #[cfg(test)]
        HAS_SHARED.set(true);
        let mut scratch = std::mem::take(&mut self.life.scratch);
        scratch.resize_with(count, Scratch::default);
        // Each is locked by one thread only.
        let scratches = Vec::from_iter(scratch.iter_mut().map(Mutex::new));
        let (life, pinned, idle) = (
            &*self.life,
            Mutex::new(&mut self.pinned),
            &AtomicUsize::new(0),
        );
        let found = self.budget.share(count, |thread, budget| {
            let life = Access::Shared {
                life,
                sharing: Sharing { thread, count },
                idle,
            };
            let (mut scratch, task) = (lock(&scratches[thread]), (nodes.len(), step.level));
            let (mut worker, stack) = Worker::new(life, allowance, budget, &mut scratch, task);
            let mut centres = nodes.to_vec();
            let outcome = worker.find_centres(nodes, step, &mut centres, stack);
            lock(&pinned).extend(worker.finish());
            outcome.map(|()| centres)
        });
        self.life.scratch = scratch;
        found.map(|found| centres.copy_from_slice(&found[0]))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
