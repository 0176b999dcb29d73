//! Bounded arrays.
