//! Finding whole lines, or records with another delimiter, in a range of text.
//!
//! A record belongs to the range that holds the delimiter before it (of a CRLF, the LF). So a
//! range drops everything up to its first delimiter, and reads past its end to finish a record.

use std::io;

use encoding_rs_io::DecodeReaderBytes;
use memchr::memmem::Finder;

use super::stored::Stored;
use super::window::Window;
use crate::lines;

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

/// Whether the window, at the start of a file, holds a UTF-16 byte order mark.
pub(super) fn is_utf16(window: &mut Window) -> io::Result<bool> {
    window.require(2)?;
    Ok(matches!(window.bytes(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]))
}

/// Turns a file that starts with a UTF-16 mark into UTF-8. Such a file is never split.
pub(super) fn decode_utf16(window: &mut Window, stored: &Stored) -> io::Result<()> {
    if is_utf16(window)? {
        window.filter(DecodeReaderBytes::new);
        stored.extend_to_end();
    }
    Ok(())
}

/// Cuts a window into runs of whole records.
pub(super) struct TextScanner {
    delimiter: Option<Finder<'static>>,
    /// Whether a UTF-8 mark was dropped before the next record, whose offset is still 0.
    after_mark: bool,
    /// Overrides the end of the stored range.
    end: Option<u64>,
    /// The bytes of delimiter that were supplied for the last record.
    supplied: usize,
}

impl TextScanner {
    /// Moves the window to the first record of the range.
    pub(super) fn start(
        delimiter: Option<&[u8]>,
        window: &mut Window,
        stored: &Stored,
    ) -> io::Result<TextScanner> {
        let delimiter = delimiter.map(|delimiter| Finder::new(delimiter).into_owned());
        let mut scanner = TextScanner { delimiter, after_mark: false, end: None, supplied: 0 };
        if window.position() > 0 {
            scanner.skip_record(window, stored)?;
            return Ok(scanner);
        }
        decode_utf16(window, stored)?;
        if window.require(UTF8_MARK.len())? && window.bytes().starts_with(UTF8_MARK) {
            window.take(UTF8_MARK.len());
            scanner.after_mark = true;
        }
        Ok(scanner)
    }

    /// Narrows the scan to a range that is known to hold whole lines.
    pub(super) fn keep_to(&mut self, window: &mut Window, start: u64, end: u64) -> io::Result<()> {
        self.after_mark &= start == 0;
        self.end = Some(end.saturating_sub(1));
        window.skip_until(start)
    }

    /// The length of the text that [`next`](Self::next) has been through.
    pub(super) fn position(&self, window: &Window) -> u64 {
        window.position() - self.supplied as u64
    }

    /// Drops the rest of the record in which the range starts.
    fn skip_record(&self, window: &mut Window, stored: &Stored) -> io::Result<()> {
        while !self.is_past(window.position(), self.end(stored)) {
            if let Some(len) = self.first_len(window.bytes()) {
                window.take(len);
                break;
            }
            window.take(window.bytes().len().saturating_sub(self.delimiter().len()));
            if !window.fill()? {
                window.take(window.bytes().len());
                break;
            }
        }
        Ok(())
    }

    /// The offset and the bytes of the next run of records, each with its delimiter.
    pub(super) fn next<'w>(
        &mut self,
        window: &'w mut Window,
        stored: &Stored,
    ) -> io::Result<Option<(u64, &'w [u8])>> {
        let offset = if self.after_mark { 0 } else { window.position() };
        let len = loop {
            let end = self.end(stored);
            if offset > 0 && self.is_past(offset, end) {
                return Ok(None);
            }
            // The first line goes alone, so that the offsets of the others count the mark.
            let len = self.run_len(window, if self.after_mark { 0 } else { end });
            if len > 0 {
                break len;
            }
            if !window.fill()? {
                if window.bytes().is_empty() {
                    return Ok(None);
                }
                if self.delimiter.is_some() || !window.bytes().ends_with(b"\r") {
                    self.supplied = self.delimiter().len();
                    window.append(self.delimiter());
                }
                break window.bytes().len();
            }
        };
        self.after_mark = false;
        Ok(Some((offset, window.take(len))))
    }

    /// Calls `visit` with the index of each record in a run, the record and its length as stored.
    #[inline]
    pub(super) fn for_each(&self, run: &[u8], mut visit: impl FnMut(usize, &[u8], usize)) {
        let Some(delimiter) = &self.delimiter else {
            let Ok(()) = lines::for_each_at(run, |start, line| {
                let crlf = run[start + line.len()..].starts_with(b"\r\n");
                visit(start, line, line.len() + 1 + usize::from(crlf));
                Ok::<_, std::convert::Infallible>(())
            });
            return;
        };
        let width = delimiter.needle().len();
        // The last delimiter may have been supplied, and must not join up with what is before it.
        let last = run.len() - width;
        let mut start = 0;
        for end in delimiter.find_iter(&run[..last]).chain([last]) {
            visit(start, &run[start..end], end - start + width);
            start = end + width;
        }
    }

    fn delimiter(&self) -> &[u8] {
        self.delimiter.as_ref().map_or(b"\n", Finder::needle)
    }

    fn end(&self, stored: &Stored) -> u64 {
        self.end.unwrap_or_else(|| stored.end())
    }

    /// Whether a record that starts at `position` belongs to a range after `end`.
    fn is_past(&self, position: u64, end: u64) -> bool {
        position >= end.saturating_add(self.delimiter().len() as u64)
    }

    /// The length of the whole records in view, up to the last that belongs before `end`.
    fn run_len(&self, window: &Window, end: u64) -> usize {
        let bytes = window.bytes();
        let left = end.saturating_sub(window.position()).min(bytes.len() as u64) as usize;
        let Some(delimiter) = &self.delimiter else {
            let last = lines::first_len(&bytes[left..]);
            return last.map_or_else(|| lines::whole_len(bytes), |len| left + len);
        };
        // A delimiter may overlap itself, so only a search from the front finds the right ones.
        let mut len = 0;
        for start in delimiter.find_iter(bytes) {
            len = start + delimiter.needle().len();
            if start >= left {
                break;
            }
        }
        len
    }

    fn first_len(&self, bytes: &[u8]) -> Option<usize> {
        match &self.delimiter {
            None => lines::first_len(bytes),
            Some(delimiter) => Some(delimiter.find(bytes)? + delimiter.needle().len()),
        }
    }
}
