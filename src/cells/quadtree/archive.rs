//! Saved patterns that share the nodes that they have in common.
//!
//! They all live in one tree, which has no memoised results, and each is only a root in it. The
//! *weight* of a pattern is the number of nodes that it would need alone. Dropping a pattern turns at
//! most that many nodes into garbage, so the tree is collected once the dropped weights reach a
//! quarter of its size. That bounds the garbage, and keeps the time in proportion to that of saving.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::collect::Keep;
use super::node::NodeId;
use super::tree::Quadtree;
use crate::base::budget::Budget;

/// A place to save patterns in. It allocates nothing until the first is saved.
#[derive(Debug, Default)]
pub(crate) struct Archive(OnceLock<Arc<Mutex<Contents>>>);

#[derive(Debug)]
struct Contents {
    /// Its own pattern is empty, except while a saved one is read.
    tree: Quadtree,
    /// The root of each saved pattern. The `vacant` places hold the empty node.
    roots: Vec<NodeId>,
    vacant: Vec<usize>,
    /// The total weight of the saved patterns.
    saved_weight: u64,
    /// The total weight of the patterns that were dropped since the last collection.
    dropped_weight: u64,
}

/// A pattern in an [`Archive`], which it keeps alive.
pub(crate) struct ArchivedTree {
    contents: Arc<Mutex<Contents>>,
    /// The index of its root.
    place: usize,
    level: u32,
    weight: u64,
    /// About the bytes that it would take in an archive of its own.
    pub memory_alone: u64,
}

impl Archive {
    /// Saves the pattern of `source`.
    pub fn save(&self, source: &Quadtree) -> ArchivedTree {
        let shared = self.0.get_or_init(|| {
            Arc::new(Mutex::new(Contents {
                tree: Quadtree::new(),
                roots: Vec::new(),
                vacant: Vec::new(),
                saved_weight: 0,
                dropped_weight: 0,
            }))
        });
        let contents = &mut *lock(shared);
        let (root, nodes) = contents.tree.import(source);
        let place = contents.vacant.pop().unwrap_or_else(|| {
            contents.roots.push(NodeId::EMPTY);
            contents.roots.len() - 1
        });
        contents.roots[place] = root;
        if contents.saved_weight == 0 {
            // There may never be a second pattern, so free the hash tables and the spare capacity.
            contents.collect();
        }
        // Count the empty node too, so that no weight is 0.
        let weight = nodes + 1;
        contents.saved_weight += weight;
        let bytes_per_node = contents.tree.memory().div_ceil(contents.tree.len().max(1));
        ArchivedTree {
            contents: Arc::clone(shared),
            place,
            level: source.level,
            weight,
            memory_alone: weight * bytes_per_node as u64,
        }
    }
}

impl Contents {
    fn collect(&mut self) {
        let marks =
            Budget::unlimited(|budget| self.tree.collect(&self.roots, Keep::PinnedResults, budget));
        for root in &mut self.roots {
            *root = marks.renumber(*root);
        }
        self.dropped_weight = 0;
    }
}

impl ArchivedTree {
    /// Calls `read` with a tree that holds the pattern. The archive is locked until it returns.
    pub fn read(&self, read: &mut dyn FnMut(&Quadtree)) {
        let Contents { tree, roots, .. } = &mut *lock(&self.contents);
        tree.replace_root(roots[self.place], self.level);
        read(tree);
        tree.clear();
    }

    /// Its share of the archive's bytes, by weight. The shares of all the patterns add up to the
    /// whole.
    pub fn shared_memory(&self) -> u64 {
        let contents = lock(&self.contents);
        let share = self.weight as f64 / contents.saved_weight as f64;
        (contents.tree.memory() as f64 * share).ceil() as u64
    }
}

impl Drop for ArchivedTree {
    fn drop(&mut self) {
        let contents = &mut *lock(&self.contents);
        contents.roots[self.place] = NodeId::EMPTY;
        contents.vacant.push(self.place);
        contents.saved_weight -= self.weight;
        contents.dropped_weight += self.weight;
        if contents.saved_weight == 0 {
            (contents.tree, contents.dropped_weight) = (Quadtree::new(), 0);
            (contents.roots, contents.vacant) = (Vec::new(), Vec::new());
        } else if 4 * contents.dropped_weight > (contents.tree.len() + contents.roots.len()) as u64
        {
            contents.collect();
        }
    }
}

fn lock(contents: &Mutex<Contents>) -> MutexGuard<'_, Contents> {
    contents.lock().unwrap_or_else(PoisonError::into_inner)
}
