//! Compressing pieces one by one, as a SequenceFile does with its values or its blocks.

use std::io::{self, Read, Write};

use flate2::write::ZlibEncoder;
use flate2::{Compression, Decompress};

use super::zlib::MultiZlibDecoder;
use super::{Codec, Encoder};
use crate::MAX_RECORD_LEN;
use crate::error::too_long;

/// Deflating so few bytes saves next to nothing, and first clears tables of 128 KB.
const TOO_SHORT_TO_SHRINK: usize = 64;

/// A codec with what it keeps between pieces. Hadoop's default is to deflate each value alone,
/// and setting zlib up costs many times as much as a value does.
pub(crate) struct Members {
    codec: Codec,
    deflater: Option<ZlibEncoder<Vec<u8>>>,
    inflater: Option<Decompress>,
}

impl Members {
    pub(crate) fn new(codec: Codec) -> Members {
        Members { codec, deflater: None, inflater: None }
    }

    /// Appends `plain` to `out` as one whole member.
    pub(crate) fn compress(&mut self, plain: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        if self.codec != Codec::Deflate {
            let mut encoder = Encoder::new(Some(self.codec), out)?;
            encoder.write_all(plain)?;
            return encoder.finish().map(drop);
        }
        if plain.len() <= TOO_SHORT_TO_SHRINK {
            store(plain, out);
            return Ok(());
        }
        let new = || ZlibEncoder::new(Vec::new(), Compression::default());
        let deflater = self.deflater.get_or_insert_with(new);
        std::mem::swap(deflater.get_mut(), out);
        deflater.write_all(plain)?;
        *out = deflater.reset(Vec::new())?;
        Ok(())
    }

    /// Replaces the contents of `out` with what `packed` decompresses to.
    pub(crate) fn decompress(&mut self, packed: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        out.clear();
        if self.codec != Codec::Deflate {
            return read_bounded(self.codec.decoder(packed)?, out);
        }
        let state = self.inflater.take().unwrap_or_else(|| Decompress::new(true));
        let mut decoder = MultiZlibDecoder { input: packed, state };
        read_bounded(&mut decoder, out)?;
        self.inflater = Some(decoder.state);
        Ok(())
    }
}

/// Appends a zlib stream whose only block holds a short `plain` as it is.
fn store(plain: &[u8], out: &mut Vec<u8>) {
    const HEADER_AND_LAST_STORED_BLOCK: [u8; 3] = [0x78, 0x01, 0x01];
    let len = plain.len() as u16;
    out.extend(HEADER_AND_LAST_STORED_BLOCK);
    out.extend([len, !len].map(u16::to_le_bytes).as_flattened());
    out.extend(plain);
    out.extend(zlib_rs::adler32::adler32(1, plain).to_be_bytes());
}

fn read_bounded(plain: impl Read, out: &mut Vec<u8>) -> io::Result<()> {
    let len = plain.take(MAX_RECORD_LEN as u64).read_to_end(out)?;
    if len < MAX_RECORD_LEN { Ok(()) } else { Err(too_long()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zlib_reads_a_member_of_any_length() {
        let mut members = Members::new(Codec::Deflate);
        for len in 0..2 * TOO_SHORT_TO_SHRINK as u8 {
            let plain: Vec<u8> = (0..len).map(|byte| !byte).collect();
            let (mut packed, mut unpacked) = (Vec::new(), Vec::new());
            members.compress(&plain, &mut packed).unwrap();
            flate2::read::ZlibDecoder::new(&packed[..]).read_to_end(&mut unpacked).unwrap();
            assert_eq!(unpacked, plain);
        }
    }
}
