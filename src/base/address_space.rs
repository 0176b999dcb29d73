//! How much more the process may allocate under `ulimit -v` and `ulimit -d`.
//!
//! Those limits count capacity that is reserved and never touched, which the memory cap does not.
//! Most allocations abort the process if they fail, so large jobs ask here first.

use std::cell::Cell;

/// The bytes that are kept free for small allocations, and for saving the job after it has failed.
const MARGIN: usize = 16 << 20;
/// Requests for fewer bytes are granted unchecked, out of the margin.
const MIN_CHECKED_BYTES: usize = 2 << 20;

/// Whether the limits leave room to allocate `bytes` more.
#[inline]
pub(crate) fn has_room_for(bytes: usize) -> bool {
    bytes < MIN_CHECKED_BYTES
        || !system::is_limited()
        || system::can_map(bytes.saturating_add(MARGIN))
}

/// Like [`has_room_for`], for a job that holds `bytes` and may double its lists before it next asks.
/// It is cheap to call often, because the system is asked again only once `bytes` has changed by a
/// sixteenth.
#[inline]
pub(crate) fn can_double(bytes: usize) -> bool {
    bytes < MIN_CHECKED_BYTES || can_double_large(bytes)
}

fn can_double_large(bytes: usize) -> bool {
    thread_local! {
        static LAST_GRANTED: Cell<usize> = const { Cell::new(0) };
    }
    if bytes.abs_diff(LAST_GRANTED.get()) < bytes / 16 {
        return true;
    }
    let is_granted = has_room_for(bytes);
    LAST_GRANTED.set(if is_granted { bytes } else { 0 });
    is_granted
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no getrlimit or mmap")]
mod system {
    pub fn is_limited() -> bool {
        [libc::RLIMIT_AS, libc::RLIMIT_DATA]
            .iter()
            .any(|&resource| {
                let mut limit = libc::rlimit {
                    rlim_cur: libc::RLIM_INFINITY,
                    rlim_max: libc::RLIM_INFINITY,
                };
                // SAFETY: the pointer is to a valid `rlimit`.
                unsafe { libc::getrlimit(resource, &mut limit) };
                limit.rlim_cur != libc::RLIM_INFINITY
            })
    }

    /// Maps `bytes` and unmaps them again. No page is touched, and the allocator is not involved,
    /// since it might keep what it was given.
    pub fn can_map(bytes: usize) -> bool {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: the system picks an unused address, and only that new mapping is unmapped.
        unsafe {
            let start = libc::mmap(std::ptr::null_mut(), bytes, access, flags, -1, 0);
            start != libc::MAP_FAILED && libc::munmap(start, bytes) == 0
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn is_limited() -> bool {
        false
    }

    pub fn can_map(_: usize) -> bool {
        true
    }
}
