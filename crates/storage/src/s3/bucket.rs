//! The requests that Howdah makes of a bucket, in terms of locations.
//!
//! A bucket has no folders. One exists while some key starts with its path and a slash, and an
//! empty one is kept by a *marker*, the empty object `PATH/`, as Hadoop and the AWS console do.

use std::error::Error as _;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::AmazonS3;
use object_store::list::{PaginatedListOptions, PaginatedListStore};
use object_store::path::Path;
use object_store::{GetOptions, GetResult, ObjectStore, ObjectStoreExt, PutMode};
use rustix::io::Errno;

use super::upload::Upload;
use crate::error::At;
use crate::network::REQUESTS_AT_ONCE;
use crate::{Error, Location, Result, Status};

/// The largest object that a server copies in one request.
const LARGEST_COPY: u64 = 5 << 30;
const COPY_PART: u64 = 64 << 20;
const KEYS_IN_A_PAGE: usize = 1000;

/// A client for one bucket. Clones share their connections.
#[derive(Clone)]
pub(super) struct Bucket {
    pub(super) store: AmazonS3,
    /// The server, for messages.
    pub(super) address: Arc<str>,
    /// Who is shown as the owner of everything.
    pub(super) user: Arc<str>,
}

pub(super) fn key(location: &Location) -> Result<Path> {
    let unfit = |_| io::Error::other("a name on S3 cannot hold a control character");
    Path::parse(location.path()).map_err(unfit).at(location)
}

fn marker(folder: &Location) -> Result<Path> {
    Ok(key(folder)?.join(""))
}

/// Runs many small requests at once, until one fails. The results keep their order.
pub(super) async fn all<T>(
    requests: impl IntoIterator<Item = impl Future<Output = Result<T>>>,
) -> Result<Vec<T>> {
    stream::iter(requests).buffered(REQUESTS_AT_ONCE).try_collect().await
}

/// Turns the failure to find something into `None`.
pub(super) fn optional<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_not_found() => Ok(None),
        found => found.map(Some),
    }
}

impl Bucket {
    pub(super) async fn status(&self, location: &Location) -> Result<Status> {
        // Some servers answer for a folder as for an empty object, so that alone proves nothing.
        let object = if location.is_root() { None } else { optional(self.head(location).await)? };
        let object = object.map(|found| found.meta);
        let file =
            object.map(|it| self.describe(location, Some((it.size, it.last_modified.into()))));
        if let Some(file) = file.as_ref().filter(|file| file.len > 0) {
            return Ok(file.clone());
        }
        let (found, _) = self.page(location, 1, None).await?;
        match file {
            _ if !found.is_empty() || location.is_root() => Ok(self.describe(location, None)),
            file => file.ok_or(Errno::NOENT).at(location),
        }
    }

    pub(super) async fn head(&self, file: &Location) -> Result<GetResult> {
        let options = GetOptions { head: true, ..GetOptions::default() };
        self.at(file, self.store.get_opts(&key(file)?, options).await)
    }

    /// What a folder holds, sorted by name.
    pub(super) async fn list(&self, folder: &Location) -> Result<Vec<Status>> {
        let (mut found, mut token) = self.page(folder, KEYS_IN_A_PAGE, None).await?;
        while token.is_some() {
            let (more, next) = self.page(folder, KEYS_IN_A_PAGE, token).await?;
            found.extend(more);
            token = next;
        }
        if found.is_empty() && !self.status(folder).await?.is_dir {
            return Err(Errno::NOTDIR).at(folder);
        }
        found.retain(|entry| entry.location != *folder);
        found.sort_unstable_by(|a, b| a.location.cmp(&b.location));
        Ok(found)
    }

    /// One page of a listing, in which a marker shows as the folder itself, and the next's token.
    async fn page(
        &self,
        folder: &Location,
        limit: usize,
        page_token: Option<String>,
    ) -> Result<(Vec<Status>, Option<String>)> {
        let (delimiter, max_keys) = (Some("/".into()), Some(limit));
        let options =
            PaginatedListOptions { delimiter, max_keys, page_token, ..Default::default() };
        let prefix = marker(folder)?;
        let page =
            self.at(folder, self.store.list_paginated(Some(prefix.as_ref()), options).await)?;
        let folders = page.result.common_prefixes.into_iter().map(|path| (path, None));
        let files = page.result.objects.into_iter();
        let files = files.map(|it| (it.location, Some((it.size, it.last_modified.into()))));
        let describe =
            |(path, file): (Path, _)| self.describe(&folder.with_path(path.as_ref()), file);
        Ok((folders.chain(files).map(describe).collect(), page.page_token))
    }

    /// All that lies below a folder, each folder before what it holds.
    pub(super) async fn walk(&self, top: &Location) -> Result<Vec<Status>> {
        let (mut found, mut listed) = (self.list(top).await?, 0);
        while listed < found.len() {
            let folders = found[listed..].iter().filter(|entry| entry.is_dir);
            let below = folders.map(|it| async { optional(self.list(&it.location).await) });
            let below = all(below).await?;
            listed = found.len();
            found.extend(below.into_iter().flatten().flatten());
        }
        Ok(found)
    }

