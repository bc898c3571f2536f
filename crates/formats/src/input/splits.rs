//! Dividing the input between maps.
//!
//! Splits depend on the input and the settings alone, never on the machine, so that a job gives
//! the same bytes everywhere. They are cut at arbitrary bytes; readers find the record boundaries.

use howdah_settings::Settings;
use howdah_storage::{Location, Status, Storage};
use serde::{Deserialize, Serialize};

use crate::{Batch, Error, InputFormat, Reader, Result, lines, read, sequence};

const DEFAULT_BLOCK_SIZE: u64 = 32 << 20;
/// The block grows so that the input has no more blocks than this.
const MAX_BLOCKS: u64 = 10_000;
/// Hadoop's default number of maps, which here applies only to splits of `SMALL_FILE` or more.
const DEFAULT_MAPS: u64 = 2;
const SMALL_FILE: u64 = 4 << 20;
/// Small files are packed into about this many splits, of at least `MIN_BATCH` bytes.
const BATCHES: u64 = 16;
const MIN_BATCH: u64 = 2 << 20;
/// A retry should not repeat more work than this.
const MAX_BATCH: u64 = 1 << 30;
/// Batches that are to be equal are made up of at least this many ranges.
const RANGES_PER_BATCH: u64 = 32;
const MAX_SPLITS: usize = 2_000_000;

/// The input of one map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split {
    /// The parts of files, in input order.
    pub ranges: Vec<FileRange>,
}

impl Split {
    /// The number of bytes.
    pub fn len(&self) -> u64 {
        self.ranges.iter().map(|range| range.len).sum()
    }

    /// Whether it has no bytes. An empty file still gets a map.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Joins neighbours, since each range that is opened on a server is a wait for the map.
    fn push(&mut self, range: FileRange) {
        let goes_on =
            |last: &FileRange| last.location == range.location && last.end() == range.start;
        match self.ranges.last_mut() {
            Some(last) if range.start > 0 && goes_on(last) => last.len += range.len,
            _ => self.ranges.push(range),
        }
    }
}

/// A part of a file. Ranges that tile a file yield each of its records exactly once.
///
/// For [`InputFormat::NLine`] a range counts decompressed bytes and holds whole lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileRange {
    /// The file.
    pub location: Location,
    /// The offset of the first byte.
    pub start: u64,
    /// The number of bytes.
    pub len: u64,
}

impl FileRange {
    /// All of a file.
    pub fn whole(file: &Status) -> FileRange {
        FileRange { location: file.location.clone(), start: 0, len: file.len }
    }

    pub(crate) fn end(&self) -> u64 {
        self.start.saturating_add(self.len)
    }
}

/// Which of Hadoop's two formulas gives the size of a split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Api {
    /// `mapred`, which Streaming uses: it aims for a number of maps and ignores the largest size.
    #[default]
    Old,
    /// `mapreduce`: it obeys the largest size and ignores the number of maps.
    New,
}

/// The settings that decide how input is divided.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SplitRules {
    /// The number of maps that the user asked for.
    pub maps: Option<u64>,
    /// The smallest size at which a file is cut.
    pub min_size: u64,
    /// The largest size at which a file is cut; `u64::MAX` for no limit.
    pub max_size: u64,
    /// The size at which a file is cut when nothing else says.
    pub block_size: u64,
    /// Whether consecutive small files share a split. This implies [`Api::New`].
    pub batch_files: bool,
    /// With `batch_files` and no `max_size`: pack all input into this many equal splits, or into a
    /// multiple of it if they would be huge. It is for a job whose result no splitting can change.
    pub batches: Option<u64>,
    /// Whether a subfolder among the inputs is passed over, and no error.
    pub skip_folders: bool,
    /// The formula.
    pub api: Api,
}

impl Default for SplitRules {
    fn default() -> Self {
        Self {
            maps: None,
            min_size: 1,
            max_size: u64::MAX,
            block_size: DEFAULT_BLOCK_SIZE,
            batch_files: false,
            batches: None,
            skip_folders: false,
            api: Api::Old,
        }
    }
}

impl SplitRules {
    /// The rules that Hadoop's settings give, for the old API and without batching.
    pub fn from_settings(settings: &Settings) -> Result<SplitRules> {
        const SKIP_FOLDERS: &str =
            "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs";
        let size = |name| settings.size(name).map(|size| size.filter(|&size| size > 0));
        let block_size = size("dfs.blocksize")?.or(size("fs.local.block.size")?);
        Ok(SplitRules {
            maps: settings.parse("mapreduce.job.maps")?,
            min_size: size("mapreduce.input.fileinputformat.split.minsize")?.unwrap_or(1),
            max_size: size("mapreduce.input.fileinputformat.split.maxsize")?.unwrap_or(u64::MAX),
            block_size: block_size.unwrap_or(DEFAULT_BLOCK_SIZE),
            skip_folders: settings.flag(SKIP_FOLDERS, false)?,
            ..SplitRules::default()
        })
    }

