//! Numbers, times and bytes as people read them.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use howdah_engine::JobId;
use indicatif::{HumanBytes, HumanCount};
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// `12,345`.
pub(crate) fn number(value: u64) -> String {
    HumanCount(value).to_string()
}

/// `-12,345`.
pub(crate) fn signed(value: i64) -> String {
    format!("{}{}", if value < 0 { "-" } else { "" }, number(value.unsigned_abs()))
}

/// `1 map`, `12,345 maps`.
pub(crate) fn count(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// `1.50 MiB`.
pub(crate) fn size(bytes: u64) -> String {
    HumanBytes(bytes).to_string()
}

/// `35 ms`, `1.5 s`, `2 min 5 s`, `3 h`.
pub(crate) fn duration(time: Duration) -> String {
    let two = |large, large_unit, small, small_unit| match small {
        0 => format!("{large} {large_unit}"),
        _ => format!("{large} {large_unit} {small} {small_unit}"),
    };
    match time.as_secs() {
        0 if time.is_zero() => "0".to_owned(),
        0 if time < Duration::from_millis(10) => {
            format!("{} ms", (time.as_micros() / 100) as f64 / 10.0)
        }
        0 => format!("{} ms", time.as_millis()),
        1..60 => format!("{} s", (time.as_millis() / 10) as f64 / 100.0),
        seconds @ 60..3600 => two(seconds / 60, "min", seconds % 60, "s"),
        seconds => two(seconds / 3600, "h", seconds / 60 % 60, "min"),
    }
}

/// `2027-01-04 22:35:00`, by this machine's clock.
pub(crate) fn moment(time: SystemTime) -> String {
    let time = Timestamp::try_from(time).unwrap_or_default();
    time.to_zoned_datetime(TimeZone::system()).strftime("%F %T").to_string()
}

/// `slot 2` on this machine, and `node7 · 2` on another.
pub(crate) fn slot(host: &str, slot: u32) -> String {
    match host {
        "" | "localhost" => format!("slot {slot}"),
        host => format!("{} · {slot}", brief(host)),
    }
}

/// When a job was submitted.
pub(crate) fn submitted(id: JobId) -> SystemTime {
    UNIX_EPOCH + Duration::from_millis(id.millis)
}

/// `part` as a percentage of `whole`, with no more digits than a picture needs.
pub(crate) fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole * 10_000.0).round() / 100.0 } else { 0.0 }
}

/// `bytes` as text, with what a browser would hide or obey spelt out.
pub(crate) fn readable(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            let is_invisible =
                matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
            match c {
                '\t' | '\n' => text.push(c),
                _ if c.is_control() || is_invisible => text.extend(c.escape_debug()),
                _ => text.push(c),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// The start of a text that may be of any length, for a place that has room for one line.
pub(crate) fn brief(text: &str) -> String {
    const SHOWN: usize = 200;
    let end = text.floor_char_boundary(SHOWN);
    readable(&text[..end]) + if end < text.len() { "…" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_keep_their_two_largest_units() {
        let shown = [0, 1_250, 35_900, 1_500_000, 125_000_000, 10_800_000_000]
            .map(|micros| duration(Duration::from_micros(micros)));
        assert_eq!(shown, ["0", "1.2 ms", "35 ms", "1.5 s", "2 min 5 s", "3 h"]);
    }

    #[test]
    fn hidden_characters_are_spelt_out() {
        let bytes = ["中\t文\r\n\x1b\u{202e}".as_bytes(), b"\xff"].concat();
        assert_eq!(readable(bytes), "中\t文\\r\n\\u{1b}\\u{202e}\\xff");
    }
}
