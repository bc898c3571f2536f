//! Commands that describe files: `-ls`, `-stat` and `-test`.

use std::cmp::Ordering;
use std::time::SystemTime;

use howdah_storage::{Access, Status, Volume};
use jiff::tz::TimeZone;

use super::args::check_count;
use super::{Args, Failure, Item, Result, Shell, format};

pub(super) fn ls(shell: &mut Shell, args: &Args) -> Result {
    if args.has("e") {
        return Err(Failure::usage("-e: Howdah does not report erasure coding"));
    }
    let mut listing = Listing::new(args);
    shell.each(&args.operands_or("."), |shell, item| {
        if item.status.is_dir && !args.has("d") {
            listing.folder(shell, item)
        } else {
            listing.widen(&item.status);
            listing.line(shell, item)
        }
    })
}

struct Listing<'a> {
    args: &'a Args<'a>,
    /// Not looked up for bare paths, since that reads the system's zone files.
    zone: Option<TimeZone>,
    /// The widths of the owner, group and size columns. They only grow.
    widths: [usize; 3],
}

impl<'a> Listing<'a> {
    fn new(args: &'a Args<'a>) -> Self {
        Self { args, zone: (!args.has("C")).then(TimeZone::system), widths: [0, 0, 10] }
    }

    fn folder(&mut self, shell: &mut Shell, folder: &Item) -> Result {
        let mut children = shell.children(folder)?;
        let deep = self.args.has("R");
        if !deep && !children.is_empty() && !self.args.has("C") {
            shell.print(format_args!("Found {} items", children.len()))?;
        }
        if ["t", "S", "r"].iter().any(|order| self.args.has(order)) {
            children.sort_by(|a, b| self.compare(&a.status, &b.status));
        }
        children.iter().for_each(|child| self.widen(&child.status));
        for child in &children {
            self.line(shell, child)?;
            if deep && child.is_subfolder() {
                self.folder(shell, child)?;
            }
        }
        Ok(())
    }

    fn compare(&self, a: &Status, b: &Status) -> Ordering {
        let order = if self.args.has("t") {
            self.time(b).cmp(&self.time(a))
        } else if self.args.has("S") {
            b.len.cmp(&a.len)
        } else {
            a.location.cmp(&b.location)
        };
        if self.args.has("r") { order.reverse() } else { order }
    }

    fn time(&self, status: &Status) -> SystemTime {
        if self.args.has("u") { status.accessed } else { status.modified }
    }

    fn widen(&mut self, status: &Status) {
        let digits = status.len.checked_ilog10().unwrap_or(0) as usize + 1;
        let needed = [status.owner.chars().count(), status.group.chars().count(), digits];
        self.widths = std::array::from_fn(|column| self.widths[column].max(needed[column]));
    }

    fn line(&self, shell: &mut Shell, Item { shown, status }: &Item) -> Result {
        let shown = if self.args.has("q") { &shown.replace(char::is_control, "?") } else { shown };
        let Some(zone) = &self.zone else { return shell.print(shown) };
        let [owner_width, group_width, size_width] = self.widths;
        shell.print(format_args!(
            "{}{} {:>3} {:owner_width$} {:group_width$} {:>size_width$} {} {shown}",
            if status.is_dir { 'd' } else { '-' },
            format::permissions(status.permissions),
            if status.is_dir { "-".to_owned() } else { status.replication.to_string() },
            status.owner,
            status.group,
            format::size(status.len, self.args.has("h")),
            zone.to_datetime(format::timestamp(self.time(status))).strftime("%Y-%m-%d %H:%M"),
        ))
    }
}

pub(super) fn stat(shell: &mut Shell, args: &Args) -> Result {
    let (template, paths) = match args.operands.as_slice() {
        [template, paths @ ..] if template.contains('%') => (*template, paths),
        paths => ("%y", paths),
    };
    check_count(paths.len(), 1, usize::MAX)?;
    shell.each_below(paths, args.has("R"), |shell, item| {
        let mut line = String::new();
        let mut chars = template.chars();
        while let Some(c) = chars.next() {
            if c != '%' {
                line.push(c);
            } else if let Some(letter) = chars.next() {
                line.push_str(&field(shell, &item.status, letter)?);
            }
        }
        shell.print(line)
    })
}

fn field(shell: &Shell, status: &Status, letter: char) -> Result<String> {
    let time = if matches!(letter, 'x' | 'X') { status.accessed } else { status.modified };
    Ok(match letter {
        'a' => format!("{:o}", status.permissions),
        'A' => format::permissions(status.permissions),
        'b' => status.len.to_string(),
        'F' => if status.is_dir { "directory" } else { "regular file" }.to_owned(),
        'g' => status.group.to_string(),
        'n' => status.location.name().to_owned(),
        'o' | 'r' if status.is_dir => "0".to_owned(),
        'o' => block_size(shell, status)?.to_string(),
        'r' => status.replication.to_string(),
        'u' => status.owner.to_string(),
        'x' | 'y' => format::timestamp(time).strftime("%Y-%m-%d %H:%M:%S").to_string(),
        'X' | 'Y' => format::timestamp(time).as_millisecond().to_string(),
        other => other.to_string(),
    })
}

/// The block size that Hadoop would have given this file.
pub(super) fn block_size(shell: &Shell, file: &Status) -> Result<u64> {
    if let Some(size) = file.block_size {
        return Ok(size);
    }
    let (setting, default) = match file.location.volume() {
        Volume::Local => ("fs.local.block.size", 32 << 20),
        Volume::S3(_) => ("fs.s3a.block.size", 32 << 20),
        _ => ("dfs.blocksize", 128 << 20),
    };
    Ok(shell.settings.size(setting)?.unwrap_or(default))
}

pub(super) fn test(shell: &mut Shell, args: &Args) -> Result {
    let mut asked = ["d", "e", "f", "r", "s", "w", "z"].into_iter().filter(|flag| args.has(flag));
    let question = asked.next().ok_or_else(|| Failure::usage("No test flag given"))?;
    if asked.next().is_some() {
        return Err(Failure::usage("Only one test flag is allowed"));
    }
    let items = shell.matches(args.operands[0])?;
    let holds = |Item { status, .. }: &Item| match question {
        "d" => Ok(status.is_dir),
        "f" => Ok(!status.is_dir),
        "r" => shell.storage.allows(&status.location, Access::Read),
        "w" => shell.storage.allows(&status.location, Access::Write),
        "s" => Ok(status.len > 0),
        "z" => Ok(status.len == 0),
        _ => Ok(true),
    };
    let answers = items.iter().map(holds).collect::<howdah_storage::Result<Vec<_>>>()?;
    shell.failed = answers.is_empty() || answers.contains(&false);
    Ok(())
}
