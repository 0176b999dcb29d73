//! The functions of `unix.rs`, for Windows. Windows runs a signal handler on a thread of its own,
//! so the handler may allocate and lock.

use std::ffi::c_int;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

pub use std::io::Write as Descriptor;

pub const MAX_WRITE_BYTES: usize = usize::MAX;

static TEMPORARY: Mutex<Option<PathBuf>> = Mutex::new(None);

/// # Safety
/// There are no requirements. The function is `unsafe` to match the Unix version.
pub unsafe fn handle(signal: c_int, handler: fn()) {
    // SAFETY: the handler interrupts no thread. If registering fails, the signal keeps its
    // default action.
    let _ = unsafe { signal_hook::low_level::register(signal, handler) };
}

pub fn set_temporary(path: Option<&Path>) {
    if let Ok(mut temporary) = TEMPORARY.lock() {
        *temporary = path.map(Path::to_owned);
    }
}

pub fn remove_temporary() {
    if let Ok(Some(path)) = TEMPORARY.lock().as_deref() {
        let _ = std::fs::remove_file(path);
    }
}

/// Always true, because pipes cannot be polled here. A second signal ends a blocked write.
pub fn is_ready(_: &impl Write, _: Duration) -> bool {
    true
}

pub fn write(stream: &mut impl Write, bytes: &[u8]) -> io::Result<usize> {
    stream.write_all(bytes)?;
    stream.flush().map(|()| bytes.len())
}

pub fn address_space_limit() -> Option<u64> {
    None
}

pub fn share_one_heap() {}
