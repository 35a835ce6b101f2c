//! Arithmetic on the values of the parts of a sum.

use std::ops::{Add, Sub};

/// Nim's strategy: the index of the first part whose value can be lowered so that the xor of all `values` becomes
/// `wanted`, and that part's new value. `wanted` must be less than their present xor.
pub(super) fn part_to_move(values: &[u32], wanted: u32) -> (usize, u32) {
    let change = nim_sum(values) ^ wanted;
    let at = values.iter().position(|&own| own ^ change < own).expect("some part has the highest bit of the change");
    (at, values[at] ^ change)
}

pub(super) fn nim_sum(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, own| sum ^ own)
}

/// For each part, the sum of all the others, in linear time.
pub fn all_but_each<T: Copy>(parts: &[T], zero: T, plus: impl Fn(T, T) -> T) -> Vec<T> {
    let running = |sum: &mut T, &part: &T| Some(std::mem::replace(sum, plus(*sum, part)));
    let after: Vec<T> = parts.iter().rev().scan(zero, running).collect();
    parts.iter().scan(zero, running).zip(after.into_iter().rev()).map(|(a, b)| plus(a, b)).collect()
}

/// The Walsh–Hadamard transform, in place. Given a count for each value, entry m becomes the total count of the values
/// that share an even number of bits with m, less the total count of the others. The transform turns xor convolution
/// into a product. The length must be a power of two.
pub(super) fn walsh_hadamard<N: Copy + Add<Output = N> + Sub<Output = N>>(counts: &mut [N]) {
    for half in (0..counts.len().ilog2()).map(|bit| 1 << bit) {
        for (low, high) in counts.chunks_mut(2 * half).map(|block| block.split_at_mut(half)) {
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
}
