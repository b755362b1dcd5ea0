//! A short cut through the middle of a long repeated string instruction.

use std::ops::Range;

use super::Args;
use crate::cpu::Flags;
use crate::cpu::chip::Chip;
use crate::cpu::instruction::{Repeat, Text};
use crate::cpu::memory::contiguous;
use crate::cpu::registers::Slot;
use crate::cpu::width::Width;

/// Fewer elements than this are quicker one by one.
pub const WORTHWHILE: u16 = 8;

/// Makes up to `most` repetitions, none of which ends the instruction, but for their flags and CX.
/// Gives how many it made: none where they overlap or touch marked bytes.
#[inline(always)]
pub fn repeat<W: Width>(
    chip: &mut Chip,
    args: &Args,
    (text, repeat): (Text, Repeat),
    most: u16,
) -> Option<u16> {
    let downwards = chip.control.contains(Flags::DF);
    let Spans { from, to, count } = Spans::ahead::<W>(chip, args, text, most)?;
    let count = match text {
        Text::Scas | Text::Cmps => continuing::<W>(chip, args, (text, repeat), most)?,
        Text::Stos => {
            let value = chip.accumulator::<u16>().to_le_bytes();
            let bytes = chip.memory.open(to.clone())?;
            bytes[to]
                .chunks_exact_mut(W::BYTES)
                .for_each(|element| element.copy_from_slice(&value[..W::BYTES]));
            count
        }
        Text::Movs => {
            let (ahead, behind) = if downwards { (&from, &to) } else { (&to, &from) };
            let reads_its_own_writes = behind.start < ahead.start && ahead.start < behind.end;
            if reads_its_own_writes {
                return None;
            }
            chip.memory.open(to.clone())?.copy_within(from, to.start);
            count
        }
        _ => return None,
    };
    let distance = count.wrapping_mul(W::BYTES as u16).cast_signed();
    let distance = if downwards { distance.wrapping_neg() } else { distance };
    chip.registers.advance(Slot::DI, distance);
    if text.has_source() {
        chip.registers.advance(Slot::SI, distance);
    }
    Some(count)
}

/// How many of the next `most` comparisons of an upward CMPS or SCAS will let it go on.
#[inline(always)]
pub fn continuing<W: Width>(
    chip: &Chip,
    args: &Args,
    (text, repeat): (Text, Repeat),
    most: u16,
) -> Option<u16> {
    let Spans { from, to, .. } =
        Spans::ahead::<W>(chip, args, text, most).filter(|_| !chip.control.contains(Flags::DF))?;
    let elements = |place: Range<usize>| chip.memory.bytes()[place].chunks_exact(W::BYTES);
    let goes_on = |a: &[u8], b: &[u8]| (a == b) == (repeat == Repeat::WhileEqual);
    let value = chip.accumulator::<u16>().to_le_bytes();
    Some(match text {
        Text::Scas => {
            elements(to).take_while(|element| goes_on(&value[..W::BYTES], element)).count()
        }
        _ => elements(from).zip(elements(to)).take_while(|(a, b)| goes_on(a, b)).count(),
    } as u16)
}

/// The memory of the next `count` elements.
struct Spans {
    /// At SI. Empty if the instruction has no source.
    from: Range<usize>,
    /// At DI.
    to: Range<usize>,
    count: u16,
}

impl Spans {
    /// Up to `most` elements, as far as the edge of a segment.
    #[inline(always)]
    fn ahead<W: Width>(chip: &Chip, args: &Args, text: Text, most: u16) -> Option<Self> {
        let downwards = chip.control.contains(Flags::DF);
        let room = |pointer| {
            let offset = chip.registers.word(pointer);
            (if downwards { offset } else { u16::MAX - offset }) / W::BYTES as u16
        };
        let count =
            most.min(room(Slot::DI)).min(if text.has_source() { room(Slot::SI) } else { most });
        let span = |segment, pointer| {
            let len = usize::from(count) * W::BYTES;
            let back = if downwards { len.checked_sub(W::BYTES)? as u16 } else { 0 };
            contiguous(chip.pointer(segment, pointer).add(back.wrapping_neg()), len)
        };
        let from = if text.has_source() { span(args.memory.segment, Slot::SI)? } else { 0..0 };
        Some(Self { from, to: span(Slot::ES, Slot::DI)?, count })
    }
}
