//! Picks the handler that is compiled for an instruction's exact form.

use super::op::{Handler, handler};
use crate::cpu::Flags;
use crate::cpu::execute::decimal::After;
use crate::cpu::execute::multiply::Sign;
use crate::cpu::execute::operand::{Imm, Mem, One, Reg};
use crate::cpu::execute::{
    arithmetic, control, decimal, flag, interrupt, multiply, port, shift, stack, string, transfer,
};
use crate::cpu::instruction::{
    Binary, Condition, Instruction, Operand, Operation, Repeat, Shift, Text, Unary,
};
use crate::cpu::registers::Slot;

/// Turns values into constants and types: `$body` is compiled once for each combination.
macro_rules! specialise {
    (=> $body:expr) => { $body };
    (const $name:ident: bool = $value:expr; $($rest:tt)*) => {
        if $value {
            const $name: bool = true;
            specialise!($($rest)*)
        } else {
            const $name: bool = false;
            specialise!($($rest)*)
        }
    };
    (const $name:ident: $type:ident $variants:tt = $value:expr; $($rest:tt)*) => {
        specialise!(@variants $name $type $variants $value, { specialise!($($rest)*) })
    };
    (type $name:ident = width($wide:expr); $($rest:tt)*) => {
        specialise!(@types $name [true => u16, false => u8] $wide, { specialise!($($rest)*) })
    };
    (type $name:ident = $choices:tt of $value:expr; $($rest:tt)*) => {
        specialise!(@types $name $choices $value, { specialise!($($rest)*) })
    };
    (@variants $name:ident $type:ident [$($variant:ident)*] $value:expr, $body:tt) => {
        match $value {
            $($type::$variant => {
                const $name: $type = $type::$variant;
                $body
            })*
        }
    };
    (@types $name:ident [$($pattern:pat => $type:ty),*] $value:expr, $body:tt) => {
        match $value {
            $($pattern => {
                type $name = $type;
                $body
            })*
        }
    };
}

/// Specialises on the width `W` and the five pairs of destination `D` and source `S`.
macro_rules! two_operands {
    ($instruction:expr, $w:ident, $d:ident, $s:ident; $($rest:tt)*) => {
        if $instruction.destination == Operand::Memory {
            type $d = Mem;
            specialise! {
                type $w = width($instruction.wide);
                type $s = [Operand::Immediate => Imm, _ => Reg] of $instruction.source;
                $($rest)*
            }
        } else {
            type $d = Reg;
            specialise! {
                type $w = width($instruction.wide);
                type $s = [Operand::Immediate => Imm, Operand::Memory => Mem, _ => Reg] of $instruction.source;
                $($rest)*
            }
        }
    };
}

