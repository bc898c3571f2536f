//! From the settings that mean the same for every kind of job to the job's description.
//!
//! What the user did not set keeps the value that the job's author chose.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use howdah_formats::{Codec, InputFormat, OutputFormat, Schema, SplitRules, hadoop_class};
use howdah_settings::Settings;
use howdah_shuffle::keys::{KeyOrder, Partitioner};
use howdah_storage::{Bare, Location, Storage};

use crate::{Failure, Files, Job, Output, Phase, PhasePolicy, Result, Routing, ShippedFile, Skip};

const COMPARATOR: &str = "mapreduce.job.output.key.comparator.class";
const PARTITIONER: &str = "mapred.partitioner.class";
const TOTAL_ORDER: &str = "howdah.total.order";
const INPUT_FORMAT: &str = "mapred.input.format.class";
const OUTPUT_FORMAT: &str = "mapred.output.format.class";

/// The settings that list shipped files: where a bare path belongs, and whether it is unpacked.
const SHIPPING: [(&str, Bare, bool); 4] = [
    ("tmpfiles", Bare::Local, false),
    ("tmparchives", Bare::Local, true),
    ("mapreduce.job.cache.files", Bare::Default, false),
    ("mapreduce.job.cache.archives", Bare::Default, true),
];

impl Job {
    /// Takes `settings` as the job's own, and obeys those about its name, reducers, key order,
    /// partitioner, shipped files, retries and resources. Fails on a setting that is refused.
    pub fn configure(&mut self, settings: Settings) -> Result<()> {
        settings.check_supported()?;
        if let Some(name) = settings.get("mapreduce.job.name") {
            name.clone_into(&mut self.name);
        }
        self.reducers = settings.parse("mapreduce.job.reduces")?.unwrap_or(self.reducers);
        if settings.get(COMPARATOR).is_some() {
            let order = KeyOrder::from_settings(&settings)?;
            self.order = order.ok_or_else(|| not_built_in(&settings, COMPARATOR))?;
        }
        if settings.flag(TOTAL_ORDER, false)? {
            if settings.get(PARTITIONER).is_some() {
                return Err(settings
                    .invalid(PARTITIONER, "a total order has no partitioner")
                    .into());
            }
            self.routing = Routing::TotalOrder;
        } else if settings.get(PARTITIONER).and_then(hadoop_class) == Some("TotalOrderPartitioner")
        {
            let path = settings.get("mapreduce.totalorderpartitioner.path");
            self.routing = Routing::PartitionFile(path.unwrap_or("_partition.lst").to_owned());
        } else if settings.get(PARTITIONER).is_some() {
            let rule = Partitioner::from_settings(&settings)?;
            self.routing = Routing::By(rule.ok_or_else(|| not_built_in(&settings, PARTITIONER))?);
        }

        let storage = Storage::new(&settings);
        for (name, bare, unpack) in SHIPPING {
            for spec in settings.list(name) {
                self.ship(&storage, spec, bare, unpack)?;
            }
        }

        self.policy.map.configure(Phase::Map, &settings)?;
        self.policy.reduce.configure(Phase::Reduce, &settings)?;
        if let Some(millis) = settings.parse::<i64>("mapreduce.task.timeout")? {
            self.policy.timeout = (millis > 0).then(|| Duration::from_millis(millis as u64));
        }
        let reads = settings.parse("howdah.shuffle.merge.reads")?;
        self.policy.merge_above_reads = reads.unwrap_or(self.policy.merge_above_reads);
        self.resources.plain_shuffle =
            !settings.flag("mapreduce.map.output.compress", !self.resources.plain_shuffle)?;
        self.resources.memory = settings.size("howdah.memory")?.or(self.resources.memory);
        let slots = settings.parse("howdah.slots")?.map(NonZeroUsize::get);
        self.resources.slots = slots.or(self.resources.slots);
        self.settings = settings;
        self.settings.set("mapreduce.job.user.name", howdah_settings::user_name());
        Ok(())
    }

