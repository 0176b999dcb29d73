//! The kinds of verdict.

use std::fmt;

/// What a pattern turned out to be. It prints in lower case, as in `still life`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back to the same cells. On a torus, so does a lone glider.
    Oscillator,
    /// It comes back to the same shape in another place.
    Spaceship,
    /// No cell is left. An empty board dies at generation 0.
    Dies,
    /// It is none of those, but turns into periodic objects that never disturb each other again.
    Stabilizes,
    /// No other kind could be shown within the limits.
    Unknown,
    /// It grows for ever from one source, which stays in place and sends out ships.
    Gun,
    /// It grows for ever from one source, which moves and leaves only ships.
    Rake,
    /// It grows for ever from one source, which moves and leaves something that stays.
    Puffer,
    /// It grows for ever from several guns, rakes or puffers.
    Grows,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Kind::StillLife => "still life",
            Kind::Oscillator => "oscillator",
            Kind::Spaceship => "spaceship",
            Kind::Dies => "dies",
            Kind::Stabilizes => "stabilizes",
            Kind::Unknown => "unknown",
            Kind::Gun => "gun",
            Kind::Rake => "rake",
            Kind::Puffer => "puffer",
            Kind::Grows => "grows",
        })
    }
}
