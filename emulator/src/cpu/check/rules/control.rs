//! The rules for jumps, calls and returns.

use crate::cpu::Flags;
use crate::cpu::check::taint::Taint;
use crate::cpu::check::tracker::Tracker;
use crate::cpu::check::{Problem, Purpose};
use crate::cpu::execute::Args;
use crate::cpu::execute::control::is_taken;
use crate::cpu::instruction::{Condition, Instruction, Operand, Operation};
use crate::cpu::registers::Slot;

impl Tracker<'_> {
    pub(super) fn transfer(
        &mut self,
        instruction: &Instruction,
        args: &Args,
    ) -> Result<(), Problem> {
        use Operation::*;
        let &Instruction { operation, wide, source, .. } = instruction;
        let target = match operation {
            Return => self.pop()?,
            ReturnFar => self.pop()? | self.pop()?,
            JumpFar | CallFar if source == Operand::Memory => {
                let [offset, segment] = self.pair(self.address(args)?, wide)?;
                offset | segment
            }
            _ => self.get(source, args, wide)?.taint,
        };
        target.require(Purpose::Target)?;
        let pushes = usize::from(operation == Call) + 2 * usize::from(operation == CallFar);
        (0..pushes).try_for_each(|_| self.push_part(wide, Taint::NONE))
    }

    /// Objects only if the unset flags could change the outcome.
    pub(super) fn branch(&self, condition: Condition) -> Result<(), Problem> {
        if condition.counts_down() || condition == Condition::Cxz {
            self.word(Slot::CX).require(Purpose::Branch)?;
        }
        let taint = self.flags(condition.flags());
        let outcome = |flipped| {
            let flags = self.chip.flags() ^ Flags::from_bits_truncate(flipped);
            is_taken(condition, &flags.into(), self.chip.registers.word(Slot::CX))
        };
        let mut subsets = std::iter::successors(Some(taint.bits), |subset| {
            Some(subset.checked_sub(1)? & taint.bits)
        });
        if subsets.all(|flipped| outcome(flipped) == outcome(0)) {
            Ok(())
        } else {
            taint.require(Purpose::Branch)
        }
    }
}
