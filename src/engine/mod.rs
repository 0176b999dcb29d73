//! The engines, which all keep one [contract](Stepper): the hash set's own step, and the
//! accelerators that share one SIMD kernel.

pub(crate) mod arena;
mod contract;
mod hashlife;
pub(crate) mod kernel;
mod sparse;
mod streamlife;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use contract::{Stepper, Stride};
pub(crate) use hashlife::{Crossing, FIRST_JUMP, HashLife, rounded_jump};
pub(crate) use kernel::{Kernel, Level};
pub(crate) use streamlife::{StreamLife, share_of_opposing_streams};
pub(crate) use tiles::{Recorder, Recording, Tiles};
