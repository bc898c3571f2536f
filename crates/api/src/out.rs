//! Where a mapper or reducer emits its records.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use howdah_engine::{Counter, Emitter, Failure, Phase};
use howdah_formats::{DataType, OutputFormat, Schema, Writer};
use howdah_shuffle::{Fold, Grouper};

use crate::{Datum, Error, Field, Result, Task};

/// Picks the reducer for the payload of a key, given the number of reducers.
pub(crate) type Route = dyn Fn(&[u8], u32) -> Result<u32> + Send + Sync;

/// Takes records whose keys are `K` and whose values are `V`.
///
/// ```
/// # use howdah_api::*;
/// fn lengths(line: &[u8], out: &mut Out<Vec<u8>, i64>) -> Result<()> {
///     out.emit(line, line.len() as i64)
/// }
///
/// let trial = Trial::of(|| Lines.map(lengths).unsorted());
/// let output = trial.text("pear").run()?;
/// assert_eq!(output.text, "pear\t4\n");
/// # Ok::<_, Error>(())
/// ```
pub struct Out<'a, 'e, K, V: Field> {
    task: Task<'a>,
    /// Records go through its table if `folds` is set, and otherwise straight to its sink.
    grouper: Grouper<Sink<'a, 'e, V>>,
    folds: bool,
    folded: Tally,
    /// Whether the records go to a text file.
    as_text: bool,
    key: Vec<u8>,
    named: BTreeMap<String, (Schema, Writer)>,
    keys: PhantomData<K>,
}

#[derive(Default)]
struct Tally {
    records: u64,
    key_bytes: u64,
}

impl<'a, 'e, K: Field, V: Field> Out<'a, 'e, K, V> {
    pub(crate) fn new(
        task: Task<'a>,
        emitter: &'a mut Emitter<'e>,
        route: Option<&'a Route>,
        folds: bool,
    ) -> Self {
        let reducers = task.context.job().reducers;
        let as_text = emitter.text_separator().is_some();
        let route = route.filter(|_| emitter.wants_partition()).map(|route| (route, reducers));
        let (value, flushed, values) = Default::default();
        let sink = Sink { emitter, route, value, flushed, values };
        Out {
            task,
            grouper: Grouper::new(task.context.space(), sink),
            // As in Hadoop, a job without reducers does not combine.
            folds: folds && reducers > 0,
            folded: Tally::default(),
            as_text,
            key: Vec::new(),
            named: BTreeMap::new(),
            keys: PhantomData,
        }
    }

    /// Emits a record.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     Utf8(Words).map(|word, out| out.emit((word, true), 0.5)).sort()
    /// });
    /// let output = trial.text("ripe").run()?;
    /// assert_eq!(output.text, "ripe\ttrue\t0.5\n");
    /// # Ok::<_, Error>(())
    /// ```
    #[inline(always)]
    pub fn emit(&mut self, key: impl Datum<Field = K>, value: impl Datum<Field = V>) -> Result<()> {
        if V::FOLDS && self.folds {
            return Ok(key.encode(&mut self.key, |key| {
                self.folded.records += 1;
                self.folded.key_bytes += key.len() as u64;
                self.grouper.push(key, value.into_field())
            })?);
        }
        let (sink, as_text) = (self.grouper.fold_mut(), self.as_text);
        Ok(payload(&key, as_text, &mut self.key, |key| sink.send(key, &value, as_text))?)
    }

    /// Writes a record to a further output: files called `NAME-r-00000` and so on, or `NAME-m-…`
    /// for a mapper, beside the job's parts and in their format.
    ///
    /// The name is letters and digits. Each name may have its own types.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     let numbers = Utf8(Words).map(|word, out| match word.parse::<i64>() {
    ///         Ok(number) => out.emit(number, ()),
    ///         Err(_) => out.emit_named("rejects", word, ()),
    ///     });
    ///     numbers.sort()
    /// });
    /// let output = trial.text("10 x 9").run()?;
    /// assert_eq!(output.text, "9\n10\n");
    /// assert_eq!(output.files["rejects-m-00000"], "x\n");
    /// # Ok::<_, Error>(())
    /// ```
    pub fn emit_named<A: Datum, B: Datum>(&mut self, name: &str, key: A, value: B) -> Result<()> {
        let context = self.task.context;
        let Some(output) = &context.job().output else { return Ok(()) };
        let as_text = matches!(output.format, OutputFormat::Text { .. });
        let schema = schema::<A::Field, B::Field>(as_text);
        if !self.named.contains_key(name) {
            if name.is_empty() || name == "part" || !name.chars().all(char::is_alphanumeric) {
                let rule = "it must be letters and digits, and not `part`";
                return Err(Error::new(format_args!("{name:?} cannot name an output: {rule}")));
            }
            let Some(folder) = context.output_dir()? else { return Ok(()) };
            let phase = if context.attempt().task.phase == Phase::Map { 'm' } else { 'r' };
            let (index, suffix) = (self.task.index(), output.format.file_suffix(output.codec));
            let file = folder.join(&format!("{name}-{phase}-{index:05}{suffix}"));
            if context.storage().exists(&file)? {
                return Err(Error::new(format_args!("mapper and combiner both write to {name}")));
            }
            let writer =
                Writer::create(context.storage(), &file, &output.format, output.codec, &schema);
            self.named.insert(name.to_owned(), (schema.clone(), writer.map_err(Failure::from)?));
        }
        let Some((_, writer)) = self.named.get_mut(name).filter(|named| named.0 == schema) else {
            return Err(Error::new(format_args!("the output {name} got records of two types")));
        };
        let scratch = &mut self.grouper.fold_mut().value;
        let written = payload(&key, as_text, &mut self.key, |key| {
            payload(&value, as_text, scratch, |value| writer.write(key, value))
        });
        Ok(written.map_err(Failure::from)?)
    }

