//! The rules for the string instructions.

use super::AL;
use super::calculation::calculate;
use crate::cpu::Flags;
use crate::cpu::check::arithmetic::Partial;
use crate::cpu::check::tracker::Tracker;
use crate::cpu::check::{Problem, Purpose};
use crate::cpu::execute::Args;
use crate::cpu::instruction::{Binary, Text};
use crate::cpu::registers::Slot;

impl Tracker<'_> {
    pub(super) fn string(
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
