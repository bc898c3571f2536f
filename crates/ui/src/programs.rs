//! What a job's programs are called, and what they were given.

use howdah_engine::{Job, Plan, Program, Role};
use howdah_history::Attempt;
use howdah_streaming::Command;

use crate::words::brief;

/// The command, Java class or Rust job that plays `role`, if any does.
pub(crate) fn name(job: &Job, role: Role) -> Option<String> {
    let (program, class_settings) = match role {
        Role::Mapper => (Some(&job.mapper), ["mapreduce.job.map.class", "mapred.mapper.class"]),
        Role::Combiner => {
            (job.combiner.as_ref(), ["mapreduce.job.combine.class", "mapred.combiner.class"])
        }
        Role::Reducer => {
            (Some(&job.reducer), ["mapreduce.job.reduce.class", "mapred.reducer.class"])
        }
    };
    let class = class_settings.iter().find_map(|name| job.settings.get(name)?.rsplit('.').next());
    let line = program.and_then(Command::of).map(|command| command.line);
    let kind = |program: &Program| program.kind.rsplit(':').next().map(str::to_owned);
    line.or(class.map(str::to_owned)).or_else(|| kind(program?)).map(|name| brief(&name))
}

/// The keys of which a reducer got the most records, and how many, the hottest first. A key that
/// comes once is not hot.
pub(crate) fn hot_keys(plan: Option<&Plan>, reducer: &Attempt) -> Vec<(String, u64)> {
    // Where Java sorts the keys itself, the engine sees only whole blocks of records.
    let is_block = |plan: &Plan| plan.brief.job.map_schema.value.class_name() == "howdah.Block";
    let groups = reducer.outcome.largest_group.iter().chain(&reducer.outcome.next_largest_groups);
    let groups = groups.filter(|(_, records)| *records > 1 && !plan.is_some_and(is_block));
    groups.map(|(key, records)| (brief(key), *records)).collect()
}