    /// The task that it belongs to.
    pub fn task(&self) -> Task<'a> {
        self.task
    }

    /// Empties the table and closes the named outputs.
    pub(crate) fn finish(self) -> Result<()> {
        let context = self.task.context;
        let Sink { flushed, .. } = self.grouper.finish()?;
        if self.folds {
            // The engine counts what left the table, but Hadoop's counters mean what went in.
            let saved = self.folded.records - flushed.records;
            let value_len = V::data_type().fixed_len().unwrap_or(0) as u64;
            let saved_bytes = self.folded.key_bytes - flushed.key_bytes + saved * value_len;
            context.add(Counter::MAP_INPUT_RECORDS, 0);
            context.add(Counter::MAP_OUTPUT_RECORDS, saved);
            context.add(Counter::MAP_OUTPUT_BYTES, saved_bytes);
            context.add(Counter::COMBINE_INPUT_RECORDS, self.folded.records);
            context.add(Counter::COMBINE_OUTPUT_RECORDS, flushed.records);
        }
        for (_, writer) in self.named.into_values() {
            let bytes = writer.finish().map_err(Failure::from)?;
            context.add(Counter::BYTES_WRITTEN, bytes);
        }
        Ok(())
    }
}

/// The engine's emitter, as the place where folded values end up.
struct Sink<'a, 'e, V> {
    emitter: &'a mut Emitter<'e>,
    route: Option<(&'a Route, u32)>,
    value: Vec<u8>,
    flushed: Tally,
    values: PhantomData<V>,
}

impl<V> Sink<'_, '_, V> {
    #[inline(always)]
    fn send(&mut self, key: &[u8], value: &impl Datum, as_text: bool) -> Result<(), Failure> {
        payload(value, as_text, &mut self.value, |value| match self.route {
            None => self.emitter.emit(key, value),
            Some((route, reducers)) => {
                let partition = route(key, reducers).map_err(Error::into_failure)?;
                self.emitter.emit_to(partition, key, value)
            }
        })
    }
}

impl<V: Field> Fold for Sink<'_, '_, V> {
    type State = V;
    type Error = Failure;

    #[inline(always)]
    fn fold(&mut self, state: &mut V, next: V) -> Option<V> {
        match state.fold(&next) {
            Some(total) => *state = total,
            None => return Some(std::mem::replace(state, next)),
        }
        None
    }

    fn emit(&mut self, key: &[u8], state: V) -> Result<(), Failure> {
        self.flushed.records += 1;
        self.flushed.key_bytes += key.len() as u64;
        self.send(key, &state, false)
    }
}

/// Calls `take` with the payload of `datum`, of the type that [`schema`] gives it.
#[inline(always)]
pub(crate) fn payload<D: Datum, R>(
    datum: &D,
    as_text: bool,
    scratch: &mut Vec<u8>,
    take: impl FnOnce(&[u8]) -> R,
) -> R {
    if !(D::Field::RENDERS && as_text) {
        return datum.encode(scratch, take);
    }
    scratch.clear();
    datum.render(scratch);
    take(scratch)
}

/// The Hadoop types of these fields, in a text file or elsewhere.
pub(crate) fn schema<K: Field, V: Field>(as_text: bool) -> Schema {
    let stored = |renders, data_type| if renders && as_text { DataType::Text } else { data_type };
    Schema { key: stored(K::RENDERS, K::data_type()), value: stored(V::RENDERS, V::data_type()) }
}
