//! Signals and resource limits on Unix. A signal handler can interrupt a thread anywhere, so it must
//! not allocate or lock, and may call only what POSIX lists as async-signal-safe.

use std::ffi::{CString, c_char, c_int};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::time::Duration;
use std::{io, mem, ptr};

pub use std::os::fd::AsFd as Descriptor;

/// A pipe that polls as ready accepts at least this many bytes without blocking.
pub const MAX_WRITE_BYTES: usize = libc::PIPE_BUF;

/// The path of the temporary file being written, or null. Whoever swaps the pointer out owns it.
static TEMPORARY: AtomicPtr<c_char> = AtomicPtr::new(ptr::null_mut());

/// Installs `handler`, unless the process inherited `signal` as ignored, as it does under `nohup`.
///
/// # Safety
/// `handler` must be async-signal-safe.
pub unsafe fn handle(signal: c_int, handler: fn()) {
    // SAFETY: all zeros are a valid `sigaction`, and a null new action only reads the old one.
    let is_ignored = unsafe {
        let mut old: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut old) == 0 && old.sa_sigaction == libc::SIG_IGN
    };
    if !is_ignored {
        // SAFETY: the caller guarantees that `handler` is async-signal-safe. If registering fails,
        // the signal keeps its default action.
        let _ = unsafe { signal_hook::low_level::register(signal, handler) };
    }
}

/// Names the file that [`remove_temporary`] removes.
pub fn set_temporary(path: Option<&Path>) {
    let path = path.and_then(|path| CString::new(path.as_os_str().as_bytes()).ok());
    let new = path.map_or(ptr::null_mut(), CString::into_raw);
    let old = TEMPORARY.swap(new, Ordering::SeqCst);
    if !old.is_null() {
        // SAFETY: `old` came from `into_raw`, and the swap gave this thread sole ownership.
        drop(unsafe { CString::from_raw(old) });
    }
}

/// Deletes the temporary file, if there is one. A signal handler may call this.
pub fn remove_temporary() {
    let path = TEMPORARY.swap(ptr::null_mut(), Ordering::SeqCst);
    if !path.is_null() {
        // SAFETY: `path` is a valid C string, and after the swap no other code can free it.
        unsafe { libc::unlink(path) };
    }
}

/// Waits for at most `timeout` until a write to `stream` would not block. A signal handler may
/// call this.
pub fn is_ready(stream: &impl AsFd, timeout: Duration) -> bool {
    let mut request = libc::pollfd {
        fd: stream.as_fd().as_raw_fd(),
        events: libc::POLLOUT,
        revents: 0,
    };
    // SAFETY: the pointer is to one valid request.
    match unsafe { libc::poll(&mut request, 1, timeout.as_millis() as c_int) } {
        -1 => io::Error::last_os_error().kind() != io::ErrorKind::Interrupted,
        ready => ready > 0,
    }
}

/// One write, with no lock and no buffer. A signal handler may call this.
pub fn write(stream: &mut impl AsFd, bytes: &[u8]) -> io::Result<usize> {
    let descriptor = stream.as_fd().as_raw_fd();
    // SAFETY: the pointer and the length are those of a slice.
    let written = unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) };
    usize::try_from(written).map_err(|_| io::Error::last_os_error())
}

/// The lower of `ulimit -v` and `ulimit -d` in bytes, if either is set.
pub fn address_space_limit() -> Option<u64> {
    let soft_limit = |resource| {
        let mut limit = libc::rlimit {
            rlim_cur: libc::RLIM_INFINITY,
            rlim_max: libc::RLIM_INFINITY,
        };
        // SAFETY: the pointer is to a valid `rlimit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit.rlim_cur
    };
    #[cfg(not(target_os = "openbsd"))]
    let lowest = soft_limit(libc::RLIMIT_AS).min(soft_limit(libc::RLIMIT_DATA));
    #[cfg(target_os = "openbsd")]
    let lowest = soft_limit(libc::RLIMIT_DATA);
    #[allow(clippy::unnecessary_cast, reason = "the type differs between systems")]
    (lowest != libc::RLIM_INFINITY).then_some(lowest as u64)
}

/// Stops glibc from reserving 64 MiB of address space for each thread that allocates.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only changes a setting of the allocator.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
