//! YARN as a scheduler.
//!
//! YARN speaks only through its Java client, so a JVM on the client's machine acts as the job's
//! application master (an *unmanaged* one, which costs no container). It is `YarnMaster.java`, and
//! it decides nothing. The first row of each message names it:
//!
//! | To the JVM | Further rows |
//! | --- | --- |
//! | `job ID NAME QUEUE PRIORITY MB CORES STAGING` | `setting NAME VALUE` |
//! | `agent COMMAND` | a file of its folder: `NAME URL VISIBILITY SIZE MILLIS` |
//! | `locate` | `URL OFFSET` |
//! | `demand CONTAINERS` | the preferred hosts of one container |
//! | `end CONTAINER`, `progress SHARE`, `finish STATUS DIAGNOSTICS` | |
//!
//! From the JVM come `submitted APPLICATION`, `waiting WHY`, `ended CONTAINER WHY`, `failed WHY`,
//! `killed WHY`, `done`, and `hosts` with a further row for each that `locate` had.

mod files;
mod manager;

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use howdah_engine::{Cause, Failure, MapSplit, Plan, Result};
use howdah_java::{Helper, Message, Runtime};
use howdah_settings::Settings;

pub use self::manager::{is_chosen, reach_resource_manager};
use crate::folder::SHARE_STAGING;
use crate::scheduler::{Demand, Kind, Notice, Notify, Request, Scheduler};

pub(crate) const YARN: Kind =
    Kind { name: "yarn", shares_folders: false, master: reach_resource_manager, submit };

macro_rules! sources {
    ($($class:ident)*) => {
        [$((
            stringify!($class),
            include_str!(concat!("../../java/howdah/", stringify!($class), ".java")),
        )),*]
    };
}

const SOURCES: &[(&str, &str)] =
    &sources!(YarnMaster YarnApplication YarnBlocks YarnContainers YarnLauncher);

/// A smaller split is read from any node sooner than the name node is asked for the best.
const LEAST_LOCATED_BYTES: u64 = 1 << 20;

/// A row of anything that can be shown.
macro_rules! row {
    ($($field:expr),*) => { vec![$($field.to_string()),*] };
}
use row;

struct Yarn {
    orders: Sender<Message>,
    /// The answers to `locate`.
    hosts: Receiver<Message>,
    /// Ends when the JVM has.
    listener: JoinHandle<()>,
}

fn submit(request: Request, notify: Notify) -> Result<Box<dyn Scheduler>> {
    let runtime = Runtime::new(&request.settings).map_err(Failure::permanent)?;
    let (orders, queued) = mpsc::channel();
    let _ = orders.send(describe(&request)?);
    let jvm = Helper::start(&runtime, SOURCES, queued).map_err(Failure::permanent)?;
    let (located, hosts) = mpsc::channel();
    let listener = thread::spawn(move || listen(jvm, &located, &notify));
    let yarn = Box::new(Yarn { orders, hosts, listener });
    // The JVM is starting meanwhile.
    match files::upload(&request) {
        Ok(agent) => yarn.send(agent),
        Err(failure) => {
            yarn.finish(Some(&failure));
            return Err(failure);
        }
    }
    Ok(yarn)
}

fn describe(request: &Request) -> Result<Message> {
    let Request { id, name, memory_mb, cores, settings, .. } = request;
    let queue = request.queue.as_deref().unwrap_or("default");
    let priority = request.priority.as_deref().map_or(Ok(0), |given| priority(given, settings))?;
    let staging = files::url(&request.storage, &request.staging);
    let job = row!["job", id, name, queue, priority, memory_mb, cores, staging];
    let settings = settings.iter().map(|(name, value)| row!["setting", name, value]);
    Ok([job].into_iter().chain(settings).collect())
}

/// The number that Hadoop's own client gives YARN for a priority.
fn priority(given: &str, settings: &Settings) -> Result<i32> {
    const WORDS: [&str; 6] = ["DEFAULT", "VERY_LOW", "LOW", "NORMAL", "HIGH", "VERY_HIGH"];
    let by_word = (0..).zip(WORDS).find(|(_, word)| word.eq_ignore_ascii_case(given));
    by_word.map(|(number, _)| number).or(given.parse().ok()).ok_or_else(|| {
        let expected = format!("expected a whole number or one of {}", WORDS.join(", "));
        settings.invalid("mapreduce.job.priority", expected).into()
    })
}

