//! What one agent gets of a node, from Hadoop's settings for containers.

use std::num::{NonZeroU32, NonZeroU64};

use howdah_engine::{Job, Phase, Resources, Result};

/// Hadoop's default for a task.
const TASK_MB: u64 = 1024;

/// An agent runs maps and reducers, so it is sized for the larger.
pub(super) struct Share {
    pub slots: usize,
    pub cores: u32,
    pub memory_mb: u64,
    pub is_memory_set: bool,
}

impl Share {
    pub fn of(job: &Job) -> Result<Share> {
        let (mut cores, mut memory_mb) = (1, None);
        for phase in [Phase::Map, Phase::Reduce].into_iter().take(1 + usize::from(job.reducers > 0))
        {
            let vcores =
                job.settings.parse::<NonZeroU32>(&format!("mapreduce.{phase}.cpu.vcores"))?;
            cores = cores.max(vcores.map_or(1, NonZeroU32::get));
            // Hadoop's own files say -1 for "not set".
            let given = job.settings.parse::<i32>(&format!("mapreduce.{phase}.memory.mb"))?;
            memory_mb = memory_mb.max(given.and_then(|mb| NonZeroU64::new(mb.try_into().ok()?)));
        }
        let slots = job.resources.slots.unwrap_or(1);
        let asked = memory_mb.map(|mb| mb.get().saturating_mul(slots as u64));
        // A budget that the user chose needs room around it.
        let for_budget = job.resources.memory.map(|bytes| (bytes >> 20) * 2);
        Ok(Share {
            slots,
            cores: cores.saturating_mul(slots.try_into().unwrap_or(u32::MAX)),
            memory_mb: asked
                .unwrap_or(TASK_MB.saturating_mul(slots as u64).max(for_budget.unwrap_or(0))),
            is_memory_set: asked.or(for_budget).is_some(),
        })
    }

    /// What the job may use of it.
    pub fn resources(&self, job: &Job) -> Resources {
        let eighths = eighths_for_howdah(&job.resources);
        let memory = job.resources.memory.or(Some(self.memory_mb.saturating_mul(eighths << 17)));
        Resources { memory, slots: Some(self.slots), ..job.resources.clone() }
    }
}

/// Howdah's part of an agent's memory. Half is left for the user's programs, unless those are
/// JVMs, which the budget includes.
pub(crate) fn eighths_for_howdah(resources: &Resources) -> u64 {
    if resources.jvms { 7 } else { 4 }
}
