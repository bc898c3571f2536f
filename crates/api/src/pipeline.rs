//! What a job does between its input and its output, built step by step.

use std::marker::PhantomData;
use std::sync::Arc;

use howdah_engine::{Failure, Program, Routing};
use howdah_formats::{DataType, Schema};
use howdah_settings::Settings;
use howdah_shuffle::keys::KeyOrder;

use crate::map::{MapSide, MapTask, Mappers};
use crate::out::{Route, schema};
use crate::reduce::{Closure, Grouping, ReduceSide};
use crate::source::Origin;
use crate::{Error, Field, Format, Out, Reducer, Result, Task, Values};

type MakeCombiner = dyn FnOnce(Option<Arc<Route>>) -> Box<dyn howdah_engine::Reducer>;

/// A pipeline as far as its mapper, which emits keys of the type `K` and values of the type `V`.
#[must_use]
pub struct Mapped<K, V> {
    mappers: Mappers<K, V>,
    /// Whether no mapper keeps anything from one item to the next.
    stateless: bool,
    combiner: Option<Box<MakeCombiner>>,
    grouping: Option<Grouping>,
}

impl<K: Field, V: Field> Mapped<K, V> {
    pub(crate) fn new(task: impl MapTask<K, V> + 'static, stateless: bool) -> Self {
        let mappers = Mappers { tasks: vec![Box::new(task)], route: None, folds: false };
        Mapped { mappers, stateless, combiner: None, grouping: None }
    }

