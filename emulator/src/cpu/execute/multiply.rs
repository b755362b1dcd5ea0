//! Multiplication and division.
//!
//! The flags that Intel calls undefined are those that the 8088's microcode leaves behind, as the
//! recordings of real chips show.

use super::arithmetic::{add, subtract};
use super::interrupt::{DIVIDE_ERROR, raise};
use super::operand::{Place, Source};
use super::{Args, Flow};
use crate::cpu::Model;
use crate::cpu::chip::Chip;
use crate::cpu::flags::Status;
use crate::cpu::registers::Register;
use crate::cpu::width::Width;

/// How the operands are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Unsigned,
    Signed,
    /// Signed, and the result changes sign: the 8088 keeps a REP prefix and that sign in one bit.
    Negated,
}

/// MUL and IMUL.
#[inline(always)]
pub fn multiply<W: Width, S: Source>(chip: &mut Chip, args: &Args, sign: Sign) -> Flow {
    let (a, b): (W, W) = (chip.accumulator(), S::read(chip, args));
    let (high, low) = product(&mut chip.status, a, b, sign);
    chip.set_accumulator(low);
    Register::extension(W::WIDE).set(chip, high)
}

/// The 80186's IMUL with three operands.
#[inline(always)]
pub fn multiply_immediate<S: Source>(chip: &mut Chip, args: &Args) -> Flow {
    let factor = S::read(chip, args);
    let (_, low) = product(&mut chip.status, factor, args.immediate.get(), Sign::Signed);
    args.destination.set(chip, low)
}

/// The high and low halves. CF and OF say that the high one matters.
#[inline(always)]
fn product<W: Width>(status: &mut Status, a: W, b: W, sign: Sign) -> (W, W) {
    let product = match sign {
        Sign::Unsigned => a.unsigned() * b.unsigned(),
        Sign::Signed => (a.signed() * b.signed()) as u32,
        Sign::Negated => (-a.signed() * b.signed()) as u32,
    };
    let (high, low) = (W::truncate(product >> W::BITS), W::truncate(product));
    let excess = add(status, high, W::ZERO, sign != Sign::Unsigned && low.is_negative());
    (status.carry, status.overflow) = (excess != W::ZERO, excess != W::ZERO);
    (high, low)
}

/// DIV and IDIV. A quotient that does not fit raises interrupt 0, which returns to the next instruction.
#[inline(always)]
pub fn divide<W: Width, S: Source>(chip: &mut Chip, args: &Args, sign: Sign) -> Flow {
    let extension = Register::extension(W::WIDE);
    let (high, divisor): (W, W) = (extension.get(chip), S::read(chip, args));
    let dividend = high.unsigned() << W::BITS | chip.accumulator::<W>().unsigned();
    let result = match sign {
        Sign::Unsigned => divide_unsigned(&mut chip.status, dividend, divisor),
        _ => divide_signed(&mut chip.status, dividend, divisor, sign, chip.model),
    };
    let Some((quotient, remainder)) = result else {
        return raise(chip, args, DIVIDE_ERROR, args.next);
    };
    chip.set_accumulator(quotient);
    extension.set(chip, remainder)
}

/// The quotient and the remainder.
#[inline(always)]
pub fn divide_unsigned<W: Width>(status: &mut Status, dividend: u32, divisor: W) -> Option<(W, W)> {
    let high = W::truncate(dividend >> W::BITS);
    if high >= divisor {
        subtract(status, high, divisor, false);
        return None;
    }
    let (quotient, remainder) = (dividend / divisor.unsigned(), dividend % divisor.unsigned());

    // The flags come from the last trial subtraction of the long division that fitted the width.
    let mut partial = remainder;
    let mut trials = (0..W::BITS).map(|bit| {
        let trial = partial + (quotient >> bit & 1) * divisor.unsigned();
        partial = trial >> 1;
        trial
    });
    let last_trial = trials.find(|trial| trial >> W::BITS == 0).map_or(high, W::truncate);
    subtract(status, last_trial, divisor, false);
    status.carry = !W::truncate(quotient).is_negative();
    Some((W::truncate(quotient), W::truncate(remainder)))
}

#[inline(always)]
fn divide_signed<W: Width>(
    status: &mut Status,
    dividend: u32,
    divisor: W,
    sign: Sign,
    model: Model,
) -> Option<(W, W)> {
    let unused_bits = 32 - 2 * W::BITS;
    let dividend = (dividend << unused_bits) as i32 >> unused_bits;
    let magnitude = W::truncate(divisor.signed().unsigned_abs());
    let (quotient, remainder) = divide_unsigned(status, dividend.unsigned_abs(), magnitude)?;
    let negative = (dividend < 0) ^ divisor.is_negative() ^ (sign == Sign::Negated);
    // Only the 80186 can give the most negative number.
    let largest = (1 << (W::BITS - 1)) - u32::from(!negative || model == Model::I8088);
    if quotient.unsigned() > largest {
        return None;
    }
    (status.carry, status.overflow) = (false, false);
    let with_sign = |value: W, negative| {
        if negative { W::ZERO.minus(value).value } else { value }
    };
    Some((with_sign(quotient, negative), with_sign(remainder, dividend < 0)))
}
