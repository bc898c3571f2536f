//! Finding the resource manager. Hadoop's client would try a dead one for 15 minutes, and takes a
//! JDK to start.

use std::io;
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use howdah_engine::{Failure, Result};
use howdah_settings::Settings;
use howdah_storage::describe;

use crate::FRAMEWORK;

const DEFAULT_PORT: u16 = 8032;
const PATIENCE: Duration = Duration::from_secs(5);

/// The host of a resource manager that takes connections, or what to do about there being none.
pub fn reach_resource_manager(settings: &Settings) -> Result<String> {
    let mut problems = Vec::new();
    for address in addresses(settings) {
        match connect(&address) {
            Ok(peer) => return Ok(peer.ip().to_string()),
            Err(error) => problems.push(format!("{address} ({})", describe(&error))),
        }
    }
    let failure = format!("no ResourceManager answers at {}", problems.join(" or "));
    let failure = Failure::permanent(failure).with_note(
        "to use YARN, correct yarn.resourcemanager.hostname in yarn-site.xml, or start it here:\n  \
         howdah setup java daemons\n  yarn resourcemanager &\n  yarn nodemanager &",
    );
    Err(match file_that_chooses_yarn(settings) {
        Some(file) => failure.with_note(format!(
            "Howdah needs no daemon, and tries YARN only because {} sets {FRAMEWORK} to yarn",
            file.display()
        )),
        None => failure,
    })
}

/// Tutorials have every student write such a file.
fn file_that_chooses_yarn(settings: &Settings) -> Option<PathBuf> {
    let (file, mut its) = (settings.site_folder()?.join("mapred-site.xml"), Settings::default());
    its.load_xml(&file).ok()?;
    is_chosen(&its).then_some(file)
}

/// Whether `settings` have jobs run on YARN.
pub fn is_chosen(settings: &Settings) -> bool {
    settings.get(FRAMEWORK).is_some_and(|name| name.trim().eq_ignore_ascii_case("yarn"))
}

/// The `HOST:PORT` of the resource manager, or of each that may be the active one.
fn addresses(settings: &Settings) -> Vec<String> {
    let address = |suffix: &str| {
        let get = |name| settings.list(&format!("yarn.resourcemanager.{name}{suffix}")).pop();
        let given = get("address").or(get("hostname")).unwrap_or("0.0.0.0");
        let has_port = given.rsplit_once(':').is_some_and(|(_, port)| !port.ends_with(']'));
        if has_port { given.to_owned() } else { format!("{given}:{DEFAULT_PORT}") }
    };
    let ids = settings.list("yarn.resourcemanager.ha.rm-ids");
    match settings.flag("yarn.resourcemanager.ha.enabled", false) {
        Ok(true) if !ids.is_empty() => ids.iter().map(|id| address(&format!(".{id}"))).collect(),
        _ => vec![address("")],
    }
}

fn connect(address: &str) -> io::Result<SocketAddr> {
    let mut outcome = Err(io::ErrorKind::NotFound.into());
    for candidate in address.to_socket_addrs()? {
        outcome =
            outcome.or_else(|_| TcpStream::connect_timeout(&candidate, PATIENCE)?.peer_addr());
    }
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_follow_hadoops_defaults() {
        let mut settings = Settings::default();
        let mut with = |name, value| {
            settings.set(format!("yarn.resourcemanager.{name}"), value);
            addresses(&settings).join(" ")
        };
        assert_eq!(with("hostname", ""), "0.0.0.0:8032");
        assert_eq!(with("hostname", " one\n"), "one:8032");
        assert_eq!(with("address", "two:9"), "two:9");
        assert_eq!(with("ha.rm-ids", "a, b"), "two:9");
        with("hostname.a", "three");
        with("address.b", "[::1]:7");
        assert_eq!(with("ha.enabled", "true"), "three:8032 [::1]:7");
    }
}
