//! A JVM that runs one attempt after another, so that Hadoop's classes are loaded and compiled once.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;

use howdah_engine::{Context, Log, Resident};
use rustix::fs::{OFlags, fcntl_setfl};

/// Lets a map write a few blocks ahead. The system may give less.
const SOCKET_BUFFER: usize = 1 << 20;

/// How a JVM is started, apart from its folders. One that was started otherwise is not reused.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    pub options: String,
    pub variables: Vec<(String, String)>,
}

pub(crate) struct Jvm {
    pub process: Resident,
    /// Its standard input, which goes both ways. No stray print can land in it.
    pub socket: UnixStream,
    pub profile: Profile,
    /// Whether it has asked to run no further attempt.
    pub is_spent: bool,
    /// Its standard output and error.
    log: File,
    folder: PathBuf,
}

impl Jvm {
    /// Starts the command that `command` makes, given a folder for temporary files.
    pub fn start(
        task: &Context,
        profile: Profile,
        command: impl FnOnce(&std::path::Path) -> io::Result<Command>,
    ) -> io::Result<Jvm> {
        // Beside the task's folder, so that it goes with the job's scratch space.
        let beside = task.work_dir().map_err(io::Error::other)?.with_file_name("");
        let home = tempfile::Builder::new().prefix("jvm-").tempdir_in(beside)?.keep();
        let (folder, scratch) = (home.join("work"), home.join("tmp"));
        fs::create_dir(&folder)?;
        fs::create_dir(&scratch)?;
        let log = tempfile::tempfile_in(&home)?;
        fcntl_setfl(&log, OFlags::APPEND)?;
        let (socket, theirs) = UnixStream::pair()?;
        for end in [&socket, &theirs] {
            let _ = rustix::net::sockopt::set_socket_send_buffer_size(end, SOCKET_BUFFER);
        }
        let mut java = command(&scratch)?;
        java.current_dir(&folder).env("PWD", &folder).envs(profile.variables.iter().cloned());
        java.stdin(OwnedFd::from(theirs)).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let process = task.spawn_resident(&mut java)?;
        Ok(Jvm { process, socket, profile, is_spent: false, log, folder })
    }

    /// Gives it the files of an attempt in place of the last one's. A JVM cannot change folder.
    pub fn move_in(&self, task: &Context) -> io::Result<()> {
        for old in fs::read_dir(&self.folder)? {
            let old = old?;
            let remove =
                if old.file_type()?.is_dir() { fs::remove_dir_all } else { fs::remove_file };
            remove(old.path())?;
        }
        for new in fs::read_dir(task.work_dir().map_err(io::Error::other)?)? {
            let new = new?;
            fs::rename(new.path(), self.folder.join(new.file_name()))?;
        }
        Ok(())
    }

    /// Moves what it has printed into the attempt's log, and returns the last lines.
    pub fn take_log(&mut self, task: &Context) -> io::Result<String> {
        let (mut copy, mut buffer) = (Log::default(), vec![0; 64 << 10]);
        self.log.rewind()?;
        while let read @ 1.. = self.log.read(&mut buffer)? {
            task.log(&buffer[..read]);
            copy.write(&buffer[..read]);
        }
        self.log.set_len(0)?;
        Ok(copy.end())
    }
}
