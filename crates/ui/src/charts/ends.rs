//! The two ends of the [`Flow`](super::Flow): a job's input files and its output parts.

use std::collections::BTreeSet;
use std::ops::Range;

use howdah_engine::{Counter, MapInput, MapSplit, Phase};
use howdah_history::State;
use howdah_settings::Settings;
use howdah_storage::{Location, Status, Storage};
use indexmap::IndexMap;

use super::flow::{Boxes, Column, Node, Wire};
use super::stages::{SAMPLE_LINES, Stages, THIN, colour};
use crate::excerpt::Excerpt;
use crate::output::{Output, is_near, is_newer};
use crate::tasks::sum;
use crate::words::{brief, count, size};

impl Stages<'_> {
    /// The files, and the wires from them to the maps.
    pub fn input(&self) -> (Column, Column) {
        let maps = Boxes(self.maps.len());
        let (mut files, mut links) = (IndexMap::<&Location, u64>::new(), BTreeSet::new());
        let splits = self.maps.iter().filter_map(|&index| self.plan?.maps.get(index as usize));
        let mut bytes = 0u64;
        for (place, MapInput { split, .. }) in splits.enumerate() {
            bytes = bytes.saturating_add(split.size());
            let MapSplit::Files(split) = split else { continue };
            for range in &split.ranges {
                let entry = files.entry(&range.location);
                links.insert((maps.holding(entry.index()), maps.holding(place)));
                *entry.or_default() += range.len;
            }
        }
        let node = |title, detail| Node { title, detail, class: "file".to_owned(), link: None };
        let file_node = |range: Range<usize>| {
            let title = match range.len() {
                1 => brief(files.keys()[range.start].name()),
                many => count(many as u64, "more file"),
            };
            node(title, size(files[range].values().sum()))
        };
        let mut column = Column {
            name: "Input",
            headline: count(files.len() as u64, "file"),
            totals: if bytes > 0 { size(bytes) } else { String::new() },
            boxes: Boxes(files.len()).ranges().map(file_node).collect(),
            lesson: "The input is cut into splits, one for each map.".to_owned(),
            sample: files.first().and_then(|(file, _)| self.first_lines(file)),
            ..Column::default()
        };
        // The mapper reads its splits by itself, or the plan is another release's.
        if files.is_empty() && maps.len() > 0 {
            column.headline = count(self.job.header().maps as u64, "split");
            column.boxes =
                vec![node("splits".to_owned(), brief(&self.job.header().inputs.join(", ")))];
            links.extend((0..maps.len()).map(|map| (0, map)));
        }
        let from = Boxes(column.boxes.len());
        let wire = |(file, map)| Wire {
            from: from.middle(file),
            to: maps.middle(map),
            width: THIN,
            class: String::new(),
        };
        (column, Column { wires: links.into_iter().map(wire).collect(), ..Column::default() })
    }

    fn first_lines(&self, file: &Location) -> Option<(&'static str, String)> {
        let storage = Storage::new(&Settings::default());
        let file = is_near(file).then(|| storage.status(file).ok())??;
        sample(&storage, Some(&file).filter(|file| !is_newer(file, self.job))?)
    }

    /// The wires from the tasks of the last `phase` to their parts, and those parts.
    pub fn output(&self, phase: Phase, tasks: &[u32]) -> (Column, Column) {
        let output = self.plan.and_then(|plan| plan.brief.job.output.as_ref());
        let Some(url) = &self.job.header().output else {
            let lesson = "The job's own code puts its result away.".to_owned();
            let headline = "no folder".to_owned();
            return (
                Column::default(),
                Column { name: "Output", headline, lesson, ..Column::default() },
            );
        };
        let (boxes, is_done) = (Boxes(tasks.len()), self.job.state() == State::Succeeded);
        let class =
            |range: &Range<usize>| if phase == Phase::Map { String::new() } else { colour(range) };
        let part = |range: Range<usize>| {
            let prefix = output.map_or("part-", |output| &output.prefix);
            let suffix = output.map_or("", |output| output.format.file_suffix(output.codec));
            let written = sum(self.winners(phase, &tasks[range.clone()]), Counter::BYTES_WRITTEN);
            Node {
                title: match tasks[range] {
                    [index] => brief(&format!("{prefix}{index:05}{suffix}")),
                    ref many => count(many.len() as u64, "more part"),
                },
                detail: if is_done { size(written) } else { "not written".to_owned() },
                class: if is_done { "file" } else { "file waiting" }.to_owned(),
                link: is_done.then(|| format!("/jobs/{}/output", self.job.id())),
            }
        };
        let wire = |(n, range)| Wire {
            from: boxes.middle(n),
            to: boxes.middle(n),
            width: THIN,
            class: class(&range) + if is_done { "" } else { " pending" },
        };
        let records = if phase == Phase::Map {
            Counter::MAP_OUTPUT_RECORDS
        } else {
            Counter::REDUCE_OUTPUT_RECORDS
        };
        let [records, bytes] =
            [records, Counter::BYTES_WRITTEN].map(|c| self.tasks.total(phase, c));
        // A server is asked only when the user turns to the output's own page.
        let is_near = url.starts_with("file:") || url.starts_with("hdfs:///");
        let found = is_near.then(|| Output::open(self.job).ok()).flatten();
        let found = found.filter(|output| !output.is_newer);
        let writer = if phase == Phase::Map { "map" } else { "reducer" };
        let column = Column {
            name: "Output",
            headline: if is_done { count(records, "record") } else { "none".to_owned() },
            totals: if is_done { size(bytes) } else { String::new() },
            boxes: boxes.ranges().map(part).collect(),
            lesson: format!("Each {writer} writes one part of the result."),
            sample: found.and_then(|output| sample(&output.storage, output.first_part.as_ref()?)),
            ..Column::default()
        };
        (
            Column { wires: boxes.ranges().enumerate().map(wire).collect(), ..Column::default() },
            column,
        )
    }
}

fn sample(storage: &Storage, file: &Status) -> Option<(&'static str, String)> {
    let text = Excerpt::read(storage, file, 0, 4 << 10).text;
    let lines = text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES);
    let lines: Vec<_> = lines.map(brief).collect();
    (!lines.is_empty()).then(|| ("First lines", lines.join("\n")))
}
