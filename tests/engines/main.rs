//! `Simulation` and `Board::advance`, on every engine.

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod algebra;
mod allocations;
mod bitboard;
mod choice;
mod comparisons;
mod edges;
mod gliders;
mod history;
mod limits;
#[cfg(feature = "threads")]
mod pools;
mod populations;
#[cfg(feature = "threads")]
mod threads;
mod traits;
mod undo;

use sparse_life::{Board, Engine, Simulation};

const ENGINES: [Engine; 5] = [
    Engine::Auto,
    Engine::Sparse,
    Engine::Tiles,
    Engine::HashLife,
    Engine::StreamLife,
];
const FAST_ENGINES: [Engine; 4] = [
    Engine::Auto,
    Engine::Tiles,
    Engine::HashLife,
    Engine::StreamLife,
];

fn on(engine: Engine, board: &Board) -> Simulation {
    let mut simulation = Simulation::from(board.clone());
    simulation.set_engine(engine);
    simulation
}

fn stepped(board: &Board, generations: u64) -> Board {
    let mut board = board.clone();
    (0..generations).for_each(|_| board.step().unwrap());
    board
}

/// A glider that moves one cell to the right and down in 4 generations.
fn glider_at((x, y): (i64, i64)) -> Board {
    let cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    cells.into_iter().map(|(dx, dy)| (x + dx, y + dy)).collect()
}

fn gun() -> Board {
    Board::load("patterns/gosper-glider-gun.rle").unwrap()
}