    /// Adds a mapper for the job's next [input](crate::Run::input), which may be of another format.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let left = Utf8(Words).map(|word, out| out.emit(word, "left"));
    ///     let right = Pairs::<String, ()>::new(Format::SequenceFile);
    ///     left.and(right.map(|(word, ()), out| out.emit(word, "right"))).sort()
    /// });
    /// let output = trial.text("b").records([("a", ())]).run()?;
    /// assert_eq!(output.text, "a\tright\nb\tleft\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn and(mut self, other: Mapped<K, V>) -> Self {
        self.mappers.tasks.extend(other.mappers.tasks);
        self.mappers.route = self.mappers.route.or(other.mappers.route);
        self.stateless &= other.stateless;
        self.combiner = self.combiner.or(other.combiner);
        self.grouping = self.grouping.or(other.grouping);
        self
    }

    /// Shrinks the output of each map before it is sent on. `combine` runs once for each key of
    /// each map. Where it would do, [`fold`](Self::fold) is far quicker.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     Words.map(|word, out| out.emit(word, ())).combine(|word, _, out| out.emit(word, ())).sort()
    /// });
    /// let output = trial.text("b a b").run()?;
    /// assert_eq!(output.text, "a\nb\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn combine<F>(mut self, combine: F) -> Self
    where
        F: Fn(K::Ref<'_>, &mut Values<V>, &mut Out<K, V>) -> Result<()> + Send + Sync + 'static,
    {
        let make = shared::<K, V, F>(combine);
        self.combiner = Some(Box::new(|route| {
            Box::new(ReduceSide::<K, V, _> { make, grouping: None, route, reads: PhantomData })
        }));
        self
    }

    /// Picks the reducer of each key, in place of its hash. `partition` gets the key and the number
    /// of reducers, and returns a number below that.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let words = Words.map(|word, out| out.emit(word, ()));
    ///     words.partition(|word, reducers| word.len() as u32 % reducers).sort()
    /// });
    /// let output = trial.text("a bb c").set("mapreduce.job.reduces", 2).run()?;
    /// assert_eq!(output.files["part-r-00001"], "a\nc\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn partition<F>(mut self, partition: F) -> Self
    where
        F: Fn(K::Ref<'_>, u32) -> u32 + Send + Sync + 'static,
    {
        let route = move |key: &[u8], reducers| Ok(partition(K::decode(key)?, reducers));
        self.mappers.route = Some(Arc::new(route));
        self
    }

    /// Ends with a reducer, which is called for each key in ascending order.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let by_length = Utf8(Words).map(|word, out| out.emit(word.len() as i32, word));
    ///     by_length.reduce(|length, words, out| {
    ///         out.emit(length, words.collect::<Result<Vec<_>>>()?.join(" "))
    ///     })
    /// });
    /// let output = trial.text("to be or not").run()?;
    /// assert_eq!(output.text, "2\tto be or\n3\tnot\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn reduce<L: Field, W: Field, F>(self, reduce: F) -> Pipeline
    where
        F: Fn(K::Ref<'_>, &mut Values<V>, &mut Out<L, W>) -> Result<()> + Send + Sync + 'static,
    {
        self.reduce_with(shared::<L, W, F>(reduce))
    }

    /// Ends with a [`Reducer`], which `setup` makes at the start of each task.
    pub fn reduce_with<R: Reducer<K, V>, F>(self, setup: F) -> Pipeline
    where
        F: Fn(Task) -> Result<R> + Send + Sync + 'static,
    {
        let (grouping, reads) = (self.grouping, PhantomData);
        let reducer = ReduceSide::<K, V, F> { make: setup, grouping, route: None, reads };
        let output_types = Types::of::<R::Key, R::Value>();
        Pipeline { reducer: Some(Box::new(reducer)), output_types, ..self.into_pipeline() }
    }

    /// Ends by writing each key with the [fold](Field::fold) of its values, such as their
    /// [`Sum`](crate::Sum). Each map folds its own share in a hash table, as they are emitted.
    ///
    /// If the mapper is a closure, the result cannot depend on how the input is cut up, so it is cut
    /// into one large piece for each core.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| Words.map(|word, out| out.emit(word, Sum(1))).fold());
    /// let output = trial.text("b a b").run()?;
    /// assert_eq!(output.text, "a\t1\nb\t2\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn fold(self) -> Pipeline {
        self.fold_then(|key, total, out| out.emit(key, total))
    }

    /// Like [`fold`](Self::fold), but gives each key and its total to `finish`.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let terms = Words.map(|word, out| out.emit("mean", (Sum(word.len() as i64), Sum(1))));
    ///     terms.fold_then(|key, (Sum(all), Sum(count)), out| out.emit(key, all as f64 / count as f64))
    /// });
    /// let output = trial.text("an apple").run()?;
    /// assert_eq!(output.text, "mean\t3.5\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn fold_then<L: Field, W: Field, F>(mut self, finish: F) -> Pipeline
    where
        F: Fn(K::Ref<'_>, V, &mut Out<L, W>) -> Result<()> + Send + Sync + 'static,
    {
        const { assert!(V::FOLDS, "only values such as Sum, Min and Max can be folded") };
        self.mappers.folds = true;
        let any_splits = self.stateless && self.combiner.is_none();
        let pipeline = self.reduce(move |key, values, out| finish(key, values.total()?, out));
        Pipeline { any_splits, ..pipeline }
    }

    /// Ends by writing the records in key order.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| Words.map(|word, out| out.emit(word, ())).sort());
    /// let output = trial.text("b a b").run()?;
    /// assert_eq!(output.text, "a\nb\nb\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn sort(self) -> Pipeline {
        if !(K::RENDERS || V::RENDERS) {
            return self.into_pipeline();
        }
        // The engine's own reducer could not turn these into text.
        Mapped { grouping: None, ..self }.reduce(|key, values, out| {
            let key = crate::Datum::encode(&key, &mut Vec::new(), <[u8]>::to_vec);
            while let Some(value) = values.next_ref()? {
                out.emit(K::decode(&key)?, value)?;
            }
            Ok(())
        })
    }

    /// Ends here: each map writes a part file of its own, in the order that it emits.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| Words.map(|word, out| out.emit(word, ())).unsorted());
    /// let output = trial.text("b a b").run()?;
    /// assert_eq!(output.text, "b\na\nb\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn unsorted(self) -> Pipeline {
        self.into_pipeline().reducers(0)
    }

    fn into_pipeline(self) -> Pipeline {
        Pipeline {
            routed: self.mappers.route.is_some(),
            combiner: self.combiner.map(|make| make(self.mappers.route.clone())),
            mapper: Some(Box::new(self.mappers)),
            map_types: Types::of::<K, V>(),
            output_types: Types::of::<K, V>(),
            ..Pipeline::sort(Schema::TEXT)
        }
    }
}

