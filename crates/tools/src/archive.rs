//! `hadoop archive`: packs a tree into a Hadoop archive, which `har://` reads.
//!
//! The files' lengths are known beforehand, and so is where each will lie. So the maps write the
//! parts, the first also writes the indexes, and the job's commit makes the archive appear whole.

use std::collections::btree_map::{BTreeMap, Entry};
use std::io::{BufWriter, Write};

use howdah_api::{Error, Job, Out, Pipeline, Result, Runner, Source, Tasks};
use howdah_storage::{Bare, Change, Location, Status, Storage, har};
use serde::{Deserialize, Serialize};

use crate::Usage;
use crate::files::{Reader, matches, relative, tree};

/// The command line of `hadoop archive`.
pub const USAGE: &str =
    "archive -archiveName NAME.har -p PARENT [-r COPIES] [SOURCE...] DESTINATION";
const DEFAULT_PART_LEN: u64 = 2 << 30;

/// Runs the command on the words that follow its name.
pub fn archive(runner: &Runner, args: &[&str]) -> Result<()> {
    let usage = |problem: &str| Usage::new(USAGE, problem);
    let (mut name, mut parent, mut copies, mut paths) = (None, None, None, Vec::new());
    let mut words = args.iter().copied();
    while let Some(word) = words.next() {
        match word {
            "-archiveName" => name = words.next(),
            "-p" => parent = words.next(),
            "-r" => {
                let number = words.next().and_then(|number| number.parse().ok());
                copies = Some(number.ok_or_else(|| usage("-r takes a number"))?);
            }
            _ if word.starts_with('-') => {
                return Err(usage(&format!("Unknown option {word}")).into());
            }
            path => paths.push(path),
        }
    }
    let name = name.filter(|name| name.ends_with(".har") && !name.contains('/'));
    let name = name.ok_or_else(|| usage("The archive needs a plain name that ends in .har"))?;
    let parent = parent.ok_or_else(|| usage("Parent path not specified."))?;
    let destination = paths.pop().ok_or_else(|| usage("Destination not specified."))?;

    let storage = Storage::new(runner.settings());
    let members = list(&storage, parent, &paths)?;
    let part_len = runner.settings().size("har.partfile.size")?.unwrap_or(DEFAULT_PART_LEN);
    let folder = storage.resolve(destination, Bare::Default)?.join(name);
    let pack = Pack::new(&members, part_len, copies);
    let job = runner.job(&pack).reducers(0).output(folder.to_string());
    // The maps emit no records, so they need no part files of the usual kind.
    let lazy = "org.apache.hadoop.mapred.lib.LazyOutputFormat";
    job.set("mapred.output.format.class", lazy).run().map(drop)
}

/// All that the archive is to hold, by its path there. That includes the folders on the way.
fn list(storage: &Storage, parent: &str, sources: &[&str]) -> Result<BTreeMap<String, Status>> {
    let top = storage.status(&storage.resolve(parent, Bare::Default)?)?;
    if !top.is_dir {
        return Err(Error::new(format_args!("the parent {parent} is not a folder")));
    }
    let inside = |entry: &Location| format!("/{}", relative(&top.location, entry));
    let mut members = BTreeMap::new();
    for source in if sources.is_empty() { &["."] } else { sources } {
        for found in matches(storage, &format!("{parent}/{source}"))? {
            if source.starts_with('/') || !found.location.starts_with(&top.location) {
                return Err(Error::new(format_args!("{source} is not relative to {parent}")));
            }
            let above = std::iter::successors(found.location.parent(), Location::parent);
            for folder in above.take_while(|folder| folder.starts_with(&top.location)) {
                if let Entry::Vacant(place) = members.entry(inside(&folder)) {
                    place.insert(storage.status(&folder)?);
                }
            }
            members.extend(tree(storage, found)?.into_iter().map(|it| (inside(&it.location), it)));
        }
    }
    Ok(members)
}

/// The job that writes an archive.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pack {
    /// The files of each part, with their lengths.
    parts: Vec<Vec<(Location, u64)>>,
    indexes: Vec<(String, String)>,
    copies: Option<u16>,
}

impl Pack {
    fn new(members: &BTreeMap<String, Status>, part_len: u64, copies: Option<u16>) -> Self {
        let (mut parts, mut part, mut filled) = (Vec::new(), Vec::new(), 0);
        let mut index = har::IndexWriter::default();
        for (path, entry) in members {
            if entry.len > 0 && filled > 0 && filled + entry.len > part_len {
                parts.push(std::mem::take(&mut part));
                filled = 0;
            }
            index.add(path, entry, parts.len(), filled);
            if !entry.is_dir {
                part.push((entry.location.clone(), entry.len));
                filled += entry.len;
            }
        }
        parts.push(part);
        let indexes = index.finish().map(|(name, text)| (name.to_owned(), text)).into();
        Self { parts, indexes, copies }
    }

    fn write_part(&self, number: usize, mut reader: Reader) -> Result<()> {
        let (storage, files) = (reader.task.storage(), &self.parts[number]);
        let folder = reader.task.output_dir()?;
        let write = |name: &str, fill: &mut dyn FnMut(&mut dyn Write) -> Result<()>| {
            let file = folder.join(name);
            let mut out = BufWriter::with_capacity(1 << 20, storage.create_output(&file)?);
            fill(&mut out)?;
            out.into_inner().map_err(|it| howdah_storage::Error::io(&file, it))?.finish()?;
            let change = |copies| storage.change(&file, Change::Replication(copies));
            Ok::<_, Error>(self.copies.map_or(Ok(()), change)?)
        };
        for (name, text) in self.indexes.iter().filter(|_| number == 0) {
            write(name, &mut |out| Ok(out.write_all(text.as_bytes())?))?;
        }
        write(&har::part_name(number), &mut |out| {
            files.iter().try_for_each(|(file, len)| {
                reader.done += 1.0 / files.len() as f32;
                reader.pour(file, *len, out).map(drop)
            })
        })
    }
}

impl Job for Pack {
    const NAME: &str = "archive";

    fn pipeline(&self) -> Result<Pipeline> {
        let pack = self.clone();
        let map = move |number: u32, out: &mut Out<String, String>| {
            pack.write_part(number as usize, Reader { task: out.task(), done: 0.0 })
        };
        Ok(Tasks(self.parts.len() as u32).map(map).unsorted())
    }
}
