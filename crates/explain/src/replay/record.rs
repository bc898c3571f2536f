//! Says where a record is, and what it holds.

use std::path::Path;

use howdah_engine::{Control, Input, Selection, Work};
use howdah_formats::{FileRange, InputFormat, Reader};
use howdah_storage::{Storage, Volume};

use super::Replay;
use crate::Result;
use crate::text::{printable, relative};

const SHOWN_RECORDS: usize = 5;

impl Replay<'_> {
    /// `FILE:LINE` and the text of a map's record; or a reducer's key and its first records.
    pub(super) fn describe(&self, number: u64) -> Result<String> {
        let (mut range, mut in_range) = (None, 0);
        let (mut key, mut texts, mut records) = (Vec::new(), String::new(), 0);
        let first = if matches!(self.task.work, Work::Map(_)) { 0 } else { number };
        let (selection, control) = (Selection::only(first..number + 1), Control::default());
        self.rehearsal.worker.show(&self.task, &selection, &self.outputs, &control, |record| {
            if record.range != range.as_ref() {
                (range, in_range) = (record.range.cloned(), 0);
            }
            in_range += 1;
            records += usize::from(record.number == number);
            if record.number == number && records <= SHOWN_RECORDS {
                key.clear();
                record.schema.key.render(record.key, &mut key);
                texts += &format!("\n    {}", printable(&record.text()));
            }
            Ok(())
        })?;
        let (Work::Map(map), Some(range)) = (&self.task.work, range) else {
            let more = if records > SHOWN_RECORDS { "\n    …" } else { "" };
            let plural = if records == 1 { "" } else { "s" };
            return Ok(format!(
                "\"{}\", with {records} record{plural}:{texts}{more}",
                printable(&key)
            ));
        };
        let job = &self.plan.brief.job;
        let Input::Files(files) = &job.inputs[map.input] else {
            return Err(crate::Error::OwnInput);
        };
        let place = records_before(&Storage::new(&job.settings), &files.format, &range)? + in_range;
        let file = match Path::new(range.location.path()) {
            _ if *range.location.volume() != Volume::Local => range.location.to_string(),
            path if path.starts_with(self.recorded.folder()) => "(piped input)".to_owned(),
            path => relative(path).display().to_string(),
        };
        Ok(match files.format {
            InputFormat::Text { delimiter: None }
            | InputFormat::KeyValueText { .. }
            | InputFormat::NLine { .. } => format!("{file}:{place}{texts}"),
            _ => format!("{file}, record {place}{texts}"),
        })
    }
}

/// How many records of its file come before `range`.
fn records_before(storage: &Storage, format: &InputFormat, range: &FileRange) -> Result<u64> {
    let mut count = 0;
    if range.start > 0 {
        let before = FileRange { start: 0, len: range.start, ..range.clone() };
        let mut reader = Reader::open(storage, format, &before)?;
        while let Some(batch) = reader.next_batch()? {
            count += batch.count();
        }
    }
    Ok(count)
}
