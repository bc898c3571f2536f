//! From the rows that `Submission.java` sends to a job's description.

use data_encoding::BASE64;
use howdah_engine::{
    CustomSplit, Failure, Input, Job, Output, Program, Result, Routing, ShippedFile,
};
use howdah_formats::{DataType, OutputFormat, Schema, hadoop_class};
use howdah_settings::{Settings, Stance, TABLE};
use howdah_shuffle::keys::KeyOrder;
use howdah_storage::{Bare, Storage};

use crate::channel::garbled;
use crate::task::{KIND, Sorter};

const COMPARATOR: &str = "mapreduce.job.output.key.comparator.class";

/// Settings that the engine would act on, but that the Java side has seen to.
const JAVAS: [&str; 6] = [
    COMPARATOR,
    "mapred.partitioner.class",
    "tmpfiles",
    "tmparchives",
    "mapreduce.job.cache.files",
    "mapreduce.job.cache.archives",
];

/// What a job's map output is, and how Java would order and divide it.
#[derive(Default)]
struct Shuffle<'a> {
    types: Option<Schema>,
    comparator: &'a str,
    partitioner: &'a str,
    has_combiner: bool,
}

pub(crate) fn describe(rows: &[Vec<&str>]) -> Result<Job> {
    let mut settings = Settings::default();
    for row in rows {
        if let ["setting", name, value] = row[..] {
            settings.set(name, value);
        }
    }
    let mut job = Job::new("", Program::identity(), Program::identity());
    configure(&mut job, settings)?;

    let storage = Storage::new(&job.settings);
    let (mut splits, mut shuffle) = (Vec::new(), Shuffle::default());
    let unreadable = || Failure::permanent(garbled());
    for row in rows {
        match row[..] {
            ["setting", ..] => {}
            ["id", id] => job.id = id.parse().ok(),
            ["split", description, size, data] => splits.push(CustomSplit {
                description: description.to_owned(),
                size: size.parse().map_err(|_| unreadable())?,
                data: BASE64.decode(data.as_bytes()).map_err(|_| unreadable())?,
            }),
            ["ship", url, name, unpack] => job.files.push(ShippedFile {
                source: storage.resolve(url, Bare::Default)?,
                name: name.to_owned(),
                unpack: unpack == "true",
            }),
            ["output", url] => {
                // Java writes the files, into each attempt's folder.
                let folder = storage.resolve(url, Bare::Default)?;
                let marker = "mapreduce.fileoutputcommitter.marksuccessfuljobs";
                job.output = Some(Output {
                    success_marker: job.settings.flag(marker, true)?,
                    ..Output::new(folder, OutputFormat::Null, Schema::TEXT)
                });
            }
            ["types", key, value] => {
                let [key, value] = [key, value].map(DataType::from_class);
                shuffle.types = Some(Schema { key, value });
            }
            ["comparator", class] => shuffle.comparator = class,
            ["partitioner", class] => shuffle.partitioner = class,
            ["combiner"] => shuffle.has_combiner = true,
            _ => return Err(unreadable()),
        }
    }
    job.inputs.push(Input::Custom(splits));
    shuffle.arrange(&mut job)?;
    Ok(job)
}

/// Obeys the settings about retries and resources, and leaves those that name classes to Java.
fn configure(job: &mut Job, settings: Settings) -> Result<()> {
    let mut engines = settings.clone();
    let refused = TABLE.iter().filter(|setting| setting.stance == Stance::Refused);
    refused.map(|setting| setting.name).chain(JAVAS).for_each(|name| engines.unset(name));
    job.configure(engines)?;
    for name in ["mapreduce.map.skip.maxrecords", "mapreduce.reduce.skip.maxgroups"] {
        if settings.parse::<i64>(name)?.is_some_and(|limit| limit > 0) {
            return Err(settings.invalid(name, "a Java job cannot skip bad records").into());
        }
    }
    job.settings = settings;
    job.resources.jvms = true;
    Ok(())
}

impl Shuffle<'_> {
    /// Gives the sorting to the engine if it can tell the order, and else to Java.
    fn arrange(self, job: &mut Job) -> Result<()> {
        let is_hashed =
            job.reducers == 1 || hadoop_class(self.partitioner) == Some("HashPartitioner");
        // A combiner must see each partition apart, and the engine's sees them together. That is
        // the same only if the key alone decides, and a user's partitioner may read the value.
        let types = self.types.clone().filter(|_| is_hashed || !self.has_combiner);
        let order =
            types.as_ref().map(|types| self.order(&types.key, &job.settings)).transpose()?;
        let sorter = match types.zip(order.flatten()) {
            Some((types, order)) => {
                (job.map_schema, job.order) = (types, order);
                Sorter::Engine
            }
            None => {
                // Blocks of sorted records, keyed by the position of their map.
                let value = DataType::Other("howdah.Block".to_owned());
                job.map_schema = Schema { key: DataType::Int, value };
                Sorter::Java
            }
        };
        if job.reducers > 1 && (sorter == Sorter::Java || !is_hashed) {
            job.routing = Routing::Program;
        }
        let program = Program::new(KIND, sorter);
        job.combiner = (self.has_combiner && sorter == Sorter::Engine).then(|| program.clone());
        (job.mapper, job.reducer) = (program.clone(), program);
        Ok(())
    }

    /// The comparator's order, if it is one of Hadoop's own for this type of key.
    fn order(&self, key: &DataType, settings: &Settings) -> Result<Option<KeyOrder>> {
        let is_for_key = match self.comparator.split_once('$') {
            Some((owner, _)) => owner == key.class_name(),
            None => *key == DataType::Text && self.comparator.starts_with("org.apache.hadoop."),
        };
        let mut settings = settings.clone();
        settings.set(COMPARATOR, self.comparator);
        Ok(if is_for_key { KeyOrder::from_settings(&settings)? } else { None })
    }
}
