//! The tile engine: a hash map of bit-packed tiles, of which only the changing ones are stepped.
//!
//! **Tiles.** A tile owns 28×28 cells, stored in the middle of a 32×32 bitmap whose margin is
//! empty. A *pass* fills the margin from the neighbours, which makes the tile's *window*, and runs
//! two generations. Rows of tiles are staggered like bricks, so a tile has six neighbours and not
//! eight:
//!
//! ```text
//!    | 0 | 1 |
//!  | 2 | * | 3 |
//!    | 4 | 5 |
//! ```
//!
//! **Sleep.** A tile whose window did not change over a pass will not change over the next, so it
//! is not stepped, and still lifes and blinkers cost nothing. A change wakes the tiles that it can
//! reach, and creates them if they are missing. A missing tile is therefore asleep, and empty in
//! both generations. Where most tiles are awake anyway, changes are looked for only once in up to
//! seven passes: see [`reach`].
//!
//! **Odd generations.** Sleep needs whole passes, so an odd generation is only recorded as *owed*.
//! Queries step the tiles that they read, and the next advance continues from the stored even
//! generation.
//!
//! **Gliders** that have outrun the pattern leave the tiles: see [`escaped`].
//!
//! **Histories.** An advance can also record the cells that are born or die: see [`record`].
//!
//! **Threads.** Each thread takes a *band* of rows, with a *ghost* copy of the row beyond either
//! end. A ghost row lacks its outer neighbours, but the errors from that need 28 generations to
//! cross it. So the threads meet only once in 14 passes, called an *epoch*, to refresh their
//! ghosts.
//!
//! **The budget.** An edit or a change of rule only records what it has invalidated. Work that can
//! take long or need many new tiles waits for the start of an advance, where it can be cancelled or
//! refused with no generation half done.

mod advance;
mod band;
mod compare;
mod edit;
mod epoch;
mod escaped;
mod flips;
mod layout;
mod links;
mod pass;
mod query;
mod reach;
mod rebuild;
mod record;
mod release;
mod schedule;
mod seams;
mod state;
mod stepper;
#[cfg(test)]
mod tests;
mod trails;
mod windows;

pub(crate) use record::{Recorder, Recording};
pub(crate) use state::Tiles;
