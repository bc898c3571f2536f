//! The web page that shows running and past jobs, and the embedded store.
//!
//! The server keeps nothing but its token: each request reads the history afresh, and gets a whole
//! page of HTML from a template that escapes all it is given. `guard` stands before every request,
//! `routes` leads it to one of the `pages`, and `charts` holds the geometry of their pictures. The
//! one script only asks for the same page again while a job runs.

mod charts;
mod excerpt;
mod guard;
mod output;
mod pages;
mod paging;
mod problem;
mod programs;
mod routes;
mod tasks;
mod words;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use howdah_history::{Announcement, History};
use howdah_storage::describe;

use crate::guard::Guard;

/// Why the page cannot be served.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Another program listens there.
    #[error("port {0} is taken; name another with --port, or any free one with --port 0")]
    PortTaken(u16),
    /// The system refuses the port.
    #[error("cannot listen on port {}: {}", .0, describe(.1))]
    Listen(u16, io::Error),
    /// The system gives no random bytes.
    #[error("cannot make a token: {0}")]
    Token(getrandom::Error),
    /// The history's folder cannot be used.
    #[error(transparent)]
    History(#[from] howdah_history::Error),
}

/// The server of the user's history and store, on a loopback port.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    guard: Guard,
    history: History,
    _announcement: Announcement,
}

impl Server {
    /// Takes `port`, or for 0 any free one. From now on jobs print their links.
    pub fn bind(port: u16) -> Result<Server, Error> {
        let refused = |cause: io::Error| match cause.kind() {
            io::ErrorKind::AddrInUse => Error::PortTaken(port),
            _ => Error::Listen(port, cause),
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        let guard = Guard::new(address.port()).map_err(Error::Token)?;
        let history = History::of_user()?;
        let _announcement = history.announce(address.port())?;
        Ok(Server { listener, address, guard, history, _announcement })
    }

    /// The address to open first, which holds the token.
    pub fn url(&self) -> String {
        format!("http://{}/?token={}", self.address, self.guard.token())
    }

    /// Answers requests until the process is ended.
    pub fn serve(self) -> io::Result<()> {
        // A page of a large job takes much memory while it is made.
        const PAGES_AT_ONCE: usize = 8;
        self.listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(PAGES_AT_ONCE).build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener, routes::all(self.history, self.guard)).await
        })
    }
}
