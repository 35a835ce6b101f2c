//! Conversions between integers that never cut a number short in silence. In a browser `usize` has only 32 bits.

pub trait Convert: Copy {
    /// The number as a size or an index. If its type is wider than `usize`, a number too large for `isize` becomes
    /// `isize::MAX`, which no table has room for.
    fn to_usize(self) -> usize;

    /// The number as a smaller type. This panics unless it fits, so the caller must know that it does.
    #[inline(always)]
    #[track_caller]
    fn narrow<T: TryFrom<Self>>(self) -> T {
        T::try_from(self).ok().expect("the number fits its type")
    }
}

macro_rules! convert {
    ($($integer:ty),*) => {$(
        impl Convert for $integer {
            #[inline(always)]
            #[allow(clippy::cast_possible_truncation)]
            fn to_usize(self) -> usize {
                if <$integer>::BITS <= usize::BITS { self as usize } else { isize::try_from(self).unwrap_or(isize::MAX) as usize }
            }
        }
    )*};
}

convert!(u32, i64, u64, i128, u128, usize);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_past_the_address_space_stays_huge() {
        assert_eq!([7u128, 1 << 64, u128::MAX].map(Convert::to_usize), [7, isize::MAX as usize, isize::MAX as usize]);
    }
}
