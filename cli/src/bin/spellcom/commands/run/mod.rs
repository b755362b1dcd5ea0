//! `spellcom run`: one COM program, from loading it to its exit status.

mod screenshot;
mod stop;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use spellcom_emulator::cpu::Model;
use spellcom_emulator::pc::{Config, Drive, Keys, MAX_PROGRAM_SIZE, Pc, cp437};

use crate::terminal::Session;
use crate::{files, messages};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that is drive C:; nothing outside it can be reached
    #[arg(long, default_value = ".")]
    dir: PathBuf,

    /// Stop with status 124 after this many steps, 0 for never [default: 5000000000, or never on a terminal]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,

    /// The processor
    #[arg(long, default_value = "80186")]
    cpu: Chip,

    /// Type text and named keys, such as 'yes<Enter><Up*3><Wait*500><Esc>'
    #[arg(long, allow_hyphen_values = true)]
    keys: Option<Keys>,

    /// Save the last screen that was not blank
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,

    /// The COM file, and then its arguments
    #[arg(required = true, trailing_var_arg = true, value_names = ["PROGRAM", "ARGS"], num_args = 1..)]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Chip {
    #[value(name = "8088")]
    I8088,
    #[value(name = "80186")]
    I80186,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let outcome = load(&args).and_then(|pc| execute(pc, &args));
    // Any lower status could be the program's own errorlevel.
    Ok(outcome.unwrap_or_else(|error| {
        messages::failure(&error);
        ExitCode::from(stop::CANNOT_GO_ON)
    }))
}

fn load(args: &Args) -> Result<Pc> {
    let model = match args.cpu {
        Chip::I8088 => Model::I8088,
        Chip::I80186 => Model::I80186,
    };
    let drive = Drive::open(&args.dir)
        .with_context(|| format!("cannot use {} as drive C:", args.dir.display()))?;
    let mut pc = Pc::new(Config { model, drive: Some(drive), ..Config::default() });
    let path = Path::new(&args.command[0]);
    let name = path.file_name().unwrap_or_default();
    pc.load(&name.to_string_lossy(), &program(args)?, &tail(&args.command[1..])?)
        .with_context(|| format!("cannot run {}", path.display()))?;
    if let Some(keys) = &args.keys {
        pc.type_keys(keys);
    }
    Ok(pc)
}

/// The program's bytes: from the path as given or, failing that, from drive C:.
fn program(args: &Args) -> Result<Vec<u8>> {
    let path = Path::new(&args.command[0]);
    files::read(path, MAX_PROGRAM_SIZE)
        .or_else(|error| files::read(&args.dir.join(path), MAX_PROGRAM_SIZE).or(Err(error)))
}

/// The command tail: each argument after a space, in code page 437.
fn tail(arguments: &[OsString]) -> Result<Vec<u8>> {
    let text: String = arguments.iter().map(|word| format!(" {}", word.display())).collect();
    let byte = |character| {
        cp437::byte(character)
            .ok_or_else(|| anyhow!("{character:?} in the arguments is not in code page 437"))
    };
    text.chars().map(byte).collect()
}

fn execute(mut pc: Pc, args: &Args) -> Result<ExitCode> {
    let ending = Session::new().run(&mut pc, args.max_steps);
    let status = stop::report(&pc, ending);
    if let Some(path) = &args.screenshot {
        files::write(path, &screenshot::png(&pc.last_screen())?)?;
    }
    Ok(ExitCode::from(status))
}
