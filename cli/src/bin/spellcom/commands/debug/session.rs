//! The prompt's loop, and what its commands share.

use std::io;

use spellcom::Program;
use spellcom::assembler::{self, Command, Diagnostic, Prompt, Range, Segment};
use spellcom::emulator::cpu::{Address, Reg16};
use spellcom::emulator::pc::Pc;

use super::console::Console;
use crate::guest::Guest;
use crate::messages;

const HELP: &str = "\
assemble     a [address]               move         m range address
compare      c range address           name         n file [arguments]
dump         d [range]                 output       o port byte
enter        e address [list]          proceed      p [=address] [count]
fill         f range list              quit         q
go           g [=address] [addresses]  register     r [register [value]]
hex          h value value             search       s range list
input        i port                    trace        t [=address] [count]
load         l [address]               unassemble   u [range]
write        w [address]";

pub struct Session {
    pub pc: Pc,
    pub console: Console,
    pub prompt: Prompt<'static>,
    pub program: Option<&'static Program>,
    pub max_steps: Option<u64>,
    /// The file from the command line, until it is written. It need not be on the drive.
    pub given: Option<Guest>,
    /// The file that `l` and `w` work on.
    pub file: Option<String>,
    /// Where a bare `a`, `d` and `u` go on.
    pub next_assembly: Address,
    pub next_dump: Address,
    pub next_listing: Address,
    pub has_failed: bool,
}

/// Why a command did not do its work.
pub enum Failure {
    /// A place in the line is wrong.
    Syntax(Box<Diagnostic>),
    /// What DEBUG prints, if anything, and the cause.
    Refused(&'static str, String),
    /// The program cannot go on.
    Stopped(Box<Diagnostic>),
    Io(io::Error),
}

pub type Done = Result<(), Failure>;

impl From<Box<Diagnostic>> for Failure {
    fn from(error: Box<Diagnostic>) -> Failure {
        Failure::Syntax(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Io(error)
    }
}

impl Session {
    /// Takes commands until `q` or the end of input.
    pub fn converse(&mut self) -> io::Result<()> {
        while let Some(line) = self.console.ask("-")? {
            let prompt = self.prompt.with(&line, self.next_assembly.offset);
            let done = match prompt.command() {
                _ if prompt.is_empty() => Ok(()),
                Ok(Command::Quit) => break,
                Ok(command) => self.obey(command, prompt),
                Err(error) if is_unknown_register(&line) => {
                    Err(Failure::Refused("br Error", error.message))
                }
                Err(error) => Err(error.into()),
            };
            self.settle(done, &line)?;
        }
        self.console.flush()
    }

    /// Reports the failure of `line`, if it failed.
    pub fn settle(&mut self, done: Done, line: &str) -> io::Result<()> {
        let cause = match done {
            Ok(()) => return Ok(()),
            Err(Failure::Io(error)) => return Err(error),
            Err(Failure::Syntax(error)) => self.console.point_at(line, &error).map(|()| *error)?,
            Err(Failure::Stopped(error)) => {
                self.has_failed = true;
                let sources = self.program.map(|program| program.assembly().sources());
                return self.console.flush().map(|()| messages::show_one(*error, sources));
            }
            Err(Failure::Refused("", cause)) => Diagnostic::error(None, cause),
            Err(Failure::Refused(printed, cause)) => {
                self.console.say(printed).map(|()| Diagnostic::error(None, cause))?
            }
        };
        self.has_failed = true;
        self.console.explain(cause)
    }

