//! Commands that make or trim files and folders: `-mkdir`, `-touch`, `-touchz` and `-truncate`.

use std::time::SystemTime;

use howdah_storage::{Change, Storage, Volume, at_once, calls_at_once};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::item::Place;
use super::{Args, Failure, Result, Shell};

/// Does `act` to each place that the operands name, whether or not it exists.
fn each_place(
    shell: &mut Shell,
    args: &Args,
    act: impl Fn(&Storage, &Place) -> Result + Sync,
) -> Result {
    let storage = shell.storage.clone();
    for text in &args.operands {
        let Some(places) = shell.tolerate(shell.places(text))? else { continue };
        let threads = calls_at_once(places[0].location.volume(), places.len());
        for outcome in at_once(&places, threads, |place| act(&storage, place)) {
            shell.tolerate(outcome)?;
        }
    }
    Ok(())
}

pub(super) fn mkdir(shell: &mut Shell, args: &Args) -> Result {
    each_place(shell, args, |storage, place| {
        let parent = place.location.join("..");
        // Tutorials begin by making /user and /user/NAME, which the store has ready.
        let is_ready_made = || storage.user_folder(&Volume::Store).starts_with(&place.location);
        match &place.status {
            Some(_) if !place.is_dir() => Err(place.not_a_folder()),
            Some(_) if args.has("p") || is_ready_made() => Ok(()),
            Some(_) => Err(place.taken()),
            None if args.has("p") || storage.exists(&parent)? => {
                Ok(storage.mkdirs(&place.location)?)
            }
            None => Err(Failure::missing(&parent.to_string())),
        }
    })
}

pub(super) fn touchz(shell: &mut Shell, args: &Args) -> Result {
    each_place(shell, args, |storage, place| match &place.status {
        Some(status) if status.is_dir => Err(Failure::at(&place.shown, "Is a directory")),
        Some(status) if status.len > 0 => Err(Failure::at(&place.shown, "Not a zero-length file")),
        Some(_) => {
            let now = Change::Times { modified: Some(SystemTime::now()), accessed: None };
            Ok(storage.change(&place.location, now)?)
        }
        None => create_empty(storage, place),
    })
}

pub(super) fn touch(shell: &mut Shell, args: &Args) -> Result {
    let time = args.value("t").map_or_else(|| Ok(SystemTime::now()), parse_time)?;
    let modified = (args.has("m") || !args.has("a")).then_some(time);
    let accessed = (args.has("a") || !args.has("m")).then_some(time);
    each_place(shell, args, |storage, place| {
        match place.status {
            None if args.has("c") => return Ok(()),
            None => create_empty(storage, place)?,
            Some(_) => {}
        }
        Ok(storage.change(&place.location, Change::Times { modified, accessed })?)
    })
}

fn create_empty(storage: &Storage, place: &Place) -> Result {
    place.require_parent(storage)?;
    Ok(storage.pending(&place.location)?.publish()?)
}

fn parse_time(text: &str) -> Result<SystemTime> {
    let time = DateTime::strptime("%Y%m%d:%H%M%S", text);
    let time = time.and_then(|time| TimeZone::system().to_timestamp(time));
    time.and_then(SystemTime::try_from).map_err(|_| {
        Failure::usage(format!(
            "Unable to parse the specified timestamp {text}. The expected format is yyyyMMdd:HHmmss"
        ))
    })
}

pub(super) fn truncate(shell: &mut Shell, args: &Args) -> Result {
    let illegal = |_| Failure::usage("Illegal length, a non-negative integer expected");
    let len: u64 = args.operands[0].parse().map_err(illegal)?;
    shell.each(&args.operands[1..], |shell, item| {
        item.require_file()?;
        if len > item.status.len {
            return Err(Failure::usage(format!(
                "Cannot truncate to a larger file size. Current size: {}, truncate size: {len}.",
                item.status.len
            )));
        }
        shell.storage.change(item.location(), Change::Truncate(len))?;
        shell.announce(format_args!("Truncated {} to length: {len}", item.shown));
        Ok(())
    })
}
