//! The rules for the stack.

use crate::cpu::check::Problem;
use crate::cpu::check::taint::Taint;
use crate::cpu::check::tracker::Tracker;
use crate::cpu::execute::Args;
use crate::cpu::execute::stack::{GENERAL, outer_frames};
use crate::cpu::instruction::{Instruction, Operation};
use crate::cpu::registers::Slot;
use crate::cpu::{Address, Flags};

impl Tracker<'_> {
    pub(super) fn stack(&mut self, instruction: &Instruction, args: &Args) -> Result<(), Problem> {
        match instruction.operation {
            Operation::Push => self.push_part(
                instruction.wide,
                self.get(instruction.source, args, instruction.wide)?.taint,
            )?,
            Operation::Pushf => self.push(self.flags(Flags::all()))?,
            Operation::Pusha => {
                GENERAL.into_iter().try_for_each(|slot| self.push(self.word(slot)))?
            }
            Operation::Pop => {
                let popped = self.pop()?;
                self.set(instruction.destination, args, true, popped)?;
            }
            Operation::Popf => self.pop_flags()?,
            Operation::Popa => {
                for slot in GENERAL.into_iter().rev() {
                    let popped = self.pop()?;
                    self.set_word(slot, if slot == Slot::SP { Taint::NONE } else { popped });
                }
            }
            Operation::Enter => {
                self.push(self.word(Slot::BP))?;
                if let Some(outer_frames) = outer_frames(self.chip, args) {
                    for at in outer_frames {
                        self.require_address(&[Slot::BP])?;
                        self.push(self.load(at, true)?.taint)?;
                    }
                    self.push(Taint::NONE)?;
                }
                self.set_word(Slot::BP, Taint::NONE);
                self.expose(args.immediate.get());
            }
            _ => {
                let frame = self.load(self.pointer(Slot::SS, Slot::BP)?, true)?;
                self.set_word(Slot::SP, Taint::NONE);
                self.set_word(Slot::BP, frame.taint);
            }
        }
        Ok(())
    }

    /// New room for locals is unset, whatever earlier pushes left there.
    pub(super) fn expose(&mut self, len: u16) {
        let len = len.cast_signed().max(0).cast_unsigned();
        for linear in self.top.add(len.wrapping_neg()).span(len.into()).map(Address::linear) {
            if self.checker.shadow.is_written(linear) {
                self.checker.shadow.unset(&self.chip.memory, linear);
            }
        }
    }
}
