//! Job and task descriptions, the coordinator and the local executor.
//!
//! A [`Job`] is a plain value. [`run`] plans it into tasks and obeys the [`Coordinator`], which
//! says what to launch, kill and commit. An [`Executor`] takes each [`Task`] to a [`Worker`], on
//! this machine or another, where a [`Mapper`] or [`Reducer`] from the [`Catalog`] does the work.
//! [`Observer`]s hear of it all as [`Event`]s.

mod configure;
mod coordinator;
mod counters;
mod event;
mod exchange;
mod executor;
mod failure;
mod id;
mod identity;
mod interrupt;
mod job;
mod local;
mod narrow;
mod partition_file;
mod plan;
mod program;
mod run;
mod sample;
mod task;
mod worker;

pub use coordinator::{Command, Coordinator, Signal};
pub use counters::{Counter, Counters};
pub use event::{Event, Observer, Summary, Verdict};
pub use exchange::{Exchange, MapOutputs, ShuffleFiles};
pub use executor::{Demand, Executor, Launcher, Machine, MachineId, Venue};
pub use failure::{Cause, Exit, Failure, Result};
pub use howdah_shuffle::Entry;
pub use id::{AttemptId, JobId, Phase, TaskId};
pub use job::{
    Files, Input, Job, Output, PhasePolicy, Policy, Resources, Routing, ShippedFile, Skip,
};
pub use local::LocalExecutor;
pub use narrow::{Culprit, narrow};
pub use plan::{Brief, Plan, plan_maps};
pub use program::{Catalog, Mapper, Program, Reducer, Role, Setup};
pub use run::{Error, run, run_on};
pub use task::{CustomSplit, MapInput, MapSplit, Outcome, Published, Task, Work};
pub use worker::{
    Child, Chunk, Context, Control, Emitter, Killer, Log, Records, Resident, Selection, Shown,
    Sorted, Watcher, Worker,
};
