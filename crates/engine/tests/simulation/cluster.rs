//! A cluster made of a queue of things that will happen.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use howdah_engine::{
    AttemptId, Brief, Cause, Command, Coordinator, Counter, CustomSplit, Failure, Job, JobId,
    Machine, MachineId, MapInput, MapSplit, Outcome, Output, Phase, Plan, Program, Published,
    Signal, Task, Venue, Work,
};
use howdah_formats::{OutputFormat, Schema};
use howdah_storage::Location;

use crate::audit::{Audit, Report};

const TICK: Duration = Duration::from_millis(50);
const BETWEEN_REPORTS: Duration = Duration::from_secs(3);
/// How long the scheduler takes to grant a node.
const START_UP: Duration = Duration::from_secs(2);
/// What one map emits.
const MAP_BYTES: u64 = 1_000_000_000;
const REPLICAS: usize = 3;

pub struct Scenario {
    pub seed: u64,
    pub maps: u32,
    pub reducers: u32,
    pub nodes: usize,
    /// On each node.
    pub slots: usize,
    pub running_limit: Option<usize>,
    pub merge_above_reads: Option<u64>,
    pub faults: Faults,
}

/// The chances are for each attempt.
#[derive(Clone, Copy)]
pub struct Faults {
    pub failing: f32,
    /// Takes ten times as long.
    pub straggling: f32,
    /// Falls silent, and does not even answer a kill.
    pub hanging: f32,
    pub damaged: f32,
    /// Emits other records than another attempt at its task.
    pub erratic_maps: f32,
    pub seconds_between_lost_nodes: u64,
}

enum Happening {
    Tick,
    Join(usize),
    LoseNode,
    /// An attempt reports, or ends if it is due.
    Step(AttemptId),
}

struct Attempt {
    work: Work,
    started: Duration,
    ends: Duration,
}

struct Cluster<'a> {
    scenario: &'a Scenario,
    random: fastrand::Rng,
    now: Duration,
    /// By time, and then by the order in which they were put in.
    agenda: BTreeMap<(Duration, u64), Happening>,
    scheduled: u64,
    /// The nodes that the job neither has nor has asked for.
    spare: Vec<usize>,
    machines: BTreeMap<MachineId, usize>,
    joined: u32,
    wanted_slots: usize,
    replicas: Vec<[usize; REPLICAS]>,
    /// Those of a lost node stay, and answer late.
    attempts: BTreeMap<AttemptId, Attempt>,
    damaged: BTreeSet<AttemptId>,
    coordinator: Coordinator,
    audit: Audit<'a>,
}

/// Runs the job to its end, and panics unless it succeeds with all as it should be.
pub fn simulate(scenario: &Scenario) -> Report {
    let mut random = fastrand::Rng::with_seed(scenario.seed);
    let plan = plan(scenario, &mut random);
    let nodes = |_| [(); REPLICAS].map(|()| random.usize(..scenario.nodes));
    let replicas: Vec<_> = (0..scenario.maps).map(nodes).collect();
    let hosts = replicas.iter().map(|nodes| nodes.map(host).into()).collect();
    let (now, agenda, scheduled, machines, joined, wanted_slots, attempts, damaged) =
        Default::default();
    let (coordinator, audit) = (Coordinator::new(&plan, Venue::Cluster), Audit::new(scenario));
    let spare = (0..scenario.nodes).collect();
    let mut cluster = Cluster {
        scenario,
        random,
        now,
        agenda,
        scheduled,
        spare,
        machines,
        joined,
        wanted_slots,
        replicas,
        attempts,
        damaged,
        coordinator,
        audit,
    };
    cluster.send(Signal::Located(hosts));
    cluster.schedule(Duration::ZERO, Happening::Tick);
    cluster.schedule(START_UP * 2, Happening::LoseNode);
    while !cluster.coordinator.is_over() {
        let ((now, _), happening) = cluster.agenda.pop_first().unwrap();
        assert!(now < Duration::from_secs(24 * 3600), "seed {} is stuck", scenario.seed);
        cluster.now = now;
        cluster.happen(happening);
    }
    let (counters, failure) = cluster.coordinator.finish();
    assert_eq!(failure, None, "seed {}", scenario.seed);
    Report { elapsed: cluster.now, ..cluster.audit.finish(&plan, counters) }
}

fn plan(scenario: &Scenario, random: &mut fastrand::Rng) -> Plan {
    let mut job = Job::new("simulated", Program::identity(), Program::identity());
    job.reducers = scenario.reducers;
    job.output =
        Some(Output::new(Location::local("/unused".as_ref()), OutputFormat::Raw, Schema::TEXT));
    job.policy.map.running_limit = scenario.running_limit;
    job.policy.reduce.running_limit = scenario.running_limit;
    job.policy.merge_above_reads =
        scenario.merge_above_reads.unwrap_or(job.policy.merge_above_reads);
    let mut positions: Vec<_> = (0..scenario.maps).collect();
    random.shuffle(&mut positions);
    let map = |position| {
        let description = format!("hdfs://cluster/input/part-{position:05}:0+{MAP_BYTES}");
        let split = CustomSplit { description, size: MAP_BYTES, data: Vec::new() };
        MapInput { input: 0, position, split: MapSplit::Custom(split) }
    };
    let brief = Brief { id: JobId::now(), job, map_count: positions.len(), staging: None };
    Plan { brief, maps: positions.into_iter().map(map).collect() }
}

fn host(node: usize) -> String {
    format!("node-{node}")
}

