//! Finding rows of one width. A row belongs to the range that holds its first byte.

use std::io;

use super::window::Window;
use crate::error::{cut_short, damaged};

/// The offset and the bytes of the next rows that start before `end`.
pub(super) fn next_rows(
    window: &mut Window,
    width: usize,
    end: u64,
) -> io::Result<Option<(u64, &[u8])>> {
    let offset = window.position().checked_next_multiple_of(width as u64);
    let offset = offset.ok_or_else(|| damaged("its rows are said to have no width"))?;
    if offset >= end {
        return Ok(None);
    }
    window.skip_until(offset)?;
    if !window.require(width)? {
        let at_end = window.bytes().is_empty();
        return if at_end { Ok(None) } else { Err(cut_short(&format!("a row of {width} bytes"))) };
    }
    let rows = (end - offset).div_ceil(width as u64).min((window.bytes().len() / width) as u64);
    Ok(Some((offset, window.take(rows as usize * width))))
}
