//! What the standard library lacks for handling signals.
//!
//! A signal is dealt with in its handler and not by a thread, since there may be none to be had.

#![allow(unsafe_code)]

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
