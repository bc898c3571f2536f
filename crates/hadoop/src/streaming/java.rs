//! A streaming job that names a Java class with no built-in. It becomes a Java job, whose driver
//! is `Streaming.java`, and whose commands are started by its tasks' JVMs.

use std::path::PathBuf;

use howdah_engine::{Job, Program, Role};
use howdah_formats::{InputFormat, OutputFormat};
use howdah_java::{Runtime, has_class};
use howdah_settings::Settings;
use howdah_shuffle::keys::{KeyOrder, Partitioner};
use howdah_storage::{Bare, Storage};
use howdah_streaming::{Builtin, Command, Syntax};

use super::job::{INPUT_DIR, input_paths, ship};
use super::options::Options;
use super::stage::{by_shipped_name, names};
use crate::generic::split_pair;
use crate::{Error, Result};

const ROLES: [Role; 3] = [Role::Mapper, Role::Combiner, Role::Reducer];
const AGGREGATE: &str = "org.apache.hadoop.mapred.lib.aggregate.ValueAggregator";

/// Runs the job if it is one of these, and returns `None` if it is not.
pub(super) fn run(options: &Options, site: &Settings) -> Result<Option<u8>> {
    let mut settings = site.clone();
    options.apply(&mut settings)?;
    let jars = options.generic.jars.iter().map(|jar| jar.trim_start_matches("file://"));
    let jars: Vec<PathBuf> = jars.map(std::path::absolute).collect::<Result<_, _>>()?;
    if !foreign_names(options, &settings)?.iter().any(|name| has_class(name, &jars)) {
        return Ok(None);
    }
    if let Some(jar) = jars.iter().find(|jar| !jar.is_file()) {
        return Err(Error::Usage(format!("File {} does not exist", jar.display())));
    }
    let rows = describe(options, settings, &jars)?;
    crate::java::exec(&mut Runtime::new(site)?.streaming_driver(&jars, &rows)?).map(Some)
}

/// What the job names that is no built-in, and may therefore be a class.
fn foreign_names<'a>(options: &Options<'a>, settings: &'a Settings) -> Result<Vec<&'a str>> {
    let stages =
        ROLES.map(names).map(|[option, class, _]| options.one(option).or(settings.get(class)));
    let stages = stages.into_iter().flatten().filter(|name| Builtin::from_class(name).is_none());
    let mut found: Vec<_> = stages.collect();
    if let Some(name) = settings.get("mapred.input.format.class") {
        found.extend(InputFormat::from_class(name, settings)?.is_none().then_some(name));
    }
    if let Some(name) = settings.get("mapred.output.format.class") {
        let is_lazy = name.ends_with(".LazyOutputFormat");
        found.extend(
            (!is_lazy && OutputFormat::from_class(name, settings)?.is_none()).then_some(name),
        );
    }
    if Partitioner::from_settings(settings)?.is_none() {
        found.extend(settings.get("mapred.partitioner.class"));
    }
    if KeyOrder::from_settings(settings)?.is_none() {
        found.extend(settings.get("mapreduce.job.output.key.comparator.class"));
    }
    found.extend(settings.get("mapreduce.job.output.group.comparator.class"));
    found.extend(settings.get("mapreduce.input.pathFilter.class"));
    let committer = settings.get("mapred.output.committer.class");
    found.extend(committer.filter(|name| *name != "org.apache.hadoop.mapred.FileOutputCommitter"));
    Ok(found)
}

/// The rows that `Streaming.java` reads.
fn describe(
    options: &Options,
    mut settings: Settings,
    jars: &[PathBuf],
) -> Result<Vec<Vec<String>>> {
    for side in ["map.input", "map.output", "reduce.input", "reduce.output"] {
        let name = format!("stream.{side}");
        if settings.get(&name).is_some_and(|framing| !framing.trim().eq_ignore_ascii_case("text")) {
            return Err(settings.invalid(&name, "beside a Java class, commands use text").into());
        }
    }
    let mut rows = Vec::new();
    let mut row =
        |fields: &[&str]| rows.push(fields.iter().map(|&field| field.to_owned()).collect());
    let storage = Storage::new(&settings);
    let inputs = input_paths(options, &settings);
    let output = storage.resolve(options.one("output").unwrap_or_default(), Bare::Default)?;
    settings.set("mapreduce.output.fileoutputformat.outputdir", output.to_string());
    settings.unset(INPUT_DIR);
    if options.one("reducer") == Some("NONE") {
        settings.set("mapreduce.job.reduces", "0");
    }
    let mut commands = Vec::new();
    for [option, class, _] in ROLES.map(names) {
        match options.one(option) {
            None | Some("NONE") => {}
            Some(name) if name.eq_ignore_ascii_case("aggregate") => {
                settings.set(class, format!("{AGGREGATE}Reducer"));
                settings.set(names(Role::Combiner)[1], format!("{AGGREGATE}Combiner"));
            }
            Some(name) if has_class(name, jars) => settings.set(class, name),
            Some(line) => commands.push((option, by_shipped_name(line, options))),
        }
    }

    settings.iter().for_each(|(name, value)| row(&["setting", name, value]));
    for (name, value) in settings.environment() {
        row(&["setting", &format!("howdah.java.variable.{name}"), &value]);
    }
    for pair in options.all("cmdenv") {
        let (name, value) = split_pair("cmdenv", pair)?;
        row(&["setting", &format!("howdah.java.cmdenv.{name}"), value]);
    }
    for (role, line) in commands {
        row(&[&["command", role], &Command::new(line, Syntax::Words).words()[..]].concat());
    }
    inputs.iter().for_each(|path| row(&["input", path]));
    jars.iter().for_each(|jar| row(&["jar", &jar.to_string_lossy()]));
    let mut shipping = Job::new("", Program::identity(), Program::identity());
    ship(options, &storage, &mut shipping)?;
    for file in shipping.files {
        row(&[if file.unpack { "archive" } else { "file" }, &file.source.to_string(), &file.name]);
    }
    if options.has("lazyOutput") {
        row(&["lazy"]);
    }
    Ok(rows)
}
