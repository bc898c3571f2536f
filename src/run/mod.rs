//! `howdah run`: `cat INPUT | map | sort | reduce`, on every core.

mod check;
pub mod report;
mod scratch;

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::{env, iter};

use anyhow::anyhow;
use howdah_engine::{Cause, Error as JobError, Files, Input, Job, Output, Role, Skip};
use howdah_formats::OutputFormat;
use howdah_settings::{Settings, parse_size};
use howdah_storage::{Bare, SKIPPED_FOLDER, Storage};
use howdah_streaming::{Command, Syntax};

pub use self::check::Check;
use self::report::{Report, warn};
use self::scratch::Scratch;
use crate::steering::Steering;

/// What a shell reports for a program that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

const EXAMPLES: &str = r#"Examples:
  howdah run --map "tr -s ' ' '\n'" --reduce 'uniq -c' book.txt
  howdah run --map 'python3 map.py' --reduce 'python3 reduce.py' --reducers auto -o counts logs/"#;

/// Run `cat INPUT | map | sort | reduce` on every core
///
/// The commands are shell commands, and start in the current folder. Lines are sorted by their key,
/// which is all that comes before the first tab.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// The mapper, which is run on each piece of the input
    #[arg(long, value_name = "CMD")]
    map: String,
    /// A command that shrinks each mapper's sorted output
    #[arg(long, value_name = "CMD")]
    combine: Option<String>,
    /// The reducer, which reads the sorted lines
    #[arg(long, value_name = "CMD")]
    reduce: Option<String>,
    /// How many reducers share the keys: a number (default 1; 0 skips the sort), or `auto` for one
    /// on each core
    #[arg(long, value_name = "N", value_parser = parse_reducers)]
    reducers: Option<Reducers>,
    /// Give each reducer a range of the keys, so that the parts follow each other in key order. The
    /// mapper is first run on a sample of the input
    #[arg(long)]
    total_order: bool,
    /// How many pieces to cut the input into
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    maps: Option<u32>,
    /// Give a file's first line to every mapper of that file
    #[arg(long)]
    header: bool,
    /// Give each mapper several small files, one after another, instead of starting one for each
    #[arg(long, conflicts_with = "header")]
    join_files: bool,
    /// Write part files into this new folder, instead of printing the result
    #[arg(short, long, value_name = "DIR")]
    output: Option<String>,
    /// Replace an earlier job's output folder, once this job has succeeded
    #[arg(long, requires = "output")]
    overwrite: bool,
    /// Ship a file or folder; commands then start in a folder that holds copies of these
    #[arg(long = "file", value_name = "PATH[#NAME]")]
    files: Vec<String>,
    /// Howdah's own memory budget, such as 100M; data beyond it spills to disk
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Set aside up to N input records that make the mapper fail, under _skipped/ in the output
    #[arg(long, value_name = "N")]
    skip_bad_records: Option<u64>,
    #[command(flatten)]
    steering: Steering,
    /// Files, folders or globs [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
}

#[derive(Clone, Copy)]
enum Reducers {
    Auto,
    Count(u32),
}

fn parse_reducers(text: &str) -> Result<Reducers, &'static str> {
    match text {
        "auto" => Ok(Reducers::Auto),
        _ => text.parse().map(Reducers::Count).map_err(|_| "expected a whole number or `auto`"),
    }
}

impl Run {
    pub fn execute(self) -> anyhow::Result<u8> {
        let mut scratch = Scratch::new();
        let job = self.describe(&mut scratch)?;
        let mut report = Report::default();
        let finished = match report.follow(job, &howdah_streaming::catalog()) {
            Err(JobError::Failed(failure)) if *failure.cause() == Cause::Killed => {
                return Ok(INTERRUPTED);
            }
            Err(JobError::Output(error @ howdah_storage::Error::OutputExists(_))) => {
                return Err(anyhow!("{error}; --overwrite replaces an earlier job's output"));
            }
            Err(JobError::Failed(failure)) => {
                let kept = report.id.map(|id| howdah_explain::keep_piped(id, &scratch.kept()));
                if let Some(Err(error)) = kept {
                    warn(format_args!("the piped input cannot be kept for a replay: {error}"));
                }
                return Err(failure.into());
            }
            result => result?,
        };
        let printed = self.output.is_none().then(|| scratch.fetch_result()).transpose()?;
        if let Some(printed) = &printed {
            print_parts(printed, &report.part_ranks)?;
        }
        report.summarise(&finished, self.output.as_deref())?;
        if let Some(printed) = &printed {
            show_skipped(&printed.join(SKIPPED_FOLDER))?;
        }
        Ok(0)
    }

