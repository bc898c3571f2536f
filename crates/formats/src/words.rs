//! Words in a block of bytes. As for Java's `StringTokenizer`, they end at ASCII white space.
//!
//! A branch for each byte, or a loop that ends with the words of each 64 bytes, would often be
//! mispredicted. So the places where words start and end are first listed for a kilobyte, nearly
//! without branches, and then one long loop visits them.

use wide::u8x16;

use crate::lines::{BLOCK, mask};

const WINDOW: usize = 16 * BLOCK;
/// Edges are listed this many at a time, whether or not there are so many.
const STRIDE: usize = 8;
/// Few blocks of prose have more edges than this.
const USUAL_EDGES: usize = 3 * STRIDE;

/// Calls `visit` with each word, until it fails.
#[inline(always)]
pub fn for_each<'a, E>(
    bytes: &'a [u8],
    mut visit: impl FnMut(&'a [u8]) -> Result<(), E>,
) -> Result<(), E> {
    let mut edges = Edges { places: [0; _], len: 0 };
    for start in (0..=bytes.len()).step_by(WINDOW) {
        for &[start, end] in edges.list(bytes, start) {
            visit(&bytes[start..end])?;
        }
    }
    Ok(())
}

/// The places where a word starts or ends, in turn.
struct Edges {
    places: [usize; 1 + WINDOW + BLOCK],
    len: usize,
}

impl Edges {
    /// The words that end in the window at `start`. Windows must be listed in order.
    fn list(&mut self, bytes: &[u8], start: usize) -> &[[usize; 2]] {
        let mut len = self.len % 2;
        self.places[0] = self.places[self.len - len];
        for base in (start..(start + WINDOW).min(bytes.len() + 1)).step_by(BLOCK) {
            let letters = !match bytes[base..].first_chunk() {
                Some(block) => blanks(block),
                None => last_blanks(&bytes[base..]),
            };
            let follows_letter = (len % 2) as u64;
            let mut edges = letters ^ (letters << 1 | follows_letter);
            let (usual, more) = self.places[len..][..BLOCK].split_at_mut(USUAL_EDGES);
            len += edges.count_ones() as usize;
            take(&mut edges, base, usual);
            for places in more.as_chunks_mut::<STRIDE>().0 {
                if edges == 0 {
                    break;
                }
                take(&mut edges, base, places);
            }
        }
        self.len = len;
        self.places[..len].as_chunks().0
    }
}

/// Moves the lowest bits of `edges` into `places`, and fills the rest of those with rubbish.
#[inline(always)]
fn take(edges: &mut u64, base: usize, places: &mut [usize]) {
    for place in places {
        *place = base + edges.trailing_zeros() as usize;
        *edges &= edges.wrapping_sub(1);
    }
}

#[inline(always)]
fn blanks(block: &[u8; BLOCK]) -> u64 {
    mask(block, |lanes| {
        let is = |byte| lanes.simd_eq(u8x16::splat(byte));
        is(b' ') | is(b'\t') | is(b'\n') | is(b'\x0c') | is(b'\r')
    })
}

/// The [`blanks`] of the short last block, which ends the last word.
fn last_blanks(rest: &[u8]) -> u64 {
    let mut block = [b' '; BLOCK];
    block[..rest.len()].copy_from_slice(rest);
    blanks(&block)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn finds_what_splitting_finds(
            runs in prop::collection::vec(
                (prop::sample::select(&b" \t\n\r\x0b\x0c\0a\xff"[..]), prop_oneof![20 => 1..3_usize, 1 => 60..1100_usize]),
                0..300,
            ),
        ) {
            let bytes: Vec<u8> = runs.iter().flat_map(|&(byte, len)| vec![byte; len]).collect();
            check(&bytes);
        }
    }

    #[test]
    fn the_densest_text_fits_at_every_length() {
        let bytes = b"a ".repeat(WINDOW + BLOCK);
        (0..bytes.len()).for_each(|cut| [&bytes[..cut], &bytes[cut..]].into_iter().for_each(check));
    }

    fn check(bytes: &[u8]) {
        let mut expected = bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let found = for_each(bytes, |word| (expected.next() == Some(word)).then_some(()).ok_or(()));
        assert_eq!((found, expected.next()), (Ok(()), None));
    }
}
