//! `hdfs namenode -format`, with which most tutorials begin.
//!
//! The embedded store needs no formatting, so the command succeeds as it is. It empties the store
//! only on a typed "Y" or with `-force`, and never touches a real cluster.

use std::io::{self, Write};

use howdah_settings::Settings;
use howdah_storage::{Location, Status, Storage, Volume};

use crate::Result;
use crate::generic::GenericOptions;
use crate::log::Logger;

const LOG: Logger = Logger("namenode.NameNode");

pub(crate) fn run(mut settings: Settings, args: &[String]) -> Result<u8> {
    let args = GenericOptions::apply_leading(&mut settings, args)?;
    let has = |option: &str| args.iter().any(|word| word.eq_ignore_ascii_case(option));
    if !has("-format") {
        return crate::apache::needs_cluster(settings, args);
    }
    let storage = Storage::new(&settings);
    let root = Location::root(Volume::Store);
    let folder = storage.local_path(&root).unwrap_or_default();
    let folder = folder.display();
    let entries = storage.list(&root)?;
    if holds_a_file(&storage, &entries)? {
        let question = format!("Re-format filesystem in {folder}, erasing every file? (Y or N) ");
        if !(has("-force") || !has("-nonInteractive") && confirmed(&question)?) {
            LOG.info(format_args!("Storage directory {folder} is ready; its files were kept."));
            return Ok(0);
        }
        entries.iter().try_for_each(|entry| storage.delete(&entry.location))?;
        storage.mkdirs(&storage.user_folder(&Volume::Store))?;
    }
    LOG.info(format_args!("Storage directory {folder} has been successfully formatted."));
    Ok(0)
}

fn holds_a_file(storage: &Storage, entries: &[Status]) -> Result<bool> {
    for entry in entries {
        if entry.is_link || !entry.is_dir || holds_a_file(storage, &storage.list(&entry.location)?)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn confirmed(question: &str) -> io::Result<bool> {
    write!(io::stderr(), "{question}")?;
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 {
        writeln!(io::stderr())?;
    }
    Ok(matches!(answer.trim().to_ascii_lowercase().as_str(), "y" | "yes"))
}
