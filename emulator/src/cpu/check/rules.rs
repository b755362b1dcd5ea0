//! How each instruction passes unset bits on, and where it must not meet them.
//!
//! The rules never call a bit set that could depend on an unset one. They are exact for moves,
//! logic, sums and shifts; multiplication, division and decimal adjustment spoil their whole result.

use super::arithmetic::{self, Effect, Partial};
use super::taint::Taint;
use super::tracker::Tracker;
use super::{Problem, Purpose};
use crate::cpu::execute::Args;
use crate::cpu::execute::control::is_taken;
use crate::cpu::execute::shift::effective_count;
use crate::cpu::execute::stack::{GENERAL, outer_frames};
use crate::cpu::execute::transfer::table_entry;
use crate::cpu::instruction::{
    Binary, Condition, Instruction, Operand, Operation, Shift, Text, Unary,
};
use crate::cpu::registers::{Register, Slot};
use crate::cpu::{Address, Flags};

const AL: Register = Register::ACCUMULATOR;

impl Tracker<'_> {
    pub fn follow(&mut self, instruction: &Instruction, args: &Args) -> Result<(), Problem> {
        use Operation as O;
        let &Instruction { operation, wide, destination, source, .. } = instruction;
        let flags_in = self.flags(instruction.flags_read());
        let flags_out = instruction.flags_written();
        match operation {
            O::Binary(kind) => self.binary(instruction, args, kind)?,
            O::Unary(kind) => self.unary(instruction, args, kind)?,
            O::Shift(kind) => self.shift(instruction, args, kind)?,
            O::Mul | O::Imul | O::ImulNegated | O::Div | O::Idiv | O::IdivNegated => {
                let mut inputs =
                    self.get(source, args, wide)?.taint | self.register(AL, wide).taint;
                if matches!(operation, O::Div | O::Idiv | O::IdivNegated) {
                    inputs = inputs | self.register(Register::extension(wide), wide).taint;
                }
                self.spoil(&[AL, Register::extension(wide)], wide, flags_out, inputs);
            }
            O::ImulImmediate => self.spoil(
                &[args.destination],
                true,
                flags_out,
                self.get(source, args, true)?.taint,
            ),
            O::Daa | O::Das => {
                self.spoil(&[AL], false, flags_out, self.register(AL, false).taint | flags_in)
            }
            O::Aam => self.spoil(&[AL], true, flags_out, self.register(AL, false).taint),
            O::Aad => {
                self.spoil(&[AL], false, flags_out, self.word(Slot::AX));
                self.set_register(Register::AH, false, Taint::NONE);
            }
            O::Aaa | O::Aas => {
                let (inputs, ah) = (
                    self.register(AL, false).taint | flags_in,
                    self.register(Register::AH, false).taint,
                );
                self.spoil(&[AL], false, flags_out, inputs);
                self.spoil(&[Register::AH], false, Flags::empty(), inputs | ah);
            }
            O::Cbw | O::Cwd => {
                let wide = operation == O::Cwd;
                let taint = self.register(AL, wide).taint;
                let sign = taint.with(taint.bits & if wide { 0x8000 } else { 0x80 });
                self.spoil(&[Register::extension(wide)], wide, flags_out, sign);
            }
            O::Salc => self.spoil(&[AL], false, flags_out, flags_in),

            O::Mov => self.set(destination, args, wide, self.get(source, args, wide)?.taint)?,
            O::Xchg => {
                let (a, b) = (self.get(destination, args, wide)?, self.get(source, args, wide)?);
                self.set(destination, args, wide, b.taint)?;
                self.set(source, args, wide, a.taint)?;
            }
            O::Lea => {
                let parts = self.word(args.memory.base) | self.word(args.memory.index);
                self.set(
                    destination,
                    args,
                    true,
                    parts.with(parts.bits | parts.bits.wrapping_neg()),
                )?;
            }
            O::Les | O::Lds => {
                let [offset, segment] = self.pair(self.address(args)?, true)?;
                self.set_word(if operation == O::Les { Slot::ES } else { Slot::DS }, segment);
                self.set(destination, args, true, offset)?;
            }
            O::Xlat => {
                self.require_address(&[Slot::BX, args.memory.segment])?;
                self.register(AL, false).taint.require(Purpose::Address)?;
                self.set_register(AL, false, self.load(table_entry(self.chip, args), false)?.taint);
            }
            O::Lahf => self.set_register(Register::AH, false, flags_in),
            O::Sahf => self.set_flags(flags_out, self.register(Register::AH, false).taint),
            O::Clear(_) | O::Set(_) => self.set_flags(flags_out, Taint::NONE),

            O::Push | O::Pop | O::Pushf | O::Popf | O::Pusha | O::Popa | O::Enter | O::Leave => {
                self.stack(instruction, args)?
            }
            O::Jump | O::Call | O::JumpFar | O::CallFar | O::Return | O::ReturnFar => {
                self.transfer(instruction, args)?
            }
            O::Branch(condition) => self.branch(condition)?,
            O::Into => self.branch(Condition::O)?,
            O::Bound => {
                let [lowest, highest] = self.pair(self.address(args)?, true)?;
                (self.word(args.destination.slot) | lowest | highest).require(Purpose::Branch)?;
            }
            O::Int => {
                let [offset, segment] =
                    self.pair(Address::new(0, (args.immediate.get() & 0xFF) * 4), true)?;
                (offset | segment).require(Purpose::Target)?;
                self.enter_handler()?;
            }
            O::Iret => self.leave_handler()?,

            O::String(text, repeat) => self.string(text, repeat.is_some(), args, wide)?,
            O::In => {
                self.get(source, args, true)?.taint.require(Purpose::Port)?;
                self.set_register(AL, wide, Taint::NONE);
            }
            O::Out => (self.get(source, args, true)?.taint | self.register(AL, wide).taint)
                .require(Purpose::Port)?,
            O::Cmc | O::Nop | O::Halt => {}
        }
        Ok(())
    }

    /// Any unset input leaves all of the outputs unset.
    fn spoil(&mut self, registers: &[Register], wide: bool, flags: Flags, inputs: Taint) {
        let all = inputs.spread(0xFFFF);
        registers.iter().for_each(|&register| self.set_register(register, wide, all));
        self.set_flags(flags, all);
    }

    /// The two halves of a far pointer.
    fn pair(&self, at: Address, wide: bool) -> Result<[Taint; 2], Problem> {
        Ok([self.load(at, wide)?.taint, self.load(at.add(2), wide)?.taint])
    }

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

    fn binary(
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

    fn unary(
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

    fn shift(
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

    fn stack(&mut self, instruction: &Instruction, args: &Args) -> Result<(), Problem> {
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
            Operation::Popf => {
                let popped = self.pop()?;
                self.set_flags(Flags::all(), popped);
            }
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
    fn expose(&mut self, len: u16) {
        let len = len.cast_signed().max(0).cast_unsigned();
        for linear in self.top.add(len.wrapping_neg()).span(len.into()).map(Address::linear) {
            if self.checker.shadow.is_written(linear) {
                self.checker.shadow.unset(&self.chip.memory, linear);
            }
        }
    }

    fn transfer(&mut self, instruction: &Instruction, args: &Args) -> Result<(), Problem> {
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
    fn branch(&self, condition: Condition) -> Result<(), Problem> {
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

    fn string(
        &mut self,
        text: Text,
        repeated: bool,
        args: &Args,
        wide: bool,
    ) -> Result<(), Problem> {
        let cx = self.chip.registers.word(Slot::CX);
        if repeated {
            self.word(Slot::CX).require(Purpose::Branch)?;
            if cx == 0 {
                return Ok(());
            }
        }
        self.flags(Flags::DF).require(Purpose::Address)?;
        let value = match text {
            Text::Stos | Text::Scas => self.register(AL, wide),
            Text::Ins => Partial::known(0),
            _ => self.load(self.pointer(args.memory.segment, Slot::SI)?, wide)?,
        };
        match text {
            Text::Lods => self.set_register(AL, wide, value.taint),
            Text::Outs => (self.word(Slot::DX) | value.taint).require(Purpose::Port)?,
            Text::Movs | Text::Stos | Text::Ins => {
                if text == Text::Ins {
                    self.word(Slot::DX).require(Purpose::Port)?;
                }
                self.store(self.pointer(Slot::ES, Slot::DI)?, wide, value.taint)?;
            }
            Text::Cmps | Text::Scas => {
                let other = self.load(self.pointer(Slot::ES, Slot::DI)?, wide)?;
                self.set_flags(
                    Flags::STATUS,
                    calculate(Binary::Cmp, wide, value, other, Partial::known(0)).flags,
                );
                if repeated && cx > 1 {
                    self.flags(Flags::ZF).require(Purpose::Branch)?;
                }
            }
        }
        Ok(())
    }
}

fn calculate(kind: Binary, wide: bool, a: Partial, b: Partial, carry: Partial) -> Effect {
    (if wide { arithmetic::binary::<u16> } else { arithmetic::binary::<u8> })(kind, a, b, carry)
}

fn shift(kind: Shift, wide: bool, value: Partial, count: u32, carry: Partial) -> Effect {
    (if wide { arithmetic::shift::<u16> } else { arithmetic::shift::<u8> })(
        kind, value, count, carry,
    )
}
