//! `spellcom disasm`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use spellcom::assembler::{MAX_PROGRAM_BYTES, disassemble};

use crate::files;
use crate::listings::DialectOption;

#[derive(clap::Args)]
pub struct Args {
    /// The COM file; - is standard input
    program: PathBuf,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,

    #[command(flatten)]
    dialect: DialectOption,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (bytes, name) = (files::read(&args.program, MAX_PROGRAM_BYTES)?, args.program.display());
    ensure!(!bytes.is_empty(), "{name} is empty");
    ensure!(
        bytes.len() <= MAX_PROGRAM_BYTES,
        "{name} is over 65,280 bytes, which is the most that a COM file can hold"
    );
    let is_itself = args
        .output
        .canonicalize()
        .is_ok_and(|output| args.program.canonicalize().is_ok_and(|program| program == output));
    ensure!(
        !is_itself,
        "{name} will not be overwritten by its own listing; name another file with -o"
    );
    files::write(
        &args.output,
        disassemble(&bytes, args.dialect.dialect.unwrap_or_default()).as_bytes(),
    )?;
    Ok(ExitCode::SUCCESS)
}
