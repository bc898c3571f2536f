//! Damage of the kinds that lengths and marks are sensitive to.

use fastrand::Rng;

/// Extreme lengths, in the fixed and the variable forms of our formats.
const LENGTHS: &[&[u8]] = &[
    b"\0\0\0\0",
    b"\x7f\xff\xff\xff",
    b"\xff\xff\xff\xff",
    b"\x80\0\0\0",
    b"\x8c\x7f\xff\xff\xff",
    b"\x88\x7f\xff\xff\xff\xff\xff\xff\xff",
    b"\x80\x7f\xff\xff\xff\xff\xff\xff\xff",
    b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
];

/// `bytes` with a few changes.
pub fn mutate(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        // Headers are short and decide much, so places near the start are favoured.
        let reach = if random.bool() { bytes.len().min(160) } else { bytes.len() };
        let at = random.usize(..=reach);
        let up_to = |len: usize| at..(at + len).min(bytes.len());
        let (replaced, with) = match random.u8(..7) {
            0 => (up_to(1), vec![random.u8(..)]),
            1 => (up_to(1), vec![random.u8(..12)]),
            2 => (up_to(random.usize(1..20)), Vec::new()),
            3 => (at..bytes.len(), Vec::new()),
            4 => (at..at, bytes[up_to(random.usize(1..200))].to_vec()),
            _ => {
                let length = random.choice(LENGTHS).unwrap();
                (up_to(if random.bool() { 1 } else { length.len() }), length.to_vec())
            }
        };
        bytes.splice(replaced, with);
    }
    bytes
}

/// Up to `most` of `pieces`, joined.
pub fn concoct(pieces: &[&str], most: usize, random: &mut Rng) -> String {
    (0..random.usize(1..=most)).map(|_| *random.choice(pieces).unwrap()).collect()
}
