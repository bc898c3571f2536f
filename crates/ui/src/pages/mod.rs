//! One function for each page, which reads what it needs and fills a template.

pub(crate) mod attempts;
pub(crate) mod files;
pub(crate) mod list;
pub(crate) mod overview;
pub(crate) mod partitions;
pub(crate) mod tables;

use std::fmt;

use askama::Template;
use axum::response::Html;
use howdah_engine::JobId;
use howdah_history::{RecordedJob, State};
use serde::Deserialize;

use crate::problem::Problem;
use crate::words::{self, brief};

pub(crate) type Page = Result<Html<String>, Problem>;

pub(crate) fn render(template: &impl Template) -> Page {
    template.render().map(Html).map_err(Problem::fault)
}

/// The query of an address. Each page takes the parts that it has a use for.
#[derive(Clone, Default, Deserialize)]
pub(crate) struct Wanted {
    /// A place in the store, or in a job's output.
    pub path: Option<String>,
    /// Which attempts to list.
    pub only: Option<String>,
    /// An attempt, by its place in the order of launching.
    pub n: Option<usize>,
    /// A page of a list, from 1.
    pub page: Option<usize>,
    /// An offset in a file's text.
    pub from: Option<u64>,
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            ("path", self.path.clone()),
            ("only", self.only.clone()),
            ("n", self.n.map(|n| n.to_string())),
            ("page", self.page.map(|page| page.to_string())),
            ("from", self.from.map(|from| from.to_string())),
        ];
        let given = parts.into_iter().filter_map(|(name, value)| Some((name, value?)));
        write!(
            f,
            "?{}",
            form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish()
        )
    }
}

/// The address of the page of a job's `n`th attempt.
pub(crate) fn attempt_link(job: JobId, n: usize) -> String {
    format!("/jobs/{job}/attempt?n={n}")
}

/// What is said of a job in the list, and at the top of each of its pages.
pub(crate) struct Head {
    id: JobId,
    name: String,
    state: State,
    user: String,
    started: String,
    time: String,
    percent: u32,
    /// The end of the address of the tab that is shown.
    tab: &'static str,
}

impl Head {
    const TABS: [(&str, &str); 6] = [
        ("Overview", ""),
        ("Tasks and logs", "/tasks"),
        ("Partitions", "/partitions"),
        ("Counters", "/counters"),
        ("Settings", "/settings"),
        ("Output", "/output"),
    ];

    fn of(job: &RecordedJob, tab: &'static str) -> Head {
        let name = job.header().name.trim();
        Head {
            id: job.id(),
            name: if name.is_empty() { job.id().to_string() } else { brief(name) },
            state: job.state(),
            user: brief(&job.header().user),
            started: words::moment(words::submitted(job.id())),
            time: job.elapsed().map(words::duration).unwrap_or_default(),
            percent: (job.share_done() * 100.0) as u32,
            tab,
        }
    }

    /// The label and address of each tab, and whether it is shown.
    fn tabs(&self) -> [(&str, &str, bool); 6] {
        Head::TABS.map(|(label, path)| (label, path, path == self.tab))
    }

    fn is_running(&self) -> bool {
        self.state == State::Running
    }
}
