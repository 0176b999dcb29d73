//! StreamLife: HashLife for patterns in which streams of gliders pass each other. The idea is Adam
//! P. Goucher's.
//!
//! HashLife reuses little when two streams run opposite ways, since every offset between them makes
//! new nodes. Each stream alone is easy. So here a square of the pattern is the union of two nodes
//! of HashLife's tree, its **layers**: the second holds the northbound gliders, and the first holds
//! the rest. If the layers are proven not to meet, HashLife steps each alone, which is called a
//! *skip*. If not, the square goes through HashLife's recursion with both layers side by side, down
//! to 64×64 cells, where the kernel steps their union.
//!
//! **Splitting** into layers also happens at 64×64 cells: a cell goes to the second layer if its
//! surroundings have just moved north-west or north-east. That is only a guess. The proof holds for
//! any split, so a wrong guess costs nothing but time, and a pattern may start with all its cells
//! in the first layer.
//!
//! **The proof.** Let Q(t) be a square without a border of width t, which is the part that the
//! square alone decides for t generations. Let A(t) be one layer after t generations on its own.
//! It is *steady* with a diagonal heading d if, all over Q(4), A(4) is A(0) moved by d. Its *lanes*
//! are the diagonals along d that hold a live cell of A(t) in Q(t), for t from 0 to 3.
//!
//! 1. A steady layer keeps to its lanes. A cell of A(t) in Q(t), for t ≥ 4, follows from the cells
//!    of A(4) within t − 4 of it. Those lie in Q(4), where they are A(0) moved by d. So it equals
//!    the cell of A(t − 4) that is one step back on the same diagonal, and that lies in Q(t − 4).
//! 2. Let both layers be steady along parallel diagonals, with more than 4 between any lane of one
//!    and any of the other. A 3×3 neighbourhood spans 5 lanes, so by (1) none in Q(t) holds live
//!    cells of both. One layer sees there what the union sees, and the other sees nothing and gives
//!    birth to nothing. So if the pattern is the union of the layers in Q(t), it is in Q(t + 1).
//! 3. The Q(t) of a node's nine overlapping parts make up its own, for t up to 4. So it is steady
//!    with the headings that they all have, and its lanes are theirs together. At 32×32 cells both
//!    are read off four generations from the kernel.
//!
//! The proof does not depend on the rule or on the shape of a glider. Under a rule with no diagonal
//! ships of speed c/4, almost nothing is steady, and StreamLife is just a slower HashLife.
//!
//! **Threads** share the work exactly as in [HashLife](super::hashlife), through its rounds and its
//! claims. The results in two layers and the flows of the branches are atomics, which grow between
//! rounds. The one lock guards the table of distinct lanes.
//!
//! **Between jumps** the tree's root is the union of the layers, so the pattern is read, edited and
//! saved as HashLife's is. An edit puts all cells back in the first layer.

mod by_branch;
mod caches;
mod flow;
mod history;
mod recursion;
mod results;
mod scratch;
mod stepper;
#[cfg(test)]
mod tests;

pub(crate) use history::share_of_opposing_streams;
pub(crate) use stepper::StreamLife;
