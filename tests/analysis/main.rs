//! The algebra of boards, apgcodes, analysis and the soup search.

#[path = "../common/mod.rs"]
mod common;

mod algebra;
mod apgcodes;
mod census;
mod classifier;
mod details;
mod endings;
mod growth;
mod growth_properties;
mod periods;
mod reference;
mod search;
mod simulations;
mod soups;

use sparse_life::analysis::{Analysis, Apgcode};
use sparse_life::{Board, patterns};

/// A classic by name, or any object by apgcode.
fn pattern(name: &str) -> Board {
    match name.parse::<Apgcode>() {
        Ok(apgcode) => apgcode.to_board().unwrap(),
        Err(_) => patterns::get(name).unwrap(),
    }
}

fn placed(name: &str, offset: (i64, i64)) -> Board {
    pattern(name).translated(offset).unwrap()
}

fn under(rule: &str, mut board: Board) -> Board {
    board.set_rule(rule.parse().unwrap()).unwrap();
    board
}

fn analyzed(board: &Board) -> Analysis {
    board.analyze(100_000).unwrap()
}

/// The census, the most common object first.
fn counts(analysis: &Analysis) -> Vec<(&str, u64)> {
    let census = analysis.census().expect("a census");
    census
        .iter()
        .map(|(code, count)| (code.as_str(), count))
        .collect()
}