    /// The job that the flags ask for. Without `-o` it writes to `scratch`.
    fn describe(&self, scratch: &mut Scratch) -> anyhow::Result<Job> {
        let mut settings = self.steering.settings()?;
        if self.output.is_none() {
            // A result that is printed and deleted need not survive a power cut.
            settings.set("howdah.fsync", "false");
        }
        if self.join_files {
            settings.set("mapred.input.format.class", "CombineTextInputFormat");
            settings.set("stream.map.input.ignoreKey", "true");
        }
        if self.total_order {
            settings.set("howdah.total.order", "true");
        }
        let storage = Storage::new(&settings);

        let shell = |line: &str| Command::new(line, Syntax::Shell);
        let mapper = Command { header: self.header, ..shell(&self.map) };
        let reducer = shell(self.reduce.as_deref().unwrap_or("cat"));
        let mut job = Job::new(&self.map, mapper.program(), reducer.program());
        job.combiner = self.combine.as_deref().map(|line| shell(line).program());
        job.map_schema = Command::output_schema(Role::Mapper, &settings)?;
        // As in a pipeline, a command gets one try, and as long as it takes.
        (job.policy.map.attempts, job.policy.reduce.attempts, job.policy.timeout) = (1, 1, None);
        job.configure(settings)?;
        job.resources.memory = self.memory.or(job.resources.memory);
        if let Some(limit) = self.skip_bad_records {
            job.policy.map.skip = (limit > 0).then_some(Skip::PerJob(limit));
        }
        job.reducers = match self.reducers {
            Some(Reducers::Auto) => job.resources.slots() as u32,
            Some(Reducers::Count(count)) => count,
            None => job.reducers,
        };
        if job.reducers == 0 && (self.reduce.is_some() || self.combine.is_some()) {
            return Err(anyhow!("--reduce and --combine need at least one reducer"));
        }
        for spec in &self.files {
            job.ship(&storage, spec, Bare::Local, false)?;
        }
        if job.files.is_empty() {
            job.work_dir = Some(env::current_dir()?);
        }

        let folder = match &self.output {
            Some(folder) => storage.resolve(folder, Bare::Local)?,
            None => scratch.result(&job.settings)?,
        };
        let last = if job.reducers == 0 { Role::Mapper } else { Role::Reducer };
        let schema = Command::output_schema(last, &job.settings)?;
        let mut output = Output::configured(folder, schema, &job.settings)?;
        output.overwrite = self.overwrite;
        if let OutputFormat::Text { always_separate, .. } = &mut output.format {
            *always_separate = false;
        }
        job.output = Some(output);

        // Last, so that a mistake in the flags shows before standard input has been read.
        let mut files = Files::configured(Vec::new(), Bare::Local, &job.settings)?;
        files.rules.maps = self.maps.map(u64::from).or(files.rules.maps);
        files.paths = self.input_files(scratch, &job.settings)?;
        job.inputs.push(Input::Files(files));
        Ok(job)
    }

    /// The inputs, with standard input and other pipes turned into files.
    fn input_files(
        &self,
        scratch: &mut Scratch,
        settings: &Settings,
    ) -> anyhow::Result<Vec<String>> {
        let given = self.inputs.iter().map(String::as_str);
        let inputs = given.chain(iter::once("-").filter(|_| self.inputs.is_empty()));
        let file_for = |(index, input): (usize, &str)| {
            if input == "-" {
                if io::stdin().is_terminal() {
                    warn("reading the input from this terminal; end it with Ctrl-D");
                }
                return scratch.keep(&format!("stdin-{index}"), io::stdin().lock(), settings);
            }
            match fs::metadata(input).map(|file| file.file_type()) {
                Ok(kind) if kind.is_fifo() || kind.is_char_device() => {
                    let pipe = File::open(input).map_err(|error| anyhow!("{input}: {error}"))?;
                    scratch.keep(&format!("pipe-{index}"), pipe, settings)
                }
                _ => Ok(input.to_owned()),
            }
        };
        inputs.enumerate().map(file_for).collect()
    }
}

/// Prints the part files of `folder`. `ranks` gives each number's place in the order.
fn print_parts(folder: &Path, ranks: &[u32]) -> io::Result<()> {
    let mut parts: Vec<(u32, PathBuf)> = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let number = name
            .to_str()
            .and_then(|name| name.strip_prefix("part-")?.split('.').next()?.parse::<usize>().ok());
        parts.extend(number.and_then(|number| Some((*ranks.get(number)?, entry.path()))));
    }
    parts.sort();
    let mut out = io::stdout().lock();
    for (_, part) in parts {
        io::copy(&mut File::open(part)?, &mut out)?;
    }
    out.flush()
}

/// Without `-o` there is no folder to keep what was set aside, so it goes to standard error.
fn show_skipped(folder: &Path) -> io::Result<()> {
    let Ok(entries) = fs::read_dir(folder) else { return Ok(()) };
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    files.iter().try_for_each(|file| io::copy(&mut File::open(file)?, &mut io::stderr()).map(drop))
}
