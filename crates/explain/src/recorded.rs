//! Makes a job from the history fit to run again.
//!
//! Two things are missing from its record: secrets, and input that came through a pipe.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use howdah_engine::{Input, JobId, MapSplit, Plan, Program};
use howdah_history::{History, MASK, RecordedJob};
use howdah_storage::Location;
use howdah_streaming::Command;

use crate::{Error, Result};

/// The most piped input that is kept for one job.
pub(crate) const PIPED_LIMIT: u64 = 256 << 20;

/// Moves the `files` that hold a failed job's piped input into its record, unless they are large.
pub fn keep_piped(id: JobId, files: &[PathBuf]) -> Result<()> {
    let size: u64 = files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum();
    if files.is_empty() || size > PIPED_LIMIT {
        return Ok(());
    }
    let job = History::of_user()?.open(id)?;
    for file in files {
        let kept = job.folder().join(file.file_name().unwrap_or_default());
        if let Err(error) = fs::rename(file, &kept).or_else(|_| fs::copy(file, &kept).map(drop)) {
            // Half of the input would be replayed as if it were all.
            let _ = fs::remove_file(&kept);
            return Err(Error::File(kept, error));
        }
    }
    Ok(())
}

/// The plan of a recorded job. A masked variable is taken from today's environment, and a masked
/// setting is left unset; `out` is told of those that are missing.
pub fn restore(recorded: &RecordedJob, out: &mut dyn Write) -> Result<Plan> {
    let mut plan = recorded.plan()?;
    let job = &mut plan.brief.job;
    let masked = job.settings.iter().filter(|(_, value)| value.contains(MASK));
    let mut missing: Vec<_> = masked.map(|(name, _)| name.to_owned()).collect();
    missing.iter().for_each(|name| job.settings.unset(name));
    missing.retain(|name| !name.ends_with(".streamprocessor"));
    for program in [&mut job.mapper, &mut job.reducer].into_iter().chain(&mut job.combiner) {
        unmask(program, &mut missing).ok_or(Error::MaskedCommand(recorded.id()))?;
    }
    if !missing.is_empty() {
        writeln!(out, "Secrets are not recorded, so this runs without {}.", missing.join(", "))?;
    }

    let mut maps = plan.maps.to_vec();
    for map in &mut maps {
        let MapSplit::Files(split) = &mut map.split else { continue };
        for range in split.ranges.iter_mut().filter(|range| is_piped(&range.location)) {
            range.location = Location::local(&kept(recorded, &range.location)?);
        }
    }
    plan.maps = Arc::from(maps);
    let started_in = Location::local(Path::new(&recorded.header().started_in));
    for input in &mut plan.brief.job.inputs {
        let Input::Files(files) = input else { continue };
        let is_local = files.bare == howdah_storage::Bare::Local;
        for path in files.paths.iter_mut().filter(|path| is_local && !path.contains("://")) {
            let location = if path.starts_with('/') {
                Location::local(Path::new(path))
            } else {
                started_in.join(path)
            };
            *path = match is_piped(&location) {
                true => kept(recorded, &location)?.to_string_lossy().into_owned(),
                false if path.starts_with("file:") => continue,
                false => location.path().to_owned(),
            };
        }
    }
    Ok(plan)
}

/// `None` if the command's own line has a secret, which a shell would take for a glob.
fn unmask(program: &mut Program, missing: &mut Vec<String>) -> Option<()> {
    let Some(mut command) = Command::of(program) else { return Some(()) };
    command.variables.retain(|(name, value)| {
        if value.contains(MASK) && env::var_os(name).is_none() && !missing.contains(name) {
            missing.push(name.clone());
        }
        !value.contains(MASK)
    });
    *program = command.program();
    (!command.line.contains(MASK)).then_some(())
}

/// Whether `file` is one that `howdah run` copied a pipe into, and has deleted since.
fn is_piped(file: &Location) -> bool {
    ["stdin-", "pipe-"].iter().any(|start| file.name().starts_with(start))
        && file.parent().is_some_and(|folder| folder.name().starts_with("howdah-"))
        && !Path::new(file.path()).exists()
}

fn kept(recorded: &RecordedJob, piped: &Location) -> Result<PathBuf> {
    let file = recorded.folder().join(piped.name());
    if file.exists() { Ok(file) } else { Err(Error::PipedInputGone(recorded.id())) }
}
