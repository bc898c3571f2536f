//! The list of jobs.

use askama::Template;
use howdah_engine::JobId;
use howdah_history::{Error, History};

use super::{Head, Page, Wanted, render};
use crate::paging::{self, Pager};
use crate::words::{brief, number};

#[derive(Template)]
#[template(path = "list.html")]
struct List {
    rows: Vec<Result<Row, (JobId, Error)>>,
    pager: Option<Pager>,
}

struct Row {
    head: Head,
    /// The first line of its failure.
    error: Option<String>,
    maps: Progress,
    reducers: Option<Progress>,
}

struct Progress {
    tasks: String,
    percent: u32,
}

pub(crate) fn show(history: &History, wanted: &Wanted) -> Page {
    let (ids, pager) = paging::page(history.ids()?.into_iter(), wanted);
    let row = |id| {
        let job = history.open(id).map_err(|error| (id, error))?;
        let (header, (map, reduce)) = (job.header(), job.progress());
        let progress =
            |tasks, share: f32| Progress { tasks: number(tasks), percent: (share * 100.0) as u32 };
        Ok(Row {
            head: Head::of(&job, ""),
            error: job.error().and_then(|error| error.lines().next()).map(brief),
            maps: progress(header.maps as u64, map),
            reducers: (header.reducers > 0).then(|| progress(header.reducers.into(), reduce)),
        })
    };
    // Such a job is only just beginning, or is being pruned.
    let rows = ids.into_iter().map(row).filter(|row| !matches!(row, Err((_, Error::Unknown(_)))));
    render(&List { rows: rows.collect(), pager })
}
