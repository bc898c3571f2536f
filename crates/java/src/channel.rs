//! What Howdah and a JVM say to each other. `Channel.java` and `Block.java` are the other end.
//!
//! A *frame* is a letter, a four-byte length and that many bytes. Within it, a *number* is one byte
//! below 255, or 255 and four more bytes; a *field* is a number and that many bytes.
//!
//! - `M` is a message: rows, each a number and that many fields of text, the first naming the row.
//! - `R` is records, each a serialised key, a serialised value and a number. From a JVM that is the
//!   partition; to a JVM it is how often the record repeats, and an empty frame ends the input.

use std::io::{self, Read, Write};

const LONG_FORM: u8 = 255;
const HEADER: usize = 5;

pub(crate) const MESSAGE: u8 = b'M';
pub(crate) const RECORDS: u8 = b'R';

/// A frame that is being written.
pub(crate) struct Frame(Vec<u8>);

impl Frame {
    pub fn new(kind: u8) -> Frame {
        Frame(vec![kind, 0, 0, 0, 0])
    }

    /// A message of these rows.
    pub fn message(rows: &[Vec<String>]) -> Frame {
        let mut message = Frame::new(MESSAGE);
        for row in rows {
            message.row(&row.iter().map(String::as_str).collect::<Vec<_>>());
        }
        message
    }

    pub fn len(&self) -> usize {
        self.0.len() - HEADER
    }

    #[inline]
    pub fn number(&mut self, number: u32) {
        if number < LONG_FORM.into() {
            self.0.push(number as u8);
        } else {
            self.0.push(LONG_FORM);
            self.0.extend(number.to_be_bytes());
        }
    }

    #[inline]
    pub fn field(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32);
        self.0.extend_from_slice(bytes);
    }

    pub fn row(&mut self, fields: &[&str]) -> &mut Frame {
        self.number(fields.len() as u32);
        fields.iter().for_each(|field| self.field(field.as_bytes()));
        self
    }

    /// Writes it, and empties it.
    pub fn send(&mut self, mut to: impl Write) -> io::Result<()> {
        let len = i32::try_from(self.len()).map_err(|_| io::ErrorKind::FileTooLarge)?;
        self.0[1..HEADER].copy_from_slice(&len.to_be_bytes());
        to.write_all(&self.0)?;
        self.0.truncate(HEADER);
        to.flush()
    }
}

/// Replaces the contents of `body` with those of the next frame, and returns its kind.
pub(crate) fn receive(mut from: impl Read, body: &mut Vec<u8>) -> io::Result<u8> {
    let mut header = [0; HEADER];
    from.read_exact(&mut header)?;
    let [kind, len @ ..] = header;
    let len = u32::from_be_bytes(len).into();
    body.clear();
    if from.take(len).read_to_end(body)? as u64 != len {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(kind)
}

/// Takes a number off the front of `bytes`.
#[inline(always)]
pub(crate) fn number(bytes: &mut &[u8]) -> Option<u32> {
    match *bytes.split_off_first()? {
        LONG_FORM => Some(u32::from_be_bytes(bytes.split_off(..4)?.try_into().ok()?)),
        short => Some(short.into()),
    }
}

/// Takes a field off the front of `bytes`.
#[inline(always)]
pub(crate) fn field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = number(bytes)?;
    bytes.split_off(..len as usize)
}

/// The rows of a message.
pub(crate) fn rows(mut body: &[u8]) -> io::Result<Vec<Vec<&str>>> {
    let mut rows = Vec::new();
    while !body.is_empty() {
        let fields = 0..number(&mut body).ok_or_else(garbled)?;
        let row: Option<_> = fields.map(|_| str::from_utf8(field(&mut body)?).ok()).collect();
        rows.push(row.ok_or_else(garbled)?);
    }
    Ok(rows)
}

/// The error for bytes that break the format.
#[cold]
pub(crate) fn garbled() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "a message from Java is garbled")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_survive_both_forms_of_length_and_no_cut() {
        let (short, long) = ("x".repeat(254), "y".repeat(255));
        let (mut sent, mut body) = (Vec::new(), Vec::new());
        Frame::new(MESSAGE).row(&["", &short]).row(&[&long]).send(&mut sent).unwrap();
        assert_eq!(receive(&sent[..], &mut body).unwrap(), MESSAGE);
        assert_eq!(rows(&body).unwrap(), [vec!["", &short], vec![&long]]);
        assert!(rows(&body[..body.len() - 1]).is_err());
        assert!(receive(&sent[..sent.len() - 1], &mut body).is_err());
    }
}
