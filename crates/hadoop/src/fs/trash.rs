//! The trash, laid out as Hadoop's is, and `-expunge`.
//!
//! `-rm` moves a path to the same path under `.Trash/Current` in the user's folder. `-expunge`
//! renames `Current` after the time, and deletes such checkpoints once they are old enough.

use howdah_storage::{Bare, Change, Location, Storage, Volume};
use jiff::civil::DateTime;
use jiff::{Timestamp, ZonedDateTime};

use super::{Args, Failure, Item, Result, Shell, warn};

const CURRENT: &str = "Current";
const CHECKPOINT_FORMAT: &str = "%y%m%d%H%M%S";

pub(super) struct Trash {
    storage: Storage,
    /// How long deleted files are kept. With 0 the trash is used only if a name node asks for it.
    minutes: f64,
}

impl Trash {
    pub(super) fn new(shell: &Shell) -> Result<Self> {
        let minutes = shell.settings.parse("fs.trash.interval")?.unwrap_or(0.0);
        Ok(Self { storage: shell.storage.clone(), minutes })
    }

    fn root(&self, volume: &Volume) -> Location {
        self.storage.user_folder(volume).join(".Trash")
    }

    /// Moves `item` to the trash, unless the trash is off or holds it already.
    pub(super) fn take(&self, item: &Item) -> Result<bool> {
        let location = item.location();
        if self.minutes <= 0.0 {
            let kept = self.storage.server_trash(location)?;
            return Ok(kept.inspect(|kept| announce(location, kept)).is_some());
        }
        let root = self.root(location.volume());
        if location.starts_with(&root) {
            return Ok(false);
        }
        let failed = |why| Failure::Refused(format!("{why}. Consider using -skipTrash option"));
        if root.starts_with(location) {
            let why = format!("Cannot move \"{location}\" to the trash, as it contains the trash");
            return Err(failed(why));
        }
        let kept = self
            .move_into(&root, location)
            .map_err(|error| failed(format!("Failed to move {location} to trash: {error}")))?;
        announce(location, &kept);
        Ok(true)
    }

    fn move_into(&self, root: &Location, location: &Location) -> Result<Location> {
        if !self.storage.exists(root)? {
            self.storage.mkdirs(root)?;
            self.storage.change(root, Change::Permissions(0o700))?;
        }
        let mut kept = root.join(CURRENT);
        let mut names = location.path().split('/').skip(1).peekable();
        while let Some(name) = names.next() {
            // Folders on the way are shared with what was deleted before; nothing else is.
            kept = self.free_name(&kept, name, names.peek().is_some())?;
        }
        self.storage.mkdirs(&kept.join(".."))?;
        self.storage.rename(location, &kept)?;
        Ok(kept)
    }

    /// `name` in `folder`, with the time added if that is taken.
    fn free_name(&self, folder: &Location, name: &str, share_folder: bool) -> Result<Location> {
        let mut place = folder.join(name);
        let mut suffix = Timestamp::now().as_millisecond();
        while let Some(there) = self.storage.find(&place)?
            && !(share_folder && there.is_dir && !there.is_link)
        {
            place = folder.join(&format!("{name}{suffix}"));
            suffix += 1;
        }
        Ok(place)
    }

    fn expunge(&self, volume: &Volume, everything: bool) -> Result {
        let root = self.root(volume);
        if !self.storage.exists(&root)? {
            return Ok(());
        }
        let now = ZonedDateTime::now();
        let age_in_minutes = |name: &str| {
            let made = DateTime::strptime(CHECKPOINT_FORMAT, name.split('-').next()?).ok()?;
            let made = now.time_zone().to_timestamp(made).ok()?;
            Some(now.timestamp().duration_since(made).as_secs_f64() / 60.0)
        };
        // Other names are left alone: on a Mac this folder is the desktop's trash too.
        for entry in self.storage.list(&root)?.iter().filter(|entry| entry.is_dir) {
            let name = entry.location.name();
            let is_due = age_in_minutes(name).is_some_and(|age| everything || age > self.minutes);
            if is_due || (everything && name == CURRENT) {
                self.storage.delete(&entry.location)?;
            }
        }
        let current = root.join(CURRENT);
        if self.storage.exists(&current)? {
            let name = now.strftime(CHECKPOINT_FORMAT).to_string();
            let mut checkpoint = root.join(&name);
            let mut repeats = 0;
            while self.storage.exists(&checkpoint)? {
                repeats += 1;
                checkpoint = root.join(&format!("{name}-{repeats}"));
            }
            self.storage.rename(&current, &checkpoint)?;
        }
        Ok(())
    }
}

fn announce(location: &Location, kept: &Location) {
    let now = ZonedDateTime::now().strftime("%Y-%m-%d %H:%M:%S,%3f");
    warn(format_args!("{now} INFO fs.TrashPolicyDefault: Moved: '{location}' to trash at: {kept}"));
}

pub(super) fn expunge(shell: &mut Shell, args: &Args) -> Result {
    let any_path = shell.storage.resolve(args.value("fs").unwrap_or("/"), Bare::Default)?;
    Trash::new(shell)?.expunge(any_path.volume(), args.has("immediate"))
}
