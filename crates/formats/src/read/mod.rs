//! Reading a range of a file as batches of records.
//!
//! [`stored`] opens the file and decompresses it into a [`window`]. A scanner for each kind of
//! format finds the records in the window that belong to the range.

mod ahead;
mod fixed;
pub(crate) mod stored;
mod text;
pub(crate) mod window;
mod xml;

use std::io;

use howdah_storage::Storage;

use crate::sequence::{self, Fields, SequenceScanner};
use crate::{Batch, Codec, DataType, FileRange, InputFormat, Pairs, Result, Schema};
use stored::Stored;
use text::TextScanner;
use window::Window;
use xml::XmlScanner;

/// Reads the records of one [`FileRange`].
pub struct Reader {
    stored: Stored,
    window: Window,
    scanner: Scanner,
    schema: Schema,
    pairs: Pairs,
}

enum Scanner {
    Lines(TextScanner),
    Delimited(TextScanner, Cut),
    FixedWidth { key_len: usize, value_len: usize },
    FixedLength(usize),
    Xml(Box<XmlScanner>),
    Sequence(Box<SequenceScanner>),
}

/// How a record of text becomes a key and a value.
#[derive(Clone, Copy)]
enum Cut {
    /// Its offset and itself, unless it is stored in this many bytes or more.
    OffsetIfUnder(usize),
    /// What comes before and after this byte.
    At(u8),
}

impl Reader {
    /// Opens a range that [`plan_splits`](crate::plan_splits) made, or a whole file.
    pub fn open(storage: &Storage, format: &InputFormat, range: &FileRange) -> Result<Reader> {
        let format = resolve_auto(storage, format, range)?;
        let codec = codec(format, range);
        let stored = match format {
            InputFormat::NLine { .. } => Stored::new(around_lines(storage, range, codec)?, codec),
            _ => Stored::new(range.clone(), codec),
        };
        let (window, scanner, schema) = if format.is_sequence_file() {
            let fields = match format {
                InputFormat::SequenceFile { as_text: true } => Fields::Text,
                InputFormat::SequenceFile { as_text: false } => Fields::Typed,
                _ => Fields::Serialized,
            };
            let (window, scanner) = SequenceScanner::open(storage, &stored, fields)?;
            let schema = scanner.schema();
            (window, Scanner::Sequence(Box::new(scanner)), schema)
        } else {
            let mut window = stored.window(storage)?;
            let (scanner, schema) = Scanner::start(format, range, &mut window, &stored)
                .map_err(|cause| stored.error(window.position(), cause))?;
            (window, scanner, schema)
        };
        Ok(Reader { stored, window, scanner, schema, pairs: Pairs::new() })
    }

    /// The types of this file's keys and values.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// How many of the range's bytes have been read, as they are stored.
    pub fn bytes_read(&self) -> u64 {
        self.stored.bytes_read()
    }

    /// The offset in the plain bytes after the last batch.
    pub(crate) fn position(&self) -> u64 {
        match &self.scanner {
            Scanner::Lines(text) | Scanner::Delimited(text, _) => text.position(&self.window),
            _ => self.window.position(),
        }
    }

    /// The next records, at least one, or `None` at the end of the range.
    pub fn next_batch(&mut self) -> Result<Option<Batch<'_>>> {
        let Reader { stored, window, scanner, pairs, .. } = self;
        let position = window.position();
        let failed = |cause| stored.error(position, cause);
        pairs.clear();
        match scanner {
            Scanner::Lines(text) => {
                let run = text.next(window, stored).map_err(failed)?;
                return Ok(run.map(|(offset, bytes)| Batch::Lines { offset, bytes }));
            }
            &mut Scanner::FixedWidth { key_len, value_len } => {
                let rows = fixed::next_rows(window, key_len + value_len, stored.end());
                let rows = rows.map_err(failed)?;
                return Ok(rows.map(|(_, bytes)| Batch::Fixed { key_len, value_len, bytes }));
            }
            &mut Scanner::FixedLength(len) => {
                if let Some((start, rows)) =
                    fixed::next_rows(window, len, stored.end()).map_err(failed)?
                {
                    for (offset, row) in (start..).step_by(len).zip(rows.chunks_exact(len)) {
                        pairs.push(&offset.to_be_bytes(), row);
                    }
                }
            }
            Scanner::Delimited(text, cut) => {
                while pairs.is_empty()
                    && let Some((offset, run)) = text.next(window, stored).map_err(failed)?
                {
                    text.for_each(run, |index, record, stored_len| {
                        cut.push(offset + index as u64, record, stored_len, pairs);
                    });
                }
            }
            Scanner::Xml(xml) => xml
                .read(window, stored.end(), pairs)
                .map_err(|cause| stored.error(window.position(), cause))?,
            Scanner::Sequence(records) => records
                .read(window, pairs)
                .map_err(|cause| stored.error(records.entry_start(), cause))?,
        }
        Ok((!pairs.is_empty()).then_some(Batch::Pairs(pairs)))
    }
}

