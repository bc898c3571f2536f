//! Commands that join files: `-getmerge`, `-appendToFile` and `-concat`.

use std::collections::HashSet;
use std::io::{self, BufReader, Read, Write};

use howdah_storage::{Bare, Change, Error};

use super::copy::destination;
use super::{Args, Failure, Item, Result, Shell};

pub(super) fn getmerge(shell: &mut Shell, args: &Args) -> Result {
    let (texts, text) = args.sources_and_destination();
    let target = destination(shell, text, Bare::Local)?;
    if target.is_dir() {
        return Err(Failure::at(text, "Is a directory"));
    }
    let mut files = Vec::new();
    for source in shell.gather(texts, Bare::Default)? {
        files.extend(if source.status.is_dir { shell.children(&source)? } else { vec![source] });
    }
    if shell.failed {
        return Ok(());
    }
    files.retain(|file| !file.status.is_dir);
    let storage = shell.storage.clone();
    let mut merged = storage.pending(&target.location)?;
    shell.at_once(&files, Item::small_content, |_, file, content| {
        let mut tail = match content? {
            Some(content) => content,
            None => merged.append_file(file.location()).map(|()| Vec::new())?,
        };
        if args.has("nl") && (file.status.len > 0 || !args.has("skip-empty-file")) {
            tail.push(b'\n');
        }
        Ok(merged.write_all(&tail).map_err(|cause| Error::io(&target.location, cause))?)
    })?;
    Ok(merged.publish_over()?)
}

pub(super) fn append_to_file(shell: &mut Shell, args: &Args) -> Result {
    let (texts, text) = args.sources_and_destination();
    let target = destination(shell, text, Bare::Default)?;
    let from_input = texts.contains(&"-");
    if from_input && texts.len() > 1 {
        let problem = "stdin (-) must be the sole input argument when present";
        return Err(Failure::Refused(problem.to_owned()));
    }
    let files = if from_input { Vec::new() } else { shell.gather(texts, Bare::Local)? };
    // Nothing is added unless all can be, so that the corrected command adds nothing twice.
    if shell.failed {
        return Ok(());
    }
    let storage = &shell.storage;
    let real = storage.canonical(&target.location);
    for file in &files {
        file.require_file()?;
        if storage.canonical(file.location()) == real {
            return Err(Failure::at(&file.shown, "Cannot append a file to itself"));
        }
    }
    let mut sink = match target.status {
        Some(_) => storage.append(&target.location)?,
        None => storage.create(&target.location)?,
    };
    let mut add = |source: &mut dyn Read| {
        io::copy(&mut BufReader::with_capacity(1 << 20, source), &mut sink)
            .map_err(|cause| Error::io(&target.location, cause))
    };
    if from_input {
        add(&mut io::stdin().lock())?;
    }
    for file in &files {
        add(&mut storage.open(file.location())?)?;
    }
    Ok(sink.close()?)
}

pub(super) fn concat(shell: &mut Shell, args: &Args) -> Result {
    let target = destination(shell, args.operands[0], Bare::Default)?.into_item()?;
    let sources = shell.gather(&args.operands[1..], Bare::Default)?;
    if shell.failed {
        return Ok(());
    }
    let storage = &shell.storage;
    let parts: Vec<&Item> = [&target].into_iter().chain(&sources).collect();
    let mut seen = HashSet::new();
    for part in &parts {
        part.require_file()?;
        if !seen.insert(storage.canonical(part.location())) {
            return Err(Failure::at(&part.shown, "Is given more than once"));
        }
    }
    let mut joined = storage.pending(target.location())?;
    parts.iter().try_for_each(|part| joined.append_file(part.location()))?;
    joined.publish_over()?;
    storage.sync(target.location())?;
    storage.sync(&target.location().join(".."))?;
    storage.change(target.location(), Change::Permissions(target.status.permissions))?;
    Ok(sources.iter().try_for_each(|source| storage.delete(source.location()))?)
}
