//! The seam between the engine and the code that it runs.
//!
//! A job names its programs, and a [`Catalog`] turns those names into code on whichever machine a
//! task lands. The traits cover a whole task, not one record, so that each kind of program can
//! have its own inner loop: a pipe, a JVM, or a Rust closure compiled into it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::identity::Identity;
use crate::{Context, Emitter, Failure, Job, Records, Result, Sorted};

const IDENTITY: &str = "identity";

/// Does the work of map tasks, several at once.
pub trait Mapper: Send + Sync {
    /// Runs one attempt.
    fn map(&self, task: &Context, input: &mut Records, output: &mut Emitter) -> Result<()>;
}

/// Does the work of reduce tasks, or of combiners, several at once.
pub trait Reducer: Send + Sync {
    /// Runs one attempt.
    fn reduce(&self, task: &Context, input: &mut Sorted, output: &mut Emitter) -> Result<()>;
}

/// Names a mapper or a reducer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// Its name in the [`Catalog`].
    pub kind: String,
    /// What a program of that kind needs to know, such as a command line.
    pub parameters: serde_json::Value,
}

impl Program {
    /// A program of this kind. Panics unless JSON can hold the parameters.
    pub fn new(kind: &str, parameters: impl Serialize) -> Program {
        let parameters = serde_json::to_value(parameters).expect("parameters that JSON can hold");
        Program { kind: kind.to_owned(), parameters }
    }

    /// Passes every record on unchanged, as a mapper or as a reducer.
    pub fn identity() -> Program {
        Program::new(IDENTITY, ())
    }

    /// The parameters that it was made with.
    pub fn parameters<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.parameters)
            .map_err(|error| Failure::permanent(format!("parameters of {}: {error}", self.kind)))
    }
}

/// The place of a program in its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// [`Job::mapper`].
    Mapper,
    /// [`Job::combiner`].
    Combiner,
    /// [`Job::reducer`].
    Reducer,
}

/// What a program is made from, once for each job on each machine. A failure at this point stops
/// the job before any task starts.
pub struct Setup<'a> {
    /// The job.
    pub job: &'a Job,
    /// The program to make.
    pub program: &'a Program,
    /// Its place in the job.
    pub role: Role,
    /// A folder with all that a task will find in its own, if it finds anything.
    pub files: Option<&'a std::path::Path>,
}

type Factory<T> = Arc<dyn Fn(&Setup) -> Result<Box<T>> + Send + Sync>;

/// The kinds of program that this binary can run.
#[derive(Clone)]
pub struct Catalog {
    mappers: BTreeMap<String, Factory<dyn Mapper>>,
    reducers: BTreeMap<String, Factory<dyn Reducer>>,
}

impl Default for Catalog {
    /// Knows [`Program::identity`] alone.
    fn default() -> Catalog {
        let mut catalog = Catalog { mappers: BTreeMap::new(), reducers: BTreeMap::new() };
        catalog.add_mapper(IDENTITY, |_| Ok(Box::new(Identity)));
        catalog.add_reducer(IDENTITY, |_| Ok(Box::new(Identity)));
        catalog
    }
}

impl Catalog {
    /// Teaches it all that `other` knows.
    pub fn with(mut self, other: &Catalog) -> Catalog {
        self.mappers.extend(other.mappers.clone());
        self.reducers.extend(other.reducers.clone());
        self
    }

    /// Teaches it a kind of mapper.
    pub fn add_mapper(
        &mut self,
        kind: &str,
        make: impl Fn(&Setup) -> Result<Box<dyn Mapper>> + Send + Sync + 'static,
    ) {
        self.mappers.insert(kind.to_owned(), Arc::new(make));
    }

    /// Teaches it a kind of reducer or combiner.
    pub fn add_reducer(
        &mut self,
        kind: &str,
        make: impl Fn(&Setup) -> Result<Box<dyn Reducer>> + Send + Sync + 'static,
    ) {
        self.reducers.insert(kind.to_owned(), Arc::new(make));
    }

    pub(crate) fn mapper(&self, setup: &Setup) -> Result<Box<dyn Mapper>> {
        make(&self.mappers, setup)
    }

    pub(crate) fn reducer(&self, setup: &Setup) -> Result<Box<dyn Reducer>> {
        make(&self.reducers, setup)
    }
}

fn make<T: ?Sized>(factories: &BTreeMap<String, Factory<T>>, setup: &Setup) -> Result<Box<T>> {
    let kind = &setup.program.kind;
    let unknown =
        || Failure::permanent(format!("this program cannot run {kind} as {:?}", setup.role));
    factories.get(kind).ok_or_else(unknown)?(setup)
}
