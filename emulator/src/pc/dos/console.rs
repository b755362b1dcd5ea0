//! Functions 01h to 0Ch, the CON device, and redirected standard input.

use std::collections::VecDeque;

use super::handles::{Device, Target};
use crate::cpu::Flags;
use crate::cpu::Reg8::{AL, DL};
use crate::cpu::Reg16::{DS, DX};
use crate::pc::host::Stream;
use crate::pc::service::{Call, Detour, Outcome, lacking};
use crate::pc::stop::Cause;

/// The colour in which DOS prints in a graphics mode.
pub const COLOUR: u8 = 7;

const INPUT: u16 = 0;
const OUTPUT: u16 = 1;
const CONTROL_C: u8 = 0x03;
const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const END_OF_FILE: u8 = 0x1A;
const ESCAPE: u8 = 0x1B;
/// The longest line that reading CON takes.
const CONSOLE_LINE: usize = 127;

#[derive(Default)]
pub struct Console {
    /// The scan code of a key that has no character: DOS gives 0, and then this.
    second_byte: Option<u8>,
    /// What has been typed for a call that is still waiting.
    typed: Vec<u8>,
    /// What is left of the last line read from CON.
    line: VecDeque<u8>,
    /// Function 0Ch has emptied the input and is now waiting.
    has_flushed: bool,
    /// The last byte taken from redirected input, and how many have been.
    pub last_input: Option<u8>,
    input_position: u32,
}

/// Where a line comes from and is echoed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    StandardHandles,
    Console,
}

