//! Sleeps in every task, to try out a cluster or a script.

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use howdah_api::{Job, Out, Pipeline, Result, Runner, Source, Task, Tasks};
use serde::{Deserialize, Serialize};

use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "sleep",
    summary: "Sleeps in each map and reduce task.",
    arguments: "[-m numMapper] [-r numReducer] [-mt mapSleepTime (msec)] \
                [-rt reduceSleepTime (msec)] [-recordt recordSleepTime (msec)]",
    usage_code: 2,
    jobs: |jobs| jobs.with::<Sleep>(),
    main,
};

/// The times are in milliseconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Sleep {
    maps: u32,
    reducers: u32,
    map_time: u64,
    reduce_time: u64,
    /// The most that a reducer sleeps for one key.
    record_time: u64,
}

impl Job for Sleep {
    const NAME: &str = "Sleep job";

    fn pipeline(&self) -> Result<Pipeline> {
        let Sleep { maps, reducers, map_time, reduce_time, record_time } = *self;
        let naps = reduce_time.div_ceil(record_time);
        let keys = i32::try_from(naps.saturating_mul(reducers.into()))
            .map_err(|_| args::wrong("-rt and -r need more than 2^31 records: raise -recordt."))?;
        Ok(Tasks(maps)
            .map(move |_, out| {
                nap(out.task(), map_time, |share| share)?;
                (0..keys).try_for_each(|key| out.emit(key, ()))
            })
            .partition(|key, reducers| key as u32 % reducers)
            .reduce(move |key, _, out: &mut Out<(), ()>| {
                nap(out.task(), reduce_time / naps, |_| key as f32 / keys as f32)
            })
            .reducers(reducers))
    }
}

/// Sleeps in short stretches, so that a task that is killed ends soon. `progress` turns the share
/// of the nap that is over into that of the task.
fn nap(task: Task, millis: u64, progress: impl Fn(f32) -> f32) -> Result<()> {
    let (length, started) = (Duration::from_millis(millis), Instant::now());
    while let Some(left) = length.checked_sub(started.elapsed()).filter(|left| !left.is_zero()) {
        task.progress(progress(1.0 - left.div_duration_f32(length)))?;
        std::thread::sleep(left.min(Duration::from_millis(100)));
    }
    Ok(())
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    if args.is_empty() {
        return Err(args::wrong_count());
    }
    let mut job = Sleep { maps: 1, reducers: 1, map_time: 100, reduce_time: 100, record_time: 100 };
    for option in args.chunks(2) {
        match *option {
            ["-m", count] => job.maps = args::number("-m", count)?,
            ["-r", count] => job.reducers = args::number("-r", count)?,
            ["-mt", time] => job.map_time = args::number("-mt", time)?,
            ["-rt", time] => job.reduce_time = args::number("-rt", time)?,
            ["-recordt", time] => {
                job.record_time = args::number::<NonZeroU64>("-recordt", time)?.get()
            }
            _ => return Err(args::wrong_option(option)),
        }
    }
    runner.job(&job).run()?;
    Ok(())
}
