//! Turns records into sorted runs.

use std::sync::Arc;

use crate::cpu::APPEND_SLACK;
use crate::rank::Rank;
use crate::run::{Run, RunWriter, Stored};
use crate::sort::{LOOKAHEAD, prefetch_record, scatter, sort};
use crate::space::{Space, huge_vec};
use crate::{Error, Layout, Result, varint};

/// What a record takes beside its entry: its rank, a scratch rank and its partition.
const RECORD_OVERHEAD: usize = 2 * size_of::<Rank>() + size_of::<u32>();

#[derive(Default)]
pub(crate) struct SortBuffers {
    /// Entries in order of arrival, each with its key.
    records: Vec<u8>,
    ranks: Vec<Rank>,
    scratch: Vec<Rank>,
    partitions: Vec<u32>,
}

impl SortBuffers {
    fn new(limit: usize) -> SortBuffers {
        let most = limit / RECORD_OVERHEAD + 1;
        SortBuffers {
            records: huge_vec(limit + APPEND_SLACK),
            ranks: huge_vec(most),
            scratch: huge_vec(most),
            partitions: Vec::new(),
        }
    }
}

/// Gathers records, and seals them into a run whenever its share of memory is full.
pub(crate) struct Sorter {
    space: Arc<Space>,
    layout: Layout,
    bytewise: bool,
    limit: usize,
    buffers: SortBuffers,
    sort_key: Vec<u8>,
    keyed_value: Vec<u8>,
    runs: Vec<Run>,
}

impl Sorter {
    pub fn new(space: &Arc<Space>, layout: Layout) -> Sorter {
        let limit = space.sort_limit();
        Sorter {
            space: Arc::clone(space),
            bytewise: layout.is_bytewise(),
            layout,
            limit,
            buffers: space.sort_buffers.take().unwrap_or_else(|| SortBuffers::new(limit)),
            sort_key: Vec::new(),
            keyed_value: Vec::new(),
            runs: Vec::new(),
        }
    }

    /// Adds a record that occurs `count` times in a row.
    #[inline]
    pub fn push(&mut self, mut key: &[u8], value: &[u8], count: u64) -> Result<()> {
        let SortBuffers { records, ranks, .. } = &self.buffers;
        if records.len() + ranks.len() * RECORD_OVERHEAD + key.len() + value.len() > self.limit {
            self.seal()?;
        }
        let Layout { key_type, order, partitioner, partitions } = &self.layout;
        let mut partition = 0;
        if partitioner.is_none() {
            (key, partition) = take_partition(key, *partitions)?;
        }
        let (mut sort_key, mut value) = (key, value);
        if !self.bytewise {
            self.sort_key.clear();
            order.sort_key(key_type, key, &mut self.sort_key);
            self.keyed_value.clear();
            varint::push(&mut self.keyed_value, key.len() as u64);
            self.keyed_value.extend_from_slice(key);
            self.keyed_value.extend_from_slice(value);
            (sort_key, value) = (&self.sort_key, &self.keyed_value);
        }
        let buffers = &mut self.buffers;
        if *partitions > 1 {
            if let Some(partitioner) = partitioner {
                partition = partitioner.partition(key_type, key, sort_key, *partitions);
            }
            buffers.partitions.push(partition);
        }
        // An entry starts below the limit, so its offset fits however long the entry is.
        buffers.ranks.push(Rank::new(sort_key, buffers.records.len() as u32));
        Stored::push(&mut buffers.records, Some(sort_key), value, count);
        Ok(())
    }

    /// The runs, in the order in which their records came.
    pub fn finish(mut self) -> Result<Vec<Run>> {
        self.seal()?;
        self.space.sort_buffers.put(self.buffers);
        Ok(self.runs)
    }

    #[inline(never)]
    fn seal(&mut self) -> Result<()> {
        let SortBuffers { records, ranks, scratch, partitions } = &mut self.buffers;
        if ranks.is_empty() {
            return Ok(());
        }
        let typical_len = records.len() / ranks.len();
        scratch.resize(scratch.len().max(ranks.len()), Rank::default());
        let (mut unsorted, mut spare) = (&mut ranks[..], &mut scratch[..]);
        let mut ends = vec![0; self.layout.partitions as usize];
        if let [only] = &mut ends[..] {
            *only = unsorted.len() as u32;
        } else {
            scatter(unsorted, spare, &mut ends, |index, _| partitions[index] as usize);
            (unsorted, spare) = (spare, unsorted);
        }

        let mut writer = RunWriter::new(&self.space, records.len() + APPEND_SLACK)?;
        let mut start = 0;
        for (partition, end) in (0..).zip(ends) {
            let ranks = &mut unsorted[start..end as usize];
            start = end as usize;
            if !ranks.is_empty() {
                sort(ranks, spare, records);
                gather(ranks, records, typical_len, &mut writer)?;
                writer.end_partition(partition);
            }
        }
        self.runs.push(writer.finish()?);
        records.clear();
        records.shrink_to(self.limit + APPEND_SLACK);
        ranks.clear();
        partitions.clear();
        Ok(())
    }
}

/// Copies the entries in the order of their ranks, leaving out each key that repeats.
fn gather(
    ranks: &[Rank],
    records: &[u8],
    typical_len: usize,
    writer: &mut RunWriter,
) -> Result<()> {
    let (mut last_rank, mut last_key) = (Rank::END, &[][..]);
    for (index, &rank) in ranks.iter().enumerate() {
        prefetch_record(records, ranks, index + LOOKAHEAD, 0..typical_len);
        let entry = Stored::parse(records, rank.place()).expect("a whole entry");
        let key = &records[entry.key..entry.value];
        if rank.ties_with(last_rank) && (!rank.is_cut() || key == last_key) {
            Stored::push(&mut writer.buffer, None, &records[entry.value..entry.end], entry.count);
        } else {
            writer.buffer.extend_from_slice(&records[rank.place()..entry.end]);
        }
        (last_rank, last_key) = (rank, key);
        writer.drain()?;
    }
    Ok(())
}

fn take_partition(key: &[u8], partitions: u32) -> Result<(&[u8], u32)> {
    let (key, number) = key.split_last_chunk().expect("the sender appends the partition");
    match u32::from_be_bytes(*number) {
        partition if partition < partitions => Ok((key, partition)),
        partition => Err(Error::NoSuchPartition { partition: partition as i32, partitions }),
    }
}
