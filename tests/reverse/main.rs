//! Predecessors and orphans.

#![cfg(feature = "reverse")]

#[path = "../common/mod.rs"]
mod common;

mod effort;
mod exhaustive;
mod predecessors;

use sparse_life::Board;
use sparse_life::reverse::{Outcome, Reverser};

/// The next predecessor, which must exist.
#[track_caller]
fn found(reverser: &mut Reverser) -> Board {
    match reverser.find().unwrap() {
        Outcome::Found(predecessor) => predecessor,
        outcome => panic!("{reverser:?}: {outcome}"),
    }
}

/// All the predecessors that are left, and the outcome after them.
fn all_found(mut reverser: Reverser) -> (Vec<Board>, Outcome) {
    let mut predecessors = Vec::new();
    loop {
        match reverser.find().unwrap() {
            Outcome::Found(predecessor) => predecessors.push(predecessor),
            outcome => return (predecessors, outcome),
        }
    }
}