impl Scanner {
    /// The scanner for any format but a SequenceFile, with the types that it yields.
    fn start(
        format: &InputFormat,
        range: &FileRange,
        window: &mut Window,
        stored: &Stored,
    ) -> io::Result<(Scanner, Schema)> {
        let mut text = || TextScanner::start(format.delimiter(), window, stored);
        Ok(match *format {
            InputFormat::FixedWidth { key_len, value_len } => {
                (Scanner::FixedWidth { key_len, value_len }, Schema::TEXT)
            }
            InputFormat::FixedLength { len } => {
                (Scanner::FixedLength(len), Schema { key: DataType::Long, value: DataType::Bytes })
            }
            InputFormat::Xml { ref begin, ref end } => {
                if range.start == 0 {
                    text::decode_utf16(window, stored)?;
                }
                (Scanner::Xml(Box::new(XmlScanner::new(begin, end))), Schema::TEXT)
            }
            InputFormat::KeyValueText { separator } => {
                (Scanner::Delimited(text()?, Cut::At(separator)), Schema::TEXT)
            }
            InputFormat::ShortText { limit, .. } => {
                (Scanner::Delimited(text()?, Cut::OffsetIfUnder(limit)), Schema::LINES)
            }
            InputFormat::NLine { .. } => {
                let mut text = text()?;
                text.keep_to(window, range.start, range.end())?;
                (Scanner::Lines(text), Schema::LINES)
            }
            _ if format.delimiter().is_some() => {
                (Scanner::Delimited(text()?, Cut::OffsetIfUnder(usize::MAX)), Schema::LINES)
            }
            _ => (Scanner::Lines(text()?), Schema::LINES),
        })
    }
}

impl Cut {
    #[inline]
    fn push(self, offset: u64, record: &[u8], stored_len: usize, pairs: &mut Pairs) {
        match self {
            Cut::OffsetIfUnder(limit) if stored_len >= limit => {}
            Cut::OffsetIfUnder(_) => pairs.push(&offset.to_be_bytes(), record),
            Cut::At(separator) => match memchr::memchr(separator, record) {
                Some(index) => pairs.push(&record[..index], &record[index + 1..]),
                None => pairs.push(record, b""),
            },
        }
    }
}

/// Whether a reader can find its records from the middle of `file`.
pub(crate) fn is_splittable(
    storage: &Storage,
    format: &InputFormat,
    file: &FileRange,
) -> Result<bool> {
    let format = resolve_auto(storage, format, file)?;
    let codec = codec(format, file);
    // Where a delimiter can overlap itself, as "\n\n" can, the matches depend on all that is before.
    let overlaps = |mark: &[u8]| (1..mark.len()).any(|skip| mark.starts_with(&mark[skip..]));
    Ok(match format {
        InputFormat::SequenceFile { .. } | InputFormat::SequenceFileAsBinary => true,
        InputFormat::FixedWidth { .. } | InputFormat::FixedLength { .. } => codec.is_none(),
        InputFormat::Xml { .. } if codec.is_some() => false,
        _ if codec.is_some_and(|codec| codec != Codec::Bzip2) => false,
        _ if format.delimiter().is_some_and(overlaps) => false,
        _ => !starts_with(storage, file, codec, text::is_utf16)?,
    })
}

/// The stored bytes to read for an `NLine` range, which counts plain ones.
fn around_lines(storage: &Storage, range: &FileRange, codec: Option<Codec>) -> Result<FileRange> {
    let (start, len) = if codec.is_some() {
        (0, u64::MAX)
    } else if range.start == 0 || starts_with(storage, range, None, text::is_utf16)? {
        (0, range.end())
    } else {
        // A reader skips to its first line end, which is then the one just before the range.
        (range.start - 1, range.len)
    };
    Ok(FileRange { start, len, ..range.clone() })
}

/// The codec of the file as a whole. A SequenceFile names its own, whatever it is called.
fn codec(format: &InputFormat, range: &FileRange) -> Option<Codec> {
    Codec::from_suffix(range.location.name()).filter(|_| !format.is_sequence_file())
}

fn resolve_auto<'f>(
    storage: &Storage,
    format: &'f InputFormat,
    range: &FileRange,
) -> Result<&'f InputFormat> {
    Ok(match format {
        InputFormat::Auto if starts_with(storage, range, None, sequence::has_magic)? => {
            &InputFormat::SequenceFile { as_text: false }
        }
        InputFormat::Auto => &InputFormat::LINES,
        _ => format,
    })
}

/// Applies `test` to a small window on the start of the range's file.
fn starts_with(
    storage: &Storage,
    range: &FileRange,
    codec: Option<Codec>,
    test: fn(&mut Window) -> io::Result<bool>,
) -> Result<bool> {
    let stored = Stored::new(FileRange { start: 0, len: 0, ..range.clone() }, codec);
    test(&mut stored.window(storage)?).map_err(|cause| stored.error(0, cause))
}
