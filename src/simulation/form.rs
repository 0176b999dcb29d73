//! The data structures (*forms*) that can hold a simulation's cells, and the conversions between
//! them.

use super::engine::Algorithm;
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::cells::quadtree::{Archive, Quadtree};
use crate::cells::{Cells, send_blocks};
use crate::engine::{HashLife, Kernel, Stepper, StreamLife, Tiles};
use crate::rule::Isometry;
use crate::{Board, Rect, Result, Rule};

/// The bytes that may be held briefly in addition to an engine that has filled `cap`. The total
/// stays within the documented peak of 1.25 times the cap plus 16 MiB.
pub(super) fn headroom(cap: usize) -> usize {
    cap / 5 + (8 << 20)
}

/// A pattern in one engine's data structure.
#[derive(Clone, Debug)]
pub(super) enum Form {
    Set(Board),
    Tiles(Box<Tiles>),
    Tree(Box<HashLife>),
    Streams(Box<StreamLife>),
}

impl Form {
    pub fn of_tree(tree: Quadtree, rule: Rule) -> Form {
        Form::Tree(Box::new(HashLife::new(tree, Kernel::new(rule.table()))))
    }

    pub fn empty(algorithm: Algorithm, rule: Rule) -> Form {
        match algorithm {
            Algorithm::Sparse => Form::Set(Board::with_rule(rule)),
            Algorithm::Tiles => Form::Tiles(Box::new(Tiles::new(
                Kernel::new(rule.table()),
                rule.topology(),
            ))),
            Algorithm::HashLife => Form::of_tree(Quadtree::new(), rule),
            Algorithm::StreamLife => Form::of_tree(Quadtree::new(), rule).on_same_tree(algorithm),
        }
    }

    /// `cells` moved by `isometry`, in the same form as `cells`. Fails if a cell would leave the
    /// plane.
    pub fn image(cells: &dyn Cells, isometry: Isometry, rule: Rule) -> Result<Form> {
        if cells
            .bounds()
            .is_some_and(|bounds| isometry.map_rect(bounds).is_none())
        {
            for &cell in &cells.outermost() {
                isometry.apply(cell)?;
            }
        }
        if let Some(tree) = cells.as_tree() {
            return Ok(Form::of_tree(tree.moved(isometry), rule));
        }
        let mut image = Form::empty(Algorithm::holding(cells), rule);
        if let Form::Set(board) = &mut image {
            board.extend(
                cells
                    .cells_in(Rect::PLANE)
                    .filter_map(|cell| isometry.apply(cell).ok()),
            );
        } else {
            let blocks = cells
                .blocks_in(Rect::PLANE)
                .map(|block| block.moved(isometry));
            Budget::unlimited(|budget| send_blocks(blocks, image.engine_mut(), Edit::Add, budget));
        }
        Ok(image)
    }

    /// The part of `cells` inside `rect`, in the same form as `cells`.
    pub fn part(cells: &dyn Cells, rect: Rect, rule: Rule) -> Form {
        if let Some(tree) = cells.as_tree() {
            return Form::of_tree(tree.cropped(rect), rule);
        }
        let mut part = Form::empty(Algorithm::holding(cells), rule);
        if let Form::Set(board) = &mut part {
            board.extend(cells.cells_in(rect));
        } else {
            Budget::unlimited(|budget| {
                cells.send_within(rect, part.engine_mut(), Edit::Add, budget)
            });
        }
        part
    }

    pub fn algorithm(&self) -> Algorithm {
        match self {
            Form::Set(_) => Algorithm::Sparse,
            Form::Tiles(_) => Algorithm::Tiles,
            Form::Tree(_) => Algorithm::HashLife,
            Form::Streams(_) => Algorithm::StreamLife,
        }
    }

    /// Converts between HashLife and StreamLife, keeping the tree and its memoised results. Any
    /// other form or `algorithm` leaves the form unchanged.
    fn on_same_tree(self, algorithm: Algorithm) -> Form {
        match (self, algorithm) {
            (Form::Tree(life), Algorithm::StreamLife) => {
                Form::Streams(Box::new(StreamLife::new(*life)))
            }
            (Form::Streams(streams), Algorithm::HashLife) => {
                Form::Tree(Box::new(streams.into_hashlife()))
            }
            (form, _) => form,
        }
    }

    pub fn engine(&self) -> &dyn Stepper {
        match self {
            Form::Set(board) => board,
            Form::Tiles(tiles) => &**tiles,
            Form::Tree(life) => &**life,
            Form::Streams(streams) => &**streams,
        }
    }

    pub fn engine_mut(&mut self) -> &mut dyn Stepper {
        match self {
            Form::Set(board) => board,
            Form::Tiles(tiles) => &mut **tiles,
            Form::Tree(life) => &mut **life,
            Form::Streams(streams) => &mut **streams,
        }
    }
}

/// The form that holds the cells, and the tree that HashLife last used.
#[derive(Debug)]
pub(super) struct Forms {
    active: Form,
    /// HashLife's tree from when the simulation last left that engine. It is kept for its memoised
    /// results, in case HashLife is used again.
    idle: Option<Box<HashLife>>,
    /// Where the snapshots of trees are saved, so that they share their nodes.
    archive: Archive,
}

