//! A program's standard error: `reporter:` lines set counters and status, and the rest is its log.

use std::collections::HashMap;

use howdah_engine::{Context, Counter, Log, Result};
use howdah_formats::lines;

use crate::decode::whole_lines;

/// A longer line is logged in pieces, so that a program that never ends one costs no memory.
const MAX_LINE: usize = 64 << 10;

pub(crate) struct Reporter<'a> {
    task: &'a Context<'a>,
    prefix: &'a [u8],
    partial: Vec<u8>,
    /// This program's share of the attempt's log.
    log: Log,
}

impl<'a> Reporter<'a> {
    pub fn new(task: &'a Context<'a>, prefix: &'a str) -> Reporter<'a> {
        Reporter { task, prefix: prefix.as_bytes(), partial: Vec::new(), log: Log::default() }
    }

    /// Takes the next bytes, which may start and end anywhere.
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        let mut partial = std::mem::take(&mut self.partial);
        whole_lines(&mut partial, bytes, |lines| self.lines(lines))?;
        if partial.len() > MAX_LINE {
            self.write(&std::mem::take(&mut partial));
        }
        self.partial = partial;
        Ok(())
    }

    /// Returns the last lines of the log.
    pub fn finish(mut self) -> Result<String> {
        if !self.partial.is_empty() {
            self.push(b"\n")?;
        }
        Ok(self.log.end())
    }

    fn lines(&mut self, bytes: &[u8]) -> Result<()> {
        if memchr::memmem::find(bytes, self.prefix).is_none() {
            self.write(bytes);
            return Ok(());
        }
        // Programs count every record, with the same few lines: each is parsed once for a batch.
        let (mut reports, mut seen, mut logged) = (Vec::new(), HashMap::new(), Vec::new());
        let mut status = None;
        lines::for_each(bytes, |line| {
            let report = line.strip_prefix(self.prefix).unwrap_or_default();
            if let Some(counter) = report.strip_prefix(b"counter:") {
                let index = *seen.entry(counter).or_insert_with(|| {
                    reports.push((line, counter, 0i64));
                    reports.len() - 1
                });
                reports[index].2 += 1;
            } else if let Some(text) = report.strip_prefix(b"status:") {
                status = Some(text);
            } else {
                logged.extend_from_slice(line);
                logged.push(b'\n');
            }
            Result::<()>::Ok(())
        })?;
        for (line, report, times) in reports {
            match parse_counter(&String::from_utf8_lossy(report)) {
                Some((counter, amount)) => self.task.count(counter, amount.wrapping_mul(times))?,
                None => logged.extend([line, b"\n"].concat()),
            }
        }
        if let Some(status) = status {
            self.task.set_status(String::from_utf8_lossy(status).trim());
        }
        self.write(&logged);
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) {
        self.log.write(bytes);
        self.task.log(bytes);
    }
}

/// Reads `group,name,amount`.
fn parse_counter(text: &str) -> Option<(Counter<'_>, i64)> {
    let (group, rest) = text.trim().trim_end_matches(',').split_once(',')?;
    let (name, amount) = rest.split_once(',')?;
    Some((Counter { group, name }, amount.parse().ok()?))
}
