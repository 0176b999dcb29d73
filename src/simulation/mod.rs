//! A pattern that stays in an engine's own form between calls.

mod loader;

use std::ops::ControlFlow;

pub(crate) use loader::Loader;

use crate::geometry::Run;
use crate::{Board, Canceller, Cell, Error, Limits, Progress, Rect, Result, Rule, Threads};

/// A way to advance a pattern. All give exactly the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Chooses between tiles and HashLife while it runs.
    #[default]
    Auto,
    /// The hash set's own step, [`Board::step`].
    Sparse,
    /// Bit-packed tiles stepped with SIMD, for chaotic patterns.
    Tiles,
    /// A memoised quadtree, for regular patterns and huge numbers of generations.
    HashLife,
}

/// A pattern that stays in an engine's own form between calls.
#[derive(Clone, Debug, Default)]
pub struct Simulation {
    board: Board,
    engine: Engine,
    limits: Limits,
    threads: Threads,
    canceller: Option<Canceller>,
}

#[allow(missing_docs, clippy::missing_errors_doc)]
impl Simulation {
    pub fn new() -> Simulation {
        Simulation::default()
    }
    pub fn rule(&self) -> Rule {
        self.board.rule()
    }
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.board.set_rule(rule)
    }
    pub fn generation(&self) -> u64 {
        self.board.generation()
    }
    pub fn set_generation(&mut self, generation: u64) {
        self.board.set_generation(generation)
    }
    pub fn engine(&self) -> Engine {
        self.engine
    }
    pub fn set_engine(&mut self, engine: Engine) {
        self.engine = engine
    }
    pub fn active_engine(&self) -> Engine {
        Engine::Sparse
    }
    pub fn limits(&self) -> Limits {
        self.limits
    }
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits
    }
    pub fn threads(&self) -> Threads {
        self.threads
    }
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads
    }
    pub fn population(&self) -> u128 {
        self.board.population() as u128
    }
    pub fn is_empty(&self) -> bool {
        self.board.is_empty()
    }
    pub fn bounds(&self) -> Option<Rect> {
        self.board.bounds()
    }
    pub fn contains(&self, cell: Cell) -> bool {
        self.board.contains(cell)
    }
    pub fn insert(&mut self, cell: Cell) -> bool {
        self.board.insert(cell)
    }
    pub fn remove(&mut self, cell: Cell) -> bool {
        self.board.remove(cell)
    }
    pub fn toggle(&mut self, cell: Cell) -> bool {
        self.board.toggle(cell)
    }
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        self.board.iter()
    }
    pub fn cells_in(&self, rect: Rect) -> impl Iterator<Item = Cell> + '_ {
        self.board.cells_in(rect)
    }
    pub fn to_board(&self) -> Result<Board> {
        self.limits.check_live_cells(self.population())?;
        Ok(self.board.clone())
    }
    pub fn canceller(&mut self) -> Canceller {
        self.canceller.get_or_insert_with(Canceller::new).clone()
    }
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
    }
    pub fn advance_with(
        &mut self,
        generations: u64,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        for done in 0..generations {
            let cancelled = self.canceller.as_ref().is_some_and(Canceller::take_request);
            if cancelled
                || watch(Progress {
                    done,
                    total: generations,
                })
                .is_break()
            {
                return Err(Error::cancelled());
            }
            self.board.step()?;
        }
        Ok(())
    }

    /// The longest runs of live cells, in row order.
    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        Run::join(self.board.iter_sorted())
    }
}

impl From<Board> for Simulation {
    fn from(board: Board) -> Simulation {
        Simulation {
            board,
            ..Simulation::default()
        }
    }
}

#[allow(missing_docs, clippy::missing_errors_doc)]
impl Board {
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        let mut simulation = Simulation::from(self.clone());
        simulation.advance(generations)?;
        *self = simulation.to_board()?;
        Ok(())
    }
}
