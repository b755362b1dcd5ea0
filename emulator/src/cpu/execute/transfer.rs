//! Moving data. None of these changes a flag.

use super::operand::{Destination, Place, Source, effective_address, far_pointer};
use super::{Args, Flow};
use crate::cpu::chip::Chip;
use crate::cpu::registers::{Register, Slot};
use crate::cpu::width::Width;
use crate::cpu::{Address, Model};

/// MOV.
#[inline(always)]
pub fn mov<W: Width, D: Destination, S: Source>(chip: &mut Chip, args: &Args) -> Flow {
    let value: W = S::read(chip, args);
    D::locate(chip, args).set(chip, value)
}

/// MOV to a segment register.
#[inline(always)]
pub fn mov_segment<S: Source>(chip: &mut Chip, args: &Args) -> Flow {
    let value = S::read(chip, args);
    load_segment(chip, args, value)
}

/// Holds off interrupts and the trap for one instruction, so that SP can follow SS. The 8088 does
/// so for every segment register, and lets CS be loaded too.
#[inline(always)]
pub fn load_segment(chip: &mut Chip, args: &Args, value: u16) -> Flow {
    let segment = args.destination.slot;
    chip.registers.set_word(segment, value);
    if segment == Slot::SS || chip.model == Model::I8088 {
        chip.interrupt_shadow = Some(args.steps_after(chip));
        chip.trap_shadow = chip.interrupt_shadow;
    }
    if segment == Slot::CS { Flow::Jump(args.next) } else { Flow::Next }
}

/// XCHG.
#[inline(always)]
pub fn exchange<W: Width, D: Destination>(chip: &mut Chip, args: &Args) -> Flow {
    let place = D::locate(chip, args);
    let (a, b): (W, W) = (place.get(chip), args.source.get(chip));
    chip.registers.set(args.source, a);
    place.set(chip, b)
}

/// LEA.
#[inline(always)]
pub fn load_offset(chip: &mut Chip, args: &Args) -> Flow {
    let offset = effective_address(chip, args).offset;
    args.destination.set(chip, offset)
}

/// LES and LDS.
#[inline(always)]
pub fn load_pointer(chip: &mut Chip, args: &Args, segment: Slot) -> Flow {
    let pointer = far_pointer::<u16>(chip, args);
    chip.registers.set_word(segment, pointer.segment);
    args.destination.set(chip, pointer.offset)
}

/// XLAT.
#[inline(always)]
pub fn translate(chip: &mut Chip, args: &Args) -> Flow {
    let entry: u8 = table_entry(chip, args).get(chip);
    Register::ACCUMULATOR.set(chip, entry)
}

/// The byte that XLAT reads.
#[inline(always)]
pub fn table_entry(chip: &Chip, args: &Args) -> Address {
    chip.pointer(args.memory.segment, Slot::BX).add(chip.accumulator::<u8>().into())
}
