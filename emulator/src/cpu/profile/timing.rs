//! The cycle model. An instruction takes the longer of two times: Intel's clocks, with 4 more for
//! each word that crosses the bus in halves; and 4 for each byte of code or data on the bus.

use super::clocks;
use crate::cpu::chip::Chip;
use crate::cpu::decode::decode;
use crate::cpu::execute::Args;
use crate::cpu::execute::control::is_taken;
use crate::cpu::execute::shift::effective_count;
use crate::cpu::footprint::{Access, Footprint};
use crate::cpu::instruction::{Condition, Instruction, Operand, Operation};
use crate::cpu::registers::Slot;

const BUS_CYCLE: u32 = 4;

/// An instruction's cycles, as far as they are known before it runs.
#[derive(Clone, Copy)]
pub struct Timing {
    /// For a repeated instruction, one repetition.
    pub fixed: u32,
    variable: Variable,
}

#[derive(Clone, Copy)]
enum Variable {
    None,
    /// The time if the condition holds.
    Taken(Condition, u16),
    /// The clocks to which those of each bit are added.
    Shifted(u16),
    /// The time before the first repetition.
    Setup(u16),
}

impl Timing {
    pub fn on_8088(instruction: &Instruction, footprint: &Footprint) -> Self {
        let port_bytes = if uses_port(instruction) { instruction.size().into() } else { 0 };
        let transfers = footprint
            .accesses()
            .map(|access| (u32::from(access.len), access.passes()))
            .chain([(port_bytes, 1)]);
        let (words, bytes) = transfers.fold((0, 0), |(words, bytes), (len, passes)| {
            (words + len / 2 * passes, bytes + len * passes)
        });
        let code = if instruction.is_repeated() { 0 } else { instruction.len.into() };
        Self::new(instruction, words, code + bytes)
    }

    fn new(instruction: &Instruction, split_words: u32, bus_cycles: u32) -> Self {
        let prefixes = clocks::PER_PREFIX * u32::from(instruction.prefixes);
        let prefixes_each_time = if instruction.is_repeated() { 0 } else { prefixes };
        let clocks = clocks::base(instruction) + prefixes_each_time + BUS_CYCLE * split_words;
        let bus = BUS_CYCLE * bus_cycles;
        let taken = (clocks + clocks::when_taken(instruction.operation)).max(bus) as u16;
        let variable = match instruction.operation {
            Operation::Branch(condition) => Variable::Taken(condition, taken),
            Operation::Into => Variable::Taken(Condition::O, taken),
            Operation::Shift(_) if instruction.source != Operand::One => {
                Variable::Shifted(clocks as u16)
            }
            Operation::String(_, Some(_)) => {
                Variable::Setup((clocks::REPEAT_SETUP + prefixes) as u16)
            }
            _ => Variable::None,
        };
        Self { fixed: clocks.max(bus), variable }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.variable, Variable::None)
    }

    /// The cycles of an instruction that is about to run.
    #[inline(always)]
    pub fn cycles(&self, chip: &Chip, instruction: &Instruction, args: &Args) -> u32 {
        match self.variable {
            Variable::Taken(condition, taken)
                if is_taken(condition, &chip.status, chip.registers.word(Slot::CX)) =>
            {
                taken.into()
            }
            Variable::Shifted(clocks) => {
                let count = if instruction.source == Operand::Immediate {
                    args.immediate.get()
                } else {
                    chip.registers.word(Slot::CX)
                };
                self.fixed.max(
                    u32::from(clocks)
                        + clocks::PER_BIT_SHIFTED * effective_count(chip.model, count as u8),
                )
            }
            _ => self.fixed,
        }
    }

    /// The cycles of the next repetitions of a repeated instruction.
    pub fn repeated(&self, chip: &Chip, repetitions: u16) -> u32 {
        let setup = match self.variable {
            Variable::Setup(setup) if !chip.repeating => setup.into(),
            _ => 0,
        };
        setup + self.fixed * u32::from(repetitions)
    }
}

/// The 8086 splits only words at odd addresses, and a full queue hides the fetching of code.
pub fn next_on_8086(chip: &Chip) -> Option<u32> {
    let instruction = decode(chip.model, &chip.memory, chip.in_code_segment(chip.ip)).ok()?;
    let args = Args::of(&instruction);
    let split_words = |access: &Access| {
        u32::from(access.address(chip, &args).offset % 2)
            * u32::from(access.len / 2)
            * access.passes()
    };
    let port = if instruction.source == Operand::Immediate {
        instruction.immediate
    } else {
        chip.registers.word(Slot::DX)
    };
    let split_port = uses_port(&instruction) && instruction.wide && port % 2 == 1;
    let split = Footprint::of(&instruction).accesses().map(split_words).sum::<u32>()
        + u32::from(split_port);
    let timing = Timing::new(&instruction, split, 0);
    Some(if instruction.is_repeated() {
        timing.repeated(chip, chip.registers.word(Slot::CX).min(1))
    } else {
        timing.cycles(chip, &instruction, &args)
    })
}

fn uses_port(instruction: &Instruction) -> bool {
    use crate::cpu::instruction::Text::{Ins, Outs};
    matches!(
        instruction.operation,
        Operation::In | Operation::Out | Operation::String(Ins | Outs, _)
    )
}
