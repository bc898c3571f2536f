//! After any fault a job's output is the right one, the previous one or absent; nothing is left
//! running; and the next job clears what this one left behind.

use std::process::Output;

use bstr::ByteSlice;
use fastrand::Rng;

use crate::scene::{Files, STORAGE_CALLS, Scene, some_error};

const KILL: &str = "signal=KILL";
const COMMIT_CALLS: &str = "fsync,?rename,renameat,renameat2,?unlink,unlinkat,?rmdir";
/// Passes its input on. The first to find its `die` file takes it, and is killed part of the way.
const PROGRAM: &str = r#"#!/bin/sh
if mv "$WORK/die-$1" "$WORK/died" 2>/dev/null; then head -c "$(cat "$WORK/died")"; kill -KILL $$; fi
exec cat
"#;

/// A sort of some files into `disk/out`, in so little memory that it spills.
struct Job {
    scene: Scene,
    command: String,
    retries: bool,
    /// What it should give, by a stable sort of the input.
    right: Files,
    previous: Option<Files>,
}

impl Job {
    fn new(random: &mut Rng) -> Job {
        let (scene, mut input, mut lines) = (Scene::new(), Files::new(), Vec::new());
        for file in 0..3 {
            let line = |row| format!("{:03}\t{file} {row:060}\n", random.u32(..1000));
            let own: Vec<_> = (0..2000).map(line).collect();
            input.insert(file.to_string(), own.concat().into());
            lines.extend(own);
        }
        scene.write("in", &input);
        scene.write(".", &[("pass".to_owned(), PROGRAM.into())].into());
        scene.succeed("chmod +x pass && mkdir disk");

        // Hadoop's hash of a key picks its part.
        let part = |line: &str| line[..3].bytes().fold(1, |hash, b| hash * 31 + u32::from(b)) % 2;
        lines.sort_by_key(|line| line[..3].to_owned());
        let mut right = Files::from([("_SUCCESS".to_owned(), Vec::new())]);
        for line in lines {
            right.entry(format!("part-0000{}", part(&line))).or_default().extend(line.bytes());
        }

        let (retries, overwrites) =
            random.choice([(true, false), (false, false), (false, true)]).unwrap();
        let command = match retries {
            true => {
                r#"hadoop streaming -D howdah.memory=1M -files pass -mapper "pass map" \
                       -reducer "pass reduce" -numReduceTasks 2 -input "file://$PWD/in" \
                       -output "file://$PWD/disk/out""#
            }
            false => {
                r#"howdah run --memory 1M --map "./pass map" --reduce "./pass reduce" \
                        --reducers 2 -o disk/out in"#
            }
        };
        let command = format!("{command}{}", if overwrites { " --overwrite" } else { "" });
        let previous = ["_SUCCESS", "part-00000", "part-00007"].map(|it| (it.into(), it.into()));
        let job =
            Job { scene, command, retries, right, previous: overwrites.then(|| previous.into()) };
        job.reset();
        job
    }

    fn reset(&self) {
        self.scene.succeed("rm -rf disk/out");
        self.previous.iter().for_each(|files| self.scene.write("disk/out", files));
    }

    fn run(&self, prefix: &str) -> Output {
        self.scene.run(&format!("WORK=$PWD {prefix} {}", self.command))
    }

