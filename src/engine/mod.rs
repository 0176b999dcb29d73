//! The accelerators behind the board: one SIMD kernel, and the two engines that share it.
//!
//! The engines know nothing of the edge of `i64` or of generation numbers. Their caller advances
//! them only as far as keeps every live cell on the plane.

mod block;
pub(crate) mod hashlife;
mod kernel;
mod memory;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use block::Block;
pub(crate) use hashlife::Tree;
pub(crate) use kernel::Kernel;
pub(crate) use tiles::{Draft, Tiles};

/// What one call to an engine may spend.
pub(crate) struct Budget<'a> {
    /// The most bytes that the engine may hold.
    pub memory: usize,
    /// The most work that HashLife may do. A unit is the time of one pass over one tile under Life.
    pub work: u64,
    /// The generations that the caller means to ask for in all, which decides what is worth setting up.
    pub horizon: u64,
    /// Asked every few milliseconds.
    pub is_cancelled: &'a mut dyn FnMut() -> bool,
}

impl<'a> Budget<'a> {
    /// A budget with no limit on work.
    pub fn new(memory: usize, is_cancelled: &'a mut dyn FnMut() -> bool) -> Budget<'a> {
        let (work, horizon) = (u64::MAX, 0);
        Budget {
            memory,
            work,
            horizon,
            is_cancelled,
        }
    }

    /// The same budget under another memory cap.
    pub fn with_memory(&mut self, memory: usize) -> Budget<'_> {
        Budget::new(memory, self.is_cancelled)
    }

    /// The same budget with another limit on work.
    pub fn with_work(&mut self, work: u64) -> Budget<'_> {
        Budget {
            work,
            ..Budget::new(self.memory, self.is_cancelled)
        }
    }

    pub fn poll(&mut self) -> Result<(), Halt> {
        if (self.is_cancelled)() {
            return Err(Halt::Cancelled);
        }
        Ok(())
    }

    pub fn check_memory(&self, bytes: usize) -> Result<(), Halt> {
        if bytes > self.memory {
            return Err(Halt::OutOfMemory);
        }
        Ok(())
    }
}

/// What a call to an engine got done, and what it took.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    pub generations: u64,
    pub work: u64,
}

/// Why an engine stopped short. Its cells are then as they were before the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Cancelled,
    OutOfMemory,
    OutOfWork,
}
