//! Showing any file as text, for `hadoop fs -text`.

use std::io::{self, Write};

use howdah_storage::{Location, Storage};

use crate::read::stored::Stored;
use crate::{Codec, Error, FileRange, InputFormat, Reader, Result, sequence};

/// Writes a file decompressed or, if it is a SequenceFile, as lines of key, tab and value.
///
/// gzip and SequenceFiles are known by their content, and other codecs by the file's suffix.
/// Anything else is copied. A failure of `out` is an [`Error::Write`].
pub fn print_as_text(storage: &Storage, location: &Location, out: &mut dyn Write) -> Result<()> {
    let file = FileRange::whole(&storage.status(location)?);
    let mut stored = Stored::new(file.clone(), None);
    let mut window = stored.window(storage)?;
    window.require(sequence::MAGIC_LEN).map_err(|cause| stored.error(0, cause))?;
    if sequence::is_magic(window.bytes()) {
        return print_records(storage, &file, out);
    }
    if let codec @ Some(_) = codec_of(location.name(), window.bytes()) {
        stored = Stored::new(file, codec);
        window = stored.window(storage)?;
    }
    while window.require(1).map_err(|cause| stored.error(window.position(), cause))? {
        out.write_all(window.take(window.bytes().len())).map_err(Error::Write)?;
    }
    Ok(())
}

/// Whether [`print_as_text`] copies a file of this name and content as it is.
pub fn is_plain_text(name: &str, content: &[u8]) -> bool {
    !sequence::is_magic(content) && codec_of(name, content).is_none()
}

fn codec_of(name: &str, start: &[u8]) -> Option<Codec> {
    if start.starts_with(b"\x1f\x8b") { Some(Codec::Gzip) } else { Codec::from_suffix(name) }
}

fn print_records(storage: &Storage, file: &FileRange, out: &mut dyn Write) -> Result<()> {
    let mut reader = Reader::open(storage, &InputFormat::SequenceFile { as_text: true }, file)?;
    let mut out = io::BufWriter::new(out);
    while let Some(batch) = reader.next_batch()? {
        batch
            .try_for_each(|key, value| {
                [key, b"\t", value, b"\n"].iter().try_for_each(|part| out.write_all(part))
            })
            .map_err(Error::Write)?;
    }
    out.flush().map_err(Error::Write)
}
