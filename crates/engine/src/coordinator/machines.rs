//! The machines that a job has, by host, and which of their slots are free.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use indexmap::IndexMap;

use crate::{AttemptId, Machine, MachineId};

/// A host on which this many attempts fail in a row gets none for [`REST`]. A broken one would
/// otherwise take every waiting task in turn, since it is the quickest to ask for more.
const FAILURES_BEFORE_REST: u32 = 3;
const REST: Duration = Duration::from_secs(60);

/// A host's place in [`Machines::hosts`].
pub(super) type HostId = usize;

/// Where an attempt runs.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub machine: MachineId,
    pub host: HostId,
    pub slot: u32,
}

#[derive(Default)]
struct Host {
    /// The numbers of its machines' slots.
    slots: BTreeSet<u32>,
    free: BTreeMap<u32, MachineId>,
    failures: u32,
    is_resting: bool,
}

impl Host {
    /// How many attempts it runs, if it can take another.
    fn load(&self) -> Option<usize> {
        (!self.free.is_empty() && !self.is_resting).then(|| self.slots.len() - self.free.len())
    }
}

struct Member {
    host: HostId,
    slots: Vec<u32>,
    attempts: BTreeSet<AttemptId>,
    last_used: Duration,
}

#[derive(Default)]
pub(super) struct Machines {
    /// Every host that was ever named.
    hosts: IndexMap<String, Host>,
    members: BTreeMap<MachineId, Member>,
    /// The hosts that can take an attempt, by load.
    open: BTreeSet<(usize, HostId)>,
    /// The hosts that have a machine.
    present: BTreeSet<HostId>,
    /// With the time at which each returns.
    resting: VecDeque<(Duration, HostId)>,
    slots: usize,
}

impl Machines {
    pub fn id(&mut self, name: &str) -> HostId {
        let known = self.hosts.get_index_of(name);
        known.unwrap_or_else(|| self.hosts.insert_full(name.to_owned(), Host::default()).0)
    }

    pub fn name(&self, host: HostId) -> &str {
        self.hosts.get_index(host).expect("a host is never forgotten").0
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// The hosts that can take an attempt, the least busy first.
    pub fn open(&self) -> impl Iterator<Item = HostId> {
        self.open.iter().map(|&(_, host)| host)
    }

    pub fn is_open(&self, host: HostId) -> bool {
        self.hosts[host].load().is_some()
    }

    /// Whether there is a machine on any host but these.
    pub fn has_other_than(&self, hosts: &[HostId]) -> bool {
        self.present.iter().any(|host| !hosts.contains(host))
    }

    pub fn join(&mut self, now: Duration, Machine { id, host, slots }: Machine) {
        let host = self.id(&host);
        let unused = (0..).filter(|slot| !self.hosts[host].slots.contains(slot));
        let slots: Vec<u32> = unused.take(slots).collect();
        self.change(host, |host| {
            host.slots.extend(&slots);
            host.free.extend(slots.iter().map(|&slot| (slot, id)));
        });
        self.present.insert(host);
        self.slots += slots.len();
        self.members.insert(id, Member { host, slots, attempts: BTreeSet::new(), last_used: now });
    }

    /// Forgets a machine, and returns the attempts that were on it.
    pub fn remove(&mut self, machine: MachineId) -> BTreeSet<AttemptId> {
        let Some(member) = self.members.remove(&machine) else { return BTreeSet::new() };
        self.change(member.host, |host| {
            for slot in &member.slots {
                host.slots.remove(slot);
                host.free.remove(slot);
            }
        });
        if self.hosts[member.host].slots.is_empty() {
            self.present.remove(&member.host);
        }
        self.slots -= member.slots.len();
        member.attempts
    }

    /// Forgets the machines that have been idle since `cutoff`, as far as `wanted` slots remain.
    pub fn shed(&mut self, cutoff: Duration, wanted: usize) -> Vec<MachineId> {
        let mut spare = self.slots.saturating_sub(wanted);
        let mut shed = Vec::new();
        for (&id, member) in self.members.iter().rev() {
            if member.attempts.is_empty()
                && member.last_used <= cutoff
                && let Some(left) = spare.checked_sub(member.slots.len())
            {
                spare = left;
                shed.push(id);
            }
        }
        shed.iter().for_each(|&id| drop(self.remove(id)));
        shed
    }

    /// Takes the lowest free slot of an open host, which lets its later machines fall idle.
    pub fn occupy(&mut self, host: HostId, attempt: AttemptId) -> Place {
        let (slot, machine) =
            self.change(host, |host| host.free.pop_first()).expect("an open host");
        self.members.get_mut(&machine).expect("a free slot's machine").attempts.insert(attempt);
        Place { machine, host, slot }
    }

    pub fn vacate(&mut self, now: Duration, place: Place, attempt: AttemptId) {
        if let Some(member) = self.members.get_mut(&place.machine) {
            member.attempts.remove(&attempt);
            member.last_used = now;
            self.change(place.host, |host| host.free.insert(place.slot, place.machine));
        }
    }

    pub fn note_success(&mut self, host: HostId) {
        self.hosts[host].failures = 0;
    }

    pub fn note_failure(&mut self, now: Duration, host: HostId) {
        self.hosts[host].failures += 1;
        // If more than a third of the hosts look broken, it is the job that is.
        if self.hosts[host].failures >= FAILURES_BEFORE_REST
            && !self.hosts[host].is_resting
            && self.resting.len() < self.present.len() / 3
        {
            self.change(host, |host| host.is_resting = true);
            self.resting.push_back((now + REST, host));
        }
    }

    /// Opens the hosts whose rest is over.
    pub fn wake(&mut self, now: Duration) {
        while let Some((_, host)) = self.resting.pop_front_if(|(until, _)| *until <= now) {
            self.change(host, |host| host.is_resting = false);
        }
    }

    /// Every change to a host's load goes through here, which keeps `open` true.
    fn change<T>(&mut self, id: HostId, change: impl FnOnce(&mut Host) -> T) -> T {
        let host = &mut self.hosts[id];
        if let Some(load) = host.load() {
            self.open.remove(&(load, id));
        }
        let result = change(host);
        self.open.extend(host.load().map(|load| (load, id)));
        result
    }
}
