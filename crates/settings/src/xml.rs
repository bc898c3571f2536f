//! Hadoop's XML configuration files, and where a site keeps them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fmt};

use encoding_rs_io::DecodeReaderBytesBuilder;
use roxmltree::{Document, Node, ParsingOptions};

use crate::{Error, Result, Settings, names};

/// A site's files, in rising order of precedence.
const SITE_FILES: [&str; 5] =
    ["hadoop-site.xml", "core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml"];
/// How the names start of the settings that say where data lies and where jobs run.
const SERVICES: &[&str] = &[
    "dfs.",
    "fs.",
    "hadoop.rpc.",
    "hadoop.security.",
    "howdah.cluster.",
    "howdah.slurm.",
    "howdah.staging.",
    "howdah.yarn.",
    "ipc.",
    "mapreduce.framework.name",
    "mapreduce.job.priority",
    "mapreduce.job.queuename",
    "mapreduce.map.cpu.vcores",
    "mapreduce.map.memory.mb",
    "mapreduce.reduce.cpu.vcores",
    "mapreduce.reduce.memory.mb",
    "yarn.",
];
const MAX_INCLUDE_DEPTH: usize = 16;
const MAX_FILE_BYTES: u64 = 16 << 20;

impl Settings {
    /// Applies the `*-site.xml` files of `conf_dir`. Without one, the folder is `HADOOP_CONF_DIR`,
    /// else `etc/hadoop` in `HADOOP_HOME`, else in the installation that this program was called
    /// from. Only a `conf_dir` that was given has to exist.
    pub fn load_site(&mut self, conf_dir: Option<&Path>) -> Result<()> {
        if let Some(folder) = conf_dir.filter(|folder| !folder.is_dir()) {
            return Err(unreadable(folder, "no such folder"));
        }
        let Some(folder) = conf_dir.map(Path::to_owned).or_else(default_conf_dir) else {
            return Ok(());
        };
        self.site = Some(folder.clone());
        let files = SITE_FILES.iter().map(|name| folder.join(name));
        files.filter(|file| file.exists()).try_for_each(|file| self.load_xml(file))
    }

    /// What the site's files say about its storage and its scheduler, and nothing that would change
    /// a job's result.
    pub fn site_services() -> Result<Self> {
        let mut site = Self::default();
        site.load_site(None)?;
        site.expand()?;
        site.values.retain(|name, _| SERVICES.iter().any(|prefix| name.starts_with(prefix)));
        // These would change how input is split.
        site.unset("dfs.blocksize");
        site.unset("fs.local.block.size");
        Ok(site)
    }

    /// The folder that [`load_site`](Self::load_site) read.
    pub fn site_folder(&self) -> Option<&Path> {
        self.site.as_deref()
    }

    /// Applies one configuration file. It cannot change what an earlier file marked `final`.
    pub fn load_xml(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.load_file(path.as_ref(), 0)
    }

    fn load_file(&mut self, path: &Path, depth: usize) -> Result<()> {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(unreadable(path, "its includes go round in a circle"));
        }
        let text = read_text(path).map_err(|error| unreadable(path, error))?;
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        // Pasting from a web page often leaves blank lines above the XML declaration.
        let document = Document::parse_with_options(text.trim_start(), options)
            .map_err(|error| unreadable(path, error))?;
        let root = document.root_element();
        if depth == 0 && !root.has_tag_name("configuration") {
            return Err(unreadable(path, "its outermost element is not <configuration>"));
        }
        self.load_element(root, path, depth)
    }

    fn load_element(&mut self, element: Node, path: &Path, depth: usize) -> Result<()> {
        match element.tag_name().name() {
            "property" => self.load_property(element),
            "configuration" | "fallback" => {
                for child in element.children() {
                    self.load_element(child, path, depth)?;
                }
            }
            "include" => {
                let href = element.attribute("href").unwrap_or_default();
                let included = path.with_file_name(href.strip_prefix("file://").unwrap_or(href));
                match element.children().find(|child| child.tag_name().name() == "fallback") {
                    Some(fallback) if !included.exists() => {
                        self.load_element(fallback, path, depth)?
                    }
                    _ => self.load_file(&included, depth + 1)?,
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn load_property(&mut self, property: Node) {
        let Some(name) = field(property, "name") else { return };
        let name = names::newest(&name);
        if self.finals.contains(name) {
            return;
        }
        if let Some(value) = field(property, "value").filter(|value| !value.is_empty()) {
            self.set(name, value);
        }
        if field(property, "final").is_some_and(|text| text.trim() == "true") {
            self.finals.insert(name.to_owned());
        }
    }
}

/// The text of a property's child element or, in the short form, of its attribute.
fn field(property: Node, name: &str) -> Option<String> {
    match property.children().rfind(|child| child.has_tag_name(name)) {
        Some(child) => {
            Some(child.children().filter(Node::is_text).filter_map(|part| part.text()).collect())
        }
        None => property.attribute(name).map(str::to_owned),
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?.take(MAX_FILE_BYTES);
    let mut text = String::new();
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(&mut file)
        .read_to_string(&mut text)?;
    if file.limit() == 0 {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(text)
}

fn unreadable(path: &Path, reason: impl fmt::Display) -> Error {
    Error::File { path: path.to_owned(), reason: reason.to_string() }
}

/// The folder of the site's files, unless a command line names another.
pub fn default_conf_dir() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    folder("HADOOP_CONF_DIR")
        .or_else(|| Some(folder("HADOOP_HOME").or_else(called_from)?.join("etc/hadoop")))
}

/// The folder above the `bin` that holds the link through which this program was started.
fn called_from() -> Option<PathBuf> {
    let mut program = PathBuf::from(env::args_os().next()?);
    if program.components().count() == 1 {
        program = env::split_paths(&env::var_os("PATH")?)
            .map(|folder| folder.join(&program))
            .find(|candidate| candidate.is_file())?;
    }
    let bin = std::path::absolute(program).ok()?.parent()?.to_owned();
    bin.ends_with("bin").then(|| bin.join(".."))
}
