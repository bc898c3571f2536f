//! A job's counters and settings.

use askama::Template;
use howdah_engine::{Counters, Role};
use howdah_history::RecordedJob;

use super::{Head, Page, Wanted, render};
use crate::paging::{self, Pager};
use crate::programs;
use crate::words::{brief, readable, signed};

/// Names and values under a heading.
pub(super) struct Group {
    pub name: String,
    pub rows: Vec<(String, String)>,
}

#[derive(Template)]
#[template(path = "counters.html")]
struct CountersPage {
    head: Head,
    groups: Vec<Group>,
    pager: Option<Pager>,
}

#[derive(Template)]
#[template(path = "settings.html")]
struct SettingsPage {
    head: Head,
    facts: Vec<(&'static str, String)>,
    settings: Vec<(String, String)>,
    pager: Option<Pager>,
}

pub(super) fn counter_groups(counters: &Counters) -> Vec<Group> {
    let all: Vec<_> = counters.iter().collect();
    let groups = all.chunk_by(|(one, _), (other, _)| one.group == other.group);
    let group = |group: &[(howdah_engine::Counter, i64)]| Group {
        name: brief(group[0].0.group),
        rows: group
            .iter()
            .map(|(counter, amount)| (brief(counter.name), signed(*amount)))
            .collect(),
    };
    groups.map(group).collect()
}

pub(crate) fn show_counters(job: &RecordedJob, wanted: &Wanted) -> Page {
    let (all, mut shown) = (job.counters()?, Counters::default());
    let (rows, pager) = paging::page(all.iter().collect::<Vec<_>>().into_iter(), wanted);
    rows.into_iter().for_each(|(counter, amount)| shown.add(counter, amount));
    render(&CountersPage {
        head: Head::of(job, "/counters"),
        groups: counter_groups(&shown),
        pager,
    })
}

pub(crate) fn show_settings(job: &RecordedJob, wanted: &Wanted) -> Page {
    let (header, plan) = (job.header(), job.plan().ok());
    let program = |role| programs::name(&plan.as_ref()?.brief.job, role);
    let facts = [
        ("Started in", Some(header.started_in.clone())),
        ("Input", Some(header.inputs.join("\n")).filter(|inputs| !inputs.is_empty())),
        ("Mapper", program(Role::Mapper)),
        ("Combiner", program(Role::Combiner)),
        ("Reducer", program(Role::Reducer).filter(|_| header.reducers > 0)),
        ("Output", header.output.clone()),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| Some((name, readable(value?))));
    let (shown, pager) = paging::page(header.settings.iter(), wanted);
    let settings = shown.into_iter().map(|(name, value)| (readable(name), readable(value)));
    render(&SettingsPage {
        head: Head::of(job, "/settings"),
        facts: facts.collect(),
        settings: settings.collect(),
        pager,
    })
}
