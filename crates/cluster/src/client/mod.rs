//! The client's side of a job on a cluster: from the request to the scheduler to its last word.

mod door;
mod pool;
mod relay;
mod share;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{env, thread};

use howdah_engine::{
    Brief, Catalog, Error, Event, Executor, Failure, Job, JobId, Observer, Plan, Result, Signal,
    Summary,
};
use howdah_storage::Storage;
use parking_lot::Mutex;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use self::door::Door;
use self::pool::{Agents, Pool};
use self::relay::Relay;
use self::share::Share;
pub(crate) use self::share::eighths_for_howdah;
use crate::SharedFolder;
use crate::protocol::{Ticket, Welcome};
use crate::scheduler::{Kind, Notice, Request, Scheduler};
use crate::surroundings::Surroundings;
use crate::visibility::landmarks;

const PATIENCE: &str = "howdah.cluster.timeout";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);

/// The job's scheduler, until the job is over.
#[derive(Clone)]
struct SharedScheduler(Arc<Mutex<Option<Box<dyn Scheduler>>>>);

impl SharedScheduler {
    fn with<T>(&self, call: impl FnOnce(&mut dyn Scheduler) -> T) -> Option<T> {
        self.0.lock().as_mut().map(|scheduler| call(&mut **scheduler))
    }
}

/// Runs and records a job on a cluster of this kind.
pub(crate) fn run(
    kind: &Kind,
    mut job: Job,
    catalog: &Catalog,
    observers: &mut [&mut dyn Observer],
) -> Result<Summary, Error> {
    let (says, lines) = mpsc::channel();
    // The scheduler gets ready while the input is listed.
    let session = Session::begin(kind, &mut job, says).map_err(Error::Setup)?;
    let (scheduler, has_reducers) = (session.scheduler.clone(), job.reducers > 0);
    let result = howdah_history::recorded(observers, |observers| {
        let observers = observers.iter_mut().map(|one| &mut **one as &mut dyn Observer).collect();
        let mut relay = Relay { observers, scheduler, lines, has_reducers, began: None };
        let launcher = |plan: &Plan, signals| session.launch(plan, signals);
        howdah_engine::run_on(&launcher, job, catalog, &mut [&mut relay])
    });
    let failure = result.as_ref().err().map(|error| match error {
        Error::Setup(failure) | Error::Failed(failure) => failure.clone(),
        other => Failure::permanent(other),
    });
    let scheduler = session.scheduler.0.lock().take();
    scheduler.into_iter().for_each(|scheduler| scheduler.finish(failure.as_ref()));
    result
}

struct Session {
    scheduler: SharedScheduler,
    /// Those for the pool, until there is one.
    notices: Mutex<Option<Receiver<Notice>>>,
    door: Door,
    share: Share,
    patience: Duration,
    storage: Storage,
    staging: SharedFolder,
}

