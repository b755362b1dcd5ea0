//! Any lines typed at the DEBUG prompt come to an end without a panic.

#![no_main]

use std::io;

use spellcom::Dialect;
use spellcom::assembler::{Diagnostic, Sources};
use spellcom::debug::{Console, Debugger};
use spellcom::emulator::pc::{Config, Host, Pc, Stop, Stream};

/// Types its lines, and hangs up once it has been told enough.
struct Typist<'a> {
    lines: std::str::Lines<'a>,
    patience: usize,
}

impl Console for Typist<'_> {
    fn ask(&mut self, _: &str) -> io::Result<Option<String>> {
        Ok(self.lines.next().map(String::from))
    }

    fn say(&mut self, line: std::fmt::Arguments<'_>) -> io::Result<()> {
        self.patience = self
            .patience
            .checked_sub(line.to_string().len() + 1)
            .ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(())
    }

    fn explain(&mut self, _: Diagnostic, _: Option<&Sources>) -> io::Result<()> {
        Ok(())
    }

    fn run(&mut self, pc: &mut Pc) -> io::Result<Option<Stop>> {
        Ok(Some(pc.run(self, 2000)))
    }
}

impl Host for Typist<'_> {
    fn is_console(&self, _: Stream) -> bool {
        false
    }

    fn peek(&mut self) -> io::Result<&[u8]> {
        Ok(&[])
    }

    fn consume(&mut self, _: usize) {}

    fn write(&mut self, _: Stream, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn show(&mut self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut typist = Typist { lines: text.lines(), patience: 20_000 };
    let _ = Debugger::new(Pc::new(Config::default()), &mut typist, Dialect::Classic).converse();
});
