//! What a pattern is, and what soups leave behind.
//!
//! [`Board::analyze`](crate::Board::analyze) is the short form, and an [`Analyzer`] takes options.
//! A [`Classifier`] is the same for many patterns, and remembers the objects that it has met.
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
// - `schedule`, `settling`: when to try those two proofs, and running a pattern in the general engines
// - `arena/`: running a small pattern in the arena
// - `workspace`: the caches, and the way through the arena to the general engines
// - `details`, `verdict`, `judge`: the analysis of one pattern
// - `analyzer`, `classifier`, `analyze`: the options, the one path, and the public ways onto it
// - `search/`: the census of many soups

mod analyze;
mod analyzer;
mod arena;
mod classifier;
mod details;
mod give_up;
mod growth;
mod judge;
mod kind;
mod objects;
mod period;
mod runner;
mod schedule;
mod search;
mod settling;
mod space;
mod verdict;
mod workspace;

pub use analyzer::Analyzer;
pub use classifier::Classifier;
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
