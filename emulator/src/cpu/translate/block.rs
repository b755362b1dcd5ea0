//! Builds one block: a path through the code that is entered at its start and may be left at any
//! jump. It runs on through direct jumps and calls, and around loops.

use std::ops::Range;

use super::cache::Rewrites;
use super::form::Form;
use super::observe;
use super::op::{self, Handler, Op};
use super::pair;
use super::select::select;
use crate::cpu::chip::Chip;
use crate::cpu::decode::decode;
use crate::cpu::execute::Args;
use crate::cpu::instruction::{Field, Instruction, Operand, Operation};
use crate::cpu::observer::{Note, Observer};
use crate::cpu::registers::Slot;
use crate::cpu::{Address, Flags, Unsupported};

/// No block has more instructions.
pub const MAX_BLOCK_STEPS: u64 = 64;

/// A block this long ends at the next jump backwards or boundary of [`ALIGNMENT`] bytes. Blocks
/// that start at different places then tend to end at the same ones, and share what follows.
const LONG_ENOUGH: usize = 24;
const ALIGNMENT: u16 = 32;

/// Only so many bytes of an instruction can be told apart by a [`Signature`].
const SIGNATURE_BYTES: u8 = 8;

/// The linear addresses at which the run loop must get control.
#[derive(Default)]
pub struct Stops {
    pub services: Range<u32>,
    pub breakpoints: Vec<u32>,
}

impl Stops {
    pub fn contains(&self, at: Address) -> bool {
        self.services.contains(&at.linear()) || self.breakpoints.contains(&at.linear())
    }
}

/// The guarded bytes of a block's first instruction, which tell it from other blocks at its address.
#[derive(Clone, Copy)]
pub struct Signature {
    /// A bit for each byte that counts.
    guarded: u8,
    bytes: [u8; SIGNATURE_BYTES as usize],
}

impl Signature {
    #[inline]
    pub fn matches(&self, chip: &Chip, at: Address) -> bool {
        bits(self.guarded)
            .all(|index| self.bytes[usize::from(index)] == chip.memory.read(at.add(index.into())))
    }
}

/// An instruction on the path.
pub struct Step {
    at: Address,
    instruction: Instruction,
    /// Where the path goes on.
    next: u16,
    /// A bit for each byte that the program keeps rewriting.
    restless: u8,
    /// It is a direct jump, call or branch, and the path goes on at its target.
    followed: bool,
    flags_live: bool,
}

/// The instructions of a block.
pub struct Path {
    pub steps: Vec<Step>,
    /// It would have been longer, had more than one instruction been wanted.
    pub cut_short: bool,
}

impl Path {
    /// Follows the code from `start`, for one instruction if `single`.
    pub fn trace(
        chip: &Chip,
        start: Address,
        single: bool,
        stops: &Stops,
        rewrites: &Rewrites,
    ) -> Result<Self, Unsupported> {
        let read = |at| Ok(Step::new(at, decode(chip.model, &chip.memory, at)?, start, rewrites));
        let mut steps = Vec::with_capacity(if single { 1 } else { MAX_BLOCK_STEPS as usize });
        steps.push(read(start)?);
        let cut_short = single && !steps[0].ends_block();
        while let Some(last) = steps.last().filter(|last| !single && !last.ends_block()) {
            let at = Address::new(start.segment, last.next);
            let at_seam =
                last.next <= last.at.offset || last.next / ALIGNMENT != last.at.offset / ALIGNMENT;
            let full =
                steps.len() == MAX_BLOCK_STEPS as usize || steps.len() >= LONG_ENOUGH && at_seam;
            if full || stops.contains(at) {
                break;
            }
            // A repeated instruction is a block by itself, to which each pause returns.
            match read(at) {
                Ok(step) if !step.instruction.is_repeated() => steps.push(step),
                _ => break,
            }
        }
        find_live_flags(&mut steps);
        Ok(Self { steps, cut_short })
    }

    pub fn signature(&self, chip: &Chip) -> Signature {
        let first = &self.steps[0];
        let bytes = std::array::from_fn(|index| chip.memory.read(first.at.add(index as u16)));
        Signature { guarded: first.guarded(), bytes }
    }

    /// The bytes that must not change while the block is cached.
    pub fn fixed_bytes(&self) -> impl Iterator<Item = Address> {
        self.steps.iter().flat_map(|step| {
            let is_fixed =
                |&index: &u8| index >= SIGNATURE_BYTES || step.restless >> index & 1 == 0;
            (0..step.instruction.len).filter(is_fixed).map(|index| step.at.add(index.into()))
        })
    }

    pub fn emit(
        &self,
        chip: &Chip,
        ops: &mut Vec<Op>,
        notes: &mut Vec<Note>,
        observer: &mut Observer,
    ) {
        let mut end = Args::default();
        let mut candidates = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            if observer.is_on() {
                notes.push(observer.note(step.at, step.instruction));
            }
            let note = notes.iter().enumerate().next_back();
            let form = step.emit(chip, end.done, note, ops);
            candidates.extend(form.map(|form| (form, ops.len() - 1)));
            (end.done, end.ip) = (end.done + 1, step.next);
        }
        ops.push(Op::new(op::end, end));
        pair::join(&candidates, ops);
    }
}

