//! What is probably a mistake, or a waste of time, in a job that works.
//!
//! A hint that does not apply teaches people to read none, so each asks for good evidence.

use std::time::Duration;

use howdah_engine::{
    Counter, Counters, Input, Job, MapInput, MapSplit, Phase, Plan, Program, Routing,
};
use howdah_formats::{Codec, InputFormat};
use howdah_shuffle::keys::{KeyFields, KeyOrder, Partitioner};
use howdah_storage::{Status, Storage};
use howdah_streaming::Command;

use crate::Grammar;
use crate::watch::Facts;

const PARTITION_OPTIONS: &str = "mapreduce.partition.keypartitioner.options";
const PARTITION_FIELDS: &str = "num.key.fields.for.partition";
const SORT_OPTIONS: &str = "mapreduce.partition.keycomparator.options";
const PARTITIONERS: [&str; 2] = ["mapred.partitioner.class", "mapreduce.job.partitioner.class"];
const COMPARATOR: &str = "mapreduce.job.output.key.comparator.class";
const KEY_FIELDS: &str = "stream.num.map.output.key.fields";

/// With fewer records, or less time, nothing is worth tuning.
const MANY_RECORDS: i64 = 5000;
const LONG: Duration = Duration::from_secs(1);
/// Programs that take whole lines, and have no use for a tab.
const LINE_TOOLS: [&str; 8] = ["cat", "uniq", "wc", "sort", "head", "tail", "grep", "egrep"];
/// The starts of hidden names that are nobody's data.
const BOOKKEEPING: [&str; 9] =
    ["_SUCCESS", "_logs", "_skipped", "_temporary", "_partition", "._", ".DS_", ".git", ".howdah"];

/// The hints that the job's description is enough for.
pub(crate) fn before(job: &Job, grammar: Grammar) -> Vec<String> {
    let mut hints = Vec::new();
    if job.reducers == 0 {
        return hints;
    }
    let is_set = |name: &&str| job.settings.get(name).is_some_and(|value| !value.trim().is_empty());
    if let Some(name) = [PARTITION_OPTIONS, PARTITION_FIELDS].into_iter().find(is_set)
        && !PARTITIONERS.iter().any(is_set)
    {
        let option = grammar.pick("-partitioner ", "-D mapred.partitioner.class=");
        hints.push(format!(
            "{name} has no effect without {option}org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
        ));
    }
    if is_set(&SORT_OPTIONS) && !is_set(&COMPARATOR) {
        hints.push(format!(
            "{SORT_OPTIONS} has no effect without -D {COMPARATOR}=\
             org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator"
        ));
    }
    if Command::of(&job.mapper).is_none() {
        return hints;
    }
    let in_key = job.settings.parse(KEY_FIELDS).ok().flatten().unwrap_or(1).max(1);
    for (name, fields) in key_options(job) {
        let wanted = fields.highest_field();
        if fields.separator() == line_separator(job).as_bytes() && wanted > in_key {
            hints.push(format!(
                "{name} points past the key: it names field {wanted}, and the key ends after field \
                 {in_key}; add -D {KEY_FIELDS}={wanted}"
            ));
        }
    }
    hints
}

/// The hints that take a finished run.
pub(crate) fn after(facts: &Facts, counters: &Counters, grammar: Grammar) -> Vec<String> {
    let Some(plan) = &facts.plan else { return Vec::new() };
    let (job, total) = (&plan.brief.job, |counter: Counter| counters.get(counter).unwrap_or(0));
    let hints = [
        no_tab(facts, job),
        key_lacks_field(facts, job),
        hot_key(facts, job, &total),
        bottleneck(facts, plan, &total, grammar),
        small_files(plan, grammar),
    ];
    hints.into_iter().flatten().collect()
}

