//! A bounded piece of a file, as `hadoop fs -text` would print it.

use std::io::{self, Write};

use howdah_formats::print_as_text;
use howdah_storage::{Status, Storage};

use crate::words::readable;

/// A piece of a file's text.
#[derive(Default)]
pub(crate) struct Excerpt {
    pub text: String,
    /// Where the next piece starts, if there is one.
    pub next: Option<u64>,
    /// Why the text ends early.
    pub problem: Option<String>,
}

impl Excerpt {
    /// Up to `len` bytes of text from the offset `from`, in whole lines where a line fits. All that
    /// comes before is read too, since the text may be decompressed.
    pub fn read(storage: &Storage, file: &Status, from: u64, len: usize) -> Excerpt {
        if file.is_link {
            let problem = "This is a symbolic link, which the page does not follow.";
            return Excerpt { problem: Some(problem.to_owned()), ..Excerpt::default() };
        }
        // Named pipes and devices have no length either, and to open one may take for ever.
        if file.len == 0 {
            return Excerpt::default();
        }
        let mut window = Window { skip: from, room: len + 1, kept: Vec::new() };
        let result = print_as_text(storage, &file.location, &mut window);
        let kept = window.kept;
        if kept.len() <= len {
            let problem = result.err().map(|error| error.to_string());
            return Excerpt { text: readable(kept), next: None, problem };
        }
        let after_line = kept[..len].iter().rposition(|&byte| byte == b'\n').map(|end| end + 1);
        let before_character = (len - 3..=len).rfind(|&end| kept[end] & 0xc0 != 0x80);
        let end = after_line.or(before_character).unwrap_or(len);
        Excerpt { text: readable(&kept[..end]), next: Some(from + end as u64), problem: None }
    }
}

/// Keeps a range of what is written to it. Then it takes no more, which stops the writer.
struct Window {
    skip: u64,
    room: usize,
    kept: Vec<u8>,
}

impl Write for Window {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let skipped = self.skip.min(bytes.len() as u64) as usize;
        let taken = self.room.min(bytes.len() - skipped);
        self.kept.extend_from_slice(&bytes[skipped..][..taken]);
        self.skip -= skipped as u64;
        self.room -= taken;
        Ok(skipped + taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
