//! Concatenated zlib streams, of which flate2 reads only the first.

use std::io::{self, BufRead, Read};

use flate2::{Decompress, FlushDecompress, Status};

use crate::error::{cut_short, damaged};

pub(super) struct MultiZlibDecoder<R> {
    pub(super) input: R,
    pub(super) state: Decompress,
}

impl<R> MultiZlibDecoder<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, state: Decompress::new(true) }
    }
}

impl<R: BufRead> Read for MultiZlibDecoder<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let packed = self.input.fill_buf()?;
            let at_end = packed.is_empty();
            let (read, written) = (self.state.total_in(), self.state.total_out());
            if out.is_empty() || (at_end && read == 0) {
                return Ok(0);
            }
            let status =
                self.state.decompress(packed, out, FlushDecompress::None).map_err(damaged)?;
            self.input.consume((self.state.total_in() - read) as usize);
            let len = (self.state.total_out() - written) as usize;
            if status == Status::StreamEnd {
                self.state.reset(true);
            } else if at_end && len == 0 {
                return Err(cut_short("a deflate stream"));
            }
            if len > 0 {
                return Ok(len);
            }
        }
    }
}
