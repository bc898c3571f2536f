//! A `howdah ui` in a sandbox of its own, where a test can run jobs too.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::http::{self, Answer};
use crate::support::{self, Sandbox};

pub const PATIENCE: Duration = Duration::from_secs(90);

/// A child that ends with the test.
pub struct Process(pub Child);

impl Process {
    /// Starts `command`, and gives what follows `marker` in its output, up to the line's end.
    pub fn until(command: &mut Command, marker: &str) -> (Process, String) {
        let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let found = lines.find_map(|line| Some(line.unwrap().split_once(marker)?.1.to_owned()));
        (process, found.expect(marker))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Site {
    pub server: Option<Process>,
    pub sandbox: Sandbox,
    pub port: u16,
    pub token: String,
}

impl Site {
    pub fn start() -> Site {
        let sandbox = Sandbox::new();
        let mut command = sandbox.shell("HOWDAH_HOME=$PWD/data exec howdah ui --port 0 2>&1");
        let (server, address) = Process::until(&mut command, "http://127.0.0.1:");
        let (port, token) = address.split_once("/?token=").unwrap();
        Site { server: Some(server), sandbox, port: port.parse().unwrap(), token: token.to_owned() }
    }

    /// A script whose history and store are in `data`, and are this site's.
    pub fn shell(&self, script: &str) -> Command {
        self.sandbox.shell(&format!("set -e; export HOWDAH_HOME=$PWD/data; exec 2>&1\n{script}"))
    }

    /// Runs a script that must succeed, and gives all that it printed.
    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        let ended = support::finish(&mut self.shell(script));
        let printed = String::from_utf8_lossy(&ended.stdout).into_owned();
        assert!(ended.status.success(), "{printed}");
        printed
    }

    /// The path of the latest job's page.
    pub fn latest(&self) -> String {
        format!("/jobs/{}", self.run("ls data/history | grep job_ | tail -1").trim())
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// What a browser that has been let in sends.
    pub fn headers(&self) -> [String; 2] {
        let Site { port, token, .. } = self;
        [format!("Host: 127.0.0.1:{port}"), format!("Cookie: other=é; howdah-{port}={token}")]
    }

    pub fn get(&self, path: &str) -> Answer {
        http::send(self.port, &format!("GET {path}"), &self.headers(), "")
    }
}

#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "still not so after {PATIENCE:?}");
        thread::sleep(Duration::from_millis(50));
    }
}
