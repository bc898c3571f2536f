//! Jobs are recorded, and read back.

mod masking;
mod older_releases;

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::time::Duration;

use howdah_engine::{
    AttemptId, Brief, Counter, Counters, CustomSplit, Event, Failure, Input, Job, JobId, Observer,
    Outcome, Phase, Plan, Program, TaskId, Verdict, plan_maps,
};
use howdah_history::{Error, History, Limits, Recorder, State};
use howdah_storage::Storage;
use tempfile::TempDir;

const SEEN: Counter = Counter { group: "Audit", name: "Seen" };

fn history() -> (TempDir, History) {
    let folder = tempfile::tempdir().unwrap();
    let history = History::at(folder.path().join("history"));
    (folder, history)
}

fn plan(millis: u64) -> Plan {
    let job = Job::new("a job", Program::identity(), Program::identity());
    let brief = Brief { id: JobId { millis, number: 1 }, job, map_count: 0, staging: None };
    Plan { brief, maps: [].into() }
}

fn begin(history: &History, plan: &Plan) -> Recorder {
    let mut recorder = Recorder::new(history.clone());
    recorder.begin(plan);
    recorder
}

/// Reports a map that counted one and logged `log`.
fn map(recorder: &mut Recorder, index: u32, log: &str, failure: Option<Failure>) {
    let attempt = AttemptId { task: TaskId { phase: Phase::Map, index }, number: 0 };
    let verdict = if failure.is_some() { Verdict::Failed } else { Verdict::Succeeded };
    let mut outcome = Outcome { failure, log: log.to_owned(), ..Outcome::default() };
    outcome.counters.add(SEEN, 1);
    recorder.observe(
        Duration::from_millis(1),
        &Event::AttemptStarted {
            attempt,
            host: "localhost".to_owned(),
            slot: 0,
            speculative: false,
        },
    );
    recorder.observe(Duration::from_millis(2), &Event::AttemptEnded { attempt, verdict, outcome });
}

fn end(recorder: &mut Recorder, failure: Option<Failure>) {
    let ended = Event::JobEnded { counters: Counters::default(), failure };
    recorder.observe(Duration::from_millis(3), &ended);
}

#[test]
fn a_job_is_read_while_it_runs_and_after_it_has_failed() {
    let (_folder, history) = history();
    let mut recorder = begin(&history, &plan(1));
    map(&mut recorder, 0, "hello\n", None);
    recorder.observe(Duration::ZERO, &Event::Progress { map: 0.5, reduce: 0.0 });
    assert!(recorder.tick().is_continue());
    let job = history.latest().unwrap();
    assert_eq!((job.state(), job.progress()), (State::Running, (0.5, 0.0)));
    assert_eq!(job.counters().unwrap().get(SEEN), Some(1));
    assert_eq!(job.attempts().unwrap()[0].outcome.log, "hello\n");
    assert_eq!(job.plan().unwrap(), plan(1));

    end(&mut recorder, Some(Failure::permanent("no good")));
    let job = history.latest().unwrap();
    assert_eq!((job.state(), job.error()), (State::Failed, Some("no good")));
    assert_eq!(job.failure().unwrap(), Some(Failure::permanent("no good")));
    assert_eq!(job.elapsed(), Some(Duration::from_millis(3)));
}

#[test]
fn custom_splits_come_back_in_their_order() {
    let ((_folder, history), mut plan) = (history(), plan(1));
    let job = &mut plan.brief.job;
    let splits = [2, 3, 1].map(|size| CustomSplit { size, ..CustomSplit::default() });
    job.inputs = vec![Input::Custom(splits.into()); 2];
    plan.maps = plan_maps(job, &Storage::new(&job.settings)).unwrap().into();
    begin(&history, &plan);
    assert_eq!(history.latest().unwrap().plan().unwrap(), plan);
}

#[test]
fn a_job_that_stopped_in_the_middle_of_a_line_has_died() {
    let (_folder, history) = history();
    map(&mut begin(&history, &plan(1)), 0, "", None);
    for name in ["status.jsonl", "events.jsonl"] {
        let path = history.latest().unwrap().folder().join(name);
        OpenOptions::new().append(true).open(path).unwrap().write_all(b"{\"end\xff").unwrap();
    }
    let job = history.latest().unwrap();
    assert_eq!((job.state(), job.attempts().unwrap().len()), (State::Died, 1));
}

#[test]
fn a_hundred_thousand_chatty_maps_leave_room_for_a_failed_one() {
    let (_folder, history) = history();
    let mut recorder = begin(&history, &plan(1));
    let chatter = "x".repeat(200);
    (0..100_000).for_each(|index| map(&mut recorder, index, &chatter, None));
    map(&mut recorder, 100_000, &chatter, Some(Failure::permanent("no good")));
    end(&mut recorder, None);
    let attempts = history.latest().unwrap().attempts().unwrap();
    let whole = attempts.iter().filter(|attempt| attempt.outcome.log == chatter);
    assert_eq!((attempts.len(), whole.count()), (100_001, (8 << 20) / 200 + 1));
    assert!(attempts[99_999].outcome.log.contains("left out"));
    assert_eq!(attempts[100_000].outcome.log, chatter);
}

#[test]
fn pruning_spares_the_latest_the_running_and_what_is_no_job() {
    let (folder, history) = history();
    let _running = begin(&history, &plan(1));
    (2..7).for_each(|millis| end(&mut begin(&history, &plan(millis)), None));
    let notes = folder.path().join("history/notes");
    fs::create_dir(&notes).unwrap();
    let kept = |limits| {
        history.prune(limits).unwrap();
        history.list().unwrap().map(|job| job.id().millis).collect::<Vec<_>>()
    };
    assert_eq!(kept(Limits { jobs: 3, ..Limits::default() }), [6, 5, 4, 1]);
    assert_eq!(kept(Limits { bytes: 1, ..Limits::default() }), [6, 1]);
    assert!(notes.exists());
    assert!(matches!(history.open(plan(2).brief.id), Err(Error::Unknown(_))));
}

#[test]
fn recording_prunes_by_itself() {
    let (_folder, history) = history();
    (1..=260).for_each(|millis| end(&mut begin(&history, &plan(millis)), None));
    assert!((200..220).contains(&history.list().unwrap().count()));
}
