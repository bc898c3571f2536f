//! A job's agents, as the engine's [`Executor`]. It passes messages on, and decides nothing.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use howdah_engine::{AttemptId, Executor, Failure, Machine, MachineId, Signal, Task};
use parking_lot::{Condvar, Mutex};

use super::SharedScheduler;
use super::door::Arrival;
use crate::channel::{Inbox, Outbox};
use crate::protocol::{HEARTBEAT, Order, Report, Welcome};
use crate::scheduler::Demand;

/// How long to wait for the scheduler to say why a connection broke.
const AWAIT_REASON: Duration = Duration::from_secs(2);
/// How long dismissed agents get to clear up before the scheduler ends them.
const AWAIT_FAREWELL: Duration = Duration::from_secs(5);
/// The job fails when this many agents in a row could not start. Once one has, the fault lies with
/// some node and not with the job, which can afford to wait for a better one.
const FALSE_STARTS: usize = 3;
const LATER_FALSE_STARTS: usize = 100;
/// The most preferences that a scheduler is given at once.
const MOST_HOSTS: usize = 1000;

pub(super) struct Pool {
    pub welcome: Welcome,
    pub patience: Duration,
    /// The slots of one share, and the most tasks that the job could run at once.
    pub share_slots: usize,
    pub most_tasks: usize,
    pub scheduler: SharedScheduler,
    pub signals: Sender<Signal>,
    pub state: Mutex<State>,
    pub changed: Condvar,
}

/// Never held while the scheduler is called.
#[derive(Default)]
pub(super) struct State {
    /// Those that are connected.
    agents: BTreeMap<MachineId, Agent>,
    /// Every agent that has connected, by its name. Machines are numbered in that order.
    known: BTreeMap<String, MachineId>,
    placed: BTreeMap<AttemptId, MachineId>,
    alive: BTreeMap<AttemptId, f32>,
    false_starts: usize,
    has_had_agent: bool,
    has_succeeded_once: bool,
    is_over: bool,
}

struct Agent {
    stream: Arc<TcpStream>,
    /// Until it is dismissed.
    orders: Option<Sender<Order>>,
    is_ready: bool,
    /// What its scheduler says of its end.
    why_ended: Option<String>,
}

impl Pool {
    /// Serves one agent until it is gone.
    pub fn attend(self: &Arc<Self>, arrival: Arrival) {
        let Arrival { hello, stream, mut inbox, outbox } = arrival;
        let (orders, to_send) = mpsc::channel();
        let id = {
            let mut state = self.state.lock();
            if state.is_over || state.known.contains_key(&hello.name) {
                return;
            }
            let id = MachineId(state.known.len() as u32);
            state.known.insert(hello.name.clone(), id);
            let (stream, orders) = (Arc::clone(&stream), Some(orders));
            state.agents.insert(id, Agent { stream, orders, is_ready: false, why_ended: None });
            id
        };
        let pool = Arc::clone(self);
        let speaker = thread::Builder::new().spawn(move || pool.speak(outbox, &to_send));
        let host = hello.node.rsplit_once(':').map_or(&*hello.node, |(host, _)| host);
        let error = speaker.err().unwrap_or_else(|| self.listen(id, host, &mut inbox));
        let _ = stream.shutdown(Shutdown::Both);

        let is_silent = error.kind() == ErrorKind::TimedOut;
        let mut state = self.state.lock();
        let is_unexplained = |state: &mut State| {
            let agent = &state.agents[&id];
            !is_silent && agent.orders.is_some() && agent.why_ended.is_none()
        };
        self.changed.wait_while_for(&mut state, is_unexplained, AWAIT_REASON);
        let Some(agent) = state.agents.remove(&id) else { return };
        state.placed.retain(|_, machine| *machine != id);
        self.changed.notify_all();
        drop(state);
        if agent.why_ended.is_none() && (is_silent || agent.orders.is_some()) {
            self.scheduler.with(|scheduler| scheduler.end(&hello.name));
        }
        let why = agent.why_ended.unwrap_or_else(|| match is_silent {
            true => format!("it was silent for {:?}", self.patience),
            false => "its connection broke".to_owned(),
        });
        match agent.is_ready {
            true => self.signal(Signal::Lost(id, why)),
            false if agent.orders.is_some() => self.count_false_start(&why),
            false => {}
        }
    }

    /// Takes note that the scheduler has seen an agent end.
    pub fn hear_of_end(&self, name: &str, why: String) {
        let mut state = self.state.lock();
        let Some(id) = state.known.get(name).copied() else {
            drop(state);
            return self.count_false_start(&why);
        };
        if let Some(agent) = state.agents.get_mut(&id) {
            agent.why_ended = Some(why);
            // A node that has failed closes no connection.
            let _ = agent.stream.shutdown(Shutdown::Both);
            self.changed.notify_all();
        }
    }

