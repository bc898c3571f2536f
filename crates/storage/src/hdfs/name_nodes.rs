//! The few calls of Hadoop's `ClientProtocol` that the HDFS library lacks. They are rare, so each
//! has a connection of its own.

use std::time::{Duration, Instant};

use hadoop_native::config::Configuration;
use hadoop_native::rpc::{RpcCallError, RpcConnection, RpcConnectionSettings};
use hadoop_native::security::KerberosServerPrincipal;
use hdfs_native::{HdfsError, Result};
use prost::Message;
use tokio::runtime::Handle;

use crate::Space;

/// How long the data nodes may take to agree on a block's length.
const LONGEST_RECOVERY: Duration = Duration::from_secs(120);
const BETWEEN_QUESTIONS: Duration = Duration::from_millis(200);

/// A name node, or the members of a name service.
pub(super) struct NameNodes {
    pub(super) addresses: Vec<String>,
    /// What its delegation tokens are filed under.
    pub(super) token_service: String,
    pub(super) config: Configuration,
}

#[derive(Message)]
struct Concat {
    #[prost(string, required, tag = "1")]
    target: String,
    #[prost(string, required, tag = "2")]
    source: String,
}

#[derive(Message)]
struct Truncate {
    #[prost(string, required, tag = "1")]
    file: String,
    #[prost(uint64, required, tag = "2")]
    len: u64,
    #[prost(string, required, tag = "3")]
    client_name: String,
}

#[derive(Message)]
struct Stats {
    #[prost(uint64, required, tag = "1")]
    capacity: u64,
    #[prost(uint64, required, tag = "2")]
    used: u64,
    #[prost(uint64, required, tag = "3")]
    available: u64,
}

impl NameNodes {
    pub(super) async fn space(&self) -> Result<Space> {
        let Stats { capacity, used, available } = self.call("getFsStats", ()).await?;
        Ok(Space { capacity, used, available })
    }

    /// Moves the blocks of `source` to the end of `target`. Both are closed, and in one folder.
    pub(super) async fn concat(&self, target: &str, source: &str) -> Result<()> {
        self.call("concat", Concat { target: target.into(), source: source.into() }).await
    }

    pub(super) async fn truncate(&self, file: &str, len: u64) -> Result<()> {
        let client_name = crate::copy::unique_name("howdah-");
        let request = Truncate { file: file.into(), len, client_name };
        let is_done: bool = self.call("truncate", request).await?;
        if is_done { Ok(()) } else { self.await_closed(file).await }
    }

    /// Waits while the data nodes settle the last block of `file`.
    pub(super) async fn await_closed(&self, file: &str) -> Result<()> {
        let deadline = Instant::now() + LONGEST_RECOVERY;
        while !self.call::<bool>("isFileClosed", file.to_owned()).await? {
            if Instant::now() > deadline {
                let cause = "the data nodes have not yet agreed on the file's last block";
                return Err(HdfsError::OperationFailed(cause.into()));
            }
            tokio::time::sleep(BETWEEN_QUESTIONS).await;
        }
        Ok(())
    }

    /// Asks each member in turn, until one is there and is not on standby. A bare string or
    /// boolean stands for a message with that as its first field.
    async fn call<T: Message + Default>(&self, method: &str, request: impl Message) -> Result<T> {
        let request = request.encode_length_delimited_to_vec();
        let mut failure = HdfsError::InvalidArgument("no name node is configured".into());
        for address in &self.addresses {
            failure = match self.connect(address).await {
                Err(error) => error,
                Ok(connection) => {
                    let answer = connection.call(method, &request).await;
                    match answer.map_err(RpcCallError::into_error).map_err(HdfsError::from) {
                        Err(error) if is_on_standby(&error) => error,
                        answer => return Ok(T::decode_length_delimited(answer?)?),
                    }
                }
            };
        }
        Err(failure)
    }

    async fn connect(&self, address: &str) -> Result<RpcConnection<()>> {
        let setting = |name| self.config.get(name).map(str::to_owned);
        let principal = match setting("dfs.namenode.kerberos.principal") {
            Some(principal) => KerberosServerPrincipal::Configured(principal),
            None => KerberosServerPrincipal::Pattern(
                setting("dfs.namenode.kerberos.principal.pattern").unwrap_or("*".into()),
            ),
        };
        let settings = RpcConnectionSettings {
            protocol: "org.apache.hadoop.hdfs.protocol.ClientProtocol",
            token_kind: "HDFS_DELEGATION_TOKEN",
            token_service: &self.token_service,
            token_service_aliases: &[self.config.token_service(address)],
            server_principal: Some(principal),
            effective_user: None,
            auth: None,
            token: None,
        };
        let runtime = Handle::current();
        Ok(RpcConnection::connect(address, settings, None, &self.config, &runtime).await?)
    }
}

fn is_on_standby(error: &HdfsError) -> bool {
    let signs = ["StandbyException", "ObserverRetryOnActiveException"];
    matches!(error, HdfsError::RPCError(class, _) if signs.iter().any(|it| class.ends_with(it)))
}
