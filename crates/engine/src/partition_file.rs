//! Key ranges from a file, as Hadoop's `TotalOrderPartitioner` reads them.

use howdah_formats::{FileRange, InputFormat, Reader};
use howdah_shuffle::keys::Partitioner;
use howdah_storage::{Bare, Storage};

use crate::{Failure, Job, Result, Routing};

/// The routing that stands in for [`Routing::PartitionFile`].
pub(crate) fn ranges(path: &str, job: &Job, storage: &Storage) -> Result<Routing> {
    let location = match job.files.iter().find(|file| file.name == path) {
        Some(shipped) => shipped.source.clone(),
        None => storage.resolve(path, Bare::Default)?,
    };
    let unfit =
        |problem: &str| Failure::permanent(format!("the partition file {location} {problem}"));
    let file = storage.find(&location)?.ok_or_else(|| {
        unfit("does not exist; -D howdah.total.order=true in place of the partitioner needs none")
    })?;
    let format = InputFormat::SequenceFile { as_text: false };
    let mut reader = Reader::open(storage, &format, &FileRange::whole(&file))?;
    let (found, wanted) = (&reader.schema().key, &job.map_schema.key);
    if found != wanted {
        return Err(unfit(&format!("holds {}, not {}", found.class_name(), wanted.class_name())));
    }
    let needed = job.reducers as usize - 1;
    let mut cuts = Vec::new();
    while cuts.len() <= needed
        && let Some(batch) = reader.next_batch()?
    {
        batch.try_for_each(|key, _| {
            job.order.sort_key(wanted, key, cuts.push_mut(Vec::new()));
            Ok::<_, Failure>(())
        })?;
    }
    if cuts.len() != needed {
        return Err(unfit(&format!("must hold {needed} keys for {} reducers", job.reducers)));
    }
    if !cuts.is_sorted_by(|one, next| one < next) {
        return Err(unfit("has keys that are out of order"));
    }
    Ok(Routing::By(Partitioner::Ranges(cuts)))
}
