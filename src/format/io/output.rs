//! The bytes of an output, a chunk at a time, with a poll after every write.

use std::fmt;
use std::io::{self, Write};

use super::input::CHUNK_BYTES;
use crate::Result;
use crate::base::budget::Budget;

pub struct Output<'a, 'b> {
    bytes: Vec<u8>,
    writer: &'a mut dyn Write,
    /// The budget's memory is what a writer may allocate in addition to the pattern.
    pub budget: &'a mut Budget<'b>,
}

impl<'a, 'b> Output<'a, 'b> {
    pub fn new(writer: &'a mut dyn Write, budget: &'a mut Budget<'b>) -> Self {
        let bytes = Vec::new();
        Output {
            bytes,
            writer,
            budget,
        }
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.extend_from_slice(bytes);
        self.flush_if_full()
    }

    #[inline]
    pub fn repeat(&mut self, bytes: &[u8], mut count: u64) -> Result<()> {
        while count > 0 {
            let part = count.min(CHUNK_BYTES as u64);
            match *bytes {
                [byte] => self.bytes.resize(self.bytes.len() + part as usize, byte),
                _ => (0..part).for_each(|_| self.bytes.extend_from_slice(bytes)),
            }
            self.flush_if_full()?;
            count -= part;
        }
        Ok(())
    }

    /// For `write!` and `writeln!`.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Result<()> {
        self.bytes.write_fmt(text)?;
        self.flush_if_full()
    }

    #[inline]
    fn flush_if_full(&mut self) -> Result<()> {
        if self.bytes.len() >= CHUNK_BYTES {
            self.flush()?;
        }
        Ok(())
    }

    /// Writes out the buffered bytes.
    pub fn flush(&mut self) -> Result<()> {
        let mut rest = &self.bytes[..];
        while !rest.is_empty() {
            match self.writer.write(rest) {
                Ok(0) => return Err(io::Error::from(io::ErrorKind::WriteZero).into()),
                Ok(count) => {
                    rest = &rest[count..];
                    self.budget.progress.done += count as u64;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
            self.budget.poll()?;
        }
        self.bytes.clear();
        Ok(())
    }
}
