//! What the tests share. Programs are hex, with a comma after each instruction.

use spellcom_emulator::cpu::{Address, Cpu, Exit, Model, Ports, Reg16};

pub const SEGMENT: u16 = 0x1000;
pub const STACK_TOP: u16 = 0xFFF0;

/// Ports with nothing behind them.
pub struct OpenBus;

impl Ports for OpenBus {
    fn read(&mut self, _: u16, _: u64) -> u8 {
        0xFF
    }

    fn write(&mut self, _: u16, _: u8, _: u64) {}
}

/// Ports that note the port, the value and the step count of each use. A read gives the step count.
#[derive(Debug, Default, PartialEq)]
pub struct Recorder(pub Vec<(u16, Option<u8>, u64)>);

impl Ports for Recorder {
    fn read(&mut self, port: u16, steps: u64) -> u8 {
        self.0.push((port, None, steps));
        steps as u8
    }

    fn write(&mut self, port: u16, value: u8, steps: u64) {
        self.0.push((port, Some(value), steps));
    }
}

pub fn at(offset: u16) -> Address {
    Address::new(SEGMENT, offset)
}

/// Where interrupt `vector` leads: to a HLT.
pub fn handler(vector: u8) -> Address {
    Address::new(0x80, vector.into())
}

pub fn hex(text: &str) -> Vec<u8> {
    let digits: Vec<_> = text.chars().filter_map(|digit| digit.to_digit(16)).collect();
    digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect()
}

/// Puts `code` at 1000:0100, with a HLT after it and every segment register at 1000.
pub fn load_into(mut cpu: Cpu, code: &[u8]) -> Cpu {
    for vector in 0..=255 {
        let entry = Address::new(0, u16::from(vector) * 4);
        cpu.write_word(entry, handler(vector).offset);
        cpu.write_word(entry.add(2), handler(vector).segment);
    }
    cpu.write_bytes(handler(0), &[0xF4; 256]);
    cpu.write_bytes(at(0x100), &[code, &[0xF4]].concat());
    for segment in [Reg16::DS, Reg16::ES, Reg16::SS] {
        cpu.set_word(segment, SEGMENT);
    }
    cpu.set_word(Reg16::SP, STACK_TOP);
    cpu.jump(at(0x100));
    cpu
}

pub fn load(model: Model, code: &str) -> Cpu {
    load_into(Cpu::new(model), &hex(code))
}

pub fn run(cpu: &mut Cpu) -> Exit {
    cpu.run(&mut OpenBus, cpu.steps() + 1_000_000)
}

/// The machine once `code` has run to a HLT.
#[track_caller]
pub fn after(model: Model, code: &str) -> Cpu {
    let mut cpu = load(model, code);
    assert_eq!(run(&mut cpu), Exit::Halt);
    cpu
}

/// The word `index` places down the stack.
pub fn stacked(cpu: &Cpu, index: u16) -> u16 {
    cpu.read_word(Address::new(cpu.word(Reg16::SS), cpu.word(Reg16::SP)).add(2 * index))
}

/// The offset that the handler of `vector`, which has halted, would return to.
#[track_caller]
pub fn interrupted_at(cpu: &Cpu, vector: u8) -> u16 {
    assert_eq!(cpu.position(), handler(vector).add(1));
    stacked(cpu, 0)
}