/// `flags_live` says that something may see the flags that it sets.
pub fn select(instruction: &Instruction, flags_live: bool) -> Handler {
    use Operation as O;
    let &Instruction { operation, wide, destination, source, .. } = instruction;
    match operation {
        O::Binary(kind) => two_operands! { instruction, W, D, S;
            const KIND: Binary[Add Or Adc Sbb And Sub Xor Cmp Test] = kind;
            const LIVE: bool = flags_live;
            => handler!(arithmetic::binary::<W, D, S, LIVE>, KIND)
        },
        O::Unary(kind) => specialise! {
            type W = width(wide);
            type D = [Operand::Memory => Mem, _ => Reg] of destination;
            const KIND: Unary[Inc Dec Not Neg] = kind;
            const LIVE: bool = flags_live;
            => handler!(arithmetic::unary::<W, D, LIVE>, KIND)
        },
        O::Shift(kind) => specialise! {
            type W = width(wide);
            type D = [Operand::Memory => Mem, _ => Reg] of destination;
            type C = [Operand::One => One, Operand::Immediate => Imm, _ => Reg] of source;
            const KIND: Shift[Rol Ror Rcl Rcr Shl Shr Sar Setmo] = kind;
            const LIVE: bool = flags_live;
            => handler!(shift::shift::<W, D, C, LIVE>, KIND)
        },
        O::Mul | O::Imul | O::ImulNegated | O::Div | O::Idiv | O::IdivNegated => specialise! {
            type W = width(wide);
            type S = [Operand::Memory => Mem, _ => Reg] of source;
            => match operation {
                O::Mul => handler!(multiply::multiply::<W, S>, Sign::Unsigned),
                O::Imul => handler!(multiply::multiply::<W, S>, Sign::Signed),
                O::ImulNegated => handler!(multiply::multiply::<W, S>, Sign::Negated),
                O::Div => handler!(multiply::divide::<W, S>, Sign::Unsigned),
                O::Idiv => handler!(multiply::divide::<W, S>, Sign::Signed),
                _ => handler!(multiply::divide::<W, S>, Sign::Negated),
            }
        },
        O::ImulImmediate if source == Operand::Memory => {
            handler!(multiply::multiply_immediate::<Mem>)
        }
        O::ImulImmediate => handler!(multiply::multiply_immediate::<Reg>),
        O::Daa => handler!(decimal::adjust_packed, After::Addition),
        O::Das => handler!(decimal::adjust_packed, After::Subtraction),
        O::Aaa => handler!(decimal::adjust_unpacked, After::Addition),
        O::Aas => handler!(decimal::adjust_unpacked, After::Subtraction),
        O::Aam => handler!(decimal::split_digits),
        O::Aad => handler!(decimal::join_digits),
        O::Cbw => handler!(arithmetic::byte_to_word),
        O::Cwd => handler!(arithmetic::word_to_double),

        O::Mov if destination.is_segment() && source == Operand::Memory => {
            handler!(transfer::mov_segment::<Mem>)
        }
        O::Mov if destination.is_segment() => handler!(transfer::mov_segment::<Reg>),
        O::Mov => two_operands!(instruction, W, D, S; => handler!(transfer::mov::<W, D, S>)),
        O::Xchg => specialise! {
            type W = width(wide);
            type D = [Operand::Memory => Mem, _ => Reg] of destination;
            => handler!(transfer::exchange::<W, D>)
        },
        O::Lea => handler!(transfer::load_offset),
        O::Les => handler!(transfer::load_pointer, Slot::ES),
        O::Lds => handler!(transfer::load_pointer, Slot::DS),
        O::Xlat => handler!(transfer::translate),

        O::Push => specialise! {
            type W = width(wide);
            type S = [Operand::Immediate => Imm, Operand::Memory => Mem, _ => Reg] of source;
            => handler!(stack::push::<W, S>)
        },
        O::Pop if destination.is_segment() => handler!(stack::pop_segment),
        O::Pop if destination == Operand::Memory => handler!(stack::pop::<Mem>),
        O::Pop => handler!(stack::pop::<Reg>),
        O::Pushf => handler!(stack::push_flags),
        O::Popf => handler!(stack::pop_flags),
        O::Pusha => handler!(stack::push_all),
        O::Popa => handler!(stack::pop_all),
        O::Enter => handler!(stack::enter),
        O::Leave => handler!(stack::leave),

        O::Branch(condition) => specialise! {
            const WHEN: Condition[O No B Ae E Ne Be A S Ns P Np L Ge Le G Loopne Loope Loop Cxz] = condition;
            => handler!(control::branch, WHEN)
        },
        O::Call if source == Operand::Immediate => handler!(stack::push::<u16, Imm>),
        O::Jump if source == Operand::Immediate => handler!(control::nothing),
        O::Jump | O::Call => specialise! {
            type W = width(wide);
            type S = [Operand::Memory => Mem, _ => Reg] of source;
            => if operation == O::Jump { handler!(control::jump::<W, S>) } else { handler!(control::call::<W, S>) }
        },
        O::JumpFar | O::CallFar => specialise! {
            type W = width(wide);
            const DIRECT: bool = source == Operand::Immediate;
            => match operation {
                O::JumpFar => handler!(control::jump_far::<W, DIRECT>),
                _ => handler!(control::call_far::<W, DIRECT>),
            }
        },
        O::Return => handler!(control::ret::<false>),
        O::ReturnFar => handler!(control::ret::<true>),
        O::Int => handler!(interrupt::int),
        O::Into => handler!(interrupt::into),
        O::Bound => handler!(interrupt::bound),
        O::Iret => handler!(interrupt::iret),
        O::Halt => handler!(control::halt),
        O::Nop => handler!(control::nothing),

        O::String(text, repeat) => specialise! {
            type W = width(wide);
            const TEXT: Text[Movs Cmps Stos Lods Scas Ins Outs] = text;
            => match repeat {
                None => handler!(string::once::<W>, ports, TEXT),
                Some(repeat) => specialise! {
                    const REPEAT: Repeat[WhileEqual WhileUnequal] = repeat;
                    => handler!(string::repeated::<W>, ports, (TEXT, REPEAT))
                },
            }
        },
        O::In | O::Out => specialise! {
            type W = width(wide);
            => match (operation, source) {
                (O::In, Operand::Immediate) => handler!(port::input::<W, u8, Imm>, ports),
                (O::In, _) => handler!(port::input::<W, u16, Reg>, ports),
                (_, Operand::Immediate) => handler!(port::output::<W, u8, Imm>, ports),
                _ => handler!(port::output::<W, u16, Reg>, ports),
            }
        },

        O::Clear(Flags::CF) => handler!(flag::change_carry, |_| false),
        O::Set(Flags::CF) => handler!(flag::change_carry, |_| true),
        O::Cmc => handler!(flag::change_carry, |carry| !carry),
        O::Clear(Flags::IF) => handler!(flag::set_control, Flags::IF, false),
        O::Set(Flags::IF) => handler!(flag::set_control, Flags::IF, true),
        O::Clear(_) => handler!(flag::set_control, Flags::DF, false),
        O::Set(_) => handler!(flag::set_control, Flags::DF, true),
        O::Lahf => handler!(flag::load_ah),
        O::Sahf => handler!(flag::store_ah),
        O::Salc => handler!(flag::carry_to_al),
    }
}
