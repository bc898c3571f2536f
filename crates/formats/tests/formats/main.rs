//! Tests of the crate's public interface, on real files in a scratch folder.

mod codecs;
mod inputs;
mod reading;
mod sequence_files;
mod writing;

use std::path::Path;

use howdah_formats::{
    Codec, FileRange, InputFormat, OutputFormat, Reader, Result, Schema, Writer, print_as_text,
};
use howdah_settings::Settings;
use howdah_storage::{Location, Storage};
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

type Record = (Vec<u8>, Vec<u8>);

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn settings(pairs: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::default();
    pairs.iter().for_each(|&(name, value)| settings.set(name, value));
    settings
}

fn record(key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Record {
    (key.as_ref().into(), value.as_ref().into())
}

/// Lines that all differ, and that no codec packs to less than a third.
fn numbered_lines(count: u64) -> Vec<u8> {
    let line = |n: u64| format!("{n} {:x}\n", n.pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (0..count).map(line).collect::<String>().into_bytes()
}

/// A file that Hadoop wrote.
fn sample(name: &str) -> Location {
    Location::local(Path::new(env!("CARGO_MANIFEST_DIR")))
        .join("../../tests/conformance/data/formats")
        .join(name)
}

struct Scratch {
    folder: TempDir,
    storage: Storage,
}

impl Scratch {
    fn new() -> Scratch {
        let folder = TempDir::new().unwrap();
        Scratch { storage: Storage::with_home(&Settings::default(), folder.path()), folder }
    }

    fn at(&self, name: &str) -> Location {
        Location::local(self.folder.path()).join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> Location {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self.at(name)
    }

    fn bytes(&self, file: &Location) -> Vec<u8> {
        self.storage.read(file).unwrap()
    }

    fn write(
        &self,
        name: &str,
        format: &OutputFormat,
        codec: Option<Codec>,
        schema: &Schema,
        records: &[Record],
    ) -> Result<Location> {
        let file = self.at(&format!("{name}{}", format.file_suffix(codec)));
        let mut writer = Writer::create(&self.storage, &file, format, codec, schema)?;
        records.iter().try_for_each(|(key, value)| writer.write(key, value))?;
        writer.finish().map(|_| file)
    }

    fn compress(&self, name: &str, codec: Codec, bytes: &[u8]) -> Location {
        let records = [record(bytes, "")];
        self.write(name, &OutputFormat::Raw, Some(codec), &Schema::TEXT, &records).unwrap()
    }

    fn read_range(&self, format: &InputFormat, range: &FileRange) -> Result<Vec<Record>> {
        let mut reader = Reader::open(&self.storage, format, range)?;
        let mut records = Vec::new();
        while let Some(batch) = reader.next_batch()? {
            let before = records.len() as u64;
            batch.try_for_each(|key, value| -> Result<()> {
                records.push(record(key, value));
                Ok(())
            })?;
            assert_eq!(before + batch.count(), records.len() as u64);
        }
        Ok(records)
    }

    fn read(&self, format: &InputFormat, file: &Location) -> Result<Vec<Record>> {
        self.read_range(format, &FileRange::whole(&self.storage.status(file)?))
    }

    /// The records of each range, when the file is cut every `size` bytes.
    fn read_cut(&self, format: &InputFormat, file: &Location, size: u64) -> Vec<Vec<Record>> {
        let len = self.storage.status(file).unwrap().len;
        let range = |start| FileRange { location: file.clone(), start, len: size.min(len - start) };
        let starts = (0..len).step_by(size as usize);
        starts.map(|start| self.read_range(format, &range(start)).unwrap()).collect()
    }

    fn text(&self, file: &Location) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        print_as_text(&self.storage, file, &mut text).map(|()| text)
    }
}

fn values(records: Vec<Record>) -> Vec<Vec<u8>> {
    records.into_iter().map(|(_, value)| value).collect()
}
