//! Ctrl-C, and the request to terminate that a job scheduler sends.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub const STATUS: u8 = 130;

/// Some programs send a signal twice, so a second one this soon is not impatience.
const GRACE: Duration = Duration::from_secs(1);

static QUITS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C quit at once, until [`catch`] is called.
pub fn install() {
    for signal in [SIGINT, SIGTERM] {
        // If this fails, the signal keeps its usual effect.
        let _ = flag::register_conditional_shutdown(signal, STATUS.into(), QUITS_AT_ONCE.clone());
        let _ = flag::register(signal, REQUESTED.clone());
    }
}

/// From now on there is work to lose, so Ctrl-C only makes [`requested`] true.
pub fn catch() {
    QUITS_AT_ONCE.store(false, Ordering::SeqCst);
}

/// Whether the user has asked to stop. Soon after this first says so, Ctrl-C quits at once again.
pub fn requested() -> bool {
    static NOTICED: Once = Once::new();
    let requested = REQUESTED.load(Ordering::Relaxed);
    if requested {
        NOTICED.call_once(|| {
            let _ = thread::Builder::new().spawn(|| {
                thread::sleep(GRACE);
                QUITS_AT_ONCE.store(true, Ordering::SeqCst);
            });
        });
    }
    requested
}
