//! A Java program of Howdah's own, for work that only Hadoop's client can do.
//!
//! It is compiled on first use, against the bridge, whose `Channel` is its end of the conversation.
//! Its first good run leaves an archive of the classes that it loaded, for later ones to start from.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::Receiver;
use std::{env, thread};

use howdah_engine::Log;
use tempfile::{NamedTempFile, TempPath};

use crate::bridge::{compile, hash, make_once, option};
use crate::channel::{self, Frame};
use crate::jars::join;
use crate::runtime::client_options;
use crate::{Error, Result, Runtime};

/// A helper mostly waits, so a quick start is worth more than quick code.
const OPTIONS: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-Dhadoop.root.logger=ERROR,console"];

/// Rows of text.
pub type Message = Vec<Vec<String>>;

/// A helper's JVM. It leads a process group of its own, so that it can tidy up after Howdah's
/// death, which it sees as the end of its input.
#[derive(Debug)]
pub struct Helper {
    process: Child,
    log: File,
    /// The archive that it is making, and where that belongs.
    archive: Option<(TempPath, PathBuf)>,
}

impl Helper {
    /// Starts the first of `sources`, which are the names and texts of classes in package `howdah`.
    /// It is sent `messages` as they come, and its input ends when they do.
    pub fn start(
        runtime: &Runtime,
        sources: &[(&str, &str)],
        messages: Receiver<Message>,
    ) -> Result<Helper> {
        let (main, bridge) = (sources[0].0, runtime.bridge.jar());
        let name = format!("{main}-{}.jar", hash(sources.iter().map(|(_, text)| text.as_bytes())));
        let jar = runtime.bridge.writable_folder()?.join(name);
        let mut class_path = [&[bridge], runtime.jars.files()].concat();
        make_once(&jar, |scratch, jar| {
            compile(&runtime.jdk, &class_path, sources, &[], scratch, jar)
        })?;
        class_path.push(jar.clone());

        let (mut options, kept) = (OPTIONS.map(OsString::from).to_vec(), jar.with_extension("jsa"));
        let archive = if kept.exists() {
            options.push(option("-XX:SharedArchiveFile=", &kept));
            None
        } else {
            let new = NamedTempFile::new_in(jar.with_file_name("")).map_err(Error::at(&kept))?;
            options.push(option("-XX:ArchiveClassesAtExit=", new.path()));
            Some((new.into_temp_path(), kept))
        };
        let scratch = env::temp_dir();
        let log = tempfile::tempfile().map_err(Error::at(&scratch))?;
        let mut java = runtime.bare_java(&scratch, options, &client_options());
        // The JVM's own warnings would land among the messages.
        java.args(["-Xlog:disable", "-XX:+DisplayVMOutputToStderr", "-cp"]).arg(join(&class_path)?);
        java.arg(format!("howdah.{main}")).process_group(0);
        java.stdin(Stdio::piped()).stdout(Stdio::piped());
        java.stderr(log.try_clone().map_err(Error::at(&scratch))?);
        let mut process = java.spawn().map_err(Error::at(&runtime.jdk.program("java")))?;
        let input = process.stdin.take().expect("it is piped");
        // If the JVM stops reading, `receive` finds out why.
        thread::spawn(move || send_all(messages, input));
        Ok(Helper { process, log, archive })
    }

    /// Waits for its next message. `None` once it has no more.
    pub fn receive(&mut self) -> Option<Message> {
        let mut body = Vec::new();
        channel::receive(self.process.stdout.as_mut()?, &mut body).ok()?;
        let rows = channel::rows(&body).ok()?;
        Some(rows.into_iter().map(|row| row.into_iter().map(str::to_owned).collect()).collect())
    }

    /// Waits for it to exit. Returns how it did, and the last that it printed.
    pub fn wait(mut self) -> io::Result<String> {
        let status = self.process.wait()?;
        if let Some((new, kept)) = self.archive.filter(|_| status.success()) {
            // Without one it only starts more slowly.
            let _ = new.persist(kept);
        }
        let mut log = Log::default();
        self.log.rewind()?;
        log.write(io::read_to_string(self.log).unwrap_or_default().as_bytes());
        Ok(format!("{status}\n{}", log.end()).trim_end().to_owned())
    }
}

fn send_all(messages: Receiver<Message>, mut input: ChildStdin) -> io::Result<()> {
    messages.iter().try_for_each(|rows| Frame::message(&rows).send(&mut input))
}
