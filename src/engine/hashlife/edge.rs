//! Finding the first birth past the edge of the `i64` plane, at HashLife's speed.
//!
//! A jump does not look at the generations that it skips. This is the jump's own recursion, but it
//! goes only into the squares that lie across an edge, and looks at every generation of their leaves.

use super::attempt::Attempt;
use super::leaves::Centres;
use super::parts::{fourths, ninths, straddling};
use super::state::HashLife;
use super::step::Step;
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{LEAF_LEVEL, Leaf, NodeId, Square};
use crate::rule::in_plane;
use crate::{FxHashMap, Rect};

/// A live cell off the plane. The earliest is the least, and then the leftmost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Crossing {
    /// Counted from now.
    pub generation: u64,
    pub position: (i128, i128),
}

impl Crossing {
    fn moved(self, generations: u64, (dx, dy): (i128, i128)) -> Crossing {
        Crossing {
            generation: self.generation + generations,
            position: (self.position.0 + dx, self.position.1 + dy),
        }
    }
}

/// A node, its generations, and where the plane's four edges lie from its corner.
type Question = (NodeId, u64, [i128; 4]);

impl HashLife {
    /// The first cell to be born off the plane within `generations`. The pattern stays as it is.
    pub fn first_crossing(
        &mut self,
        generations: u64,
        budget: &mut Budget,
    ) -> Result<Option<Crossing>, Halt> {
        let level = self.level_for(generations);
        let root = Square::centred(self.tree.root_at(level), level);
        let known = &mut FxHashMap::default();
        self.attempt(budget, |attempt| attempt.crossing(root, generations, known))
            .map_err(|interruption| interruption.halt)
    }
}

impl Attempt<'_, '_> {
    /// The first crossing in the centre of `square`, or perhaps an earlier one beside it.
    fn crossing(
        &mut self,
        square: Square,
        generations: u64,
        known: &mut FxHashMap<Question, Option<Crossing>>,
    ) -> Result<Option<Crossing>, Halt> {
        let Square {
            node,
            level,
            left,
            top,
        } = square;
        let is_across = square.touches(Rect::PLANE) && square.overhangs(Rect::PLANE) != [false; 4];
        if node == NodeId::EMPTY || generations == 0 || !is_across {
            return Ok(None);
        }
        let edges = [
            (i64::MIN, left),
            (i64::MAX, left),
            (i64::MIN, top),
            (i64::MAX, top),
        ];
        let edges = edges.map(|(edge, start)| (i128::from(edge) - start).clamp(-1, 1 << level));
        let question = (node, generations, edges);
        if let Some(&answer) = known.get(&question) {
            return Ok(answer.map(|crossing| crossing.moved(0, (left, top))));
        }
        self.pay(1)?;
        self.hold_beside(2 * known.allocation_size())?;
        let first = if level == LEAF_LEVEL + 1 {
            self.crossing_in_leaves(square, generations)
        } else {
            let halfway = Step { level, generations }.halves()[0].generations;
            let children = self.life.tree.children(node);
            let straddling =
                straddling(&self.life.tree, children).map(|family| self.life.tree.join(family));
            let ninths = ninths(children, straddling);
            match self.first_among(&ninths, square, halfway, known)? {
                None if generations > halfway => {
                    let centres = self.centres_after(ninths, level - 1, halfway)?;
                    let fourths = fourths(centres).map(|family| self.life.tree.join(family));
                    let later = self.first_among(&fourths, square, generations - halfway, known)?;
                    later.map(|crossing| crossing.moved(halfway, (0, 0)))
                }
                early => early,
            }
        };
        known.insert(
            question,
            first.map(|crossing| crossing.moved(0, (-left, -top))),
        );
        Ok(first)
    }

    /// The first crossing among the nine or four overlapping `parts` in the middle of `square`.
    fn first_among(
        &mut self,
        parts: &[NodeId],
        square: Square,
        generations: u64,
        known: &mut FxHashMap<Question, Option<Crossing>>,
    ) -> Result<Option<Crossing>, Halt> {
        let (across, eighth) = (parts.len().isqrt() as i128, 1 << (square.level - 3));
        let mut first = None;
        for (i, &node) in (0..).zip(parts) {
            let [x, y] = [i % across, i / across].map(|place| (2 * place + 3 - across) * eighth);
            let part = Square {
                node,
                level: square.level - 1,
                left: square.left + x,
                top: square.top + y,
            };
            first = first
                .into_iter()
                .chain(self.crossing(part, generations, known)?)
                .min();
        }
        Ok(first)
    }

    fn crossing_in_leaves(&self, square: Square, generations: u64) -> Option<Crossing> {
        let HashLife { tree, kernel, .. } = &*self.life;
        let family = (tree.children(square.node)).map(|leaf| tree.cells_of(leaf));
        (1..=generations).find_map(|generation| {
            let centres = &mut [Leaf::EMPTY];
            kernel.run(Centres {
                families: &[family],
                generations: generation,
                centres,
            });
            let rows = centres[0].rows();
            let columns = (0..16).flat_map(|x| (0..16).map(move |y| (x, y)));
            let live = columns.filter(|&(x, y): &(u8, u8)| rows[usize::from(y)] >> x & 1 != 0);
            let mut positions = live.map(|(x, y)| {
                (
                    square.left + 8 + i128::from(x),
                    square.top + 8 + i128::from(y),
                )
            });
            let position = positions.find(|&position| in_plane(position).is_none())?;
            Some(Crossing {
                generation,
                position,
            })
        })
    }
}
