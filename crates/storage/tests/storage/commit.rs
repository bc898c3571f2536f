//! Output is whole or absent.

use std::os::unix::fs::symlink;

use howdah_storage::{Error, Existing, Location, Result, StagedOutput};

use crate::Scratch;

const REPLACE: Existing<'static> = Existing::Replace { inputs: &[] };
const DEAD_JOB: &str = ".howdah-job-0123456789abcdef";

impl Scratch {
    /// A job that has written `text` as its only part, and has yet to commit.
    fn job(&self, out: &Location, existing: Existing<'_>, text: &str) -> Result<StagedOutput> {
        let staged = StagedOutput::begin(&self.storage, out, existing)?;
        self.attempt(&staged, "first", &[("part-00000", text)]);
        staged.commit_attempt("first")?;
        Ok(staged)
    }

    fn attempt(&self, staged: &StagedOutput, id: &str, files: &[(&str, &str)]) {
        for (name, text) in files {
            self.write(&StagedOutput::attempt_dir(staged.root(), id).join(name), text);
        }
    }
}

#[test]
fn only_committed_attempts_reach_the_output() {
    let scratch = Scratch::new();
    let out = scratch.at("/jobs/out");
    let staged = StagedOutput::begin(&scratch.storage, &out, Existing::Refuse).unwrap();
    scratch.attempt(&staged, "a", &[("part-00000", "a"), ("side/deep/a", "")]);
    scratch.attempt(&staged, "b", &[("part-00001", "b"), ("side/deep/b", "")]);
    scratch.attempt(&staged, "aborted", &[("part-00002", "")]);
    scratch.attempt(&staged, "forgotten", &[("part-00003", "")]);
    staged.abort_attempt("aborted").unwrap();
    for attempt in ["a", "b", "aborted", "silent"] {
        staged.commit_attempt(attempt).unwrap();
    }
    assert!(!scratch.storage.exists(&out).unwrap());
    staged.commit(true).unwrap();
    assert_eq!(scratch.names(&out), ["_SUCCESS", "part-00000", "part-00001", "side"]);
    assert_eq!(scratch.names(&out.join("side/deep")), ["a", "b"]);
    assert_eq!(scratch.names(&scratch.at("/jobs")), ["out"]);
}

#[test]
fn two_tasks_cannot_write_one_file() {
    let scratch = Scratch::new();
    let staged = scratch.job(&scratch.at("/out"), Existing::Refuse, "").unwrap();
    scratch.attempt(&staged, "second", &[("part-00000", "")]);
    assert!(matches!(staged.commit_attempt("second"), Err(Error::OutputClash(_))));
}

#[test]
fn a_failed_job_takes_back_the_parents_that_it_made() {
    let scratch = Scratch::new();
    scratch.storage.mkdirs(&scratch.at("/kept")).unwrap();
    drop(scratch.job(&scratch.at("/kept/a/b/out"), Existing::Refuse, "").unwrap());
    assert_eq!(scratch.names(&scratch.at("/kept")), [""; 0]);
}

#[test]
fn one_of_several_racing_jobs_wins() {
    let scratch = &Scratch::new();
    for round in 0..20 {
        let out = &scratch.at(&format!("/{round}/out"));
        let outcomes = std::thread::scope(|scope| {
            let race = |name| {
                move || scratch.job(out, Existing::Refuse, name)?.commit(true).map(|()| name)
            };
            ["a", "b", "c"].map(|name| scope.spawn(race(name))).map(|job| job.join().unwrap())
        });
        let mut winners = Vec::new();
        for outcome in outcomes {
            match outcome {
                Ok(name) => winners.push(name),
                Err(error) => assert!(error.to_string().contains("already exists"), "{error}"),
            }
        }
        assert_eq!(winners, [scratch.read(&out.join("part-00000"))]);
        assert_eq!(scratch.names(&out.join("..")), ["out"]);
    }
}

#[test]
fn replace_swaps_on_success_only() {
    let scratch = Scratch::new();
    let out = scratch.local("jobs/out");
    scratch.job(&out, REPLACE, "old").unwrap().commit(true).unwrap();
    drop(scratch.job(&out, REPLACE, "failed").unwrap());
    let staged = scratch.job(&out, REPLACE, "new").unwrap();
    assert_eq!(scratch.read(&out.join("part-00000")), "old");
    staged.commit(false).unwrap();
    assert_eq!(scratch.names(&out), ["part-00000"]);
    assert_eq!(scratch.read(&out.join("part-00000")), "new");
    assert_eq!(scratch.names(&scratch.local("jobs")), ["out"]);
}

#[test]
fn replace_refuses_inputs_and_other_files() {
    let scratch = Scratch::new();
    let out = scratch.local("out");
    scratch.job(&out, REPLACE, "old").unwrap().commit(true).unwrap();
    symlink("out/part-00000", scratch.path("alias")).unwrap();
    let inputs = [scratch.local("alias")];
    let error = scratch.job(&out, Existing::Replace { inputs: &inputs }, "").unwrap_err();
    assert!(error.to_string().contains("holds the input"), "{error}");

    let running = scratch.job(&out, REPLACE, "new").unwrap();
    scratch.write(&out.join("part-time.txt"), "precious");
    for error in [running.commit(true).unwrap_err(), scratch.job(&out, REPLACE, "").unwrap_err()] {
        assert!(error.to_string().contains("holds part-time.txt"), "{error}");
    }
    assert_eq!(scratch.read(&out.join("part-00000")), "old");
}

#[test]
fn a_dead_job_is_cleared_and_a_live_one_is_not() {
    let scratch = Scratch::new();
    let jobs = scratch.at("/jobs");
    let live = scratch.job(&jobs.join("live"), Existing::Refuse, "live").unwrap();
    scratch.write(&jobs.join(DEAD_JOB).join("result/part-00000"), "");
    scratch.write(&jobs.join(&format!("{DEAD_JOB}.lock")), "");
    scratch.job(&jobs.join("next"), Existing::Refuse, "").unwrap().commit(true).unwrap();
    live.commit(true).unwrap();
    assert_eq!(scratch.names(&jobs), ["live", "next"]);
    assert_eq!(scratch.read(&jobs.join("live/part-00000")), "live");
}

#[test]
fn a_swap_that_died_half_way_is_undone() {
    let scratch = Scratch::new();
    let out = scratch.at("/jobs/out");
    scratch.write(&scratch.at("/jobs").join(DEAD_JOB).join("result/part-00000"), "new");
    scratch.write(&scratch.at("/jobs").join(DEAD_JOB).join("parked/out/part-00000"), "old");
    assert!(matches!(scratch.job(&out, Existing::Refuse, ""), Err(Error::OutputExists(_))));
    assert_eq!(scratch.read(&out.join("part-00000")), "old");
    assert_eq!(scratch.names(&scratch.at("/jobs")), ["out"]);
}

#[test]
fn a_job_whose_staging_folder_was_deleted_fails() {
    let scratch = Scratch::new();
    let out = scratch.at("/out");
    let staged = scratch.job(&out, Existing::Refuse, "").unwrap();
    scratch.storage.delete(staged.root()).unwrap();
    assert!(staged.commit(true).is_err());
    assert!(!scratch.storage.exists(&out).unwrap());
}
