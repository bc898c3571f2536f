//! Laying out a folder that scripts can use as their `HADOOP_HOME`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::Path;

use howdah_java::{CLIENT, Jars};

use crate::jar::BUILT_IN_JARS;
use crate::{Door, Error, HADOOP_VERSION, Result};

const SITE_FILES: [&str; 4] = ["core", "hdfs", "mapred", "yarn"];
const EMPTY_SITE: &str = "<?xml version=\"1.0\"?>\n<configuration>\n</configuration>\n";

/// Lays out `home` like a Hadoop installation: links to `program` in `bin`, empty site files in
/// `etc/hadoop`, and under `share/hadoop` placeholder jars and links to the client jars.
///
/// Running it again renews the links and keeps every other file. If `bin` holds a command that is
/// no link to Howdah, nothing is written at all.
pub fn install(home: &Path, program: &Path) -> Result<()> {
    let bin = home.join("bin");
    let links = Door::ALL.map(|door| bin.join(door.name()));
    let is_ours = |link: &Path| {
        fs::read_link(link).is_ok_and(|target| target == program || target.ends_with("howdah"))
    };
    if let Some(other) = links.iter().find(|link| link.symlink_metadata().is_ok() && !is_ours(link))
    {
        return Err(Error::Occupied(other.clone()));
    }

    fs::create_dir_all(&bin).map_err(Error::at(&bin))?;
    for link in &links {
        if is_ours(link) {
            fs::remove_file(link).map_err(Error::at(link))?;
        }
        symlink(program, link).map_err(Error::at(link))?;
    }
    for name in SITE_FILES {
        let path = home.join(format!("etc/hadoop/{name}-site.xml"));
        create(&path, |mut file| file.write_all(EMPTY_SITE.as_bytes()))?;
    }
    for jar in BUILT_IN_JARS {
        let path = home.join(format!("{}-{HADOOP_VERSION}.jar", jar.path));
        create(&path, |file| jar.write_placeholder(file))?;
    }
    link_client_jars(&home.join("share/hadoop"))?;
    Ok(())
}

/// Links Hadoop's client jars from where tutorials point a compiler. The links come to life when
/// `howdah setup java` has run, before or after.
fn link_client_jars(share: &Path) -> Result<()> {
    let (folder, jars) = (Jars::folder()?, CLIENT.artifacts.iter().map(|jar| jar.file_name()));
    let mut links = Vec::new();
    for jar in jars {
        let place = if jar.starts_with("hadoop-") { "client" } else { "common/lib" };
        links.push((format!("{place}/{jar}"), jar));
    }
    // The first holds the classes of several jars of a real installation, and needs the second.
    let [api, runtime] = [0, 1].map(|index| links[index].1.clone());
    for name in ["common/hadoop-common", "mapreduce/hadoop-mapreduce-client-core"] {
        links.push((format!("{name}-{HADOOP_VERSION}.jar"), api.clone()));
    }
    links.push((format!("common/lib/{runtime}"), runtime));
    for (link, jar) in links {
        let link = share.join(link);
        let renew = || {
            link.parent().map_or(Ok(()), fs::create_dir_all)?;
            if link.is_symlink() {
                fs::remove_file(&link)?;
            }
            if link.exists() { Ok(()) } else { symlink(folder.join(jar), &link) }
        };
        renew().map_err(Error::at(&link))?;
    }
    Ok(())
}

/// Creates and fills the file at `path`, unless there is one.
fn create(path: &Path, fill: impl FnOnce(File) -> io::Result<()>) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::at(path))?;
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        file => file.and_then(fill).map_err(Error::at(path)),
    }
}
