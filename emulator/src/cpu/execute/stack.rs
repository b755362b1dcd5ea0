//! Pushing and popping.

use super::operand::{Destination, Place, Source};
use super::transfer::load_segment;
use super::{Args, Flow};
use crate::cpu::chip::Chip;
use crate::cpu::registers::Slot;
use crate::cpu::width::Width;
use crate::cpu::{Address, Flags};

/// The order in which PUSHA pushes.
pub const GENERAL: [Slot; 8] = {
    use Slot::*;
    [AX, CX, DX, BX, SP, BP, SI, DI]
};

/// PUSH. SP moves first, so PUSH SP stores the new value.
#[inline(always)]
pub fn push<W: Width, S: Source>(chip: &mut Chip, args: &Args) -> Flow {
    let top = chip.grow_stack();
    let value: W = S::read(chip, args);
    top.set(chip, value)
}

/// POP.
#[inline(always)]
pub fn pop<D: Destination>(chip: &mut Chip, args: &Args) -> Flow {
    let value = chip.pop();
    D::locate(chip, args).set(chip, value)
}

/// POP to a segment register.
#[inline(always)]
pub fn pop_segment(chip: &mut Chip, args: &Args) -> Flow {
    let value = chip.pop();
    load_segment(chip, args, value)
}

/// PUSHF.
#[inline(always)]
pub fn push_flags(chip: &mut Chip, _: &Args) -> Flow {
    let flags = chip.flags().word();
    chip.grow_stack().set(chip, flags)
}

/// POPF. Setting TF leaves the block, since the trap is the run loop's business.
#[inline(always)]
pub fn pop_flags(chip: &mut Chip, args: &Args) -> Flow {
    let flags = Flags::from_bits_truncate(chip.pop());
    chip.set_flags(flags);
    if flags.contains(Flags::TF) { Flow::Jump(args.next) } else { Flow::Next }
}

/// PUSHA, which stores SP as it was at the start.
pub fn push_all(chip: &mut Chip, args: &Args) -> Flow {
    for value in GENERAL.map(|slot| chip.registers.word(slot)) {
        chip.push(value);
    }
    Flow::Jump(args.next)
}

/// POPA, which drops the stored SP.
pub fn pop_all(chip: &mut Chip, _: &Args) -> Flow {
    for slot in GENERAL.into_iter().rev() {
        let value = chip.pop();
        if slot != Slot::SP {
            chip.registers.set_word(slot, value);
        }
    }
    Flow::Next
}

/// ENTER: a frame with a pointer to each frame around it, and room for locals.
pub fn enter(chip: &mut Chip, args: &Args) -> Flow {
    let outer_frames = outer_frames(chip, args);
    chip.push(chip.registers.word(Slot::BP));
    let frame = chip.registers.word(Slot::SP);
    if let Some(outer_frames) = outer_frames {
        outer_frames.for_each(|at| chip.push(at.get::<u16>(chip)));
        chip.push(frame);
    }
    chip.registers.set_word(Slot::BP, frame);
    chip.registers.advance(Slot::SP, args.immediate.get().wrapping_neg() as i16);
    Flow::Jump(args.next)
}

/// Where ENTER finds the frame pointers that it copies, unless its nesting level is 0.
pub fn outer_frames(chip: &Chip, args: &Args) -> Option<impl Iterator<Item = Address> + use<>> {
    let (frame, level) = (chip.pointer(Slot::SS, Slot::BP), args.displacement.get() % 32);
    (level > 0).then(|| (1..level).map(move |outer| frame.add((2 * outer).wrapping_neg())))
}

/// LEAVE.
#[inline(always)]
pub fn leave(chip: &mut Chip, _: &Args) -> Flow {
    chip.registers.set_word(Slot::SP, chip.registers.word(Slot::BP));
    let outer = chip.pop();
    chip.registers.set_word(Slot::BP, outer);
    Flow::Next
}
