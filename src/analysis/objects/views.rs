//! Sweeps over labelled cells in row order, and shows each position which of them it can see.

use crate::analysis::runner::Runner;
use crate::base::bits::set_bits;
use crate::rule::{Neighbourhood, in_plane};
use crate::{Cell, Rect, Result};

/// A live cell and its label.
pub(crate) type Labelled = (Cell, u32);

/// The live cells around a position, and their labels, indexed by their bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LabelledNeighbourhood {
    bits: u16,
    labels: [u32; 9],
}

impl LabelledNeighbourhood {
    pub fn neighbourhood(&self) -> Neighbourhood {
        Neighbourhood(self.bits)
    }

    pub fn labels(&self) -> impl Iterator<Item = usize> {
        set_bits(self.bits).map(|bit| self.labels[bit] as usize)
    }

    /// The neighbourhood that has only the cells whose labels are `kept`.
    pub fn only(&self, kept: impl Fn(usize) -> bool) -> Neighbourhood {
        let bits = set_bits(self.bits).filter(|&bit| kept(self.labels[bit] as usize));
        Neighbourhood(bits.map(|bit| 1 << bit).sum())
    }

    /// The same view with new labels. Such views are equal if their live cells' labels are.
    pub fn relabelled(&self, mut new_label: impl FnMut(usize) -> usize) -> LabelledNeighbourhood {
        let mut labels = [0; 9];
        for bit in set_bits(self.bits) {
            labels[bit] = new_label(self.labels[bit] as usize) as u32;
        }
        LabelledNeighbourhood { labels, ..*self }
    }
}

/// Gives `visit`, in row order, each position at which a cell of `living` has a say.
///
/// `living` must be in row order, and away from the edge of the plane.
pub(crate) fn for_each_view(
    runner: &mut Runner,
    mut living: Vec<Labelled>,
    mut visit: impl FnMut(Cell, &LabelledNeighbourhood),
) -> Result<()> {
    let space = runner.space;
    let grid = space.rule.grid().unwrap_or(Rect::PLANE);
    let have_a_say = space
        .neighbours
        .iter()
        .map(|&(dx, dy)| Neighbourhood::bit(dx, dy));
    let have_a_say: u16 = have_a_say.sum();
    if space.rule.topology().has_seams() {
        add_images(runner, &mut living);
    }

    let mut rows = living.chunk_by(|a, b| a.0.1 == b.0.1).peekable();
    let (mut band, mut y, mut swept) = (<[&[Labelled]; 3]>::default(), 0, 0);
    loop {
        y = match rows.peek() {
            _ if !(band[1].is_empty() && band[2].is_empty()) => y + 1,
            Some(row) => row[0].0.1 - 1,
            None => return Ok(()),
        };
        let below = rows.next_if(|row| row[0].0.1 == y + 1);
        band = [band[1], band[2], below.unwrap_or_default()];

        let (mut unseen, mut view, mut x) = (band, LabelledNeighbourhood::default(), 0);
        loop {
            // Each cell moves one bit up as the view slides right, and the left column drops out.
            view.bits = view.bits << 1 & 0b110_110_110;
            view.labels.copy_within(..8, 1);
            x += 1;
            if view.bits == 0 {
                match unseen.iter().filter_map(|row| Some(row.first()?.0.0)).min() {
                    Some(next) => x = next - 1,
                    None => break,
                }
            }
            for (row, bit) in unseen.iter_mut().zip([6, 3, 0]) {
                if let [((column, _), label), rest @ ..] = *row
                    && *column == x + 1
                {
                    (view.bits, view.labels[bit], *row) = (view.bits | 1 << bit, *label, rest);
                }
            }
            let bits = view.bits & have_a_say;
            if bits != 0 && grid.contains((x, y)) {
                visit((x, y), &LabelledNeighbourhood { bits, ..view });
            }
            runner.poll_at(swept)?;
            swept = swept.wrapping_add(1);
        }
    }
}

/// Adds each cell again wherever it is seen from across a seam.
fn add_images(runner: &Runner, living: &mut Vec<Labelled>) {
    let topology = runner.space.rule.topology();
    for index in 0..living.len() {
        let (cell, label) = living[index];
        let steps = Neighbourhood::OFFSETS.into_iter();
        let images = steps.filter_map(|step| {
            let ((x, y), (dx, dy)) = topology.walk(cell, step)?;
            in_plane((x - i128::from(dx), y - i128::from(dy))).filter(|&image| image != cell)
        });
        living.extend(images.map(|image| (image, label)));
    }
    sort_labelled(living);
    living.dedup_by_key(|&mut (cell, _)| cell);
}

/// Puts the cells in row order.
pub(crate) fn sort_labelled(cells: &mut [Labelled]) {
    cells.sort_unstable_by_key(|&((x, y), _)| (y, x));
}
