//! The port on which a client waits for its agents.

use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use howdah_engine::{Failure, Result};
use howdah_settings::Settings;
use howdah_storage::describe;
use parking_lot::Mutex;

use crate::channel::{self, Inbox, Outbox, Secret};
use crate::protocol::Hello;

const ADDRESS: &str = "howdah.cluster.address";
/// How many peers may be in their handshake. One more puts out the one that came first, so idle
/// connections can neither pile up nor keep an agent waiting.
const MOST_STRANGERS: usize = 128;

/// An agent that has shown the secret.
pub(super) struct Arrival {
    pub hello: Hello,
    pub stream: Arc<TcpStream>,
    pub inbox: Inbox,
    pub outbox: Outbox,
}

pub(super) struct Door {
    listener: Arc<TcpListener>,
    is_closed: Arc<AtomicBool>,
    pub address: SocketAddr,
    pub secret: Secret,
}

impl Door {
    /// Listens on the address that the settings give, or else on the one that leads to `master`.
    pub fn new(settings: &Settings, master: &str) -> Result<Door> {
        let chosen = settings.parse::<String>(ADDRESS)?;
        let listen = || {
            let listener = match &chosen {
                Some(host) if host.parse::<IpAddr>().is_ok() || !host.contains(':') => {
                    TcpListener::bind((host.as_str(), 0))?
                }
                Some(host_and_port) => TcpListener::bind(host_and_port)?,
                None => TcpListener::bind((address_towards(master)?, 0))?,
            };
            let (address, secret) = (listener.local_addr()?, Secret::new()?);
            if address.ip().is_unspecified() {
                return Err(io::Error::other("nodes need one address to call"));
            }
            Ok(Door { listener: Arc::new(listener), is_closed: Arc::default(), address, secret })
        };
        listen().map_err(|error: io::Error| match chosen {
            Some(_) => settings.invalid(ADDRESS, describe(&error)).into(),
            None => {
                Failure::permanent(format!("cannot find a way to {master}: {}", describe(&error)))
                    .with_note(format!("likely fix: set {ADDRESS} to an address of this machine"))
            }
        })
    }

    /// Calls `attend` for each agent that comes, on a thread of its own, until the door is dropped.
    pub fn open(&self, attend: impl Fn(Arrival) + Clone + Send + 'static) {
        let (listener, is_closed) = (Arc::clone(&self.listener), Arc::clone(&self.is_closed));
        let (secret, strangers) = (self.secret.clone(), Arc::new(Strangers::default()));
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !is_closed.load(SeqCst)) {
                let Ok(stream) = stream.map(Arc::new) else {
                    // Out of descriptors, most likely, until some connection ends.
                    thread::sleep(Duration::from_millis(100));
                    continue;
                };
                strangers.add(&stream);
                let (secret, strangers, attend) =
                    (secret.clone(), strangers.clone(), attend.clone());
                // If no thread can be had the connection is dropped, and its agent replaced.
                let _ = thread::Builder::new().spawn(move || {
                    let admitted = channel::admit(&stream, &secret);
                    strangers.remove(&stream);
                    if let Ok((inbox, outbox, hello)) = admitted {
                        attend(Arrival { hello, stream, inbox, outbox });
                    }
                });
            }
        });
    }
}

impl Drop for Door {
    fn drop(&mut self) {
        self.is_closed.store(true, SeqCst);
        // Only a caller wakes the thread that accepts.
        let _ = TcpStream::connect_timeout(&self.address, Duration::from_secs(1));
    }
}

/// The connections whose handshake is not over, oldest first.
#[derive(Default)]
struct Strangers(Mutex<VecDeque<Weak<TcpStream>>>);

impl Strangers {
    fn add(&self, stream: &Arc<TcpStream>) {
        let mut strangers = self.0.lock();
        strangers.push_back(Arc::downgrade(stream));
        if strangers.len() > MOST_STRANGERS
            && let Some(oldest) = strangers.pop_front().and_then(|oldest| oldest.upgrade())
        {
            let _ = oldest.shutdown(Shutdown::Both);
        }
    }

    fn remove(&self, stream: &Arc<TcpStream>) {
        self.0.lock().retain(|stranger| stranger.as_ptr() != Arc::as_ptr(stream));
    }
}

/// This machine's address on the route to `host`. Connecting a UDP socket sends nothing.
fn address_towards(host: &str) -> io::Result<IpAddr> {
    let mut addresses: Vec<_> = (host, 9).to_socket_addrs()?.collect();
    addresses.sort_by_key(SocketAddr::is_ipv6);
    let remote = addresses.first().ok_or(io::ErrorKind::NotFound)?;
    let socket = UdpSocket::bind(if remote.is_ipv4() { "0.0.0.0:0" } else { "[::]:0" })?;
    socket.connect(remote)?;
    Ok(socket.local_addr()?.ip())
}
