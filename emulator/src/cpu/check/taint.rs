//! Which bits of a value are unset, and the same for each register and flag.

use super::{Origin, Problem, Purpose};
use crate::cpu::Flags;
use crate::cpu::registers::{Register, Registers, Slot};

#[derive(Clone, Copy)]
pub struct Taint {
    pub bits: u16,
    /// Means nothing if no bit is unset.
    pub origin: Origin,
}

impl Taint {
    pub const NONE: Self = Self { bits: 0, origin: Origin::Flag };

    pub fn origin(self) -> Option<Origin> {
        (self.bits != 0).then_some(self.origin)
    }

    /// Other bits, from the same origin.
    pub fn with(self, bits: u16) -> Self {
        Self { bits, ..self }
    }

    /// All of `bits`, if any bit is unset.
    pub fn spread(self, bits: u16) -> Self {
        self.with(if self.bits == 0 { 0 } else { bits })
    }

    pub fn require(self, purpose: Purpose) -> Result<(), Problem> {
        self.origin().map_or(Ok(()), |origin| Err(Problem::Unset { purpose, origin }))
    }
}

impl std::ops::BitOr for Taint {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, origin: self.origin().unwrap_or(other.origin) }
    }
}

#[derive(Clone)]
pub struct RegisterTaints {
    bits: Registers,
    /// For each word, those of its low and its high byte.
    origins: [[Origin; 2]; Slot::COUNT],
    /// A bit for each slot with any unset bit.
    tainted: u16,
    flags: Taint,
}

impl RegisterTaints {
    pub const NONE: Self = Self {
        bits: Registers::ZERO,
        origins: [[Origin::Flag; 2]; Slot::COUNT],
        tainted: 0,
        flags: Taint::NONE,
    };

    #[inline(always)]
    pub fn are_set(&self, slots: u16, flags: Flags) -> bool {
        self.tainted & slots | self.flags.bits & flags.bits() == 0
    }

    pub fn word(&self, slot: Slot) -> Taint {
        self.get(Register::low(slot), true)
    }

    pub fn set_word(&mut self, slot: Slot, taint: Taint) {
        self.set(Register::low(slot), true, taint);
    }

    pub fn get(&self, register: Register, wide: bool) -> Taint {
        let bits =
            if wide { self.bits.word(register.slot) } else { self.bits.get::<u8>(register).into() };
        let high = if wide { bits & 0xFF == 0 } else { register.high };
        Taint { bits, origin: self.origins[register.slot as usize][usize::from(high)] }
    }

    pub fn set(&mut self, register: Register, wide: bool, taint: Taint) {
        let slot = register.slot;
        if wide {
            self.bits.set_word(slot, taint.bits);
            self.origins[slot as usize] = [taint.origin; 2];
        } else {
            self.bits.set(register, taint.bits as u8);
            self.origins[slot as usize][usize::from(register.high)] = taint.origin;
        }
        self.tainted &= !Slot::mask(&[slot]);
        self.tainted |= u16::from(self.bits.word(slot) != 0) << slot as u16;
    }

    pub fn flags(&self, flags: Flags) -> Taint {
        self.flags.with(self.flags.bits & flags.bits())
    }

    /// Gives each of `flags` its bit of `taint`.
    pub fn set_flags(&mut self, flags: Flags, taint: Taint) {
        self.flags = taint.with(taint.bits & flags.bits()) | self.flags(!flags);
    }
}