impl Cluster<'_> {
    fn schedule(&mut self, delay: Duration, happening: Happening) {
        self.scheduled += 1;
        self.agenda.insert((self.now + delay, self.scheduled), happening);
    }

    fn happens(&mut self, chance: f32) -> bool {
        self.random.f32() < chance
    }

    fn happen(&mut self, happening: Happening) {
        let Scenario { nodes, slots, faults, .. } = *self.scenario;
        match happening {
            Happening::Tick => {
                self.send(Signal::Tick);
                self.schedule(TICK, Happening::Tick);
                while (nodes - self.spare.len()) * slots < self.wanted_slots
                    && let Some(node) = self.spare.pop()
                {
                    self.schedule(START_UP, Happening::Join(node));
                }
            }
            Happening::Join(node) => {
                self.joined += 1;
                self.machines.insert(MachineId(self.joined), node);
                self.send(Signal::Joined(Machine {
                    id: MachineId(self.joined),
                    host: host(node),
                    slots,
                }));
            }
            Happening::LoseNode => {
                let node = self.random.usize(..nodes);
                if let Some((&machine, _)) = self.machines.iter().find(|(_, on)| **on == node) {
                    self.machines.remove(&machine);
                    self.spare.push(node);
                    self.audit.report.lost_nodes += 1;
                    self.send(Signal::Lost(machine, "its node is gone".to_owned()));
                }
                let pause = self.random.u64(1..2 * faults.seconds_between_lost_nodes);
                self.schedule(Duration::from_secs(pause), Happening::LoseNode);
            }
            Happening::Step(attempt) => self.step(attempt),
        }
    }

    fn send(&mut self, signal: Signal) {
        let commands = self.coordinator.handle(self.now, signal);
        self.audit.report.signals += 1;
        self.audit.check(&commands);
        for command in commands {
            match command {
                Command::Launch(task, machine) => self.launch(task, self.machines[&machine]),
                // A kill may cross with the attempt's success.
                Command::Kill(attempt) => {
                    _ = self.attempts.get_mut(&attempt).map(|it| it.ends = self.now)
                }
                Command::Demand(demand) => self.wanted_slots = demand.slots,
                Command::Release(machine) => {
                    self.spare.push(self.machines.remove(&machine).unwrap())
                }
                Command::Keep(_) | Command::Discard(_) | Command::Publish(_) => {}
            }
        }
    }

    fn launch(&mut self, Task { attempt, work }: Task, node: usize) {
        let Scenario { maps, reducers, faults, .. } = *self.scenario;
        // In maps' outputs, each of which takes ten seconds to pass through a task.
        let size = match &work {
            Work::Map(_) => {
                let is_local = self.replicas[attempt.task.index as usize].contains(&node);
                self.audit.report.local_maps += u64::from(is_local && attempt.number == 0);
                1.0
            }
            Work::Merge(sources) => sources.len() as f32,
            Work::Reduce(_) => maps as f32 / reducers as f32,
        };
        let pace =
            if self.happens(faults.straggling) { 10.0 } else { 0.8 + 0.4 * self.random.f32() };
        if !self.happens(faults.hanging) {
            let ends = self.now + Duration::from_secs_f32(10.0 * size * pace);
            self.attempts.insert(attempt, Attempt { work, started: self.now, ends });
            self.schedule(BETWEEN_REPORTS, Happening::Step(attempt));
        }
    }

    fn step(&mut self, attempt: AttemptId) {
        let Attempt { started, ends, .. } = self.attempts[&attempt];
        if self.now < ends {
            self.schedule(BETWEEN_REPORTS.min(ends - self.now), Happening::Step(attempt));
            let progress = (self.now - started).div_duration_f32(ends - started);
            return self.send(Signal::Alive(attempt, progress));
        }
        let work = self.attempts.remove(&attempt).unwrap().work;
        let outcome = self.outcome(attempt, &work);
        self.send(Signal::Ended(attempt, outcome));
    }

    /// Failed attempts count and write like the others, so that it would show if one were taken.
    fn outcome(&mut self, attempt: AttemptId, work: &Work) -> Outcome {
        let (faults, own_number) = (self.scenario.faults, u64::from(attempt.task.index) + 1);
        let mut outcome =
            Outcome { wrote_files: attempt.task.phase != Phase::Merge, ..Outcome::default() };
        match work {
            Work::Map(_) => {
                outcome.counters.add(Counter::MAP_INPUT_RECORDS, own_number as i64);
                let digest = if self.happens(faults.erratic_maps) {
                    self.random.u64(..)
                } else {
                    own_number
                };
                // Small jobs get the small pieces of a large one.
                let bytes = MAP_BYTES / 5_000 * u64::from(self.scenario.reducers);
                outcome.published = Some(Published { bytes, digest });
            }
            Work::Merge(_) => {}
            Work::Reduce(_) => {
                outcome.counters.add(Counter::REDUCE_INPUT_GROUPS, own_number as i64)
            }
        }
        if let Work::Merge(sources) | Work::Reduce(sources) = work {
            let sources: Vec<_> =
                sources.iter().copied().filter(|it| self.damaged.contains(it)).collect();
            // Damage to a file spoils some of its partitions only.
            if !sources.is_empty() && self.random.bool() {
                let why = "it is damaged".to_owned();
                outcome.failure = Some(Cause::LostOutput { sources, why, is_certain: true }.into());
            }
        }
        if self.happens(faults.failing) {
            outcome.failure = Some(Failure::transient("bad luck"));
        }
        if attempt.task.phase != Phase::Reduce && self.happens(faults.damaged) {
            self.damaged.insert(attempt);
        }
        outcome
    }
}
