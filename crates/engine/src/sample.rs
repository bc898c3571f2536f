//! Chooses key ranges of about equal size, by running the mapper on pieces from all over the input.

use howdah_formats::{Split, SplitRules};
use howdah_shuffle::keys::Partitioner;
use howdah_storage::Storage;

use crate::{Brief, Catalog, Input, Job, JobId, MapInput, MapSplit, Result, Routing, Worker};

/// How many places are sampled for each reducer, and in all at least and at most.
const PIECES_PER_REDUCER: usize = 8;
const PIECES: (usize, usize) = (32, 1000);

/// The routing that stands in for [`Routing::TotalOrder`]. It depends on input and settings alone.
pub(crate) fn ranges(
    id: JobId,
    job: &Job,
    storage: &Storage,
    catalog: &Catalog,
) -> Result<Routing> {
    let wanted = (job.reducers as usize * PIECES_PER_REDUCER).clamp(PIECES.0, PIECES.1);
    let mut trial = Job { reducers: 1, combiner: None, output: None, ..job.clone() };
    for input in &mut trial.inputs {
        if let Input::Files(files) = input {
            files.rules = SplitRules { maps: Some(wanted as u64), ..SplitRules::default() };
        }
    }
    let mut pieces = crate::plan_maps(&trial, storage)?;
    pieces.sort_by_key(|piece| piece.position);
    let step = pieces.len().div_ceil(2 * wanted).max(1);
    let pieces = join_by_file(pieces.into_iter().step_by(step));

    let brief = Brief { id, job: trial, map_count: pieces.len(), staging: None };
    let mut cuts = Vec::new();
    Worker::new(brief, catalog)?.sample(&pieces, |merge, records| {
        let mut passed = 0;
        while let Some(entry) = merge.next_entry()? {
            let due = |cuts: usize| (cuts as u64 + 1) * records / u64::from(job.reducers);
            if entry.starts_group && passed >= due(cuts.len()).max(1) {
                let mut cut = Vec::new();
                job.order.sort_key(&job.map_schema.key, entry.key, &mut cut);
                cuts.push(cut);
            }
            passed += entry.count;
        }
        Ok(())
    })?;
    cuts.truncate(job.reducers as usize - 1);
    Ok(Routing::By(Partitioner::Ranges(cuts)))
}

/// Makes one map of the pieces of each file, since a streaming mapper is slow to start.
fn join_by_file(pieces: impl Iterator<Item = MapInput>) -> Vec<MapInput> {
    let file = |split: &Split| split.ranges.first().map(|range| range.location.clone());
    let mut joined: Vec<MapInput> = Vec::new();
    for piece in pieces {
        if let Some(MapInput { input, split: MapSplit::Files(last), .. }) = joined.last_mut()
            && let MapSplit::Files(next) = &piece.split
            && (*input, file(last)) == (piece.input, file(next))
        {
            last.ranges.extend_from_slice(&next.ranges);
        } else {
            joined.push(piece);
        }
    }
    joined
}
