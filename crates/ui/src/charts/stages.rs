//! The middle of the [`Flow`](super::Flow): a job's maps, shuffle and reducers.

use std::cmp::Reverse;
use std::ops::Range;

use howdah_engine::{Counter, Phase, Plan, Role};
use howdah_history::{Attempt, RecordedJob, State};

use super::flow::{Boxes, Column, Node, Wire};
use super::hue;
use crate::pages::attempt_link;
use crate::programs;
use crate::tasks::{Tasks, sum};
use crate::words::{count, number, percent, size};

pub(super) const SAMPLE_LINES: usize = 4;
/// In pixels.
pub(super) const THIN: f64 = 1.5;
const THICKEST: f64 = 22.0;
/// The engine's own limit, which a damaged record may exceed.
const MOST_REDUCERS: usize = 100_000;

pub(super) struct Stages<'a> {
    pub job: &'a RecordedJob,
    pub plan: Option<&'a Plan>,
    pub tasks: &'a Tasks<'a>,
    /// The tasks' indexes: the maps in input order, and the reducers.
    pub maps: Vec<u32>,
    reducers: Vec<u32>,
}

impl<'a> Stages<'a> {
    pub fn new(job: &'a RecordedJob, plan: Option<&'a Plan>, tasks: &'a Tasks<'a>) -> Stages<'a> {
        let mut maps: Vec<u32>;
        if let Some(plan) = plan {
            maps = (0..plan.maps.len() as u32).collect();
            maps.sort_by_key(|&index| plan.maps[index as usize].position);
        } else {
            maps = (0..).take_while(|&index| tasks.get(Phase::Map, index).is_some()).collect();
        }
        let reducers = (0..job.header().reducers).take(MOST_REDUCERS).collect();
        Stages { job, plan, tasks, maps, reducers }
    }

    pub fn columns(&self) -> Vec<Column> {
        let (input, to_maps) = self.input();
        let mut columns = vec![input, to_maps, self.map()];
        let mut last = (Phase::Map, &self.maps);
        if !self.reducers.is_empty() {
            columns.extend([self.shuffle(), self.reduce()]);
            last = (Phase::Reduce, &self.reducers);
        }
        let (to_parts, output) = self.output(last.0, last.1);
        columns.extend([to_parts, output]);
        columns
    }

    fn map(&self) -> Column {
        let read = self.tasks.total(Phase::Map, Counter::MAP_INPUT_RECORDS);
        let mut sample = self.program(Role::Mapper);
        if let (Some((_, text)), Some((_, combiner))) = (&mut sample, self.program(Role::Combiner))
        {
            *text += &format!("\n\ncombiner: {combiner}");
        }
        Column {
            name: "Map",
            headline: count(self.job.header().maps as u64, "map"),
            totals: format!("{} in", count(read, "record")),
            progress: self.progress(self.job.progress().0),
            boxes: self.nodes(Phase::Map, &self.maps),
            lesson: "Each map turns its records into pairs of key and value.".to_owned(),
            sample,
            ..Column::default()
        }
    }

    /// Only whole partitions are measured, so each one's band is shared evenly between the maps.
    fn shuffle(&self) -> Column {
        let (maps, reducers) = (Boxes(self.maps.len()), Boxes(self.reducers.len()));
        let sizes: Vec<_> = (reducers.ranges().map(|range| {
            let (tasks, counter) = (&self.reducers[range], Counter::REDUCE_INPUT_RECORDS);
            let winners: Vec<_> = self.winners(Phase::Reduce, tasks).collect();
            sum(winners.iter().copied(), counter).checked_div(winners.len() as u64)
        }))
        .collect();
        let largest = sizes.iter().flatten().max().copied().unwrap_or(0) as f64;
        let thickest = (THICKEST / maps.len().max(reducers.len()) as f64).max(4.0 * THIN);
        let mut wires = Vec::new();
        for ((to, range), records) in reducers.ranges().enumerate().zip(&sizes) {
            let share = percent(records.unwrap_or(0) as f64, largest) / 100.0;
            let pending = if records.is_none() { " pending" } else { "" };
            wires.extend((0..maps.len()).map(|from| Wire {
                from: maps.middle(from),
                to: reducers.middle(to),
                width: (share * thickest).max(THIN),
                class: format!("{}{pending}", colour(&range)),
            }));
        }

        let total = |counter| self.tasks.total(Phase::Map, counter);
        let emitted = total(Counter::MAP_OUTPUT_RECORDS);
        let combined = total(Counter::COMBINE_INPUT_RECORDS);
        let sent = if combined > 0 { total(Counter::COMBINE_OUTPUT_RECORDS) } else { emitted };
        let totals = match combined {
            0 => format!("packed into {}", size(total(Counter::MAP_OUTPUT_MATERIALIZED_BYTES))),
            _ => format!("combined from {}", number(emitted)),
        };
        let reducers = self.winners(Phase::Reduce, &self.reducers);
        let mut hot: Vec<_> = reducers.flat_map(|one| programs::hot_keys(self.plan, one)).collect();
        hot.sort_by_key(|(_, records)| Reverse(*records));
        let lines = hot.iter().take(SAMPLE_LINES).map(|(key, n)| format!("{key} × {}", number(*n)));
        let lines: Vec<_> = lines.collect();
        Column {
            name: "Shuffle",
            headline: count(sent, "pair"),
            totals,
            wires,
            lesson: "Pairs are sorted, and all of one key go to the same reducer.".to_owned(),
            sample: (!lines.is_empty()).then(|| ("Hottest keys", lines.join("\n"))),
            ..Column::default()
        }
    }

    fn reduce(&self) -> Column {
        let keys = self.tasks.total(Phase::Reduce, Counter::REDUCE_INPUT_GROUPS);
        Column {
            name: "Reduce",
            headline: count(self.reducers.len() as u64, "reducer"),
            totals: format!("{} in", count(keys, "key")),
            progress: self.progress(self.job.progress().1),
            boxes: self.nodes(Phase::Reduce, &self.reducers),
            lesson: "Each reducer gets its keys in order, with all their values.".to_owned(),
            sample: self.program(Role::Reducer),
            ..Column::default()
        }
    }

    fn nodes(&self, phase: Phase, tasks: &[u32]) -> Vec<Node> {
        let (noun, counters) = match phase {
            Phase::Map => ("more map", [Counter::MAP_INPUT_RECORDS, Counter::MAP_OUTPUT_RECORDS]),
            _ => ("more reducer", [Counter::REDUCE_INPUT_RECORDS, Counter::REDUCE_OUTPUT_RECORDS]),
        };
        let node = |range: Range<usize>| {
            let colour = if phase == Phase::Map { "map".to_owned() } else { colour(&range) };
            let tasks = &tasks[range];
            let (done, state) = (self.winners(phase, tasks).count(), self.state(phase, tasks));
            let [read, written] = counters.map(|c| number(sum(self.winners(phase, tasks), c)));
            let (title, link) = match *tasks {
                [index] => (
                    format!("{phase} {index}"),
                    self.tasks.get(phase, index).map(|(_, n)| attempt_link(self.job.id(), n)),
                ),
                _ => (
                    count(tasks.len() as u64, noun),
                    Some(format!("/jobs/{}/tasks", self.job.id())),
                ),
            };
            let detail = match done {
                _ if done == tasks.len() => format!("{read} → {written}"),
                0 => state.clone(),
                _ => format!("{} done", number(done as u64)),
            };
            let many = if tasks.len() > 1 { " many" } else { "" };
            Node { title, detail, class: format!("task {colour} {state}{many}"), link }
        };
        Boxes(tasks.len()).ranges().map(node).collect()
    }

    /// The most pressing state among some tasks.
    fn state(&self, phase: Phase, tasks: &[u32]) -> String {
        let states = || tasks.iter().map(|&index| Some(self.tasks.get(phase, index)?.0));
        let order = [State::Failed, State::Running, State::Died, State::Killed].map(Some);
        match order.into_iter().chain([None]).find(|state| states().any(|one| one == *state)) {
            Some(Some(state)) => state.to_string(),
            Some(None) if self.job.state() == State::Running => "waiting".to_owned(),
            Some(None) => "unstarted".to_owned(),
            None => State::Succeeded.to_string(),
        }
    }

    pub fn winners(&self, phase: Phase, tasks: &[u32]) -> impl Iterator<Item = &'a Attempt> {
        tasks.iter().filter_map(move |&index| self.tasks.winner(phase, index))
    }

    fn program(&self, role: Role) -> Option<(&'static str, String)> {
        Some(("Program", programs::name(&self.plan?.brief.job, role)?))
    }

    fn progress(&self, share: f32) -> Option<u32> {
        (self.job.state() == State::Running).then_some((share * 100.0) as u32)
    }
}

/// The style class of a box of reducers, and of its wires.
pub(super) fn colour(partitions: &Range<usize>) -> String {
    if partitions.len() == 1 {
        format!("hue{}", hue(partitions.start as u32))
    } else {
        "rest".into()
    }
}
