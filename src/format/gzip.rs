//! Gzip in both directions, within the limit on decompressed bytes.

use std::io::{Cursor, Read};

#[cfg(not(feature = "gzip"))]
pub(super) use disabled::compress;
#[cfg(not(feature = "gzip"))]
use disabled::decompress;
#[cfg(feature = "gzip")]
pub(super) use enabled::compress;
#[cfg(feature = "gzip")]
use enabled::decompress;

use crate::{ByteSize, Result};

const MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The bytes of `input`, decompressed if they are gzip.
pub(super) fn unwrap<'a>(mut input: impl Read + 'a, limit: ByteSize) -> Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    let is_gzip = start == MAGIC;
    let input = Box::new(Cursor::new(start).chain(input));
    if is_gzip {
        decompress(input, limit)
    } else {
        Ok(input)
    }
}

#[cfg(feature = "gzip")]
mod enabled {
    use std::io::{self, Cursor, Read, Write};

    use flate2::{Compression, bufread::MultiGzDecoder, write::GzEncoder};

    use crate::{ByteSize, Error, ErrorKind, Result};

    /// Decompresses twice. The first pass keeps nothing, so a bomb or a damaged file costs little.
    pub fn decompress(input: impl Read, limit: ByteSize) -> Result<Box<dyn Read>> {
        let limit_bytes = limit.as_u64();
        // Far more than gzip ever adds to its data.
        let most_packed = limit_bytes.saturating_mul(2).saturating_add(1 << 20);
        let mut packed = Vec::new();
        input.take(most_packed).read_to_end(&mut packed)?;

        let mut trial = MultiGzDecoder::new(&packed[..]).take(limit_bytes.saturating_add(1));
        if io::copy(&mut trial, &mut io::sink()).map_err(damaged)? > limit_bytes {
            return Err(too_large(limit));
        }
        Ok(Box::new(MultiGzDecoder::new(Cursor::new(packed))))
    }

    /// Compresses what `fill` writes, unless that is more than could be read back under `limit`.
    pub fn compress(
        out: &mut dyn Write,
        limit: ByteSize,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut capped = Capped {
            out: GzEncoder::new(out, Compression::default()),
            room: Some(limit.as_u64()),
        };
        let outcome = fill(&mut capped);
        capped.room.ok_or_else(|| too_large(limit))?;
        outcome?;
        Ok(capped.out.try_finish()?)
    }

    struct Capped<W> {
        out: W,
        /// `None` once it has run out.
        room: Option<u64>,
    }

    impl<W: Write> Write for Capped<W> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.room = self
                .room
                .and_then(|room| room.checked_sub(bytes.len() as u64));
            self.room.ok_or(io::ErrorKind::FileTooLarge)?;
            self.out.write_all(bytes).map(|()| bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            self.out.flush()
        }
    }

    fn damaged(error: io::Error) -> Error {
        let cause = match error.kind() {
            io::ErrorKind::UnexpectedEof => "the gzip data ends early".to_owned(),
            _ => format!("the gzip data is damaged: {error}"),
        };
        Error::new(ErrorKind::Parse, cause)
    }

    fn too_large(limit: ByteSize) -> Error {
        let cause = format!("the gzip data expands to more than the limit of {limit}");
        Error::new(ErrorKind::LimitExceeded, cause)
    }
}

#[cfg(not(feature = "gzip"))]
mod disabled {
    use std::io::{Read, Write};

    use crate::{ByteSize, Error, ErrorKind, Result};

    pub fn decompress(_: impl Read, _: ByteSize) -> Result<Box<dyn Read>> {
        Err(missing())
    }

    pub fn compress(
        _: &mut dyn Write,
        _: ByteSize,
        _: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        Err(missing())
    }

    fn missing() -> Error {
        Error::new(
            ErrorKind::Unsupported,
            "gzip needs sparse-life's `gzip` feature",
        )
    }
}