impl<A: Field, B: Field, V: Field> Mapped<(A, B), V> {
    /// A secondary sort: the reducer is called once for all keys with the same first part, and gets
    /// their values in the order of the second. Its key is the first of those keys.
    ///
    /// Unless [`partition`](Self::partition) says otherwise, the first part picks the reducer.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let words = Utf8(Words).map(|word, out| out.emit((word.len() as i32, word), word));
    ///     words.group_by_first().reduce(|(length, _), words, out| {
    ///         out.emit(length, words.collect::<Result<Vec<_>>>()?.join(" "))
    ///     })
    /// });
    /// let output = trial.text("to be or not").run()?;
    /// assert_eq!(output.text, "2\tbe or to\n3\tnot\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn group_by_first(mut self) -> Self {
        fn first_part<A: Field>(key: &[u8]) -> Result<&[u8]> {
            let mut rest = key;
            A::decode_part(&mut rest)?;
            Ok(&key[..key.len() - rest.len()])
        }
        self.grouping = Some(first_part::<A>);
        self.mappers.route.get_or_insert(Arc::new(|key, reducers| {
            Ok(DataType::Bytes.hash_code(first_part::<A>(key)?).unsigned_abs() % reducers)
        }));
        self
    }
}

fn shared<L, W, F>(reduce: F) -> impl Fn(Task) -> Result<Closure<F, L, W>> {
    let reduce = Arc::new(reduce);
    move |_| Ok(Closure(Arc::clone(&reduce), PhantomData))
}

/// The Hadoop types of what a stage emits.
#[derive(Clone)]
struct Types {
    stored: Schema,
    in_text: Schema,
}

impl Types {
    fn of<K: Field, V: Field>() -> Types {
        Types { stored: schema::<K, V>(false), in_text: schema::<K, V>(true) }
    }

    fn declared(schema: Schema) -> Types {
        Types { stored: schema.clone(), in_text: schema }
    }
}

/// All that a job does to its records.
#[must_use]
pub struct Pipeline {
    /// Without one, or without a reducer, the engine passes the records on by itself.
    mapper: Option<Box<dyn MapSide>>,
    combiner: Option<Box<dyn howdah_engine::Reducer>>,
    reducer: Option<Box<dyn howdah_engine::Reducer>>,
    map_types: Types,
    output_types: Types,
    reducers: Option<u32>,
    order: KeyOrder,
    routed: bool,
    total_order: bool,
    /// Whether every way of splitting the input gives the same result.
    pub(crate) any_splits: bool,
}

