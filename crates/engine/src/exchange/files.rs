//! The hand-over through storage that all machines share.

use std::ops::Range;
use std::sync::Arc;

use howdah_shuffle::{Run, Segment, Space, merge_into, merge_to_disk};
use howdah_storage::{Location, Storage};

use super::feed::{Feed, Opening, Order, is_certain, lost};
use super::writer::FileWriter;
use crate::{AttemptId, Control, Exchange, JobId, Published, Result, Worker};

/// The most files that one attempt reads at a time.
const MAX_OPEN: usize = 128;
/// The least and the most memory that it has for each.
const MEMORY_FOR_A_FILE: Range<usize> = 1 << 20..16 << 20;

/// The [`Exchange`] between machines: each map and each merge writes one indexed file.
///
/// Whatever goes wrong in reading one is reported as its [lost output](crate::Cause::LostOutput).
pub struct ShuffleFiles {
    storage: Storage,
    folder: Location,
    job: JobId,
    partitions: u32,
    pub(super) is_plain: bool,
    space: Arc<Space>,
    /// How many files one attempt may read at a time, and its memory for them all.
    pub(super) fan_in: usize,
    memory: usize,
}

impl ShuffleFiles {
    /// For the attempts that `worker` runs. The caller removes `folder` when the job is over.
    pub fn new(worker: &Worker, folder: Location) -> ShuffleFiles {
        let (brief, slots) = (worker.brief(), worker.slots());
        // A reducer sorts nothing, so this comes out of what a map would sort in.
        let memory = brief.job.resources.own_memory() / slots / 4;
        let open_files = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
        // Half are left for all else, and a file on a server may take several connections.
        let room = open_files.map_or(u64::MAX, |limit| limit / 4 / slots as u64);
        ShuffleFiles {
            storage: worker.storage().clone(),
            folder,
            job: brief.id,
            partitions: brief.job.reducers,
            is_plain: brief.job.resources.plain_shuffle,
            space: Arc::clone(worker.space()),
            fan_in: (memory / MEMORY_FOR_A_FILE.start).min(room as usize).clamp(2, MAX_OPEN),
            memory,
        }
    }

    pub(super) fn file(&self, attempt: AttemptId) -> Location {
        self.folder.join(&attempt.name(self.job))
    }

    fn files(&self, attempts: &[AttemptId]) -> Vec<(AttemptId, Location)> {
        attempts.iter().map(|&attempt| (attempt, self.file(attempt))).collect()
    }

    fn start(&self, files: &[(AttemptId, Location)], wanted: &Range<u32>) -> Result<Vec<Opening>> {
        let memory = (self.memory / files.len().max(1)).max(MEMORY_FOR_A_FILE.start);
        let window = memory.min(MEMORY_FOR_A_FILE.end) as u64 / 2;
        let order = |(_, file): &(AttemptId, Location)| {
            let (storage, file, wanted) = (self.storage.clone(), file.clone(), wanted.clone());
            Opening::start(Order { storage, file, wanted, partitions: self.partitions, window })
        };
        files.iter().map(order).collect()
    }

