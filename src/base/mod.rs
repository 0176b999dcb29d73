//! What every other layer uses: plain values, errors, hash tables, and the budget of a job.

pub(crate) mod address_space;
pub(crate) mod bits;
pub(crate) mod budget;
pub(crate) mod error;
pub(crate) mod geometry;
pub(crate) mod hash;
pub(crate) mod limits;
pub(crate) mod memory;
pub(crate) mod plural;
pub(crate) mod progress;
pub(crate) mod sort;
pub(crate) mod threads;
