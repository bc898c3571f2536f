//! Finding records between two marks. A record belongs to the range that holds its first byte.

use std::io;

use memchr::memmem::Finder;

use super::window::{CHUNK, Window};
use crate::Pairs;
use crate::error::cut_short;

pub(super) struct XmlScanner {
    begin: Finder<'static>,
    end: Finder<'static>,
}

impl XmlScanner {
    pub(super) fn new(begin: &[u8], end: &[u8]) -> XmlScanner {
        XmlScanner { begin: Finder::new(begin).into_owned(), end: Finder::new(end).into_owned() }
    }

    /// Adds a batch of the records that start before `limit`.
    pub(super) fn read(
        &self,
        window: &mut Window,
        limit: u64,
        pairs: &mut Pairs,
    ) -> io::Result<()> {
        let body = self.begin.needle().len();
        while pairs.size() < CHUNK && window.skip_to(&self.begin, limit)? {
            let len = loop {
                if let Some(index) = self.end.find(&window.bytes()[body..]) {
                    break body + index + self.end.needle().len();
                }
                if !window.fill()? {
                    return Err(cut_short("an XML record"));
                }
            };
            pairs.push(window.take(len), b"");
        }
        Ok(())
    }
}