impl Forms {
    pub fn new(active: Form) -> Forms {
        Forms {
            active,
            idle: None,
            archive: Archive::default(),
        }
    }

    pub fn algorithm(&self) -> Algorithm {
        self.active.algorithm()
    }

    pub fn active_form(&self) -> &Form {
        &self.active
    }

    pub fn active(&self) -> &dyn Stepper {
        self.active.engine()
    }

    pub fn active_mut(&mut self) -> &mut dyn Stepper {
        self.active.engine_mut()
    }

    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.idle = None;
        self.active_mut().set_rule(rule)
    }

    /// The cells without the results that HashLife has memoised.
    pub fn copy_of_pattern(&self, rule: Rule) -> Form {
        match self.active().cells().as_tree() {
            Some(tree) => Form::of_tree(tree.cropped(Rect::PLANE), rule),
            None => self.active.clone(),
        }
    }

    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    /// Replaces the cells with a copy of `form`, under the same rule, and keeps HashLife's memoised
    /// results.
    pub fn restore(&mut self, form: &Form, rule: Rule) {
        match form.engine().cells().as_tree() {
            Some(tree) => self.restore_tree(tree, rule),
            None => self.replace(form.clone()),
        }
    }

    /// Like [`Forms::restore`], for the pattern of a bare tree.
    pub fn restore_tree(&mut self, tree: &Quadtree, rule: Rule) {
        self.replace(Form::empty(Algorithm::Sparse, rule));
        Budget::unlimited(|budget| {
            let life = self.convert_to(Algorithm::HashLife, &rule, budget)?;
            life.apply_tree(Edit::Add, tree, budget)
        });
    }

    /// Replaces the cells with `form`, under the same rule. An outgoing tree becomes the idle tree.
    pub fn replace(&mut self, form: Form) {
        if let Form::Tree(life) =
            std::mem::replace(&mut self.active, form).on_same_tree(Algorithm::HashLife)
        {
            self.idle = Some(life);
        }
    }

    /// Moves the cells to the engine of `algorithm`, and returns that engine. After a failure they
    /// are still in their old form.
    #[inline]
    pub fn convert_to(
        &mut self,
        algorithm: Algorithm,
        rule: &Rule,
        budget: &mut Budget,
    ) -> Result<&mut dyn Stepper, Halt> {
        if algorithm != self.algorithm() {
            let form = if algorithm.is_on_tree() && self.algorithm().is_on_tree() {
                std::mem::replace(&mut self.active, Form::Set(Board::new())).on_same_tree(algorithm)
            } else {
                self.converted(algorithm, *rule, budget)?
            };
            self.replace(form);
        }
        // The idle tree is only a cache, so it is dropped as soon as memory gets short.
        let active = self.active.engine_mut();
        self.idle.take_if(|idle| {
            algorithm == Algorithm::Sparse || idle.memory() + 2 * active.memory() > budget.memory
        });
        Ok(active)
    }

    /// Like [`Forms::convert_to`] for the tiles, which can do more than a [`Stepper`]. It also drops
    /// the idle tree.
    pub fn convert_to_tiles(
        &mut self,
        rule: &Rule,
        budget: &mut Budget,
    ) -> Result<&mut Tiles, Halt> {
        self.convert_to(Algorithm::Tiles, rule, budget)?;
        self.idle = None;
        match &mut self.active {
            Form::Tiles(tiles) => Ok(tiles),
            _ => unreachable!("the conversion has succeeded"),
        }
    }

    /// A copy of the cells in the form of `algorithm`. It reuses the idle tree if there is one.
    fn converted(
        &mut self,
        algorithm: Algorithm,
        rule: Rule,
        budget: &mut Budget,
    ) -> Result<Form, Halt> {
        let cap = budget.memory;
        self.active_mut().trim_to(headroom(cap));
        let idle = self.idle.take();
        // Both forms together should fit in the cap plus the headroom. If the old form alone
        // exceeds that, the new one gets the whole cap, so that the old one can be dropped soon.
        let available = cap
            .saturating_add(headroom(cap))
            .checked_sub(self.active().memory());
        let budget = &mut budget
            .part()
            .with_memory(available.map_or(cap, |available| available.min(cap)));

        let cells = self.active().cells();
        let mut form = match (algorithm, idle) {
            (Algorithm::Sparse, _) => return Ok(Form::Set(cells.to_board(rule, budget)?)),
            (_, Some(mut idle)) if algorithm.is_on_tree() => {
                idle.clear();
                Form::Tree(idle).on_same_tree(algorithm)
            }
            _ => Form::empty(algorithm, rule),
        };
        if let (Algorithm::Tiles, Some(tree)) = (algorithm, cells.as_tree()) {
            let blocks = usize::try_from(tree.count_blocks()).unwrap_or(usize::MAX);
            budget.check_memory(Tiles::memory_for(blocks))?;
        }
        cells.send_to(form.engine_mut(), Edit::Add, budget)?;
        Ok(form)
    }
}

impl Clone for Forms {
    fn clone(&self) -> Forms {
        Forms::new(self.active.clone())
    }
}
