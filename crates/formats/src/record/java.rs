//! How Java prints and hashes values, where a job's output depends on it.

use std::fmt::LowerExp;

/// Formats a number as Java's `Double.toString` does.
///
/// ```
/// assert_eq!(howdah_formats::java_double(3.0), "3.0");
/// assert_eq!(howdah_formats::java_double(0.00025), "2.5E-4");
/// ```
pub fn java_double(value: f64) -> String {
    java_decimal(value)
}

/// The shortest digits that identify `value`, in plain notation from 0.001 up to 10⁷.
pub(crate) fn java_decimal<F: Copy + Into<f64> + LowerExp + std::fmt::Display>(value: F) -> String {
    let wide: f64 = value.into();
    if wide.is_nan() {
        return "NaN".into();
    }
    if wide.is_infinite() {
        return if wide < 0.0 { "-Infinity" } else { "Infinity" }.into();
    }
    if wide == 0.0 || (1e-3..1e7).contains(&wide.abs()) {
        return if wide.fract() == 0.0 { format!("{value}.0") } else { value.to_string() };
    }
    let shortest = format!("{value:e}");
    if shortest.contains('.') { shortest } else { format!("{value:.1e}") }.replace('e', "E")
}

/// Continues Java's usual polynomial hash, `31 * hash + byte`, over signed bytes.
#[inline]
pub fn java_hash_bytes(hash: i32, bytes: &[u8]) -> i32 {
    let step = |hash: i32, &byte: &u8| hash.wrapping_mul(31).wrapping_add(i32::from(byte as i8));
    // Four bytes are hashed apart from the running value, which shortens the dependency chain.
    let (quads, rest) = bytes.as_chunks::<4>();
    let hash = quads.iter().fold(hash, |hash, quad| {
        hash.wrapping_mul(31_i32.pow(4)).wrapping_add(quad.iter().fold(0, step))
    });
    rest.iter().fold(hash, step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_as_in_java() {
        for (value, text) in [
            (0.1 + 0.2, "0.30000000000000004"),
            (-0.0, "-0.0"),
            (0.001, "0.001"),
            (9999999.0, "9999999.0"),
            (1e7, "1.0E7"),
            (123456789012.5, "1.234567890125E11"),
            (5e-324, "4.9E-324"),
            (f64::NEG_INFINITY, "-Infinity"),
            (f64::NAN, "NaN"),
        ] {
            assert_eq!(java_double(value), text);
        }
        assert_eq!(java_decimal(0.1_f32), "0.1");
        assert_eq!(java_decimal(f32::MAX), "3.4028235E38");
    }

    #[test]
    fn hash_matches_that_of_a_java_string() {
        assert_eq!(java_hash_bytes(0, b"hello world"), 1794106052);
        assert_eq!(java_hash_bytes(1, &[0xff]), 30);
    }
}
