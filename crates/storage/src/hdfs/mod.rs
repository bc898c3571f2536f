//! A real HDFS, through its own wire protocols.

mod blockwise;
mod name_nodes;
mod sink;
mod source;
mod stream;

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use futures_util::FutureExt;
use hadoop_native::config::Configuration;
use hdfs_native::acl::FsAction;
use hdfs_native::client::FileStatus;
use hdfs_native::{Client, ClientBuilder, HdfsError, WriteOptions};
use howdah_settings::Settings;
use rustix::io::Errno;
use tokio::runtime::Runtime;

use crate::error::At;
use crate::network;
use crate::{Access, Change, Error, FileSystem, Location, Result, Sink, Source, Space, Status};
use name_nodes::NameNodes;
use sink::HdfsSink;
use source::HdfsSource;

const DEFAULT_PORT: u16 = 8020;
/// The settings hold the site files already; this keeps the libraries from reading others.
const NO_SITE_FILES: &str = "/dev/null";
/// The protocol's way to leave a time as it is.
const UNCHANGED: u64 = u64::MAX;

/// One client, and so one connection, for a name node or name service.
#[derive(Clone)]
pub(crate) struct Hdfs {
    client: Client,
    name_nodes: Arc<NameNodes>,
    link: Link,
}

/// Runs the library's calls, and words their failures.
#[derive(Clone)]
struct Link {
    runtime: &'static Runtime,
    /// The name nodes, for messages.
    address: Arc<str>,
}

impl Hdfs {
    /// Nothing is sent until the first call. `authority` is a name service, or `HOST[:PORT]`.
    pub(crate) fn new(authority: &str, settings: &Settings) -> io::Result<Self> {
        let rpc_address =
            |suffix: &str| settings.get(&format!("dfs.namenode.rpc-address.{authority}{suffix}"));
        let members = settings.list(&format!("dfs.ha.namenodes.{authority}"));
        let members = members.iter().flat_map(|id| rpc_address(&format!(".{id}")));
        let members: Vec<_> = members.map(|address| address.trim().to_owned()).collect();
        let has_port = authority.rsplit_once(':').is_some_and(|(_, port)| !port.ends_with(']'));
        let single = match rpc_address("") {
            Some(address) => address.trim().to_owned(),
            None if has_port => authority.to_owned(),
            None => format!("{authority}:{DEFAULT_PORT}"),
        };
        // The library's own defaults keep a user waiting for minutes on a server that is down.
        let (host, addresses, failovers) = match members.is_empty() {
            true => (single.as_str(), vec![single.clone()], "0"),
            false => (authority, members, "6"),
        };
        let defaults = [
            ("dfs.client.failover.max.attempts", failovers),
            ("ipc.client.connect.timeout", "5000"),
            // A small cluster has no node to spare. The name node makes up the copy when it can.
            ("dfs.client.block.write.replace-datanode-on-failure.best-effort", "true"),
        ];
        let given = settings.iter().map(|(name, value)| (name, value.trim()));
        let config = defaults.into_iter().chain(given.filter(|(_, value)| !value.is_empty()));
        let config: HashMap<_, _> =
            config.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();

        let link = Link { runtime: network::runtime()?, address: addresses.join(", ").into() };
        let builder = ClientBuilder::new()
            .with_url(format!("hdfs://{host}"))
            .with_config_dir(NO_SITE_FILES)
            .with_config(config.clone())
            .with_io_runtime(link.runtime.handle().clone());
        let client = builder.build().map_err(|error| link.reword(error))?;
        let config = Configuration::new(Some(NO_SITE_FILES.into()), Some(config));
        let (config, token_service) =
            (config.map_err(io::Error::other)?, format!("ha-hdfs:{host}"));
        Ok(Self { client, name_nodes: NameNodes { addresses, token_service, config }.into(), link })
    }

    fn call<T>(
        &self,
        location: &Location,
        call: impl Future<Output = hdfs_native::Result<T>>,
    ) -> Result<T> {
        self.link.run(call).at(location)
    }

    fn relink(&self, from: &Location, to: &Location, overwrite: bool) -> Result<()> {
        let renamed = self.link.run(self.client.rename(from.path(), to.path(), overwrite));
        renamed.map_err(|cause| Error::io(if self.status(from).is_ok() { to } else { from }, cause))
    }
}

impl FileSystem for Hdfs {
    fn status(&self, location: &Location) -> Result<Status> {
        let found = self.call(location, self.client.get_file_info(location.path()))?;
        Ok(describe(location, found))
    }

    fn list(&self, folder: &Location) -> Result<Vec<Status>> {
        let found = self.call(folder, self.client.list_status(folder.path(), false))?;
        let found: Vec<_> = found.into_iter().map(|entry| describe(folder, entry)).collect();
        match &found[..] {
            [itself] if itself.location == *folder => Err(Errno::NOTDIR).at(folder),
            // The name node keeps a folder sorted by its names' bytes.
            _ => Ok(found),
        }
    }

    fn open(&self, file: &Location) -> Result<Box<dyn Source>> {
        let reader = self.call(file, self.client.read(file.path()))?;
        Ok(Box::new(HdfsSource::new(reader, self.link.clone())))
    }

    fn create(&self, file: &Location) -> Result<Box<dyn Sink>> {
        let writer = self.client.create(file.path(), WriteOptions::default().overwrite(true));
        Ok(HdfsSink::new(self, file, self.call(file, writer)?, None))
    }

