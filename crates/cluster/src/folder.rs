//! A private folder on storage that the client and the nodes share.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use howdah_engine::{Failure, Result};
use howdah_settings::Settings;
use howdah_storage::{Bare, Change, Existing, Location, StagedOutput, Storage, Volume};

/// The setting that says where such folders are made.
pub(crate) const STAGING_DIR: &str = "howdah.staging.dir";
pub(crate) const SHARE_STAGING: &str = "set howdah.staging.dir to a folder that all nodes share";
/// The argument with which this program deletes the folder of a client that has died.
pub(crate) const JANITOR_FLAG: &str = "--howdah-janitor";

/// Takes a line that names the folder, and acts on it unless a second line comes.
const JANITOR: &str = r#"read -r folder && ! read -r _ && printf '%s' "$folder" | "$0" "$1""#;

/// A hidden folder that only its owner can enter, and that is deleted when this is dropped.
///
/// If the process is killed a janitor deletes it, and if the machine fails the next job does.
pub struct SharedFolder {
    /// An output that is never committed: that is just such a folder, on any storage.
    staged: Option<StagedOutput>,
    root: Location,
    janitor: Child,
}

impl SharedFolder {
    /// Makes one in `howdah.staging.dir`, or else in the place that suits the job's scheduler.
    /// `None` if `settings` have the job run on this machine.
    pub fn for_job(settings: &Settings) -> Result<Option<SharedFolder>> {
        let make = |kind| SharedFolder::for_kind(kind, settings, None);
        crate::kind(settings)?.map(make).transpose()
    }

    pub(crate) fn for_kind(
        kind: &crate::scheduler::Kind,
        settings: &Settings,
        output: Option<&Location>,
    ) -> Result<SharedFolder> {
        let storage = Storage::new(settings);
        // Where there is room for the result there is likely room for the shuffle.
        let beside = output.filter(|output| !matches!(output.volume(), Volume::S3(_)));
        let parent =
            match (settings.parse::<String>(STAGING_DIR)?, beside.and_then(Location::parent)) {
                (Some(chosen), _) => {
                    let user = format!(".howdah-{}", howdah_settings::user_name());
                    own_folder(&storage, storage.resolve(&chosen, Bare::Local)?.join(&user))?
                }
                (None, Some(beside)) if kind.shares_folders => beside,
                (None, _) if kind.shares_folders => return SharedFolder::at_home(settings),
                (None, _) => {
                    own_folder(&storage, storage.resolve(".howdah-staging", Bare::Default)?)?
                }
            };
        SharedFolder::within(&parent, settings, &storage)
    }

    /// Makes one in Howdah's data folder.
    pub(crate) fn at_home(settings: &Settings) -> Result<SharedFolder> {
        let (storage, home) = (Storage::new(settings), howdah_storage::home()?);
        let parent = own_folder(&storage, Location::local(&home.join("staging")))?;
        SharedFolder::within(&parent, settings, &storage)
    }

    fn within(parent: &Location, settings: &Settings, storage: &Storage) -> Result<SharedFolder> {
        // On S3 the name must differ between jobs, since those of one name share a folder.
        let never = parent.join(&format!("staging-{}", howdah_engine::JobId::now()));
        let staged = StagedOutput::begin(storage, &never, Existing::Refuse)?;
        let root = staged.root().clone();
        storage.change(&root, Change::Permissions(0o700))?;
        // On S3 it lies in a folder of its own.
        let top = root.parent().filter(|above| above != parent).unwrap_or_else(|| root.clone());
        let janitor = hire_janitor(settings, &top)
            .map_err(|error| Failure::permanent(format!("cannot start /bin/sh: {error}")))?;
        Ok(SharedFolder { staged: Some(staged), root, janitor })
    }

    /// Where it is.
    pub fn root(&self) -> &Location {
        &self.root
    }
}

impl Drop for SharedFolder {
    fn drop(&mut self) {
        self.staged = None;
        if let Some(mut pipe) = self.janitor.stdin.take() {
            let _ = writeln!(pipe, "done");
        }
        let _ = self.janitor.wait();
    }
}

/// Makes sure that `folder` is there, and for this user alone.
fn own_folder(storage: &Storage, folder: Location) -> Result<Location> {
    storage.mkdirs(&folder)?;
    storage.change(&folder, Change::Permissions(0o700))?;
    Ok(folder)
}

fn hire_janitor(settings: &Settings, folder: &Location) -> io::Result<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", JANITOR]).arg(env::current_exe()?).arg(JANITOR_FLAG);
    // In a group of its own, it survives a signal to the client's.
    shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut janitor = shell.spawn()?;
    let order = serde_json::to_string(&(settings, folder))? + "\n";
    janitor.stdin.as_mut().map_or(Ok(()), |pipe| pipe.write_all(order.as_bytes()))?;
    Ok(janitor)
}

/// Deletes the folder that standard input names.
pub(crate) fn sweep() -> Result<()> {
    /// Agents may write for a moment longer, which makes the folder anew.
    const SECOND_LOOK: Duration = Duration::from_secs(3);
    let order = serde_json::from_reader(io::stdin().lock());
    let (settings, folder): (Settings, Location) = order.map_err(Failure::permanent)?;
    let storage = Storage::new(&settings);
    let _ = storage.delete(&folder);
    thread::sleep(SECOND_LOOK);
    // The name of its lock file, if it has one.
    let _ = storage.delete(&folder.join(&format!("../{}.lock", folder.name())));
    Ok(storage.delete(&folder)?)
}
