//! Gzip in both directions, within the limit on decompressed bytes.

#[cfg(not(feature = "gzip"))]
pub use disabled::{compress, decompress};
#[cfg(feature = "gzip")]
pub use enabled::{compress, decompress};

pub const MAGIC: [u8; 2] = [0x1f, 0x8b];

#[cfg(feature = "gzip")]
mod enabled {
    use std::io::{self, BufRead, Cursor, Read, Write};

    use flate2::bufread::{GzDecoder, MultiGzDecoder};
    use flate2::{Compression, write::GzEncoder};

    use super::MAGIC;
    use crate::base::plural::counted;
    use crate::format::io::input::{CHUNK_BYTES, Input};
    use crate::format::read::parsed::Parsed;
    use crate::format::warning::{Warning, WarningKind};
    use crate::{ByteSize, Error, ErrorKind, Result};

    /// Returns the decompressed input. The data is first decompressed once without being stored, so
    /// that a decompression bomb or a damaged file is refused before anything is parsed.
    pub fn decompress<'a>(mut input: Input<'a>, parsed: &mut Parsed) -> Result<Input<'a>> {
        let limit = parsed.limits.decompressed();
        // Gzip never enlarges data this much, so a longer input cannot be within the limit.
        let max_compressed = limit.as_u64().saturating_mul(2).saturating_add(1 << 20);
        while (input.bytes.len() as u64) < max_compressed && input.read_chunk()? {
            parsed.check_memory(input.bytes.len())?;
        }
        parsed.reserve_memory(input.bytes.len());
        let mut compressed = Cursor::new(std::mem::take(&mut input.bytes));

        // A file may be several gzip members, one after another.
        let (mut chunk, mut expanded) = (vec![0; CHUNK_BYTES], 0);
        while compressed.fill_buf()?.starts_with(&MAGIC) {
            let mut member = GzDecoder::new(compressed);
            loop {
                parsed.poll()?;
                match member.read(&mut chunk).map_err(damaged)? {
                    0 => break,
                    count => expanded += count as u64,
                }
                if expanded > limit.as_u64() {
                    return Err(too_large(limit));
                }
            }
            compressed = member.into_inner();
        }
        let end = compressed.position() as usize;
        let mut compressed = compressed.into_inner();
        let rest = &compressed[end..];
        // Tapes and some servers pad a file with zeros or a line end.
        if rest
            .iter()
            .any(|&byte| byte != 0 && !byte.is_ascii_whitespace())
        {
            let (bytes, verb) = (
                counted(rest.len() as u128, "byte"),
                if rest.len() == 1 { "was" } else { "were" },
            );
            let cause = format!("the {bytes} after the gzip data {verb} ignored");
            parsed.add_warning(Warning::new(WarningKind::SkippedText, cause));
        }
        compressed.truncate(end);
        Ok(input.replaced_by(MultiGzDecoder::new(Cursor::new(compressed))))
    }

    /// Compresses what `fill` writes. Fails past `limit` bytes, since the file could not then be read
    /// back under the same limits.
    pub fn compress(
        out: &mut dyn Write,
        limit: ByteSize,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut capped = Capped {
            out: GzEncoder::new(out, Compression::default()),
            bytes_left: Some(limit.as_u64()),
        };
        let outcome = fill(&mut capped);
        capped.bytes_left.ok_or_else(|| too_large(limit))?;
        outcome?;
        Ok(capped.out.try_finish()?)
    }

    /// A writer that fails once it has been given too many bytes.
    struct Capped<W> {
        out: W,
        /// `None` once the limit has been exceeded.
        bytes_left: Option<u64>,
    }

    impl<W: Write> Write for Capped<W> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.bytes_left = self
                .bytes_left
                .and_then(|bytes_left| bytes_left.checked_sub(bytes.len() as u64));
            self.bytes_left.ok_or(io::ErrorKind::FileTooLarge)?;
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

    use crate::format::io::input::Input;
    use crate::format::read::parsed::Parsed;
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
