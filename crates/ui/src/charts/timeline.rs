//! Attempts as bars over time, in one lane for each slot.
//!
//! Attempts too short to see are drawn as one bar with their neighbours, so the picture has a few
//! thousand shapes however many tasks there are. What went wrong always has a bar of its own.

use std::time::Duration;

use askama::Template;
use howdah_engine::Phase;
use howdah_history::{Attempt, RecordedJob, State};

use super::lanes;
use crate::pages::attempt_link;
use crate::words::{self, count, percent};

/// In pixels. Lanes get thinner, down to the least, to keep the picture this high.
const HEIGHT: usize = 420;
const LANE_HEIGHTS: (usize, usize) = (2, 34);
const LINE_OF_TEXT: usize = 18;
/// As percentages of the width: the least that can be seen, and the least that holds a label.
const VISIBLE: f64 = 0.3;
const LABELLED: f64 = 6.0;
/// With many lanes, bars are joined until there are about this many.
const MOST_BARS: f64 = 3000.0;

#[derive(Template)]
#[template(path = "timeline.html")]
pub(crate) struct Timeline {
    height: usize,
    bar_height: usize,
    /// Each with the middle of its lane.
    labels: Vec<(usize, String)>,
    ticks: Vec<(f64, String)>,
    bars: Vec<Bar>,
    /// The style class and label of each kind of bar that it has.
    legend: Vec<(String, String)>,
    pub summary: String,
}

struct Bar {
    x: f64,
    y: usize,
    width: f64,
    class: String,
    label: Option<String>,
    title: String,
    link: String,
}

/// Attempts that share a bar.
struct Run<'a> {
    n: usize,
    first: &'a Attempt,
    state: State,
    attempts: u64,
    end: Duration,
}

impl Run<'_> {
    fn is_plain(&self) -> bool {
        self.state == State::Succeeded && !self.first.is_speculative
    }

    /// Takes in `next` if both are plain, and each is shorter than `least`, as is the gap.
    fn absorb(&mut self, next: &Run, least: Duration) -> bool {
        let fits = self.is_plain()
            && next.is_plain()
            && self.first.id.task.phase == next.first.id.task.phase
            && self.end.saturating_sub(self.first.started) < least
            && next.end.saturating_sub(self.end) < least;
        if fits {
            (self.attempts, self.end) = (self.attempts + 1, self.end.max(next.end));
        }
        fits
    }

    fn title(&self) -> String {
        let Attempt { id, started, is_speculative, outcome, .. } = self.first;
        let time = words::duration(self.end.saturating_sub(*started));
        if self.attempts > 1 {
            return format!("{} and {} more, {time}", id.task, words::number(self.attempts - 1));
        }
        let kind = if *is_speculative { "speculative attempt" } else { "attempt" };
        let why =
            outcome.failure.as_ref().map(|why| format!(": {}", words::brief(&why.in_brief())));
        format!(
            "{}, {kind} {}, {time}, {}{}",
            id.task,
            id.number,
            self.state,
            why.unwrap_or_default()
        )
    }
}

