//! From a job's request to the options of `salloc`.

use std::env;
use std::num::NonZeroU64;

use howdah_engine::{Failure, Result};

use super::tools::{self, Node};
use crate::scheduler::Request;

/// The setting that fixes the size of the allocation.
const SIZE: &str = "howdah.slurm.tasks";
/// The most shares that a job takes unless that setting says more. Others use the cluster too.
const MODEST: u64 = 64;

/// The options for an allocation with room for up to `most` shares, on no `shunned` node.
pub(super) fn options(request: &Request, most: usize, shunned: &[String]) -> Result<Vec<String>> {
    let queue = request.queue.clone().or_else(|| env::var("SALLOC_PARTITION").ok());
    let all = tools::nodes()?;
    let is_asked = |node: &&Node| match &queue {
        Some(names) => names.split(',').any(|name| name == node.partition),
        None => node.is_default,
    };
    let nodes: Vec<_> = all.iter().filter(is_asked).collect();
    if nodes.is_empty() {
        let mut known: Vec<_> = all.iter().map(|node| node.partition.as_str()).collect();
        known.sort_unstable();
        known.dedup();
        let problem = match &queue {
            Some(name) => format!("Slurm has no partition {name}"),
            None => "Slurm has no default partition".to_owned(),
        };
        let fix = format!("likely fix: set mapreduce.job.queuename to one of {}", known.join(", "));
        return Err(Failure::permanent(problem).with_note(fix));
    }

    let cores = u64::from(request.cores);
    let per_cpu = request.memory_mb.div_ceil(cores);
    // Hadoop's default is no reason to leave cores idle, nor to refuse a cluster that counts no memory.
    let is_plenty = nodes.iter().all(|node| node.memory_mb >= node.cpus * per_cpu);
    let per_cpu = (request.is_memory_set || is_plenty).then_some(per_cpu);
    let fit =
        |cpus: u64, memory_mb: u64| cpus.min(per_cpu.map_or(cpus, |mb| memory_mb / mb)) / cores;
    let rooms = nodes.iter().map(|node| fit(node.cpus, node.memory_mb));
    let (largest, total) = (rooms.clone().max().unwrap_or(0), rooms.sum::<u64>());
    if largest == 0 {
        let most = |of: fn(&Node) -> u64| nodes.iter().map(|node| of(node)).max().unwrap_or(0);
        return Err(Failure::permanent(format!(
            "no node of the partition {} has {cores} cores and {} MB of memory; the most are {} and {}",
            nodes[0].partition,
            request.memory_mb,
            most(|node| node.cpus),
            most(|node| node.memory_mb),
        )));
    }
    let free: u64 = nodes.iter().map(|node| fit(node.idle_cpus, node.free_memory_mb)).sum();
    // On a full cluster, one node's worth is soon had and is no trickle.
    let size = request.settings.parse::<NonZeroU64>(SIZE)?;
    let size = size.map_or(free.max(largest).min(MODEST), |size| size.get().min(total));

    let mut options = vec![
        format!(
            "--job-name={}",
            request.name.replace(char::is_control, " ").chars().take(200).collect::<String>()
        ),
        format!("--comment={}", request.id),
        format!("--ntasks={}", size.min(most as u64).max(1)),
        format!("--cpus-per-task={cores}"),
        // The loss of one node is not the job's end.
        "--no-kill".to_owned(),
    ];
    options.extend(per_cpu.map(|mb| format!("--mem-per-cpu={mb}M")));
    options.extend(queue.map(|name| format!("--partition={name}")));
    options.extend((!shunned.is_empty()).then(|| format!("--exclude={}", shunned.join(","))));
    options.extend(priority(request)?);
    Ok(options)
}

/// Slurm lets users lower a priority, and only administrators set one.
fn priority(request: &Request) -> Result<Option<String>> {
    let Some(priority) = &request.priority else { return Ok(None) };
    Ok(match priority.to_ascii_uppercase().as_str() {
        "VERY_HIGH" | "HIGH" | "NORMAL" | "DEFAULT" => None,
        "LOW" => Some("--nice=100".to_owned()),
        "VERY_LOW" => Some("--nice=10000".to_owned()),
        number => {
            let expected = "expected a number, or VERY_LOW, LOW, NORMAL, HIGH or VERY_HIGH";
            let invalid = |_| request.settings.invalid("mapreduce.job.priority", expected);
            // To Slurm, 0 means that the job is held.
            let number = number.parse::<u32>().map_err(invalid)?;
            (number > 0).then(|| format!("--priority={number}"))
        }
    })
}
