//! What a release has stored must open in every later one. Never edit a fixture: add another.

use std::fs;
use std::path::Path;

use howdah_engine::{Cause, Exit, Verdict};
use howdah_history::{Error, History, RecordedJob, State};
use tempfile::TempDir;

use crate::{SEEN, history};

const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1");

fn assert_is_the_fixture(job: &RecordedJob) {
    let header = job.header();
    assert_eq!((&*header.name, &*header.user, header.maps), ("fixture", "ann", 1));
    assert_eq!((job.state(), job.queue()), (State::Failed, "night"));
    assert_eq!(job.counters().unwrap().get(SEEN), Some(7));
    assert!(job.error().unwrap().contains("exit code 3"));
    let failure = job.failure().unwrap().unwrap();
    assert!(matches!(failure.cause(), Cause::Program { exit: Exit::Code(3), .. }));
    let attempts = job.attempts().unwrap();
    let ends: Vec<_> =
        attempts.iter().map(|one| (one.ended.unwrap().1, &*one.outcome.log)).collect();
    assert_eq!(
        ends,
        [(Verdict::Succeeded, "a note\n"), (Verdict::Retried, "no\n"), (Verdict::Failed, "no\n")]
    );
}

/// A history that holds the fixture with `edit` applied to each of its files.
fn edited(edit: impl Fn(String) -> String) -> (TempDir, History) {
    let (folder, history) = history();
    let job = History::at(VERSION_1).latest().unwrap();
    let copy = folder.path().join("history").join(job.id().to_string());
    fs::create_dir_all(&copy).unwrap();
    for name in ["status.jsonl", "plan.json", "events.jsonl"].map(Path::new) {
        let text = fs::read_to_string(job.folder().join(name)).unwrap();
        fs::write(copy.join(name), edit(text)).unwrap();
    }
    (folder, history)
}

#[test]
fn version_1_opens() {
    assert_is_the_fixture(&History::at(VERSION_1).latest().unwrap());
}

#[test]
fn only_the_plan_depends_on_the_engines_job() {
    let (_folder, history) = edited(|text| {
        let text = text.replace("\"mapper\":", "\"renamed\":");
        text.replace("\"log\":", "\"added\":1,\"log\":") + "{\"new_kind_of_line\":1}\n"
    });
    let job = history.latest().unwrap();
    assert_is_the_fixture(&job);
    assert!(matches!(job.plan(), Err(Error::Plan { .. })));
}

#[test]
fn a_later_format_is_refused_by_name() {
    let (_folder, history) = edited(|text| text.replace("{\"version\":1}", "{\"version\":999}"));
    let id = History::at(VERSION_1).latest().unwrap().id();
    assert!(matches!(history.open(id), Err(Error::TooNew(_))));
}