    /// Opens the first `count` of `files`, all at once.
    fn open<'a>(
        &self,
        files: &[(AttemptId, Location)],
        count: usize,
        wanted: &Range<u32>,
        control: &'a Control,
    ) -> Result<Vec<Feed<'a>>> {
        let (batch, rest) = files.split_at(count);
        let opened = batch.iter().zip(self.start(batch, wanted)?);
        let feeds =
            opened.map(|(&(id, _), it)| it.finish(id, control).map_err(|error| (id, error)));
        let (first, error) = match feeds.collect() {
            Ok(feeds) => return control.check().map(|()| feeds),
            Err(failure) => failure,
        };
        // A dead disk takes many files, which had better be made again together than one by one.
        let mut sources = vec![first];
        for batch in batch.chunks(self.fan_in).chain(rest.chunks(self.fan_in)) {
            if !is_certain(&error) || control.check().is_err() {
                break;
            }
            for (&(id, _), opening) in batch.iter().zip(self.start(batch, wanted)?) {
                let is_lost = opening.finish(id, control).is_err_and(|error| is_certain(&error));
                sources.extend((is_lost && id != first).then_some(id));
            }
        }
        Err(lost(sources, &error))
    }

    /// Writes a file in which each partition is the merge of what `segments` gives for it.
    fn write<T: ?Sized>(
        &self,
        file: Location,
        from: &mut T,
        segments: impl Fn(&mut T, u32) -> Vec<Segment<'_>>,
        control: &Control,
    ) -> Result<Published> {
        let mut writer = FileWriter::create(&self.storage, file, self.is_plain)?;
        for partition in 0..self.partitions {
            let carry_on = || control.check().is_ok();
            merge_into(&self.space, segments(from, partition), &carry_on, |entries| {
                control.check()?;
                writer.write(entries)
            })?;
            writer.end_partition()?;
            control.set_progress((partition + 1) as f32 / self.partitions as f32);
        }
        writer.finish()
    }

    fn merge_files(
        &self,
        to: Location,
        files: &[(AttemptId, Location)],
        control: &Control,
    ) -> Result<()> {
        let mut feeds = self.open(files, files.len(), &(0..self.partitions), control)?;
        self.write(to, &mut feeds[..], pieces_of, control).map(drop)
    }
}

/// The next partition of each feed.
fn pieces_of<'a>(feeds: &'a mut [Feed<'_>], partition: u32) -> Vec<Segment<'a>> {
    let pieces = feeds.iter_mut().map(|feed| (feed.pieces[partition as usize].len, feed));
    let filled = pieces.filter(|(len, _)| *len > 0);
    filled.map(|(len, feed)| Segment::Stream { reader: Box::new(feed), len }).collect()
}

fn segments_of(runs: &mut [Run], partition: u32) -> Vec<Segment<'_>> {
    runs.iter().filter_map(|run| run.segment(partition)).collect()
}

impl Exchange for ShuffleFiles {
    fn publish(
        &self,
        map: AttemptId,
        mut runs: Vec<Run>,
        control: &Control,
    ) -> Result<Option<Published>> {
        self.write(self.file(map), &mut runs[..], segments_of, control).map(Some)
    }

    fn fetch<'a>(
        &'a self,
        sources: &[AttemptId],
        partition: u32,
        control: &'a Control,
    ) -> Result<Vec<Segment<'a>>> {
        let (files, mut segments) = (self.files(sources), Vec::new());
        let mut rest = &files[..];
        while !rest.is_empty() {
            // The last files stay open. Any before them are merged onto this machine's disk.
            let excess = rest.len().saturating_sub(self.fan_in);
            let count = if excess == 0 { rest.len() } else { excess.min(self.fan_in) };
            let feeds = self.open(rest, count, &(partition..partition + 1), control)?;
            let stream = |feed: Feed<'a>| Segment::Stream {
                len: feed.pieces[0].len,
                reader: Box::new(feed),
            };
            let streams = feeds.into_iter().map(stream);
            if excess == 0 {
                segments.extend(streams);
            } else {
                segments.push(merge_to_disk(&self.space, streams.collect(), &|| {
                    control.check().is_ok()
                })?);
            }
            rest = &rest[count..];
        }
        Ok(segments)
    }

    fn merge(&self, merge: AttemptId, maps: &[AttemptId], control: &Control) -> Result<()> {
        let (mut files, mut parts) = (self.files(maps), 0);
        // With too little room to open them all, it takes several passes.
        while files.len() > self.fan_in {
            let pass = files.chunks(self.fan_in).map(|batch| {
                parts += 1;
                let part = self.folder.join(&format!("{}.{parts}", merge.name(self.job)));
                self.merge_files(part.clone(), batch, control).map(|()| (merge, part))
            });
            files = pass.collect::<Result<_>>()?;
        }
        self.merge_files(self.file(merge), &files, control)
    }
}
