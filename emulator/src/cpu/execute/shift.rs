//! Shifts and rotations. The chip moves one bit at a time, so the flags are those of the last move.

use super::arithmetic::logic;
use super::operand::{Destination, Place, Source};
use super::{Args, Flow};
use crate::cpu::Model;
use crate::cpu::chip::Chip;
use crate::cpu::flags::Status;
use crate::cpu::instruction::Shift;
use crate::cpu::width::Width;

/// A count of 0 changes nothing, not even the flags.
#[inline(always)]
pub fn shift<W: Width, D: Destination, C: Source, const LIVE: bool>(
    chip: &mut Chip,
    args: &Args,
    kind: Shift,
) -> Flow {
    let place = D::locate(chip, args);
    let count = effective_count(chip.model, C::read(chip, args));
    if count == 0 {
        return Flow::Next;
    }
    let value: W = place.get(chip);
    let result = chip.with_status::<LIVE, _>(
        #[inline(always)]
        |status| shifted(status, kind, value, count),
    );
    place.set(chip, result)
}

/// The 80186 takes the count modulo 32.
#[inline(always)]
pub fn effective_count(model: Model, count: u8) -> u32 {
    u32::from(if count < 32 || model == Model::I8088 { count } else { count % 32 })
}

/// Rotations set CF and OF; shifts also SF, ZF, PF and AF. `count` is not 0.
#[inline(always)]
pub fn shifted<W: Width>(status: &mut Status, kind: Shift, value: W, count: u32) -> W {
    let ring = W::BITS + 1;
    let through_carry = |left: u32| {
        let bits = u64::from(value.unsigned()) | u64::from(status.carry) << W::BITS;
        let bits = (bits << left | bits >> (ring - left)) as u32;
        (W::truncate(bits), bits >> W::BITS & 1 == 1)
    };
    let right = |extended: i32| {
        let before_last = extended >> (count - 1).min(W::BITS);
        (W::truncate((before_last >> 1) as u32), before_last & 1 == 1)
    };
    let (result, carry) = match kind {
        Shift::Rol => {
            let result = value.rotated_left(count);
            (result, result.word() & 1 == 1)
        }
        Shift::Ror => {
            let result = value.rotated_left(count.wrapping_neg());
            (result, result.is_negative())
        }
        Shift::Rcl => through_carry(count % ring),
        Shift::Rcr => through_carry(ring - count % ring),
        Shift::Shl => {
            let before_last = W::truncate(value.unsigned() << (count - 1).min(W::BITS));
            (before_last.plus(before_last).value, before_last.is_negative())
        }
        Shift::Shr => right(value.unsigned() as i32),
        Shift::Sar => right(value.signed()),
        Shift::Setmo => return logic(status, !W::ZERO),
    };
    // OF says whether the last move changed the sign.
    let old_sign = match kind {
        Shift::Rol | Shift::Rcl | Shift::Shl => carry,
        _ => result.rotated_left(1).is_negative(),
    };
    (status.carry, status.overflow) = (carry, old_sign != result.is_negative());
    if matches!(kind, Shift::Shl | Shift::Shr | Shift::Sar) {
        status.set_result(result);
        // SHL adds the value to itself, and AF shows it.
        status.set_carries(if kind == Shift::Shl { result } else { W::ZERO });
    }
    result
}
