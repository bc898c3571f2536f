//! Where a mapper's or a reducer's records go.

use howdah_formats::{OutputFormat, Schema, Writer, lines};
use howdah_shuffle::{Collector, Layout, Run};

use crate::{Context, Counter, Output, Result};

/// Takes a program's records, into the shuffle or into a part file.
pub struct Emitter<'a> {
    task: &'a Context<'a>,
    schema: &'a Schema,
    target: Target<'a>,
    /// Whether the shuffle wants to be told each record's partition.
    routed: bool,
    routed_key: Vec<u8>,
    records: u64,
    bytes: u64,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each task, on the hot path")]
enum Target<'a> {
    Shuffle(Collector),
    Part(Writer),
    /// A part that is made when its first record comes.
    Lazy(&'a Output),
    Nowhere,
}

impl<'a> Emitter<'a> {
    pub(super) fn to_shuffle(task: &'a Context<'a>, layout: Layout) -> Emitter<'a> {
        let routed = layout.partitioner.is_none();
        let target = Target::Shuffle(Collector::new(task.space(), layout));
        Emitter { routed, ..Emitter::new(task, &task.job().map_schema, target) }
    }

    pub(super) fn to_part(task: &'a Context<'a>) -> Result<Emitter<'a>> {
        let Some(output) = &task.job().output else {
            return Ok(Emitter::new(task, &task.job().map_schema, Target::Nowhere));
        };
        let target = match output.format {
            OutputFormat::Null => Target::Nowhere,
            _ if output.lazy => Target::Lazy(output),
            _ => Target::Part(open_part(task, output)?),
        };
        Ok(Emitter::new(task, &output.schema, target))
    }

    fn new(task: &'a Context<'a>, schema: &'a Schema, target: Target<'a>) -> Emitter<'a> {
        Emitter {
            task,
            schema,
            target,
            routed: false,
            routed_key: Vec::new(),
            records: 0,
            bytes: 0,
        }
    }

    /// The types of the records that it takes.
    pub fn schema(&self) -> &'a Schema {
        self.schema
    }

    /// Emits a record.
    #[inline(always)]
    pub fn emit(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.records += 1;
        self.bytes += (key.len() + value.len()) as u64;
        match &mut self.target {
            Target::Shuffle(collector) => Ok(collector.push(key, value)?),
            Target::Part(writer) => Ok(writer.write(key, value)?),
            _ => self.writer()?.map_or(Ok(()), |writer| Ok(writer.write(key, value)?)),
        }
    }

    /// Whether records must be emitted with [`emit_to`](Self::emit_to): the job's routing is
    /// [`Program`](crate::Routing::Program), and their next stop is a reducer.
    pub fn wants_partition(&self) -> bool {
        self.routed
    }

    /// Emits a record for one reducer. See [`wants_partition`](Self::wants_partition).
    pub fn emit_to(&mut self, partition: u32, key: &[u8], value: &[u8]) -> Result<()> {
        let mut routed_key = std::mem::take(&mut self.routed_key);
        routed_key.clear();
        routed_key.extend_from_slice(key);
        if self.routed {
            routed_key.extend_from_slice(&partition.to_be_bytes());
        }
        let emitted = self.emit(&routed_key, value);
        self.bytes -= (routed_key.len() - key.len()) as u64;
        self.routed_key = routed_key;
        emitted
    }

    /// What a text part puts between key and value, if the records go to one. Lines that are
    /// already in that form can be given to [`emit_lines`](Self::emit_lines).
    pub fn text_separator(&self) -> Option<&'a [u8]> {
        match (&self.target, &self.task.job().output.as_ref()?.format) {
            (Target::Part(_) | Target::Lazy(_), OutputFormat::Text { separator, .. }) => {
                Some(separator.as_ref())
            }
            _ => None,
        }
    }

    /// Writes whole lines to a text part as they are. See [`text_separator`](Self::text_separator).
    pub fn emit_lines(&mut self, bytes: &[u8]) -> Result<()> {
        self.records += lines::count(bytes);
        if !bytes.is_empty()
            && let Some(writer) = self.writer()?
        {
            writer.write_lines(bytes)?;
        }
        Ok(())
    }

    pub(super) fn records(&self) -> u64 {
        self.records
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Closes the part, or returns the sorted runs.
    pub(super) fn finish(self) -> Result<Vec<Run>> {
        self.task.check()?;
        match self.target {
            Target::Shuffle(collector) => return Ok(collector.finish()?),
            Target::Part(writer) => self.task.add(Counter::BYTES_WRITTEN, writer.finish()?),
            Target::Lazy(_) | Target::Nowhere => {}
        }
        Ok(Vec::new())
    }

    #[inline(never)]
    fn writer(&mut self) -> Result<Option<&mut Writer>> {
        if let Target::Lazy(output) = self.target {
            self.target = Target::Part(open_part(self.task, output)?);
        }
        Ok(if let Target::Part(writer) = &mut self.target { Some(writer) } else { None })
    }
}

fn open_part(task: &Context, output: &Output) -> Result<Writer> {
    let folder = task.output_dir()?.expect("a job with an output has a staging folder");
    let (number, suffix) = (task.attempt().task.index, output.format.file_suffix(output.codec));
    let part = folder.join(&format!("{}{number:05}{suffix}", output.prefix));
    let writer =
        Writer::create(task.storage(), &part, &output.format, output.codec, &output.schema)?;
    let writers =
        if task.job().reducers > 0 { task.job().reducers as usize } else { task.brief().map_count };
    // A server keeps a writer waiting, which takes no core.
    Ok(writer.with_spare_core(writers < task.slots() || task.storage().local_path(&part).is_none()))
}
