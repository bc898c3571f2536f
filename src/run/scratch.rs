//! A folder for piped input and for a result that is to be printed.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::anyhow;
use howdah_cluster::SharedFolder;
use howdah_engine::Watcher;
use howdah_settings::Settings;
use howdah_storage::{Location, Storage};

const RESULT: &str = "printed";

/// A private temporary folder that goes away even if Howdah is killed.
pub struct Scratch {
    watcher: Watcher,
    /// Its twin that the nodes can see, once a job on a cluster has needed one.
    shared: Option<(SharedFolder, Storage)>,
}

impl Scratch {
    pub fn new() -> Self {
        Self { watcher: Watcher::new(&env::temp_dir()), shared: None }
    }

    /// Where a job with these settings is to write a result.
    pub fn result(&mut self, settings: &Settings) -> anyhow::Result<Location> {
        let local = Location::local(&self.watcher.folder()?.join(RESULT));
        Ok(self.shared(settings)?.map_or(local, |(shared, _)| shared.root().join(RESULT)))
    }

    /// That result, as a folder of this machine.
    pub fn fetch_result(&self) -> anyhow::Result<PathBuf> {
        let local = self.watcher.folder()?.join(RESULT);
        let Some((shared, storage)) = &self.shared else { return Ok(local) };
        let result = shared.root().join(RESULT);
        match storage.local_path(&result) {
            Some(path) => Ok(path),
            None => Ok(storage.copy(&result, &Location::local(&local)).map(|()| local)?),
        }
    }

    fn shared(&mut self, settings: &Settings) -> anyhow::Result<Option<&(SharedFolder, Storage)>> {
        if self.shared.is_none() {
            self.shared =
                SharedFolder::for_job(settings)?.map(|made| (made, Storage::new(settings)));
        }
        Ok(self.shared.as_ref())
    }

    /// The files that [`keep`](Self::keep) has made.
    pub fn kept(&self) -> Vec<PathBuf> {
        let entries = self.watcher.folder().and_then(fs::read_dir).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
    }

    /// Copies a stream into a file, which can be split and read again, and returns the path by
    /// which a job with these settings reaches it.
    pub fn keep(
        &mut self,
        name: &str,
        mut stream: impl Read,
        settings: &Settings,
    ) -> anyhow::Result<String> {
        let path = self.watcher.folder()?.join(name);
        File::create_new(&path)
            .and_then(|mut file| io::copy(&mut stream, &mut file))
            .map_err(|error| anyhow!("cannot copy piped input to {}: {error}", path.display()))?;
        let Some((shared, storage)) = self.shared(settings)? else {
            return Ok(path.to_string_lossy().into_owned());
        };
        // A replay knows piped input by its name and by its folder's.
        let copy = shared.root().join("howdah-piped").join(name);
        storage.copy_in_place(&Location::local(&path), &copy)?;
        Ok(copy.to_string())
    }
}
