//! A sandbox in which a command meets a fault, and what can be seen there afterwards.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use fastrand::Rng;

use crate::support::{Sandbox, finish};

/// The system calls by which storage is read and changed.
pub const STORAGE_CALLS: &str = "openat,read,pread64,write,pwrite64,copy_file_range,fsync,statx,\
    getdents64,flock,?mkdir,mkdirat,?rename,renameat,renameat2,?unlink,unlinkat,?rmdir";
/// Follows Howdah's threads, and leaves alone the programs that it starts.
const STRACE: &str = "strace -f -b execve -qq -o ../trace";

/// The content of each file, by its path within a folder.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Scene {
    sandbox: Sandbox,
    pub work: PathBuf,
}

impl Scene {
    pub fn new() -> Scene {
        let sandbox = Sandbox::new();
        let work = sandbox.shell("").get_current_dir().unwrap().to_owned();
        Scene { sandbox, work }
    }

    pub fn run(&self, script: &str) -> Output {
        let ended =
            finish(self.sandbox.shell(script).env("HOWDAH_HOME", self.work.join("../home")));
        let stderr = ended.stderr.as_bstr();
        assert!(!stderr.contains_str("panicked"), "{script}\n{stderr}");
        ended
    }

    pub fn succeed(&self, script: &str) {
        let ended = self.run(script);
        assert!(ended.status.success(), "{script}\n{}", ended.stderr.as_bstr());
    }

    /// Runs `command`, and gives a prefix for it that does `fault` at one of the `calls` it made.
    pub fn rehearse(&self, command: &str, calls: &str, fault: &str, random: &mut Rng) -> String {
        self.succeed(&format!("{STRACE} -e trace={calls} {command}"));
        let trace = fs::read(self.work.join("../trace")).unwrap();
        // strace counts each call for each thread.
        let (mut counts, mut ranges) = (HashMap::new(), BTreeMap::new());
        for line in String::from_utf8_lossy(&trace).lines() {
            let Some((thread, call)) = line.split_once('(').and_then(|it| it.0.split_once(' '))
            else {
                continue;
            };
            let call = call.trim().to_owned();
            if calls.split(',').any(|known| known.trim_start_matches('?') == call) {
                let count = counts.entry((thread.to_owned(), call.clone())).or_insert(0);
                *count += 1;
                let most: &mut u32 = ranges.entry(call).or_default();
                *most = (*count).max(*most);
            }
        }
        let (call, most) = random.choice(&ranges).unwrap();
        let when = random.u32(1..=*most);
        format!("{STRACE} -e trace={call} -e inject={call}:{fault}:when={when}")
    }

    pub fn write(&self, folder: &str, files: &Files) {
        for (name, content) in files {
            let path = self.work.join(folder).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
    }

    /// What a folder holds at any depth, if it is there.
    pub fn read(&self, folder: &str) -> Option<Files> {
        let top = self.work.join(folder);
        let files =
            walkdir::WalkDir::new(&top).into_iter().flatten().filter(|it| it.path().is_file());
        let named = |file: &Path| {
            (file.strip_prefix(&top).unwrap().to_str().unwrap().to_owned(), fs::read(file).unwrap())
        };
        top.exists().then(|| files.map(|file| named(file.path())).collect())
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.work.join(folder)).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    /// Waits until no process that was started here is left.
    pub fn expect_no_process(&self) {
        let (mark, start) = (self.sandbox.name(), Instant::now());
        let is_ours = |process: &PathBuf| {
            fs::read(process.join("environ")).is_ok_and(|it| it.contains_str(&mark))
        };
        let all = || fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        while let Some(process) = all().find(is_ours) {
            let line = fs::read(process.join("cmdline")).unwrap_or_default();
            assert!(start.elapsed().as_secs() < 30, "`{}` lives on", line.as_bstr());
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

/// What a call that fails says.
pub fn some_error(random: &mut Rng) -> String {
    format!("error={}", random.choice(["EIO", "ENOSPC", "EACCES", "EMFILE"]).unwrap())
}