impl Call<'_> {
    pub(super) fn console_function(&mut self, function: u8) -> Outcome {
        let result = match function {
            0x01 => {
                let character = self.input(true)?;
                self.output(&[character])?;
                character
            }
            0x02 | 0x06 if function == 0x02 || self.byte(DL)? != 0xFF => {
                let character = self.byte(DL)?;
                self.output(&[character])?;
                character
            }
            0x03 => return self.lacking_function(0x21, "reading a serial port"),
            0x04 | 0x05 => {
                let character = self.byte(DL)?;
                self.output_to(u16::from(function) - 1, &[character])?;
                character
            }
            0x06 => {
                let is_ready = self.has_standard_input()?;
                self.set_flag(Flags::ZF, !is_ready);
                if is_ready { self.input(false)? } else { 0 }
            }
            0x07 | 0x08 => self.input(function == 0x08)?,
            0x09 => {
                let at = self.pointer(DS, DX)?;
                let text = self.terminated(at, b'$', 0x10000)?;
                self.output(&text.ok_or(Detour::Fault(Cause::EndlessString(at)))?)?;
                b'$'
            }
            0x0A => return self.buffered_input(),
            0x0B => u8::from(self.has_standard_input()?) * 0xFF,
            _ => return self.flush_and_read(),
        };
        self.cpu.set_byte(AL, result);
        Ok(())
    }

    fn flush_and_read(&mut self) -> Outcome {
        if !self.dos.console.has_flushed && self.standard_input_is_console()? {
            self.flush_keys();
            self.dos.console.second_byte = None;
        }
        let outcome = match self.byte(AL)? {
            function @ (0x01 | 0x06..=0x08 | 0x0A) => self.console_function(function),
            _ => {
                self.cpu.set_byte(AL, 0);
                Ok(())
            }
        };
        self.dos.console.has_flushed = matches!(outcome, Err(Detour::Wait(_)));
        outcome
    }

    fn output(&mut self, bytes: &[u8]) -> Outcome {
        self.output_to(OUTPUT, bytes)
    }

    fn output_to(&mut self, handle: u16, bytes: &[u8]) -> Outcome {
        if bytes.is_empty() {
            Ok(())
        } else {
            ignoring_errors(self.write_handle(handle, bytes)).map(drop)
        }
    }

    pub(super) fn write_console(&mut self, bytes: &[u8]) -> Outcome {
        for (index, piece) in bytes.split(|&byte| byte == b'\t').enumerate() {
            if index > 0 {
                self.teletype(&[b' '; 8][usize::from(self.cursor_column() % 8)..], COLOUR)?;
            }
            self.teletype(piece, COLOUR)?;
        }
        Ok(())
    }

    fn standard_input_is_console(&mut self) -> Outcome<bool> {
        Ok(ignoring_errors(self.device(INPUT))? == Some(Device::Console))
    }

    fn has_standard_input(&mut self) -> Outcome<bool> {
        ignoring_errors(self.has_input(INPUT))
    }

    pub(super) fn has_input(&mut self, handle: u16) -> Outcome<bool> {
        let device = self.device(handle)?;
        let is_ready = match (device, &self.opening(handle)?.target) {
            (_, Target::File(file)) => file.position < file.size()?,
            (Some(Device::Console), _) => {
                return Ok(self.dos.console.second_byte.is_some() || self.poll_key(true).is_some());
            }
            (Some(Device::Standard(Stream::Input)), _) => !self.host.peek()?.is_empty(),
            _ => false,
        };
        if !is_ready {
            self.note_idle_poll();
        }
        Ok(is_ready)
    }

    /// The next byte of standard input. Where MS-DOS would wait for ever at its end, this stops.
    fn input(&mut self, heeds_control_c: bool) -> Outcome<u8> {
        self.try_input(heeds_control_c)?.ok_or(Detour::Fault(Cause::NoKey))
    }

    fn try_input(&mut self, heeds_control_c: bool) -> Outcome<Option<u8>> {
        if self.standard_input_is_console()? {
            return self.key(heeds_control_c).map(Some);
        }
        Ok(ignoring_errors(self.read_handle(INPUT, 1))?.pop())
    }

    fn key(&mut self, heeds_control_c: bool) -> Outcome<u8> {
        if let Some(scan) = self.dos.console.second_byte.take() {
            return Ok(scan);
        }
        match self.read_key(true)?.to_be_bytes() {
            [scan, 0] | [scan @ 1..=0xFF, 0xE0] => {
                self.dos.console.second_byte = Some(scan);
                Ok(0)
            }
            [_, CONTROL_C] if heeds_control_c => {
                self.dos.console.typed.clear();
                self.control_c()
            }
            [_, character] => Ok(character),
        }
    }

    /// Function 0Ah.
    fn buffered_input(&mut self) -> Outcome {
        let buffer = self.pointer(DS, DX)?;
        if let Some(room) = self.bytes(buffer, 1)?[0].checked_sub(1) {
            let line = self.edit_line(Line::StandardHandles, room.into())?;
            self.cpu.write_bytes(buffer.add(1), &[&[line.len() as u8], &line[..], b"\r"].concat());
        }
        Ok(())
    }

    /// Reads a line of at most `room` characters, without its end.
    fn edit_line(&mut self, line: Line, room: usize) -> Outcome<Vec<u8>> {
        let is_typed = line == Line::Console || self.standard_input_is_console()?;
        // Input that never ends a line must still let the step limit be seen.
        for _ in 0..0x1000 {
            let previous = self.dos.console.last_input;
            let character = if is_typed { Some(self.key(true)?) } else { self.try_input(true)? };
            let character = match character {
                Some(b'\n') if !is_typed && self.line_feed_ends_line(previous)? => b'\r',
                Some(character) => character,
                None if self.dos.console.typed.is_empty() => {
                    return Err(Detour::Fault(Cause::NoKey));
                }
                None => b'\r',
            };
            if character == 0 && is_typed {
                self.dos.console.second_byte = None;
                continue;
            }
            let echo = edit(&mut self.dos.console.typed, character, room);
            self.hardware.clock.charge(8);
            match line {
                Line::StandardHandles => self.output(&echo)?,
                Line::Console => self.write_console(&echo)?,
            }
            if character == b'\r' {
                return Ok(std::mem::take(&mut self.dos.console.typed));
            }
        }
        Err(Detour::Jumped)
    }

    /// DOS ends lines only at CR. Text that has none, as most hosts write it, ends them at LF.
    fn line_feed_ends_line(&mut self, previous: Option<u8>) -> Outcome<bool> {
        Ok(self.device(INPUT)? == Some(Device::Standard(Stream::Input))
            && previous != Some(b'\r')
            && !self.host.peek()?.iter().take(0x100).any(|&byte| byte == b'\r'))
    }

    pub(super) fn read_console(&mut self, length: usize, is_raw: bool) -> Outcome<Vec<u8>> {
        if is_raw {
            while self.dos.console.typed.len() < length {
                let character = self.key(false)?;
                self.dos.console.typed.push(character);
            }
            return Ok(std::mem::take(&mut self.dos.console.typed)
                .into_iter()
                .take(length)
                .collect());
        }
        if self.dos.console.line.is_empty() && length > 0 {
            let mut line = self.edit_line(Line::Console, CONSOLE_LINE)?;
            self.write_console(b"\n")?;
            line.extend(b"\r\n");
            self.dos.console.line.extend(line.iter().take_while(|&&byte| byte != END_OF_FILE));
        }
        let line = &mut self.dos.console.line;
        Ok(line.drain(..length.min(line.len())).collect())
    }

    /// Fills the request, unless input ends.
    pub(super) fn read_redirected(&mut self, length: usize) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let available = self.host.peek()?;
            let count = available.len().min(length - bytes.len());
            if count == 0 {
                break;
            }
            bytes.extend(&available[..count]);
            self.host.consume(count);
        }
        let console = &mut self.dos.console;
        console.last_input = bytes.last().copied().or(console.last_input);
        console.input_position = console.input_position.wrapping_add(bytes.len() as u32);
        Ok(bytes)
    }

    /// The host's input is a stream, so it can only tell its position.
    pub(super) fn seek_redirected(&mut self, method: u8, distance: u32) -> Outcome<u32> {
        let position = self.dos.console.input_position;
        let stays = self.host.is_console(Stream::Input)
            || match method {
                0 => distance == position,
                1 => distance == 0,
                _ => distance == 0 && self.host.peek()?.is_empty(),
            };
        if stays {
            Ok(position)
        } else {
            lacking("seeking in redirected standard input (INT 21h AH=42h)")
        }
    }
}

/// The character functions have no way to report an error.
fn ignoring_errors<T: Default>(outcome: Outcome<T>) -> Outcome<T> {
    match outcome {
        Err(Detour::Error(_)) => Ok(T::default()),
        outcome => outcome,
    }
}

/// Applies a character to a line, and gives its echo.
fn edit(line: &mut Vec<u8>, character: u8, room: usize) -> Vec<u8> {
    let shown = |character: u8| match character {
        ..b' ' if character != b'\t' => vec![b'^', character + b'@'],
        _ => vec![character],
    };
    match character {
        b'\r' => vec![b'\r'],
        b'\n' if line.is_empty() => Vec::new(),
        b'\n' => b"\r\n".to_vec(),
        BACKSPACE | 0x7F => b"\x08 \x08".repeat(line.pop().map_or(0, |last| shown(last).len())),
        ESCAPE => {
            line.clear();
            b"\\\r\n".to_vec()
        }
        _ if line.len() >= room => vec![BELL],
        _ => {
            line.push(character);
            shown(character)
        }
    }
}