/// Names the files that were passed over for their first character alone.
pub(crate) fn hidden_inputs(job: &Job) -> Option<String> {
    let (storage, mut hidden) = (Storage::new(&job.settings), Vec::new());
    let is_hidden = |file: &Status| file.location.name().starts_with(['.', '_']);
    for input in &job.inputs {
        let Input::Files(files) = input else { continue };
        for pattern in &files.paths {
            let found = storage.glob(pattern, files.bare).ok()?;
            let named = storage.resolve(pattern, files.bare).ok()?;
            for entry in found {
                if entry.is_dir && (entry.location == named || !is_hidden(&entry)) {
                    hidden
                        .extend(storage.list(&entry.location).ok()?.into_iter().filter(is_hidden));
                } else if entry.location != named && is_hidden(&entry) {
                    hidden.push(entry);
                }
            }
        }
    }
    hidden.retain(|file| {
        let name = file.location.name();
        let is_bookkeeping = BOOKKEEPING.iter().any(|start| name.starts_with(start))
            || [".crc", ".swp", "_metadata"].iter().any(|end| name.ends_with(end));
        !file.is_dir && file.len > 0 && !is_bookkeeping
    });
    let (first, more) = (&hidden.first()?.location, hidden.len() - 1);
    let others = if more == 0 { String::new() } else { format!(" (and {more} more)") };
    Some(format!(
        "{first}{others} was not read: a name that starts with _ or . is hidden from jobs; rename \
         it if it is input"
    ))
}

fn key_options(job: &Job) -> impl Iterator<Item = (&str, &KeyFields)> {
    let has_count = job.settings.get(PARTITION_FIELDS).is_some();
    let partition = match &job.routing {
        Routing::By(Partitioner::Fields(fields)) if has_count => Some((PARTITION_FIELDS, fields)),
        Routing::By(Partitioner::Fields(fields)) => Some((PARTITION_OPTIONS, fields)),
        _ => None,
    };
    let sort = if let KeyOrder::Fields(fields) = &job.order { Some(fields) } else { None };
    partition.into_iter().chain(sort.map(|fields| (SORT_OPTIONS, fields)))
}

fn line_separator(job: &Job) -> &str {
    job.settings.get("stream.map.output.field.separator").unwrap_or("\t")
}

/// Where a key has a separator of its own, only a real key shows how many fields there are.
fn key_lacks_field(facts: &Facts, job: &Job) -> Option<String> {
    const WHOLE_KEY: usize = 100;
    let (key, _) =
        facts.largest_group.as_ref().filter(|(key, _)| (1..WHOLE_KEY).contains(&key.len()))?;
    key_options(job).find_map(|(name, fields)| {
        let (separator, wanted) = (str::from_utf8(fields.separator()).ok()?, fields.highest_field());
        (separator != line_separator(job) && key.split(separator).count() < wanted as usize).then(|| {
            format!(
                "{name} points past the key: it names field {wanted}, which {key:?} lacks when it \
                 is cut at {separator:?} (mapreduce.map.output.key.field.separator)"
            )
        })
    })
}

/// A bare word is a fine key, and so is a whole line for `uniq`. `word 1` is a mistake.
fn no_tab(facts: &Facts, job: &Job) -> Option<String> {
    let line = facts.bare_line.as_ref().filter(|_| !facts.has_values)?;
    let (_, last) = line.trim().rsplit_once([' ', ',', ';', ':', '|'])?;
    let is_own = |program: &Program| {
        Command::of(program).is_some_and(|command| {
            let name = command.words().first().and_then(|word| word.rsplit('/').next());
            name.is_some_and(|name| !LINE_TOOLS.contains(&name))
        })
    };
    let looks_like_count = is_own(&job.mapper) && last.parse::<f64>().is_ok();
    let separator = match line_separator(job) {
        "\t" => "tab".to_owned(),
        other => format!("{other:?}"),
    };
    (is_own(&job.reducer) || looks_like_count).then(|| {
        format!(
            "the mapper's lines have no {separator}, so all of {line:?} is the key, and equal first \
             fields may reach different reducers; print a {separator} after the key, or set \
             stream.map.output.field.separator"
        )
    })
}

