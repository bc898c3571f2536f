//! A job's output on S3, where nothing can be renamed.
//!
//! Tasks upload their parts straight to the final names, but leave the uploads incomplete, and so
//! invisible. All that the coordinator needs to know lies in the bucket, beside the output `OUT`:
//!
//! ```text
//! .howdah-job-OUT/
//!     manifest                    the commit that is under way, if any
//!     JOB/started                 gone once another job has cleared this one away
//!     JOB/ATTEMPT/NAME.upload~    the record of an incomplete upload to OUT/NAME
//!     JOB/ATTEMPT/NAME            a side file, which the server copies at the commit
//! ```
//!
//! Writing the manifest is the commit. It is written only if there is none, so one of two racing
//! jobs wins, and every step after it can be repeated: if the job dies, the next job for the same
//! output finishes them. `_SUCCESS` goes first and comes last.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use object_store::PutMode;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::S3;
use super::bucket::{Bucket, all, optional};
use super::upload::Upload;
use crate::commit::{STAGING_PREFIX, SUCCESS};
use crate::error::At;
use crate::{Error, Location, Result, Status};

const MANIFEST: &str = "manifest";
const STARTED: &str = "started";
const RECORD_SUFFIX: &str = ".upload~";

/// For a file in an attempt's folder: its place in the output, and where its record belongs.
pub(super) fn deferral(file: &Location) -> Option<(Location, Location)> {
    let (parent, rest) = file.path().rsplit_once(&format!("/{STAGING_PREFIX}"))?;
    let [output, _job, _attempt, name] = rest.splitn(4, '/').collect::<Vec<_>>()[..] else {
        return None;
    };
    let record = file.with_path(&format!("{}{RECORD_SUFFIX}", file.path()));
    Some((file.with_path(parent).join(output).join(name), record))
}

/// All that a commit does.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    uploads: Vec<Upload>,
    /// Each side file, its length and its place in the output.
    copies: Vec<(Location, u64, Location)>,
    folders: BTreeSet<Location>,
    /// The files of the output that is replaced, but for those that are written over.
    stale: Vec<Location>,
    success_marker: bool,
    /// The folders of this job and of those that started before its commit, which have lost to it.
    jobs: Vec<Location>,
}

/// The output of a running job. Dropping it without a commit aborts its uploads.
pub(crate) struct PendingUploads {
    s3: S3,
    output: Location,
    /// The folder that all jobs for this output share.
    shared: Location,
    root: Location,
    /// The files that are to be replaced.
    earlier: Option<Vec<Status>>,
    kept: Mutex<BTreeSet<Location>>,
    /// Whether there is something of this job's to clear that no manifest relies on.
    must_clear: bool,
}

impl PendingUploads {
    /// Settles any commit to `output` that was cut short, and notes what is there then.
    pub(crate) fn recover(s3: S3, output: &Location) -> Result<Self> {
        let shared = output.join(&format!("../{STAGING_PREFIX}{}", output.name()));
        let root = shared.join(&crate::copy::unique_name(""));
        let (output, (earlier, kept, must_clear)) = (output.clone(), Default::default());
        let mut this = Self { s3, output, shared, root, earlier, kept, must_clear };
        this.s3.runtime.block_on(async {
            if let Some(manifest) = optional(read(this.bucket(), &this.manifest()).await)? {
                // A commit that had to be undone leaves this job free to run.
                optional(this.settle(&manifest).await)?;
            }
            Ok::<_, Error>(())
        })?;
        this.earlier = this.s3.runtime.block_on(this.current())?;
        Ok(this)
    }

    /// Announces the job.
    pub(crate) fn start(mut self) -> Result<Self> {
        let started = self.root.join(STARTED);
        self.s3.runtime.block_on(self.bucket().put(&started, Vec::new(), PutMode::Overwrite))?;
        self.must_clear = true;
        Ok(self)
    }

    pub(crate) fn root(&self) -> &Location {
        &self.root
    }

