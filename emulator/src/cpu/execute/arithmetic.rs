//! Addition, subtraction and logic.

use super::operand::{Destination, Place, Source};
use super::{Args, Flow};
use crate::cpu::chip::Chip;
use crate::cpu::flags::Status;
use crate::cpu::instruction::{Binary, Unary};
use crate::cpu::registers::Slot;
use crate::cpu::width::{Outcome, Width};

/// ADD, OR, ADC, SBB, AND, SUB, XOR, CMP and TEST.
#[inline(always)]
pub fn binary<W: Width, D: Destination, S: Source, const LIVE: bool>(
    chip: &mut Chip,
    args: &Args,
    kind: Binary,
) -> Flow {
    let place = D::locate(chip, args);
    let (a, b): (W, W) = (place.get(chip), S::read(chip, args));
    let result = chip.with_status::<LIVE, _>(
        #[inline(always)]
        |status| match kind {
            Binary::Add => add(status, a, b, false),
            Binary::Adc => add(status, a, b, status.carry),
            Binary::Sub | Binary::Cmp => subtract(status, a, b, false),
            Binary::Sbb => subtract(status, a, b, status.carry),
            Binary::And | Binary::Test => logic(status, a & b),
            Binary::Or => logic(status, a | b),
            Binary::Xor => logic(status, a ^ b),
        },
    );
    if kind.keeps_result() { place.set(chip, result) } else { Flow::Next }
}

/// INC and DEC, which leave CF; NOT, which leaves every flag; and NEG.
#[inline(always)]
pub fn unary<W: Width, D: Destination, const LIVE: bool>(
    chip: &mut Chip,
    args: &Args,
    kind: Unary,
) -> Flow {
    let place = D::locate(chip, args);
    let (value, one): (W, W) = (place.get(chip), W::truncate(1));
    let result = chip.with_status::<LIVE, _>(
        #[inline(always)]
        |status| match kind {
            Unary::Inc => all_but_carry(status, value ^ one, value.plus(one)),
            Unary::Dec => all_but_carry(status, value ^ one, value.minus(one)),
            Unary::Not => !value,
            Unary::Neg => subtract(status, W::ZERO, value, false),
        },
    );
    place.set(chip, result)
}

/// CBW.
#[inline(always)]
pub fn byte_to_word(chip: &mut Chip, _: &Args) -> Flow {
    chip.registers.set_word(Slot::AX, chip.accumulator::<u8>().signed() as u16);
    Flow::Next
}

/// CWD.
#[inline(always)]
pub fn word_to_double(chip: &mut Chip, _: &Args) -> Flow {
    chip.registers.set_word(Slot::DX, (chip.accumulator::<u16>().signed() >> 16) as u16);
    Flow::Next
}

/// Sets OF, SF, ZF, AF, PF and CF.
#[inline(always)]
pub fn add<W: Width>(status: &mut Status, a: W, b: W, carry: bool) -> W {
    let sum = a.plus(b);
    combine(status, a ^ b, sum.value.plus(carry.into()), sum)
}

/// Sets OF, SF, ZF, AF, PF and CF.
#[inline(always)]
pub fn subtract<W: Width>(status: &mut Status, a: W, b: W, borrow: bool) -> W {
    let difference = a.minus(b);
    combine(status, a ^ b, difference.value.minus(borrow.into()), difference)
}

/// Sets SF, ZF and PF, and clears OF, AF and CF.
#[inline(always)]
pub fn logic<W: Width>(status: &mut Status, result: W) -> W {
    status.set_result(result);
    status.set_auxiliary(false);
    (status.carry, status.overflow) = (false, false);
    result
}

/// The flags of a sum or difference made in two steps, the last for the carry coming in.
#[inline(always)]
fn combine<W: Width>(
    status: &mut Status,
    without_carries: W,
    last: Outcome<W>,
    first: Outcome<W>,
) -> W {
    status.carry = first.carry | last.carry;
    all_but_carry(
        status,
        without_carries,
        Outcome { overflow: first.overflow ^ last.overflow, ..last },
    )
}

#[inline(always)]
fn all_but_carry<W: Width>(status: &mut Status, without_carries: W, outcome: Outcome<W>) -> W {
    status.overflow = outcome.overflow;
    status.set_carries(without_carries ^ outcome.value);
    status.set_result(outcome.value);
    outcome.value
}
