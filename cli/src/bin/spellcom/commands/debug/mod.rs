//! `spellcom debug`: DEBUG itself, on the assembler's grammar and the emulator's machine.

mod console;
mod display;
mod execute;
mod memory;
mod registers;
mod session;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use spellcom::assembler::{MAX_SOURCE_BYTES, Prompt, Script, Source};
use spellcom::emulator::cpu::{Flags, Reg16};

use self::console::Console;
use self::session::Session;
use crate::guest::{self, Guest, MachineOptions};
use crate::{files, listings};

/// Where Microsoft's DEBUG leaves the stack when it has loaded no program.
const EMPTY_STACK: u16 = 0xFFEE;

#[derive(clap::Args)]
pub struct Args {
    /// Take the commands from a script, in any form that `build` takes
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,

    #[command(flatten)]
    machine: MachineOptions,

    #[command(flatten)]
    options: listings::Options,

    /// A file or a listing to load, and then its arguments
    #[arg(trailing_var_arg = true, value_names = ["PROGRAM", "ARGS"], num_args = 1..)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut session = start(&args)?;
    session.converse()?;
    Ok(if session.has_failed && !session.console.is_interactive() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn script(path: &Path) -> Result<Script> {
    let source = Source::new(path.display().to_string(), files::read(path, MAX_SOURCE_BYTES)?);
    Script::new(source).map_err(|error| anyhow!(error.message))
}

fn start(args: &Args) -> Result<Session> {
    let (mut pc, drive) = (args.machine.machine(false)?, &args.machine.dir);
    let path = args.command.first().map(Path::new);
    // As in DEBUG, a file that is not there yet is the name to write to.
    let existing = path.filter(|path| path.exists() || drive.join(path).exists());
    let guest = existing.map(|path| Guest::read(path, drive, &args.options)).transpose()?;
    let program = guest.as_ref().and_then(|guest| guest.program);
    let tail = guest::tail(args.command.get(1..).unwrap_or_default())?;
    pc.set_tail(&tail)?;

    let cpu = pc.cpu_mut();
    for register in [Reg16::AX, Reg16::BX, Reg16::CX, Reg16::DX, Reg16::BP, Reg16::SI, Reg16::DI] {
        cpu.set_word(register, 0);
    }
    cpu.set_flags(Flags::IF);
    if guest.is_none() {
        cpu.set_word(Reg16::SP, EMPTY_STACK);
    }
    let (start, dialect) = (cpu.position(), args.options.dialect.dialect.unwrap_or_default());
    let mut session = Session {
        pc,
        console: Console::new(args.script.as_deref().map(script).transpose()?)?,
        prompt: program.map_or(Prompt::new(dialect), |program| program.assembly().prompt()),
        program,
        max_steps: args.machine.max_steps,
        file: guest
            .as_ref()
            .map(|guest| guest.name.clone())
            .or(path.map(|path| path.display().to_string()))
            .or(args.script.as_deref().map(spellcom::com_name)),
        given: guest,
        next_assembly: start,
        next_dump: start,
        next_listing: start,
        has_failed: false,
    };
    if session.given.is_some() {
        let origin = program
            .and_then(|program| program.assembly().files().last())
            .map_or(start.offset, |file| file.start);
        session
            .load(Some(start.add(origin.wrapping_sub(start.offset))))
            .ok()
            .context("the file does not fit in memory")?;
    } else if path.is_some() {
        session.console.say("File not found")?;
    }
    Ok(session)
}
