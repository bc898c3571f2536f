//! `hadoop jar`: telling the jars that Howdah has built in from a user's own.
//!
//! A jar stands for a built-in if it is named like Hadoop's own, and is missing, is empty, or has
//! Apache's driver as its main class. The placeholders of `howdah install` are of the last kind.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use howdah_settings::Settings;
use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::commands::Run;
use crate::{Error, Result};

const MANIFEST: &str = "META-INF/MANIFEST.MF";
/// The main class is in a manifest's first section, so no more than this is read.
const MANIFEST_BYTES: u64 = 1 << 20;

/// A jar of Hadoop's whose work Howdah does itself.
pub(crate) struct BuiltInJar {
    /// Its file name matches `hadoop-*WORD*.jar`.
    word: &'static str,
    main_class: &'static str,
    /// Where Hadoop keeps it, without version and extension.
    pub path: &'static str,
    run: Run,
}

pub(crate) const BUILT_IN_JARS: &[BuiltInJar] = &[
    BuiltInJar {
        word: "streaming",
        main_class: "org.apache.hadoop.streaming.HadoopStreaming",
        path: "share/hadoop/tools/lib/hadoop-streaming",
        run: crate::streaming::run,
    },
    BuiltInJar {
        word: "examples",
        main_class: "org.apache.hadoop.examples.ExampleDriver",
        path: "share/hadoop/mapreduce/hadoop-mapreduce-examples",
        run: crate::examples::run,
    },
];

impl BuiltInJar {
    /// Writes a valid jar that stands for this one, and holds a manifest alone.
    pub fn write_placeholder(&self, file: File) -> io::Result<()> {
        let mut jar = ZipWriter::new(file);
        jar.start_file(MANIFEST, SimpleFileOptions::default())?;
        write!(jar, "Manifest-Version: 1.0\r\nMain-Class: {}\r\n\r\n", self.main_class)?;
        jar.finish()?;
        Ok(())
    }

    fn named_like(jar: &Path) -> Option<&'static Self> {
        let middle = jar.file_name()?.to_str()?.strip_prefix("hadoop")?.strip_suffix(".jar")?;
        BUILT_IN_JARS.iter().find(|built_in| middle.contains(built_in.word))
    }
}

/// `hadoop jar JAR ARGUMENT…`.
pub(crate) fn run(settings: Settings, args: &[String]) -> Result<u8> {
    let Some((name, args)) = args.split_first() else {
        return Err(Error::Jar("RunJar jarFile [mainClass] args...".to_owned()));
    };
    let jar = Path::new(name);
    let built_in = BuiltInJar::named_like(jar);
    let size = jar.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
    let main_class = match (built_in, size) {
        (Some(built_in), None | Some(0)) => return (built_in.run)(settings, args),
        (None, None) => {
            return Err(Error::Jar(format!("JAR does not exist or is not a normal file: {name}")));
        }
        _ => main_class(jar)
            .map_err(|cause| Error::Jar(format!("Not a valid JAR: {name}: {cause}")))?,
    };
    match built_in.filter(|built_in| main_class.as_deref() == Some(built_in.main_class)) {
        Some(built_in) => (built_in.run)(settings, args),
        None => crate::java::jar(&settings, jar, args),
    }
}

fn main_class(jar: &Path) -> ZipResult<Option<String>> {
    let mut archive = ZipArchive::new(File::open(jar)?)?;
    let mut manifest = Vec::new();
    match archive.by_name(MANIFEST) {
        Err(ZipError::FileNotFound) => return Ok(None),
        entry => entry?.take(MANIFEST_BYTES).read_to_end(&mut manifest)?,
    };
    // A line that starts with a space continues the one before.
    let manifest = String::from_utf8_lossy(&manifest).replace('\r', "").replace("\n ", "");
    let class = manifest.lines().find_map(|line| line.strip_prefix("Main-Class:"));
    Ok(class.map(|class| class.trim().to_owned()))
}
