//! Ctrl-C, the request to terminate that a job scheduler sends, and the loss of the terminal.
//!
//! A signal quits at once, whatever is running, unless there is work to lose. Then the first is
//! only noted, so that the work can be saved, and a second quits.

use std::ffi::c_int;
use std::io;
use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::system;

pub const STATUS: u8 = 130;

/// `timeout` signals a program and then its group, so a second signal this soon is an echo.
const ECHO: Duration = Duration::from_millis(50);
/// A terminal that closes sends SIGHUP through the shell, and again when the shell has gone.
#[cfg(unix)]
const HANGUP_ECHO: Duration = Duration::from_secs(1);

const NEVER: u64 = u64::MAX;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
/// In milliseconds from `START`.
static FIRST_SIGNAL: AtomicU64 = AtomicU64::new(NEVER);
static IS_CATCHING: AtomicBool = AtomicBool::new(false);
static HAS_BAR: AtomicBool = AtomicBool::new(false);

#[expect(unsafe_code, reason = "a handler must be vouched for")]
pub fn install() {
    LazyLock::force(&START);
    // SAFETY: `on_signal` and `quit` use only atomics, the clock, `_exit`, and the functions of
    // `system` that are meant for handlers.
    unsafe {
        system::handle(SIGINT, || on_signal(ECHO));
        system::handle(SIGTERM, || on_signal(ECHO));
        #[cfg(unix)]
        {
            system::handle(libc::SIGHUP, || on_signal(HANGUP_ECHO));
            system::handle(libc::SIGQUIT, || on_signal(ECHO));
            // A file that outgrows `ulimit -f` is then an error like any other.
            system::handle(libc::SIGXFSZ, || {});
        }
    }
}

/// From now on there is work to lose, so the first signal only makes [`requested`] true.
pub fn catch() {
    IS_CATCHING.store(true, SeqCst);
}

/// Does `step` with signals caught or not, and then goes back to how it was.
pub fn catching<T>(is_catching: bool, step: impl FnOnce() -> T) -> T {
    let was_catching = IS_CATCHING.swap(is_catching, SeqCst);
    let result = step();
    IS_CATCHING.store(was_catching, SeqCst);
    if !was_catching && requested() {
        quit();
    }
    result
}

/// Whether the user has asked to stop.
pub fn requested() -> bool {
    FIRST_SIGNAL.load(SeqCst) != NEVER
}

/// Breaks if the user has asked to stop.
pub fn poll() -> ControlFlow<()> {
    match requested() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}

/// Says whether quitting must wipe a progress bar from standard error.
pub fn set_has_bar(has_bar: bool) {
    HAS_BAR.store(has_bar, SeqCst);
}

fn on_signal(echo: Duration) {
    let now = START.elapsed().as_millis() as u64;
    let first = FIRST_SIGNAL.fetch_min(now, SeqCst).min(now);
    if !IS_CATCHING.load(SeqCst) || Duration::from_millis(now - first) > echo {
        quit();
    }
}

fn quit() -> ! {
    system::remove_temporary();
    if HAS_BAR.load(SeqCst) && system::is_ready(&io::stderr(), Duration::ZERO) {
        let _ = system::write(&mut io::stderr(), b"\r\x1b[2K");
    }
    signal_hook::low_level::exit(c_int::from(STATUS))
}