fn hot_key(facts: &Facts, job: &Job, total: &dyn Fn(Counter) -> i64) -> Option<String> {
    let (key, size) = facts.largest_group.as_ref()?;
    let (records, keys) =
        (total(Counter::REDUCE_INPUT_RECORDS), total(Counter::REDUCE_INPUT_GROUPS));
    let share = *size as f64 / records as f64;
    let share_of_others = (1.0 - share) / (keys - 1).max(1) as f64;
    let is_hot =
        share >= (1.2 / f64::from(job.reducers)).max(0.25) && share >= 4.0 * share_of_others;
    let has_combiner = job.combiner.is_some();
    (records >= MANY_RECORDS && is_hot).then(|| {
        format!(
            "the hot key {key:?} has {:.0}% of the records, and one reducer gets them all; {}spread \
             it over several keys",
            share * 100.0,
            if has_combiner { "" } else { "add a combiner, or " }
        )
    })
}

/// A process for each of very many files, each too small to pay for one.
fn small_files(plan: &Plan, grammar: Grammar) -> Option<String> {
    const MANY_FILES: usize = 1000;
    const SMALL: u64 = 64 << 10;
    Command::of(&plan.brief.job.mapper).filter(|command| !command.header)?;
    let is_small_file = |map: &&MapInput| match &map.split {
        MapSplit::Files(split) => {
            matches!(&split.ranges[..], [it] if it.start == 0 && it.len < SMALL)
        }
        MapSplit::Custom(_) => false,
    };
    let count = plan.maps.iter().filter(is_small_file).count();
    let flag = grammar.pick(
        "-inputformat CombineTextInputFormat -D stream.map.input.ignoreKey=true",
        "--join-files",
    );
    let is_lines =
        |input: &Input| matches!(input, Input::Files(it) if it.format == InputFormat::LINES);
    (count >= MANY_FILES.max(plan.maps.len() / 2) && plan.brief.job.inputs.iter().all(is_lines)).then(|| {
        format!(
            "the mapper was started once for each of {count} small files; if it need not tell them \
             apart, add {flag}"
        )
    })
}

/// A user's program that had the machine to itself for most of the job.
fn bottleneck(
    facts: &Facts,
    plan: &Plan,
    total: &dyn Fn(Counter) -> i64,
    grammar: Grammar,
) -> Option<String> {
    let job = &plan.brief.job;
    let (task, &alone) = facts.alone.iter().max_by_key(|(_, alone)| **alone)?;
    let is_limited =
        job.policy.of(task.phase).running_limit == Some(1) || job.resources.slots() == 1;
    // The search for a fatal record takes time that no flag would win back.
    if alone < LONG.max(facts.elapsed / 2) || is_limited || total(Counter::skipped(task.phase)) > 0
    {
        return None;
    }
    let command = crate::sources::command(job, task.phase)?;
    let (slots, seconds) = (job.resources.slots(), facts.elapsed.as_secs_f64());
    let time = format!("ran alone for {:.1} of the job's {seconds:.1} s", alone.as_secs_f64());
    if task.phase == Phase::Reduce {
        let flag = grammar.pick(format!("-numReduceTasks {slots}"), "--reducers auto".to_owned());
        let can_share = total(Counter::REDUCE_INPUT_GROUPS) > 1 && command.line != "cat";
        return (job.reducers == 1
            && can_share
            && total(Counter::REDUCE_INPUT_RECORDS) >= MANY_RECORDS)
            .then(|| {
                format!("the one reducer {time}; if it treats each key by itself, add {flag}")
            });
    }
    let MapSplit::Files(split) = &plan.maps[task.index as usize].split else { return None };
    let file = &split
        .ranges
        .first()
        .filter(|_| total(Counter::MAP_INPUT_RECORDS) >= MANY_RECORDS)?
        .location;
    if Codec::from_suffix(file.name()).is_some_and(|codec| codec != Codec::Bzip2) {
        let way = grammar.pick(
            "store it unpacked, as bzip2 or as several files",
            "unpack it into a pipe to `howdah run`, which --maps then cuts up",
        );
        return Some(format!(
            "{file} is compressed so that it cannot be split, and its map {time}; {way}"
        ));
    }
    let flag = grammar.pick("-D mapreduce.job.maps=", "--maps ");
    (plan.maps.len() < slots).then(|| format!("the map of {file} {time}; add {flag}{slots}"))
}
