//! Paths, globs, file systems and the committing of job output.
//!
//! A [`Location`] is an absolute place on some [`Volume`]. [`Storage`] turns what a user typed into
//! locations, and hands each operation to the [`FileSystem`] that serves the volume. Everything
//! else here, from globs to [`StagedOutput`], is written once against that trait.

mod commit;
pub mod console;
mod copy;
mod disk;
mod error;
mod file_system;
mod glob;
pub mod har;
mod hdfs;
mod location;
mod network;
pub mod os;
mod parallel;
mod resolve;
mod s3;
mod storage;
mod user;

pub use commit::{Existing, SKIPPED_FOLDER, StagedOutput};
pub use copy::{Aside, PendingFile, unique_name};
pub use error::{Error, Result, describe};
pub use file_system::{Access, Change, FileSystem, Sink, Source, Space, Status};
pub use glob::{Pattern, split_paths};
pub use location::{Location, Volume};
pub use parallel::{at_once, calls_at_once, copies_at_once};
pub use resolve::Bare;
pub use storage::Storage;
pub use user::home;
