//! Lines in a block of bytes. As in Hadoop, a line ends at LF, CRLF or a lone CR.
//!
//! Lines are often a few bytes long, too short to pay for a search each. So 64 bytes at a time
//! become a bit mask of their line ends, and the set bits are visited.

use wide::u8x16;

pub(crate) const BLOCK: usize = 64;

/// Calls `visit` with each line, without its end, until it fails.
///
/// Bytes after the last line end are a line too.
#[inline]
pub fn for_each<'a, E>(
    bytes: &'a [u8],
    mut visit: impl FnMut(&'a [u8]) -> Result<(), E>,
) -> Result<(), E> {
    for_each_at(bytes, |_, line| visit(line))
}

/// Like [`for_each`], and also gives the index at which each line starts.
#[inline]
pub fn for_each_at<'a, E>(
    bytes: &'a [u8],
    mut visit: impl FnMut(usize, &'a [u8]) -> Result<(), E>,
) -> Result<(), E> {
    let mut start = 0;
    for base in (0..=bytes.len()).step_by(BLOCK) {
        let LineEnds { mut first_bytes, crlf } = LineEnds::at(bytes, base);
        while first_bytes != 0 {
            let bit = first_bytes.trailing_zeros();
            first_bytes &= first_bytes - 1;
            let end = base + bit as usize;
            visit(start, &bytes[start..end])?;
            start = end + 1 + (crlf >> bit & 1) as usize;
        }
    }
    Ok(())
}

/// The number of lines that [`for_each`] visits.
pub fn count(bytes: &[u8]) -> u64 {
    if memchr::memchr(b'\r', bytes).is_none() {
        let is_open = bytes.last().is_some_and(|&last| last != b'\n');
        return memchr::memchr_iter(b'\n', bytes).count() as u64 + u64::from(is_open);
    }
    let bases = (0..=bytes.len()).step_by(BLOCK);
    bases.map(|base| u64::from(LineEnds::at(bytes, base).first_bytes.count_ones())).sum()
}

/// The length of the first line with its end, or `None` if more bytes could change the answer.
pub fn first_len(bytes: &[u8]) -> Option<usize> {
    let end = memchr::memchr2(b'\n', b'\r', bytes)?;
    let crlf = bytes[end] == b'\r' && *bytes.get(end + 1)? == b'\n';
    Some(end + 1 + usize::from(crlf))
}

/// The length of the whole lines at the start of `bytes`, to which more bytes may yet be added.
///
/// A CR at the very end is left out, since an LF may follow it.
pub fn whole_len(bytes: &[u8]) -> usize {
    let settled = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    memchr::memrchr2(b'\n', b'\r', settled).map_or(0, |end| end + 1)
}

/// The line ends that start in one block, with a bit for each byte.
struct LineEnds {
    first_bytes: u64,
    /// Those that are two bytes long.
    crlf: u64,
}

impl LineEnds {
    #[inline(always)]
    fn at(bytes: &[u8], base: usize) -> LineEnds {
        let (lf, cr) = match bytes[base..].first_chunk() {
            Some(block) => masks(block),
            None => last_masks(bytes, base),
        };
        let follows_cr = base > 0 && bytes[base - 1] == b'\r';
        if cr == 0 && !follows_cr {
            return LineEnds { first_bytes: lf, crlf: 0 };
        }
        let precedes_lf = bytes.get(base + BLOCK) == Some(&b'\n');
        LineEnds {
            first_bytes: cr | lf & !(cr << 1 | u64::from(follows_cr)),
            crlf: cr & (lf >> 1 | u64::from(precedes_lf) << 63),
        }
    }
}

/// Where the block holds LF, and where CR.
#[inline(always)]
fn masks(block: &[u8; BLOCK]) -> (u64, u64) {
    let find = |byte| mask(block, |lanes| lanes.simd_eq(u8x16::splat(byte)));
    (find(b'\n'), find(b'\r'))
}

/// A bit for each byte of the block, set where `test` sets its lane.
#[inline(always)]
pub(crate) fn mask(block: &[u8; BLOCK], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let mut mask = 0;
    for (index, lanes) in block.as_chunks::<16>().0.iter().enumerate() {
        mask |= u64::from(test(u8x16::from_array(*lanes)).to_bitmask()) << (16 * index);
    }
    mask
}

/// The [`masks`] of the short last block, with an LF supplied if the last line has no end.
fn last_masks(bytes: &[u8], base: usize) -> (u64, u64) {
    let rest = &bytes[base..];
    let mut block = [0; BLOCK];
    block[..rest.len()].copy_from_slice(rest);
    if !matches!(bytes.last(), None | Some(b'\n' | b'\r')) {
        block[rest.len()] = b'\n';
    }
    masks(&block)
}
