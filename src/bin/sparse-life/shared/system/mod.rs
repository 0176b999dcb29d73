//! System calls for handling signals, which the standard library lacks.
//!
//! Signals are handled in the handler itself and not on a helper thread, because the command must
//! also work where no thread can be started.

#![allow(unsafe_code)]

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
