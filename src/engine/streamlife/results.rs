//! The remembered results of squares in two layers.

use std::hint::select_unpredictable;

use super::by_branch::ByBranch;
use super::layers::{EMPTY, Layers, UNKNOWN};
use super::scratch::MOST_SQUARES;
use super::table::Table;
use crate::FxHashMap;
use crate::base::budget::Halt;
use crate::cells::quadtree::NodeId;
use crate::engine::hashlife::Step;

/// Most new squares have a new layer. So the first whole result with each newer layer is kept by
/// that layer's number, in cache lines that were just used, and only the others are hashed.
#[derive(Clone, Debug)]
pub(super) struct Results {
    /// A square and its result.
    first: ByBranch<(Layers, Layers)>,
    /// By the number of generations.
    others: FxHashMap<u64, Table>,
    bytes_of_tables: usize,
}

#[inline(always)]
fn newer([rest, northbound]: Layers) -> NodeId {
    rest.max(northbound)
}

impl Default for Results {
    fn default() -> Results {
        Results {
            first: ByBranch::new((EMPTY, EMPTY), (EMPTY, EMPTY)),
            others: FxHashMap::default(),
            bytes_of_tables: 0,
        }
    }
}

impl Results {
    pub fn memory(&self) -> usize {
        self.first.memory() + self.others.allocation_size() + self.bytes_of_tables
    }

    /// The result of `square`, or [`UNKNOWN`].
    #[inline]
    pub fn get(&self, square: Layers, step: Step) -> Layers {
        match self.first.get(newer(square)) {
            (first, result) if step.is_whole() && first == square => result,
            (EMPTY, _) if step.is_whole() => UNKNOWN,
            _ => (self.others.get(&step.generations)).map_or(UNKNOWN, |table| table.get(square)),
        }
    }

    /// Finds nearly all the `results` that [`Results::get`] would, in stages so that their cache
    /// misses overlap.
    #[inline]
    pub fn peek_all(&self, squares: &[Layers], step: Step, results: &mut [Layers]) {
        (squares.iter()).for_each(|&square| self.first.prefetch(newer(square)));
        let (mut hashed, mut count, is_whole) = ([0_u8; MOST_SQUARES], 0, step.is_whole());
        for (place, (result, &square)) in results.iter_mut().zip(squares).enumerate() {
            let (first, its_result) = self.first.get(newer(square));
            let is_found = (first == square) & (is_whole | (square == EMPTY));
            *result = select_unpredictable(is_found, its_result, UNKNOWN);
            hashed[count] = place as u8;
            count += usize::from(!is_found & (!is_whole | (first != EMPTY)));
        }
        if let Some(table) = self.others.get(&step.generations) {
            let places = hashed[..count].iter().map(|&place| usize::from(place));
            (places.clone()).for_each(|place| table.prefetch(squares[place]));
            places.for_each(|place| results[place] = table.peek(squares[place]));
        }
    }

    /// Remembers the `result` of a `square` that had none. While it makes room it calls `poll` with
    /// the bytes that this adds, and gives up if that fails.
    #[inline]
    pub fn insert(
        &mut self,
        square: Layers,
        step: Step,
        result: Layers,
        mut poll: impl FnMut(usize) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if step.is_whole() && self.first.get(newer(square)).0 == EMPTY {
            return self.first.set(newer(square), (square, result), poll);
        }
        let table = self.others.entry(step.generations).or_default();
        if table.is_full() {
            let bytes = table.memory();
            table.grow(&mut || poll(2 * bytes))?;
            self.bytes_of_tables += bytes;
        }
        table.insert(square, result);
        Ok(())
    }
}
