//! What node managers put into an agent's folder, and the command that starts it there.
//!
//! Programs and jars are kept from job to job beside the staging folders. A node keeps its copy of
//! a file for as long as that is unchanged, so only a user's first job uploads or fetches them.

use std::io::ErrorKind::AlreadyExists;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::UNIX_EPOCH;

use howdah_engine::{Failure, Result};
use howdah_java::Message;
use howdah_storage::{Location, Status, Storage, describe};

use super::row;
use crate::scheduler::{AGENT_FLAG, Request};

const PROGRAM: &str = "howdah";
const TICKET: &str = "ticket";

/// Stores the files, and returns the message that describes an agent.
pub(super) fn upload(request: &Request) -> Result<Message> {
    let storage = &request.storage;
    // The node manager fills in the variables and <LOG_DIR>, and makes tmp.
    let command = format!(
        "TMPDIR=$PWD/tmp exec ./{PROGRAM} {AGENT_FLAG} $CONTAINER_ID $NM_HOST:$NM_PORT \
         <{TICKET} ><LOG_DIR>/stdout 2><LOG_DIR>/stderr"
    );
    let describe = |name: &str, file: Status, visibility: &str| {
        let millis = file.modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        row![name, url(storage, &file.location), visibility, file.len, millis]
    };
    let ticket = request.staging.join(TICKET);
    storage.write(&ticket, &request.ticket)?;
    let mut message =
        vec![row!["agent", command], describe(TICKET, storage.status(&ticket)?, "APPLICATION")];

    let cache = request.staging.join("../cache");
    message.push(describe(PROGRAM, keep(storage, &request.program, &cache)?, "PRIVATE"));
    for file in &request.files {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        message.push(describe(&name, keep(storage, file, &cache)?, "PRIVATE"));
    }
    Ok(message)
}

/// The copy in `cache` of a file of this machine, made if there is none.
fn keep(storage: &Storage, file: &Path, cache: &Location) -> Result<Status> {
    let unreadable =
        |error| Failure::permanent(format!("{}: {}", file.display(), describe(&error)));
    let own = file.metadata().map_err(unreadable)?;
    // No program can set the time of a file's last change, so this tells its versions apart.
    let copy = cache.join(&format!("{}.{:09}-{}", own.ctime(), own.ctime_nsec(), own.len()));
    if let Some(kept) = storage.find(&copy)? {
        return Ok(kept);
    }
    let mut pending = storage.pending(&copy)?;
    pending.append_file(&Location::local(file))?;
    match pending.publish() {
        // Another job was first, and its containers need that copy to stay as it is.
        Err(error) if error.kind() != AlreadyExists => Err(error.into()),
        _ => Ok(storage.status(&copy)?),
    }
}

/// How Hadoop names a place. It knows the embedded store only as a folder.
pub(super) fn url(storage: &Storage, location: &Location) -> String {
    let local = storage.local_path(location).map(|path| Location::local(&path));
    local.as_ref().unwrap_or(location).to_string()
}
