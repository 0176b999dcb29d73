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

/// For a dead and for a live centre, the neighbourhoods with each number of live neighbours.
static WITH_COUNT: [[Table; 9]; 2] = {
    let mut sets = [[Table::EMPTY; 9]; 2];
    let mut bits = 0;
    while bits < 512 {
        let around = Neighbourhood(bits);
        sets[around.centre_is_alive() as usize][around.count() as usize].insert(around);
        bits += 1;
    }
    sets
};

/// The centre's next state for each of the 512 neighbourhoods. It also serves as a set of
/// neighbourhoods: those after which the centre is alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub const EMPTY: Table = Table([0; 8]);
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

    pub const fn insert(&mut self, around: Neighbourhood) {
        self.0[around.0 as usize / 64] |= 1 << (around.0 % 64);
    }

    pub fn insert_all(&mut self, set: &Table) {
        for (word, added) in self.0.iter_mut().zip(&set.0) {
            *word |= added;
        }
    }

    /// The next state that all neighbourhoods in `set` share, if they share one.
    #[inline]
    pub fn common_state(&self, set: &Table) -> Option<bool> {
        let (mut living, mut dying) = (0, 0);
        for (word, members) in self.0.iter().zip(&set.0) {
            (living, dying) = (living | members & word, dying | members & !word);
        }
        (living == 0 || dying == 0).then_some(dying == 0)
    }

    /// The birth and survival counts, if the rule depends on nothing else.
    pub fn counts(&self) -> Option<Counts> {
        let mut masks = [0; 2];
        for (mask, sets) in masks.iter_mut().zip(&WITH_COUNT) {
            for (count, set) in sets.iter().enumerate() {
                *mask |= u16::from(self.common_state(set)?) << count;
            }
        }
        let [birth, survival] = masks;
        Some(Counts { birth, survival })
    }
}
