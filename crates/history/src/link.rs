//! How a job learns that a web page shows it.
//!
//! Each server of the page holds the lock on an empty file that is named after its port. The lock
//! goes with the process, however that ends. The token is never written down, so a link holds
//! none, and may go into any log.

use std::fs::{self, File};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process;

use howdah_engine::JobId;

use crate::error::At;
use crate::{History, Result, format};

/// Beside the jobs. Its files are called `PORT.PID`, since several machines may share a history.
const SERVERS: &str = "ui";

/// While this lives, jobs print their links.
#[derive(Debug)]
pub struct Announcement {
    _locked: File,
}

/// The address of a job's page, if the user's history is being served.
pub fn link(id: JobId) -> Option<String> {
    History::of_user().ok()?.link(id)
}

impl History {
    /// Tells jobs that this history is served on a loopback port.
    pub fn announce(&self, port: u16) -> Result<Announcement> {
        for (path, _) in self.servers().filter(|(_, is_alive)| !is_alive) {
            // One that stays does no harm.
            let _ = fs::remove_file(path);
        }
        let folder = self.root.join(SERVERS);
        format::create_folders(&folder).at(&folder)?;
        let path = folder.join(format!("{port}.{}", process::id()));
        let file = format::create(&path).at(&path)?;
        file.lock().at(&path)?;
        Ok(Announcement { _locked: file })
    }

    /// The address of a job's page, if this history is being served.
    pub fn link(&self, id: JobId) -> Option<String> {
        let mut alive = self.servers().filter(|(_, is_alive)| *is_alive);
        let port = alive.find_map(|(path, _)| path.file_stem()?.to_str()?.parse::<u16>().ok())?;
        Some(format!("http://{}:{port}/jobs/{id}", Ipv4Addr::LOCALHOST))
    }

    /// The file of each server, and whether that is alive.
    fn servers(&self) -> impl Iterator<Item = (PathBuf, bool)> {
        let entries = fs::read_dir(self.root.join(SERVERS)).into_iter().flatten().flatten();
        entries.map(|entry| {
            (entry.path(), File::open(entry.path()).is_ok_and(|file| format::is_locked(&file)))
        })
    }
}
