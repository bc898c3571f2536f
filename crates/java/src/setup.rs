//! `howdah setup java`: fetching the pinned jars.

use std::error::Error as _;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use data_encoding::HEXLOWER;
use indicatif::{ProgressBar, ProgressStyle};
use reqwest::Url;
use reqwest::blocking::Client;
use ring::digest;

use crate::mirror::Repository;
use crate::{Artifact, CLIENT, Error, Group, Jars, Result};

/// How long a server may be silent.
const PATIENCE: Duration = Duration::from_secs(120);

/// Makes [`Jars::folder`] hold the client and `groups`, and returns it. Progress goes to standard
/// error. A jar takes its name only once its digest is right, so this can be run again at any time.
pub fn setup(groups: &[&Group]) -> Result<PathBuf> {
    let (folder, repository) = (Jars::folder()?, Repository::configured()?);
    fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
    for artifact in [&CLIENT].iter().chain(groups).flat_map(|group| group.artifacts) {
        let target = folder.join(artifact.file_name());
        if !has_digest(&target, artifact) {
            let url = format!("{}/{}", repository.url, artifact.path());
            fetch(&repository, &url, artifact, &target).map_err(|error| {
                let causes = std::iter::successors(error.source(), |&cause| cause.source());
                let cause = causes.fold(error.to_string(), |all, cause| format!("{all}: {cause}"));
                Error::Download { url: without_login(&url), cause }
            })?;
        }
    }
    Ok(folder)
}

fn fetch(repository: &Repository, url: &str, artifact: &Artifact, target: &Path) -> io::Result<()> {
    let _ = writeln!(io::stderr(), "Getting {}", without_login(url));
    let (body, size) = open(repository, url)?;
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {bytes_per_sec}");
    let bar = size.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar = bar.with_style(style.expect("a valid template"));
    let mut aside = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o644))
        .tempfile_in(target.parent().unwrap_or(target))?;
    io::copy(&mut bar.wrap_read(body), &mut aside)?;
    bar.finish_and_clear();
    if !has_digest(aside.path(), artifact) {
        let problem = format!("its SHA-256 digest is not {}, so it was not kept", artifact.1);
        return Err(io::Error::other(problem));
    }
    aside.as_file().sync_all()?;
    aside.persist(target)?;
    Ok(())
}

/// The bytes at `url`, and their number if that is known.
fn open(repository: &Repository, url: &str) -> io::Result<(Box<dyn Read>, Option<u64>)> {
    let url = Url::parse(url).map_err(io::Error::other)?;
    if let ("file", Ok(path)) = (url.scheme(), url.to_file_path()) {
        return Ok((Box::new(File::open(path)?), None));
    }
    // It fails only if there is a provider already.
    #[allow(deprecated, reason = "the alternative is a large C build, and digests guard the jars")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let get = || {
        let agent = concat!("howdah/", env!("CARGO_PKG_VERSION"));
        let mut request = Client::builder().user_agent(agent).timeout(PATIENCE).build()?.get(url);
        if let Some((user, password)) = &repository.login {
            request = request.basic_auth(user, password.as_ref());
        }
        request.send()?.error_for_status()
    };
    let response = get().map_err(|error| io::Error::other(error.without_url()))?;
    let size = response.content_length();
    Ok((Box::new(response), size))
}

fn without_login(url: &str) -> String {
    let Ok(mut url) = Url::parse(url) else { return url.to_owned() };
    let _ = (url.set_username(""), url.set_password(None));
    url.into()
}

fn has_digest(jar: &Path, artifact: &Artifact) -> bool {
    let digest = |bytes: Vec<u8>| HEXLOWER.encode(digest::digest(&digest::SHA256, &bytes).as_ref());
    fs::read(jar).is_ok_and(|bytes| digest(bytes) == artifact.1)
}
