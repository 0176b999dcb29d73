//! Finding out which nodes are steady, and in which lanes.

use super::attempt::LayeredAttempt;
use super::flow::Flow;
use super::heading::Headings;
use super::layers::Layers;
use super::motion::Motion;
use crate::base::budget::Halt;
use crate::cells::quadtree::{LEAF_LEVEL, NodeId};
use crate::engine::hashlife::{ninths, straddling};

impl LayeredAttempt<'_, '_, '_> {
    /// Whether the layers are proven not to affect each other.
    pub fn never_meet(&mut self, [rest, northbound]: Layers, level: u32) -> Result<bool, Halt> {
        let first = self.flow(rest, level)?;
        if first == Flow::UNSTEADY {
            return Ok(false);
        }
        let second = self.flow(northbound, level)?;
        Ok(self.known.flows.never_meet(first, second))
    }

    #[inline(always)]
    fn flow(&mut self, node: NodeId, level: u32) -> Result<Flow, Halt> {
        let mut flow = self.known.flows.of(node);
        if flow == Flow::UNKNOWN {
            flow = self.survey(node, level)?;
            self.learn(|known, poll| known.flows.of_branches.set(node, flow, poll))?;
        }
        Ok(flow)
    }

    fn survey(&mut self, node: NodeId, level: u32) -> Result<Flow, Halt> {
        let (tree, flows) = (self.plain.tree(), &mut self.known.flows);
        if level == LEAF_LEVEL + 1 {
            let motion = Motion::of(node, tree, self.kernel);
            return Ok(flows.intern(motion.headings(), |_, axis| motion.lanes(axis)));
        }

        // The children rule out most nodes, and cost no look-up.
        let children = tree.children(node);
        let mut headings = Headings::ALL;
        for child in children {
            headings = headings & flows.of(child).headings();
        }
        for child in children {
            if !headings.is_empty() {
                headings = headings & self.flow(child, level - 1)?.headings();
            }
        }
        if headings.is_empty() {
            return Ok(Flow::UNSTEADY);
        }

        self.pay(1)?;
        let (tree, mut across) = (self.plain.tree(), [NodeId::EMPTY; 5]);
        tree.join_all(&straddling(tree, children), &mut across);
        let mut parts = [Flow::UNKNOWN; 9];
        for (part, ninth) in parts.iter_mut().zip(ninths(children, across)) {
            *part = (self.flow(ninth, level - 1)).inspect_err(|_| self.plain.pin(&across))?;
            headings = headings & part.headings();
            if headings.is_empty() {
                return Ok(Flow::UNSTEADY);
            }
        }
        Ok(self.known.flows.combine(parts, headings, level))
    }
}
