//! The user's own files behind a job: its scripts, and what lies beside them.

use std::path::PathBuf;
use std::{env, fs};

use howdah_engine::{Job, Phase};
use howdah_storage::Storage;
use howdah_streaming::Command;

use crate::text::relative;

/// Anything larger is data, not a script.
const LARGEST_SCRIPT: u64 = 256 << 10;
/// What a language leaves off a module's file name.
const MODULE_SUFFIXES: [&str; 5] = ["", ".py", ".rb", ".pm", ".js"];

/// The command that does the main work of a phase, if it is one.
pub(crate) fn command(job: &Job, phase: Phase) -> Option<Command> {
    Command::of(if phase == Phase::Map { &job.mapper } else { &job.reducer })
}

/// The names and texts of the scripts that a command's words stand for.
pub(crate) fn scripts(job: &Job, command: &Command) -> Vec<(String, String)> {
    let storage = Storage::new(&job.settings);
    let read = |word: &str| {
        let name = word.trim_start_matches("./");
        let path = match job.files.iter().find(|file| file.name == name) {
            Some(file) => storage.local_path(&file.source)?,
            None => job.work_dir.as_ref()?.join(name),
        };
        let file = path.metadata().ok()?;
        let is_small = file.is_file() && file.len() <= LARGEST_SCRIPT;
        Some((name.to_owned(), is_small.then(|| fs::read_to_string(path))?.ok()?))
    };
    command.words().into_iter().filter_map(read).collect()
}

/// The file or module called `name` that the user has, here or beside a shipped file, and a task
/// does not.
pub(crate) fn unshipped(job: &Job, name: &str) -> Option<PathBuf> {
    // Of `data/stop.txt` it is `data` that a task lacks.
    let name = name.trim_start_matches("./").split('/').next()?;
    if job.work_dir.is_some() || name.trim_matches('.').is_empty() {
        return None;
    }
    let (storage, here) = (Storage::new(&job.settings), env::current_dir().ok()?);
    let beside = job.files.iter().filter_map(|file| storage.local_path(&file.source.parent()?));
    let folders: Vec<_> = beside.chain([here.clone()]).collect();
    let names = MODULE_SUFFIXES.map(|suffix| format!("{name}{suffix}"));
    if job.files.iter().any(|file| names.contains(&file.name)) {
        return None;
    }
    let mut paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    Some(relative(&paths.find(|path| path.exists())?).to_owned())
}
