//! Slurm's commands that answer a question, and what their answers mean.

use std::process::{Command, Stdio};

use howdah_engine::{Failure, Result};
use howdah_storage::describe;

/// What a command prints, or else what it complains of.
fn ask(program: &str, arguments: &[&str]) -> Result<String> {
    let mut command = Command::new(program);
    // The user's defaults for listings would hide jobs and partitions.
    for (name, _) in std::env::vars_os() {
        if [b"SINFO_".as_slice(), b"SQUEUE_"].iter().any(|p| name.as_encoded_bytes().starts_with(p))
        {
            command.env_remove(name);
        }
    }
    let ended = command.args(arguments).stdin(Stdio::null()).output();
    let ended = ended.map_err(|error| cannot_run(program, &error))?;
    if !ended.status.success() {
        let said = [ended.stderr, ended.stdout].concat();
        let said = String::from_utf8_lossy(&said);
        return Err(Failure::permanent(format!("Slurm does not answer: {}", said.trim_end())));
    }
    Ok(String::from_utf8_lossy(&ended.stdout).into_owned())
}

pub(super) fn cannot_run(program: &str, error: &std::io::Error) -> Failure {
    Failure::permanent(format!("cannot run Slurm's {program}: {}", describe(error)))
}

/// The address of the first controller.
pub(super) fn controller() -> Result<String> {
    let configuration = ask("scontrol", &["show", "config"])?;
    let line = configuration.lines().find(|line| line.starts_with("SlurmctldHost"));
    // It is `HOST`, or `HOST(ADDRESS)`.
    let host = line.and_then(|line| line.trim_end_matches([')', ' ']).rsplit(['(', ' ']).next());
    host.map(str::to_owned).ok_or_else(|| Failure::permanent("Slurm names no SlurmctldHost"))
}

/// The names in a list such as `node[1-3,7]`.
pub(super) fn host_names(list: &str) -> Result<Vec<String>> {
    if !list.contains('[') {
        return Ok(list.split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect());
    }
    Ok(ask("scontrol", &["show", "hostnames", list])?.lines().map(str::to_owned).collect())
}

/// The numbers in a list such as `4(x2),8`.
pub(super) fn counts(list: &str) -> Option<Vec<u32>> {
    let mut counts = Vec::new();
    for item in list.split(',') {
        let (count, times) = item.trim_end_matches(')').split_once("(x").unwrap_or((item, "1"));
        counts.extend(std::iter::repeat_n(count.parse::<u32>().ok()?, times.parse().ok()?));
    }
    Some(counts)
}

/// Where a job stands, in Slurm's words.
pub(super) struct Standing {
    pub state: String,
    pub reason: String,
    pub nodes: String,
}

pub(super) fn standing(job: &str) -> Result<Standing> {
    let line = ask("squeue", &["--noheader", "--states=all", "--jobs", job, "--format=%T|%N|%r"])?;
    let mut fields = line.trim().splitn(3, '|').map(str::to_owned);
    let [state, nodes, reason] = [(); 3].map(|()| fields.next().unwrap_or_default());
    Ok(Standing { state, reason, nodes })
}

/// A node, as a member of one partition.
#[derive(Debug, PartialEq)]
pub(super) struct Node {
    pub partition: String,
    pub is_default: bool,
    pub cpus: u64,
    pub idle_cpus: u64,
    pub memory_mb: u64,
    pub free_memory_mb: u64,
}

pub(super) fn nodes() -> Result<Vec<Node>> {
    let format = "--Format=Partition:200,CPUsState:40,Memory:20,AllocMem:20";
    Ok(ask("sinfo", &["--noheader", "--all", "--Node", format])?.lines().filter_map(node).collect())
}

fn node(line: &str) -> Option<Node> {
    let [partition, cpus, memory, taken] = line.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let [_allocated, idle, _other, total] = cpus.split('/').collect::<Vec<_>>()[..] else {
        return None;
    };
    let memory_mb: u64 = memory.parse().ok()?;
    Some(Node {
        partition: partition.trim_end_matches('*').to_owned(),
        is_default: partition.ends_with('*'),
        cpus: total.parse().ok()?,
        idle_cpus: idle.parse().ok()?,
        memory_mb,
        free_memory_mb: memory_mb.saturating_sub(taken.parse().ok()?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_counts_are_spelt_out() {
        assert_eq!(counts("4(x2),8,1(x3)"), Some(vec![4, 4, 8, 1, 1, 1]));
        assert_eq!(counts(""), None);
    }
}