    /// Makes what lies in an attempt's folder part of the commit.
    pub(crate) fn keep(&self, attempt: Location) {
        self.kept.lock().insert(attempt);
    }

    /// Aborts an attempt's uploads and deletes its folder.
    pub(crate) fn discard(&self, attempt: &Location) -> Result<()> {
        self.s3.runtime.block_on(clear(self.bucket(), attempt, &[]))
    }

    pub(crate) fn commit(mut self, success_marker: bool) -> Result<()> {
        self.s3.runtime.block_on(async {
            let manifest = self.plan(success_marker).await?;
            let json = serde_json::to_vec(&manifest).at(&self.output)?;
            let race = Error::OutputRace(self.output.clone());
            // If the answer is lost the manifest may be there, and then it needs the uploads.
            self.must_clear = false;
            match self.bucket().put(&self.manifest(), json.clone(), PutMode::Create).await {
                // A request that was sent again finds its own first try.
                Err(taken) if taken.kind() == ErrorKind::AlreadyExists => {
                    let there = optional(self.bucket().get(&self.manifest()).await)?;
                    if there.is_none_or(|there| there != json) {
                        self.must_clear = true;
                        return Err(race);
                    }
                }
                written => written?,
            }
            self.settle(&manifest).await
        })
    }

    fn bucket(&self) -> &Bucket {
        &self.s3.bucket
    }

    fn manifest(&self) -> Location {
        self.shared.join(MANIFEST)
    }

    /// The files that the output holds, if it exists.
    async fn current(&self) -> Result<Option<Vec<Status>>> {
        let found = optional(self.bucket().walk(&self.output).await)?;
        Ok(found.map(|found| found.into_iter().filter(|entry| !entry.is_dir).collect()))
    }

    async fn plan(&self, success_marker: bool) -> Result<Manifest> {
        let bucket = self.bucket();
        let kept = std::mem::take(&mut *self.kept.lock());
        let found = kept.iter().map(async |attempt| optional(bucket.walk(attempt).await));
        let mut manifest = Manifest { success_marker, ..Manifest::default() };
        let (mut records, mut files) = (Vec::new(), BTreeSet::new());
        for entry in all(found).await?.into_iter().flatten().flatten() {
            let record = entry.location.path().strip_suffix(RECORD_SUFFIX);
            let name = entry.location.with_path(record.unwrap_or(entry.location.path()));
            let Some((target, _)) = deferral(&name) else { continue };
            if entry.is_dir {
                manifest.folders.insert(target);
            } else if !files.insert(target.clone()) {
                return Err(Error::OutputClash(target));
            } else if record.is_some() {
                records.push(entry.location);
            } else {
                manifest.copies.push((entry.location, entry.len, target));
            }
        }
        if let Some(both) = files.intersection(&manifest.folders).next() {
            return Err(Error::OutputClash(both.clone()));
        }
        let uploads = optional(all(records.iter().map(|record| read(bucket, record))).await)?;

        // Checked last: whoever clears this job deletes `started` before anything else.
        let race = || Error::OutputRace(self.output.clone());
        let jobs = optional(bucket.list(&self.shared).await)?.ok_or_else(race)?;
        let current = self.current().await?;
        optional(bucket.head(&self.root.join(STARTED)).await)?.ok_or_else(race)?;
        if current.is_some() && current != self.earlier {
            return Err(race());
        }
        manifest.uploads = uploads.ok_or_else(race)?;
        manifest.jobs = jobs.into_iter().filter(|it| it.is_dir).map(|it| it.location).collect();
        manifest.stale = current.into_iter().flatten().map(|file| file.location).collect();
        manifest.stale.retain(|file| !files.contains(file));
        Ok(manifest)
    }

