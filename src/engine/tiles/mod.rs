//! The tile engine: a hash map of bit-packed tiles, of which only the changing ones are stepped.
//!
//! **Tiles.** A tile owns 28×28 cells, stored in the middle of a 32×32 bitmap whose margin is
//! empty. A pass fills the margin from the neighbours, which makes the tile's window, and runs two
//! generations. Rows of tiles are staggered like bricks, so a tile has six neighbours and not eight.
//!
//! **Sleep.** A tile whose window did not change over a pass will not change over the next, so
//! still lifes and blinkers cost nothing. A change wakes just the tiles whose windows hold it, and
//! creates them if need be. A missing tile is therefore asleep, and empty in both generations.
//!
//! **Odd generations.** Sleep needs whole passes, so an odd generation is only noted as owed.
//! Queries step the tiles that they read, and the next advance carries on from the even one.
//!
//! **Gliders** that have outrun the pattern leave the tiles: see [`escaped`].
//!
//! **Threads.** Each thread takes a band of rows, with a ghost copy of the row beyond either end.
//! Errors from the unknown world behind a ghost row need 28 generations to cross it, so the
//! threads meet only once in 14 passes, called an epoch, to refresh their ghosts.
//!
//! **The budget.** An edit or a change of rule only notes what it has upset. All that can take long
//! or need many new tiles waits for the start of an advance, where it can be cancelled or refused
//! with no generation half done.

mod advance;
mod band;
mod edit;
mod epoch;
mod escaped;
mod layout;
mod pass;
mod query;
mod rebuild;
mod release;
mod schedule;
mod seams;
mod state;
mod stepper;
#[cfg(test)]
mod tests;

pub(crate) use state::Tiles;
