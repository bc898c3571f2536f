//! `dumptb` and `loadtb`, which move typed bytes between files and a pipe.

use std::io::{self, BufRead, Write};

use howdah_formats::{
    Compression, DataType, FileRange, InputFormat, OutputFormat, Reader, Schema, Writer,
    list_inputs, typed_bytes,
};
use howdah_settings::Settings;
use howdah_storage::{Bare, Storage};

use crate::generic::GenericOptions;
use crate::{Error, Result};

/// Prints the records of the text files or SequenceFiles at a path.
pub(super) fn dump(mut settings: Settings, args: &[String]) -> Result<u8> {
    let paths @ [_] = GenericOptions::apply_leading(&mut settings, args)? else {
        return Err(Error::Usage("Usage: mapred streaming dumptb PATH".to_owned()));
    };
    let storage = Storage::new(&settings);
    let (mut out, mut objects) = (io::stdout().lock(), Vec::new());
    for file in list_inputs(&storage, paths, Bare::Default, false)? {
        let mut reader = Reader::open(&storage, &InputFormat::Auto, &FileRange::whole(&file))?;
        let schema = reader.schema().clone();
        while let Some(batch) = reader.next_batch()? {
            objects.clear();
            batch.try_for_each(|key, value| -> Result<()> {
                typed_bytes::encode(&schema.key, key, &mut objects);
                typed_bytes::encode(&schema.value, value, &mut objects);
                Ok(())
            })?;
            out.write_all(&objects)?;
        }
    }
    out.flush()?;
    Ok(0)
}

/// Stores standard input as a new SequenceFile.
pub(super) fn load(mut settings: Settings, args: &[String]) -> Result<u8> {
    let [path] = GenericOptions::apply_leading(&mut settings, args)? else {
        return Err(Error::Usage("Usage: mapred streaming loadtb PATH".to_owned()));
    };
    let storage = Storage::new(&settings);
    let file = storage.resolve(path, Bare::Default)?;
    if storage.exists(&file)? {
        return Err(Error::Usage(format!("{file} exists already")));
    }
    let format = OutputFormat::SequenceFile { compression: Compression::None };
    let schema = Schema { key: DataType::TypedBytes, value: DataType::TypedBytes };
    let writer = Writer::create(&storage, &file, &format, None, &schema)?;
    copy_records(io::stdin().lock(), writer).inspect_err(|_| drop(storage.delete(&file)))?;
    Ok(0)
}

fn copy_records(mut input: impl BufRead, mut writer: Writer) -> Result<()> {
    let mut pending = Vec::new();
    while let block @ [_, ..] = input.fill_buf()? {
        pending.extend_from_slice(block);
        let read = block.len();
        input.consume(read);
        let mut rest = &pending[..];
        while let Some(key_len) = typed_bytes::object_len(rest)?
            && let Some(value_len) = typed_bytes::object_len(&rest[key_len..])?
        {
            writer.write(&rest[..key_len], &rest[key_len..][..value_len])?;
            rest = &rest[key_len + value_len..];
        }
        pending.drain(..pending.len() - rest.len());
    }
    if !pending.is_empty() {
        return Err(io::Error::other("standard input ends in the middle of a record").into());
    }
    writer.finish()?;
    Ok(())
}
