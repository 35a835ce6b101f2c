//! A list of bounded numbers as a few machine words: a position's key.

use crate::base::convert::Convert;
use crate::plan::term::Bounds;

/// Where each number lies in a key. No field crosses a word, and named stones form plain bit sets.
#[derive(Clone)]
pub struct Packing {
    fields: Vec<Field>,
    words: usize,
}

/// Where one number lies in a key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

/// The keys `first`, `first + stride` and so on, each of one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyRun {
    pub first: u64,
    /// The difference between one key and the next, which is never 0.
    pub stride: u64,
    pub count: u64,
}

impl KeyRun {
    /// The run from one end to the other, which are `steps` strides apart.
    pub fn between(one: u64, other: u64, steps: u64) -> KeyRun {
        match one.abs_diff(other).checked_div(steps) {
            None | Some(0) => KeyRun { first: one, stride: 1, count: 1 },
            Some(stride) => KeyRun { first: one.min(other), stride, count: steps + 1 },
        }
    }

    #[inline]
    pub fn keys(self) -> impl ExactSizeIterator<Item = u64> {
        (0..self.count.to_usize()).map(move |at| self.first + at as u64 * self.stride)
    }

    /// The run of the first `count` keys, and the run of the rest.
    #[inline]
    pub fn split(self, count: u64) -> [KeyRun; 2] {
        let rest = KeyRun {
            first: self.first.wrapping_add(count.wrapping_mul(self.stride)),
            count: self.count - count,
            ..self
        };
        [KeyRun { count, ..self }, rest]
    }

    /// The keys before `key`, and those after it. If `key` is not in the run, the whole run comes first and the second
    /// is empty.
    #[inline]
    pub fn without(self, key: u64) -> [KeyRun; 2] {
        let gap = key
            .checked_sub(self.first)
            .filter(|&gap| gap <= (self.count - 1) * self.stride && gap.is_multiple_of(self.stride));
        let Some(gap) = gap else { return self.split(self.count) };
        let [before, rest] = self.split(gap / self.stride);
        [before, rest.split(1)[1]]
    }
}

impl Field {
    /// Reads the number from a key.
    #[inline]
    pub fn of(self, key: &[u64]) -> i64 {
        (key[self.word] >> self.shift & self.mask) as i64
    }

    /// Writes a number into the field, whose bits must all be zero.
    #[inline]
    pub fn add(self, key: &mut [u64], number: i64) {
        key[self.word] |= (number as u64) << self.shift;
    }

    /// The indices of its bits in the whole key, the lowest first.
    pub fn bits(self) -> std::ops::Range<usize> {
        let first = 64 * self.word + self.shift as usize;
        first..first + self.mask.count_ones() as usize
    }
}

impl Packing {
    /// The packing for numbers from 0 up to each bound's high end.
    pub fn new(bounds: &[Bounds]) -> Packing {
        let mut fields = Vec::new();
        let mut word = 0;
        let mut used = 0;
        for &(_, most) in bounds {
            let bits = (most as u64 | 1).ilog2() + 1;
            if used + bits > 64 {
                word += 1;
                used = 0;
            }
            fields.push(Field { word, shift: used, mask: (1 << bits) - 1 });
            used += bits;
        }
        Packing { fields, words: word + 1 }
    }

    pub fn words(&self) -> usize {
        self.words
    }

    #[inline]
    pub fn field(&self, index: usize) -> Field {
        self.fields[index]
    }

    /// Appends the key of `numbers` to `keys`.
    #[inline]
    pub fn pack(&self, numbers: impl IntoIterator<Item = i64>, keys: &mut Vec<u64>) {
        let mut word = 0;
        let mut bits = 0;
        for (field, number) in self.fields.iter().zip(numbers) {
            if field.word != word {
                keys.push(bits);
                word = field.word;
                bits = 0;
            }
            bits |= (number as u64) << field.shift;
        }
        keys.push(bits);
    }

    /// The key of `numbers`. The packing must have only one word.
    #[inline]
    pub fn word(&self, numbers: impl IntoIterator<Item = i64>) -> u64 {
        self.fields.iter().zip(numbers).fold(0, |bits, (field, number)| bits | (number as u64) << field.shift)
    }

    #[inline]
    pub fn unpack<'k>(&'k self, key: &'k [u64]) -> impl Iterator<Item = i64> + 'k {
        self.fields.iter().map(|field| field.of(key))
    }
}