impl Pipeline {
    /// Sorts records of these types, with no mapper or reducer. By default they are read from
    /// [`Format::KeyValueText`].
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| Pipeline::sort(Schema::TEXT));
    /// let output = trial.text("b\t1\na\t2").run()?;
    /// assert_eq!(output.text, "a\t2\nb\t1\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn sort(schema: Schema) -> Pipeline {
        Pipeline {
            mapper: None,
            combiner: None,
            reducer: None,
            map_types: Types::declared(schema.clone()),
            output_types: Types::declared(schema),
            reducers: None,
            order: KeyOrder::Natural,
            routed: false,
            total_order: false,
            any_splits: false,
        }
    }

    /// Fixes the number of reducers, for a job whose result is only right with that many.
    /// Otherwise [`Run::reducers`](crate::Run::reducers) or the settings decide.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| Words.map(|word, out| out.emit(word, ())).sort().reducers(1));
    /// let output = trial.text("a b").set("mapreduce.job.reduces", 2).run()?;
    /// assert_eq!(output.files["part-r-00000"], "a\nb\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn reducers(self, count: u32) -> Pipeline {
        Pipeline { reducers: Some(count), ..self }
    }

    /// Sorts the keys from the greatest to the least.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| Words.map(|word, out| out.emit(word, ())).sort().descending());
    /// let output = trial.text("a c b").run()?;
    /// assert_eq!(output.text, "c\nb\na\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn descending(self) -> Pipeline {
        Pipeline { order: KeyOrder::Descending, ..self }
    }

    /// Gives each reducer a range of the keys, so that the part files follow each other in key
    /// order. The ranges come from running the mapper on a sample of the input.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| Words.map(|word, out| out.emit(word, ())).sort().total_order());
    /// let output = trial.text("d a c b").set("mapreduce.job.reduces", 2).run()?;
    /// assert_eq!(output.files["part-r-00001"], "c\nd\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn total_order(self) -> Pipeline {
        Pipeline { total_order: true, ..self }
    }

    /// Declares the Hadoop types of a job that learns them only at run time, and so emits their
    /// payloads as `&[u8]`: first those of the mapper, then those of the reducer.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let types = Schema { key: DataType::Int, value: DataType::Null };
    ///     let keys = Untyped(Format::SequenceFile).map(|record, out| out.emit(record.key, ()));
    ///     keys.sort().declare(types.clone(), types)
    /// });
    /// let output = trial.records([(1, "a"), (-1, "b")]).run()?;
    /// assert_eq!(output.text, "-1\n1\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn declare(self, mapped: Schema, reduced: Schema) -> Pipeline {
        let (map_types, output_types) = (Types::declared(mapped), Types::declared(reduced));
        Pipeline { map_types, output_types, ..self }
    }

    /// Where each mapper gets its input.
    pub(crate) fn origins(&self, settings: &Settings) -> Result<Vec<Origin>> {
        match &self.mapper {
            Some(mapper) => mapper.origins(settings),
            None => Ok(vec![Origin::Files(Format::KeyValueText.input(settings)?)]),
        }
    }

    /// The engine's description of the job, without input and output.
    pub(crate) fn describe(
        &self,
        name: &str,
        program: &Program,
        settings: Settings,
    ) -> Result<howdah_engine::Job> {
        let stage = |own: bool| if own { program.clone() } else { Program::identity() };
        let (mapper, reducer) = (stage(self.mapper.is_some()), stage(self.reducer.is_some()));
        let mut job = howdah_engine::Job::new(name, mapper, reducer);
        job.combiner = self.combiner.is_some().then(|| program.clone());
        job.map_schema = self.map_types.stored.clone();
        job.order = self.order.clone();
        job.configure(settings)?;
        job.reducers = self.reducers.unwrap_or(job.reducers);
        if self.total_order {
            job.routing = Routing::TotalOrder;
        }
        if self.routed {
            if job.routing == Routing::TotalOrder {
                return Err(Error::new("a job with its own partitions cannot have a total order"));
            }
            job.routing = Routing::Program;
        }
        Ok(job)
    }

    /// The types of the job's output.
    pub(crate) fn output_schema(&self, reducers: u32, as_text: bool) -> Schema {
        let types = if reducers == 0 { &self.map_types } else { &self.output_types };
        if as_text { types.in_text.clone() } else { types.stored.clone() }
    }

    pub(crate) fn into_mapper(self) -> Result<Box<dyn howdah_engine::Mapper>, Failure> {
        Ok(self.mapper.ok_or_else(changed)?)
    }

    pub(crate) fn into_reducer(
        self,
        combiner: bool,
    ) -> Result<Box<dyn howdah_engine::Reducer>, Failure> {
        if combiner { self.combiner } else { self.reducer }.ok_or_else(changed)
    }
}

fn changed() -> Failure {
    Failure::permanent("the job built two different pipelines from the same parameters")
}
