//! Checks the coordinator's commands against what must always hold.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use howdah_engine::{
    AttemptId, Command, Counter, Counters, Event, MachineId, Phase, Plan, Task, TaskId, Verdict,
    Work,
};

use crate::cluster::Scenario;

/// A sequence of maps' records, as a hash that tells any other order or content apart.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Records {
    hash: u64,
    scale: u64,
}

impl Records {
    fn of_map(digest: u64) -> Records {
        Records { hash: digest, scale: 0x9e37_79b9_7f4a_7c15 }
    }

    fn joined(parts: impl Iterator<Item = Records>) -> Records {
        parts.fold(Records { hash: 0, scale: 1 }, |all, next| Records {
            hash: all.hash.wrapping_mul(next.scale).wrapping_add(next.hash),
            scale: all.scale.wrapping_mul(next.scale),
        })
    }
}

#[derive(Default)]
pub struct Report {
    pub elapsed: Duration,
    pub signals: u64,
    pub lost_nodes: u64,
    /// Maps whose first attempt ran on a node that holds their input.
    pub local_maps: u64,
    pub duplicates: u64,
    pub remade: u64,
    pub restarted_reducers: u64,
    pub counters: Counters,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { elapsed, signals, lost_nodes, local_maps, duplicates, remade, .. } = self;
        writeln!(f, "{} simulated seconds, {signals} signals", elapsed.as_secs())?;
        writeln!(f, "{lost_nodes} nodes lost, {remade} outputs remade, {duplicates} duplicates")?;
        writeln!(f, "{local_maps} maps started beside their input")?;
        self.counters.iter().try_for_each(|(counter, sum)| writeln!(f, "{}={sum}", counter.name))
    }
}

pub struct Audit<'a> {
    scenario: &'a Scenario,
    launched: HashSet<AttemptId>,
    machines: HashMap<AttemptId, MachineId>,
    lanes: HashMap<AttemptId, (String, u32)>,
    busy_lanes: HashSet<(String, u32)>,
    load: HashMap<MachineId, usize>,
    running: HashMap<Phase, usize>,
    winners: HashMap<TaskId, AttemptId>,
    /// What each map emitted, and what each merge and reducer was given to read.
    records: HashMap<AttemptId, Records>,
    last_read: Option<(Arc<[AttemptId]>, Records)>,
    /// Attempts that may never be kept.
    ruled_out: HashSet<AttemptId>,
    kept: HashMap<TaskId, AttemptId>,
    pub report: Report,
}

impl Audit<'_> {
    pub fn new(scenario: &Scenario) -> Audit<'_> {
        let (launched, machines, lanes, busy_lanes, load, running) = Default::default();
        let (winners, records, last_read, ruled_out, kept, report) = Default::default();
        Audit {
            scenario,
            launched,
            machines,
            lanes,
            busy_lanes,
            load,
            running,
            winners,
            records,
            last_read,
            ruled_out,
            kept,
            report,
        }
    }

    /// Launches come first among the commands, ahead of the ends that made room for them.
    pub fn check(&mut self, commands: &[Command]) {
        for command in commands {
            match command {
                Command::Publish(event) => self.check_event(event),
                Command::Kill(attempt) | Command::Discard(attempt) => {
                    assert_ne!(self.kept.get(&attempt.task), Some(attempt));
                    self.ruled_out.insert(*attempt);
                }
                Command::Keep(attempt) => {
                    assert!(!self.ruled_out.contains(attempt), "{attempt:?} must not be kept");
                    assert_eq!(self.kept.insert(attempt.task, *attempt), None, "kept twice");
                }
                Command::Release(machine) => assert_eq!(self.load.remove(machine).unwrap_or(0), 0),
                Command::Launch(..) | Command::Demand(_) => {}
            }
        }
        for command in commands {
            if let Command::Launch(task, machine) = command {
                self.check_launch(task, *machine);
            }
        }
    }

    fn check_launch(&mut self, Task { attempt, work }: &Task, machine: MachineId) {
        assert!(self.launched.insert(*attempt), "{attempt:?} was launched twice");
        self.machines.insert(*attempt, machine);
        *self.load.entry(machine).or_default() += 1;
        assert!(self.load[&machine] <= self.scenario.slots);
        *self.running.entry(attempt.task.phase).or_default() += 1;
        assert!(
            self.scenario.running_limit.is_none_or(|it| self.running[&attempt.task.phase] <= it)
        );

        let (Work::Merge(sources) | Work::Reduce(sources)) = work else { return };
        if !self.last_read.as_ref().is_some_and(|(known, _)| Arc::ptr_eq(known, sources)) {
            assert!(sources.iter().all(|source| self.winners[&source.task] == *source));
            let records = Records::joined(sources.iter().map(|source| self.records[source]));
            self.last_read = Some((Arc::clone(sources), records));
        }
        self.records.insert(*attempt, self.last_read.as_ref().unwrap().1);
    }

    fn check_event(&mut self, event: &Event) {
        match event {
            Event::AttemptStarted { attempt, host, slot, speculative } => {
                assert!(self.busy_lanes.insert((host.clone(), *slot)), "two attempts in one slot");
                self.lanes.insert(*attempt, (host.clone(), *slot));
                self.report.duplicates += u64::from(*speculative);
            }
            Event::AttemptEnded { attempt, verdict, outcome } => {
                self.busy_lanes.remove(&self.lanes.remove(attempt).expect("it ends once"));
                *self.load.get_mut(&self.machines.remove(attempt).unwrap()).unwrap() -= 1;
                *self.running.get_mut(&attempt.task.phase).unwrap() -= 1;
                if *verdict != Verdict::Succeeded {
                    assert_ne!(self.kept.get(&attempt.task), Some(attempt));
                    self.ruled_out.insert(*attempt);
                    return;
                }
                self.records
                    .extend(outcome.published.map(|it| (*attempt, Records::of_map(it.digest))));
                match (self.winners.insert(attempt.task, *attempt), attempt.task.phase) {
                    (None, _) => {}
                    (Some(_), Phase::Reduce) => self.report.restarted_reducers += 1,
                    (Some(_), _) => {
                        self.report.remade += 1;
                        self.last_read = None;
                    }
                }
            }
            _ => {}
        }
    }

    pub fn finish(self, plan: &Plan, counters: Counters) -> Report {
        let Scenario { maps, reducers, .. } = *self.scenario;
        let total = |counter| counters.get(counter).unwrap_or(0);
        assert!(self.lanes.is_empty());
        assert_eq!(self.kept.len(), (maps + reducers) as usize);
        assert_eq!(total(Counter::MAP_INPUT_RECORDS), (1..=i64::from(maps)).sum::<i64>());
        assert_eq!(total(Counter::REDUCE_INPUT_GROUPS), (1..=i64::from(reducers)).sum::<i64>());
        let launched = [Phase::Map, Phase::Merge, Phase::Reduce].map(Counter::launched).map(total);
        assert_eq!(launched.iter().sum::<i64>(), self.launched.len() as i64);

        // Every reducer that counts has read one and the same version of each map, in input order.
        let mut order: Vec<u32> = (0..maps).collect();
        order.sort_by_key(|&index| plan.maps[index as usize].position);
        let winners = order.iter().map(|&index| self.winners[&TaskId { phase: Phase::Map, index }]);
        let all = Records::joined(winners.map(|winner| self.records[&winner]));
        for index in 0..reducers {
            assert_eq!(self.records[&self.kept[&TaskId { phase: Phase::Reduce, index }]], all);
        }
        Report { counters, ..self.report }
    }
}
