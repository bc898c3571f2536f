//! The tasks of one stage that wait for a slot, and which of them goes to which host.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::machines::{HostId, Machines};

/// How long a task waits for another host than the one that it has had trouble on. After trouble
/// a second time, it waits for as long as there is another.
const PATIENCE: Duration = Duration::from_secs(3);
/// How many repeats are offered a free slot before it goes to a fresh task.
const REPEATS_OFFERED: usize = 16;

/// A task that has been launched before.
struct Repeat {
    since: Duration,
    avoid: Vec<HostId>,
}

pub(super) struct Queue {
    /// These go first, so that a broken job fails before all of it has run.
    repeats: BTreeMap<u32, Repeat>,
    fresh: BTreeSet<u32>,
    /// The fresh tasks whose input each host holds.
    near: BTreeMap<HostId, BTreeSet<u32>>,
    /// The hosts that hold each task's input. Empty if that is not known.
    preferred: Vec<Box<[HostId]>>,
}

impl Queue {
    pub fn new(tasks: usize) -> Queue {
        let (repeats, near, preferred) = Default::default();
        Queue { repeats, fresh: (0..tasks as u32).collect(), near, preferred }
    }

    pub fn len(&self) -> usize {
        self.repeats.len() + self.fresh.len()
    }

    pub fn locate(&mut self, preferred: Vec<Box<[HostId]>>) {
        self.near.clear();
        for (index, hosts) in (0..).zip(&preferred).filter(|(index, _)| self.fresh.contains(index))
        {
            hosts.iter().for_each(|&host| _ = self.near.entry(host).or_default().insert(index));
        }
        self.preferred = preferred;
    }

    /// The hosts that fresh tasks prefer, and how many prefer each.
    pub fn wishes(&self) -> impl Iterator<Item = (HostId, usize)> {
        let counts = self.near.iter().map(|(&host, tasks)| (host, tasks.len()));
        counts.filter(|&(_, tasks)| tasks > 0)
    }

    /// Queues a task again, if possible for another host than these.
    pub fn repeat(&mut self, now: Duration, index: u32, avoid: Vec<HostId>) {
        self.remove(index);
        self.repeats.insert(index, Repeat { since: now, avoid });
    }

    pub fn is_repeating(&self, index: u32) -> bool {
        self.repeats.contains_key(&index)
    }

    pub fn remove(&mut self, index: u32) {
        self.repeats.remove(&index);
        if self.fresh.remove(&index) {
            for host in self.preferred.get(index as usize).into_iter().flatten() {
                self.near.get_mut(host).map(|tasks| tasks.remove(&index));
            }
        }
    }

    /// Takes the task to start next, with an open host for it.
    pub fn pop(&mut self, now: Duration, machines: &Machines) -> Option<(u32, HostId)> {
        let least_busy = machines.open().next()?;
        let best_host = |index: u32, avoid: &[HostId]| {
            let preferred = self.preferred.get(index as usize).into_iter().flatten().copied();
            let preferred = preferred.filter(|&host| machines.is_open(host));
            preferred.chain(machines.open()).find(|host| !avoid.contains(host))
        };
        let repeat = self.repeats.iter().take(REPEATS_OFFERED).find_map(|(&index, repeat)| {
            let has_waited = repeat.avoid.len() == 1 && now >= repeat.since + PATIENCE;
            let settles = has_waited || !machines.has_other_than(&repeat.avoid);
            Some((index, best_host(index, &repeat.avoid).or(settles.then_some(least_busy))?))
        });
        let near = || Some((*self.near.get(&least_busy)?.first()?, least_busy));
        let any = || self.fresh.first().and_then(|&index| Some((index, best_host(index, &[])?)));
        let (index, host) = repeat.or_else(near).or_else(any)?;
        self.remove(index);
        Some((index, host))
    }
}