    fn append(&self, file: &Location) -> Result<Box<dyn Sink>> {
        let writer = self.call(file, self.client.append(file.path()))?;
        Ok(HdfsSink::new(self, file, writer, Some(self.status(file)?.len)))
    }

    fn mkdirs(&self, folder: &Location) -> Result<()> {
        self.call(folder, self.client.mkdirs(folder.path(), 0o777, true))
    }

    fn rename(&self, from: &Location, to: &Location) -> Result<()> {
        self.relink(from, to, false)
    }

    fn replace(&self, from: &Location, to: &Location) -> Result<()> {
        self.relink(from, to, true)
    }

    fn delete(&self, location: &Location) -> Result<()> {
        let was_there = self.call(location, self.client.delete(location.path(), true))?;
        if was_there { Ok(()) } else { Err(Errno::NOENT).at(location) }
    }

    fn delete_empty(&self, folder: &Location) -> Result<()> {
        if !self.status(folder)?.is_dir {
            return Err(Errno::NOTDIR).at(folder);
        }
        self.call(folder, self.client.delete(folder.path(), false)).map(drop)
    }

    fn server_trash(&self, location: &Location) -> Result<Option<Location>> {
        let moved = self.client.trash(location.path()).map(|moved| match moved {
            Err(HdfsError::TrashNotEnabled) => Ok(None),
            moved => moved,
        });
        Ok(self.call(location, moved)?.map(|path| location.with_path(&path)))
    }

    fn change(&self, location: &Location, change: Change<'_>) -> Result<()> {
        let (client, path) = (&self.client, location.path());
        let millis = |time: SystemTime| {
            time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
        };
        let call = match change {
            Change::Permissions(bits) => client.set_permission(path, bits).boxed(),
            Change::Owner(name) => client.set_owner(path, Some(name), None).boxed(),
            Change::Group(name) => client.set_owner(path, None, Some(name)).boxed(),
            Change::Times { modified, accessed } => {
                let [modified, accessed] =
                    [modified, accessed].map(|it| it.map_or(UNCHANGED, millis));
                client.set_times(path, modified, accessed).boxed()
            }
            Change::Replication(copies) => {
                client.set_replication(path, copies.into()).map(|set| set.map(drop)).boxed()
            }
            Change::Truncate(len) => self.name_nodes.truncate(path, len).boxed(),
        };
        self.call(location, call)
    }

    fn space(&self, location: &Location) -> Result<Space> {
        self.call(location, self.name_nodes.space())
    }

    fn allows(&self, location: &Location, access: Access) -> Result<bool> {
        let action = match access {
            Access::Read => FsAction::Read,
            Access::Write => FsAction::Write,
        };
        match self.call(location, self.client.check_access(location.path(), action)) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(false),
            checked => checked.map(|()| true),
        }
    }
}

fn describe(near: &Location, found: FileStatus) -> Status {
    Status {
        location: near.with_path(&found.path),
        is_dir: found.isdir,
        is_link: false,
        len: found.length as u64,
        modified: UNIX_EPOCH + Duration::from_millis(found.modification_time),
        accessed: UNIX_EPOCH + Duration::from_millis(found.access_time),
        permissions: u32::from(found.permission) & 0o1777,
        owner: found.owner.into(),
        group: found.group.into(),
        replication: found.replication.and_then(|copies| copies.try_into().ok()).unwrap_or(0),
        block_size: found.blocksize,
    }
}

impl Link {
    fn run<T>(&self, call: impl Future<Output = hdfs_native::Result<T>>) -> io::Result<T> {
        self.runtime.block_on(call).map_err(|error| self.reword(error))
    }

    /// Gives a failure the kind that a disk would give it, and drops the server's stack trace.
    fn reword(&self, error: HdfsError) -> io::Error {
        let said = |kind, text: &str| {
            let cause = text.lines().next().unwrap_or_default();
            io::Error::new(kind, format!("{cause} (HDFS at {})", self.address))
        };
        match error {
            HdfsError::FileNotFound(text) if text.contains("is not a file") => Errno::ISDIR.into(),
            HdfsError::FileNotFound(_) => Errno::NOENT.into(),
            HdfsError::AlreadyExists(text) if text.contains("lease") => {
                said(ErrorKind::ResourceBusy, &text)
            }
            HdfsError::AlreadyExists(_) => Errno::EXIST.into(),
            // The name node refuses a path through a file as a matter of permission.
            HdfsError::PermissionDenied(text) if text.contains("is not a directory") => {
                Errno::NOTDIR.into()
            }
            HdfsError::PermissionDenied(text) => said(ErrorKind::PermissionDenied, &text),
            HdfsError::RPCError(class, text) | HdfsError::FatalRPCError(class, text) => {
                match class.rsplit('.').next() {
                    Some("AccessControlException") => said(ErrorKind::PermissionDenied, &text),
                    Some("ParentNotDirectoryException") => Errno::NOTDIR.into(),
                    Some("PathIsNotEmptyDirectoryException") => Errno::NOTEMPTY.into(),
                    _ => said(ErrorKind::Other, &text),
                }
            }
            // Never the cause's own kind: a server that cannot be found is no missing file.
            HdfsError::IOError(cause) => said(ErrorKind::Other, &crate::describe(&cause)),
            other => said(ErrorKind::Other, &other.to_string()),
        }
    }
}
