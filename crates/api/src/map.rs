//! Mappers, and the loop that feeds them.

use std::marker::PhantomData;

use howdah_engine::{Context, Emitter, MapSplit, Records};
use howdah_settings::Settings;

use crate::out::Route;
use crate::source::Origin;
use crate::{Error, Field, Out, Result, Source, Task};

/// A mapper with state, of which [`Source::map_with`] makes one for each task.
///
/// ```
/// # use howdah_api::*;
/// struct Longest(Vec<u8>);
///
/// impl Mapper<Lines> for Longest {
///     type Key = Vec<u8>;
///     type Value = ();
///
///     fn map(&mut self, line: &[u8], _: &mut Out<Vec<u8>, ()>) -> Result<()> {
///         if line.len() > self.0.len() {
///             self.0 = line.to_vec();
///         }
///         Ok(())
///     }
///
///     fn finish(&mut self, out: &mut Out<Vec<u8>, ()>) -> Result<()> {
///         out.emit(&self.0, ())
///     }
/// }
///
/// let trial = Trial::of(|| Lines.map_with(|_| Ok(Longest(Vec::new()))).sort());
/// let output = trial.text("a\nabc\nab").run()?;
/// assert_eq!(output.text, "abc\n");
/// # Ok::<_, Error>(())
/// ```
pub trait Mapper<S: Source> {
    /// The type of the keys that it emits.
    type Key: Field;
    /// The type of the values that it emits.
    type Value: Field;

    /// Takes the next item of the input.
    fn map(&mut self, item: S::Item<'_>, out: &mut Out<Self::Key, Self::Value>) -> Result<()>;

    /// Hears which file the next items come from. A task may read several, or several pieces of one.
    fn begin_file(&mut self, path: &str, out: &mut Out<Self::Key, Self::Value>) -> Result<()> {
        let _ = (path, out);
        Ok(())
    }

    /// Is called after the last item.
    fn finish(&mut self, out: &mut Out<Self::Key, Self::Value>) -> Result<()> {
        let _ = out;
        Ok(())
    }
}

/// A source with its mapper, whose types are forgotten outside the task's loop.
pub(crate) trait MapTask<K, V: Field>: Send + Sync {
    fn origin(&self, settings: &Settings) -> Result<Origin>;

    fn run(&self, input: &mut Records, out: &mut Out<K, V>) -> Result<()>;
}

/// A source, and a closure that all tasks share.
pub(crate) struct Shared<S, F>(pub S, pub F);

impl<S: Source, K: Field, V: Field, F> MapTask<K, V> for Shared<S, F>
where
    F: Fn(S::Item<'_>, &mut Out<K, V>) -> Result<()> + Send + Sync,
{
    fn origin(&self, settings: &Settings) -> Result<Origin> {
        self.0.origin(settings)
    }

    fn run(&self, input: &mut Records, out: &mut Out<K, V>) -> Result<()> {
        feed(&self.0, Closure(&self.1, PhantomData), input, out)
    }
}

struct Closure<'f, F, K, V>(&'f F, PhantomData<(K, V)>);

impl<S: Source, K: Field, V: Field, F> Mapper<S> for Closure<'_, F, K, V>
where
    F: Fn(S::Item<'_>, &mut Out<K, V>) -> Result<()>,
{
    type Key = K;
    type Value = V;

    #[inline(always)]
    fn map(&mut self, item: S::Item<'_>, out: &mut Out<K, V>) -> Result<()> {
        self.0(item, out)
    }
}

/// A source, and what makes a mapper for each task.
pub(crate) struct PerTask<S, F>(pub S, pub F);

impl<S: Source, M: Mapper<S>, F> MapTask<M::Key, M::Value> for PerTask<S, F>
where
    F: Fn(Task) -> Result<M> + Send + Sync,
{
    fn origin(&self, settings: &Settings) -> Result<Origin> {
        self.0.origin(settings)
    }

    fn run(&self, input: &mut Records, out: &mut Out<M::Key, M::Value>) -> Result<()> {
        feed(&self.0, self.1(out.task())?, input, out)
    }
}

fn feed<S: Source, M: Mapper<S>>(
    source: &S,
    mut mapper: M,
    input: &mut Records,
    out: &mut Out<M::Key, M::Value>,
) -> Result<()> {
    if let MapSplit::Custom(split) = &input.input().split {
        source.generate(serde_json::from_slice(&split.data)?, |item| mapper.map(item, out))?;
    }
    let mut range = None;
    input.read(|chunk| {
        if range.as_ref() != Some(chunk.range) {
            mapper.begin_file(range.insert(chunk.range.clone()).location.path(), out)?;
        }
        source.for_each(
            &chunk,
            #[inline(always)]
            |item| mapper.map(item, out),
        )
    })?;
    mapper.finish(out)
}

/// The map side of a pipeline, as the engine runs it.
pub(crate) trait MapSide: howdah_engine::Mapper {
    /// Where each of its mappers gets its input.
    fn origins(&self, settings: &Settings) -> Result<Vec<Origin>>;
}

/// A job's mappers: one for all inputs, or one for each.
pub(crate) struct Mappers<K, V> {
    pub tasks: Vec<Box<dyn MapTask<K, V>>>,
    pub route: Option<std::sync::Arc<Route>>,
    pub folds: bool,
}

impl<K: Field, V: Field> MapSide for Mappers<K, V> {
    fn origins(&self, settings: &Settings) -> Result<Vec<Origin>> {
        self.tasks.iter().map(|task| task.origin(settings)).collect()
    }
}

impl<K: Field, V: Field> howdah_engine::Mapper for Mappers<K, V> {
    fn map(
        &self,
        context: &Context,
        input: &mut Records,
        output: &mut Emitter,
    ) -> howdah_engine::Result<()> {
        let task = Task { context, input: input.input().input };
        let mut out = Out::new(task, output, self.route.as_deref(), self.folds);
        let mapper = self.tasks.get(task.input).unwrap_or(&self.tasks[0]);
        mapper.run(input, &mut out).and_then(|()| out.finish()).map_err(Error::into_failure)
    }
}
