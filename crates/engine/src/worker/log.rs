//! A log of bounded size.

use std::collections::VecDeque;

const HEAD: usize = 32 << 10;
const TAIL: usize = 32 << 10;

/// Keeps the start and the end of what is written to it.
#[derive(Default)]
pub struct Log {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: u64,
}

impl Log {
    /// Appends to it.
    pub fn write(&mut self, bytes: &[u8]) {
        let (first, rest) = bytes.split_at(bytes.len().min(HEAD - self.head.len()));
        self.head.extend_from_slice(first);
        let kept = &rest[rest.len().saturating_sub(TAIL)..];
        let pushed_out = (self.tail.len() + kept.len()).saturating_sub(TAIL);
        self.tail.drain(..pushed_out);
        self.tail.extend(kept);
        self.dropped += (pushed_out + rest.len() - kept.len()) as u64;
    }

    /// What was kept, with a note where bytes are missing.
    pub fn text(&self) -> String {
        let mut bytes = self.head.clone();
        if self.dropped > 0 {
            bytes.extend(format!("\n[{} bytes left out]\n", self.dropped).bytes());
        }
        bytes.extend(&self.tail);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The last lines, as many as fit on a screen.
    pub fn end(&self) -> String {
        const LINES: usize = 15;
        const LINE_CHARS: usize = 300;
        let text = self.text();
        let lines: Vec<_> = text.trim_end().lines().collect();
        let cut = |line: &&str| line.chars().take(LINE_CHARS).collect::<String>();
        lines[lines.len().saturating_sub(LINES)..].iter().map(cut).collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_both_ends_and_counts_the_rest() {
        let mut log = Log::default();
        log.write(b"first\n");
        (0..100_000).for_each(|_| log.write(b"middle\n"));
        log.write(&[b'x'; 100_000]);
        log.write(b"\nlast\n");
        let text = log.text();
        assert!(text.starts_with("first\nmiddle\n"));
        assert!(text.contains(&format!("[{} bytes left out]", 800_012 - HEAD - TAIL)));
        assert!(log.end().ends_with("xx\nlast"));
    }
}
