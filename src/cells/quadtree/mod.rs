//! A quadtree in which equal squares are stored once. It knows nothing of rules.
//!
//! **Nodes.** A node of level `n` is a square of side 2^n. Level 4 is a [`Leaf`] of 16×16 bits, and
//! each higher node is a [`Branch`] with four children. Nodes are interned, so equal squares have
//! equal ids, and the empty square is [`NodeId::EMPTY`] at every level. A node's cells never
//! change, and several threads can add nodes at once: see [`interner`]. Four nodes of one level are
//! called a *family*, whether or not a branch has been made of them.
//!
//! **Results.** Each branch has a field for the id of one more node, in which HashLife memoises its
//! result. The field lies beside the children so that one cache miss fetches both. The tree's only
//! duty is to update the field when a garbage collection gives the nodes new ids.
//!
//! **Position.** The root's south-east quarter starts at (0, 1), as in Golly's macrocell files, so
//! such files load and save node for node.
//!
//! **Readers** outside the engines walk a tree through [`Node`], and build one through [`Part`].

mod archive;
mod collect;
mod compare;
mod copy;
mod edit;
mod interner;
mod node;
mod query;
mod search;
mod store;
mod tree;

// The interner and the nodes take their atomics from here, so that `tests/loom` can compile them
// with those of a model checker.
use std::sync::atomic;

pub(crate) use archive::{Archive, ArchivedTree};
pub(crate) use collect::{Keep, Marks};
pub(crate) use compare::CellState;
pub(crate) use edit::{PICTURE_LEVEL, Part, Picture, TreeOwner, combine};
pub(crate) use interner::Full;
pub(crate) use node::{Branch, Interned, Leaf, NodeId, Quarters, Sharing, map4};
pub(crate) use query::Populations;
pub(crate) use search::TreeSearch;
pub(crate) use store::Store;
pub(crate) use tree::{LEAF_LEVEL, Node, Quadtree, Square};