impl Timeline {
    /// `None` if no attempt has started.
    pub fn of(job: &RecordedJob, attempts: &[Attempt]) -> Option<Timeline> {
        let last = attempts.iter().map(|a| a.ended.map_or(a.started, |(at, _)| at)).max()?;
        let span = job.elapsed().unwrap_or_default().max(last);
        let across = |time: Duration| percent(time.as_secs_f64(), span.as_secs_f64());
        let lanes = lanes::of(attempts);
        let lane_height = (HEIGHT / lanes.len()).clamp(LANE_HEIGHTS.0, LANE_HEIGHTS.1);
        let bar_height = lane_height - lane_height / 6;
        let least =
            span.mul_f64((lanes.len() as f64 / MOST_BARS).clamp(2.0 * VISIBLE / 100.0, 1.0));

        let mut runs = Vec::new();
        for (lane, places) in lanes.values().enumerate() {
            runs.extend(
                join(job, attempts, places, span, least).into_iter().map(|run| (lane, run)),
            );
        }
        // What stands out is drawn last, so that nothing covers it.
        runs.sort_by_key(|(_, run)| !run.is_plain());
        let bar = |(lane, run): &(usize, Run)| {
            let (task, x) = (run.first.id.task, across(run.first.started));
            let width = across(run.end.saturating_sub(run.first.started)).max(VISIBLE);
            let has_room = width >= LABELLED && lane_height >= LINE_OF_TEXT && run.attempts == 1;
            let mark = if run.state == State::Failed { "✕ " } else { "" };
            let speculative = if run.first.is_speculative { " speculative" } else { "" };
            Bar {
                x,
                y: lane * lane_height,
                width,
                class: format!("{} {}{speculative}", task.phase, run.state),
                label: has_room.then(|| format!("{mark}{task}")),
                title: run.title(),
                link: attempt_link(job.id(), run.n),
            }
        };
        let label = |(lane, &(host, slot)): (usize, &(&str, u32))| {
            // The domain is the same for all.
            let is_name = host.starts_with(|c: char| !c.is_ascii_digit());
            let host = host.split_once('.').filter(|_| is_name).map_or(host, |(name, _)| name);
            (lane * lane_height + bar_height / 2, words::slot(host, slot))
        };
        let labelled = lanes.keys().enumerate().step_by(LINE_OF_TEXT.div_ceil(lane_height));
        Some(Timeline {
            height: lanes.len() * lane_height,
            bar_height,
            labels: labelled.map(label).collect(),
            ticks: ticks(span).map(|time| (across(time), words::duration(time))).collect(),
            bars: runs.iter().map(bar).collect(),
            legend: legend(&runs),
            summary: format!(
                "{} in {}",
                count(attempts.len() as u64, "attempt"),
                count(lanes.len() as u64, "slot")
            ),
        })
    }
}

/// The bars of one lane. An attempt that has not ended lasts until `now`.
fn join<'a>(
    job: &RecordedJob,
    attempts: &'a [Attempt],
    places: &[usize],
    now: Duration,
    least: Duration,
) -> Vec<Run<'a>> {
    let mut runs = Vec::<Run>::new();
    for &n in places {
        let first = &attempts[n];
        let end = first.ended.map_or(now, |(at, _)| at);
        let run = Run { n, first, state: job.state_of(first), attempts: 1, end };
        if !runs.last_mut().is_some_and(|last| last.absorb(&run, least)) {
            runs.push(run);
        }
    }
    runs
}

fn legend(runs: &[(usize, Run)]) -> Vec<(String, String)> {
    let any = |test: &dyn Fn(&Run) -> bool| runs.iter().any(|(_, run)| test(run));
    let phases = [Phase::Map, Phase::Merge, Phase::Reduce].into_iter();
    let phases = phases.filter(|&phase| any(&|run| run.first.id.task.phase == phase));
    let states = [State::Running, State::Failed, State::Killed, State::Died].into_iter();
    let states = states.filter(|&state| any(&|run| run.state == state));
    let speculative = any(&|run| run.first.is_speculative).then(|| "speculative".to_owned());
    let marks = states.map(|state| state.to_string()).chain(speculative);
    let phases = phases.map(|phase| (phase.to_string(), phase.to_string()));
    phases.chain(marks.map(|mark| (format!("map {mark}"), mark))).collect()
}

/// At most nine round times from 0 to `span`.
fn ticks(span: Duration) -> impl Iterator<Item = Duration> {
    let millis = [1, 2, 5, 10, 20, 50, 100, 200, 500].map(Duration::from_millis);
    let seconds = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800].map(Duration::from_secs);
    let step = millis.into_iter().chain(seconds).find(|&step| step * 8 >= span);
    let step = step.unwrap_or(Duration::from_secs(span.as_secs().div_ceil(8 * 3600) * 3600));
    (0..=8).map(move |n| step * n).take_while(move |&time| time <= span)
}
