//! [`HistoryState`]: how the four sets of cells in a history make Golly's states.

/// The state of a cell in a [`History`](crate::History), which has an example. Each has its number in Golly's LifeHistory, where the odd
/// ones are alive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum HistoryState {
    /// Never alive, and not marked.
    #[default]
    Empty = 0,
    /// Alive, and not marked.
    Alive = 1,
    /// Once alive, now dead, and not marked.
    Envelope = 2,
    /// Marked and alive.
    MarkedAlive = 3,
    /// Marked and dead.
    MarkedDead = 4,
    /// Marked, and alive ever since it was given this state. Once it has died, it is like any other
    /// marked cell.
    Start = 5,
}

impl HistoryState {
    /// The states in the order of their numbers.
    pub(crate) const ALL: [HistoryState; 6] = [
        HistoryState::Empty,
        HistoryState::Alive,
        HistoryState::Envelope,
        HistoryState::MarkedAlive,
        HistoryState::MarkedDead,
        HistoryState::Start,
    ];

    /// The state of a cell, from whether it is among the live cells, the envelope, the marks and
    /// the start cells.
    pub(crate) fn of([is_alive, is_in_envelope, is_marked, is_start]: [bool; 4]) -> HistoryState {
        match (is_alive, is_marked) {
            _ if is_start => HistoryState::Start,
            (true, true) => HistoryState::MarkedAlive,
            (false, true) => HistoryState::MarkedDead,
            (true, false) => HistoryState::Alive,
            (false, false) if is_in_envelope => HistoryState::Envelope,
            (false, false) => HistoryState::Empty,
        }
    }

    /// The reverse of [`HistoryState::of`]. A dead marked cell is taken never to have been alive.
    pub(crate) fn sets(self) -> [bool; 4] {
        let number = self as u8;
        let is_alive = number % 2 == 1;
        [is_alive, is_alive || number == 2, number >= 3, number == 5]
    }
}
