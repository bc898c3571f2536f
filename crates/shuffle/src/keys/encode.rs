//! Encodings whose bytes compare as the encoded values do.
//!
//! No encoding is a prefix of another of its kind. So several can follow one another, and inverting
//! the bytes of one reverses its order.

/// Sorts before every text and every number.
pub(super) const MISSING: u8 = 0;
pub(super) const PRESENT: u8 = 1;
const NEGATIVE: u8 = 1;
const NOT_NEGATIVE: u8 = 2;

/// Appends text ended by a 0, with its own bytes 0 and 1 written as `1 1` and `1 2`.
#[inline]
pub(super) fn text(mut bytes: &[u8], out: &mut Vec<u8>) {
    while let Some(low) = bytes.iter().position(|&byte| byte <= 1) {
        out.extend_from_slice(&bytes[..low]);
        out.extend([1, bytes[low] + 1]);
        bytes = &bytes[low + 1..];
    }
    out.extend_from_slice(bytes);
    out.push(0);
}

/// Appends the decimal number, of any length, that starts `field` after any blanks.
///
/// The encoding is the sign, the count of whole digits, the significant digits two to a byte, and
/// a byte that breaks ties. A field without digits counts as zero.
#[inline]
pub(super) fn number(field: &[u8], separator: &[u8], out: &mut Vec<u8>) {
    let mut rest = field;
    take_while(&mut rest, |byte| matches!(byte, b' ' | b'\t'));
    let minus = take(&mut rest, b'-');
    let zeros = take_while(&mut rest, |byte| byte == b'0');
    let whole = take_while(&mut rest, |byte| byte.is_ascii_digit());
    let point = take(&mut rest, b'.');
    let mut fraction = take_while(&mut rest, |byte| byte.is_ascii_digit());
    while let [digits @ .., b'0'] = fraction {
        fraction = digits;
    }
    let negative = minus && !(whole.is_empty() && fraction.is_empty());

    out.push(if negative { NEGATIVE } else { NOT_NEGATIVE });
    let magnitude = out.len();
    if whole.len() < 255 {
        out.push(whole.len() as u8);
    } else {
        out.push(255);
        out.extend((whole.len() as u64).to_be_bytes());
    }
    // Digits take the values 1 to 10, so that 0 can end them.
    let mut digits = whole.iter().chain(fraction).map(|digit| digit - b'0' + 1).chain([0]);
    while let Some(high) = digits.next() {
        out.push(high << 4 | digits.next().unwrap_or(0));
    }
    // Hadoop orders equal whole numbers by the signed byte that follows them or, if none does, by
    // their first byte: `5kg` comes before `5lb`, `ant` before `bee`, and `07` before `7`.
    let plain = whole.first().copied().unwrap_or(b'0');
    let tie = match rest.first() {
        _ if point || (minus && !negative) => plain,
        Some(next) if separator.first() != Some(next) => *next,
        None if !minus && !zeros.is_empty() => b'0',
        _ => plain,
    };
    out.push(tie ^ 0x80);
    if negative {
        invert(&mut out[magnitude..]);
    }
}

/// Reverses the order of an encoding.
#[inline]
pub(super) fn invert(encoding: &mut [u8]) {
    encoding.iter_mut().for_each(|byte| *byte = !*byte);
}

#[inline]
fn take(bytes: &mut &[u8], wanted: u8) -> bool {
    bytes.first() == Some(&wanted) && bytes.split_off_first().is_some()
}

#[inline]
fn take_while<'a>(bytes: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let len = bytes.iter().position(|&byte| !wanted(byte)).unwrap_or(bytes.len());
    let taken;
    (taken, *bytes) = bytes.split_at(len);
    taken
}
