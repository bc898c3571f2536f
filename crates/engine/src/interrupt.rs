//! Turns SIGINT and SIGTERM into an orderly end while a job runs, and leaves them fatal otherwise.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

struct State {
    jobs: Mutex<usize>,
    idle: Arc<AtomicBool>,
    arrived: Arc<AtomicBool>,
}

static STATE: LazyLock<State> = LazyLock::new(|| {
    let (idle, arrived) = (Arc::new(AtomicBool::new(true)), Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        // The second signal is fatal too. If these fail the first is, and the watcher cleans up.
        let _ = flag::register_conditional_default(signal, Arc::clone(&idle));
        let _ = flag::register_conditional_default(signal, Arc::clone(&arrived));
        let _ = flag::register(signal, Arc::clone(&arrived));
    }
    State { jobs: Mutex::new(0), idle, arrived }
});

/// Signals are caught for as long as one of these lives.
pub(crate) struct Interrupts(());

impl Interrupts {
    pub fn catch() -> Interrupts {
        let mut jobs = STATE.jobs.lock();
        *jobs += 1;
        STATE.idle.store(false, SeqCst);
        Interrupts(())
    }

    pub fn arrived(&self) -> bool {
        STATE.arrived.load(SeqCst)
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        let mut jobs = STATE.jobs.lock();
        *jobs -= 1;
        if *jobs == 0 {
            STATE.idle.store(true, SeqCst);
            STATE.arrived.store(false, SeqCst);
        }
    }
}
