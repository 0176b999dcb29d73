//! The bytes of an input, a chunk at a time, with a poll after every read.

use std::io::{ErrorKind, Read};

use crate::Result;

/// A chunk is parsed in well under a millisecond.
pub(super) const CHUNK: usize = 1 << 16;

/// Tells the watcher that so many more bytes have been read, and fails if the reading should stop.
pub(super) type Poll<'a> = &'a dyn Fn(usize) -> Result<()>;

pub(super) struct Input<'a> {
    /// Read, and not yet taken away by a parser.
    pub bytes: Vec<u8>,
    reader: Box<dyn Read + 'a>,
    poll: Poll<'a>,
    /// Whether these are the caller's own bytes, in which progress is counted.
    is_original: bool,
    has_ended: bool,
}

impl<'a> Input<'a> {
    pub fn new(reader: &'a mut dyn Read, poll: Poll<'a>) -> Input<'a> {
        Input {
            bytes: Vec::new(),
            reader: Box::new(reader),
            poll,
            is_original: true,
            has_ended: false,
        }
    }

    /// The input that `reader` makes of this one.
    #[cfg(feature = "gzip")]
    pub fn replaced_by(self, reader: impl Read + 'a) -> Input<'a> {
        Input {
            reader: Box::new(reader),
            is_original: false,
            has_ended: false,
            ..self
        }
    }

    /// The first chunk, which stays to be taken.
    pub fn start(&mut self) -> Result<&[u8]> {
        if self.bytes.is_empty() {
            self.read_chunk()?;
        }
        Ok(&self.bytes)
    }

    /// Adds a chunk to `bytes`, and returns whether more may follow.
    pub fn read_chunk(&mut self) -> Result<bool> {
        let (mut filled, end) = (self.bytes.len(), self.bytes.len() + CHUNK);
        while filled < end && !self.has_ended {
            if filled == self.bytes.len() {
                // The room grows with the input, so that a few bytes do not pay for a whole chunk.
                let room = self.bytes.capacity().max(256);
                self.bytes.resize(end.min(filled + room), 0);
            }
            match self.reader.read(&mut self.bytes[filled..]) {
                Ok(count) => {
                    (filled, self.has_ended) = (filled + count, count == 0);
                    (self.poll)(if self.is_original { count } else { 0 })?;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => (self.poll)(0)?,
                Err(error) => return Err(error.into()),
            }
        }
        self.bytes.truncate(filled);
        Ok(!self.has_ended)
    }
}
