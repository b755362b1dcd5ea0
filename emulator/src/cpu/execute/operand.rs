//! The kinds of operand, as types, so that each form of an instruction compiles to its own code.

use super::{Args, Flow};
use crate::cpu::Address;
use crate::cpu::chip::{Chip, PendingWrite};
use crate::cpu::registers::{Register, Slot};
use crate::cpu::width::Width;

/// An operand that can be read.
pub trait Source {
    fn read<W: Width>(chip: &mut Chip, args: &Args) -> W;
}

/// An operand that can be written too.
pub trait Destination {
    fn locate(chip: &mut Chip, args: &Args) -> impl Place + use<Self>;
}

/// A register or an address.
pub trait Place: Copy {
    fn get<W: Width>(self, chip: &Chip) -> W;
    /// The last thing that an instruction does, since the write may be left pending.
    fn set<W: Width>(self, chip: &mut Chip, value: W) -> Flow;
}

pub struct Reg;
/// Memory. If not `INDEXED`, its address has at most one register.
pub struct Memory<const INDEXED: bool>;
pub type Mem = Memory<true>;
pub struct Imm;
pub struct One;
/// Either, with no test: the one that the instruction lacks is 0.
pub struct RegOrImm;

impl Source for Reg {
    #[inline(always)]
    fn read<W: Width>(chip: &mut Chip, args: &Args) -> W {
        args.source.get(chip)
    }
}

impl<const INDEXED: bool> Source for Memory<INDEXED> {
    #[inline(always)]
    fn read<W: Width>(chip: &mut Chip, args: &Args) -> W {
        Self::locate(chip, args).get(chip)
    }
}

impl Source for Imm {
    #[inline(always)]
    fn read<W: Width>(_: &mut Chip, args: &Args) -> W {
        W::truncate(args.immediate.get().into())
    }
}

impl Source for RegOrImm {
    #[inline(always)]
    fn read<W: Width>(chip: &mut Chip, args: &Args) -> W {
        Reg::read::<W>(chip, args) | Imm::read(chip, args)
    }
}

impl Source for One {
    #[inline(always)]
    fn read<W: Width>(_: &mut Chip, _: &Args) -> W {
        W::truncate(1)
    }
}

impl Destination for Reg {
    #[inline(always)]
    fn locate(_: &mut Chip, args: &Args) -> impl Place + use<> {
        args.destination
    }
}

impl<const INDEXED: bool> Destination for Memory<INDEXED> {
    #[inline(always)]
    fn locate(chip: &mut Chip, args: &Args) -> impl Place + use<INDEXED> {
        address::<INDEXED>(chip, args)
    }
}

impl Place for Register {
    #[inline(always)]
    fn get<W: Width>(self, chip: &Chip) -> W {
        chip.registers.get(self)
    }

    #[inline(always)]
    fn set<W: Width>(self, chip: &mut Chip, value: W) -> Flow {
        chip.registers.set(self, value);
        Flow::Next
    }
}

impl Place for Address {
    #[inline(always)]
    fn get<W: Width>(self, chip: &Chip) -> W {
        chip.memory.read(self)
    }

    #[inline(always)]
    fn set<W: Width>(self, chip: &mut Chip, value: W) -> Flow {
        if chip.memory.try_write(self, value) {
            return Flow::Next;
        }
        std::hint::cold_path();
        chip.pending_write = PendingWrite { at: self, value: value.word(), wide: W::WIDE };
        Flow::Write
    }
}

#[inline(always)]
pub fn effective_address(chip: &mut Chip, args: &Args) -> Address {
    address::<true>(chip, args)
}

#[inline(always)]
fn address<const INDEXED: bool>(chip: &mut Chip, args: &Args) -> Address {
    let displacement = args.displacement.get();
    let offset = if INDEXED {
        args.memory.offset(&chip.registers, displacement)
    } else {
        displacement.wrapping_add(chip.registers.word(args.memory.base))
    };
    let segment = chip.registers.word(args.memory.segment);
    chip.registers.set_word(Slot::LastOffset, offset);
    Address::new(segment, offset)
}

/// The far pointer that a memory operand holds.
#[inline(always)]
pub fn far_pointer<W: Width>(chip: &mut Chip, args: &Args) -> Address {
    let at = effective_address(chip, args);
    Address::new(widen::<W>(at.add(2).get(chip)), widen::<W>(at.get(chip)))
}

/// FE /2 to /7 are the 8088's CALL, JMP and PUSH with a byte where a word belongs. The half that
/// was never fetched is taken as FF.
#[inline(always)]
pub fn widen<W: Width>(value: W) -> u16 {
    if W::WIDE { value.word() } else { value.word() | 0xFF00 }
}
