//! What `randomwriter` and `randomtextwriter` share: maps that each write a budget of bytes.

use std::ops::Range;

use fastrand::Rng;
use howdah_api::{Result, Run, Settings, Task};
use serde::{Deserialize, Serialize};

use crate::args::{self, say};

/// The most bytes or words in a key or a value.
const MAX_LENGTH: u32 = 1 << 26;

/// How much a job writes, and in records of what lengths.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    pub maps: u32,
    bytes_per_map: u64,
    key: Range<u32>,
    value: Range<u32>,
}

impl Plan {
    /// Reads the settings that start with `prefix`. `lengths` has, for keys and then values, what
    /// follows `min` and `max` in the names of their settings, and the defaults of those.
    pub fn new(settings: &Settings, prefix: &str, lengths: [(&str, u32, u32); 2]) -> Result<Plan> {
        let name = |rest: &str| format!("{prefix}.{rest}");
        let [key, value] = lengths.map(|(part, least, most)| -> Result<Range<u32>> {
            let (min, max) = (name(&format!("min{part}")), name(&format!("max{part}")));
            let least = settings.parse(&min)?.unwrap_or(least);
            let most = settings.parse(&max)?.unwrap_or(most);
            if least > most || most > MAX_LENGTH {
                let rule = format!("{most} is not between {min} ({least}) and {MAX_LENGTH}");
                return Err(settings.invalid(&max, rule).into());
            }
            // As in Hadoop, the maximum itself is reached only if it is also the minimum.
            Ok(least..most.max(least + 1))
        });
        let (key, value) = (key?, value?);
        if key.end == 1 && value.end == 1 {
            let max = name(&format!("max{}", lengths[1].0));
            return Err(settings.invalid(&max, "empty records would never fill the output").into());
        }
        let per_map = settings.parse(&name("bytespermap"))?.unwrap_or(1_u64 << 30);
        if per_map == 0 {
            let problem = format!("Cannot have {} set to 0", name("bytespermap"));
            return Err(args::wrong_with(254, problem));
        }
        let per_host: u64 = settings.parse(&name("mapsperhost"))?.unwrap_or(10);
        let total =
            settings.parse(&name("totalbytes"))?.unwrap_or(per_map.saturating_mul(per_host));
        let bytes_per_map = per_map.min(total);
        let maps = total.checked_div(bytes_per_map).unwrap_or(0).try_into().unwrap_or(u32::MAX);
        Ok(Plan { maps, bytes_per_map, key, value })
    }

    /// Spends the budget of one map. `write` emits a record with a key and a value of the given
    /// lengths, and returns its bytes. The map's number is the seed, so a retry writes the same.
    pub fn spend(
        &self,
        task: Task,
        counter_group: &str,
        mut write: impl FnMut(&mut Rng, usize, usize) -> Result<usize>,
    ) -> Result<()> {
        let mut random = Rng::with_seed(task.index().into()).fork();
        let (mut records, mut bytes) = (0, 0);
        while bytes < self.bytes_per_map {
            let (key, value) = (random.u32(self.key.clone()), random.u32(self.value.clone()));
            bytes += write(&mut random, key as usize, value as usize)? as u64;
            records += 1;
            if records % 256 == 0 {
                task.progress(bytes as f32 / self.bytes_per_map as f32)?;
            }
        }
        task.count(counter_group, "BYTES_WRITTEN", bytes as i64)?;
        task.count(counter_group, "RECORDS_WRITTEN", records)
    }

    /// Runs the job, and says how long it took.
    pub fn report(&self, run: Run) -> Result<()> {
        const DATE: &str = "%a %b %d %T %Z %Y";
        let started = jiff::ZonedDateTime::now();
        say(format_args!("Running {} maps.\nJob started: {}", self.maps, started.strftime(DATE)))?;
        run.run()?;
        let ended = jiff::ZonedDateTime::now();
        say(format_args!("Job ended: {}", ended.strftime(DATE)))?;
        say(format_args!("The job took {} seconds.", ended.duration_since(&started).as_secs()))
    }
}