/// Passes on what the JVM says until it exits. A job that is not over by then cannot go on.
fn listen(mut jvm: Helper, located: &Sender<Message>, notify: &Notify) {
    let failed = |why: &str| Notice::Stopped(Failure::permanent(format!("YARN: {why}")));
    let mut is_over = false;
    while let Some(mut rows) = jvm.receive() {
        let rest = rows.split_off(1);
        match rows[0].iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["submitted", id] => notify(Notice::Info(submitted(id))),
            ["waiting", why] => notify(Notice::Warning(why.to_owned())),
            ["ended", agent, why] => {
                notify(Notice::Ended { agent: agent.into(), why: reword(why) })
            }
            ["killed", why] => notify(Notice::Stopped(Failure::from(Cause::Killed).with_note(why))),
            ["failed", why] => notify(failed(why)),
            ["done"] => {}
            _ => drop(located.send(rest)),
        }
        is_over |= ["done", "failed", "killed"].contains(&&*rows[0][0]);
    }
    let how = jvm.wait().unwrap_or_else(|error| error.to_string());
    if !is_over {
        notify(failed(&format!("the JVM of the application master ended with {how}")));
    }
}

/// A node manager that misses a staged file reports only Java's exception.
fn reword(why_ended: &str) -> String {
    match why_ended.lines().find_map(|line| line.strip_prefix("java.io.FileNotFoundException: ")) {
        Some(missing) => format!("a node cannot see the job's files ({missing}); {SHARE_STAGING}"),
        None => why_ended.to_owned(),
    }
}

/// The notice that gives a job's name at the resource manager, in the words of Hadoop's client.
pub fn submitted(application: &str) -> String {
    format!("Submitted application {application}")
}

impl Yarn {
    fn send(&self, message: Message) {
        // If the JVM is gone, the listener has said why.
        let _ = self.orders.send(message);
    }
}

impl Scheduler for Yarn {
    fn locate(&mut self, plan: &Plan) -> Vec<Vec<String>> {
        let bytes: Vec<_> = plan.maps.iter().map(|map| telling_byte(&map.split)).collect();
        if bytes.iter().all(Option::is_none) {
            return Vec::new();
        }
        let rows = bytes.iter().flatten().map(|(url, offset)| row![url, offset]);
        self.send([row!["locate"]].into_iter().chain(rows).collect());
        let mut hosts = self.hosts.recv().unwrap_or_default().into_iter();
        bytes.into_iter().map(|byte| byte.and_then(|_| hosts.next()).unwrap_or_default()).collect()
    }

    fn demand(&mut self, demand: &Demand) {
        self.send([&[row!["demand", demand.agents]], &demand.hosts[..]].concat());
    }

    fn end(&mut self, agent: &str) {
        self.send(vec![row!["end", agent]]);
    }

    fn progress(&mut self, share: f32) {
        self.send(vec![row!["progress", share]]);
    }

    fn finish(self: Box<Self>, failure: Option<&Failure>) {
        let status = match failure.map(Failure::cause) {
            None => "SUCCEEDED",
            Some(Cause::Killed) => "KILLED",
            Some(_) => "FAILED",
        };
        let diagnostics = failure.map(Failure::to_string).unwrap_or_default();
        self.send(vec![row!["finish", status, diagnostics]]);
        let _ = self.listener.join();
    }
}

/// The file and offset whose block stands for a split: the middle of its longest range on HDFS.
fn telling_byte(split: &MapSplit) -> Option<(String, u64)> {
    let (url, start, len) = match split {
        MapSplit::Files(split) => {
            let range = split.ranges.iter().max_by_key(|range| range.len)?;
            (range.location.to_string(), range.start, range.len)
        }
        // Java describes a split of a file as URL:START+LENGTH.
        MapSplit::Custom(split) => {
            let (url, range) = split.description.rsplit_once(':')?;
            let (start, len) = range.split_once('+')?;
            (url.to_owned(), start.parse().ok()?, len.parse().ok()?)
        }
    };
    let is_on_hdfs = url.strip_prefix("hdfs://").is_some_and(|rest| !rest.starts_with('/'));
    (is_on_hdfs && len >= LEAST_LOCATED_BYTES).then(|| (url, start.saturating_add(len / 2)))
}
