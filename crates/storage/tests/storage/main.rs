//! Tests of the storage crate, each in a scratch folder with a store of its own.

mod commit;
mod files;
mod paths;

use std::path::PathBuf;

use howdah_settings::Settings;
use howdah_storage::{Bare, Location, Storage};
use tempfile::TempDir;

struct Scratch {
    storage: Storage,
    folder: TempDir,
}

impl Scratch {
    fn new() -> Self {
        Self::with(&Settings::default())
    }

    fn with(settings: &Settings) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { storage: Storage::with_home(settings, folder.path().join("home")), folder }
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    fn local(&self, relative: &str) -> Location {
        Location::local(&self.path(relative))
    }

    fn at(&self, text: &str) -> Location {
        self.storage.resolve(text, Bare::Default).unwrap()
    }

    fn write(&self, file: &Location, text: &str) {
        self.storage.write(file, text.as_bytes()).unwrap();
    }

    fn read(&self, file: &Location) -> String {
        String::from_utf8(self.storage.read(file).unwrap()).unwrap()
    }

    fn names(&self, folder: &Location) -> Vec<String> {
        let entries = self.storage.list(folder).unwrap();
        entries.iter().map(|entry| entry.location.name().to_owned()).collect()
    }
}
