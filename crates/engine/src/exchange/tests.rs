use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use howdah_shuffle::{Collector, Layout, Merge};
use howdah_storage::Location;
use tempfile::TempDir;

use super::block::{BLOCK, HEADER, ROW};
use super::*;
use crate::{Brief, Catalog, Cause, Job, JobId, Phase, Program, Routing, TaskId, Worker};

type Records = Vec<(Vec<u8>, Vec<u8>)>;

struct Rig {
    worker: Worker,
    layout: Layout,
    files: ShuffleFiles,
    _folder: TempDir,
}

fn attempt(phase: Phase, index: usize) -> AttemptId {
    AttemptId { task: TaskId { phase, index: index as u32 }, number: 0 }
}

/// Few keys, so that the order of values shows. The values compress, or do not.
fn records(random: &mut Rng, count: usize, longest: usize) -> Records {
    let is_noise = random.bool();
    let record = |_| {
        let mut value = vec![random.u8(..); random.usize(..=longest)];
        if is_noise {
            random.fill(&mut value);
        }
        (random.u8(..40).to_string().into_bytes(), value)
    };
    (0..count).map(record).collect()
}

impl Rig {
    fn new(reducers: u32, memory: u64) -> Rig {
        let folder = TempDir::new().unwrap();
        let mut job = Job::new("test", Program::identity(), Program::identity());
        (job.reducers, job.routing) = (reducers, Routing::Program);
        (job.resources.memory, job.resources.slots) = (Some(memory), Some(1));
        job.resources.scratch = Some(folder.path().into());
        let (layout, brief) =
            (job.layout(), Brief { id: JobId::now(), job, map_count: 0, staging: None });
        let worker = Worker::new(brief, &Catalog::default()).unwrap();
        let files = ShuffleFiles::new(&worker, Location::local(&folder.path().join("shuffle")));
        Rig { worker, layout, files, _folder: folder }
    }

    fn partition(&self, key: &[u8]) -> u32 {
        key.iter().map(|&byte| u32::from(byte)).sum::<u32>() % self.layout.partitions
    }

    fn publish(&self, index: usize, records: &Records) -> Published {
        let mut collector = Collector::new(self.worker.space(), self.layout.clone());
        for (key, value) in records {
            collector.push(&[key, &self.partition(key).to_be_bytes()[..]].concat(), value).unwrap();
        }
        let (map, runs) = (attempt(Phase::Map, index), collector.finish().unwrap());
        self.files.publish(map, runs, &Control::default()).unwrap().unwrap()
    }

    fn read(&self, sources: &[AttemptId], partition: u32) -> Result<Records> {
        let control = Control::default();
        let read = || {
            let (segments, mut records) =
                (self.files.fetch(sources, partition, &control)?, Vec::new());
            let mut merge = Merge::new(self.worker.space(), &self.layout, segments, &|| true)?;
            while let Some(entry) = merge.next_entry()? {
                records.extend((0..entry.count).map(|_| (entry.key.into(), entry.value.into())));
            }
            Ok(records)
        };
        read().map_err(|failure| control.culprit().unwrap_or(failure))
    }

    fn expected(&self, maps: &[Records], partition: u32) -> Records {
        let mut all = maps.concat();
        all.retain(|(key, _)| self.partition(key) == partition);
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all
    }

    fn path(&self, attempt: AttemptId) -> PathBuf {
        self.worker.storage().local_path(&self.files.file(attempt)).unwrap()
    }
}

fn assert_lost(failure: &Failure, expected: &[AttemptId]) {
    let Cause::LostOutput { sources, is_certain: true, .. } = failure.cause() else {
        panic!("{failure:?}")
    };
    assert_eq!(sources, expected);
}

#[test]
fn reducers_get_a_stable_sort_with_or_without_merges() {
    for seed in 0..20 {
        let mut random = Rng::with_seed(seed);
        let mut rig = Rig::new(random.u32(1..6), random.choice([64 << 10, 8 << 20]).unwrap());
        rig.files.fan_in = random.usize(2..8);
        let map = |_| {
            let (count, longest) =
                random.choice([(0, 0), (400, 0), (300, 300), (5, BLOCK * 2)]).unwrap();
            records(&mut random, count, longest)
        };
        let maps: Vec<_> = (0..seed % 10).map(map).collect();
        maps.iter().enumerate().for_each(|(index, map)| _ = rig.publish(index, map));
        let ids: Vec<_> = (0..maps.len()).map(|index| attempt(Phase::Map, index)).collect();
        let mut merges = Vec::new();
        for group in ids.chunks(random.usize(1..10)) {
            merges.push(attempt(Phase::Merge, merges.len()));
            rig.files.merge(merges[merges.len() - 1], group, &Control::default()).unwrap();
        }
        for partition in 0..rig.layout.partitions {
            let expected = rig.expected(&maps, partition);
            assert!(rig.read(&ids, partition).unwrap() == expected, "seed {seed}");
            assert!(rig.read(&merges, partition).unwrap() == expected, "seed {seed}, merged");
        }
    }
}

