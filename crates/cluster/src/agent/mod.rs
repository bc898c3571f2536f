//! The program as a scheduler starts it on a node: it finds its client and does as it is told.

mod attempts;

use std::io::{self, ErrorKind, Write};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::path::{self, Path};
use std::process::{self, Command};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use howdah_engine::{Catalog, Failure, Result, ShuffleFiles, Worker};
use howdah_storage::{Storage, describe};

use self::attempts::Attempts;
use crate::channel::{self, Inbox, Outbox};
use crate::client::eighths_for_howdah;
use crate::folder::{self, JANITOR_FLAG};
use crate::protocol::{HEARTBEAT, Hello, Order, Report, Ticket, Welcome};
use crate::scheduler::AGENT_FLAG;
use crate::surroundings::Surroundings;

const CONNECT: Duration = Duration::from_secs(10);
/// How long killed attempts get to end and clear up, before the agent exits regardless.
const GRACE: Duration = Duration::from_secs(3);

/// Returns at once, unless a job started this process for its own ends. Then it runs that job's
/// tasks from `catalog`, and exits. Tasks can call the program by any of its `aliases`.
pub fn serve_if_summoned(catalog: impl FnOnce() -> Catalog, aliases: &[&str]) {
    let words: Vec<_> = env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let result = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [_, JANITOR_FLAG] => folder::sweep(),
        [program, AGENT_FLAG, name, node, shares @ ..] => {
            let shares = shares.first().and_then(|shares| shares.parse().ok()).unwrap_or(1);
            let hello = Hello { name: (*name).to_owned(), node: (*node).to_owned() };
            start(Path::new(program), &hello, shares, catalog, aliases)
        }
        _ => return,
    };
    if let Err(failure) = &result {
        let _ = writeln!(io::stderr(), "{failure}");
    }
    process::exit(result.is_err().into());
}

fn start(
    program: &Path,
    hello: &Hello,
    shares: usize,
    catalog: impl FnOnce() -> Catalog,
    aliases: &[&str],
) -> Result<()> {
    let ticket = serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter().next();
    let mut ticket: Ticket =
        ticket.and_then(Result::ok).ok_or_else(|| Failure::permanent("it was given no ticket"))?;
    if let Some(surroundings) = ticket.surroundings.take() {
        return move_in(program, hello, surroundings, &ticket, aliases).map_err(|error| {
            Failure::permanent(format!("it cannot settle on the node: {}", describe(&error)))
        });
    }
    let connect = || {
        let stream = Arc::new(TcpStream::connect_timeout(&ticket.client, CONNECT)?);
        let (mut inbox, outbox) = channel::greet(&stream, &ticket.secret, hello)?;
        let welcome = inbox.receive(ticket.patience)?;
        Ok((inbox, outbox, welcome))
    };
    let (inbox, outbox, welcome) = connect().map_err(|error: io::Error| {
        let (client, cause) = (ticket.client, describe(&error));
        Failure::permanent(format!("it cannot reach the client at {client}: {cause}")).with_note(
            "likely fix: set howdah.cluster.address to an address of the client that nodes can reach",
        )
    })?;

    let attempts = Arc::new(Attempts::default());
    let (reports, to_send) = mpsc::channel();
    let (orders, to_obey) = mpsc::channel();
    let followed = Arc::clone(&attempts);
    thread::spawn(move || report(outbox, &to_send, &followed));
    // Cut off, it must have killed its attempts before the client starts them elsewhere.
    thread::spawn(move || listen(inbox, ticket.patience / 2, orders));
    match prepare(welcome, &hello.node, shares, &catalog()) {
        Ok((worker, exchange)) => attempts.run(&worker, &exchange, to_obey, &reports),
        Err(failure) => {
            let _ = reports.send(Report::Unfit(failure.clone()));
            // The report must arrive, which the client's hanging up shows.
            to_obey.into_iter().for_each(drop);
            return Err(failure);
        }
    }
    Ok(())
}

/// Starts the program again in the user's surroundings, since a process cannot safely change its own.
fn move_in(
    program: &Path,
    hello: &Hello,
    surroundings: Surroundings,
    ticket: &Ticket,
    aliases: &[&str],
) -> io::Result<()> {
    let program = path::absolute(program)?;
    let shipped = program.parent().ok_or(ErrorKind::NotFound)?;
    let mut agent = Command::new(&program);
    let own = shipped.join(format!("agent-{}", hello.name));
    surroundings.furnish(&mut agent, &own, &program, aliases)?;
    agent.env("HOWDAH_NODE", &hello.node).env(howdah_java::SHIPPED, shipped);
    // What is left of the ticket is far less than a pipe holds.
    let (reader, mut writer) = io::pipe()?;
    writer.write_all(&serde_json::to_vec(ticket)?)?;
    Err(agent.args(env::args_os().skip(1)).stdin(reader).exec())
}

/// Checks that this node suits the job, and makes the job's programs.
fn prepare(
    welcome: Welcome,
    node: &str,
    shares: usize,
    catalog: &Catalog,
) -> Result<(Worker, ShuffleFiles)> {
    let Welcome { mut brief, shuffle, landmarks } = welcome;
    let storage = Storage::new(&brief.job.settings);
    landmarks.iter().try_for_each(|landmark| landmark.check(node, &storage))?;
    let resources = &mut brief.job.resources;
    resources.slots = resources.slots.map(|slots| slots * shares);
    let most = howdah_storage::os::memory_limit() / 8 * eighths_for_howdah(resources);
    resources.memory = resources.memory.map(|memory| (memory * shares as u64).min(most));
    let worker = Worker::new(brief, catalog)?;
    let exchange = ShuffleFiles::new(&worker, shuffle);
    Ok((worker, exchange))
}

/// Sends the reports as they come, and the attempts' progress between them.
fn report(mut outbox: Outbox, reports: &Receiver<Report>, attempts: &Attempts) -> io::Result<()> {
    let mut next_beat = Instant::now() + HEARTBEAT;
    loop {
        let now = Instant::now();
        if now >= next_beat {
            outbox.send(&Report::Alive(attempts.alive()))?;
            next_beat = now + HEARTBEAT;
        }
        match reports.recv_timeout(next_beat - now) {
            Ok(report) => outbox.send(&report)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

/// Passes orders on until the client hangs up or falls silent, and then sees to the agent's end.
fn listen(mut inbox: Inbox, patience: Duration, orders: Sender<Order>) {
    while let Ok(order) = inbox.receive(patience) {
        let _ = orders.send(order);
    }
    drop(orders);
    thread::sleep(GRACE);
    // A task is stuck in code that cannot be interrupted. The engine's watcher clears up.
    process::exit(0);
}
