//! Users' paths and records, as they are shown in a message.

use std::env;
use std::path::Path;

/// `path` as the user would type it in the current folder.
pub(crate) fn relative(path: &Path) -> &Path {
    env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

/// `word` as a shell must be given it.
pub(crate) fn quote(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}

/// The start of `bytes`, with what a terminal would hide or obey spelt out: that is often the fault.
pub(crate) fn printable(bytes: &[u8]) -> String {
    const SHOWN: usize = 300;
    let mut text = String::new();
    for chunk in bytes[..bytes.len().min(SHOWN)].utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\t' | '"' | '\'' | '\\' => text.push(c),
                _ => text.extend(c.escape_debug()),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    match bytes.len() {
        0 => "(empty)".to_owned(),
        1..=SHOWN => text,
        _ => text + "…",
    }
}
