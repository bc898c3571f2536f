//! A place where a test can use the built binary as a user would, away from the real home folder.

use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

const CONFORMANCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance");
const TIMEOUT: Duration = Duration::from_secs(300);

/// A temporary folder that holds a home, a working folder, and the binary under all of its names.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let root = tempfile::Builder::new().prefix("case-").rand_bytes(12).tempdir().unwrap();
        for folder in ["bin", "home", "tmp", "work"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        for name in ["howdah", "hadoop", "hdfs", "mapred", "yarn"] {
            symlink(env!("CARGO_BIN_EXE_howdah"), root.path().join("bin").join(name)).unwrap();
        }
        Self(root)
    }

    /// A name that no other sandbox has.
    pub fn name(&self) -> String {
        self.0.path().file_name().unwrap().to_string_lossy().into_owned()
    }

    /// Bash, set to run `script` in the working folder with the helpers of `conformance/lib.sh`.
    pub fn shell(&self, script: &str) -> Command {
        let root = self.0.path();
        let mut shell = Command::new("bash");
        // Any of these could lead a test to the developer's own data.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if ["XDG_", "HADOOP_", "HOWDAH_HOME", "BASH_ENV"].iter().any(|p| text.starts_with(p)) {
                shell.env_remove(&name);
            }
        }
        shell
            .args(["-c", &format!(". \"$0\"\n{script}"), &format!("{CONFORMANCE}/lib.sh")])
            .current_dir(root.join("work"))
            .env("PATH", format!("{}/bin:{}", root.display(), env::var("PATH").unwrap()))
            .env("HOME", root.join("home"))
            .env("TMPDIR", root.join("tmp"))
            .env("LC_ALL", "C.UTF-8")
            .env("TZ", "UTC")
            .env("D", self.name())
            .env("DATA", format!("{CONFORMANCE}/data"))
            .env("STREAMING_JAR", "hadoop-streaming-3.5.0.jar")
            .env("EXAMPLES_JAR", "hadoop-mapreduce-examples-3.5.0.jar");
        shell
    }
}

/// Runs `command` to its end. If it hangs, ends its process group and fails the test.
pub fn finish(command: &mut Command) -> Output {
    command.process_group(0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn().unwrap();
    let group = Pid::from_child(&child);
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
    ended.recv_timeout(TIMEOUT).unwrap_or_else(|_| {
        let _ = kill_process_group(group, Signal::KILL);
        panic!("still running after {TIMEOUT:?}");
    })
}
