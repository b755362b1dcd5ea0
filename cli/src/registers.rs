//! The processor's registers at one moment, to compare with or go back to.

use spellcom_emulator::cpu::{Address, Cpu, Flags, Reg16};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Registers {
    words: [u16; Reg16::ALL.len()],
    pub flags: Flags,
    position: Address,
}

impl Registers {
    pub fn of(cpu: &Cpu) -> Registers {
        Registers {
            words: Reg16::ALL.map(|register| cpu.word(register)),
            flags: cpu.flags(),
            position: cpu.position(),
        }
    }

    pub fn restore(&self, cpu: &mut Cpu) {
        Reg16::ALL
            .into_iter()
            .zip(self.words)
            .for_each(|(register, value)| cpu.set_word(register, value));
        cpu.set_flags(self.flags);
        cpu.jump(self.position);
    }

    pub fn word(&self, register: Reg16) -> u16 {
        self.words[register as usize]
    }
}
