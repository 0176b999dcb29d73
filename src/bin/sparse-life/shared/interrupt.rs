//! Signals: Ctrl-C, a job scheduler's request to terminate, and the loss of the terminal.
//!
//! By default a signal ends the program at once. While there is unsaved work, signals are *caught*:
//! the first one only sets a flag, so that the work can be saved, and a second one ends the program.

use std::ffi::c_int;
use std::io;
use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::system;

/// The exit status after a signal. It is the shells' status for SIGINT.
pub const STATUS: u8 = 130;

/// A second signal within this time counts as a repeat of the first. The `timeout` program signals
/// a process and then its group, so the process gets both.
const REPEAT_TIME: Duration = Duration::from_millis(50);
/// The same for SIGHUP. A terminal that closes sends SIGHUP through the shell, and again when the
/// shell has exited.
#[cfg(unix)]
const HANGUP_REPEAT_TIME: Duration = Duration::from_secs(1);

const NEVER: u64 = u64::MAX;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
/// When the first signal arrived, in milliseconds from `START`, or `NEVER`.
static FIRST_SIGNAL: AtomicU64 = AtomicU64::new(NEVER);
static IS_CATCHING: AtomicBool = AtomicBool::new(false);
static HAS_BAR: AtomicBool = AtomicBool::new(false);

#[expect(unsafe_code, reason = "signal handlers must be async-signal-safe")]
pub fn install() {
    LazyLock::force(&START);
    // SAFETY: `on_signal` and `quit` use only atomics, the clock, `_exit`, and the functions of
    // `system` that are meant for handlers.
    unsafe {
        system::handle(SIGINT, || on_signal(REPEAT_TIME));
        system::handle(SIGTERM, || on_signal(REPEAT_TIME));
        #[cfg(windows)]
        system::handle(signal_hook::consts::SIGBREAK, || on_signal(REPEAT_TIME));
        #[cfg(unix)]
        {
            system::handle(libc::SIGHUP, || on_signal(HANGUP_REPEAT_TIME));
            system::handle(libc::SIGQUIT, || on_signal(REPEAT_TIME));
            // Ignore SIGXFSZ, so that exceeding `ulimit -f` is an ordinary write error.
            system::handle(libc::SIGXFSZ, || {});
        }
    }
}

/// Starts catching signals: the first one only makes [`requested`] true.
pub fn catch() {
    IS_CATCHING.store(true, SeqCst);
}

/// Runs `step` with signals caught or not, and then restores the previous mode. If that mode does
/// not catch signals and one has arrived, the program ends.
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
    break_if(requested())
}

/// The return value of a progress callback that cancels its job if `should_stop`.
pub fn break_if(should_stop: bool) -> ControlFlow<()> {
    match should_stop {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}

/// Records whether a progress bar is showing, which quitting must erase.
pub fn set_has_bar(has_bar: bool) {
    HAS_BAR.store(has_bar, SeqCst);
}

fn on_signal(repeat_time: Duration) {
    let now = START.elapsed().as_millis() as u64;
    let first = FIRST_SIGNAL.fetch_min(now, SeqCst).min(now);
    if !IS_CATCHING.load(SeqCst) || Duration::from_millis(now - first) > repeat_time {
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
