//! What only happens on several machines.

use super::*;
use crate::Published;

/// A job with one machine of `slots` on each of `hosts`, which are named by their numbers.
fn cluster(plan: &Plan, hosts: u32, slots: usize) -> Rig {
    let coordinator = Coordinator::new(plan, Venue::Cluster);
    let mut rig = Rig { coordinator, now: Duration::ZERO, joining: None };
    (0..hosts).for_each(|host| drop(rig.join(host, slots)));
    rig
}

fn placed(commands: &[Command]) -> Vec<(AttemptId, u32)> {
    let launch = |command: &Command| match command {
        Command::Launch(task, machine) => Some((task.attempt, machine.0)),
        _ => None,
    };
    commands.iter().filter_map(launch).collect()
}

fn unreadable(source: AttemptId, is_certain: bool) -> Option<Failure> {
    Some(Cause::LostOutput { sources: vec![source], why: "no".to_owned(), is_certain }.into())
}

impl Rig {
    fn join(&mut self, number: u32, slots: usize) -> Vec<Command> {
        self.send(Signal::Joined(Machine {
            id: MachineId(number),
            host: number.to_string(),
            slots,
        }))
    }

    fn lose(&mut self, number: u32) -> Vec<Command> {
        self.send(Signal::Lost(MachineId(number), "pre-empted".to_owned()))
    }
}

#[test]
fn maps_ask_for_and_go_to_the_hosts_of_their_input() {
    let mut rig = cluster(&plan(3, 0, |policy| policy.map.running_limit = Some(2)), 0, 0);
    rig.send(Signal::Located(["0", "0", "1"].map(|host| vec![host.to_owned()]).into()));
    let hosts = vec![("0".to_owned(), 2), ("1".to_owned(), 1)];
    assert!(rig.tick(0).contains(&Command::Demand(Demand { phase: Phase::Map, slots: 2, hosts })));
    assert_eq!(placed(&rig.join(1, 1)), [(map(2, 0), 1)]);
    assert_eq!(placed(&rig.join(0, 2)), [(map(0, 0), 0)]);
    assert_eq!(placed(&rig.succeed(map(2, 0))), [(map(1, 0), 0)]);
}

#[test]
fn a_retry_waits_for_another_host_and_longer_the_second_time() {
    let mut rig = cluster(&plan(2, 0, |_| {}), 2, 1);
    assert_eq!(placed(&rig.fail(map(0, 0))), []);
    assert_eq!(placed(&rig.tick(3)), [(map(0, 1), 0)]);
    rig.fail(map(0, 1));
    assert_eq!(placed(&rig.tick(100)), []);
    assert_eq!(placed(&rig.succeed(map(1, 0))), [(map(0, 2), 1)]);
}

#[test]
fn a_host_that_fails_every_task_is_rested() {
    let mut rig = cluster(&plan(10, 0, |_| {}), 3, 1);
    assert_eq!(placed(&rig.fail(map(0, 0))), [(map(3, 0), 0)]);
    assert_eq!(placed(&rig.fail(map(3, 0))), [(map(4, 0), 0)]);
    assert_eq!(placed(&rig.fail(map(4, 0))), []);
    assert_eq!(placed(&rig.tick(59)), []);
    assert_eq!(placed(&rig.tick(1)).len(), 1);
}

#[test]
fn lost_machines_use_up_no_attempts_but_not_for_ever() {
    let mut rig = cluster(&plan(1, 0, |policy| policy.map.attempts = 1), 0, 0);
    for number in 0..10 {
        assert_eq!(placed(&rig.join(number, 1)), [(map(0, number), number)]);
        rig.lose(number);
        assert_eq!(rig.succeed(map(0, number)), [], "a late answer changes nothing");
    }
    let failure = rig.finish().1.unwrap().to_string();
    assert!(failure.contains("pre-empted") && failure.contains("10 of its attempts"), "{failure}");
}

#[test]
fn of_a_straggler_and_its_duplicate_only_the_first_to_end_is_kept() {
    for (first, second) in [(map(0, 0), map(0, 1)), (map(0, 1), map(0, 0))] {
        let mut rig = cluster(&plan(2, 0, |_| {}), 2, 1);
        rig.tick(2);
        rig.succeed(map(1, 0));
        assert_eq!(placed(&rig.tick(3)), []);
        assert_eq!(placed(&rig.tick(2)), [(map(0, 1), 1)]);
        let commands = rig.succeed(first);
        assert!(
            commands.contains(&Command::Keep(first)) && commands.contains(&Command::Kill(second))
        );
        assert!(rig.succeed(second).contains(&Command::Discard(second)));
        assert_eq!(rig.finish().0.get(Counter::MAP_INPUT_RECORDS), Some(2));
    }
}

