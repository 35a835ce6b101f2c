//! Packs a heap that is a tuple into one number, so that the code for plain heaps works on it too.
//!
//! Each number of the tuple has its own bit field, with the first number in the highest bits. So codes sort as their
//! tuples do, and a move leaves smaller codes.

use smallvec::SmallVec;

use super::Value;

pub type Places = SmallVec<[i64; 4]>;

/// The code for tuples of one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TupleCode(u8);

impl TupleCode {
    const BITS: u8 = 60;
    pub const MAX_WIDTH: u8 = 10;

    /// The code for tuples of `width` numbers, or `None` if `width` is more than [`TupleCode::MAX_WIDTH`].
    pub fn new(width: usize) -> Option<TupleCode> {
        u8::try_from(width).ok().filter(|&width| width <= TupleCode::MAX_WIDTH).map(TupleCode)
    }

    pub fn width(self) -> usize {
        self.0.into()
    }

    /// The largest number that a place can hold.
    pub fn largest(self) -> i64 {
        (1 << (TupleCode::BITS / self.0)) - 1
    }

    /// The code of a tuple. A tuple that contains a 0 is the empty heap, whose code is 0.
    #[inline]
    pub fn encode(self, places: &[i64]) -> i64 {
        let code = places.iter().fold(0, |code, place| code << (TupleCode::BITS / self.0) | place);
        if places.contains(&0) { 0 } else { code }
    }

    #[inline]
    pub fn decode(self, code: i64) -> Places {
        (0..self.0).rev().map(|place| code >> (place * (TupleCode::BITS / self.0)) & self.largest()).collect()
    }

    pub fn value(self, code: i64) -> Value {
        Value::Tuple(self.decode(code).into_iter().map(Value::Int).collect())
    }

    /// The product of the places.
    pub fn size(self, code: i64) -> i64 {
        self.decode(code).iter().product()
    }
}
