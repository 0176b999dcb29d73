//! Finding the first birth past the edge of the `i64` plane, at HashLife's speed.
//!
//! A jump does not look at the generations that it skips, so it could miss such a birth. This
//! search follows the same recursion, but enters only the squares that lie across an edge, and
//! checks every generation of their leaves.

use super::attempt::JumpAttempt;
use super::leaves::LeafCentres;
use super::recursion::{Step, fourths, ninths, straddling};
use super::state::HashLife;

use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{LEAF_LEVEL, Leaf, NodeId, Square, map4};
use crate::rule::in_plane;
use crate::{FxHashMap, Rect};

/// A live cell off the plane. Crossings are ordered by generation, and then from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Crossing {
    /// Counted from the present generation.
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

/// The key of a cached search: a node, a number of generations, and the offsets of the plane's four
/// edges from the node's corner.
type CrossingKey = (NodeId, u64, [i128; 4]);

impl HashLife {
    /// The first cell to be born off the plane within `generations`. The pattern stays as it is.
    pub fn first_crossing(
        &mut self,
        generations: u64,
        budget: &mut Budget,
    ) -> Result<Option<Crossing>, Halt> {
        let level = self.level_for(generations);
        let root = Square::centred(self.tree.root_at(level), level);
        let cache = &mut FxHashMap::default();
        self.attempt(budget, |attempt| attempt.crossing(root, generations, cache))
            .map_err(|interruption| interruption.halt)
    }
}

impl JumpAttempt<'_, '_> {
    /// The first crossing in the centre of `square` within `generations`. An earlier crossing just
    /// outside the centre may be returned instead.
    fn crossing(
        &mut self,
        square: Square,
        generations: u64,
        cache: &mut FxHashMap<CrossingKey, Option<Crossing>>,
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
        let edges = map4(edges, |(edge, start)| {
            (i128::from(edge) - start).clamp(-1, 1 << level)
        });
        let key = (node, generations, edges);
        if let Some(&answer) = cache.get(&key) {
            return Ok(answer.map(|crossing| crossing.moved(0, (left, top))));
        }
        self.charge(1)?;
        self.set_extra_bytes(2 * cache.allocation_size())?;
        let first = if level == LEAF_LEVEL + 1 {
            self.crossing_in_leaves(square, generations)
        } else {
            let halfway = Step { level, generations }.halves()[0].generations;
            let children = self.life.tree.children(node);
            let mut joined = [NodeId::EMPTY; 5];
            for (node, &family) in joined
                .iter_mut()
                .zip(&straddling(&self.life.tree, children))
            {
                *node = self.life.tree.join(family);
            }
            let ninths = ninths(children, joined);
            match self.first_among(&ninths, square, halfway, cache)? {
                None if generations > halfway => {
                    let centres = self.centres_after(ninths, level - 1, halfway)?;
                    let fourths = map4(fourths(centres), |family| self.life.tree.join(family));
                    let later = self.first_among(&fourths, square, generations - halfway, cache)?;
                    later.map(|crossing| crossing.moved(halfway, (0, 0)))
                }
                early => early,
            }
        };
        cache.insert(key, first.map(|crossing| crossing.moved(0, (-left, -top))));
        Ok(first)
    }

    /// The first crossing among `parts`, which are the ninths or the fourths of `square`.
    fn first_among(
        &mut self,
        parts: &[NodeId],
        square: Square,
        generations: u64,
        cache: &mut FxHashMap<CrossingKey, Option<Crossing>>,
    ) -> Result<Option<Crossing>, Halt> {
        let (across, eighth) = (parts.len().isqrt() as i128, 1 << (square.level - 3));
        let mut first = None;
        for (i, &node) in (0..).zip(parts) {
            let offset = |place| (2 * place + 3 - across) * eighth;
            let (x, y) = (offset(i % across), offset(i / across));
            let part = Square {
                node,
                level: square.level - 1,
                left: square.left + x,
                top: square.top + y,
            };
            if let Some(crossing) = self.crossing(part, generations, cache)?
                && first.is_none_or(|first| crossing < first)
            {
                first = Some(crossing);
            }
        }
        Ok(first)
    }

    /// The first crossing in the centre of a branch of four leaves.
    fn crossing_in_leaves(&self, square: Square, generations: u64) -> Option<Crossing> {
        let HashLife { tree, kernel, .. } = &*self.life;
        let family = map4(tree.children(square.node), |leaf| tree.cells_of(leaf));
        for generation in 1..=generations {
            let centres = &mut [Leaf::EMPTY];
            kernel.run(LeafCentres {
                families: &[family],
                generations: generation,
                centres,
            });
            let rows = centres[0].rows();
            for x in 0..16 {
                for (y, row) in rows.iter().enumerate() {
                    let position = (square.left + 8 + x, square.top + 8 + y as i128);
                    if row >> x & 1 != 0 && in_plane(position).is_none() {
                        return Some(Crossing {
                            generation,
                            position,
                        });
                    }
                }
            }
        }
        None
    }
}
