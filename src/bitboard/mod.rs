//! [`Bitboard`]: a torus of 64×64 cells as a plain value, for programs that try small patterns by
//! the million.
//!
//! The cells are in the layout of the kernel's [`Torus`](crate::engine::kernel::Torus). A
//! coordinate from -32 to 31 has the *index* of its row or bit, from 0 to 63.
//!
//! A caller's crate is usually built for the baseline of its target, so each operation that gains
//! from wider vectors picks its instruction set when it is called, which costs two loads and two
//! predictable branches.
//!
//! | File | Job |
//! |---|---|
//! | `set` | The type: its cells, queries and conversions |
//! | `operators` | Set operators and comparisons |
//! | `moves` | Translations, transforms, dilation and components |
//! | `offsets` | Testing a pattern at all 4,096 offsets at once |
//! | `step` | Life, and [`BitboardRule`] for any other rule |

mod moves;
mod offsets;
mod operators;
mod set;
mod step;
#[cfg(test)]
mod tests;

pub use set::Bitboard;
pub use step::BitboardRule;
