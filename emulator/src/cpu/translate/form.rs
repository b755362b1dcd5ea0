//! The commonest forms of instruction, each as a type, from which [`pair`](super::pair) builds handlers.

use super::op::Context;
use crate::cpu::chip::Chip;
use crate::cpu::execute::arithmetic::{binary, unary};
use crate::cpu::execute::control::{branch, jump, ret};
use crate::cpu::execute::operand::{Memory, One, Reg, RegOrImm};
use crate::cpu::execute::shift::shift;
use crate::cpu::execute::stack::{pop, push};
use crate::cpu::execute::string::once;
use crate::cpu::execute::transfer::mov;
use crate::cpu::execute::{Args, Flow};
use crate::cpu::instruction::{
    Binary::*, Condition, Instruction, Operand, Operation, Shift::*, Text::*, Unary::*,
};
use crate::cpu::registers::Slot;

type Mem = Memory<false>;

/// An operand, as far as the forms tell them apart.
#[derive(Clone, Copy)]
enum Kind {
    /// A register or a number.
    R,
    /// Memory, by at most one register.
    M,
    One,
    Other,
}

pub trait Run {
    fn run(chip: &mut Chip, args: &Args, context: &mut Context) -> Flow;
}

macro_rules! forms {
    (|$chip:ident, $args:ident, $context:ident| $($name:ident: $pattern:pat => $body:expr;)*) => {
        #[derive(Clone, Copy)]
        pub enum Form { $($name,)* }

        $(
            pub struct $name;

            impl Run for $name {
                #[inline(always)]
                #[allow(unused_variables, reason = "few forms need the context")]
                fn run($chip: &mut Chip, $args: &Args, $context: &mut Context) -> Flow {
                    $body
                }
            }
        )*

        fn form_of(shape: (Operation, u8, Kind, Kind, bool)) -> Option<Form> {
            use Kind::{M, R};
            use Operation::*;
            match shape {
                $($pattern => Some(Form::$name),)*
                _ => None,
            }
        }
    };
}

// A pattern is the operation, its size in bytes, its destination, its source, and whether its
// flags are live.
forms! {
    |chip, args, context|
    MovWord: (Mov, 2, R, R, _) => mov::<u16, Reg, RegOrImm>(chip, args);
    LoadWord: (Mov, 2, R, M, _) => mov::<u16, Reg, Mem>(chip, args);
    StoreWord: (Mov, 2, M, R, _) => mov::<u16, Mem, RegOrImm>(chip, args);
    MovByte: (Mov, 1, R, R, _) => mov::<u8, Reg, RegOrImm>(chip, args);
    LoadByte: (Mov, 1, R, M, _) => mov::<u8, Reg, Mem>(chip, args);
    StoreByte: (Mov, 1, M, R, _) => mov::<u8, Mem, RegOrImm>(chip, args);
    PushWord: (Push | Call, 2, _, R, _) => push::<u16, RegOrImm>(chip, args);
    PopWord: (Pop, 2, R, _, _) => pop::<Reg>(chip, args);
    LodsByte: (String(Lods, None), 1, ..) => once::<u8>(chip, args, context.ports, Lods);
    StosByte: (String(Stos, None), 1, ..) => once::<u8>(chip, args, context.ports, Stos);

    AddQuiet: (Binary(Add), 2, R, R, false) => binary::<u16, Reg, RegOrImm, false>(chip, args, Add);
    IncQuiet: (Unary(Inc), 2, R, _, false) => unary::<u16, Reg, false>(chip, args, Inc);
    AddWord: (Binary(Add), 2, R, R, _) => binary::<u16, Reg, RegOrImm, true>(chip, args, Add);
    SubWord: (Binary(Sub), 2, R, R, _) => binary::<u16, Reg, RegOrImm, true>(chip, args, Sub);
    CmpWord: (Binary(Cmp), 2, R, R, _) => binary::<u16, Reg, RegOrImm, true>(chip, args, Cmp);
    AndWord: (Binary(And), 2, R, R, _) => binary::<u16, Reg, RegOrImm, true>(chip, args, And);
    OrWord: (Binary(Or), 2, R, R, _) => binary::<u16, Reg, RegOrImm, true>(chip, args, Or);
    XorWord: (Binary(Xor), 2, R, R, _) => binary::<u16, Reg, RegOrImm, true>(chip, args, Xor);
    CmpInWord: (Binary(Cmp), 2, M, R, _) => binary::<u16, Mem, RegOrImm, true>(chip, args, Cmp);
    AddByte: (Binary(Add), 1, R, R, _) => binary::<u8, Reg, RegOrImm, true>(chip, args, Add);
    SubByte: (Binary(Sub), 1, R, R, _) => binary::<u8, Reg, RegOrImm, true>(chip, args, Sub);
    CmpByte: (Binary(Cmp), 1, R, R, _) => binary::<u8, Reg, RegOrImm, true>(chip, args, Cmp);
    AndByte: (Binary(And), 1, R, R, _) => binary::<u8, Reg, RegOrImm, true>(chip, args, And);
    OrByte: (Binary(Or), 1, R, R, _) => binary::<u8, Reg, RegOrImm, true>(chip, args, Or);
    XorByte: (Binary(Xor), 1, R, R, _) => binary::<u8, Reg, RegOrImm, true>(chip, args, Xor);
    TestByte: (Binary(Test), 1, R, R, _) => binary::<u8, Reg, RegOrImm, true>(chip, args, Test);
    CmpInByte: (Binary(Cmp), 1, M, R, _) => binary::<u8, Mem, RegOrImm, true>(chip, args, Cmp);
    IncWord: (Unary(Inc), 2, R, ..) => unary::<u16, Reg, true>(chip, args, Inc);
    DecWord: (Unary(Dec), 2, R, ..) => unary::<u16, Reg, true>(chip, args, Dec);
    ShlWord: (Shift(Shl), 2, R, Kind::One, _) => shift::<u16, Reg, One, true>(chip, args, Shl);
    ShrWord: (Shift(Shr), 2, R, Kind::One, _) => shift::<u16, Reg, One, true>(chip, args, Shr);

    Equal: (Branch(Condition::E), ..) => branch(chip, args, Condition::E);
    Below: (Branch(Condition::B), ..) => branch(chip, args, Condition::B);
    NotAbove: (Branch(Condition::Be), ..) => branch(chip, args, Condition::Be);
    Less: (Branch(Condition::L), ..) => branch(chip, args, Condition::L);
    NotGreater: (Branch(Condition::Le), ..) => branch(chip, args, Condition::Le);
    Loop: (Branch(Condition::Loop), ..) => branch(chip, args, Condition::Loop);

    Ret: (Return, ..) => ret::<false>(chip, args);
    JumpThrough: (Jump, 2, _, M, _) => jump::<u16, Mem>(chip, args);
}

impl Form {
    pub fn of(instruction: &Instruction, flags_live: bool) -> Option<Self> {
        let kind = |operand| match operand {
            Operand::Register(_) | Operand::Immediate => Kind::R,
            Operand::Memory => Kind::M,
            Operand::One => Kind::One,
            Operand::None => Kind::Other,
        };
        let &Instruction { operation, destination, source, .. } = instruction;
        let indirect_call = operation == Operation::Call && source != Operand::Immediate;
        if indirect_call || destination.is_segment() || instruction.memory.index != Slot::Zero {
            return None;
        }
        form_of((operation, instruction.size(), kind(destination), kind(source), flags_live))
    }
}
