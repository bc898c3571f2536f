//! Sizes, permissions and times as Hadoop prints them.

use std::time::SystemTime;

use jiff::Timestamp;

/// A size in bytes, or if `human` in binary units: `1023`, `1 K`, `1.5 K`.
pub(super) fn size(bytes: u64, human: bool) -> String {
    if !human || bytes < 1024 {
        return bytes.to_string();
    }
    let power = bytes.ilog(1024);
    let unit = 1024_u64.pow(power);
    let letter = |power: u32| char::from(b" KMGTPE"[power as usize]);
    if bytes.is_multiple_of(unit) {
        return format!("{} {}", bytes / unit, letter(power));
    }
    // In integers, because Hadoop rounds a half up and Rust's formatting rounds it to even.
    match (u128::from(bytes) * 10 + u128::from(unit / 2)) / u128::from(unit) {
        10240 => format!("1.0 {}", letter(power + 1)),
        tenths => format!("{}.{} {}", tenths / 10, tenths % 10, letter(power)),
    }
}

/// Permission bits as nine letters, such as `rwxr-x--T`.
pub(super) fn permissions(bits: u32) -> String {
    let letter = |(place, letter): (usize, char)| match (bits & (0o400 >> place) != 0, place) {
        (true, 8) if bits & 0o1000 != 0 => 't',
        (false, 8) if bits & 0o1000 != 0 => 'T',
        (true, _) => letter,
        (false, _) => '-',
    };
    "rwxrwxrwx".char_indices().map(letter).collect()
}

/// A file's time, which a damaged file system may put beyond any calendar.
pub(super) fn timestamp(time: SystemTime) -> Timestamp {
    Timestamp::try_from(time).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn human_sizes_round_as_hadoop_does() {
        let sizes = [1023, 1024, 1025, 1280, (1 << 20) - 1, 3 << 30, u64::MAX];
        let expected = ["1023", "1 K", "1.0 K", "1.3 K", "1.0 M", "3 G", "16.0 E"];
        assert_eq!(sizes.map(|bytes| size(bytes, true)), expected);
    }

    #[test]
    fn the_sticky_bit_takes_the_last_letter() {
        assert_eq!(
            [0o640, 0o1777, 0o1770].map(permissions),
            ["rw-r-----", "rwxrwxrwt", "rwxrwx--T"]
        );
    }
}
