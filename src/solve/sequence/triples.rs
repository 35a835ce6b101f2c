//! The values of the ways to split a heap in three, as hexadecimal games do. Each is the value of the smallest heap,
//! xor a value from the stored set for splitting the rest in two.

use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::plan::set_bits;

#[derive(Default)]
pub struct Triples {
    /// For each number of stones, the set of the values of its splits in two.
    pairs: Vec<Vec<u64>>,
}

impl Triples {
    /// Visits the values of the splits of `total` stones. All of `values` are below `width`, a power of two.
    pub fn each(
        &mut self,
        total: usize,
        values: &[u32],
        width: usize,
        budget: &Budget,
        mut visit: impl FnMut(usize),
    ) -> Result<()> {
        let words = width.div_ceil(64);
        for stones in self.pairs.len()..total {
            let mut set = budget.filled(0, words)?;
            let splits = (1..=stones / 2).map(|small| (values[small] ^ values[stones - small]) as usize);
            splits.for_each(|value| set[value / 64] |= 1 << (value % 64));
            self.pairs.push(set);
        }
        // To xor a whole bit set with a value: the high bits of the value permute the words at once. The xor with its
        // low six bits is put off, by keeping one set for each choice of those bits.
        let mut gathered = vec![0; 64 * words];
        for (small, &value) in values.iter().enumerate().take(total / 3 + 1).skip(1) {
            let set = &mut gathered[value as usize % 64 * words..][..words];
            self.pairs[total - small]
                .iter()
                .enumerate()
                .for_each(|(word, bits)| set[word ^ (value as usize / 64)] |= bits);
        }
        gathered.chunks(words).enumerate().for_each(|(low, set)| set_bits(set).for_each(|value| visit(value ^ low)));
        budget.check()
    }
}
