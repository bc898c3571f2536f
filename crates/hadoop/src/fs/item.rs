//! Paths as the shell shows them: in the form in which the user typed them.

use std::io::Read;

use howdah_storage::{Bare, Location, Status, Storage, describe};

use super::{Failure, Result};

/// A file or folder that exists.
#[derive(Clone)]
pub(super) struct Item {
    pub(super) shown: String,
    pub(super) status: Status,
}

impl Item {
    pub(super) fn location(&self) -> &Location {
        &self.status.location
    }

    pub(super) fn children(&self, storage: &Storage) -> Result<Vec<Self>> {
        let child =
            |status: Status| Self { shown: below(&self.shown, status.location.name()), status };
        Ok(storage.list(self.location())?.into_iter().map(child).collect())
    }

    /// Whether a walk goes inside. It follows no link that it meets, so it cannot loop.
    pub(super) fn is_subfolder(&self) -> bool {
        self.status.is_dir && !self.status.is_link
    }

    /// The content of a file so small that opening it is most of the work. A pipe has no length.
    pub(super) fn small_content(storage: &Storage, item: &Item) -> Result<Option<Vec<u8>>> {
        const SMALL: u64 = 64 << 10;
        if !(1..=SMALL).contains(&item.status.len) {
            return Ok(None);
        }
        let mut content = Vec::with_capacity(item.status.len as usize + 1);
        let read = storage.open(item.location())?.take(SMALL + 1).read_to_end(&mut content);
        let len = read.map_err(|cause| howdah_storage::Error::io(item.location(), cause))?;
        Ok((len as u64 <= SMALL).then_some(content))
    }

    pub(super) fn require_file(&self) -> Result {
        if self.status.is_dir { Err(Failure::at(&self.shown, "Is a directory")) } else { Ok(()) }
    }

    /// Puts a storage error about this item in the user's spelling.
    pub(super) fn reword(&self, failure: Failure) -> Failure {
        reword(failure, self.location(), &self.shown)
    }
}

/// Cuts `items` into runs that can be moved or deleted in any order: one folder, or files with
/// different names. A glob gives those in ascending order.
pub(super) fn independent_runs(items: &[Item]) -> impl Iterator<Item = &[Item]> {
    items.chunk_by(|a, b| {
        !a.status.is_dir && !b.status.is_dir && a.location().name() < b.location().name()
    })
}

/// Puts a storage error about `place` in the user's spelling.
pub(super) fn reword(failure: Failure, place: &Location, shown: &str) -> Failure {
    match failure {
        Failure::Storage(howdah_storage::Error::Io { location, cause }) if location == *place => {
            Failure::at(shown, describe(&cause))
        }
        other => other,
    }
}

/// A path that a command is to write, which may exist.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) shown: String,
    pub(super) location: Location,
    pub(super) status: Option<Status>,
}

impl Place {
    /// The place that `text` names, with no glob expanded.
    pub(super) fn named(storage: &Storage, text: &str, bare: Bare) -> Result<Self> {
        let location = storage.resolve(text, bare)?;
        Ok(Self { shown: text.to_owned(), status: storage.find(&location)?, location })
    }

    pub(super) fn is_dir(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.is_dir)
    }

    /// The place in this folder that has the name of `like`.
    pub(super) fn child(&self, storage: &Storage, like: &Location) -> Result<Self> {
        if self.is_dir() { self.inside(like).looked_up(storage) } else { Ok(self.inside(like)) }
    }

    /// Like [`child`](Self::child), as if nothing were there.
    pub(super) fn inside(&self, like: &Location) -> Self {
        let location = self.location.join(like.name());
        Self { shown: below(&self.shown, location.name()), location, status: None }
    }

    /// This place with what is there now.
    pub(super) fn looked_up(self, storage: &Storage) -> Result<Self> {
        Ok(Self { status: storage.find(&self.location)?, ..self })
    }

    /// Fails unless there is a folder to make this place in. `new/` asks for `new` itself.
    pub(super) fn require_parent(&self, storage: &Storage) -> Result {
        let is_spelt_as_folder = matches!(self.shown.rsplit('/').next(), Some("" | "." | ".."));
        if !is_spelt_as_folder && storage.exists(&self.location.join(".."))? {
            return Ok(());
        }
        Err(Failure::at(&self.shown, format!("No such file or directory: `{}'", self.location)))
    }

    pub(super) fn taken(&self) -> Failure {
        Failure::at(&self.shown, "File exists")
    }

    pub(super) fn not_a_folder(&self) -> Failure {
        Failure::at(&self.shown, "Is not a directory")
    }

    pub(super) fn into_item(self) -> Result<Item> {
        let status = self.status.ok_or_else(|| Failure::missing(&self.shown))?;
        Ok(Item { shown: self.shown, status })
    }
}

impl From<Item> for Place {
    fn from(item: Item) -> Self {
        Self {
            shown: item.shown,
            location: item.status.location.clone(),
            status: Some(item.status),
        }
    }
}

/// All that a path or glob matches, each spelt like `text`: as a URL, absolute or relative.
pub(super) fn expand(storage: &Storage, text: &str, bare: Bare) -> Result<Vec<Item>> {
    let (start, path) = storage.split(text, bare)?;
    let before_path = &text[..text.len() - path.len()];
    let item = |status: Status| {
        let shown = if before_path.is_empty() && !path.starts_with('/') {
            relative(&start, &status.location)
        } else {
            format!("{before_path}{}", status.location.path())
        };
        Item { shown, status }
    };
    Ok(storage.glob(text, bare)?.into_iter().map(item).collect())
}

fn relative(from: &Location, to: &Location) -> String {
    let (mut common, mut path) = (from.clone(), String::new());
    while !to.starts_with(&common) && !common.is_root() {
        common = common.join("..");
        path.push_str("../");
    }
    path.push_str(to.path()[common.path().len()..].trim_start_matches('/'));
    if path.is_empty() { ".".to_owned() } else { path.trim_end_matches('/').to_owned() }
}

/// How `name` in `folder` is shown.
pub(super) fn below(folder: &str, name: &str) -> String {
    match folder {
        "." => name.to_owned(),
        _ => [folder.strip_suffix('/').unwrap_or(folder), "/", name].concat(),
    }
}
