//! What the hot loops need from the processor and safe Rust cannot say.
#![allow(unsafe_code)]

/// Asks for the cache line at `address` to be loaded. Any address will do: this cannot fault.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never dereferences its address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never dereferences its address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// The lesser and the greater of two numbers, without a branch.
///
/// For x86-64 the compiler turns every way of writing this, even `select_unpredictable`, into a
/// branch, which a merge mispredicts every other time.
#[inline(always)]
pub(crate) fn min_max(a: u128, b: u128) -> (u128, u128) {
    #[cfg(target_arch = "x86_64")]
    {
        let (mut low, mut high) = (a as u64, (a >> 64) as u64);
        // SAFETY: it only computes in registers.
        unsafe {
            std::arch::asm!(
                "cmp {b_low}, {low}", "sbb {spare}, {high}",
                "cmovb {low}, {b_low}", "cmovb {high}, {b_high}",
                low = inout(reg) low, high = inout(reg) high, b_low = in(reg) b as u64,
                b_high = in(reg) (b >> 64) as u64, spare = inout(reg) (b >> 64) as u64 => _,
                options(pure, nomem, nostack),
            );
        }
        let min = u128::from(high) << 64 | u128::from(low);
        (min, a ^ b ^ min)
    }
    #[cfg(not(target_arch = "x86_64"))]
    (a.min(b), a.max(b))
}

/// The first 16 bytes as a little-endian number, padded with zeros.
///
/// Keys come in all lengths, so a branch on the length is mispredicted about once for each key,
/// which costs more than a table probe. This loads 16 bytes whatever the length and masks them.
#[inline(always)]
pub fn first_16(bytes: &[u8]) -> u128 {
    const MASKS: [u128; 17] = {
        let mut masks = [0; 17];
        let mut len = 1;
        while len <= 16 {
            masks[len] = u128::MAX >> (128 - 8 * len);
            len += 1;
        }
        masks
    };
    match load_within_page(bytes) {
        Some(loaded) => loaded & MASKS[bytes.len().min(16)],
        None => copy_padded(bytes),
    }
}

/// The spare capacity that keeps [`append`] from growing a vector that has just enough room.
pub(crate) const APPEND_SLACK: usize = 16;

/// Like `extend_from_slice`, without the call to `memcpy` for up to 16 bytes.
#[inline(always)]
pub fn append(out: &mut Vec<u8>, bytes: &[u8]) {
    if bytes.len() > 16 {
        return out.extend_from_slice(bytes);
    }
    let end = out.len() + bytes.len();
    out.extend_from_slice(&first_16(bytes).to_le_bytes());
    out.truncate(end);
}

/// The 16 bytes of memory from the start of `bytes`, unless that could reach into another page.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
#[inline(always)]
fn load_within_page(bytes: &[u8]) -> Option<u128> {
    const SMALLEST_PAGE: usize = 4096;
    if bytes.is_empty() || bytes.as_ptr().addr() % SMALLEST_PAGE > SMALLEST_PAGE - 16 {
        return None;
    }
    let (low, high): (u64, u64);
    // SAFETY: the first byte is readable and all 16 lie in its page, so the loads cannot fault.
    // They are assembly because Rust may not read past a slice; the caller discards that part.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!(
            "mov {low}, [{at}]", "mov {high}, [{at} + 8]",
            at = in(reg) bytes.as_ptr(), low = out(reg) low, high = lateout(reg) high,
            options(pure, readonly, nostack, preserves_flags),
        );
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!(
            "ldp {low}, {high}, [{at}]",
            at = in(reg) bytes.as_ptr(), low = out(reg) low, high = out(reg) high,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    Some(u128::from(high) << 64 | u128::from(low))
}

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little"))))]
fn load_within_page(_: &[u8]) -> Option<u128> {
    None
}

#[cold]
fn copy_padded(bytes: &[u8]) -> u128 {
    let len = bytes.len().min(16);
    let mut padded = [0; 16];
    padded[..len].copy_from_slice(&bytes[..len]);
    u128::from_le_bytes(padded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_at_every_place_in_a_page() {
        let memory: Vec<u8> = (0..4200).map(|n| (n % 255 + 1) as u8).collect();
        for start in 0..4096 {
            for len in 0..20 {
                let bytes = &memory[start..start + len];
                assert_eq!(first_16(bytes), copy_padded(bytes));
            }
        }
    }
}
