//! Ctrl+C in the terminal, and the system's request to stop, for commands that have something to finish or tidy.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// The one that has come, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on the first signal is only noted, so the caller must watch [`has_come`]. A second ends the program.
pub fn put_off() {
    let is_second = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, is_second.clone())
            .and_then(|_| flag::register(signal, is_second.clone()))
            .and_then(|_| flag::register_usize(signal, SIGNAL.clone(), signal as usize))
            .expect("these signals can be caught");
    }
}

pub fn has_come() -> bool {
    SIGNAL.load(Ordering::Relaxed) != 0
}

/// Ends the program as the signal would have, so that a script that started it stops too.
pub fn obey() {
    if has_come() {
        low_level::emulate_default_handler(SIGNAL.load(Ordering::Relaxed) as i32).ok();
    }
}
