//! A handler interrupts a thread anywhere, so it may not allocate or lock. It may call what POSIX
//! lists as async-signal-safe.

use std::ffi::{CString, c_char, c_int};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::time::Duration;
use std::{io, mem, ptr};

pub use std::os::fd::AsFd as Descriptor;

/// A pipe that is ready takes at least this much without blocking.
pub const WRITTEN_AT_ONCE: usize = libc::PIPE_BUF;

/// Null, or a C string that belongs to whoever swaps it out.
static TEMPORARY: AtomicPtr<c_char> = AtomicPtr::new(ptr::null_mut());

/// Has `handler` called on `signal`, unless that was inherited as ignored, as under `nohup`.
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
        // SAFETY: the caller vouches for `handler`. After a failure the signal has its usual effect.
        let _ = unsafe { signal_hook::low_level::register(signal, handler) };
    }
}

/// Names the file that [`remove_temporary`] removes.
pub fn set_temporary(path: Option<&Path>) {
    let path = path.and_then(|path| CString::new(path.as_os_str().as_bytes()).ok());
    let new = path.map_or(ptr::null_mut(), CString::into_raw);
    let old = TEMPORARY.swap(new, Ordering::SeqCst);
    if !old.is_null() {
        // SAFETY: it came from `into_raw`, and the swap made it ours alone.
        drop(unsafe { CString::from_raw(old) });
    }
}

/// A handler may call this.
pub fn remove_temporary() {
    let path = TEMPORARY.swap(ptr::null_mut(), Ordering::SeqCst);
    if !path.is_null() {
        // SAFETY: it is a C string, and after the swap nobody frees it.
        unsafe { libc::unlink(path) };
    }
}

/// Waits for at most `patience` until a write to `stream` would succeed or fail at once. A handler
/// may call this.
pub fn is_ready(stream: &impl AsFd, patience: Duration) -> bool {
    let mut request = libc::pollfd {
        fd: stream.as_fd().as_raw_fd(),
        events: libc::POLLOUT,
        revents: 0,
    };
    // SAFETY: the pointer is to one valid request.
    match unsafe { libc::poll(&mut request, 1, patience.as_millis() as c_int) } {
        -1 => io::Error::last_os_error().kind() != io::ErrorKind::Interrupted,
        ready => ready > 0,
    }
}

/// One write, with no lock and no buffer. A handler may call this.
pub fn write(stream: &mut impl AsFd, bytes: &[u8]) -> io::Result<usize> {
    let descriptor = stream.as_fd().as_raw_fd();
    // SAFETY: the pointer and the length are those of a slice.
    let written = unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) };
    usize::try_from(written).map_err(|_| io::Error::last_os_error())
}
