//! The user's environment and site files, which tasks find on a node as they do on the client.

use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use howdah_settings::Settings;
use rustix::fs::{Access, access};
use serde::{Deserialize, Serialize};

/// How the names of variables start that describe a machine or a container, and not the user.
const PARTICULAR: [&str; 16] = [
    "CONTAINER_ID",
    "CUDA_VISIBLE_DEVICES",
    "HADOOP_TOKEN_FILE_LOCATION",
    "HOSTNAME",
    "HOWDAH_NODE",
    "HOWDAH_WATCHER",
    "KRB5CCNAME",
    "LOCAL_DIRS",
    "LOG_DIRS",
    "NM_",
    "PMI",
    "PWD",
    "ROCR_VISIBLE_DEVICES",
    "SLURM",
    "TMPDIR",
    "XDG_RUNTIME_DIR",
];

#[derive(Serialize, Deserialize)]
pub(crate) struct Surroundings {
    variables: Vec<(OsString, OsString)>,
    user: String,
    /// Howdah's data folder, with the embedded store.
    home: Option<PathBuf>,
    /// The folder of the site's files, and the name and text of each.
    site: Option<(PathBuf, Vec<(OsString, String)>)>,
}

impl Surroundings {
    /// Those of this process.
    pub fn here(settings: &Settings) -> Surroundings {
        let mut variables: Vec<_> = env::vars_os().collect();
        variables.retain(|(name, _)| {
            !PARTICULAR.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        });
        let site =
            settings.site_folder().map(Path::to_owned).or_else(howdah_settings::default_conf_dir);
        Surroundings {
            variables,
            user: howdah_settings::user_name(),
            home: howdah_storage::home().ok().filter(|home| fs::create_dir_all(home).is_ok()),
            site: site.and_then(|folder| Some((folder.canonicalize().ok()?, site_files(&folder)?))),
        }
    }

    /// Gives them to `agent`. What this node lacks is made in `own`, a folder that goes with the
    /// job: the site files, a data folder, and `program` under each of its `aliases`.
    pub fn furnish(
        self,
        agent: &mut Command,
        own: &Path,
        program: &Path,
        aliases: &[&str],
    ) -> io::Result<()> {
        let users_path = self.variables.iter().find(|(name, _)| name == "PATH");
        let paths = users_path.map(|(_, path)| path.clone()).into_iter().chain(env::var_os("PATH"));
        let mut search: Vec<PathBuf> = Vec::new();
        let java = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin"));
        for folder in paths.flat_map(|path| Vec::from_iter(env::split_paths(&path))).chain(java) {
            if !search.contains(&folder) {
                search.push(folder);
            }
        }
        fs::create_dir_all(own.join("bin"))?;
        aliases.iter().try_for_each(|alias| symlink(program, own.join("bin").join(alias)))?;
        search.push(own.join("bin"));
        agent.envs(self.variables).env("PATH", env::join_paths(search).map_err(io::Error::other)?);

        // On YARN an agent may run under the node manager's account.
        agent.env("HADOOP_USER_NAME", self.user);
        let home = self.home.filter(|home| access(home, Access::WRITE_OK).is_ok());
        agent.env("HOWDAH_HOME", home.unwrap_or_else(|| own.join("home")));
        if let Some((mut folder, files)) = self.site {
            if site_files(&folder).as_ref() != Some(&files) {
                folder = own.join("conf");
                fs::create_dir(&folder)?;
                files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
            }
            agent.env("HADOOP_CONF_DIR", folder);
        }
        Ok(())
    }
}

/// The XML files of a folder that can be read, by name.
fn site_files(folder: &Path) -> Option<Vec<(OsString, String)>> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let xml = entries.filter(|entry| entry.path().extension() == Some("xml".as_ref()));
    let read =
        |entry: fs::DirEntry| Some((entry.file_name(), fs::read_to_string(entry.path()).ok()?));
    let mut files: Vec<_> = xml.filter_map(read).collect();
    files.sort();
    Some(files)
}
