//! Bytes and words, so that each operation is written once for both.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A sum or a difference, and how it left the unsigned and the signed range.
pub(super) struct Outcome<W> {
    pub value: W,
    pub carry: bool,
    pub overflow: bool,
}

/// `u8` or `u16`.
pub(super) trait Width:
    Copy
    + Ord
    + From<bool>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const BITS: u32;
    const BYTES: usize = Self::BITS as usize / 8;
    const WIDE: bool = Self::BITS == 16;
    const ZERO: Self;

    fn truncate(value: u32) -> Self;
    fn word(self) -> u16;
    fn signed(self) -> i32;
    fn plus(self, other: Self) -> Outcome<Self>;
    fn minus(self, other: Self) -> Outcome<Self>;
    fn rotated_left(self, count: u32) -> Self;

    #[inline(always)]
    fn unsigned(self) -> u32 {
        self.word().into()
    }

    #[inline(always)]
    fn is_negative(self) -> bool {
        self.signed() < 0
    }
}

macro_rules! width {
    ($unsigned:ty, $signed:ty) => {
        impl Width for $unsigned {
            const BITS: u32 = <$unsigned>::BITS;
            const ZERO: Self = 0;

            #[inline(always)]
            fn truncate(value: u32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn word(self) -> u16 {
                self.into()
            }

            #[inline(always)]
            fn signed(self) -> i32 {
                (self as $signed).into()
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Outcome<Self> {
                let (value, carry) = self.overflowing_add(other);
                let (_, overflow) = (self as $signed).overflowing_add(other as $signed);
                Outcome { value, carry, overflow }
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Outcome<Self> {
                let (value, carry) = self.overflowing_sub(other);
                let (_, overflow) = (self as $signed).overflowing_sub(other as $signed);
                Outcome { value, carry, overflow }
            }

            #[inline(always)]
            fn rotated_left(self, count: u32) -> Self {
                self.rotate_left(count)
            }
        }
    };
}

width!(u8, i8);
width!(u16, i16);
