//! `-background`: the same command in a process of its own, watched until its job has started.

use std::env;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use super::{FAILED, LAST_WORDS, LOG};
use crate::generic::split_option;
use crate::submit::STARTED;
use crate::{Result, log};

/// Returns 0 once the job runs, or the exit code of a command that did not get so far.
pub(super) fn start() -> Result<u8> {
    let mut args = env::args();
    let mut child = Command::new(env::current_exe()?)
        .arg0(args.next().unwrap_or_default())
        .args(args.filter(|word| split_option(word) != Some(("background", None))))
        // Out of reach of a later Ctrl-C, and holding open nothing that the caller waits on.
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    for line in BufReader::new(child.stderr.take().expect("it is piped")).lines() {
        let line = line?;
        if line != LAST_WORDS {
            log::plain(&line);
        }
        if line.contains(STARTED) {
            LOG.info("Job is running in background.");
            return Ok(0);
        }
    }
    Ok(child.wait()?.code().map_or(FAILED, |code| code as u8))
}
