//! Gzip in both directions, within the limit on decompressed bytes.

#[cfg(not(feature = "gzip"))]
pub(super) use disabled::{compress, decompress};
#[cfg(feature = "gzip")]
pub(super) use enabled::{compress, decompress};

pub(super) const MAGIC: [u8; 2] = [0x1f, 0x8b];

#[cfg(feature = "gzip")]
mod enabled {
    use std::io::{self, Cursor, Read, Write};

    use flate2::bufread::{GzDecoder, MultiGzDecoder};
    use flate2::{Compression, write::GzEncoder};

    use super::MAGIC;
    use crate::format::input::{CHUNK, Input};
    use crate::format::parsed::Parsed;
    use crate::format::warning::{Warning, WarningKind};
    use crate::{ByteSize, Error, ErrorKind, Result};

    /// Decompresses twice. The first pass keeps nothing, so a bomb or a damaged file costs little.
    pub fn decompress<'a>(mut input: Input<'a>, parsed: &mut Parsed) -> Result<Input<'a>> {
        let limit = parsed.limits.decompressed();
        // Far more than gzip ever adds to its data.
        let most_packed = limit.as_u64().saturating_mul(2).saturating_add(1 << 20);
        while (input.bytes.len() as u64) < most_packed && input.read_chunk()? {
            parsed.check_memory(input.bytes.len())?;
        }
        let mut packed = std::mem::take(&mut input.bytes);
        parsed.set_aside(packed.len());

        let (mut rest, mut expanded) = (&packed[..], 0);
        while rest.starts_with(&MAGIC) {
            let mut member = GzDecoder::new(&mut rest);
            let mut skip = || io::copy(&mut member.by_ref().take(CHUNK as u64), &mut io::sink());
            loop {
                parsed.poll()?;
                match skip().map_err(damaged)? {
                    0 => break,
                    count => expanded += count,
                }
                if expanded > limit.as_u64() {
                    return Err(too_large(limit));
                }
            }
        }
        // Tapes and some servers pad a file with zeros or a line end.
        if rest
            .iter()
            .any(|&byte| byte != 0 && !byte.is_ascii_whitespace())
        {
            let cause = format!("the {} bytes after the gzip data were ignored", rest.len());
            parsed.add_warning(Warning::new(WarningKind::SkippedText, cause));
        }
        packed.truncate(packed.len() - rest.len());
        Ok(input.replaced_by(MultiGzDecoder::new(Cursor::new(packed))))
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
    use std::io::Write;

    use crate::format::input::Input;
    use crate::format::parsed::Parsed;
    use crate::{ByteSize, Error, ErrorKind, Result};

    pub fn decompress<'a>(_: Input<'a>, _: &mut Parsed) -> Result<Input<'a>> {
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
