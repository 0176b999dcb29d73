//! A bitmap of 512×512 cells in which most soups run from their first generation to their census.
//!
//! A soup is small, short-lived and one of millions, so what counts is what the engines may neglect:
//! the cost of starting, of finding out that nothing happens any more, and of listing cells.
//!
//! | File | Job |
//! |---|---|
//! | `chunks` | Sets of squares of 8×8 cells, and how windows cover them |
//! | `window` | Steps 64×64 cells in registers |
//! | `arena` | The bitmap. Windows follow what changes, eight generations at a time. |
//! | `ships` | Takes lone spaceships out of the bitmap, and puts them back before they meet anything |
//! | `shapes` | Cuts a arena that has period 2 into objects |
//! | `run` | One soup, until it is proven to have settled or is handed over to a `Simulation` |

mod run;
mod shapes;
mod ships;
#[cfg(test)]
mod tests;

pub(super) use run::{SoupEnding, SoupRunner};
