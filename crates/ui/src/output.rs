//! Finds what a job wrote, as it is today.

use std::time::Duration;

use howdah_history::{MASK, RecordedJob, State};
use howdah_settings::Settings;
use howdah_storage::{Bare, Location, Status, Storage, Volume};

use crate::words;

/// The output folder of a job that succeeded.
pub(crate) struct Output {
    pub storage: Storage,
    pub folder: Location,
    /// The first part that holds anything.
    pub first_part: Option<Status>,
    /// Whether that is a later job's.
    pub is_newer: bool,
}

impl Output {
    /// Fails with the reason why there is nothing to show.
    pub fn open(job: &RecordedJob) -> Result<Output, String> {
        let url = job.header().output.as_ref().ok_or("This job writes no output folder.")?;
        match job.state() {
            State::Succeeded => {}
            State::Running => return Err("The output appears when the job has succeeded.".into()),
            _ => return Err("Only a job that succeeds leaves an output.".into()),
        }
        let unreadable = |error: howdah_storage::Error| match error.is_not_found() {
            true => format!("{url} is gone: it was printed, or it has been moved or deleted."),
            false => error.to_string(),
        };
        // With no default file system, the URL means what it meant to the job.
        let folder =
            Storage::new(&Settings::default()).resolve(url, Bare::Local).map_err(unreadable)?;
        let settings = if is_near(&folder) { Settings::default() } else { access(job)? };
        let storage = Storage::new(&settings);
        let entries = storage.list(&folder).map_err(unreadable)?;
        let first_part = entries.into_iter().find(|entry| {
            entry.len > 0 && !entry.is_link && !entry.location.name().starts_with(['.', '_'])
        });
        let is_newer = first_part.as_ref().is_some_and(|part| is_newer(part, job));
        Ok(Output { storage, folder, first_part, is_newer })
    }
}

/// Whether it is read without asking a server.
pub(crate) fn is_near(location: &Location) -> bool {
    matches!(location.volume(), Volume::Local | Volume::Store)
}

/// Whether `file` was written after `job` had ended.
pub(crate) fn is_newer(file: &Status, job: &RecordedJob) -> bool {
    /// A server has a clock of its own.
    const LEEWAY: Duration = Duration::from_secs(60);
    let leeway = if is_near(&file.location) { Duration::ZERO } else { LEEWAY };
    job.ended().is_some_and(|ended| file.modified > ended + leeway)
}

/// The job's settings for reaching its servers, with its secrets taken from the site's files.
fn access(job: &RecordedJob) -> Result<Settings, String> {
    let mut settings = Settings::site_services().map_err(|error| error.to_string())?;
    for (name, value) in &job.header().settings {
        if !value.contains(MASK) {
            settings.set(name, value);
        } else if name.starts_with("fs.") && settings.get(name).is_none() {
            let name = words::brief(name);
            return Err(format!(
                "The output cannot be read without {name}, and secrets are not recorded."
            ));
        }
    }
    Ok(settings)
}
