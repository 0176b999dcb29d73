//! What a rule does: the next state for each neighbourhood.

use super::neighbourhood::Neighbourhood;
use super::transform::Transform;

/// A rule that looks only at a cell and its number of live neighbours. Bit n is for n neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    pub const LIFE: Counts = Counts {
        birth: 1 << 3,
        survival: 1 << 2 | 1 << 3,
    };
}

/// The centre's next state for each of the 512 neighbourhoods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub const LIFE: Table = Table::from_counts(Counts::LIFE);

    pub const fn from_counts(counts: Counts) -> Table {
        let mut words = [0; 8];
        let mut index = 0;
        while index < 512 {
            let around = Neighbourhood(index as u16);
            let allowed = if around.centre_is_alive() {
                counts.survival
            } else {
                counts.birth
            };
            words[index / 64] |= ((allowed >> around.count() & 1) as u64) << (index % 64);
            index += 1;
        }
        Table(words)
    }

    pub fn from_fn(mut lives: impl FnMut(Neighbourhood) -> bool) -> Table {
        let mut words = [0; 8];
        for around in Neighbourhood::all() {
            words[usize::from(around.0 / 64)] |= u64::from(lives(around)) << (around.0 % 64);
        }
        Table(words)
    }

    /// Whether the centre is alive in the next generation.
    #[inline]
    pub fn lives(&self, around: Neighbourhood) -> bool {
        self.0[usize::from(around.0 / 64 % 8)] >> (around.0 % 64) & 1 != 0
    }

    /// Whether stepping a pattern and then transforming it is the same as transforming and then
    /// stepping.
    pub fn is_symmetric(&self, transform: Transform) -> bool {
        Neighbourhood::all()
            .all(|around| self.lives(around) == self.lives(around.transformed(transform)))
    }

    /// The birth and survival counts, if the rule depends on nothing else.
    pub fn counts(&self) -> Option<Counts> {
        let mut counts = Counts {
            birth: 0,
            survival: 0,
        };
        for around in Neighbourhood::all() {
            let allowed = if around.centre_is_alive() {
                &mut counts.survival
            } else {
                &mut counts.birth
            };
            *allowed |= u16::from(self.lives(around)) << around.count();
        }
        (Table::from_counts(counts) == *self).then_some(counts)
    }
}
