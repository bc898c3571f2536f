//! MapReduce jobs in Rust.
//!
//! ```no_run
//! use howdah_api::{Job, Jobs, Pipeline, Result, Source, Sum, Words};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct WordCount;
//!
//! impl Job for WordCount {
//!     const NAME: &str = "word count";
//!
//!     fn pipeline(&self) -> Result<Pipeline> {
//!         Ok(Words.map(|word, out| out.emit(word, Sum(1))).fold())
//!     }
//! }
//!
//! fn main() -> Result<()> {
//!     let runner = Jobs::new().with::<WordCount>().start();
//!     runner.job(&WordCount).input("books").output("counts").run()?;
//!     Ok(())
//! }
//! ```
//!
//! A [`Job`] is a name and some parameters, from which any machine can build its [`Pipeline`]. That
//! starts at a [`Source`], whose mapper emits [`Field`]s into an [`Out`], and goes through
//! [`Mapped`], which says how they are combined, partitioned and reduced. A [`Runner`] gives the
//! job its paths and runs it; a [`Trial`] runs it in a test.
//!
//! Mappers and reducers are compiled into the loop that reads their input. Only whole tasks are
//! dispatched dynamically, and records are borrowed from the buffers that they were read into.

#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;

mod error;
mod field;
mod format;
mod job;
mod map;
mod out;
mod pipeline;
mod reduce;
mod run;
mod runner;
mod source;
mod task;
mod trial;

pub use error::{Error, Result};
pub use field::{Bytes, Datum, Field, Max, Min, Sum};
pub use format::Format;
pub use howdah_engine::{Counter, Counters};
pub use howdah_formats::{DataType, Schema, java_double, tuple_writable};
pub use howdah_settings::Settings;
pub use howdah_storage::{Location, Storage, console, split_paths};
pub use job::{Job, Jobs};
pub use map::Mapper;
pub use out::Out;
pub use pipeline::{Mapped, Pipeline};
pub use reduce::{Reducer, Values};
pub use run::Run;
pub use runner::Runner;
pub use source::{
    Blocks, Lines, Matches, Pairs, Record, Rows, Source, Tasks, Untyped, Utf8, Words,
};
pub use task::Task;
pub use trial::{Trial, TrialOutput};
