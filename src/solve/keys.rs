//! What the hash tables share: keys of a few words, and how they are hashed and fetched.

#![expect(clippy::cast_possible_truncation, reason = "a hash keeps its low bits")]

/// The number of words in a key: `WORDS`, which is known at compile time, or `words` if `WORDS` is 0.
#[inline(always)]
pub fn width<const WORDS: usize>(words: usize) -> usize {
    if WORDS == 0 { words } else { WORDS }
}

/// The hash of a key. The high bits are the best mixed, so a table should take its index from them.
#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    let mix = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    key.iter().fold(0x243F_6A88_85A3_08D3, mix).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

/// Starts to fetch what lies at `place` into the cache.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 has the instruction.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(place.cast())
    };
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}
