//! Jobs, and the list of those that a program can run.

use howdah_engine::{Catalog, Program, Role, Setup};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Pipeline, Result, Runner};

/// A kind of job. Its fields are its parameters.
///
/// A task is made from the name and the parameters alone, so it can start on a machine where
/// nothing else of `main` has run.
///
/// ```
/// # use howdah_api::*;
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct LongWords {
///     least: usize,
/// }
///
/// impl Job for LongWords {
///     const NAME: &str = "long words";
///
///     fn pipeline(&self) -> Result<Pipeline> {
///         let least = self.least;
///         let long = Words.map(move |word, out| {
///             if word.len() >= least { out.emit(word, ()) } else { Ok(()) }
///         });
///         Ok(long.sort())
///     }
/// }
///
/// assert_eq!(Trial::new(LongWords { least: 3 }).text("to be or not").run()?.text, "not\n");
/// # Ok::<_, Error>(())
/// ```
pub trait Job: Serialize + DeserializeOwned + 'static {
    /// Tells it from the program's other jobs, and names it in logs.
    const NAME: &str;

    /// Builds its mapper and reducer. This is called a few times on each machine.
    fn pipeline(&self) -> Result<Pipeline>;
}

/// The jobs that a program can run.
///
/// ```
#[doc = include_str!("scene.txt")]
/// let runner = Jobs::new().with::<WordCount>().start();
/// let error = runner.job(&Rank).input("books").run().unwrap_err();
/// assert_eq!(error.to_string(), "the job `rank` was not given to Jobs::with");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Jobs {
    catalog: Catalog,
    /// The name and the Rust type of each.
    known: Vec<(&'static str, std::any::TypeId)>,
}

impl Jobs {
    /// None yet.
    pub fn new() -> Jobs {
        Jobs::default()
    }

    /// Adds `J`.
    #[must_use]
    pub fn with<J: Job>(mut self) -> Jobs {
        self.known.push((J::NAME, std::any::TypeId::of::<J>()));
        self.with_kind(&kind::<J>(), |program| program.parameters::<J>()?.pipeline())
    }

    /// Teaches the catalog to `build` the pipeline of each program of this kind.
    pub(crate) fn with_kind<F>(mut self, kind: &str, build: F) -> Jobs
    where
        F: Fn(&Program) -> Result<Pipeline> + Clone + Send + Sync + 'static,
    {
        let pipeline = move |setup: &Setup| build(setup.program).map_err(Error::into_failure);
        let for_mappers = pipeline.clone();
        self.catalog.add_mapper(kind, move |setup| for_mappers(setup)?.into_mapper());
        self.catalog.add_reducer(kind, move |setup| {
            pipeline(setup)?.into_reducer(setup.role == Role::Combiner)
        });
        self
    }

    /// Gives the runner of these jobs.
    ///
    /// Call it first in `main`. On a cluster's nodes the program is started again to run tasks, and
    /// there this never returns.
    pub fn start(self) -> Runner {
        howdah_cluster::serve_if_summoned(|| self.catalog.clone(), &[]);
        Runner::new(self)
    }

    /// The jobs as the engine knows them, for a program that has an executor of its own.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// What names `job` to the engine.
    pub(crate) fn program<J: Job>(&self, job: &J) -> Result<Program> {
        let (name, id) = (J::NAME, std::any::TypeId::of::<J>());
        if !self.known.contains(&(name, id)) {
            return Err(Error::new(format_args!("the job `{name}` was not given to Jobs::with")));
        }
        if self.known.iter().any(|known| known.0 == name && known.1 != id) {
            return Err(Error::new(format_args!("two jobs have the name `{name}`")));
        }
        Ok(Program { kind: kind::<J>(), parameters: serde_json::to_value(job)? })
    }
}

fn kind<J: Job>() -> String {
    format!("rust:{}", J::NAME)
}
