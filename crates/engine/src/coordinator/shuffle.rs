//! Which outputs each reducer and each merge reads, and what happens when one is lost.

use std::sync::Arc;

use super::machines::HostId;
use super::stage::Stage;
use super::{Command, Coordinator};
use crate::{AttemptId, Counters, Failure, Phase, TaskId, Venue};

/// A read of less than this costs more in round trips than a second pass over its bytes would.
const SMALL_PIECE: u64 = 512 << 10;
/// The most maps in one merge.
const MAX_GROUP: usize = 64;
/// Storage that loses one task's output more often than this will not get the job done.
const MAX_OUTPUTS_LOST: u32 = 3;

pub(super) struct Shuffle {
    /// The maps' indices in input order.
    order: Vec<u32>,
    /// How many neighbours in that order each merge takes, if there are merges.
    group: Option<usize>,
    /// One list for all reducers, until a winner changes.
    sources: Option<Arc<[AttemptId]>>,
}

impl Coordinator {
    /// Decides on the merge step, now that the size of the maps' output is known.
    pub(super) fn plan_shuffle(&mut self) {
        let mut order: Vec<u32> = (0..self.maps.len() as u32).collect();
        order.sort_by_key(|&index| self.maps[index as usize].position);
        let files = order.iter().filter_map(|&index| self.stages[Phase::Map][index].published);
        let bytes: u64 = files.map(|file| file.bytes).sum();
        let reads = order.len() as u64 * self.stages[Phase::Reduce].len() as u64;
        let merges = self.venue == Venue::Cluster
            && order.len() > 1
            && reads > self.policy.merge_above_reads
            && bytes / reads < SMALL_PIECE;
        let group = merges.then(|| order.len().isqrt().clamp(2, MAX_GROUP));
        self.stages[Phase::Merge] = Stage::new(group.map_or(0, |size| order.len().div_ceil(size)));
        self.shuffle = Some(Shuffle { order, group, sources: None });
    }

    pub(super) fn merge_sources(&self, merge: u32) -> Arc<[AttemptId]> {
        let Shuffle { order, group, .. } = self.shuffle();
        let maps = group.and_then(|size| order.chunks(size).nth(merge as usize));
        self.winners(Phase::Map, maps.expect("a merge has a group").iter().copied())
    }

    pub(super) fn reduce_sources(&mut self) -> Arc<[AttemptId]> {
        let sources = match self.shuffle() {
            Shuffle { sources: Some(known), .. } => return Arc::clone(known),
            Shuffle { group: None, order, .. } => self.winners(Phase::Map, order.iter().copied()),
            _ => self.winners(Phase::Merge, 0..self.stages[Phase::Merge].len() as u32),
        };
        self.remember(Some(Arc::clone(&sources)));
        sources
    }

    /// An attempt on `host` could not read these outputs. Has those tasks run again, unless the
    /// fault may lie with the reader, in which case this returns false.
    pub(super) fn doubt_outputs(
        &mut self,
        sources: &[AttemptId],
        is_certain: bool,
        host: HostId,
        failure: &Failure,
    ) -> bool {
        let mut is_explained = true;
        for &source in sources {
            let (task, stage) = (source.task, &mut self.stages[source.task.phase]);
            // Another reader has reported it already.
            if stage.winner(task) != Some(source) {
                continue;
            }
            let state = &mut stage[task.index];
            let is_second_opinion = |first| first != host || !self.machines.has_other_than(&[host]);
            if !is_certain && !state.unreadable_from.replace(host).is_some_and(is_second_opinion) {
                is_explained = false;
                continue;
            }
            state.outputs_lost += 1;
            if state.outputs_lost > MAX_OUTPUTS_LOST {
                let note = format!("the output of {task} was lost {} times", state.outputs_lost);
                self.stop(failure.clone().with_note(note));
                break;
            }
            stage.reopen(self.now, task.index);
        }
        is_explained
    }

    /// A task has made its lost output again.
    ///
    /// A mapper that draws random numbers or reads the time gives other records the second time. If
    /// some reducers read the first lot and some the second, records would be missing or doubled.
    /// So everything that has read such a map starts again.
    pub(super) fn replace_output(&mut self, task: TaskId, has_changed: bool) {
        self.remember(None);
        if task.phase != Phase::Map || !has_changed {
            return;
        }
        if let Shuffle { order, group: Some(size), .. } = self.shuffle() {
            let position = |&index: &u32| self.maps[index as usize].position;
            let place = order.partition_point(|index| position(index) < position(&task.index));
            self.start_again(TaskId { phase: Phase::Merge, index: (place / size) as u32 });
        }
        let reducers = &mut self.stages[Phase::Reduce];
        if reducers.queue.len() + reducers.failed == reducers.len() && reducers.running == 0 {
            return;
        }
        if !self.commits && reducers.closed > reducers.failed {
            return self.stop(Failure::permanent(format!(
                "{task} emitted other records when it ran again for its lost output, and some \
                 reducers have already written results that Howdah cannot take back"
            )));
        }
        self.commands.extend(reducers.held.drain(..).map(Command::Discard));
        self.reduce_counters = Counters::default();
        for index in 0..reducers.len() as u32 {
            self.stages[Phase::Reduce][index].is_counted = false;
            self.start_again(TaskId { phase: Phase::Reduce, index });
        }
    }

    fn start_again(&mut self, task: TaskId) {
        self.dismiss(task);
        self.stages[task.phase].reopen(self.now, task.index);
    }

    fn winners(&self, phase: Phase, indices: impl Iterator<Item = u32>) -> Arc<[AttemptId]> {
        indices.filter_map(|index| self.stages[phase].winner(TaskId { phase, index })).collect()
    }

    fn shuffle(&self) -> &Shuffle {
        self.shuffle.as_ref().expect("the maps have finished once")
    }

    fn remember(&mut self, sources: Option<Arc<[AttemptId]>>) {
        self.shuffle.as_mut().expect("the maps have finished once").sources = sources;
    }
}
