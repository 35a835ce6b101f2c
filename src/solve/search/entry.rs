//! What a search has learnt of one position's value, in one word.

#![expect(clippy::cast_possible_truncation, reason = "the casts take fields out of packed words")]

/// Partial knowledge of a Grundy value: some values that the position's options are known to have, or the exact value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TableEntry {
    /// The position's value is at least this, because every smaller value is that of some option.
    floor: u32,
    /// Bit k is set if an option has the value `floor + k`. All the bits are set if `floor` is the exact value.
    above: u32,
}

const EXACT: u32 = u32::MAX;

impl TableEntry {
    pub fn exactly(value: u32) -> Self {
        Self { floor: value, above: EXACT }
    }

    /// The least value that the position may have.
    pub fn floor(self) -> u32 {
        self.floor
    }

    /// How many values the position is known not to have.
    pub fn excluded(self) -> u32 {
        self.floor + self.above.count_ones()
    }

    /// The position's value, or `None` if it is not known exactly.
    pub fn value(self) -> Option<u32> {
        (self.above == EXACT).then_some(self.floor)
    }

    /// Whether the position has this value, or `None` if that is not known.
    #[inline]
    pub fn is(self, value: u32) -> Option<bool> {
        match value.checked_sub(self.floor) {
            _ if self.above == EXACT => Some(value == self.floor),
            None => Some(false),
            Some(offset) => (self.above.unbounded_shr(offset) & 1 == 1).then_some(false),
        }
    }

    /// Adds the fact that an option has this value. A value of `floor + 32` or more cannot be recorded, and is dropped.
    #[inline]
    pub fn with_option(self, value: u32) -> Self {
        let bit = value.checked_sub(self.floor).map_or(0, |offset| 1u32.unbounded_shl(offset));
        self.and(Self { floor: self.floor, above: bit })
    }

    /// Combines what two entries know of the same position.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        if self.above == EXACT || other.above == EXACT {
            return if self.above == EXACT { self } else { other };
        }
        let floor = self.floor.max(other.floor);
        let above = self.above.unbounded_shr(floor - self.floor) | other.above.unbounded_shr(floor - other.floor);
        Self { floor: floor + above.trailing_ones(), above: above.unbounded_shr(above.trailing_ones()) }
    }

    pub fn fields(self) -> (u32, u32) {
        (self.floor, self.above)
    }

    pub fn from_fields(floor: u32, above: u32) -> Self {
        Self { floor, above }
    }

    pub fn from_word(word: u64) -> Self {
        Self { floor: word as u32, above: (word >> 32) as u32 }
    }

    pub fn word(self) -> u64 {
        u64::from(self.floor) | u64::from(self.above) << 32
    }
}
