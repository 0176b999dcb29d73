//! What a pattern is, and what soups leave behind.
//!
//! [`Board::analyze`](crate::Board::analyze) is the short form, and an [`Analyzer`] takes options.
//! A [`Search`] tallies the objects that many random soups settle into.
//!
//! ```
//! use sparse_life::Board;
//! use sparse_life::analysis::Kind;
//!
//! let r_pentomino = Board::from([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
//! let analysis = r_pentomino.analyze(10_000)?;
//! assert_eq!((analysis.kind(), analysis.lifespan()), (Kind::Stabilizes, Some(1103)));
//! assert_eq!(analysis.census().unwrap().count("xq4_153"), 6);
//! # Ok::<(), sparse_life::Error>(())
//! ```
//!
//! Nothing here is a guess. A period is confirmed on the cells. A pattern has stabilized only when
//! it has been split into groups that each repeat by themselves, and geometry shows that no two
//! groups will ever come near enough to share a neighbour. It grows for ever only when its sources
//! repeat on the cells, and nothing that they make will ever meet anything. Populations only say
//! when to try.

// The modules, from the lowest layer to the highest:
//
// - `space`, `give_up`, `runner`, `kind`: facts about the rule, how a proof fails, the shared budget,
//   and the kinds of verdict
// - `period/`: whether one pattern repeats
// - `objects/`: splitting a pattern into objects, and the proof that it has settled
// - `growth/`: the proof that a pattern grows for ever
// - `settling`: runs a pattern, and decides when to try those two proofs
// - `verdict`, `judge`, `analyzer`: the analysis of one pattern
// - `search/`: the census of many soups

mod analyzer;
mod give_up;
mod growth;
mod judge;
mod kind;
mod objects;
mod period;
mod runner;
mod search;
mod settling;
mod space;
mod verdict;

pub use analyzer::Analyzer;
pub use growth::Source;
pub use kind::Kind;
pub use objects::census::Census;
pub use objects::object::Object;
pub use period::motion::Velocity;
pub use period::rule_range::RuleRange;
pub use period::statistics::Statistics;
pub use search::*;
pub use verdict::Analysis;

pub use crate::format::apgcode::Apgcode;
