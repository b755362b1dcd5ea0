//! The rules for sums, logic and shifts.

use crate::cpu::Flags;
use crate::cpu::check::Problem;
use crate::cpu::check::arithmetic::{self, Effect, Partial};
use crate::cpu::check::tracker::Tracker;
use crate::cpu::execute::Args;
use crate::cpu::execute::shift::effective_count;
use crate::cpu::instruction::{Binary, Instruction, Shift, Unary};

impl Tracker<'_> {
    /// CF, if the instruction takes it in.
    fn carry(&self, instruction: &Instruction) -> Partial {
        let taken = instruction.flags_read() & Flags::CF;
        Partial {
            value: u16::from(self.chip.status.carry) & taken.bits(),
            taint: self.flags(taken),
        }
    }

    fn finish(
        &mut self,
        instruction: &Instruction,
        args: &Args,
        effect: Effect,
    ) -> Result<(), Problem> {
        if instruction.writes_destination() {
            self.set(instruction.destination, args, instruction.wide, effect.result)?;
        }
        self.set_flags(instruction.flags_written(), effect.flags);
        Ok(())
    }

    pub(super) fn binary(
        &mut self,
        instruction: &Instruction,
        args: &Args,
        kind: Binary,
    ) -> Result<(), Problem> {
        let &Instruction { wide, destination, source, .. } = instruction;
        let (a, b) = (self.get(destination, args, wide)?, self.get(source, args, wide)?);
        let carry = self.carry(instruction);
        let effect = match kind {
            Binary::Xor | Binary::Sub | Binary::Sbb | Binary::Cmp if destination == source => {
                calculate(kind, wide, Partial::known(0), Partial::known(0), carry)
            }
            // Adding a register to itself shifts it.
            Binary::Add | Binary::Adc if destination == source => {
                let mut effect = shift(Shift::Rcl, wide, a, 1, carry);
                effect.flags =
                    effect.flags | effect.result.with(effect.result.bits & Flags::AF.bits());
                effect
            }
            _ => calculate(kind, wide, a, b, carry),
        };
        self.finish(instruction, args, effect)?;
        if instruction.reserves_stack() {
            self.expose(b.value);
        }
        Ok(())
    }

    pub(super) fn unary(
        &mut self,
        instruction: &Instruction,
        args: &Args,
        kind: Unary,
    ) -> Result<(), Problem> {
        let value = self.get(instruction.destination, args, instruction.wide)?;
        let (zero, one) = (Partial::known(0), Partial::known(1));
        let (kind, a, b) = match kind {
            Unary::Inc => (Binary::Add, value, one),
            Unary::Dec => (Binary::Sub, value, one),
            Unary::Not => (Binary::Xor, value, zero),
            Unary::Neg => (Binary::Sub, zero, value),
        };
        self.finish(instruction, args, calculate(kind, instruction.wide, a, b, zero))
    }

    pub(super) fn shift(
        &mut self,
        instruction: &Instruction,
        args: &Args,
        kind: Shift,
    ) -> Result<(), Problem> {
        let value = self.get(instruction.destination, args, instruction.wide)?;
        let count = self.get(instruction.source, args, false)?;
        let places = effective_count(self.chip.model, count.value as u8);
        let effect = if count.taint.bits != 0 {
            Effect { result: count.taint.spread(0xFFFF), flags: count.taint.spread(0xFFFF) }
        } else if places > 0 {
            shift(kind, instruction.wide, value, places, self.carry(instruction))
        } else {
            return Ok(());
        };
        self.finish(instruction, args, effect)
    }
}

pub(super) fn calculate(
    kind: Binary,
    wide: bool,
    a: Partial,
    b: Partial,
    carry: Partial,
) -> Effect {
    (if wide { arithmetic::binary::<u16> } else { arithmetic::binary::<u8> })(kind, a, b, carry)
}

fn shift(kind: Shift, wide: bool, value: Partial, count: u32, carry: Partial) -> Effect {
    (if wide { arithmetic::shift::<u16> } else { arithmetic::shift::<u8> })(
        kind, value, count, carry,
    )
}
