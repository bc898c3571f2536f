//! Turns the bytes that a program prints into records.

use howdah_engine::{Emitter, Failure, Result};
use howdah_formats::{MAX_RECORD_LEN, lines, typed_bytes};
use howdah_shuffle::first_16;
use wide::u8x16;

use crate::wire::{Framing, Wire};

/// What becomes of a line of text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cut {
    /// It is cut into key and value, and the separator is dropped.
    AtSeparator,
    /// The separator stays with the value, so that the two add up to the line.
    BeforeSeparator,
    /// It goes to a text part as it is.
    Never,
}

pub(crate) struct Decoder<'a, 'e> {
    wire: &'a Wire,
    cut: Cut,
    output: &'a mut Emitter<'e>,
    /// The start of a record whose end has not come yet.
    partial: Vec<u8>,
    /// The length at which a binary `partial` is next looked at, since each look starts over.
    worth_a_look: usize,
}

impl<'a, 'e> Decoder<'a, 'e> {
    pub fn new(wire: &'a Wire, cut: Cut, output: &'a mut Emitter<'e>) -> Self {
        Decoder { wire, cut, output, partial: Vec::new(), worth_a_look: 0 }
    }

    /// Takes the next bytes, which may start and end anywhere.
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        let mut partial = std::mem::take(&mut self.partial);
        if self.is_text() {
            whole_lines(&mut partial, bytes, |lines| self.lines(lines))?;
        } else {
            partial.extend_from_slice(bytes);
            if partial.len() >= self.worth_a_look {
                self.binary_records(&mut partial)?;
            }
        }
        if partial.len() > MAX_RECORD_LEN {
            let limit = MAX_RECORD_LEN >> 20;
            let problem = format!("the program wrote a record longer than the limit of {limit} MB");
            return Err(Failure::permanent(problem));
        }
        self.partial = partial;
        Ok(())
    }

    /// Takes the end of the output. The last line needs no line end.
    pub fn finish(mut self) -> Result<()> {
        if self.is_text() {
            return if self.partial.is_empty() { Ok(()) } else { self.push(b"\n") };
        }
        let mut partial = std::mem::take(&mut self.partial);
        self.binary_records(&mut partial)?;
        let cut_short =
            || Failure::permanent("the program's output ends in the middle of a record");
        partial.is_empty().then_some(()).ok_or_else(cut_short)
    }

    /// Takes the whole records out of `bytes`.
    fn binary_records(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        let mut rest = &bytes[..];
        while let Some((key, after)) = self.binary_field(rest)?
            && let Some((value, after)) = self.binary_field(after)?
        {
            self.output.emit(key, value)?;
            rest = after;
        }
        self.worth_a_look = (rest.len() + rest.len() / 4).min(MAX_RECORD_LEN);
        bytes.drain(..bytes.len() - rest.len());
        Ok(())
    }

    fn is_text(&self) -> bool {
        matches!(self.wire.framing, Framing::Text | Framing::KeyOnly)
    }

    fn lines(&mut self, bytes: &[u8]) -> Result<()> {
        let Wire { framing, separator, key_fields } = self.wire;
        let output = &mut *self.output;
        if self.cut == Cut::Never {
            if memchr::memchr(b'\r', bytes).is_none() {
                return output.emit_lines(bytes);
            }
            let mut clean = Vec::with_capacity(bytes.len());
            lines::for_each(bytes, |line| {
                clean.extend_from_slice(line);
                clean.push(b'\n');
                Ok::<(), Failure>(())
            })?;
            return output.emit_lines(&clean);
        }
        let dropped = if self.cut == Cut::AtSeparator { separator.len() } else { 0 };
        match (framing, &separator[..], key_fields) {
            (Framing::KeyOnly, ..) => emit_cut(bytes, 0, output, <[u8]>::len),
            (_, &[byte], 1) => emit_cut(bytes, dropped, output, |line| find_byte(line, byte)),
            _ => {
                let finder = memchr::memmem::Finder::new(separator);
                let key_len = |line: &[u8]| finder.find_iter(line).nth(key_fields - 1);
                emit_cut(bytes, dropped, output, |line| key_len(line).unwrap_or(line.len()))
            }
        }
    }

    /// The field at the start of `bytes` and what follows it, if it is all there.
    fn binary_field<'b>(&self, bytes: &'b [u8]) -> Result<Option<(&'b [u8], &'b [u8])>> {
        if self.wire.framing == Framing::TypedBytes {
            return Ok(typed_bytes::object_len(bytes)?.map(|len| bytes.split_at(len)));
        }
        let Some((len, rest)) = bytes.split_first_chunk() else { return Ok(None) };
        let len = usize::try_from(i32::from_be_bytes(*len));
        let negative = |_| Failure::permanent("the program wrote a negative length as raw bytes");
        Ok(rest.split_at_checked(len.map_err(negative)?))
    }
}

/// Gives `each` the whole lines of a stream that comes in pieces, copying only where a line spans two.
pub(crate) fn whole_lines(
    partial: &mut Vec<u8>,
    mut bytes: &[u8],
    mut each: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    if !partial.is_empty()
        && let Some(len) = lines::first_len(bytes)
    {
        partial.extend_from_slice(&bytes[..len]);
        each(partial)?;
        partial.clear();
        bytes = &bytes[len..];
    }
    let (whole, rest) = bytes.split_at(lines::whole_len(bytes));
    partial.extend_from_slice(rest);
    each(whole)
}

#[inline(never)]
fn emit_cut(
    bytes: &[u8],
    dropped: usize,
    output: &mut Emitter,
    key_len: impl Fn(&[u8]) -> usize,
) -> Result<()> {
    lines::for_each(bytes, |line| {
        let (key, rest) = line.split_at(key_len(line));
        output.emit(key, &rest[dropped.min(rest.len())..])
    })
}

/// Where `byte` first is, or the length. Most keys are too short to pay for a call to `memchr`.
#[inline(always)]
fn find_byte(line: &[u8], byte: u8) -> usize {
    let found =
        u8x16::from_array(first_16(line).to_le_bytes()).simd_eq(u8x16::splat(byte)).to_bitmask();
    if found != 0 || line.len() <= 16 {
        return (found.trailing_zeros() as usize).min(line.len());
    }
    memchr::memchr(byte, line).unwrap_or(line.len())
}
