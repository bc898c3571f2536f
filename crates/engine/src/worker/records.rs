//! What a mapper reads.

use howdah_formats::{Batch, FileRange, InputFormat, Pairs, Reader, Schema};

use super::selection::{Selection, slice};
use crate::{Context, Failure, Input, MapInput, MapSplit};

/// The records of one split.
pub struct Records<'a> {
    task: &'a Context<'a>,
    input: &'a MapInput,
    first_batches_only: bool,
    selection: Option<&'a Selection>,
    pub(super) records: u64,
    pub(super) bytes: u64,
}

/// Consecutive records of one file.
pub struct Chunk<'a> {
    /// The part of a file that they come from.
    pub range: &'a FileRange,
    /// Their types.
    pub schema: &'a Schema,
    /// The records.
    pub batch: Batch<'a>,
}

impl<'a> Records<'a> {
    pub(super) fn new(task: &'a Context<'a>, input: &'a MapInput) -> Records<'a> {
        Records { task, input, first_batches_only: false, selection: None, records: 0, bytes: 0 }
    }

    pub(super) fn first_batches_only(self) -> Records<'a> {
        Records { first_batches_only: true, ..self }
    }

    pub(super) fn select(self, selection: Option<&'a Selection>) -> Records<'a> {
        Records { selection, ..self }
    }

    /// Whether the split's first record is left out.
    pub fn omits_first(&self) -> bool {
        self.selection.is_some_and(|selection| !selection.contains(0))
    }

    /// The split, and which of the job's inputs it is from.
    pub fn input(&self) -> &'a MapInput {
        self.input
    }

    /// The parts of files in the split. A custom split has none.
    pub fn ranges(&self) -> &'a [FileRange] {
        match &self.input.split {
            MapSplit::Files(split) => &split.ranges,
            MapSplit::Custom(_) => &[],
        }
    }

    /// The format of those files.
    pub fn format(&self) -> Option<&'a InputFormat> {
        match &self.task.job().inputs[self.input.input] {
            Input::Files(files) => Some(&files.format),
            Input::Custom(_) => None,
        }
    }

    /// Calls `visit` with all records, a batch at a time, until it fails.
    pub fn read<E: From<Failure>>(
        &mut self,
        mut visit: impl FnMut(Chunk) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(format) = self.format() else { return Ok(()) };
        let total = self.input.split.size().max(1) as f32;
        let (mut passed, mut spare) = (0, Pairs::new());
        for range in self.ranges() {
            let mut reader =
                Reader::open(self.task.storage(), format, range).map_err(Failure::from)?;
            let (schema, before) = (reader.schema().clone(), self.bytes);
            while let Some(batch) = reader.next_batch().map_err(Failure::from)? {
                self.task.check()?;
                let numbers = passed..passed + batch.count();
                passed = numbers.end;
                if let Some(selection) = self.selection {
                    for wanted in selection.within(numbers) {
                        self.records += wanted.end - wanted.start;
                        let batch = slice(batch, wanted, &mut spare);
                        visit(Chunk { range, schema: &schema, batch })?;
                    }
                    if selection.ends_by(passed) {
                        return Ok(());
                    }
                } else {
                    self.records += numbers.end - numbers.start;
                    visit(Chunk { range, schema: &schema, batch })?;
                }
                self.bytes = before + reader.bytes_read();
                self.task.set_progress(self.bytes as f32 / total);
                if self.first_batches_only {
                    break;
                }
            }
        }
        Ok(())
    }
}
