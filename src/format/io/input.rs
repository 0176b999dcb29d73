//! The bytes of an input, a chunk at a time, with a poll after every read.

use std::io::{self, ErrorKind, Read};

use crate::Result;

/// How much is read or written between polls. A chunk is parsed in well under a millisecond.
pub const CHUNK_BYTES: usize = 1 << 16;

/// Adds a number of bytes to the progress and polls the budget. Fails if the reading is cancelled.
pub type Poll<'a> = &'a dyn Fn(usize) -> Result<()>;

/// [`Read::read`] as a closure. A `dyn Read` would also compile every other method of the trait.
type ReadBytes<'a> = Box<dyn FnMut(&mut [u8]) -> io::Result<usize> + 'a>;

pub struct Input<'a> {
    /// The bytes that have been read but not yet consumed by a parser.
    pub bytes: Vec<u8>,
    read: ReadBytes<'a>,
    poll: Poll<'a>,
    /// False for decompressed bytes, since progress is measured in the caller's original bytes.
    counts_as_progress: bool,
    has_ended: bool,
}

impl<'a> Input<'a> {
    pub fn new(reader: &'a mut dyn Read, poll: Poll<'a>) -> Input<'a> {
        Input {
            bytes: Vec::new(),
            read: Box::new(move |buffer| reader.read(buffer)),
            poll,
            counts_as_progress: true,
            has_ended: false,
        }
    }

    /// Continues from `reader`, which decompresses the bytes of this input.
    #[cfg(feature = "gzip")]
    pub fn replaced_by(self, mut reader: impl Read + 'a) -> Input<'a> {
        Input {
            read: Box::new(move |buffer| reader.read(buffer)),
            counts_as_progress: false,
            has_ended: false,
            ..self
        }
    }

    /// The unconsumed bytes, after reading a chunk if there are none. They stay unconsumed.
    pub fn peek(&mut self) -> Result<&[u8]> {
        if self.bytes.is_empty() {
            self.read_chunk()?;
        }
        Ok(&self.bytes)
    }

    /// Adds a chunk to `bytes`, and returns whether more may follow.
    pub fn read_chunk(&mut self) -> Result<bool> {
        let (mut filled, end) = (self.bytes.len(), self.bytes.len() + CHUNK_BYTES);
        while filled < end && !self.has_ended {
            if filled == self.bytes.len() {
                // Grow the buffer by doubling, so that a tiny input does not zero a whole chunk.
                let growth = self.bytes.capacity().max(256);
                self.bytes.resize(end.min(filled + growth), 0);
            }
            match (self.read)(&mut self.bytes[filled..]) {
                Ok(count) => {
                    (filled, self.has_ended) = (filled + count, count == 0);
                    (self.poll)(if self.counts_as_progress { count } else { 0 })?;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => (self.poll)(0)?,
                Err(error) => return Err(error.into()),
            }
        }
        self.bytes.truncate(filled);
        Ok(!self.has_ended)
    }
}
