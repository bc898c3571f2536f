//! Hadoop archives: many files packed into a few, and read in place through `har://`.
//!
//! An archive is a folder `NAME.har` on any other volume. Its `part-N` files hold the contents end
//! to end, `_index` has a line for each file and folder, and `_masterindex` has the format's
//! version and the byte ranges of `_index`. Every name in them is form-encoded.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use parking_lot::Mutex;
use rustix::io::Errno;

use crate::error::At;
use crate::network::seek_target;
use crate::{Access, Change, Error, FileSystem, Location, Result, Sink, Source, Status, Volume};

const INDEX: &str = "_index";
const MASTER_INDEX: &str = "_masterindex";
const VERSION: &str = "3";

/// The name of an archive's part file.
pub fn part_name(number: usize) -> String {
    format!("part-{number}")
}

/// Makes the indexes of a new archive.
#[derive(Default)]
pub struct IndexWriter {
    lines: BTreeMap<String, String>,
}

impl IndexWriter {
    /// Adds a file or folder at the absolute `path` in the archive, after the folder that holds it.
    /// A file's content starts at `start` in the part of this number.
    pub fn add(&mut self, path: &str, entry: &Status, part: usize, start: u64) {
        let encode =
            |text: &str| String::from_iter(form_urlencoded::byte_serialize(text.as_bytes()));
        let millis = entry.modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let (owner, group) = (encode(&entry.owner), encode(&entry.group));
        let properties = encode(&format!("{millis} {} {owner} {group}", entry.permissions));
        let rest = match entry.is_dir {
            true => format!("dir {properties} 0 0 "),
            false => format!("file {} {start} {} {properties} ", part_name(part), entry.len),
        };
        if let Some((folder, name)) = path.rsplit_once('/')
            && let Some(line) = self.lines.get_mut(if folder.is_empty() { "/" } else { folder })
        {
            line.extend([&encode(name), " "]);
        }
        self.lines.insert(path.to_owned(), format!("{} {rest}", encode(path)));
    }

    /// The names and contents of the two files.
    pub fn finish(self) -> [(&'static str, String); 2] {
        let index: String = self.lines.into_values().map(|line| line + "\n").collect();
        // Readers look a path up by its hash. One range serves every hash.
        let master = format!("{VERSION} \n0 {} 0 {} \n", i32::MAX, index.len());
        [(INDEX, index), (MASTER_INDEX, master)]
    }
}

/// The archives of one volume. Their indexes are read once.
pub(crate) struct Archives {
    volume: Volume,
    holder: Arc<dyn FileSystem>,
    indexes: Mutex<HashMap<Location, Arc<Index>>>,
}

type Index = BTreeMap<Location, Member>;

struct Member {
    status: Status,
    part: Location,
    start: u64,
}

impl Archives {
    pub(crate) fn new(volume: Volume, holder: Arc<dyn FileSystem>) -> Self {
        Self { volume, holder, indexes: Mutex::default() }
    }

    /// The index of the archive that holds `location`.
    fn index(&self, location: &Location) -> Result<Arc<Index>> {
        let above = std::iter::successors(Some(location.clone()), Location::parent);
        let Some(top) = above.filter(|folder| folder.name().ends_with(".har")).last() else {
            return Err(Error::bad_path(&location.to_string(), "no folder in it is named *.har"));
        };
        let mut indexes = self.indexes.lock();
        if let Some(index) = indexes.get(&top) {
            return Ok(index.clone());
        }
        let index = Arc::new(self.read_index(&top)?);
        indexes.insert(top, index.clone());
        Ok(index)
    }

