//! What each instruction does, a file to a family.
//!
//! Each is written once, generic over its width and its kinds of operand, and knows nothing of
//! blocks beyond the [`Flow`] that it returns. `LIVE` is false where no later instruction can see
//! the flags that it sets.

pub mod arithmetic;
mod bulk;
pub mod control;
pub mod decimal;
pub mod flag;
pub mod interrupt;
pub mod multiply;
pub mod operand;
pub mod port;
pub mod shift;
pub mod stack;
pub mod string;
pub mod transfer;

use std::cell::Cell;

use super::chip::Chip;
use super::instruction::{Addressing, Instruction};
use super::registers::Register;

/// The operands of one instruction, and its place in its block.
#[derive(Clone, Default)]
pub(super) struct Args {
    pub destination: Register,
    pub source: Register,
    pub memory: Addressing,
    /// How many instructions of the block come before this one.
    pub done: u8,
    /// A cell, like `immediate`, so that code may patch its numbers without a new translation.
    pub displacement: Cell<u16>,
    pub immediate: Cell<u16>,
    /// The offset of this instruction.
    pub ip: u16,
    /// The offset at which [`Flow::Next`] goes on.
    pub next: u16,
}

impl Args {
    /// The operands alone.
    pub fn of(instruction: &Instruction) -> Self {
        Self {
            destination: instruction.destination.register(),
            source: instruction.source.register(),
            memory: instruction.memory,
            displacement: instruction.displacement.into(),
            immediate: instruction.immediate.into(),
            ..Self::default()
        }
    }

    /// The step count before this instruction. Skipping may have wrapped the block's own below 0.
    #[inline(always)]
    pub fn steps_before(&self, chip: &Chip) -> u64 {
        chip.steps.wrapping_add(self.done.into())
    }

    /// The step count once this instruction is done.
    #[inline(always)]
    pub fn steps_after(&self, chip: &Chip) -> u64 {
        self.steps_before(chip) + 1
    }
}

/// What happens after an instruction.
#[must_use]
#[derive(Clone, Copy)]
pub(super) enum Flow {
    /// On to the next one.
    Next,
    /// On to the next one, once the chip's `pending_write` is made. That may rewrite code, and
    /// leaving it to the caller keeps calls out of the common path.
    Write,
    /// Out of the block, to this offset in CS.
    Jump(u16),
    /// The same, from an instruction that has no other way out, and that leaves CS alone.
    Branch(u16),
}
