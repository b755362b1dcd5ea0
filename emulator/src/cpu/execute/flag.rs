//! Instructions about the flags themselves.

use super::operand::Place;
use super::{Args, Flow};
use crate::cpu::Flags;
use crate::cpu::chip::Chip;
use crate::cpu::registers::Register;

/// CLC, STC and CMC.
#[inline(always)]
pub fn change_carry(chip: &mut Chip, _: &Args, change: fn(bool) -> bool) -> Flow {
    chip.status.carry = change(chip.status.carry);
    Flow::Next
}

/// CLD, STD, CLI and STI. Interrupts that STI enables wait for one more instruction.
#[inline(always)]
pub fn set_control(chip: &mut Chip, args: &Args, flag: Flags, value: bool) -> Flow {
    if flag == Flags::IF && !chip.control.contains(flag) {
        chip.interrupt_shadow = Some(args.steps_after(chip));
    }
    chip.control.set(flag, value);
    Flow::Next
}

/// LAHF.
#[inline(always)]
pub fn load_ah(chip: &mut Chip, _: &Args) -> Flow {
    Register::AH.set(chip, chip.flags().word() as u8)
}

/// SAHF.
#[inline(always)]
pub fn store_ah(chip: &mut Chip, _: &Args) -> Flow {
    let low = Flags::from_bits_truncate(Register::AH.get::<u8>(chip).into());
    chip.status = (chip.flags() & Flags::OF | low).into();
    Flow::Next
}

/// SALC, undocumented: AL becomes FF if CF is set, else 0.
#[inline(always)]
pub fn carry_to_al(chip: &mut Chip, _: &Args) -> Flow {
    Register::ACCUMULATOR.set(chip, u8::from(chip.status.carry).wrapping_neg())
}
