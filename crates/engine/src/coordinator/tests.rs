mod cluster;

use howdah_formats::{OutputFormat, Schema};
use howdah_storage::Location;

use super::*;
use crate::{Brief, CustomSplit, Job, JobId, Machine, MachineId, MapSplit, Output, Program};

/// A coordinator with a clock that the test moves.
struct Rig {
    coordinator: Coordinator,
    now: Duration,
    joining: Option<Machine>,
}

/// A local job, whose machine joins at the first tick.
fn rig(maps: u32, reducers: u32, slots: usize, tune: impl FnOnce(&mut Policy)) -> Rig {
    let joining = Some(Machine { id: MachineId(0), host: "here".to_owned(), slots });
    let coordinator = Coordinator::new(&plan(maps, reducers, tune), Venue::Local);
    Rig { coordinator, now: Duration::ZERO, joining }
}

/// Maps are numbered against their input order, as when the largest split comes last.
fn plan(maps: u32, reducers: u32, tune: impl FnOnce(&mut Policy)) -> Plan {
    let mut job = Job { reducers, ..Job::new("test", Program::identity(), Program::identity()) };
    let folder = Location::local("/unused".as_ref());
    job.output = Some(Output::new(folder, OutputFormat::Raw, Schema::TEXT));
    tune(&mut job.policy);
    let split = |position| {
        let split = CustomSplit { description: format!("split {position}"), ..Default::default() };
        MapInput { input: 0, position, split: MapSplit::Custom(split) }
    };
    let brief = Brief { id: JobId::now(), job, map_count: maps as usize, staging: None };
    Plan { brief, maps: (0..maps).rev().map(split).collect() }
}

fn map(index: u32, number: u32) -> AttemptId {
    AttemptId { task: TaskId { phase: Phase::Map, index }, number }
}

fn reduce(index: u32, number: u32) -> AttemptId {
    AttemptId { task: TaskId { phase: Phase::Reduce, index }, number }
}

fn launched(commands: &[Command]) -> Vec<AttemptId> {
    let launch = |command: &Command| match command {
        Command::Launch(task, _) => Some(task.attempt),
        _ => None,
    };
    commands.iter().filter_map(launch).collect()
}

impl Rig {
    fn send(&mut self, signal: Signal) -> Vec<Command> {
        self.coordinator.handle(self.now, signal)
    }

    fn tick(&mut self, seconds: u64) -> Vec<Command> {
        self.now += Duration::from_secs(seconds);
        let signal = self.joining.take().map_or(Signal::Tick, Signal::Joined);
        self.send(signal)
    }

    /// Ends an attempt that wrote files and read one record.
    fn end(&mut self, attempt: AttemptId, failure: Option<Failure>) -> Vec<Command> {
        let mut outcome = Outcome { failure, wrote_files: true, ..Outcome::default() };
        outcome.counters.add(Counter::MAP_INPUT_RECORDS, 1);
        self.send(Signal::Ended(attempt, outcome))
    }

    fn succeed(&mut self, attempt: AttemptId) -> Vec<Command> {
        self.end(attempt, None)
    }

    fn fail(&mut self, attempt: AttemptId) -> Vec<Command> {
        self.end(attempt, Some(Failure::transient("flaky")))
    }

    fn finish(self) -> (Counters, Option<Failure>) {
        assert!(self.coordinator.is_over());
        self.coordinator.finish()
    }
}

#[test]
fn reducers_read_the_winning_maps_in_input_order() {
    let mut rig = rig(3, 1, 2, |_| {});
    assert_eq!(launched(&rig.tick(0)), [map(0, 0), map(1, 0)]);
    let commands = rig.fail(map(1, 0));
    assert_eq!(launched(&commands), [map(1, 1)]);
    assert!(commands.contains(&Command::Discard(map(1, 0))));
    assert_eq!(launched(&rig.succeed(map(1, 1))), [map(2, 0)]);
    assert!(rig.succeed(map(2, 0)).contains(&Command::Keep(map(2, 0))));
    let work = Work::Reduce([map(2, 0), map(1, 1), map(0, 0)].into());
    assert!(
        rig.succeed(map(0, 0))
            .contains(&Command::Launch(Task { attempt: reduce(0, 0), work }, MachineId(0)))
    );
    rig.send(Signal::Ended(reduce(0, 0), Outcome::default()));
    let (counters, failure) = rig.finish();
    assert_eq!((counters.get(Counter::MAP_INPUT_RECORDS), failure), (Some(3), None));
}

#[test]
fn the_last_failed_attempt_fails_the_job_and_kills_the_rest() {
    let mut rig = rig(3, 1, 2, |policy| policy.map.attempts = 2);
    rig.tick(0);
    rig.fail(map(0, 0));
    let commands = rig.fail(map(0, 1));
    assert!(commands.contains(&Command::Kill(map(1, 0))) && launched(&commands).is_empty());
    assert!(!rig.coordinator.is_over());
    assert!(rig.succeed(map(1, 0)).contains(&Command::Discard(map(1, 0))));
    let failure = rig.finish().1.unwrap();
    assert_eq!((failure.attempt(), failure.input()), (Some(map(0, 1)), Some("split 2")));
}

#[test]
fn a_permanent_failure_is_not_retried() {
    let mut rig = rig(1, 1, 1, |_| {});
    rig.tick(0);
    rig.end(map(0, 0), Some(Failure::permanent("damaged")));
    assert_eq!(rig.finish().1.unwrap().cause(), &Cause::Permanent("damaged".into()));
}

#[test]
fn a_share_of_tasks_may_fail() {
    for (failing, survives) in [(1, true), (2, false)] {
        let mut rig =
            rig(4, 0, 4, |policy| (policy.map.attempts, policy.map.tolerated_percent) = (1, 25));
        rig.tick(0);
        (0..failing).for_each(|index| drop(rig.fail(map(index, 0))));
        (failing..4).for_each(|index| drop(rig.succeed(map(index, 0))));
        assert_eq!(rig.finish().1.is_none(), survives);
    }
}

#[test]
fn a_silent_attempt_is_killed_and_then_given_up_on() {
    let mut rig = rig(2, 0, 2, |policy| policy.timeout = Some(Duration::from_secs(10)));
    rig.tick(0);
    rig.tick(8);
    rig.send(Signal::Alive(map(1, 0), 0.5));
    let commands = rig.tick(3);
    assert!(commands.contains(&Command::Kill(map(0, 0))));
    assert!(!commands.contains(&Command::Kill(map(1, 0))));
    assert_eq!(launched(&rig.tick(4)), [map(0, 1)]);
    assert_eq!(rig.succeed(map(0, 0)), [], "a late answer changes nothing");
}

#[test]
fn the_limit_on_running_tasks_holds() {
    let mut rig = rig(0, 5, 4, |policy| policy.reduce.running_limit = Some(2));
    assert_eq!(launched(&rig.tick(0)), [reduce(0, 0), reduce(1, 0)]);
}

#[test]
fn a_job_with_no_tasks_is_over_at_once() {
    let mut rig = rig(0, 0, 2, |_| {});
    rig.tick(0);
    assert_eq!(rig.finish().1, None);
}
