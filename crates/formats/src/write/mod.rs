//! Writing records to a file. They are laid out in a buffer, which a [`drain`] stores when full.

mod drain;
mod format;
mod index;

use std::io;

use howdah_storage::{Location, Sink, Storage};

use crate::sequence::{MAP_FILE_DATA, SequenceEncoder};
use crate::{Codec, DataType, Error, Result, Schema, lines};
use drain::{BUFFER_LEN, Drain};
pub use format::{Compression, OutputFormat};
use index::Index;

/// Writes one output file. The same records always give the same bytes.
pub struct Writer {
    buffer: Vec<u8>,
    layout: Layout,
    drain: Drain,
    has_spare_core: bool,
    /// The file, for messages.
    location: Option<Location>,
}

enum Layout {
    /// The usual case of text: both fields are text, and the separator is one byte.
    PlainText {
        separator: u8,
        always_separate: bool,
    },
    Text {
        separator: Vec<u8>,
        always_separate: bool,
        schema: Schema,
    },
    Sequence(Box<SequenceEncoder>, Option<Box<Index>>),
    Raw,
    Null,
}

impl Writer {
    /// Makes the file at `location`, or the folder for a MapFile, and starts writing it.
    pub fn create(
        storage: &Storage,
        location: &Location,
        format: &OutputFormat,
        codec: Option<Codec>,
        schema: &Schema,
    ) -> Result<Writer> {
        let &OutputFormat::MapFile { compression } = format else {
            let mut writer = Writer::new(storage.create_output(location)?, format, codec, schema)?;
            writer.location = Some(location.clone());
            return Ok(writer);
        };
        let (data, format) =
            (location.join(MAP_FILE_DATA), OutputFormat::SequenceFile { compression });
        let mut writer = Writer::create(storage, &data, &format, codec, schema)?;
        if let Layout::Sequence(_, index) = &mut writer.layout {
            *index = Some(Box::new(Index::create(storage, location, &schema.key)?));
        }
        Ok(writer)
    }

    /// Starts writing to a stream. A MapFile is two files, and needs [`create`](Self::create).
    pub fn new(
        sink: Box<dyn Sink>,
        format: &OutputFormat,
        codec: Option<Codec>,
        schema: &Schema,
    ) -> Result<Writer> {
        let layout = match *format {
            OutputFormat::Text { ref separator, always_separate } => match separator[..] {
                [separator] if *schema == Schema::TEXT => {
                    Layout::PlainText { separator, always_separate }
                }
                _ => Layout::Text {
                    separator: separator.clone(),
                    always_separate,
                    schema: schema.clone(),
                },
            },
            OutputFormat::SequenceFile { compression } => {
                Layout::Sequence(Box::new(SequenceEncoder::new(schema, compression, codec)), None)
            }
            OutputFormat::MapFile { .. } => {
                return Err(Error::Write(io::Error::other("a MapFile needs a folder to go in")));
            }
            OutputFormat::Raw => Layout::Raw,
            OutputFormat::Null => Layout::Null,
        };
        let drain = Drain::new(sink, format.file_codec(codec)).map_err(Error::Write)?;
        Ok(Writer { buffer: Vec::new(), layout, drain, has_spare_core: true, location: None })
    }

    /// Says whether a core is free for a thread that stores the bytes. If none is, they are better
    /// stored while they are still in this one's cache.
    #[must_use]
    pub fn with_spare_core(mut self, has_spare_core: bool) -> Writer {
        self.has_spare_core = has_spare_core;
        self
    }

    /// Adds a record, given as payloads of the schema's types.
    #[inline]
    pub fn write(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        let buffer = &mut self.buffer;
        match self.layout {
            Layout::PlainText { separator, always_separate } => {
                buffer.extend_from_slice(key);
                if always_separate || !value.is_empty() {
                    buffer.push(separator);
                    buffer.extend_from_slice(value);
                }
                buffer.push(b'\n');
            }
            Layout::Raw => {
                buffer.extend_from_slice(key);
                buffer.extend_from_slice(value);
            }
            _ => self.lay_out(key, value)?,
        }
        if self.buffer.len() < BUFFER_LEN { Ok(()) } else { self.send() }
    }

    /// Adds text that is already in its final form. Formats other than text and raw bytes get each
    /// line as a key with an empty value.
    pub fn write_lines(&mut self, mut bytes: &[u8]) -> Result<()> {
        if let Layout::Sequence(..) | Layout::Null = self.layout {
            return lines::for_each(bytes, |line| self.write(line, b""));
        }
        while let Some(fitting) = bytes.split_off(..BUFFER_LEN.saturating_sub(self.buffer.len())) {
            self.buffer.extend_from_slice(fitting);
            self.send()?;
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    /// Completes the output, and returns the number of bytes stored.
    pub fn finish(mut self) -> Result<u64> {
        let mut index_len = 0;
        if let Layout::Sequence(mut encoder, index) =
            std::mem::replace(&mut self.layout, Layout::Null)
        {
            encoder.finish(&mut self.buffer).map_err(|cause| self.error(cause))?;
            index_len = index.map_or(Ok(0), |index| index.finish())?;
        }
        let file = self.drain.finish(&self.buffer).map_err(|cause| self.error(cause))?;
        file.sink.finish()?;
        Ok(file.len + index_len)
    }

    /// The part of [`write`](Self::write) that is not worth inlining.
    fn lay_out(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        let buffer = &mut self.buffer;
        match &mut self.layout {
            Layout::Text { separator, always_separate, schema } => {
                let has_key = !matches!(schema.key, DataType::Null);
                let has_value = !matches!(schema.value, DataType::Null);
                if has_key {
                    schema.key.render(key, buffer);
                }
                if has_key && has_value && (*always_separate || !value.is_empty()) {
                    buffer.extend_from_slice(separator);
                }
                if has_value {
                    schema.value.render(value, buffer);
                }
                if has_key || has_value {
                    buffer.push(b'\n');
                }
            }
            Layout::Sequence(encoder, index) => match (encoder.append(key, value, buffer), index) {
                (Ok(offset), Some(index)) => index.add(key, offset)?,
                (Ok(_), None) => {}
                (Err(cause), _) => return Err(self.error(cause)),
            },
            Layout::PlainText { .. } | Layout::Raw | Layout::Null => {}
        }
        Ok(())
    }

    #[cold]
    fn send(&mut self) -> Result<()> {
        let send = if self.has_spare_core { Drain::send } else { Drain::store };
        send(&mut self.drain, &mut self.buffer).map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: io::Error) -> Error {
        match &self.location {
            Some(location) => howdah_storage::Error::io(location, cause).into(),
            None => Error::Write(cause),
        }
    }
}

impl Drop for Writer {
    /// Leaves no thread writing to a file that the caller is about to discard.
    fn drop(&mut self) {
        drop(self.drain.close());
    }
}
