//! System calls for signals, resource limits and file attributes, which the standard library lacks.
//!
//! Signals are handled in the handler itself and not on a helper thread, because the command must
//! also work where no thread can be started.

#![allow(unsafe_code)]

mod attributes;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use attributes::*;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
