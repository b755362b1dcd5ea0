//! Reads and writes the taint of an instruction's operands, objecting to bad addresses.

use super::arithmetic::Partial;
use super::shadow::Writer;
use super::taint::Taint;
use super::{Checker, Problem, Purpose};
use crate::cpu::chip::Chip;
use crate::cpu::execute::Args;
use crate::cpu::instruction::Operand;
use crate::cpu::registers::{Register, Slot};
use crate::cpu::{Address, Flags};

/// The checker at work on one instruction, before the chip has run it.
pub struct Tracker<'a> {
    pub checker: &'a mut Checker,
    pub chip: &'a Chip,
    /// SS:SP, as the instruction's pushes and pops move it.
    pub top: Address,
}

impl<'a> Tracker<'a> {
    pub fn new(checker: &'a mut Checker, chip: &'a Chip) -> Self {
        Self { checker, chip, top: chip.pointer(Slot::SS, Slot::SP) }
    }

    pub fn word(&self, slot: Slot) -> Taint {
        self.checker.state.registers.word(slot)
    }

    pub fn set_word(&mut self, slot: Slot, taint: Taint) {
        self.checker.state.registers.set_word(slot, taint);
    }

    pub fn register(&self, register: Register, wide: bool) -> Partial {
        let registers = &self.chip.registers;
        let value =
            if wide { registers.get(register) } else { registers.get::<u8>(register).into() };
        Partial { value, taint: self.checker.state.registers.get(register, wide) }
    }

    pub fn set_register(&mut self, register: Register, wide: bool, taint: Taint) {
        self.checker.state.registers.set(register, wide, taint);
    }

    pub fn flags(&self, flags: Flags) -> Taint {
        self.checker.state.registers.flags(flags)
    }

    pub fn set_flags(&mut self, flags: Flags, taint: Taint) {
        self.checker.state.registers.set_flags(flags, taint);
    }

    pub fn require_address(&self, slots: &[Slot]) -> Result<(), Problem> {
        slots.iter().try_for_each(|&slot| self.word(slot).require(Purpose::Address))
    }

    pub fn pointer(&self, segment: Slot, offset: Slot) -> Result<Address, Problem> {
        self.require_address(&[offset, segment])?;
        Ok(self.chip.pointer(segment, offset))
    }

    pub fn address(&self, args: &Args) -> Result<Address, Problem> {
        let memory = args.memory;
        self.require_address(&[memory.base, memory.index, memory.segment])?;
        let offset = memory.offset(&self.chip.registers, args.displacement.get());
        Ok(Address::new(self.chip.registers.word(memory.segment), offset))
    }

    pub fn load(&self, at: Address, wide: bool) -> Result<Partial, Problem> {
        let mut loaded = Partial::known(0);
        for (at, shift) in bytes(at, wide) {
            self.checker.require_inside(at.linear(), false)?;
            let taint = self.checker.shadow.taint(at.linear());
            loaded.taint = loaded.taint | taint.with(taint.bits << shift);
            loaded.value |= u16::from(self.chip.memory.read::<u8>(at)) << shift;
        }
        Ok(loaded)
    }

    pub fn store(&mut self, at: Address, wide: bool, taint: Taint) -> Result<(), Problem> {
        for (at, shift) in bytes(at, wide).filter(|(at, _)| !self.chip.memory.is_rom(at.linear())) {
            self.checker.shadow.write(
                &self.chip.memory,
                at.linear(),
                taint.with(taint.bits >> shift),
                Writer::Guest,
            );
        }
        bytes(at, wide).try_for_each(|(at, _)| self.checker.require_inside(at.linear(), true))
    }

    pub fn get(&self, operand: Operand, args: &Args, wide: bool) -> Result<Partial, Problem> {
        Ok(match operand {
            Operand::Register(register) => self.register(register, wide),
            Operand::Memory => self.load(self.address(args)?, wide)?,
            Operand::Immediate => {
                Partial::known(args.immediate.get() & if wide { 0xFFFF } else { 0xFF })
            }
            Operand::One | Operand::None => Partial::known(1),
        })
    }

    pub fn set(
        &mut self,
        operand: Operand,
        args: &Args,
        wide: bool,
        taint: Taint,
    ) -> Result<(), Problem> {
        if operand == Operand::Memory {
            return self.store(self.address(args)?, wide, taint);
        }
        self.set_register(operand.register(), wide, taint);
        Ok(())
    }

    /// Only FE /2, /3 and /6 push something that is not `wide`.
    pub fn push_part(&mut self, wide: bool, taint: Taint) -> Result<(), Problem> {
        self.top = self.top.add(2u16.wrapping_neg());
        self.store(self.top, wide, taint)?;
        self.require_address(&[Slot::SP, Slot::SS])
    }

    pub fn push(&mut self, taint: Taint) -> Result<(), Problem> {
        self.push_part(true, taint)
    }

    pub fn pop(&mut self) -> Result<Taint, Problem> {
        self.require_address(&[Slot::SP, Slot::SS])?;
        let popped = self.load(self.top, true)?;
        self.top = self.top.add(2);
        Ok(popped.taint)
    }

    /// Makes all three pushes even if one is at fault, as a hardware interrupt cannot be refused.
    pub fn enter_handler(&mut self) -> Result<(), Problem> {
        let pushes =
            [self.flags(Flags::all()), Taint::NONE, Taint::NONE].map(|taint| self.push(taint));
        self.set_flags(Flags::IF | Flags::TF, Taint::NONE);
        pushes.into_iter().collect()
    }

    pub fn leave_handler(&mut self) -> Result<(), Problem> {
        (self.pop()? | self.pop()?).require(Purpose::Target)?;
        self.pop_flags()
    }

    /// TF decides at once where execution goes, so it must be set.
    pub fn pop_flags(&mut self) -> Result<(), Problem> {
        let flags = self.pop()?;
        self.set_flags(Flags::all(), flags);
        flags.with(flags.bits & Flags::TF.bits()).require(Purpose::Branch)
    }
}

/// Each byte's address, and its place in the value.
fn bytes(at: Address, wide: bool) -> impl Iterator<Item = (Address, u32)> {
    at.span(1 + usize::from(wide)).zip([0, 8])
}
