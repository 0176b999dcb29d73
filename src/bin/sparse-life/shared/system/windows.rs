//! The functions of `unix.rs`, for Windows. There a handler has a thread of its own, and may do
//! anything.

use std::ffi::c_int;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

pub use std::io::Write as Descriptor;

pub const WRITTEN_AT_ONCE: usize = usize::MAX;

static TEMPORARY: Mutex<Option<PathBuf>> = Mutex::new(None);

/// # Safety
/// Any `handler` will do.
pub unsafe fn handle(signal: c_int, handler: fn()) {
    // SAFETY: the handler interrupts no thread. After a failure the signal has its usual effect.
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

/// Pipes cannot be polled, so it takes a second signal to leave a stalled one.
pub fn is_ready(_: &impl Write, _: Duration) -> bool {
    true
}

pub fn write(stream: &mut impl Write, bytes: &[u8]) -> io::Result<usize> {
    stream.write_all(bytes)?;
    stream.flush().map(|()| bytes.len())
}
