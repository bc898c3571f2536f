//! `howdah new`: a copy of one of the folders in `samples/`.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use howdah_storage::console;

const EXAMPLE: &str = "\
Example:
  howdah new python wordcount
  wordcount/run.sh";

/// The folder that this binary was built from. It may be gone, or on another machine.
const BUILT_FROM: &str = env!("CARGO_MANIFEST_DIR");

/// Write a working word count to start from, with its run script
///
/// It never overwrites: if DIR holds a file of the same name as one of these, nothing is written.
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct New {
    /// The language of the mapper and the reducer
    #[arg(ignore_case = true)]
    language: Language,
    /// The folder to write into, which is made if need be
    dir: PathBuf,
    /// For Rust: a checkout of Howdah, whose library the job will use [default: the one that this
    /// binary was built from]
    #[arg(long, value_name = "DIR")]
    checkout: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Python,
    #[value(alias = "sh", alias = "bash")]
    Shell,
    #[value(alias = "c++")]
    Cpp,
    Php,
    Java,
    Rust,
}

/// Each file's name within the folder, and its text.
type Files = Vec<(&'static str, String)>;

macro_rules! embedded {
    ($folder:literal: $($name:literal),+) => {
        vec![$(($name, include_str!(concat!("../samples/", $folder, "/", $name)).to_owned())),+]
    };
}

impl New {
    pub fn execute(self) -> anyhow::Result<u8> {
        let mut files = match self.language {
            Language::Python => embedded!("python": "mapper.py", "reducer.py", "run.sh"),
            Language::Shell => embedded!("shell": "mapper.sh", "reducer.sh", "run.sh"),
            Language::Cpp => embedded!("cpp": "mapper.cpp", "reducer.cpp", "run.sh"),
            Language::Php => embedded!("php": "mapper.php", "reducer.php", "run.sh"),
            Language::Java => embedded!("java": "WordCount.java", "run.sh"),
            Language::Rust => rust_sample(self.checkout.as_deref().unwrap_or(BUILT_FROM.as_ref()))?,
        };
        files.extend(embedded!(".": "elephant.txt"));

        let mut paths = files.iter().map(|(name, _)| self.dir.join(name));
        if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
            bail!("{} exists, so nothing was written; choose another folder", taken.display());
        }
        for (name, text) in &files {
            let path = self.dir.join(name);
            create(&path, text).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        }

        let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
        let script = Path::new(".").join(&self.dir).join("run.sh");
        let script = shlex::try_quote(&script.to_string_lossy())?.into_owned();
        writeln!(console::stderr(), "Wrote {}. To run the job:\n  {script}", names.join(", "))?;
        Ok(0)
    }
}

/// The library is on no registry, so a job in Rust depends on a checkout by its path. The sample and
/// the lock file come from there too, and so suit that version of the library.
fn rust_sample(checkout: &Path) -> anyhow::Result<Files> {
    let library = checkout.join("crates/api").canonicalize().map_err(|_| {
        anyhow!(
            "a job in Rust needs Howdah's library, which is not in {}; \
             name a checkout of Howdah with --checkout",
            checkout.display()
        )
    })?;
    let library = library.to_str().ok_or_else(|| anyhow!("{library:?} is not UTF-8"))?;
    let read = |name: &str| {
        let path = checkout.join(name);
        fs::read_to_string(&path).map_err(|error| anyhow!("{}: {error}", path.display()))
    };
    // A string in JSON is one in TOML too.
    let manifest = read("samples/rust/Cargo.toml")?
        .replace(r#""../../crates/api""#, &serde_json::to_string(library)?);
    Ok(vec![
        ("Cargo.toml", manifest + "\n# It is no part of a workspace around it.\n[workspace]\n"),
        ("Cargo.lock", read("Cargo.lock")?),
        ("src/main.rs", read("samples/rust/src/main.rs")?),
        ("run.sh", read("samples/rust/run.sh")?),
    ])
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mode = if text.starts_with("#!") { 0o777 } else { 0o666 };
    let mut file = OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?;
    file.write_all(text.as_bytes())
}
