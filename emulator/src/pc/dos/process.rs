//! The program's PSP and environment, its registers at entry, and Ctrl-C.

use thiserror::Error;

use super::handles;
use super::memory::{self, END_OF_MEMORY};
use super::name::Name;
use super::parse::FcbName;
use crate::cpu::Reg8::{AH, AL, CL};
use crate::cpu::Reg16::{AX, BP, BX, CX, DI, DS, DX, ES, SI, SP, SS};
use crate::cpu::{Address, Cpu, Flags};
use crate::pc::rom;
use crate::pc::service::{Call, Detour, Outcome};
use crate::pc::stop::Stop;

/// The segment of the program's PSP. The program starts at offset 0100h in it.
pub const PSP_SEGMENT: u16 = 0x0800;
/// A COM file has one segment, less its PSP.
pub const MAX_PROGRAM_SIZE: usize = 0xFF00;
const MAX_TAIL: usize = 126;

pub const ENVIRONMENT_SEGMENT: u16 = PSP_SEGMENT - 0x10;
const ENVIRONMENT: &[u8] = b"COMSPEC=C:\\COMMAND.COM\0PATH=C:\\\0PROMPT=$P$G\0\0";

/// Why a program cannot be loaded.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum LoadError {
    /// It has no bytes.
    #[error("the program is empty")]
    Empty,
    /// It starts with an EXE's signature, which DOS heeds whatever the file's name.
    #[error("the program is an EXE (it starts with MZ or ZM), and only COM programs run")]
    Exe,
    /// It is longer than [`MAX_PROGRAM_SIZE`].
    #[error("the program is too large: a COM file holds at most {MAX_PROGRAM_SIZE} bytes")]
    TooLarge,
    /// The command tail has this many bytes, more than a PSP holds.
    #[error("the arguments take {0} characters, and DOS allows {MAX_TAIL}")]
    TailTooLong(usize),
}

pub fn check_program(program: &[u8], tail: &[u8]) -> Result<(), LoadError> {
    match program {
        [] => Err(LoadError::Empty),
        [b'M', b'Z', ..] | [b'Z', b'M', ..] => Err(LoadError::Exe),
        _ if program.len() > MAX_PROGRAM_SIZE => Err(LoadError::TooLarge),
        _ => check_tail(tail),
    }
}

pub fn check_tail(tail: &[u8]) -> Result<(), LoadError> {
    if tail.len() > MAX_TAIL { Err(LoadError::TailTooLong(tail.len())) } else { Ok(()) }
}

fn psp(offset: u16) -> Address {
    Address::new(PSP_SEGMENT, offset)
}

/// Writes the tail, `filler` over the rest of its room, and the FCBs for its first two words. Gives
/// AX at entry, in which FFh marks an FCB whose drive does not exist.
pub fn write_tail(cpu: &mut Cpu, tail: &[u8], filler: &[u8]) -> u16 {
    let mut bytes = [&[tail.len() as u8], tail, b"\r"].concat();
    bytes.extend(filler.iter().cycle().take(MAX_TAIL - tail.len()));
    cpu.write_bytes(psp(0x80), &bytes);
    let mut rest = tail;
    u16::from_le_bytes([0x5C, 0x6C].map(|offset| {
        let mut fcb = FcbName::BLANK;
        let (used, is_bad_drive) = fcb.parse(rest, 1);
        rest = &rest[used..];
        rest = &rest[rest.iter().take_while(|byte| !b" \t,;=/".contains(byte)).count()..];
        cpu.write_bytes(psp(offset), &fcb.bytes());
        if is_bad_drive { 0xFF } else { 0 }
    }))
}

