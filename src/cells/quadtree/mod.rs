//! A quadtree in which equal squares are stored once. It knows nothing of rules.
//!
//! **Nodes.** A node of level `n` is a square of side 2^n. Level 4 is a [`Leaf`] of 16×16 bits, and
//! each higher node is a branch with four children. Nodes are interned, so equal squares have
//! equal numbers, and the empty square is [`NodeId::EMPTY`] at every level. A node never changes,
//! and several threads can add nodes at once: see [`interner`].
//!
//! **Results.** Each branch has room for the number of one more node, which a stepper fills in. It
//! lies beside the children so that one cache miss fetches both. The tree only keeps it right when
//! garbage is collected and the nodes get new numbers.
//!
//! **Place.** The root's south-east quarter starts at (0, 1), as in Golly's macrocell files, so
//! those load and save node for node.
//!
//! **Readers** outside the engines walk a tree through [`Node`], and build one through [`Part`].

mod assemble;
mod branch;
mod collect;
mod copy;
mod count;
mod edit;
mod interner;
mod leaf;
mod marking;
mod marks;
mod node;
mod query;
mod search;
mod store;
mod tree;
mod walk;

pub(crate) use assemble::{PICTURE_LEVEL, Part, Picture};
pub(crate) use branch::Branch;
pub(crate) use collect::Keep;
pub(crate) use count::Populations;
pub(crate) use interner::{Full, Sharing};
pub(crate) use leaf::Leaf;
pub(crate) use marks::Marks;
pub(crate) use node::{Interned, NodeId, Quarters};
pub(crate) use store::Store;
pub(crate) use tree::{LEAF_LEVEL, Quadtree, Square};
pub(crate) use walk::Node;
