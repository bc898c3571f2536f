//! Reducers, and the loop that feeds them.

use std::marker::PhantomData;
use std::sync::Arc;

use howdah_engine::{Context, Emitter, Sorted};

use crate::out::Route;
use crate::{Datum, Error, Field, Out, Result, Task};

/// A reducer with state, of which [`Mapped::reduce_with`](crate::Mapped::reduce_with) makes one for
/// each task. It reads keys of the type `K` and values of the type `V`.
///
/// ```
/// # use howdah_api::*;
/// struct Distinct(i64);
///
/// impl Reducer<Vec<u8>, ()> for Distinct {
///     type Key = String;
///     type Value = i64;
///
///     fn reduce(&mut self, _: &[u8], _: &mut Values<()>, _: &mut Out<String, i64>) -> Result<()> {
///         self.0 += 1;
///         Ok(())
///     }
///
///     fn finish(&mut self, out: &mut Out<String, i64>) -> Result<()> {
///         out.emit("distinct", self.0)
///     }
/// }
///
/// let trial = Trial::of(|| {
///     Words.map(|word, out| out.emit(word, ())).reduce_with(|_| Ok(Distinct(0)))
/// });
/// let output = trial.text("b a b").run()?;
/// assert_eq!(output.text, "distinct\t2\n");
/// # Ok::<_, Error>(())
/// ```
pub trait Reducer<K: Field, V: Field> {
    /// The type of the keys that it emits.
    type Key: Field;
    /// The type of the values that it emits.
    type Value: Field;

    /// Takes the next key, with its values.
    fn reduce(
        &mut self,
        key: K::Ref<'_>,
        values: &mut Values<V>,
        out: &mut Out<Self::Key, Self::Value>,
    ) -> Result<()>;

    /// Is called after the last key.
    fn finish(&mut self, out: &mut Out<Self::Key, Self::Value>) -> Result<()> {
        let _ = out;
        Ok(())
    }
}

/// The values of one key, in input order. They are read as they are asked for, so there may be more
/// than memory holds.
///
/// As an iterator it gives owned values; [`next_ref`](Self::next_ref) borrows them.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     let ones = Words.map(|word, out| out.emit(word, 1_i64));
///     ones.reduce(|word, ones, out| out.emit(word, ones.sum::<Result<i64>>()?))
/// });
/// let output = trial.text("b a b").run()?;
/// assert_eq!(output.text, "a\t1\nb\t2\n");
/// # Ok::<_, Error>(())
/// ```
pub struct Values<'a, 's, V> {
    sorted: &'a mut Sorted<'s>,
    /// What the keys of the group start with, if they need not be equal.
    prefix: Option<&'a [u8]>,
    started: bool,
    /// A value that comes `repeats` more times.
    repeated: &'a mut Vec<u8>,
    repeats: u64,
    values: PhantomData<V>,
}

impl<V: Field> Values<'_, '_, V> {
    /// The next value, without a copy.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     Words.map(|word, out| out.emit(word.len() as i32, word)).reduce(|length, words, out| {
    ///         words.next_ref()?.map_or(Ok(()), |first| out.emit(length, first))
    ///     })
    /// });
    /// let output = trial.text("to be or not").run()?;
    /// assert_eq!(output.text, "2\tto\n3\tnot\n");
    /// # Ok::<_, Error>(())
    /// ```
    #[inline]
    pub fn next_ref(&mut self) -> Result<Option<V::Ref<'_>>> {
        self.next_payload()?.map(V::decode).transpose()
    }

    #[inline(always)]
    fn next_payload(&mut self) -> howdah_engine::Result<Option<&[u8]>> {
        if self.repeats > 0 {
            self.repeats -= 1;
            return Ok(Some(self.repeated));
        }
        let entry = match self.prefix {
            _ if !std::mem::replace(&mut self.started, true) => self.sorted.next_entry()?,
            None => self.sorted.next_in_group()?,
            Some(prefix) => self.sorted.next_with_prefix(prefix)?,
        };
        let Some(entry) = entry else { return Ok(None) };
        if entry.count > 1 {
            entry.value.clone_into(self.repeated);
            self.repeats = entry.count - 1;
        }
        Ok(Some(entry.value))
    }

    /// The [fold](Field::fold) of all values.
    #[inline]
    pub(crate) fn total(&mut self) -> Result<V> {
        let mut total = self.next().transpose()?.unwrap_or_default();
        for next in self {
            total = total.fold(&next?).ok_or_else(|| Error::new("the total overflows"))?;
        }
        Ok(total)
    }
}