    /// Finishes a commit. If some of its data is gone, undoes it and fails with `NotFound`.
    /// After any other failure the manifest stays, for the next job.
    async fn settle(&self, manifest: &Manifest) -> Result<()> {
        let bucket = self.bucket();
        // A manifest is data in a shared bucket, so it is not trusted with any other place.
        let written = manifest.uploads.iter().map(|upload| &upload.target);
        let written: Vec<_> =
            written.chain(manifest.copies.iter().map(|it| &it.2)).cloned().collect();
        let mut targets = written.iter().chain(&manifest.stale).chain(&manifest.folders);
        let mut sources = manifest.copies.iter().map(|copy| &copy.0).chain(&manifest.jobs);
        if !targets.all(|target| target.starts_with(&self.output))
            || !sources.all(|source| source.starts_with(&self.shared))
        {
            return Err(std::io::Error::other("it names files of another job"))
                .at(&self.manifest());
        }

        let finished = self.finish(manifest).await;
        let completed = match &finished {
            Ok(()) => &manifest.uploads[..],
            Err(lost) if lost.is_not_found() => {
                // With no manifest left, another process has settled it, and cleared the data.
                bucket.head(&self.manifest()).await?;
                bucket.delete(&written).await?;
                bucket.delete(&manifest.stale).await?;
                for folder in manifest.folders.iter().rev().chain([&self.output]) {
                    bucket.unmark(folder).await?;
                }
                &[]
            }
            Err(_) => return finished,
        };
        bucket.delete(&[self.manifest()]).await?;
        // The outcome stands, whatever is left behind.
        let _ = self.clear_jobs(&manifest.jobs, completed).await;
        finished
    }

    async fn finish(&self, manifest: &Manifest) -> Result<()> {
        let (bucket, success) = (self.bucket(), self.output.join(SUCCESS));
        if manifest.stale.contains(&success) {
            bucket.delete(std::slice::from_ref(&success)).await?;
        }
        all(manifest.uploads.iter().map(|upload| upload.complete(bucket))).await?;
        all(manifest.copies.iter().map(|(from, len, to)| bucket.copy(from, *len, to))).await?;
        all(manifest.folders.iter().map(|folder| bucket.mark(folder))).await?;
        bucket.delete(&manifest.stale).await?;
        match manifest.success_marker {
            true => bucket.put(&success, Vec::new(), PutMode::Overwrite).await,
            false => bucket.mark(&self.output).await,
        }
    }

    async fn clear_jobs(&self, jobs: &[Location], completed: &[Upload]) -> Result<()> {
        let bucket = self.bucket();
        bucket.delete(&jobs.iter().map(|job| job.join(STARTED)).collect::<Vec<_>>()).await?;
        for job in jobs {
            // Only this job's own records are known to need no abort.
            clear(bucket, job, if *job == self.root { completed } else { &[] }).await?;
        }
        bucket.unmark(&self.shared).await
    }
}

impl Drop for PendingUploads {
    /// What cannot be cleared now is left to the next job that commits this output.
    fn drop(&mut self) {
        if self.must_clear {
            let _ =
                self.s3.runtime.block_on(self.clear_jobs(std::slice::from_ref(&self.root), &[]));
        }
    }
}

impl std::fmt::Debug for PendingUploads {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PendingUploads").field("root", &self.root).finish_non_exhaustive()
    }
}

async fn read<T: DeserializeOwned>(bucket: &Bucket, file: &Location) -> Result<T> {
    serde_json::from_slice(&bucket.get(file).await?).at(file)
}

/// Deletes a folder, if it exists, after aborting the uploads recorded there.
async fn clear(bucket: &Bucket, folder: &Location, completed: &[Upload]) -> Result<()> {
    let below = optional(bucket.walk(folder).await)?.unwrap_or_default();
    let records = below.iter().filter(|entry| entry.location.path().ends_with(RECORD_SUFFIX));
    let records: Vec<_> = records.collect();
    if records.len() != completed.len() {
        let abort =
            async |record: &Location| read::<Upload>(bucket, record).await?.abort(bucket).await;
        all(records.iter().map(async |record| optional(abort(&record.location).await))).await?;
    }
    bucket.delete_tree(folder, &below).await
}