    /// Ships what `spec` names: a path, URL or glob, with `#NAME` after it for another name.
    pub fn ship(&mut self, storage: &Storage, spec: &str, bare: Bare, unpack: bool) -> Result<()> {
        let (path, alias) = match spec.rsplit_once('#') {
            Some((path, alias)) if !storage.exists(&storage.resolve(spec, bare)?)? => (path, alias),
            _ => (spec, ""),
        };
        if alias.contains('/') || alias == "." || alias == ".." {
            return Err(Failure::permanent(format!("{spec}: what follows # must be a plain name")));
        }
        let found = storage.glob(path, bare)?;
        if found.is_empty() {
            let location = storage.resolve(path, bare)?;
            return Err(Failure::permanent(format!("File {location} does not exist")));
        }
        for source in found.into_iter().map(|status| status.location) {
            let name = if alias.is_empty() { source.name() } else { alias }.to_owned();
            let file = ShippedFile { source, name, unpack };
            match self.files.iter().find(|other| other.name == file.name) {
                None => self.files.push(file),
                Some(same) if *same == file => {}
                Some(ShippedFile { source, name, .. }) => {
                    return Err(Failure::permanent(format!(
                        "{source} and {} would both be shipped as {name}; rename one with #NAME",
                        file.source
                    )));
                }
            }
        }
        Ok(())
    }
}

impl PhasePolicy {
    fn configure(&mut self, phase: Phase, settings: &Settings) -> Result<()> {
        let attempts = settings.parse(&format!("mapreduce.{phase}.maxattempts"))?;
        self.attempts = attempts.map_or(self.attempts, NonZeroU32::get);
        let percent = settings.parse(&format!("mapreduce.{phase}.failures.maxpercent"))?;
        self.tolerated_percent = percent.unwrap_or(self.tolerated_percent).min(100);
        if let Some(limit) =
            settings.parse::<isize>(&format!("mapreduce.job.running.{phase}.limit"))?
        {
            self.running_limit = (limit > 0).then_some(limit as usize);
        }
        self.speculative =
            settings.flag(&format!("mapreduce.{phase}.speculative"), self.speculative)?;
        let skip = match phase {
            Phase::Map => "mapreduce.map.skip.maxrecords",
            Phase::Merge | Phase::Reduce => "mapreduce.reduce.skip.maxgroups",
        };
        if let Some(limit) = settings.parse(skip)? {
            self.skip = (limit > 0).then_some(Skip::PerTask(limit));
        }
        Ok(())
    }
}

impl Files {
    /// `paths`, read and split as `settings` say; by default as lines of text.
    pub fn configured(paths: Vec<String>, bare: Bare, settings: &Settings) -> Result<Files> {
        let name = settings.get(INPUT_FORMAT).unwrap_or("TextInputFormat");
        let class = InputFormat::from_class(name, settings)?;
        let class = class.ok_or_else(|| not_built_in(settings, INPUT_FORMAT))?;
        let rules =
            SplitRules { batch_files: class.batch_files, ..SplitRules::from_settings(settings)? };
        let recursive =
            settings.flag("mapreduce.input.fileinputformat.input.dir.recursive", false)?;
        Ok(Files { paths, bare, recursive, format: class.format, rules })
    }
}

impl Output {
    /// `folder`, written as `settings` say; by default as uncompressed text.
    pub fn configured(folder: Location, schema: Schema, settings: &Settings) -> Result<Output> {
        let lazy = settings.get(OUTPUT_FORMAT).and_then(hadoop_class) == Some("LazyOutputFormat");
        let name =
            if lazy { "mapreduce.output.lazyoutputformat.outputformat" } else { OUTPUT_FORMAT };
        let format =
            OutputFormat::from_class(settings.get(name).unwrap_or("TextOutputFormat"), settings)?;
        let format = format.ok_or_else(|| not_built_in(settings, name))?;
        Ok(Output {
            codec: Codec::for_output(settings)?,
            lazy,
            success_marker: settings
                .flag("mapreduce.fileoutputcommitter.marksuccessfuljobs", true)?,
            ..Output::new(folder, format, schema)
        })
    }
}

fn not_built_in(settings: &Settings, name: &str) -> Failure {
    settings.invalid(name, "that class is not built into Howdah").into()
}
