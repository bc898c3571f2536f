//! Streaming's command line, read into settings.

use howdah_settings::Settings;

use super::LOG;
use crate::generic::{GenericOptions, split_option, split_pair, take_value};
use crate::{Error, Result};

/// How many words follow an option.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    /// One. If the option is repeated, the first counts, as in Hadoop.
    One,
    /// One, and the option may be repeated.
    OneEach,
    /// All up to the next option.
    Many,
}

/// Each option with its value's name, what it takes, and what it is for.
#[rustfmt::skip]
const OPTIONS: &[(&str, &str, Takes, &str)] = &[
    ("input", "PATH...", Takes::Many, "files, folders or globs to read (required)"),
    ("output", "DIR", Takes::One, "the folder to create (required)"),
    ("mapper", "COMMAND", Takes::One, "the mapper: a command, or a Java class"),
    ("combiner", "COMMAND", Takes::One, "runs once on each map's sorted output"),
    ("reducer", "COMMAND", Takes::One, "the reducer; also `aggregate`, or NONE for a map-only job"),
    ("numReduceTasks", "N", Takes::One, "the number of reducers and part files (default 1)"),
    ("file", "FILE...", Takes::Many, "local files to copy into each task's folder"),
    ("cacheFile", "PATH#NAME...", Takes::Many, "the same for files of the default file system"),
    ("cacheArchive", "PATH#NAME...", Takes::Many, "the same for archives, which are unpacked"),
    ("cmdenv", "NAME=VALUE", Takes::OneEach, "an environment variable for the commands"),
    ("jobconf", "NAME=VALUE", Takes::OneEach, "a setting, like -D"),
    ("inputformat", "CLASS", Takes::One, "how files become records (default TextInputFormat)"),
    ("inputreader", "SPEC", Takes::One, "StreamXmlRecordReader,begin=TEXT,end=TEXT"),
    ("outputformat", "CLASS", Takes::One, "how records become files (default TextOutputFormat)"),
    ("partitioner", "CLASS", Takes::One, "how keys are shared among the reducers"),
    ("io", "FRAMING", Takes::One, "text, keyonlytext, rawbytes or typedbytes"),
    ("lazyOutput", "", Takes::Nothing, "write no empty part files"),
    ("verbose", "", Takes::Nothing, "print the job's settings"),
    ("debug", "", Takes::Nothing, "no effect"),
    ("background", "", Takes::Nothing, "return once the job has started"),
    ("mapdebug", "SCRIPT", Takes::One, "no effect: a failed map's stderr is shown instead"),
    ("reducedebug", "SCRIPT", Takes::One, "the same for a failed reducer"),
    ("dfs", "URL", Takes::One, "the old name of -fs"),
    ("additionalconfspec", "FILE", Takes::One, "the old name of -conf"),
    ("help", "", Takes::Nothing, "print this text"),
    ("info", "", Takes::Nothing, "the same"),
];

/// Options that are another way to give a setting.
const SHORTHANDS: &[(&str, &str)] = &[
    ("output", "mapreduce.output.fileoutputformat.outputdir"),
    ("numReduceTasks", "mapreduce.job.reduces"),
    ("inputformat", "mapred.input.format.class"),
    ("outputformat", "mapred.output.format.class"),
    ("partitioner", "mapred.partitioner.class"),
    ("io", "stream.map.input"),
    ("io", "stream.map.output"),
    ("io", "stream.reduce.input"),
    ("io", "stream.reduce.output"),
    ("mapdebug", "mapreduce.map.debug.script"),
    ("reducedebug", "mapreduce.reduce.debug.script"),
];

