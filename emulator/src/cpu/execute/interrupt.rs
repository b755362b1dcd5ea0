//! Entering and leaving interrupt handlers.

use super::operand::{Place, far_pointer};
use super::{Args, Flow};
use crate::cpu::chip::Chip;
use crate::cpu::registers::Slot;
use crate::cpu::width::Width;
use crate::cpu::{Address, Flags};

pub const DIVIDE_ERROR: u8 = 0;
pub const SINGLE_STEP: u8 = 1;
const OVERFLOW: u8 = 4;
const OUT_OF_BOUNDS: u8 = 5;

/// INT.
#[inline(always)]
pub fn int(chip: &mut Chip, args: &Args) -> Flow {
    chip.raised_at = chip.in_code_segment(args.ip);
    Flow::Jump(enter_handler(chip, args.immediate.get() as u8, args.next))
}

/// INTO.
pub fn into(chip: &mut Chip, args: &Args) -> Flow {
    if chip.status.overflow { raise(chip, args, OVERFLOW, args.next) } else { Flow::Next }
}

/// BOUND. Its handler returns to the BOUND itself.
pub fn bound(chip: &mut Chip, args: &Args) -> Flow {
    let Address { offset: lowest, segment: highest } = far_pointer::<u16>(chip, args);
    let index: u16 = args.destination.get(chip);
    if (lowest.signed()..=highest.signed()).contains(&index.signed()) {
        Flow::Next
    } else {
        raise(chip, args, OUT_OF_BOUNDS, args.ip)
    }
}

/// IRET.
#[inline(always)]
pub fn iret(chip: &mut Chip, _: &Args) -> Flow {
    Flow::Jump(leave_handler(chip))
}

/// An interrupt that an instruction causes only at times. The run loop enters its handler.
#[inline(always)]
pub fn raise(chip: &mut Chip, args: &Args, vector: u8, return_to: u16) -> Flow {
    chip.raised_at = chip.in_code_segment(args.ip);
    chip.fault = Some(vector);
    chip.break_chain();
    Flow::Jump(return_to)
}

/// Gives the handler's offset. The vector is read before anything is pushed.
#[inline(always)]
pub fn enter_handler(chip: &mut Chip, vector: u8, return_to: u16) -> u16 {
    let entry = Address::new(0, u16::from(vector) * 4);
    let handler = Address::new(entry.add(2).get(chip), entry.get(chip));
    chip.push(chip.flags().word());
    chip.push(chip.registers.word(Slot::CS));
    chip.push(return_to);
    chip.control -= Flags::IF | Flags::TF;
    chip.registers.set_word(Slot::CS, handler.segment);
    handler.offset
}

/// Gives the offset to return to.
#[inline(always)]
pub fn leave_handler(chip: &mut Chip) -> u16 {
    let offset = chip.pop();
    let segment = chip.pop();
    chip.registers.set_word(Slot::CS, segment);
    let flags = Flags::from_bits_truncate(chip.pop());
    chip.set_flags(flags);
    offset
}
