//! Decimal adjustment.

use super::arithmetic::{add, logic, subtract};
use super::interrupt::{DIVIDE_ERROR, raise};
use super::multiply::divide_unsigned;
use super::{Args, Flow};
use crate::cpu::chip::Chip;
use crate::cpu::flags::Status;
use crate::cpu::registers::Slot;

/// The arithmetic that came before, and in which the correction is applied.
#[derive(Clone, Copy)]
pub enum After {
    Addition,
    Subtraction,
}

impl After {
    fn correct(self, status: &mut Status, value: u8, by: u8) -> u8 {
        match self {
            Self::Addition => add(status, value, by, false),
            Self::Subtraction => subtract(status, value, by, false),
        }
    }
}

/// DAA and DAS.
pub fn adjust_packed(chip: &mut Chip, _: &Args, after: After) -> Flow {
    let (al, status) = (chip.accumulator::<u8>(), &mut chip.status);
    let low = al & 0xF > 9 || status.auxiliary();
    // With AF set, real chips let 9A to 9F pass, whatever the manuals say.
    let high = al > if status.auxiliary() { 0x9F } else { 0x99 } || status.carry;
    let al = after.correct(status, al, u8::from(low) * 6 + u8::from(high) * 0x60);
    status.set_auxiliary(low);
    status.carry = high;
    chip.set_accumulator(al);
    Flow::Next
}

/// AAA and AAS. Correcting AL never carries into AH, as it does from the 80286 on.
pub fn adjust_unpacked(chip: &mut Chip, _: &Args, after: After) -> Flow {
    let ([al, ah], status) = (chip.registers.word(Slot::AX).to_le_bytes(), &mut chip.status);
    let carry = al & 0xF > 9 || status.auxiliary();
    let ah = after.correct(status, ah, carry.into());
    let al = after.correct(status, al, u8::from(carry) * 6);
    status.set_auxiliary(carry);
    status.carry = carry;
    chip.registers.set_word(Slot::AX, u16::from_le_bytes([al & 0xF, ah]));
    Flow::Next
}

/// AAM, in any base. Base 0 is a divide error.
pub fn split_digits(chip: &mut Chip, args: &Args) -> Flow {
    let (al, base) = (chip.accumulator::<u8>(), args.immediate.get() as u8);
    let Some((high, low)) = divide_unsigned(&mut chip.status, al.into(), base) else {
        return raise(chip, args, DIVIDE_ERROR, args.next);
    };
    chip.registers.set_word(Slot::AX, u16::from_le_bytes([logic(&mut chip.status, low), high]));
    Flow::Next
}

/// AAD, in any base.
pub fn join_digits(chip: &mut Chip, args: &Args) -> Flow {
    let [al, ah] = chip.registers.word(Slot::AX).to_le_bytes();
    let tens = ah.wrapping_mul(args.immediate.get() as u8);
    chip.registers.set_word(Slot::AX, add(&mut chip.status, al, tens, false).into());
    Flow::Next
}
