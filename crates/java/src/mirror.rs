//! Which Maven repository to ask: Central, or what the user's `~/.m2/settings.xml` puts in its place.

use std::{env, fs, io};

use roxmltree::{Document, Node};

use crate::{Error, Result};

const CENTRAL: &str = "https://repo.maven.apache.org/maven2";

/// A Maven repository.
#[derive(Debug, PartialEq)]
pub(crate) struct Repository {
    /// Without a slash at the end.
    pub url: String,
    /// A user name and a password.
    pub login: Option<(String, Option<String>)>,
}

impl Repository {
    /// The one that Maven would use for Central.
    pub fn configured() -> Result<Repository> {
        let central = Repository { url: CENTRAL.to_owned(), login: None };
        let Some(path) = env::home_dir().map(|home| home.join(".m2/settings.xml")) else {
            return Ok(central);
        };
        let mirror = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => bytes.and_then(|bytes| mirror(&String::from_utf8_lossy(&bytes))),
        };
        Ok(mirror.map_err(Error::at(&path))?.unwrap_or(central))
    }
}

fn mirror(settings: &str) -> io::Result<Option<Repository>> {
    let document = Document::parse(settings).map_err(io::Error::other)?;
    let all = |tag| document.descendants().filter(move |node| node.tag_name().name() == tag);
    let of = |mirror: &Node| field(*mirror, "mirrorOf").unwrap_or_default();
    // As in Maven, a mirror of Central alone beats an earlier one of many repositories.
    let found = all("mirror").find(|mirror| of(mirror) == "central");
    let found = found.or_else(|| all("mirror").find(|mirror| covers_central(&of(mirror))));
    Ok(found.and_then(|mirror| {
        let server = all("server").find(|server| field(*server, "id") == field(mirror, "id"));
        Some(Repository {
            url: field(mirror, "url")?.trim_end_matches('/').to_owned(),
            login: server.and_then(|at| Some((field(at, "username")?, field(at, "password")))),
        })
    }))
}

fn covers_central(patterns: &str) -> bool {
    let has = |wanted: &str| patterns.split(',').any(|pattern| pattern.trim() == wanted);
    !has("!central") && ["central", "*", "external:*"].into_iter().any(has)
}

/// The text of a child element, with `${env.NAME}` and `${user.home}` filled in.
fn field(parent: Node, tag: &str) -> Option<String> {
    let text = parent.children().find(|node| node.tag_name().name() == tag)?.text()?.trim();
    let mut pieces = text.split("${");
    let start = pieces.next()?.to_owned();
    Some(pieces.fold(start, |text, piece| {
        let filled = piece.split_once('}').and_then(|(name, rest)| {
            let name = if name == "user.home" { "HOME" } else { name.strip_prefix("env.")? };
            Some(env::var(name).ok()? + rest)
        });
        text + &filled.unwrap_or_else(|| format!("${{{piece}"))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(patterns: &[&str]) -> Option<String> {
        let mirrors = patterns.iter().enumerate().map(|(index, of)| {
            format!("<mirror><mirrorOf>{of}</mirrorOf><url> m{index}/ </url></mirror>")
        });
        let mirrors: String = mirrors.collect();
        let settings =
            format!("\u{feff}<settings xmlns='x'><mirrors>{mirrors}</mirrors></settings>");
        mirror(&settings).unwrap().map(|repository| repository.url)
    }

    #[test]
    fn picks_the_mirror_that_maven_would() {
        assert_eq!(chosen(&["snapshots", "*,!central", "external:http:*"]), None);
        assert_eq!(chosen(&["snapshots", "a, external:*", "*"]).unwrap(), "m1");
        assert_eq!(chosen(&["*", "central"]).unwrap(), "m1");
    }

    #[test]
    fn takes_the_login_of_the_server_with_the_mirrors_id() {
        let settings = "<settings><servers><server><id>a</id><username>no</username></server>\
            <server><id>b</id><username>${env.CARGO_PKG_NAME}!</username><password>${x}</password>\
            </server></servers><mirror><id>b</id><mirrorOf>*</mirrorOf><url>u</url></mirror></settings>";
        let login = mirror(settings).unwrap().unwrap().login;
        assert_eq!(login, Some(("howdah-java!".to_owned(), Some("${x}".to_owned()))));
    }
}