    fn under_strace(random: &mut Rng, calls: &str, fault: &str) -> &'static str {
        let job = Job::new(random);
        let prefix = job.scene.rehearse(&job.command, calls, fault, random);
        job.reset();
        job.judge(&job.run(&prefix), &prefix)
    }

    /// Runs with a disk of a random size at `folder`, and copies out what that holds afterwards.
    fn on_small_disk(random: &mut Rng, folder: &str) -> &'static str {
        let job = Job::new(random);
        let script = format!(
            "mkdir ../saved && cp -a {folder}/. ../saved && mount -t tmpfs -o size={}k disk {folder} &&
             cp -a ../saved/. {folder} || exit 99
             {}; status=$?
             rm -r ../saved && cp -a {folder} ../saved && exit $status",
            random.u32(16..520),
            job.command,
        );
        job.scene.write("..", &[("script".to_owned(), script.into())].into());
        let ended = job.scene.run("unshare -rm bash ../script");
        job.scene.succeed(&format!("rm -r {folder} && mv ../saved {folder}"));
        let stderr = ended.stderr.as_bstr();
        assert!(ended.status.success() || stderr.contains_str("No space left"), "{stderr}");
        job.judge(&ended, folder)
    }

    fn judge(&self, ended: &Output, fault: &str) -> &'static str {
        let story =
            format!("{fault} {}\n{}: {}", self.command, ended.status, ended.stderr.as_bstr());
        self.scene.expect_no_process();
        let found = self.scene.read("disk/out");
        let is_right = found.as_ref() == Some(&self.right);
        assert!(is_right || !ended.status.success(), "success without the output: {story}");
        assert!(is_right || found == self.previous, "a wrong output: {story}");

        self.scene.succeed("howdah run --map cat -o disk/next in");
        self.scene.expect_no_process();
        let mut left = [self.scene.names("disk"), self.scene.names("../tmp")].concat();
        left.retain(|name| name != "out" && name != "next");
        assert!(left.is_empty(), "{left:?} left behind: {story}");
        assert!(self.scene.read("disk/out") == found, "the next job changed it: {story}");
        match (is_right, &found) {
            (true, _) => "right output",
            (_, Some(_)) => "previous output",
            (_, None) => "no output",
        }
    }
}

pub fn killed_task(random: &mut Rng) -> &'static str {
    let job = Job::new(random);
    let mark = format!("die-{}", random.choice(["map", "reduce"]).unwrap());
    job.scene.write(".", &[(mark, random.u32(..100_000).to_string().into())].into());
    let ended = job.run("");
    assert!(job.scene.work.join("died").exists());
    assert_eq!(ended.status.success(), job.retries, "{}", ended.stderr.as_bstr());
    job.judge(&ended, "a killed task")
}

pub fn killed(random: &mut Rng) -> &'static str {
    Job::under_strace(random, &format!("{STORAGE_CALLS},clone3,wait4,waitid,pipe2"), KILL)
}

pub fn killed_in_commit(random: &mut Rng) -> &'static str {
    Job::under_strace(random, COMMIT_CALLS, KILL)
}

pub fn failing_call(random: &mut Rng) -> &'static str {
    let error = some_error(random);
    Job::under_strace(random, STORAGE_CALLS, &error)
}

pub fn full_output(random: &mut Rng) -> &'static str {
    Job::on_small_disk(random, "disk")
}

pub fn full_scratch(random: &mut Rng) -> &'static str {
    Job::on_small_disk(random, "../tmp")
}

/// The rival has another input, so that a mixture of the two outputs would show.
pub fn race(random: &mut Rng) -> &'static str {
    let mut job = Job::new(random);
    job.scene.succeed("mkdir rival && head -n 1900 in/0 > rival/in && cp pass rival");
    job.scene.succeed(&format!("cd rival && {} && mv disk/out ../rivals", job.command));
    job.scene.succeed("rmdir rival/disk && ln -s ../disk rival/disk");
    let [first, second] = [(); 2].map(|()| format!("sleep 0.0{:02}", random.u32(..30)));
    let ended = job.scene.run(&format!(
        "({first}; cd rival; {0}) & {second}; {0}; status=$?; wait $! && touch won; exit $status",
        job.command
    ));
    let rival_won = job.scene.work.join("won").exists();
    assert!(rival_won || ended.status.success(), "both lost: {}", ended.stderr.as_bstr());
    let both_won = rival_won && ended.status.success();
    assert!(!both_won || job.previous.is_some(), "both won");
    let rivals = job.scene.read("rivals");
    if !ended.status.success() || both_won && job.scene.read("disk/out") == rivals {
        job.right = rivals.unwrap();
    }
    assert_eq!(job.judge(&ended, "a race"), "right output");
    if both_won { "one replaced the other's output" } else { "one job's output" }
}