    fn read_index(&self, top: &Location) -> Result<Index> {
        let folder = self.holder.status(&Location::root(self.volume.clone()).join(top.path()))?;
        let text = |name| {
            let file = folder.location.join(name);
            let source = self.holder.open(&file).map_err(|error| match error.is_not_found() {
                true => damaged(&folder.location, format!("it has no {name}")),
                false => error,
            })?;
            io::read_to_string(source).at(&file)
        };
        let (master, index) = (text(MASTER_INDEX)?, text(INDEX)?);
        if master.split_whitespace().next() != Some(VERSION) {
            return Err(damaged(&folder.location, "only version 3 can be read".to_owned()));
        }
        if master.split_whitespace().last().and_then(|end| end.parse().ok()) != Some(index.len()) {
            return Err(damaged(&folder.location, "its two indexes disagree".to_owned()));
        }
        let entry = |(number, line)| {
            let member = parse_member(line, top, &folder.location);
            let member = member.map(|member| (member.status.location.clone(), member));
            member.ok_or_else(|| damaged(&folder.location, format!("see line {number} of _index")))
        };
        (1..).zip(index.lines()).map(entry).collect()
    }
}

fn damaged(folder: &Location, why: String) -> Error {
    Error::io(folder, io::Error::other(format!("not a usable archive: {why}")))
}

/// A line is `PATH file PART START LENGTH PROPERTIES` or `PATH dir PROPERTIES 0 0 CHILD…`.
fn parse_member(line: &str, top: &Location, folder: &Location) -> Option<Member> {
    let decode = |text: &str| {
        form_urlencoded::parse(text.as_bytes()).next().unwrap_or_default().0.into_owned()
    };
    let fields: Vec<_> = line.split(' ').collect();
    let [path, kind, part, start, len, ..] = fields[..] else { return None };
    let is_dir = kind == "dir";
    let properties = decode(if is_dir { part } else { fields.get(5)? });
    let [millis, permissions, owner, group, ..] = properties.split(' ').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let modified = UNIX_EPOCH.checked_add(Duration::from_millis(millis.parse().ok()?))?;
    let status = Status {
        location: top.join(&decode(path)),
        is_dir,
        is_link: false,
        len: len.parse().ok()?,
        modified,
        accessed: modified,
        permissions: permissions.parse::<u32>().ok()? & 0o1777,
        owner: decode(owner).into(),
        group: decode(group).into(),
        replication: 1,
        block_size: None,
    };
    let member = Member { status, part: folder.join(part), start: start.parse().ok()? };
    let stays_inside = member.status.location.starts_with(top) && member.part.starts_with(folder);
    (stays_inside && member.start.checked_add(member.status.len).is_some()).then_some(member)
}

fn member<'a>(index: &'a Index, location: &Location) -> Result<&'a Member> {
    index.get(location).ok_or(Errno::NOENT).at(location)
}

fn read_only<T>(location: &Location) -> Result<T> {
    Err(Error::unsupported(location, "an archive cannot be changed"))
}

impl FileSystem for Archives {
    fn status(&self, location: &Location) -> Result<Status> {
        Ok(member(&*self.index(location)?, location)?.status.clone())
    }

    fn list(&self, folder: &Location) -> Result<Vec<Status>> {
        let index = self.index(folder)?;
        if !member(&index, folder)?.status.is_dir {
            return Err(Errno::NOTDIR).at(folder);
        }
        let alike = index.range(folder..).take_while(|it| it.0.path().starts_with(folder.path()));
        let children = alike.filter(|(place, _)| place.parent().as_ref() == Some(folder));
        Ok(children.map(|(_, member)| member.status.clone()).collect())
    }

    fn open(&self, file: &Location) -> Result<Box<dyn Source>> {
        let index = self.index(file)?;
        let Member { status, part, start } = member(&index, file)?;
        if status.is_dir {
            return Err(Errno::ISDIR).at(file);
        }
        let mut part = self.holder.open(part)?;
        part.seek(SeekFrom::Start(*start)).at(file)?;
        Ok(Box::new(Slice { part, start: *start, len: status.len, position: 0 }))
    }

    fn allows(&self, _: &Location, access: Access) -> Result<bool> {
        Ok(access == Access::Read)
    }

    fn create(&self, file: &Location) -> Result<Box<dyn Sink>> {
        read_only(file)
    }

    fn append(&self, file: &Location) -> Result<Box<dyn Sink>> {
        read_only(file)
    }

    fn mkdirs(&self, folder: &Location) -> Result<()> {
        read_only(folder)
    }

    fn rename(&self, from: &Location, _: &Location) -> Result<()> {
        read_only(from)
    }

    fn replace(&self, from: &Location, _: &Location) -> Result<()> {
        read_only(from)
    }

    fn delete(&self, location: &Location) -> Result<()> {
        read_only(location)
    }

    fn delete_empty(&self, folder: &Location) -> Result<()> {
        read_only(folder)
    }

    fn change(&self, location: &Location, _: Change<'_>) -> Result<()> {
        read_only(location)
    }
}

/// One file's stretch of a part.
struct Slice {
    part: Box<dyn Source>,
    start: u64,
    len: u64,
    position: u64,
}

impl Read for Slice {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len.saturating_sub(self.position).min(out.len() as u64) as usize;
        let len = if wanted > 0 { self.part.read(&mut out[..wanted])? } else { return Ok(0) };
        self.position += len as u64;
        if len > 0 {
            Ok(len)
        } else {
            Err(io::Error::other("the archive's part file is cut short"))
        }
    }
}

impl Seek for Slice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = seek_target(to, self.position, self.len)?;
        self.part.seek(SeekFrom::Start(self.start + position.min(self.len)))?;
        self.position = position;
        Ok(position)
    }
}

impl Source for Slice {
    fn will_read_to(&mut self, end: u64) {
        self.part.will_read_to(self.start + end.min(self.len));
    }
}