impl Session {
    /// Submits the job. `says` gets the scheduler's lines for the user.
    fn begin(kind: &Kind, job: &mut Job, says: Sender<Event>) -> Result<Session> {
        let id = *job.id.get_or_insert_with(JobId::now);
        let (settings, share) = (&job.settings, Share::of(job)?);
        let patience = settings.parse::<NonZeroU32>(PATIENCE)?;
        let patience =
            patience.map_or(DEFAULT_PATIENCE, |ms| Duration::from_millis(ms.get().into()));
        let master = (kind.master)(settings).map_err(|failure| {
            failure.with_note("to run the job on this machine, set mapreduce.framework.name=local")
        })?;
        let door = Door::new(settings, &master)?;
        let output = job.output.as_ref().map(|output| &output.folder);
        let staging = SharedFolder::for_kind(kind, settings, output)?;
        // Each agent takes a descriptor, and the usual limit is a thousand.
        let most = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });

        let surroundings = Some(Surroundings::here(settings));
        let ticket =
            Ticket { client: door.address, secret: door.secret.clone(), patience, surroundings };
        let files = match job.resources.jvms {
            true => howdah_java::Runtime::new(settings).map_err(Failure::permanent)?.files(),
            false => Vec::new(),
        };
        let storage = Storage::new(settings);
        let request = Request {
            id,
            name: public_name(job),
            queue: settings.parse("mapreduce.job.queuename")?.filter(|name| name != "default"),
            priority: settings.parse("mapreduce.job.priority")?,
            memory_mb: share.memory_mb,
            is_memory_set: share.is_memory_set,
            cores: share.cores,
            settings: settings.clone(),
            storage: storage.clone(),
            staging: staging.root().clone(),
            program: env::current_exe().map_err(Failure::permanent)?,
            files,
            ticket: serde_json::to_vec(&ticket).map_err(Failure::permanent)?,
        };
        let (for_pool, notices) = mpsc::channel();
        // Nobody listens to either once the job is over.
        let notify = move |notice| match notice {
            Notice::Info(text) => drop(says.send(Event::Notice { text, is_warning: false })),
            Notice::Warning(text) => drop(says.send(Event::Notice { text, is_warning: true })),
            other => drop(for_pool.send(other)),
        };
        let scheduler = (kind.submit)(request, Arc::new(notify))?;
        let scheduler = SharedScheduler(Arc::new(Mutex::new(Some(scheduler))));
        let notices = Mutex::new(Some(notices));
        Ok(Session { scheduler, notices, door, share, patience, storage, staging })
    }

    /// Opens the door to agents, now that there is a plan to give them.
    fn launch(&self, plan: &Plan, signals: Sender<Signal>) -> Result<Box<dyn Executor>> {
        let (job, staging) = (&plan.brief.job, self.staging.root());
        let welcome = Welcome {
            brief: self.brief_for_agents(&plan.brief)?,
            shuffle: staging.join("shuffle"),
            landmarks: landmarks(plan, staging, &self.storage)?,
        };
        let phases =
            [(plan.maps.len(), &job.policy.map), (job.reducers as usize, &job.policy.reduce)];
        let at_once =
            phases.map(|(tasks, policy)| tasks.min(policy.running_limit.unwrap_or(tasks)));
        let pool = Arc::new(Pool {
            welcome,
            patience: self.patience,
            share_slots: self.share.slots,
            most_tasks: at_once[0].max(at_once[1]),
            scheduler: self.scheduler.clone(),
            signals,
            state: Default::default(),
            changed: Default::default(),
        });
        let hosts = self.scheduler.with(|scheduler| scheduler.locate(plan));
        hosts.filter(|hosts| !hosts.is_empty()).into_iter().for_each(|hosts| {
            pool.signal(Signal::Located(hosts));
        });

        let (hearer, notices) = (Arc::clone(&pool), self.notices.lock().take());
        thread::spawn(move || {
            for notice in notices.into_iter().flatten() {
                match notice {
                    Notice::Ended { agent, why } => hearer.hear_of_end(&agent, why),
                    Notice::Stopped(failure) => hearer.signal(Signal::Stop(failure)),
                    Notice::Info(_) | Notice::Warning(_) => {}
                }
            }
        });
        let host = Arc::clone(&pool);
        self.door.open(move |arrival| host.attend(arrival));
        Ok(Box::new(Agents(pool)))
    }

    /// The job with an agent's resources, and with copies of the files that only this machine has.
    fn brief_for_agents(&self, brief: &Brief) -> Result<Brief> {
        let mut brief = brief.clone();
        brief.job.resources = self.share.resources(&brief.job);
        for (number, file) in brief.job.files.iter_mut().enumerate() {
            if self.storage.local_path(&file.source).is_some() {
                // The name tells whether it is an archive.
                let folder = self.staging.root().join(&format!("files/{number}"));
                let copy = folder.join(file.source.name());
                let copied = self
                    .storage
                    .mkdirs(&folder)
                    .and_then(|()| self.storage.copy(&file.source, &copy));
                copied.map_err(|why| {
                    Failure::permanent(format!("cannot ship {}: {why}", file.source))
                })?;
                file.source = copy;
            }
        }
        Ok(brief)
    }
}

/// The name that all of the cluster's users see. A job that was given none may be called by its
/// command, whose options and variables can hold secrets.
fn public_name(job: &Job) -> String {
    if job.settings.get("mapreduce.job.name").is_some() {
        return job.name.clone();
    }
    let is_plain = |word: &&str| {
        !word.starts_with('-') && word.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c))
    };
    let words: Vec<_> = job.name.split_whitespace().take_while(is_plain).collect();
    if words.is_empty() { "howdah".to_owned() } else { words.join(" ") }
}

#[cfg(test)]
mod tests {
    use howdah_engine::Program;

    use super::*;

    #[test]
    fn a_command_is_cut_short_of_its_secrets() {
        let name = |name| public_name(&Job::new(name, Program::identity(), Program::identity()));
        assert_eq!(name("python3 ./map.py --token abc"), "python3 ./map.py");
        assert_eq!(name("TOKEN=abc ./map"), "howdah");
    }
}
