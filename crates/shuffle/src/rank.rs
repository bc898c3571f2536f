//! A record's place in the order as one integer, so that sorting and merging rarely touch keys.

use crate::cpu::first_16;

/// From the top: the first 11 bytes of a key, one byte for its length (12 for any longer key),
/// and 32 bits that say where the record is. Those break ties, which makes any sort stable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(pub u128);

impl Rank {
    /// How many bytes of its key a rank holds.
    pub const KEY_BYTES: usize = 11;
    /// Comes after the rank of every key.
    pub const END: Rank = Rank(u128::MAX);

    #[inline(always)]
    pub fn new(key: &[u8], place: u32) -> Rank {
        let bytes = first_16(key).swap_bytes() & (u128::MAX << 40);
        let len = key.len().min(Self::KEY_BYTES + 1) as u128;
        Rank(bytes | len << 32 | u128::from(place))
    }

    #[inline(always)]
    pub fn place(self) -> usize {
        self.0 as u32 as usize
    }

    /// This rank's key with the place of `other`.
    #[inline(always)]
    pub fn at_place_of(self, other: Rank) -> Rank {
        Rank(self.0 >> 32 << 32 | other.place() as u128)
    }

    /// The length of the key, unless it [is cut](Self::is_cut).
    #[inline(always)]
    pub fn key_len(self) -> usize {
        usize::from((self.0 >> 32) as u8)
    }

    /// Whether the key goes on past what the rank holds.
    #[inline(always)]
    pub fn is_cut(self) -> bool {
        self.key_len() == Self::KEY_BYTES + 1
    }

    /// Whether the keys are equal as far as the ranks tell.
    #[inline(always)]
    pub fn ties_with(self, other: Rank) -> bool {
        (self.0 ^ other.0) >> 32 == 0
    }
}