#[test]
fn damage_is_laid_on_its_map_and_never_gives_wrong_records() {
    let rig = Rig::new(2, 8 << 20);
    let ids = [0, 1].map(|index| attempt(Phase::Map, index));
    let check = |maps: &[Records], damaged: &[u8]| {
        fs::write(rig.path(ids[1]), damaged).unwrap();
        let is_refused = |partition| match rig.read(&ids, partition) {
            Ok(records) => {
                assert!(records == rig.expected(maps, partition));
                false
            }
            Err(failure) => {
                assert_lost(&failure, &ids[1..]);
                true
            }
        };
        assert!(is_refused(0) | is_refused(1), "the damage went unseen");
        let control = Control::default();
        let merged = rig.files.merge(attempt(Phase::Merge, 0), &ids, &control);
        assert_lost(&control.culprit().or(merged.err()).unwrap(), &ids[1..]);
    };
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let is_small = seed < 1;
        let (count, longest) = if is_small { (3, 20) } else { (40, 20_000) };
        let maps = [records(&mut random, 10, 10), records(&mut random, count, longest)];
        maps.iter().enumerate().for_each(|(index, map)| _ = rig.publish(index, map));
        let sound = fs::read(rig.path(ids[1])).unwrap();
        let places: Vec<_> = match is_small {
            true => (0..sound.len()).collect(),
            false => (0..3).map(|_| random.usize(..sound.len())).collect(),
        };
        for at in places {
            let (before, after) = sound.split_at(at);
            let flipped = [before, &[after[0] ^ 1 << random.u8(..8)], &after[1..]].concat();
            let (cut_out, padded) =
                ([before, &after[1..]].concat(), [before, &[0xff; 9], after].concat());
            let blanked = [before, &vec![0xff; after.len()]].concat();
            for damaged in [&flipped, before, &cut_out, &padded, &blanked] {
                // Bytes between the blocks and the index are never read.
                let (blocks, index) = sound.split_at(sound.len() - 2 * ROW);
                if !(damaged.starts_with(blocks) && damaged.ends_with(index)) {
                    check(&maps, damaged);
                }
            }
        }
        check(&maps, &fs::read(rig.path(ids[0])).unwrap());
    }
}

#[test]
fn sound_blocks_in_the_wrong_order_are_refused() {
    let (rig, map) = (Rig::new(1, 8 << 20), attempt(Phase::Map, 0));
    let mut noise = vec![0; 3 * BLOCK];
    Rng::with_seed(0).fill(&mut noise);
    rig.publish(0, &vec![(b"key".into(), noise)]);
    let mut bytes = fs::read(rig.path(map)).unwrap();
    bytes[HEADER + BLOCK..3 * (HEADER + BLOCK)].rotate_left(HEADER + BLOCK);
    fs::write(rig.path(map), bytes).unwrap();
    assert_lost(&rig.read(&[map], 0).unwrap_err(), &[map]);
}

#[test]
fn all_missing_files_are_reported_at_once() {
    let mut rig = Rig::new(1, 8 << 20);
    rig.files.fan_in = 2;
    let ids: Vec<_> = (0..7).map(|index| attempt(Phase::Map, index)).collect();
    [0, 2, 3, 5].into_iter().for_each(|index| _ = rig.publish(index, &Vec::new()));
    assert_lost(&rig.read(&ids, 0).unwrap_err(), &[ids[1], ids[4], ids[6]]);
}

#[test]
fn only_what_shrinks_is_compressed() {
    let mut rig = Rig::new(1, 8 << 20);
    let mut value = vec![0; 2 * BLOCK];
    assert!(rig.publish(0, &vec![(b"k".into(), value.clone())]).bytes < BLOCK as u64 / 10);
    let plain = (2 * BLOCK + 5 + 3 * HEADER) as u64;
    rig.files.is_plain = true;
    assert_eq!(rig.publish(1, &vec![(b"k".into(), value.clone())]).bytes, plain);
    rig.files.is_plain = false;
    Rng::with_seed(0).fill(&mut value);
    assert_eq!(rig.publish(2, &vec![(b"k".into(), value)]).bytes, plain);
}

#[test]
fn the_digest_follows_the_records_and_not_the_memory() {
    let mut records = records(&mut Rng::with_seed(0), 2_000, 200);
    records.iter_mut().zip(0u32..).for_each(|((_, value), n)| value.extend(n.to_le_bytes()));
    let digest = |records: &Records, memory| Rig::new(3, memory).publish(0, records).digest;
    let first = digest(&records, 8 << 20);
    assert_eq!(digest(&records, 64 << 10), first);
    records[1_000].1[0] ^= 1;
    assert_ne!(digest(&records, 8 << 20), first);
}
