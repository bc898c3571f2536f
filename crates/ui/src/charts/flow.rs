//! The way of a job's records: input, maps, shuffle, reducers and output, from left to right.
//!
//! Columns of boxes take turns with columns of wires. A column has a few boxes at most, the last of
//! which stands for all the rest, so a job of ten thousand tasks looks like one of ten.

use std::ops::Range;

use askama::Template;
use howdah_engine::Plan;
use howdah_history::RecordedJob;

use super::stages::Stages;
use crate::tasks::Tasks;
use crate::words::percent;

const MOST_BOXES: usize = 6;

#[derive(Template)]
#[template(path = "flow.html")]
pub(crate) struct Flow {
    columns: Vec<Column>,
}

/// A stage, or the gap between two.
#[derive(Default)]
pub(super) struct Column {
    /// Empty for a gap.
    pub name: &'static str,
    pub headline: String,
    pub totals: String,
    /// The percentage that is done, while the job runs.
    pub progress: Option<u32>,
    pub boxes: Vec<Node>,
    pub wires: Vec<Wire>,
    /// What the stage does, for someone who is new to MapReduce.
    pub lesson: String,
    /// Its program, or a few of its records.
    pub sample: Option<(&'static str, String)>,
}

/// A file or a task, or many.
pub(super) struct Node {
    pub title: String,
    pub detail: String,
    /// Style classes.
    pub class: String,
    pub link: Option<String>,
}

/// Heights are percentages of the column's, and the width is in pixels.
pub(super) struct Wire {
    pub from: f64,
    pub to: f64,
    pub width: f64,
    pub class: String,
}

impl Flow {
    pub fn of(job: &RecordedJob, plan: Option<&Plan>, tasks: &Tasks) -> Flow {
        Flow { columns: Stages::new(job, plan, tasks).columns() }
    }
}

/// How a number of things is shared out between the boxes of a column.
#[derive(Clone, Copy)]
pub(super) struct Boxes(pub usize);

impl Boxes {
    pub fn len(self) -> usize {
        self.0.min(MOST_BOXES)
    }

    /// The box that holds a thing.
    pub fn holding(self, thing: usize) -> usize {
        thing.min(MOST_BOXES - 1)
    }

    /// The things in each box.
    pub fn ranges(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.len()).map(move |n| n..if n + 1 == self.len() { self.0 } else { n + 1 })
    }

    /// The height of a box's middle.
    pub fn middle(self, n: usize) -> f64 {
        percent(n as f64 + 0.5, self.len() as f64)
    }
}
