//! Writing an object: in one request if it is small, else as the parts of a multipart upload.
//!
//! Nothing of an upload shows until it is completed, and any process that has its [`Upload`] can
//! complete or abort it. That is what a job's commit is built on.

use std::collections::VecDeque;
use std::io::{self, Write};

use bytes::Bytes;
use object_store::multipart::{MultipartStore, PartId};
use object_store::{Attribute, Attributes, PutMode};
use serde::{Deserialize, Serialize};
use tokio::task::JoinHandle;

use super::S3;
use super::bucket::{Bucket, key, optional};
use crate::error::At;
use crate::network::{RANGES_FOR_A_FILE, Spare, spare_buffer};
use crate::{Error, Location, Result, Sink};

pub(super) const MOST_PARTS: usize = 10_000;
const FIRST_PART_LEN: usize = 8 << 20;
/// Parts double in length this often, so that the last of them lies beyond S3's largest object.
const PARTS_OF_ONE_LEN: usize = 1000;
const STAMP: Attribute = Attribute::Metadata(std::borrow::Cow::Borrowed("howdah-upload"));

/// A multipart upload that has been started.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Upload {
    pub(super) target: Location,
    id: String,
    /// Stored with the object, so that it can be told from any other of its name.
    stamp: String,
    pub(super) parts: Vec<String>,
}

impl Upload {
    pub(super) async fn start(bucket: &Bucket, target: &Location) -> Result<Self> {
        let stamp = crate::copy::unique_name("");
        let options = Attributes::from_iter([(STAMP, stamp.clone())]).into();
        let id = bucket.store.create_multipart_opts(&key(target)?, options).await;
        Ok(Self { target: target.clone(), id: bucket.at(target, id)?, stamp, parts: Vec::new() })
    }

    /// Sends one part, and gives what belongs in `parts` for it.
    pub(super) fn send(
        &self,
        bucket: &Bucket,
        index: usize,
        bytes: Bytes,
    ) -> impl Future<Output = Result<String>> + use<> {
        let (bucket, target, id) = (bucket.clone(), self.target.clone(), self.id.clone());
        async move {
            let sent = bucket.store.put_part(&key(&target)?, &id, index, bytes.into()).await;
            Ok(bucket.at(&target, sent)?.content_id)
        }
    }

    /// Makes the object appear. Doing so twice is harmless.
    pub(super) async fn complete(&self, bucket: &Bucket) -> Result<()> {
        let parts = self.parts.iter().map(|id| PartId { content_id: id.clone() }).collect();
        match bucket.store.complete_multipart(&key(&self.target)?, &self.id, parts).await {
            Err(_) if self.is_complete(bucket).await? => Ok(()),
            completed => bucket.at(&self.target, completed).map(drop),
        }
    }

    async fn is_complete(&self, bucket: &Bucket) -> Result<bool> {
        let object = optional(bucket.head(&self.target).await)?;
        Ok(object.is_some_and(|it| it.attributes.get(&STAMP).is_some_and(|it| **it == self.stamp)))
    }

    /// Frees the parts, unless the upload has been completed or aborted already.
    pub(super) async fn abort(&self, bucket: &Bucket) -> Result<()> {
        let aborted = bucket.store.abort_multipart(&key(&self.target)?, &self.id).await;
        optional(bucket.at(&self.target, aborted)).map(drop)
    }
}

/// An object that is being written. Dropping it unfinished aborts its upload.
pub(super) struct S3Sink {
    s3: S3,
    target: Location,
    /// Where to write down the upload for someone else to complete, instead of completing it.
    record: Option<Location>,
    buffer: Vec<u8>,
    upload: Option<Upload>,
    under_way: VecDeque<(JoinHandle<Result<String>>, Spare)>,
    parts_sent: usize,
}

impl S3Sink {
    pub(super) fn new(s3: &S3, target: Location, record: Option<Location>) -> Self {
        let (buffer, upload, under_way, parts_sent) = Default::default();
        Self { s3: s3.clone(), target, record, buffer, upload, under_way, parts_sent }
    }

    fn part_len(&self) -> usize {
        FIRST_PART_LEN << (self.parts_sent / PARTS_OF_ONE_LEN)
    }

    async fn send_buffer(&mut self) -> Result<()> {
        if self.upload.is_none() {
            self.upload = Some(Upload::start(&self.s3.bucket, &self.target).await?);
            // Written now as well, so that the upload of a task that dies can be aborted.
            self.write_record().await?;
        }
        let buffer = spare_buffer();
        self.wait_until(if buffer.is_some() { RANGES_FOR_A_FILE - 1 } else { 0 }).await?;
        let bytes = std::mem::take(&mut self.buffer).into();
        if let Some(upload) = &self.upload {
            let sending = upload.send(&self.s3.bucket, self.parts_sent, bytes);
            self.under_way.push_back((tokio::spawn(sending), buffer));
            self.parts_sent += 1;
        }
        Ok(())
    }

    /// Waits until no more than `limit` parts are under way.
    async fn wait_until(&mut self, limit: usize) -> Result<()> {
        while self.under_way.len() > limit
            && let (Some((part, _buffer)), Some(upload)) =
                (self.under_way.pop_front(), &mut self.upload)
        {
            upload.parts.push(part.await.at(&self.target)??);
        }
        Ok(())
    }

    async fn write_record(&self) -> Result<()> {
        let Some(record) = &self.record else { return Ok(()) };
        let json = serde_json::to_vec(&self.upload).at(record)?;
        self.s3.bucket.put(record, json, PutMode::Overwrite).await
    }

    async fn end(&mut self) -> Result<()> {
        if self.upload.is_none() && self.record.is_none() {
            let bytes = std::mem::take(&mut self.buffer);
            return self.s3.bucket.put(&self.target, bytes, PutMode::Overwrite).await;
        }
        if !self.buffer.is_empty() || self.upload.is_none() {
            self.send_buffer().await?;
        }
        self.wait_until(0).await?;
        match &self.upload {
            Some(upload) if upload.parts.len() < self.parts_sent => {
                return Err(Error::io(&self.target, io::Error::other("an earlier write failed")));
            }
            Some(upload) if self.record.is_none() => upload.complete(&self.s3.bucket).await?,
            _ => self.write_record().await?,
        }
        self.upload = None;
        Ok(())
    }
}

impl Write for S3Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() == self.part_len() {
            self.s3.runtime.block_on(self.send_buffer())?;
            self.buffer.reserve_exact(self.part_len());
        }
        let len = bytes.len().min(self.part_len() - self.buffer.len());
        self.buffer.extend_from_slice(&bytes[..len]);
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for S3Sink {
    fn finish(mut self: Box<Self>) -> Result<()> {
        self.s3.runtime.block_on(self.end())
    }
}

impl Drop for S3Sink {
    fn drop(&mut self) {
        self.under_way.iter().for_each(|(part, _)| part.abort());
        if let Some(upload) = &self.upload {
            let _ = self.s3.runtime.block_on(upload.abort(&self.s3.bucket));
        }
    }
}
