//! Snapshots of a simulation, for undo.

use std::fmt;
use std::sync::Arc;

use super::form::{Form, Forms};
use super::state::Simulation;
use crate::cells::quadtree::ArchivedTree;
use crate::{Board, ByteSize, Rect, Rule};

/// The cells, the rule and the generation of a [`Simulation`] at one moment. That of a
/// [`History`](crate::History) has its envelope and its marks too.
///
/// It takes the memory of the pattern alone, and not of the results that HashLife has memoised.
/// Snapshots that one simulation takes on HashLife or StreamLife share the parts that they have in
/// common.
/// [`Simulation::restore`] has an example.
#[derive(Clone)]
pub struct Snapshot {
    cells: SavedCells,
    rule: Rule,
    generation: u64,
    /// The other sets of cells that a [`History`](crate::History) has. A simulation has none.
    pub(super) layers: Vec<Snapshot>,
}

#[derive(Clone)]
enum SavedCells {
    /// A copy of a form that has no tree.
    Copy(Form),
    Archived(Arc<ArchivedTree>),
}

impl Snapshot {
    /// The generation at which it was taken.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// About how much memory it holds, for keeping a history within bounds.
    ///
    /// This is what it would hold alone, and never changes. Snapshots that share parts hold less
    /// together: see [`shared_memory`](Self::shared_memory).
    pub fn memory(&self) -> ByteSize {
        self.total_memory(|tree| tree.memory_alone)
    }

    /// Its share of the memory that it holds together with other snapshots, so that their figures
    /// add up to the total. The figure changes as other snapshots are taken and dropped.
    ///
    /// ```
    /// use sparse_life::{Engine, Simulation};
    ///
    /// let mut acorn: Simulation = "bo$3bo$2o2b3o!".parse()?;
    /// acorn.set_engine(Engine::HashLife);
    /// acorn.advance(4096)?;
    /// let history = [acorn.snapshot(), acorn.snapshot(), acorn.snapshot()];
    /// assert!(history[2].shared_memory() < history[2].memory());
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn shared_memory(&self) -> ByteSize {
        self.total_memory(ArchivedTree::shared_memory)
    }

    fn total_memory(&self, memory_of_tree: fn(&ArchivedTree) -> u64) -> ByteSize {
        let mut bytes = 0;
        for snapshot in self.layers.iter().chain([self]) {
            bytes += match &snapshot.cells {
                SavedCells::Copy(form) => form.engine().memory() as u64,
                SavedCells::Archived(tree) => memory_of_tree(tree),
            };
        }
        ByteSize::bytes(bytes)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("rule", &format_args!("{}", self.rule))
            .field("generation", &self.generation)
            .finish_non_exhaustive()
    }
}

impl Simulation {
    /// The cells, the rule and the generation, for [`restore`](Self::restore), which has an example.
    #[must_use]
    pub fn snapshot(&self) -> Snapshot {
        let cells = match self.cells().as_tree() {
            Some(tree) => SavedCells::Archived(Arc::new(self.forms.archive().save(tree))),
            None => SavedCells::Copy(self.forms.active_form().clone()),
        };
        Snapshot {
            cells,
            rule: self.rule,
            generation: self.generation,
            layers: Vec::new(),
        }
    }

    /// Goes back to a snapshot, which may be of another simulation. The settings stay, and so does
    /// what HashLife has learnt, unless the rule changes.
    ///
    /// ```
    /// use sparse_life::{Simulation, patterns};
    ///
    /// let mut acorn = Simulation::from(patterns::get("acorn")?);
    /// let start = acorn.snapshot();
    /// acorn.advance(5000)?;
    /// acorn.restore(&start);
    /// assert_eq!((acorn.to_board()?, acorn.generation()), (patterns::get("acorn")?, 0));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn restore(&mut self, snapshot: &Snapshot) {
        if snapshot.rule != self.rule {
            self.forms = Forms::new(Form::Set(Board::new()));
        }
        let (forms, rule) = (&mut self.forms, snapshot.rule);
        match &snapshot.cells {
            SavedCells::Copy(form) => forms.restore(form, rule),
            SavedCells::Archived(saved) => saved.read(&mut |tree| forms.restore_tree(tree, rule)),
        }
        (self.rule, self.generation) = (snapshot.rule, snapshot.generation);
        self.note_edit(Rect::PLANE);
    }
}