    pub(super) async fn get(&self, file: &Location) -> Result<Bytes> {
        let found = self.at(file, self.store.get(&key(file)?).await)?;
        self.at(file, found.bytes().await)
    }

    pub(super) async fn put(&self, file: &Location, bytes: Vec<u8>, mode: PutMode) -> Result<()> {
        self.at(file, self.store.put_opts(&key(file)?, bytes.into(), mode.into()).await).map(drop)
    }

    pub(super) async fn mark(&self, folder: &Location) -> Result<()> {
        self.at(folder, self.store.put(&marker(folder)?, Vec::new().into()).await).map(drop)
    }

    pub(super) async fn unmark(&self, folder: &Location) -> Result<()> {
        self.delete_keys(folder, vec![marker(folder)?]).await
    }

    pub(super) async fn copy(&self, from: &Location, len: u64, to: &Location) -> Result<()> {
        let source = key(from)?;
        if len <= LARGEST_COPY {
            return self.at(from, self.store.copy(&source, &key(to)?).await);
        }
        let mut upload = Upload::start(self, to).await?;
        let part_len = COPY_PART.max(len.div_ceil(super::upload::MOST_PARTS as u64));
        let copied = async {
            for (index, start) in (0..len).step_by(part_len as usize).enumerate() {
                let part = self.store.get_range(&source, start..len.min(start + part_len)).await;
                let sent = upload.send(self, index, self.at(from, part)?).await?;
                upload.parts.push(sent);
            }
            upload.complete(self).await
        };
        let copied = copied.await;
        if copied.is_err() {
            let _ = upload.abort(self).await;
        }
        copied
    }

    /// Deletes objects, which need not exist.
    pub(super) async fn delete(&self, files: &[Location]) -> Result<()> {
        let Some(first) = files.first() else { return Ok(()) };
        self.delete_keys(first, files.iter().map(key).collect::<Result<_>>()?).await
    }

    /// Deletes `top` and `below`, which is what [`walk`](Self::walk) found there.
    pub(super) async fn delete_tree(&self, top: &Location, below: &[Status]) -> Result<()> {
        let (folders, files): (Vec<_>, Vec<_>) = below.iter().partition(|entry| entry.is_dir);
        let files = files.into_iter().map(|file| key(&file.location));
        self.delete_keys(top, files.collect::<Result<_>>()?).await?;
        // From the inside out, for servers whose folders are real and go only when empty.
        let markers = folders.into_iter().rev().map(|folder| &folder.location).chain([top]);
        for markers in markers.map(marker).collect::<Result<Vec<_>>>()?.chunks(KEYS_IN_A_PAGE) {
            self.delete_keys(top, markers.to_vec()).await?;
        }
        Ok(())
    }

    async fn delete_keys(&self, near: &Location, keys: Vec<Path>) -> Result<()> {
        let deleted = self.store.delete_stream(stream::iter(keys).map(Ok).boxed());
        self.at(near, deleted.try_for_each(async |_| Ok(())).await)
    }

    /// The status of a folder, or of a file of this length and time.
    fn describe(&self, location: &Location, file: Option<(u64, SystemTime)>) -> Status {
        let (len, modified) = file.unwrap_or_else(|| (0, SystemTime::now()));
        Status {
            location: location.clone(),
            is_dir: file.is_none(),
            is_link: false,
            len,
            modified,
            accessed: modified,
            permissions: if file.is_some() { 0o666 } else { 0o777 },
            owner: self.user.clone(),
            group: self.user.clone(),
            replication: 1,
            block_size: None,
        }
    }

    pub(super) fn at<T>(&self, location: &Location, answer: object_store::Result<T>) -> Result<T> {
        answer.map_err(|error| Error::io(location, self.reword(&error)))
    }

    /// Of a server's answer only the code and the message are kept: the rest can quote the keys.
    pub(super) fn reword(&self, error: &object_store::Error) -> io::Error {
        use object_store::Error::*;
        let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
        let text = root.map_or_else(|| error.to_string(), ToString::to_string);
        let element =
            |name: &str| Some(text.split_once(&format!("<{name}>"))?.1.split_once('<')?.0);
        let cause = match (element("Code"), element("Message")) {
            (Some(code), message) => format!("{code}: {}", message.unwrap_or_default()),
            _ => crate::describe(&io::Error::other(text.split('<').next().unwrap_or_default())),
        };
        let (kind, cause) = match error {
            NotFound { .. } if element("Code") != Some("NoSuchBucket") => {
                return Errno::NOENT.into();
            }
            AlreadyExists { .. } => return Errno::EXIST.into(),
            Precondition { .. } => (ErrorKind::Other, "it changed while it was read".to_owned()),
            PermissionDenied { .. } | Unauthenticated { .. } => {
                (ErrorKind::PermissionDenied, format!("Permission denied: {cause}"))
            }
            _ => (ErrorKind::Other, cause),
        };
        io::Error::new(
            kind,
            format!("{} (S3 at {})", cause.trim_end_matches([' ', ':']), self.address),
        )
    }
}