    fn block_size(&self, total: u64) -> u64 {
        self.block_size.max(total.div_ceil(MAX_BLOCKS))
    }

    fn split_size(&self, total: u64) -> u64 {
        let goal = match self.maps {
            _ if let Some(size) = self.equal_size(total) => {
                (size / RANGES_PER_BATCH).max(MIN_BATCH)
            }
            _ if self.api == Api::New || self.batch_files => self.max_size,
            Some(maps) => total / maps.max(1),
            None => (total / DEFAULT_MAPS).max(SMALL_FILE),
        };
        goal.min(self.block_size(total)).max(self.min_size).max(1)
    }

    /// The size of each split, if [`batches`](Self::batches) applies.
    fn equal_size(&self, total: u64) -> Option<u64> {
        let batches = self.batches.filter(|_| self.batch_files && self.max_size == u64::MAX)?;
        let count = total.div_ceil(MAX_BATCH).max(1).next_multiple_of(batches.max(1));
        Some(total.div_ceil(count).max(MIN_BATCH))
    }

    /// The size at which a split takes no more ranges.
    fn batch_size(&self, total: u64) -> u64 {
        match self.max_size {
            _ if !self.batch_files => 0,
            _ if let Some(size) = self.equal_size(total) => size,
            u64::MAX => (total / BATCHES).max(MIN_BATCH).min(self.block_size(total)),
            max_size => max_size,
        }
    }
}

/// Divides what [`list_inputs`](crate::list_inputs) found between maps, in input order.
pub fn plan_splits(
    storage: &Storage,
    format: &InputFormat,
    inputs: &[Status],
    rules: &SplitRules,
) -> Result<Vec<Split>> {
    let files = whole_files(storage, format, inputs, rules)?;
    let total = files.iter().map(|file| file.len).sum();
    let min_size = if format.is_sequence_file() { sequence::SYNC_INTERVAL } else { 1 };
    let split_size = rules.split_size(total).max(min_size);
    let mut ranges = Vec::new();
    for mut file in files {
        if let InputFormat::NLine { lines } = *format {
            cut_at_lines(storage, &file, lines, &mut ranges)?;
            continue;
        }
        // The last split of a file may be a tenth larger than the others.
        let is_large = |range: &FileRange| range.len > split_size.saturating_add(split_size / 10);
        if is_large(&file) && read::is_splittable(storage, format, &file)? {
            while is_large(&file) {
                add(&mut ranges, FileRange { len: split_size, ..file.clone() })?;
                file.start += split_size;
                file.len -= split_size;
            }
        }
        add(&mut ranges, file)?;
    }
    Ok(pack(ranges, rules.batch_size(total)))
}

fn add(ranges: &mut Vec<FileRange>, range: FileRange) -> Result<()> {
    ranges.push(range);
    if ranges.len() > MAX_SPLITS { Err(Error::TooManySplits(MAX_SPLITS)) } else { Ok(()) }
}

/// The inputs as ranges, with each MapFile folder replaced by its data.
fn whole_files(
    storage: &Storage,
    format: &InputFormat,
    inputs: &[Status],
    rules: &SplitRules,
) -> Result<Vec<FileRange>> {
    let mut files = Vec::with_capacity(inputs.len());
    for input in inputs {
        if !input.is_dir {
            files.push(FileRange::whole(input));
        } else if format.is_sequence_file()
            && let Some(data) = storage.find(&input.location.join(sequence::MAP_FILE_DATA))?
        {
            files.push(FileRange::whole(&data));
        } else if !rules.skip_folders {
            return Err(Error::NotAFile(input.location.clone()));
        }
    }
    Ok(files)
}

/// Adds a range for every `per_split` lines of `file`.
fn cut_at_lines(
    storage: &Storage,
    file: &FileRange,
    per_split: u64,
    ranges: &mut Vec<FileRange>,
) -> Result<()> {
    let mut reader = Reader::open(storage, &InputFormat::LINES, file)?;
    let first = ranges.len();
    let (mut seen, mut end) = (0_u64, 0);
    while let Some(Batch::Lines { offset, bytes }) = reader.next_batch()? {
        lines::for_each_at(bytes, |index, _| {
            if seen.is_multiple_of(per_split) {
                add(ranges, FileRange { start: offset + index as u64, ..file.clone() })?;
            }
            seen += 1;
            Ok::<_, Error>(())
        })?;
        end = reader.position();
    }
    for range in ranges[first..].iter_mut().rev() {
        range.len = end - range.start;
        end = range.start;
    }
    Ok(())
}

/// Gathers consecutive ranges into splits, each closed once it holds `batch_size` bytes.
fn pack(ranges: Vec<FileRange>, batch_size: u64) -> Vec<Split> {
    let mut splits = Vec::<Split>::new();
    let mut filled = 0;
    for range in ranges {
        let len = range.len;
        match splits.last_mut() {
            Some(open) if filled < batch_size => open.push(range),
            _ => {
                splits.push(Split { ranges: vec![range] });
                filled = 0;
            }
        }
        filled += len;
    }
    splits
}