impl<V: Field> Iterator for Values<'_, '_, V> {
    type Item = Result<V>;

    #[inline]
    fn next(&mut self) -> Option<Result<V>> {
        self.next_ref().map(|value| value.map(Datum::into_field)).transpose()
    }
}

/// A closure that all tasks share, as a reducer that emits `L` and `W`.
pub(crate) struct Closure<F, L, W>(pub Arc<F>, pub PhantomData<(L, W)>);

impl<K: Field, V: Field, L: Field, W: Field, F> Reducer<K, V> for Closure<F, L, W>
where
    F: Fn(K::Ref<'_>, &mut Values<V>, &mut Out<L, W>) -> Result<()>,
{
    type Key = L;
    type Value = W;

    #[inline(always)]
    fn reduce(
        &mut self,
        key: K::Ref<'_>,
        values: &mut Values<V>,
        out: &mut Out<L, W>,
    ) -> Result<()> {
        (self.0)(key, values, out)
    }
}

/// Gives the start of a key's payload that decides its group.
pub(crate) type Grouping = fn(&[u8]) -> Result<&[u8]>;

/// A reducer or a combiner, as the engine runs it.
pub(crate) struct ReduceSide<K, V, F> {
    pub make: F,
    pub grouping: Option<Grouping>,
    pub route: Option<Arc<Route>>,
    pub reads: PhantomData<fn(K, V)>,
}

impl<K: Field, V: Field, R: Reducer<K, V>, F: Fn(Task) -> Result<R>> ReduceSide<K, V, F> {
    fn run(&self, task: Task, sorted: &mut Sorted, output: &mut Emitter) -> Result<()> {
        let mut reducer = (self.make)(task)?;
        let mut out = Out::new(task, output, self.route.as_deref(), false);
        let (mut key, mut repeated) = (Vec::new(), Vec::new());
        while let Some(first) = sorted.peek()? {
            first.key.clone_into(&mut key);
            let mut values = Values {
                sorted,
                prefix: self.grouping.map(|grouping| grouping(&key)).transpose()?,
                started: false,
                repeated: &mut repeated,
                repeats: 0,
                values: PhantomData,
            };
            if let Err(error) = reducer.reduce(K::decode(&key)?, &mut values, &mut out) {
                let key = K::decode(&key)?;
                return Err(error.at(name_key(|text| key.render(text))));
            }
            values.repeats = 0;
            while values.next_payload()?.is_some() {
                values.repeats = 0;
            }
        }
        reducer.finish(&mut out)?;
        out.finish()
    }
}

impl<K: Field, V: Field, R: Reducer<K, V>, F> howdah_engine::Reducer for ReduceSide<K, V, F>
where
    F: Fn(Task) -> Result<R> + Send + Sync,
{
    fn reduce(
        &self,
        context: &Context,
        input: &mut Sorted,
        output: &mut Emitter,
    ) -> howdah_engine::Result<()> {
        self.run(Task { context, input: 0 }, input, output).map_err(Error::into_failure)
    }
}

/// Names the key that `render` writes, for a message.
#[cold]
pub(crate) fn name_key(render: impl FnOnce(&mut Vec<u8>)) -> String {
    const SHOWN_BYTES: usize = 100;
    let mut text = Vec::new();
    render(&mut text);
    text.truncate(SHOWN_BYTES);
    format!("key {:?}", String::from_utf8_lossy(&text))
}
