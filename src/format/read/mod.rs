//! The part of reading that all formats share.
//!
//! [`options`] detects the format and calls its parser, which fills in a [`parsed::Parsed`]. The
//! cells wait there as [`packed_runs`] until the whole input has passed every check. Only then is
//! the pattern built, and returned as a [`loaded::Loaded`].

pub mod layers;
pub mod loaded;
pub mod options;
pub mod packed_runs;
pub mod parsed;
mod placement;
