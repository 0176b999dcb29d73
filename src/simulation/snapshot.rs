//! Snapshots of a simulation, for undo.

use std::fmt;

use super::form::{Form, Forms};
use super::state::Simulation;
use crate::base::budget::Budget;
use crate::cells::quadtree::Keep;
use crate::{ByteSize, Rect, Rule};

/// The cells, the rule and the generation of a [`Simulation`] at one moment.
///
/// It takes the memory of the pattern alone, and not of the results that HashLife has memoised.
/// [`Simulation::restore`] has an example.
#[derive(Clone)]
pub struct Snapshot {
    form: Form,
    rule: Rule,
    generation: u64,
}

impl Snapshot {
    /// The generation at which it was taken.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// About how much memory it holds, for keeping a history within bounds.
    pub fn memory(&self) -> ByteSize {
        ByteSize::bytes(self.form.engine().memory() as u64)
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
        let mut form = self.forms.copy_of_pattern(self.rule);
        if let Form::Tree(life) = &mut form {
            // The copy has no garbage, but a collection also frees its hash tables and spare
            // capacity.
            Budget::unlimited(|budget| life.tree.collect(&[], Keep::PinnedResults, budget));
        }
        Snapshot {
            form,
            rule: self.rule,
            generation: self.generation,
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
        if snapshot.rule == self.rule {
            self.forms.restore(&snapshot.form, self.rule);
        } else {
            self.forms = Forms::new(snapshot.form.clone());
        }
        (self.rule, self.generation) = (snapshot.rule, snapshot.generation);
        self.note_edit(Rect::PLANE);
    }
}
