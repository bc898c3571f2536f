//! From Streaming's options and settings to a job's description.

use howdah_engine::{Files, Input, Job, Output, Program, Role};
use howdah_formats::{FileRange, Reader, Schema, list_inputs};
use howdah_settings::Settings;
use howdah_storage::{Bare, Storage};
use howdah_streaming::Builtin;

use super::options::Options;
use super::{LOG, stage::Stage};
use crate::Result;
use crate::generic::split_pair;

/// The job that a command line asks for, on top of the site's `settings`.
pub(super) fn describe(options: &Options, mut settings: Settings) -> Result<Job> {
    options.apply(&mut settings)?;
    let storage = Storage::new(&settings);
    let files = Files::configured(input_paths(options, &settings), Bare::Default, &settings)?;
    let folder = storage.resolve(options.one("output").unwrap_or_default(), Bare::Default)?;
    // Programs are told both in full, as their own folder is not the user's.
    settings.set("mapreduce.output.fileoutputformat.outputdir", folder.to_string());
    let urls = files.paths.iter().map(|path| Ok(storage.resolve(path, Bare::Default)?.to_string()));
    settings.set(INPUT_DIR, urls.collect::<Result<Vec<_>>>()?.join(","));

    let mut job = Job::new("streamjob", Program::identity(), Program::identity());
    job.configure(settings)?;
    ship(options, &storage, &mut job)?;
    let schema = choose_programs(options, &storage, &files, &mut job)?;
    let mut output = Output::configured(folder, schema, &job.settings)?;
    output.lazy |= options.has("lazyOutput");
    job.output = Some(output);
    job.inputs.push(Input::Files(files));
    Ok(job)
}

pub(super) const INPUT_DIR: &str = "mapreduce.input.fileinputformat.inputdir";

/// Each `-input` is a list.
pub(super) fn input_paths(options: &Options, settings: &Settings) -> Vec<String> {
    let lists = settings.get(INPUT_DIR).into_iter().chain(options.all("input"));
    lists.flat_map(howdah_storage::split_paths).map(str::to_owned).collect()
}

pub(super) fn ship(options: &Options, storage: &Storage, job: &mut Job) -> Result<()> {
    let listed = |name| options.all(name).flat_map(|list| list.split(',')).collect::<Vec<_>>();
    for (specs, bare, unpack) in [
        (options.generic.files.clone(), Bare::Local, false),
        (options.generic.archives.clone(), Bare::Local, true),
        (options.all("file").collect(), Bare::Local, false),
        (listed("cacheFile"), Bare::Default, false),
        (listed("cacheArchive"), Bare::Default, true),
    ] {
        specs.into_iter().try_for_each(|spec| job.ship(storage, spec, bare, unpack))?;
    }
    Ok(())
}

/// Fills in the mapper, combiner and reducer. Returns the types of the job's output.
fn choose_programs(
    options: &Options,
    storage: &Storage,
    files: &Files,
    job: &mut Job,
) -> Result<Schema> {
    let [mapper, mut combiner, reducer] = [Role::Mapper, Role::Combiner, Role::Reducer]
        .map(|role| Stage::chosen(role, options, &job.settings));
    if options.one("reducer") == Some("NONE") {
        job.reducers = 0;
    }
    if let Ok(Some(Stage::Builtin(Builtin::Aggregate))) = reducer {
        if options.has("combiner") {
            LOG.warn("-combiner has no effect, since aggregate brings its own");
        }
        combiner = Ok(Some(Stage::Builtin(Builtin::Aggregate)));
    }
    let variables = options.all("cmdenv").map(|pair| split_pair("cmdenv", pair));
    let variables = variables.collect::<Result<Vec<_>>>()?;
    let mut build = |role, stage: Stage, input: &dyn Fn() -> Schema| {
        stage.build(role, input, &variables, &mut job.settings)
    };

    let identity = || Stage::Builtin(Builtin::Identity);
    let (mapper, emitted) =
        build(Role::Mapper, mapper?.unwrap_or_else(identity), &|| input_schema(storage, files))?;
    job.mapper = mapper;
    job.map_schema = emitted.clone();
    if job.reducers == 0 {
        return Ok(emitted);
    }
    if let Some(combiner) = combiner? {
        job.combiner = Some(build(Role::Combiner, combiner, &|| emitted.clone())?.0);
    }
    let (reducer, result) =
        build(Role::Reducer, reducer?.unwrap_or_else(identity), &|| emitted.clone())?;
    job.reducer = reducer;
    Ok(result)
}

/// The types in the first input file. If that cannot be read, the job itself will say why.
fn input_schema(storage: &Storage, files: &Files) -> Schema {
    let first = || {
        let listed = list_inputs(storage, &files.paths, files.bare, files.recursive).ok()?;
        listed.iter().find_map(|file| {
            let reader = Reader::open(storage, &files.format, &FileRange::whole(file)).ok()?;
            Some(reader.schema().clone())
        })
    };
    first().unwrap_or(Schema::TEXT)
}