    pub fn signal(&self, signal: Signal) {
        // Nobody listens once the job is over.
        let _ = self.signals.send(signal);
    }

    fn count_false_start(&self, why: &str) {
        let mut state = self.state.lock();
        state.false_starts += 1;
        if state.false_starts >= if state.has_had_agent { LATER_FALSE_STARTS } else { FALSE_STARTS }
        {
            let failure = Failure::permanent(format!("Howdah cannot start on the nodes: {why}"));
            self.signal(Signal::Stop(failure));
        }
    }

    fn speak(&self, mut outbox: Outbox, orders: &Receiver<Order>) -> io::Result<()> {
        outbox.send(&self.welcome)?;
        loop {
            match orders.recv_timeout(HEARTBEAT) {
                Ok(order) => outbox.send(&order)?,
                Err(RecvTimeoutError::Timeout) => outbox.send(&Order::Heartbeat)?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        outbox.close();
        Ok(())
    }

    /// Takes an agent's reports, and returns what ended them.
    fn listen(&self, id: MachineId, host: &str, inbox: &mut Inbox) -> io::Error {
        loop {
            let report = match inbox.receive(self.patience) {
                Ok(report) => report,
                Err(error) => return error,
            };
            let mut state = self.state.lock();
            match report {
                Report::Ready(slots) => {
                    (state.false_starts, state.has_had_agent) = (0, true);
                    state.agents.entry(id).and_modify(|agent| agent.is_ready = true);
                    self.signal(Signal::Joined(Machine { id, host: host.to_owned(), slots }));
                }
                // The job has shown that it can run, so this node is the odd one out.
                Report::Unfit(failure) if state.has_succeeded_once => {
                    state.agents.entry(id).and_modify(|agent| agent.orders = None);
                    drop(state);
                    self.count_false_start(&failure.to_string());
                }
                Report::Unfit(failure) => self.signal(Signal::Stop(failure)),
                Report::Alive(attempts) => state.alive.extend(attempts),
                Report::Ended(attempt, outcome) => {
                    state.has_succeeded_once |= outcome.failure.is_none();
                    state.placed.remove(&attempt);
                    state.alive.remove(&attempt);
                    self.signal(Signal::Ended(attempt, *outcome));
                }
            }
        }
    }
}

impl State {
    fn order(&self, machine: MachineId, order: Order) {
        if let Some(orders) = self.agents.get(&machine).and_then(|agent| agent.orders.as_ref()) {
            // If the connection has broken, the loss of the machine ends its attempts.
            let _ = orders.send(order);
        }
    }
}

/// The engine's hold on a [`Pool`]. Dropping it dismisses the agents.
pub(super) struct Agents(pub Arc<Pool>);

impl Executor for Agents {
    fn launch(&mut self, task: Task, machine: MachineId) {
        let mut state = self.0.state.lock();
        state.placed.insert(task.attempt, machine);
        state.order(machine, Order::Run(task));
    }

    fn kill(&mut self, attempt: AttemptId) {
        let state = self.0.state.lock();
        if let Some(&machine) = state.placed.get(&attempt) {
            state.order(machine, Order::Kill(attempt));
        }
    }

    fn alive(&mut self) -> Vec<(AttemptId, f32)> {
        std::mem::take(&mut self.0.state.lock().alive).into_iter().collect()
    }

    fn demand(&mut self, demand: howdah_engine::Demand) {
        let Pool { share_slots, most_tasks, scheduler, .. } = &*self.0;
        let agents = demand.slots.div_ceil(*share_slots);
        // Each host in turn, so that the first agents spread over those that hold input.
        let turns = demand.hosts.iter().map(|(_, maps)| *maps).max().unwrap_or(0);
        let hosts = (0..turns).step_by(*share_slots).flat_map(|turn| {
            let wanted = demand.hosts.iter().filter(move |(_, maps)| *maps > turn);
            wanted.map(|(host, _)| vec![host.clone()])
        });
        let hosts = hosts.take(agents.min(MOST_HOSTS)).collect();
        let most = most_tasks.div_ceil(*share_slots).max(agents);
        scheduler.with(|scheduler| scheduler.demand(&Demand { agents, most, hosts }));
    }

    fn release(&mut self, machine: MachineId) {
        self.0.state.lock().agents.entry(machine).and_modify(|agent| agent.orders = None);
    }
}

impl Drop for Agents {
    fn drop(&mut self) {
        self.0.scheduler.with(|scheduler| scheduler.demand(&Demand::default()));
        let mut state = self.0.state.lock();
        state.is_over = true;
        state.agents.values_mut().for_each(|agent| agent.orders = None);
        self.0.changed.notify_all();
        self.0.changed.wait_while_for(&mut state, |state| !state.agents.is_empty(), AWAIT_FAREWELL);
    }
}
