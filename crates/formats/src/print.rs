//! Showing any file as text, for `hadoop fs -text`.

use std::io::{self, Write};

use howdah_storage::{Location, Storage};

use crate::read::starts_with;
use crate::read::stored::Stored;
use crate::read::window::Window;
use crate::{Codec, Error, FileRange, InputFormat, Reader, Result, sequence};

/// Writes a file decompressed or, if it is a SequenceFile, as lines of key, tab and value.
///
/// gzip and SequenceFiles are known by their content, and other codecs by the file's suffix.
/// Anything else is copied. A failure of `out` is an [`Error::Write`].
pub fn print_as_text(storage: &Storage, location: &Location, out: &mut dyn Write) -> Result<()> {
    let file = FileRange::whole(&storage.status(location)?);
    if starts_with(storage, &file, None, sequence::has_magic)? {
        return print_records(storage, &file, out);
    }
    let is_gzip = starts_with(storage, &file, None, has_gzip_magic)?;
    let codec = if is_gzip { Some(Codec::Gzip) } else { Codec::from_suffix(location.name()) };
    let stored = Stored::new(file, codec);
    let mut window = stored.window(storage)?;
    while window.fill().map_err(|cause| stored.error(window.position(), cause))? {
        out.write_all(window.take(window.bytes().len())).map_err(Error::Write)?;
    }
    Ok(())
}

fn has_gzip_magic(window: &mut Window) -> io::Result<bool> {
    Ok(window.require(2)? && window.bytes().starts_with(b"\x1f\x8b"))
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
