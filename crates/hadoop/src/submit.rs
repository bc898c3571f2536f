//! Runs a job the way that Hadoop's client shows it: log lines, progress and a list of counters.

use std::fmt::Write;
use std::time::Duration;

use howdah_cluster::yarn;
use howdah_engine::{
    AttemptId, Catalog, Cause, Counters, Event, Failure, Job, JobId, Observer, Plan, Summary,
    Verdict,
};
use howdah_explain::Grammar;

use crate::log::{self, Logger};

const LOG: Logger = Logger("mapreduce.Job");
/// What stands before a job's id in the line which says that it has started.
pub(crate) const STARTED: &str = "Running job: ";
/// A line of progress is logged at most this often, as by Hadoop.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

/// Runs `job` to its end. A failure after its start has been logged; an earlier one has not.
pub(crate) fn submit(job: Job, catalog: &Catalog) -> Result<Summary, howdah_engine::Error> {
    submit_observed(job, catalog, None)
}

/// Like [`submit`], with one more observer.
pub(crate) fn submit_observed(
    job: Job,
    catalog: &Catalog,
    other: Option<&mut dyn Observer>,
) -> Result<Summary, howdah_engine::Error> {
    let mut log = JobLog::default();
    let mut observers: Vec<&mut dyn Observer> = vec![&mut log];
    observers.extend(other.map(|other| other as &mut dyn Observer));
    let warn = |text: &str| LOG.warn(text);
    let result = howdah_explain::run(job, catalog, Grammar::Hadoop, &mut observers, &warn);
    match &result {
        Ok(finished) => LOG.info(format_args!("CPU time: {}", finished.cpu)),
        Err(howdah_engine::Error::Failed(failure)) => log.fail(failure),
        Err(_) => {}
    }
    result.map(|finished| finished.summary)
}

/// The reader of a job's events that writes Hadoop's log.
#[derive(Default)]
struct JobLog {
    id: Option<JobId>,
    has_reducers: bool,
    /// The percentages of the last progress line, and when it was written.
    shown: ((u32, u32), Duration),
    /// A task's last attempt and how it failed. If the job fails of it, the full report is given.
    held: Option<(AttemptId, String)>,
}

impl JobLog {
    /// Logs the attempt that is held. mrjob shows what follows the first line as the probable cause.
    fn release(&mut self, id: JobId) {
        if let Some((attempt, how)) = self.held.take() {
            LOG.info(format_args!("Task Id : {}, Status : FAILED", attempt.name(id)));
            log::plain(format_args!("Error: {how}"));
        }
    }

    /// Ends the log with the report of the job's failure, where the user looks first.
    fn fail(&mut self, failure: &Failure) {
        let Some(id) = self.id else { return };
        let reason = match &mut self.held {
            Some((attempt, how)) if Some(*attempt) == failure.attempt() => {
                *how = failure.to_string();
                format!("Task failed {}", attempt.task.name(id))
            }
            _ => failure.to_string(),
        };
        self.release(id);
        let state = if *failure.cause() == Cause::Killed { "KILLED" } else { "FAILED" };
        LOG.info(format_args!("Job {id} failed with state {state} due to: {reason}"));
    }

    fn progress(&mut self, at: Duration, percent @ (map, reduce): (u32, u32)) {
        LOG.info(format_args!(" map {map}% reduce {reduce}%"));
        self.shown = (percent, at);
    }
}

impl Observer for JobLog {
    fn begin(&mut self, plan: &Plan) {
        let id = *self.id.insert(plan.brief.id);
        self.has_reducers = plan.brief.job.reducers > 0;
        let submitter = Logger("mapreduce.JobSubmitter");
        submitter.info(format_args!("number of splits:{}", plan.maps.len()));
        // On YARN the resource manager gives it a name, which comes as a notice.
        if !yarn::is_chosen(&plan.brief.job.settings) {
            let application = format!("application_{}", id.digits());
            Logger("impl.YarnClientImpl").info(yarn::submitted(&application));
        }
        if let Some(link) = howdah_history::link(id) {
            LOG.info(format_args!("The url to track the job: {link}"));
        }
        LOG.info(format_args!("{STARTED}{id}"));
        self.progress(Duration::ZERO, (0, 0));
    }

    fn observe(&mut self, at: Duration, event: &Event) {
        let Some(id) = self.id else { return };
        match event {
            Event::Progress { map, reduce } => {
                let percent = ((map * 100.0) as u32, (reduce * 100.0) as u32);
                if percent != self.shown.0 && at >= self.shown.1 + PROGRESS_INTERVAL {
                    self.progress(at, percent);
                }
            }
            Event::AttemptEnded {
                attempt,
                verdict: verdict @ (Verdict::Retried | Verdict::Failed),
                outcome,
            } => {
                let Some(failure) = &outcome.failure else { return };
                self.release(id);
                self.held = Some((*attempt, failure.in_brief()));
                if *verdict == Verdict::Retried {
                    self.release(id);
                }
            }
            Event::AttemptEnded { attempt, verdict: Verdict::Killed, outcome } => {
                if let Some(loss) = outcome.failure.as_ref().filter(|failure| failure.is_loss()) {
                    LOG.info(format_args!("Task Id : {}, Status : KILLED", attempt.name(id)));
                    log::plain(format_args!("{}", loss.in_brief()));
                }
            }
            Event::Notice { text, is_warning: true } => LOG.warn(text),
            Event::Notice { text, .. } => LOG.info(text),
            Event::JobEnded { counters, failure: None } => {
                self.release(id);
                let done = (100, if self.has_reducers { 100 } else { 0 });
                if self.shown.0 != done {
                    self.progress(at, done);
                }
                LOG.info(format_args!("Job {id} completed successfully"));
                LOG.info(list(counters));
            }
            Event::JobEnded { counters, .. } => LOG.info(list(counters)),
            _ => {}
        }
    }
}

/// The counters as Hadoop lists them.
pub(crate) fn list(counters: &Counters) -> String {
    let mut text = format!("Counters: {}", counters.count());
    let mut group = None;
    for (counter, amount) in counters.iter() {
        if group.replace(counter.group) != Some(counter.group) {
            let _ = write!(text, "\n\t{}", counter.group);
        }
        let _ = write!(text, "\n\t\t{}={amount}", counter.name);
    }
    text
}
