//! What mappers read. A source turns each batch of a file into items that borrow from it.

use std::marker::PhantomData;

use howdah_engine::Chunk;
use howdah_formats::{Batch, DataType, InputFormat, Schema, lines, words};
use howdah_pattern::Pattern;
use howdah_settings::Settings;

use crate::map::{PerTask, Shared};
use crate::{Error, Field, Format, Mapped, Mapper, Out, Result, Task};

/// Where the maps of a source come from.
pub enum Origin {
    Files(InputFormat),
    Tasks(u32),
}

/// The start of a pipeline: a way to read a job's input as items.
///
/// An error from a mapper is reported with the file and the place of the item that caused it.
pub trait Source: Sized + Send + Sync + 'static {
    /// What the mapper is called with.
    type Item<'a>;

    /// Calls `map` with each item.
    ///
    /// ```
    /// # use howdah_api::*;
    /// let trial = Trial::of(|| {
    ///     Lines.map(|line, out| out.emit(line, line.len() as i64)).unsorted()
    /// });
    /// let output = trial.text("pear").run()?;
    /// assert_eq!(output.text, "pear\t4\n");
    /// # Ok::<_, Error>(())
    /// ```
    fn map<K: Field, V: Field, F>(self, map: F) -> Mapped<K, V>
    where
        F: Fn(Self::Item<'_>, &mut Out<K, V>) -> Result<()> + Send + Sync + 'static,
    {
        Mapped::new(Shared(self, map), true)
    }

    /// Gives each item to a [`Mapper`], which `setup` makes at the start of each task.
    fn map_with<M: Mapper<Self>, F>(self, setup: F) -> Mapped<M::Key, M::Value>
    where
        F: Fn(Task) -> Result<M> + Send + Sync + 'static,
    {
        Mapped::new(PerTask(self, setup), false)
    }

    #[doc(hidden)]
    fn origin(&self, settings: &Settings) -> Result<Origin> {
        Format::Text.input(settings).map(Origin::Files)
    }

    /// Visits the items in a batch of a file.
    #[doc(hidden)]
    fn for_each(&self, _: &Chunk, _: impl FnMut(Self::Item<'_>) -> Result<()>) -> Result<()> {
        Ok(())
    }

    /// Visits the items of the task with this number, which reads no file.
    #[doc(hidden)]
    fn generate(&self, _: u32, _: impl FnOnce(Self::Item<'_>) -> Result<()>) -> Result<()> {
        Ok(())
    }
}

/// Each line as `&[u8]`, without its end. From another [`Format`], each value as text.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| Lines.map(|line, out| out.emit(line, ())).sort());
/// let output = trial.text("b b\r\na").run()?;
/// assert_eq!(output.text, "a\nb b\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Lines;

impl Source for Lines {
    type Item<'a> = &'a [u8];

    #[inline]
    fn for_each(&self, chunk: &Chunk, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let Batch::Lines { bytes, .. } = chunk.batch else { return texts(chunk, &mut visit) };
        lines::for_each(bytes, |line| visit(line).map_err(|error| blame(error, chunk, line)))
    }
}

/// Each word as `&[u8]`. As in Java, words end at spaces, tabs, form feeds and line ends.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| Words.map(|word, out| out.emit(word, ())).unsorted());
/// let output = trial.text(" to\tbe,\n").run()?;
/// assert_eq!(output.text, "to\nbe,\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Words;

impl Source for Words {
    type Item<'a> = &'a [u8];

    #[inline]
    fn for_each(&self, chunk: &Chunk, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        texts(chunk, &mut |text| {
            words::for_each(
                text,
                #[inline(always)]
                |word| visit(word).map_err(|error| blame(error, chunk, word)),
            )
        })
    }
}

/// Many whole lines at a time as `&[u8]`, with their ends, for a mapper that searches faster than
/// lines can be found. Where records are not lines, each comes alone.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     Blocks.map(|block, out| out.emit("bytes", Sum(block.len() as i64))).fold()
/// });
/// let output = trial.text("a\nb\n").run()?;
/// assert_eq!(output.text, "bytes\t4\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Blocks;

impl Source for Blocks {
    type Item<'a> = &'a [u8];

    fn for_each(&self, chunk: &Chunk, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        texts(chunk, &mut |text| visit(text).map_err(|error| blame(error, chunk, text)))
    }
}

/// The items of [`Lines`], [`Words`] or [`Blocks`] as `&str`. One that is not UTF-8 fails the job.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     Utf8(Words).map(|word, out| out.emit(word.to_uppercase(), ())).sort()
/// });
/// let output = trial.text("été").run()?;
/// assert_eq!(output.text, "ÉTÉ\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Utf8<S>(pub S);

impl<S: for<'a> Source<Item<'a> = &'a [u8]>> Source for Utf8<S> {
    type Item<'a> = &'a str;

    fn origin(&self, settings: &Settings) -> Result<Origin> {
        self.0.origin(settings)
    }

    #[inline]
    fn for_each(&self, chunk: &Chunk, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
        self.0.for_each(chunk, |bytes| visit(String::decode(bytes)?))
    }
}

/// Each match of a regular expression in each line, as `&str`.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     let codes = Matches::new(r"status=(\d+)", 1).unwrap();
///     codes.map(|code, out| out.emit(code, Sum(1))).fold()
/// });
/// let output = trial.text("status=200 status=200").run()?;
/// assert_eq!(output.text, "200\t2\n");
/// # Ok::<_, Error>(())
/// ```
pub struct Matches(Pattern);

impl Matches {
    /// Finds a pattern in Java's syntax, and gives one of its groups; 0 is the whole match.
    pub fn new(pattern: &str, group: usize) -> Result<Matches> {
        Ok(Matches(Pattern::new(pattern, group)?))
    }
}

impl Source for Matches {
    type Item<'a> = &'a str;

    #[inline]
    fn for_each(&self, chunk: &Chunk, visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let visited = self.0.for_each(chunk.batch, &chunk.schema.value, visit, Error::from);
        visited.map_err(|error| error.at(&chunk.range.location))
    }
}

/// Each row of this many bytes as `&[u8]`.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| Rows(3).map(|row, out| out.emit(&row[..1], &row[1..])).sort());
/// let output = trial.text("b22a11").run()?;
/// assert_eq!(output.text, "a\t11\nb\t22\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Rows(pub usize);

impl Source for Rows {
    type Item<'a> = &'a [u8];

    fn origin(&self, _: &Settings) -> Result<Origin> {
        Ok(Origin::Files(InputFormat::FixedWidth { key_len: self.0, value_len: 0 }))
    }

    #[inline]
    fn for_each(&self, chunk: &Chunk, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let Batch::Fixed { key_len, value_len, bytes } = chunk.batch else {
            return Err(Error::new("Rows cannot read another format"));
        };
        let visited = bytes.chunks_exact(key_len + value_len).try_for_each(&mut visit);
        visited.map_err(|error| error.at(&chunk.range.location))
    }
}

/// Each record as a key of the type `K` with a value of the type `V`, both borrowed.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     let pairs = Pairs::<String, String>::new(Format::KeyValueText);
///     pairs.map(|(key, value), out| out.emit(value, key)).sort()
/// });
/// let output = trial.text("ann\tparis").run()?;
/// assert_eq!(output.text, "paris\tann\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pairs<K, V>(Format, PhantomData<fn() -> (K, V)>);

impl<K: Field, V: Field> Pairs<K, V> {
    /// Reads files of this format. One that holds other types fails the job.
    pub fn new(format: Format) -> Self {
        Pairs(format, PhantomData)
    }
}

impl<K: Field, V: Field> Source for Pairs<K, V> {
    type Item<'a> = (K::Ref<'a>, V::Ref<'a>);

    fn origin(&self, settings: &Settings) -> Result<Origin> {
        self.0.input(settings).map(Origin::Files)
    }

    #[inline]
    fn for_each(
        &self,
        chunk: &Chunk,
        mut visit: impl FnMut(Self::Item<'_>) -> Result<()>,
    ) -> Result<()> {
        let Schema { key, value } = chunk.schema;
        for (found, wanted) in [(key, K::data_type()), (value, V::data_type())] {
            if *found != wanted {
                let (found, wanted) = (found.class_name(), wanted.class_name());
                let file = &chunk.range.location;
                return Err(Error::new(format_args!("{file} holds {found}, not {wanted}")));
            }
        }
        records(chunk, |key, value| visit((K::decode(key)?, V::decode(value)?)))
    }
}

/// Each [`Record`] in files of this format, whatever its types.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     let records = Untyped(Format::SequenceFile);
///     records.map(|record, out| out.emit(record.schema.key.class_name(), ())).sort()
/// });
/// let output = trial.records([(7, "a")]).run()?;
/// assert_eq!(output.text, "org.apache.hadoop.io.IntWritable\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Untyped(pub Format);

/// A record whose types are known only at run time.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// Its types.
    pub schema: &'a Schema,
    /// The payload of its key.
    pub key: &'a [u8],
    /// The payload of its value.
    pub value: &'a [u8],
}

impl Source for Untyped {
    type Item<'a> = Record<'a>;

    fn origin(&self, settings: &Settings) -> Result<Origin> {
        self.0.input(settings).map(Origin::Files)
    }

    #[inline]
    fn for_each(&self, chunk: &Chunk, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
        records(chunk, |key, value| visit(Record { schema: chunk.schema, key, value }))
    }
}

/// This many maps that read nothing. The mapper is called once in each, with its number.
///
/// ```
/// # use howdah_api::*;
/// let trial = Trial::of(|| {
///     Tasks(3).map(|task, out| out.emit("sum", Sum(task.into()))).fold()
/// });
/// let output = trial.run()?;
/// assert_eq!(output.text, "sum\t3\n");
/// # Ok::<_, Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Tasks(pub u32);

impl Tasks {
    /// The most maps that a job can keep track of.
    pub const LIMIT: u32 = 2_000_000;
}

impl Source for Tasks {
    type Item<'a> = u32;

    fn origin(&self, _: &Settings) -> Result<Origin> {
        Ok(Origin::Tasks(self.0))
    }

    fn generate(&self, index: u32, visit: impl FnOnce(u32) -> Result<()>) -> Result<()> {
        visit(index)
    }
}

/// Visits a block of lines whole, and any other batch value by value.
fn texts(chunk: &Chunk, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
    if let Batch::Lines { bytes, .. } = chunk.batch {
        return visit(bytes);
    }
    let mut text = Vec::new();
    records(chunk, |_, value| {
        if chunk.schema.value == DataType::Text {
            return visit(value);
        }
        text.clear();
        chunk.schema.value.render(value, &mut text);
        visit(&text)
    })
}

/// Visits keys and values, and blames an error on its record.
#[inline]
fn records(chunk: &Chunk, mut visit: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
    chunk.batch.try_for_each(|key, value| {
        visit(key, value).map_err(|error| match chunk.batch {
            Batch::Lines { .. } => blame(error, chunk, value),
            _ => {
                let key = crate::reduce::name_key(|text| chunk.schema.key.render(key, text));
                error.at(format_args!("{}, {key}", chunk.range.location))
            }
        })
    })
}

/// Blames an error on `item`, if that is a slice of a block of lines.
#[cold]
fn blame(error: Error, chunk: &Chunk, item: &[u8]) -> Error {
    let Batch::Lines { offset, bytes } = chunk.batch else { return error };
    let offset = offset + (item.as_ptr().addr() - bytes.as_ptr().addr()) as u64;
    error.at(format_args!("{}, at byte {offset}", chunk.range.location))
}
