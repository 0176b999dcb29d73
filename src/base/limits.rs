//! Caps on what an input or a run may cost.

use std::fmt;
use std::str::FromStr;

use crate::base::plural::counted;
use crate::{Error, ErrorKind, Result};

/// Caps on what an input or a run may cost. The defaults are above what real files need.
///
/// ```
/// use sparse_life::{ByteSize, Limits};
///
/// let limits = Limits::default().with_memory(ByteSize::mib(512)).with_live_cells(1_000_000);
/// assert_eq!(limits.memory().to_string(), "512 MiB");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    live_cells: u64,
    array_cells: u64,
    decompressed: ByteSize,
    macrocell_depth: u32,
    memory: ByteSize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            live_cells: 100_000_000,
            array_cells: 1 << 28,
            decompressed: ByteSize::mib(256),
            macrocell_depth: 256,
            memory: ByteSize::gib(if usize::BITS < 64 { 1 } else { 4 }),
        }
    }
}

impl Limits {
    /// The most live cells in a new `Board` or a cell-by-cell file: 100 million by default.
    pub fn live_cells(&self) -> u64 {
        self.live_cells
    }

    /// The most cells, live or dead, in a new array or picture: 2^28 by default.
    pub fn array_cells(&self) -> u64 {
        self.array_cells
    }

    /// The most that a gzipped input may expand to: 256 MiB by default.
    pub fn decompressed(&self) -> ByteSize {
        self.decompressed
    }

    /// The most levels in a macrocell file's tree: 256 by default.
    pub fn macrocell_depth(&self) -> u32 {
        self.macrocell_depth
    }

    /// The memory that a `Simulation`'s engines may use: 4 GiB by default, or 1 GiB where addresses
    /// have 32 bits.
    pub fn memory(&self) -> ByteSize {
        self.memory
    }

    /// Sets [`live_cells`](Self::live_cells).
    #[must_use]
    pub fn with_live_cells(self, live_cells: u64) -> Limits {
        Limits { live_cells, ..self }
    }

    /// Sets [`array_cells`](Self::array_cells).
    #[must_use]
    pub fn with_array_cells(self, array_cells: u64) -> Limits {
        Limits {
            array_cells,
            ..self
        }
    }

    /// Sets [`decompressed`](Self::decompressed).
    #[must_use]
    pub fn with_decompressed(self, decompressed: ByteSize) -> Limits {
        Limits {
            decompressed,
            ..self
        }
    }

    /// Sets [`macrocell_depth`](Self::macrocell_depth).
    #[must_use]
    pub fn with_macrocell_depth(self, macrocell_depth: u32) -> Limits {
        Limits {
            macrocell_depth,
            ..self
        }
    }

    /// Sets [`memory`](Self::memory).
    #[must_use]
    pub fn with_memory(self, memory: ByteSize) -> Limits {
        Limits { memory, ..self }
    }

    /// Fails if `population` cells are too many to list one by one.
    pub(crate) fn check_live_cells(&self, population: u128) -> Result<()> {
        if population <= u128::from(self.live_cells) {
            return Ok(());
        }
        let cause = format!(
            "{} {} more than the limit of {} for listing them one by one; \
             only a macrocell (.mc) file or a Simulation holds more",
            counted(population, "live cell"),
            if population == 1 { "is" } else { "are" },
            self.live_cells
        );
        Err(Error::new(ErrorKind::LimitExceeded, cause))
    }
}

/// An amount of memory. It parses from text such as `512M` or `4GiB`, where units are powers of 1,024.
///
/// ```
/// use sparse_life::ByteSize;
///
/// assert_eq!("64M".parse::<ByteSize>()?, ByteSize::mib(64));
/// assert_eq!("1.5 GiB".parse::<ByteSize>()?, ByteSize::mib(1536));
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ByteSize(u64);

/// The prefix of each unit, and the base-2 logarithm of its size in bytes.
const UNITS: [(&str, u32); 4] = [("T", 40), ("G", 30), ("M", 20), ("K", 10)];

impl ByteSize {
    /// That many bytes.
    pub const fn bytes(count: u64) -> ByteSize {
        ByteSize(count)
    }

    /// That many times 2^10 bytes.
    pub const fn kib(count: u64) -> ByteSize {
        ByteSize(count.saturating_mul(1 << 10))
    }

    /// That many times 2^20 bytes.
    pub const fn mib(count: u64) -> ByteSize {
        ByteSize(count.saturating_mul(1 << 20))
    }

    /// That many times 2^30 bytes.
    pub const fn gib(count: u64) -> ByteSize {
        ByteSize(count.saturating_mul(1 << 30))
    }

    /// The number of bytes.
    pub const fn as_u64(self) -> u64 {
        self.0
    }

    /// The number of bytes, or half of the address space if that is less.
    pub(crate) fn as_usize(self) -> usize {
        self.0.min(usize::MAX as u64 / 2) as usize
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match UNITS
            .iter()
            .find(|(_, shift)| self.0 != 0 && self.0.trailing_zeros() >= *shift)
        {
            Some((unit, shift)) => write!(f, "{} {unit}iB", self.0 >> shift),
            None => f.write_str(&counted(self.0.into(), "byte")),
        }
    }
}

impl FromStr for ByteSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<ByteSize> {
        let upper = text.trim().to_ascii_uppercase();
        let number = upper.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let shift = match &upper[number.len()..] {
            "" | "B" | "BYTE" | "BYTES" => Some(0),
            suffix => UNITS.iter().find_map(|&(unit, shift)| {
                matches!(suffix.strip_prefix(unit)?, "" | "B" | "IB").then_some(shift)
            }),
        };
        let bytes = shift.zip(number.trim().parse::<f64>().ok());
        match bytes.map(|(shift, count)| count * (1_u64 << shift) as f64) {
            Some(bytes) if (0.0..=u64::MAX as f64).contains(&bytes) => Ok(ByteSize(bytes as u64)),
            _ => {
                let cause = format!("{text:?} is not a size such as 512M or 4G");
                Err(Error::new(ErrorKind::Parse, cause))
            }
        }
    }
}
