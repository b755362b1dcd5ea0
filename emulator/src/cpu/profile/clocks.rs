//! Intel's clock counts for the 8086, with the middle of any range. The 80186's additions have that
//! chip's counts. Where recordings of a real 8086 plainly disagree with the manual, they win.

use crate::cpu::instruction::{Binary, Condition, Instruction, Operand, Operation, Text, Unary};
use crate::cpu::registers::Slot;

/// Clocks before a repeated instruction's first element, beside those of its prefixes.
pub const REPEAT_SETUP: u32 = 7;
pub const PER_PREFIX: u32 = 2;
pub const PER_BIT_SHIFTED: u32 = 4;

/// For a jump that is not taken, a shift by 0, one repetition of a REP, and aligned words. Prefixes
/// are not included.
pub fn base(instruction: &Instruction) -> u32 {
    use Operation::*;
    let &Instruction { operation, wide, destination, source, .. } = instruction;
    let body_len = instruction.len - instruction.prefixes;
    let immediate = source == Operand::Immediate;
    let in_memory = destination == Operand::Memory || source == Operand::Memory;
    let either =
        |register, memory| if in_memory { memory + address(instruction) } else { register };
    let sized =
        |byte: u32, word| if wide { either(word, word + 6) } else { either(byte, byte + 6) };
    match operation {
        Binary(self::Binary::Test) if immediate => {
            either(if body_len > 1 + instruction.size() { 5 } else { 4 }, 11)
        }
        Binary(self::Binary::Cmp) if immediate => either(4, 10),
        Binary(_) if immediate => either(4, 17),
        Binary(kind) if kind.keeps_result() && destination == Operand::Memory => either(3, 16),
        Binary(_) => either(3, 9),
        Unary(self::Unary::Inc | self::Unary::Dec) => either(1 + u32::from(body_len), 15),
        Unary(_) => either(3, 16),
        Shift(_) if source == Operand::One => either(2, 15),
        Shift(_) => either(8, 20),
        Mul => sized(73, 125),
        Imul | ImulNegated => sized(89, 141),
        ImulImmediate => either(24, 25),
        Div => sized(85, 153),
        Idiv | IdivNegated => sized(106, 174),
        Daa | Das | Sahf => 4,
        Aaa | Aas => 8,
        Aam => 77,
        Aad => 60,
        Cwd => 5,
        Salc => 3,
        Cbw | Lahf | Clear(_) | Set(_) | Cmc | Halt => 2,

        Mov if immediate => either(4, 10),
        // Between the accumulator and a direct address.
        Mov if in_memory && body_len == 3 && instruction.displacement_field.len == 2 => 10,
        Mov => either(2, if destination == Operand::Memory { 9 } else { 8 }),
        Xchg => either(2 + u32::from(body_len), 17),
        Lea => either(2, 2),
        Les | Lds => either(16, 16),
        Xlat => 11,
        Push => either(if source.is_segment() { 10 } else { 11 }, 16),
        Pop => either(8, 17),
        Pushf => 10,
        Popf | Leave => 8,
        Pusha => 36,
        Popa => 51,
        Enter => 15 + 16 * u32::from(instruction.displacement % 32),

        Jump if immediate => 15,
        Jump => either(11, 18),
        JumpFar => either(15, 24),
        Call if immediate => 19,
        Call => either(16, 21),
        CallFar => either(28, 37),
        Return => {
            if immediate {
                20
            } else {
                16
            }
        }
        ReturnFar => 26,
        Branch(Condition::Loope | Condition::Cxz) => 6,
        Branch(Condition::Loop | Condition::Loopne) => 5,
        Branch(_) | Into => 4,
        Int => 51,
        Iret => 32,
        Bound => either(28, 28),

        String(text, repeat) => {
            let (alone, repeated) = match text {
                Text::Movs => (18, 17),
                Text::Cmps => (22, 22),
                Text::Scas => (15, 15),
                Text::Lods => (12, 13),
                Text::Stos => (11, 10),
                Text::Ins | Text::Outs => (14, 8),
            };
            if repeat.is_some() { repeated } else { alone }
        }
        In | Out => {
            if immediate {
                10
            } else {
                8
            }
        }
        Nop if body_len == 1 => 3,
        Nop => either(2, 8),
    }
}

/// What a conditional instruction adds when its condition holds.
pub fn when_taken(operation: Operation) -> u32 {
    match operation {
        Operation::Branch(Condition::Loopne) => 14,
        Operation::Branch(_) => 12,
        Operation::Into => 49,
        _ => 0,
    }
}

/// Working out the effective address.
fn address(instruction: &Instruction) -> u32 {
    let displaced = if instruction.displacement_field.len > 0 { 4 } else { 0 };
    match (instruction.memory.base, instruction.memory.index) {
        (Slot::Zero, _) => 6,
        (_, Slot::Zero) => 5 + displaced,
        (Slot::BX, Slot::SI) | (Slot::BP, Slot::DI) => 7 + displaced,
        _ => 8 + displaced,
    }
}