/// Sets up all that a program finds at its entry, except its own bytes.
pub fn start_process(cpu: &mut Cpu, file_name: &str, tail: &[u8], filler: &[u8]) {
    rom::reset_vectors(cpu);
    let name = Name::from_host(file_name).unwrap_or_else(|| Name::alias(file_name, 1));
    memory::reset(cpu, name);
    let mut environment = [ENVIRONMENT, b"\x01\0C:\\", &name.text()].concat();
    environment.resize(usize::from(PSP_SEGMENT - 1 - ENVIRONMENT_SEGMENT) * 16, 0);
    cpu.write_bytes(Address::new(ENVIRONMENT_SEGMENT, 0), &environment);

    cpu.write_bytes(psp(0), &[0; 0x100]);
    cpu.write_bytes(psp(0), &[0xCD, 0x20]);
    cpu.write_word(psp(0x02), END_OF_MEMORY);
    // CP/M's entry. The address wraps round to 0000:00C0, and its offset is the room to use.
    cpu.write_bytes(psp(0x05), &[0x9A, 0xF0, 0xFE, 0x1D, 0xF0]);
    for (offset, vector) in [(0x0A, 0x22), (0x0E, 0x23), (0x12, 0x24)] {
        cpu.write_bytes(psp(offset), &rom::pointer(rom::entry(vector)));
    }
    // It is its own parent, as a shell is, which ends a walk up the chain.
    cpu.write_word(psp(0x16), PSP_SEGMENT);
    cpu.write_word(psp(0x2C), ENVIRONMENT_SEGMENT);
    handles::write_standard_table(cpu, psp(0x18));
    cpu.write_bytes(psp(0x38), &[0xFF; 4]);
    cpu.write_word(psp(0x40), super::system::VERSION);
    cpu.write_bytes(psp(0x50), &[0xCD, 0x21, 0xCB]);
    let drives = write_tail(cpu, tail, filler);

    // Small programs rely on what MS-DOS happens to leave in these.
    for (register, value) in [
        (AX, drives),
        (BX, drives),
        (CX, 0x00FF),
        (SI, 0x0100),
        (DI, 0xFFFE),
        (BP, 0x091C),
        (SP, 0xFFFE),
    ] {
        cpu.set_word(register, value);
    }
    for register in [DX, DS, ES, SS] {
        cpu.set_word(register, PSP_SEGMENT);
    }
    cpu.write_word(psp(0xFFFE), 0);
    cpu.set_flags(Flags::IF);
    cpu.jump(psp(0x100));
}

impl Call<'_> {
    /// Function 26h.
    pub(super) fn copy_psp(&mut self) -> Outcome {
        let bytes = self.cpu.read_bytes(Address::new(self.dos.psp, 0), 0x100);
        self.cpu.write_bytes(Address::new(self.word(DX)?, 0), &bytes);
        Ok(())
    }

    /// Calls INT 23h in the middle of a function.
    pub(super) fn control_c<T>(&mut self) -> Outcome<T> {
        self.teletype(b"^C\r\n", super::console::COLOUR)?;
        if !rom::is_hooked(self.cpu, 0x23) {
            return Err(Detour::Stop(Stop::ControlC));
        }
        self.dos.control_c_stack = self.cpu.word(SP);
        self.jump(rom::CALL_CONTROL_C)
    }

    /// The function starts again, unless the handler returned by RETF with carry set.
    pub(super) fn after_control_c(&mut self) -> Outcome {
        if self.cpu.word(SP) != self.dos.control_c_stack {
            self.cpu.pop();
            if self.cpu.flags().contains(Flags::CF) {
                return Err(Detour::Stop(Stop::ControlC));
            }
        }
        self.jump(rom::entry(0x21))
    }

    /// CP/M's CALL 5, with the function in CL: turns its two calls into an interrupt's frame.
    pub(super) fn call_5(&mut self) -> Outcome {
        let [_, segment, offset] = [(); 3].map(|()| self.cpu.pop());
        for word in [self.cpu.flags().bits(), segment, offset] {
            self.cpu.push(word);
        }
        match self.byte(CL)? {
            function @ ..=0x24 => self.cpu.set_byte(AH, function),
            _ => {
                self.cpu.set_byte(AL, 0);
                return Ok(());
            }
        }
        self.jump(rom::entry(0x21))
    }
}
