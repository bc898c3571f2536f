//! Many calls to storage at a time, for commands that touch many files.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::network::REQUESTS_AT_ONCE;
use crate::{Location, Status, Volume};

/// The items are shared out in runs: several for each thread, so that all finish together.
const RUNS_FOR_A_THREAD: usize = 4;

/// Does `work` to each item on up to `threads` threads, and gives the outcomes in order.
pub fn at_once<T: Sync, R: Send + Sync>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
) -> impl Iterator<Item = R> {
    let threads = threads.min(items.len()).max(1);
    // Long runs keep the threads in different folders: the system locks a folder to add a name.
    let runs: Vec<_> = items.chunks((items.len() / threads / RUNS_FOR_A_THREAD).max(1)).collect();
    let outcomes: Vec<_> = runs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let take_runs = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in claims.take_while(|index| *index < runs.len()) {
            outcomes[index].get_or_init(|| runs[index].iter().map(&work).collect::<Vec<_>>());
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If a thread cannot be had, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, take_runs);
        }
        take_runs();
    });
    outcomes.into_iter().filter_map(OnceLock::into_inner).flatten()
}

/// How many threads are worth starting for this many small calls to `volume`.
pub fn calls_at_once(volume: &Volume, calls: usize) -> usize {
    /// About as many calls to a disk's cache as starting a thread costs.
    const FEW: usize = 64;
    match volume.is_remote() {
        true => REQUESTS_AT_ONCE,
        false if calls < 2 * FEW => 1,
        false => cores().min(calls / FEW),
    }
}

/// How many of these copies are worth making at once. Small files keep a client waiting for its
/// server, and large ones need buffers.
pub fn copies_at_once<'a>(copies: impl Iterator<Item = (&'a Status, &'a Location)>) -> usize {
    const SMALL: u64 = 4 << 20;
    let (mut is_remote, mut large) = (false, 0);
    for (from, to) in copies {
        is_remote |= from.location.volume().is_remote() || to.volume().is_remote();
        large += usize::from(from.len > SMALL);
    }
    if is_remote && large <= cores() { cores().max(REQUESTS_AT_ONCE) } else { cores() }
}

fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}