const AFTER_OPTIONS: &str = "
Generic options, in any position:
  -D NAME=VALUE               a setting, under its old or new name
  -conf FILE                  an XML file of settings
  -fs URL                     the file system of paths without a scheme
  -files FILE[#NAME],...      files or folders to copy into each task's folder
  -archives FILE[#NAME],...   zip, jar, tar or tgz files to unpack there
  -libjars JAR,...            jars that hold the Java classes which the job names

A command is split into words without a shell: write a pipeline as \"sh -c 'a | b'\".";

pub(crate) const EXAMPLE: &str = "-files mapper.py,reducer.py -input books -output counts \\
    -mapper 'python3 mapper.py' -reducer 'python3 reducer.py'";

/// A streaming job's command line.
#[derive(Debug, Default)]
pub(super) struct Options<'a> {
    pub generic: GenericOptions<'a>,
    /// Each of Streaming's own options with a value, in the order given.
    given: Vec<(&'static str, &'a str)>,
}

impl<'a> Options<'a> {
    pub fn parse(mut args: &'a [String]) -> Result<Self> {
        check_pasted(args)?;
        let mut options = Self::default();
        let mut strays = Vec::new();
        loop {
            while options.generic.take(&mut args)? {}
            let Some(word) = args.split_off_first() else { break };
            match split_option(word) {
                Some((name, attached)) => options.take(name, attached, &mut args)?,
                None => strays.push(word.as_str()),
            }
        }
        if !strays.is_empty() {
            return Err(Error::Usage(format!(
                "Found {} unexpected arguments on the command line [{}]; \
                 a command of several words needs quotes around it",
                strays.len(),
                strays.join(", ")
            )));
        }
        options.generic.conf_files.extend(options.one("additionalconfspec"));
        options.generic.file_system = options.one("dfs").or(options.generic.file_system);
        for pair in options.all("jobconf").collect::<Vec<_>>() {
            options.generic.definitions.push(split_pair("jobconf", pair)?);
        }
        Ok(options)
    }

    fn take(
        &mut self,
        name: &str,
        attached: Option<&'a str>,
        args: &mut &'a [String],
    ) -> Result<()> {
        let Some(&(name, _, takes, _)) = OPTIONS.iter().find(|option| option.0 == name) else {
            let meant = OPTIONS.iter().find(|option| option.0.eq_ignore_ascii_case(name));
            let hint = meant.map(|option| format!("; did you mean -{}?", option.0));
            return Err(Error::Usage(format!(
                "Unrecognized option: -{name}{}",
                hint.unwrap_or_default()
            )));
        };
        let value = match (takes, attached) {
            (Takes::Nothing, None) => "",
            (Takes::Nothing, Some(_)) => {
                return Err(Error::Usage(format!("-{name} takes no value")));
            }
            (_, Some(value)) => value,
            (_, None) if args.first().is_some_and(|next| is_option(next)) => {
                take_value(name, &mut &[][..])?
            }
            (_, None) => take_value(name, args)?,
        };
        if let (Takes::One, Some(first)) = (takes, self.one(name)) {
            LOG.warn(format_args!("-{name} is given twice; the first counts: {first}"));
        }
        self.given.push((name, value));
        while takes == Takes::Many && args.first().is_some_and(|next| !next.starts_with('-')) {
            self.given.push((name, take_value(name, args)?));
        }
        Ok(())
    }

    /// Every value of an option.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.given.iter().filter(move |given| given.0 == name).map(|given| given.1)
    }

    /// The first value of an option.
    pub fn one(&self, name: &str) -> Option<&'a str> {
        self.all(name).next()
    }

    pub fn has(&self, name: &str) -> bool {
        self.one(name).is_some()
    }

    /// Lays the command line over `settings`. Streaming's own options beat the generic ones.
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        if let Some(name) = ["input", "output"].into_iter().find(|name| !self.has(name)) {
            return Err(Error::Usage(format!("Required argument: -{name}")));
        }
        self.generic.apply(settings)?;
        for (option, setting) in SHORTHANDS {
            if let Some(value) = self.one(option) {
                settings.set(setting, value);
            }
        }
        if let Some(spec) = self.one("inputreader") {
            if !self.has("inputformat") {
                settings.set(
                    "mapred.input.format.class",
                    "org.apache.hadoop.streaming.StreamInputFormat",
                );
            }
            let mut parts = spec.split(',');
            settings.set("stream.recordreader.class", parts.next().unwrap_or_default());
            for part in parts {
                let (name, value) = part.split_once('=').unwrap_or((part, ""));
                settings.set(format!("stream.recordreader.{name}"), value);
            }
        }
        Ok(())
    }
}

/// Names the damage that web pages and slides do to a command, which would else pass for a path.
fn check_pasted(args: &[String]) -> Result<()> {
    for (before, word) in std::iter::once("").chain(args.iter().map(String::as_str)).zip(args) {
        let bare = word.trim_start();
        let problem = if bare.len() < word.len() && (bare.is_empty() || is_option(bare)) {
            "starts with a blank; is there one after a \\ that should end its line?"
        } else if bare.strip_prefix(['–', '—']).is_some_and(|name| is_option(&format!("-{name}")))
        {
            "starts with a typographic dash; type it again with -"
        } else if word.starts_with(['“', '”', '‘', '’'])
            && ["-mapper", "-combiner", "-reducer", "-D"].contains(&before)
        {
            "starts with a typographic quote; type the quotes again"
        } else {
            continue;
        };
        return Err(Error::Usage(format!("the argument {word:?} {problem}")));
    }
    Ok(())
}

/// Whether `word` is an option's name, and so shows that the value before it was forgotten.
fn is_option(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|name| {
        ["D", "conf", "files", "archives"].contains(&name)
            || OPTIONS.iter().any(|option| option.0 == name)
    })
}

pub(crate) fn usage() -> String {
    let options = OPTIONS.iter().map(|(name, value, _, purpose)| {
        format!("  {:<28}{purpose}\n", format!("-{name} {value}"))
    });
    let options: String = options.collect();
    format!("Usage: mapred streaming [OPTION...]\n\nOptions:\n{options}{AFTER_OPTIONS}")
}