#[test]
fn no_duplicates_locally_or_when_unwanted_or_when_tasks_commit_by_themselves() {
    let mut uncommitted = plan(2, 0, |_| {});
    uncommitted.brief.job.output = None;
    let unwanted = plan(2, 0, |policy| policy.map.speculative = false);
    for mut rig in [rig(2, 0, 4, |_| {}), cluster(&unwanted, 2, 2), cluster(&uncommitted, 2, 2)] {
        rig.tick(0);
        rig.succeed(map(1, 0));
        assert_eq!(placed(&rig.tick(100)), []);
    }
}

#[test]
fn output_that_is_lost_again_and_again_fails_the_job() {
    let mut rig = cluster(&plan(1, 1, |policy| policy.reduce.attempts = 1), 1, 1);
    for round in 0..4 {
        let commands = rig.succeed(map(0, round));
        assert_eq!(launched(&commands), [reduce(0, round)]);
        assert_eq!(commands.contains(&Command::Keep(map(0, round))), round == 0);
        rig.end(reduce(0, round), unreadable(map(0, round), true));
    }
    let (counters, failure) = rig.finish();
    assert_eq!(counters.get(Counter::MAP_INPUT_RECORDS), Some(1));
    assert!(failure.unwrap().to_string().contains("the output of map 0 was lost 4 times"));
}

#[test]
fn a_file_out_of_one_hosts_reach_is_remade_only_if_a_second_host_agrees() {
    let mut rig = cluster(&plan(1, 1, |_| {}), 2, 1);
    assert_eq!(placed(&rig.succeed(map(0, 0))), [(reduce(0, 0), 0)]);
    assert_eq!(placed(&rig.end(reduce(0, 0), unreadable(map(0, 0), false))), [(reduce(0, 1), 1)]);
    assert_eq!(launched(&rig.end(reduce(0, 1), unreadable(map(0, 0), false))), [map(0, 1)]);
}

#[test]
fn a_merge_may_not_fail_even_where_reducers_may() {
    let tune = |policy: &mut Policy| {
        (policy.merge_above_reads, policy.reduce.tolerated_percent) = (0, 100)
    };
    let mut rig = cluster(&plan(2, 1, tune), 1, 2);
    rig.succeed(map(0, 0));
    let attempt = AttemptId { task: TaskId { phase: Phase::Merge, index: 0 }, number: 0 };
    let task = Task { attempt, work: Work::Merge([map(1, 0), map(0, 0)].into()) };
    assert!(rig.succeed(map(1, 0)).contains(&Command::Launch(task, MachineId(0))));
    rig.end(attempt, Some(Failure::permanent("no")));
    assert!(rig.finish().1.is_some());
}

#[test]
fn idle_machines_are_given_back() {
    let mut rig = cluster(&plan(1, 1, |_| {}), 2, 1);
    assert!(!rig.tick(9).contains(&Command::Release(MachineId(1))));
    assert_eq!(rig.tick(1), [Command::Release(MachineId(1))]);
}

#[test]
fn reducers_that_commit_by_themselves_are_not_run_twice() {
    let mut plan = plan(1, 2, |_| {});
    plan.brief.job.output = None;
    let mut rig = cluster(&plan, 1, 1);
    let emitting =
        |digest| Outcome { published: Some(Published { bytes: 1, digest }), ..Outcome::default() };
    rig.send(Signal::Ended(map(0, 0), emitting(1)));
    rig.succeed(reduce(0, 0));
    rig.end(reduce(1, 0), unreadable(map(0, 0), true));
    rig.send(Signal::Ended(map(0, 1), emitting(2)));
    assert!(rig.finish().1.unwrap().to_string().contains("map 0 emitted other records"));
}

#[test]
fn duplicates_that_fail_are_replaced_while_attempts_last_and_do_not_fail_the_task() {
    let mut rig = cluster(&plan(2, 0, |policy| policy.map.attempts = 2), 3, 1);
    rig.succeed(map(1, 0));
    for number in 1..3 {
        assert_eq!(launched(&rig.tick(10)), [map(0, number)]);
        assert_eq!(launched(&rig.tick(1)), []);
        rig.fail(map(0, number));
        rig.join(10 + number, 1);
    }
    assert_eq!(launched(&rig.tick(10)), []);
    rig.succeed(map(0, 0));
    assert_eq!(rig.finish().1, None);
}