impl Step {
    fn new(at: Address, mut instruction: Instruction, start: Address, rewrites: &Rewrites) -> Self {
        let mut next = at.offset.wrapping_add(instruction.len.into());
        let followed = instruction.source == Operand::Immediate
            && match instruction.operation {
                Operation::Jump | Operation::Call => true,
                // A jump back to the start closes a loop, which will mostly go round again.
                Operation::Branch(_) => instruction.immediate == start.offset,
                _ => false,
            };
        if followed {
            // This leaves a CALL with the address to push, and a branch with its other way.
            std::mem::swap(&mut next, &mut instruction.immediate);
        }
        // A repeated instruction must outlast its own bytes, so it is never read again.
        let watched =
            if instruction.is_repeated() { 0 } else { instruction.len.min(SIGNATURE_BYTES) };
        let restless = rewrites.restless(at, watched);
        Self { at, instruction, next, restless, followed, flags_live: true }
    }

    /// The restless bytes that are more than a number.
    fn guarded(&self) -> u8 {
        let Instruction { displacement_field, immediate_field, .. } = self.instruction;
        let in_number =
            |&index: &u8| displacement_field.contains(index) || immediate_field.contains(index);
        bits(self.restless)
            .filter(in_number)
            .fold(self.restless, |rest, index| rest & !(1 << index))
    }

    /// It never goes on to `next` within the block.
    fn ends_block(&self) -> bool {
        use Operation::*;
        match self.instruction.operation {
            Jump | Call => !self.followed,
            JumpFar | CallFar | Return | ReturnFar | Int | Iret | Halt | Pusha | Enter => true,
            Mov | Pop => self.instruction.destination.register().slot == Slot::CS,
            _ => self.instruction.is_repeated(),
        }
    }

    /// It may leave the block: by jumping, by an interrupt, or by writing to code.
    fn may_leave(&self) -> bool {
        use Operation::*;
        let instruction = &self.instruction;
        match instruction.operation {
            Branch(_) | Call | Push | Pushf | Popf | Into | Bound | Div | Idiv | IdivNegated
            | Aam => true,
            String(text, _) => text.writes_memory(),
            _ => instruction.destination == Operand::Memory && instruction.writes_destination(),
        }
    }

    /// Gives the form of its last op, if that may be one of a pair.
    fn emit(
        &self,
        chip: &Chip,
        done: u8,
        note: Option<(usize, &Note)>,
        ops: &mut Vec<Op>,
    ) -> Option<Form> {
        let instruction = &self.instruction;
        let place = Args { done, ip: self.at.offset, next: self.next, ..Args::default() };
        let helper = |handler: Handler, index: u8, value: u16| {
            let displacement = self.at.add(index.into()).offset.into();
            Op::new(handler, Args { displacement, immediate: value.into(), ..place.clone() })
        };
        for index in bits(self.guarded()) {
            ops.push(helper(
                op::guard,
                index,
                chip.memory.read::<u8>(self.at.add(index.into())).into(),
            ));
        }
        if instruction.operation == Operation::Jump && self.followed && note.is_none() {
            return None;
        }

        let distance = 1 + u16::from(note.is_some());
        let is_restless = |field: Field| bits(self.restless).any(|index| field.contains(index));
        let (displacement, immediate) =
            (instruction.displacement_field, instruction.immediate_field);
        if is_restless(displacement) {
            let handler = if displacement.len == 1 {
                op::reload::<u8, false>
            } else {
                op::reload::<u16, false>
            };
            ops.push(helper(
                handler,
                displacement.start,
                distance + u16::from(is_restless(immediate)),
            ));
        }
        if is_restless(immediate) {
            let handler =
                if immediate.len == 1 { op::reload::<u8, true> } else { op::reload::<u16, true> };
            ops.push(helper(handler, immediate.start, distance));
        }
        ops.extend(note.map(|(number, note)| observe::op(note, number, place)));

        let mut instruction = *instruction;
        if let Operation::Branch(condition) = &mut instruction.operation {
            let positive = condition.negates();
            instruction.displacement = (self.followed != positive.is_some()).into();
            *condition = positive.unwrap_or(*condition);
        }
        // The observer may stop the block before any instruction.
        let flags_live = self.flags_live || note.is_some();
        let args = Args { done, ip: self.at.offset, next: self.next, ..Args::of(&instruction) };
        ops.push(Op::new(select(&instruction, flags_live), args));
        Form::of(&instruction, flags_live)
    }
}

/// Works backwards to find the instructions whose flags are overwritten before anything sees them.
fn find_live_flags(steps: &mut [Step]) {
    let mut live = Flags::all();
    for step in steps.iter_mut().rev() {
        let instruction = &step.instruction;
        let leaves = step.may_leave();
        let written = instruction.flags_written();
        step.flags_live = leaves || live.intersects(written);
        let may_shift_by_zero = matches!(instruction.operation, Operation::Shift(_))
            && instruction.source != Operand::One;
        if !may_shift_by_zero {
            live -= written;
        }
        live |= if leaves || step.guarded() != 0 { Flags::all() } else { instruction.flags_read() };
    }
}

/// The places of the bits that are set.
#[inline]
fn bits(mut mask: u8) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as u8);
        mask &= mask.wrapping_sub(1);
        place
    })
}
