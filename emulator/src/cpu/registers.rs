//! The names of the registers, and where they are kept.

use super::width::Width;

macro_rules! register_names {
    ($(#[$doc:meta])* $set:ident: $($name:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $set {
            $(#[doc = concat!("The register ", stringify!($name), ".")] $name,)*
        }

        impl $set {
            /// Every one, in the order in which instructions number them.
            pub const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            /// Its name, in capitals.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }
        }
    };
}

register_names! {
    /// A word register, general or segment.
    Reg16: AX CX DX BX SP BP SI DI ES CS SS DS
}

register_names! {
    /// Half of AX, CX, DX or BX.
    Reg8: AL CL DL BL AH CH DH BH
}

/// A word of the register file: the registers that programs name, and two that they cannot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Slot {
    AX, CX, DX, BX, SP, BP, SI, DI, ES, CS, SS, DS,
    /// Always 0. It stands in for the base or index that an address lacks.
    #[default]
    Zero,
    /// The offset of the latest memory operand. The 8088 uses it again when an instruction that
    /// needs memory (LEA, LES, a far jump) names a register instead.
    LastOffset,
}

impl Slot {
    pub const COUNT: usize = Self::LastOffset as usize + 1;

    /// A bit for each.
    pub fn mask(slots: &[Self]) -> u16 {
        slots.iter().fold(0, |mask, &slot| mask | 1 << slot as u16)
    }

    pub fn is_segment(self) -> bool {
        matches!(self, Self::ES | Self::CS | Self::SS | Self::DS)
    }
}

impl From<Reg16> for Slot {
    #[inline]
    fn from(register: Reg16) -> Self {
        use Slot::*;
        [AX, CX, DX, BX, SP, BP, SI, DI, ES, CS, SS, DS][register as usize]
    }
}

/// A register of either width: its word, and for a byte which half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Register {
    pub slot: Slot,
    pub high: bool,
}

impl Register {
    /// AL or AX.
    pub const ACCUMULATOR: Self = Self::low(Slot::AX);
    pub const AH: Self = Self { slot: Slot::AX, high: true };

    /// The whole of `slot`, or its low byte.
    pub const fn low(slot: Slot) -> Self {
        Self { slot, high: false }
    }

    /// AH or DX, which extend the accumulator to twice its width.
    #[inline]
    pub const fn extension(wide: bool) -> Self {
        if wide { Self::low(Slot::DX) } else { Self::AH }
    }
}

impl From<Reg8> for Register {
    #[inline]
    fn from(register: Reg8) -> Self {
        let number = register as u8;
        Self { slot: Reg16::ALL[usize::from(number % 4)].into(), high: number >= 4 }
    }
}

/// The register file. Each word is padded to four bytes and stored whole, since the host stalls on a
/// load that is wider than the store before it.
#[derive(Clone, Copy)]
pub(super) struct Registers([[u8; 4]; Slot::COUNT]);

impl Registers {
    pub const ZERO: Self = Self([[0; 4]; Slot::COUNT]);

    #[inline(always)]
    pub fn word(&self, slot: Slot) -> u16 {
        u32::from_le_bytes(self.0[slot as usize]) as u16
    }

    #[inline(always)]
    pub fn set_word(&mut self, slot: Slot, value: u16) {
        self.0[slot as usize] = u32::from(value).to_le_bytes();
    }

    #[inline(always)]
    pub fn get<W: Width>(&self, register: Register) -> W {
        let Register { slot, high } = register;
        W::truncate(if W::WIDE {
            self.word(slot).into()
        } else {
            self.0[slot as usize][usize::from(high)].into()
        })
    }

    #[inline(always)]
    pub fn set<W: Width>(&mut self, register: Register, value: W) {
        let Register { slot, high } = register;
        let word = if W::WIDE {
            value.word()
        } else {
            let change = (self.get::<W>(register) ^ value).word();
            self.word(slot) ^ if high { change << 8 } else { change }
        };
        self.set_word(slot, word);
    }

    /// Adds to a word, wrapping, and gives the sum.
    #[inline(always)]
    pub fn advance(&mut self, slot: Slot, by: i16) -> u16 {
        let sum = self.word(slot).wrapping_add_signed(by);
        self.set_word(slot, sum);
        sum
    }
}
