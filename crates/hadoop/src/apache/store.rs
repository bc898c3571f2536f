//! `fsck` and `dfsadmin` for the embedded store, in the shapes that HDFS gives their answers.

use std::io::{self, Write};

use howdah_settings::Settings;
use howdah_storage::{Bare, Location, Status, Storage, Volume, console};

use crate::generic::GenericOptions;
use crate::{Error, Result};

/// Refuses to start a daemon that would have no cluster to belong to.
pub(crate) fn needs_cluster(_: Settings, _: &[String]) -> Result<u8> {
    Err(Error::Usage(
        "no HDFS is configured, and the embedded store needs no daemon; for a real one, \
         set fs.defaultFS to hdfs://localhost:9000 in core-site.xml"
            .to_owned(),
    ))
}

/// What a walk has found.
#[derive(Default)]
struct Census {
    folders: u64,
    files: u64,
    bytes: u64,
    unreadable: Vec<howdah_storage::Error>,
}

impl Census {
    fn take(
        &mut self,
        storage: &Storage,
        entry: &Status,
        visit: &mut impl FnMut(&Status) -> io::Result<()>,
    ) -> Result<()> {
        visit(entry)?;
        if !entry.is_dir {
            self.files += 1;
            self.bytes += entry.len;
            self.unreadable.extend(storage.open(&entry.location).err());
            return Ok(());
        }
        self.folders += 1;
        let children = storage.list(&entry.location).map_err(|error| self.unreadable.push(error));
        children.iter().flatten().try_for_each(|child| self.take(storage, child, visit))
    }
}

/// The store has no blocks to lose, so a file is healthy if it can be opened.
pub(super) fn fsck(mut settings: Settings, args: &[String]) -> Result<u8> {
    let args = GenericOptions::apply_leading(&mut settings, args)?;
    let (options, paths): (Vec<_>, Vec<_>) =
        args.iter().map(String::as_str).partition(|word| word.starts_with('-'));
    let is_known = |option: &&str| ["-files", "-blocks", "-locations", "-racks"].contains(option);
    if paths.len() > 1 || !options.iter().all(is_known) {
        return Err(Error::Usage("for the embedded store: hdfs fsck [PATH] [-files]".to_owned()));
    }
    let storage = Storage::new(&settings);
    let top = storage.status(&storage.resolve(paths.first().unwrap_or(&"/"), Bare::Default)?)?;
    let (mut out, mut census) = (io::BufWriter::new(console::stdout()), Census::default());
    census.take(&storage, &top, &mut |Status { location, is_dir, len, .. }| match is_dir {
        _ if !options.contains(&"-files") => Ok(()),
        true => writeln!(out, "{} <dir>", location.path()),
        false => writeln!(out, "{} {len} bytes", location.path()),
    })?;
    let Census { folders, files, bytes, unreadable } = census;
    unreadable.iter().try_for_each(|error| writeln!(out, "{error}"))?;
    let health = if unreadable.is_empty() { "HEALTHY" } else { "CORRUPT" };
    writeln!(out, "\nStatus: {health}\n Total size:\t{bytes} B\n Total dirs:\t{folders}")?;
    writeln!(out, " Total files:\t{files}\n Unreadable:\t{}\n", unreadable.len())?;
    writeln!(out, "The filesystem under path '{}' is {health}", top.location.path())?;
    out.flush()?;
    Ok(u8::from(!unreadable.is_empty()))
}

pub(super) fn dfsadmin(mut settings: Settings, args: &[String]) -> Result<u8> {
    let args = GenericOptions::apply_leading(&mut settings, args)?;
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["-report", ..] => report(&Storage::new(&settings))?,
        ["-safemode", "get" | "leave" | "wait"] => writeln!(console::stdout(), "Safe mode is OFF")?,
        _ => {
            let usage = "for the embedded store: hdfs dfsadmin -report | -safemode get|leave|wait";
            return Err(Error::Usage(usage.to_owned()));
        }
    }
    Ok(0)
}

fn report(storage: &Storage) -> Result<()> {
    let root = Location::root(Volume::Store);
    let (disk, mut census) = (storage.space(&root)?, Census::default());
    census.take(storage, &storage.status(&root)?, &mut |_| Ok(()))?;
    let (present, mut out) = (disk.available + census.bytes, console::stdout());
    for (name, bytes) in [
        ("Configured Capacity", disk.capacity),
        ("Present Capacity", present),
        ("DFS Remaining", disk.available),
        ("DFS Used", census.bytes),
    ] {
        writeln!(out, "{name}: {bytes} ({:.2} GB)", bytes as f64 / f64::from(1 << 30))?;
    }
    writeln!(out, "DFS Used%: {:.2}%", 100.0 * census.bytes as f64 / present.max(1) as f64)?;
    let folder = storage.local_path(&root).unwrap_or_default();
    Ok(writeln!(out, "\nThe embedded store has no data nodes. It is {}", folder.display())?)
}
