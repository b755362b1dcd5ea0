//! `d` and `u`, column for column as MS-DOS 4.0 prints them.

use std::io;

use spellcom_assembler::{MemoryOperand, Unassembled, as_dumped, unassemble};
use spellcom_emulator::cpu::{Address, Reg16};

use super::registers::named;
use super::{Debugger, Done};
use crate::report;

/// No more prefixes than this are shown with the instruction at CS:IP.
const MAX_PREFIXES: usize = 8;

impl Debugger<'_> {
    pub(super) fn dump(&mut self, range: Option<(Address, usize)>) -> Done {
        let (start, len) = range.unwrap_or((self.next_dump, 0x80));
        let shown = usize::from(start.offset)..(usize::from(start.offset) + len).min(0x10000);
        for row in (shown.start & !0xF..shown.end).step_by(0x10) {
            let at = Address::new(start.segment, row as u16);
            let (mut hex, mut text) = (String::new(), String::new());
            for (column, byte) in self.pc.cpu().read_bytes(at, 0x10).into_iter().enumerate() {
                let is_shown = shown.contains(&(row + column));
                hex.push(if column == 8 && is_shown && shown.contains(&(row + 7)) {
                    '-'
                } else {
                    ' '
                });
                hex += &if is_shown { format!("{byte:02X}") } else { "  ".into() };
                match byte {
                    _ if row + column >= shown.end => {}
                    _ if !is_shown => text.push(' '),
                    _ => text.push(as_dumped(byte)),
                }
            }
            self.say(format_args!("{at} {hex}   {text}"))?;
        }
        self.next_dump = start.add(shown.len() as u16);
        Ok(())
    }

    pub(super) fn unassemble(&mut self, range: Option<(Address, usize)>) -> Done {
        let ((start, len), mut done) = (range.unwrap_or((self.next_listing, 0x20)), 0);
        while done < len {
            let (line, instruction) = self.listing_line(start.add(done as u16));
            self.say(line)?;
            done += instruction.len;
        }
        self.next_listing = start.add(done as u16);
        Ok(())
    }

    pub(super) fn instruction_at(&self, at: Address) -> Unassembled {
        unassemble(&self.pc.cpu().read_bytes(at, 6), at.offset, self.prompt.dialect())
    }

    fn listing_line(&self, at: Address) -> (String, Unassembled) {
        let instruction = self.instruction_at(at);
        let Unassembled { mnemonic, operands, len, .. } = &instruction;
        let bytes = report::hex(&self.pc.cpu().read_bytes(at, *len), "");
        // DEBUG has the 8087's mnemonics in the column of the operands.
        let (name, rest) =
            match (mnemonic.starts_with('F') || *mnemonic == "ESC", operands.as_str()) {
                (true, "") => ("", mnemonic.to_string()),
                (true, _) => ("", format!("{mnemonic}\t{operands}")),
                (false, _) => (*mnemonic, operands.clone()),
            };
        (format!("{at} {bytes:14}{name}\t{rest:35}"), instruction)
    }

    /// The instruction at CS:IP and its prefixes, each with its address.
    pub(super) fn current_instruction(&self) -> Vec<(Address, Unassembled)> {
        let with_address = |at| (at, self.instruction_at(at));
        let next =
            |(at, last): &(Address, Unassembled)| last.is_prefix.then(|| with_address(at.add(1)));
        std::iter::successors(Some(with_address(self.pc.cpu().position())), next)
            .take(MAX_PREFIXES)
            .collect()
    }

    /// Shows the instruction at CS:IP, with the value of its memory operand.
    pub(super) fn show_current_instruction(&mut self) -> io::Result<()> {
        self.next_listing = self.pc.cpu().position();
        let mut segment = None;
        for (at, instruction) in self.current_instruction() {
            segment = instruction.mnemonic.strip_suffix(':').and_then(named).or(segment);
            let value = instruction.memory.map(|operand| self.operand_value(operand, segment));
            self.say(self.listing_line(at).0 + &value.unwrap_or_default())?;
        }
        Ok(())
    }

    fn operand_value(&self, operand: MemoryOperand, segment: Option<Reg16>) -> String {
        let cpu = self.pc.cpu();
        let segment =
            segment.unwrap_or(if operand.registers.contains("BP") { Reg16::SS } else { Reg16::DS });
        let offset = operand
            .registers
            .split('+')
            .filter_map(named)
            .fold(operand.displacement, |sum, register| sum.wrapping_add(cpu.word(register)));
        let at = Address::new(cpu.word(segment), offset);
        let value = if operand.is_wide {
            format!("{:04X}", cpu.read_word(at))
        } else {
            format!("{:02X}", cpu.read_byte(at))
        };
        format!("{}:{offset:04X}={value}", segment.name())
    }
}
