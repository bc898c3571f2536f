//! A bucket of S3, or of any store that speaks its protocol, as a file system.
//!
//! An object appears whole or not at all, but nothing can be renamed: a move is a copy on the
//! server and a delete. So files are written straight to their names, and a job's output is
//! committed by completing uploads (see [`commit`]).

mod bucket;
mod commit;
mod connect;
mod upload;

use std::io;

use futures_util::{FutureExt, TryStreamExt};
use howdah_settings::{Settings, user_name};
use object_store::{GetOptions, ObjectStore};
use rustix::io::Errno;
use tokio::runtime::Runtime;

use crate::error::At;
use crate::network::{self, RangedSource};
use crate::{Change, Error, FileSystem, Location, Result, Sink, Source, Status};
use bucket::{Bucket, all, key, optional};
pub(crate) use commit::PendingUploads;
use upload::S3Sink;

#[derive(Clone)]
pub(crate) struct S3 {
    bucket: Bucket,
    runtime: &'static Runtime,
}

impl S3 {
    /// Nothing is sent until the first call.
    pub(crate) fn new(bucket: &str, settings: &Settings) -> io::Result<Self> {
        let (store, address) = connect::connect(bucket, settings)?;
        let bucket = Bucket { store, address: address.into(), user: user_name().into() };
        Ok(Self { bucket, runtime: network::runtime()? })
    }

    fn find(&self, location: &Location) -> Result<Option<Status>> {
        optional(self.status(location))
    }

    /// Deletes what [`below`](Self::below) found, and keeps the folder that held it.
    fn remove(&self, top: &Status, below: &[Status]) -> Result<()> {
        self.runtime.block_on(async {
            match top.is_dir {
                true => self.bucket.delete_tree(&top.location, below).await,
                false => self.bucket.delete(std::slice::from_ref(&top.location)).await,
            }
        })?;
        // The delete has succeeded even for a user who may not write here.
        if let Some(parent) = top.location.parent().filter(|it| matches!(self.find(it), Ok(None))) {
            let _ = self.runtime.block_on(self.bucket.mark(&parent));
        }
        Ok(())
    }

    fn below(&self, top: &Status) -> Result<Vec<Status>> {
        match top.is_dir {
            true => self.runtime.block_on(self.bucket.walk(&top.location)),
            false => Ok(Vec::new()),
        }
    }
}

impl FileSystem for S3 {
    fn status(&self, location: &Location) -> Result<Status> {
        self.runtime.block_on(self.bucket.status(location))
    }

    fn list(&self, folder: &Location) -> Result<Vec<Status>> {
        self.runtime.block_on(self.bucket.list(folder))
    }

    fn open(&self, file: &Location) -> Result<Box<dyn Source>> {
        let object = match self.runtime.block_on(self.bucket.head(file)) {
            Err(error) if error.is_not_found() && self.status(file)?.is_dir => {
                return Err(Errno::ISDIR).at(file);
            }
            found => found?.meta,
        };
        let (bucket, key, len) = (self.bucket.clone(), key(file)?, object.size);
        let fetch = move |range: std::ops::Range<u64>| {
            // Every range must come from one version of the object.
            let (range, if_match) = (Some(range.into()), object.e_tag.clone());
            let options = GetOptions { range, if_match, ..GetOptions::default() };
            let (bucket, key) = (bucket.clone(), key.clone());
            async move {
                let get = bucket.store.get_opts(&key, options);
                let pieces = async { get.await?.into_stream().try_collect().await };
                pieces.await.map_err(|error| bucket.reword(&error))
            }
            .boxed()
        };
        Ok(Box::new(RangedSource::new(self.runtime, len, Box::new(fetch))))
    }

    fn create(&self, file: &Location) -> Result<Box<dyn Sink>> {
        Ok(Box::new(S3Sink::new(self, file.clone(), None)))
    }

    fn create_output(&self, file: &Location) -> Result<Box<dyn Sink>> {
        match commit::deferral(file) {
            Some((target, record)) => Ok(Box::new(S3Sink::new(self, target, Some(record)))),
            None => self.create(file),
        }
    }

    fn append(&self, file: &Location) -> Result<Box<dyn Sink>> {
        Err(Error::unsupported(file, "S3 cannot append to an object"))
    }

    fn mkdirs(&self, folder: &Location) -> Result<()> {
        for place in std::iter::successors(Some(folder.clone()), Location::parent) {
            match (self.find(&place)?.map(|found| found.is_dir), place == *folder) {
                (None, _) => {}
                (Some(true), true) => return Ok(()),
                (Some(true), false) => break,
                (Some(false), true) => return Err(Errno::EXIST).at(folder),
                (Some(false), false) => return Err(Errno::NOTDIR).at(folder),
            }
        }
        self.runtime.block_on(self.bucket.mark(folder))
    }

    fn rename(&self, from: &Location, to: &Location) -> Result<()> {
        if self.find(to)?.is_some() {
            return Err(Errno::EXIST).at(to);
        }
        self.replace(from, to)
    }

    /// Nothing is deleted until all is copied, so a move that is cut short loses nothing.
    fn replace(&self, from: &Location, to: &Location) -> Result<()> {
        if to.starts_with(from) {
            return Err(Errno::INVAL).at(to);
        }
        let top = self.status(from)?;
        let below = self.below(&top)?;
        let copy = async |entry: &Status| {
            let target = to.join(&entry.location.path()[from.path().len()..]);
            match entry.is_dir {
                true => self.bucket.mark(&target).await,
                false => self.bucket.copy(&entry.location, entry.len, &target).await,
            }
        };
        self.runtime.block_on(all(below.iter().chain([&top]).map(copy)))?;
        self.remove(&top, &below)
    }

    fn delete(&self, location: &Location) -> Result<()> {
        let top = self.status(location)?;
        self.remove(&top, &self.below(&top)?)
    }

    fn delete_empty(&self, folder: &Location) -> Result<()> {
        if !self.list(folder)?.is_empty() {
            return Err(Errno::NOTEMPTY).at(folder);
        }
        self.remove(&self.status(folder)?, &[])
    }

    /// An object has no owner, mode or time to set. Like Hadoop, this passes over them.
    fn change(&self, location: &Location, change: Change<'_>) -> Result<()> {
        match change {
            Change::Truncate(_) => {
                Err(Error::unsupported(location, "S3 cannot truncate an object"))
            }
            _ => Ok(()),
        }
    }
}