    /// Asks for one more line of a command, and gives it to `take` unless it is blank.
    pub fn follow_up(
        &mut self,
        question: &str,
        take: impl FnOnce(&mut Session, Prompt<'_>, &str) -> Done,
    ) -> io::Result<bool> {
        let Some(line) = self.console.ask(question)?.filter(|line| !line.trim().is_empty()) else {
            return Ok(false);
        };
        let prompt = self.prompt.with(&line, self.next_assembly.offset);
        let done = if prompt.is_empty() { Ok(()) } else { take(self, prompt, &line) };
        self.settle(done, &line).map(|()| true)
    }

    fn obey(&mut self, command: Command, prompt: Prompt<'_>) -> Done {
        match command {
            Command::Assemble(at) => self.assemble(self.code_address(at, prompt)?),
            Command::Compare(range, other) => self.compare(
                self.range(&range, Reg16::DS, 0, prompt)?,
                self.address(&other, Reg16::DS, prompt)?,
            ),
            Command::Dump(range) => self
                .dump(range.map(|range| self.range(&range, Reg16::DS, 0x80, prompt)).transpose()?),
            Command::Enter(at, list) => self.enter(
                self.address(&at, Reg16::DS, prompt)?,
                &prompt.bytes_of(&list)?,
                list.is_empty(),
            ),
            Command::Fill(range, list) => {
                let (start, len) = self.range(&range, Reg16::DS, 0, prompt)?;
                self.enter(start, &prompt.pattern_of(&list, len)?, false)
            }
            Command::Go(start, stops) => {
                let stops = stops
                    .iter()
                    .map(|stop| self.address(stop, Reg16::CS, prompt))
                    .collect::<Result<Vec<_>, _>>()?;
                self.go(self.code_address(start, prompt)?, &stops)
            }
            Command::Hex(x, y) => {
                let (x, y) = (prompt.word_of(&x)?, prompt.word_of(&y)?);
                Ok(self.console.say(format_args!(
                    "{:04X}  {:04X}",
                    x.wrapping_add(y),
                    x.wrapping_sub(y)
                ))?)
            }
            Command::Input(port) => {
                let byte = self.pc.read_port(prompt.word_of(&port)?);
                Ok(self.console.say(format_args!("{byte:02X}"))?)
            }
            Command::Load(at) => self.load(self.code_address(at, prompt)?),
            Command::Move(range, to) => {
                let (from, len) = self.range(&range, Reg16::DS, 0, prompt)?;
                self.enter(
                    self.address(&to, Reg16::DS, prompt)?,
                    &self.pc.cpu().read_bytes(from, len),
                    false,
                )
            }
            Command::Name(text) => self.name(&text),
            Command::Output(port, byte) => {
                self.pc.write_port(prompt.word_of(&port)?, prompt.byte_of(&byte)?);
                Ok(())
            }
            Command::Proceed(start, count) => self.trace(
                self.code_address(start, prompt)?,
                count.map(|count| prompt.word_of(&count)).transpose()?,
                true,
            ),
            Command::Trace(start, count) => self.trace(
                self.code_address(start, prompt)?,
                count.map(|count| prompt.word_of(&count)).transpose()?,
                false,
            ),
            Command::Registers => Ok(self.show_registers()?),
            Command::Register(name, value) => {
                self.register(name, value.map(|value| prompt.word_of(&value)).transpose()?)
            }
            Command::Flags(codes) => self.flags(&codes),
            Command::Search(range, list) => {
                self.search(self.range(&range, Reg16::DS, 0, prompt)?, &prompt.bytes_of(&list)?)
            }
            Command::Unassemble(range) => self.unassemble(
                range.map(|range| self.range(&range, Reg16::CS, 0x20, prompt)).transpose()?,
            ),
            Command::Write(at) => self.write(self.code_address(at, prompt)?),
            Command::Help => Ok(self.console.say(HELP)?),
            Command::Quit => Ok(()),
        }
    }

    fn segment(
        &self,
        segment: Option<&Segment>,
        default: Reg16,
        prompt: Prompt<'_>,
    ) -> Result<u16, Failure> {
        Ok(match segment {
            Some(Segment::Value(value)) => prompt.word_of(value)?,
            Some(Segment::Register(name)) => {
                self.pc.cpu().word(super::registers::named(name).unwrap_or(default))
            }
            None => self.pc.cpu().word(default),
        })
    }

    fn address(
        &self,
        at: &assembler::Address,
        default: Reg16,
        prompt: Prompt<'_>,
    ) -> Result<Address, Failure> {
        Ok(Address::new(
            self.segment(at.segment.as_ref(), default, prompt)?,
            prompt.word_of(&at.offset)?,
        ))
    }

    fn code_address(
        &self,
        at: Option<assembler::Address>,
        prompt: Prompt<'_>,
    ) -> Result<Option<Address>, Failure> {
        at.map(|at| self.address(&at, Reg16::CS, prompt)).transpose()
    }

    fn range(
        &self,
        range: &Range,
        segment: Reg16,
        default_len: u32,
        prompt: Prompt<'_>,
    ) -> Result<(Address, usize), Failure> {
        let (offset, len) = prompt.range_of(range, default_len)?;
        Ok((
            Address::new(self.segment(range.start.segment.as_ref(), segment, prompt)?, offset),
            len as usize,
        ))
    }
}

fn is_unknown_register(line: &str) -> bool {
    let name = line.trim().strip_prefix(['r', 'R']).map(str::trim);
    name.is_some_and(|name| {
        name.len() == 2 && name.bytes().all(|letter| letter.is_ascii_alphabetic())
    })
}
