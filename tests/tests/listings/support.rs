//! Finding and building listings, running the files that they make, and drawing random cases.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use spellcom::emulator::cpu::{Address, Model};
use spellcom::emulator::pc::{Buffers, Config, PSP_SEGMENT, Pc, Stop};
use spellcom::{Machine, Program};
use tempfile::TempDir;

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A path in the reference data, which lies beside the repository.
pub fn shared(path: &str) -> PathBuf {
    project("../shared").join(path)
}

/// Builds a listing in the repository, which must give no warning.
pub fn build(path: &str) -> Result<Program> {
    let program = spellcom::build(project(path))?;
    ensure!(program.warnings().diagnostics().is_empty(), "{path} builds with warnings");
    Ok(program)
}

/// The path of each listing directly in a folder of the repository.
pub fn listings_in(folder: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(project(folder))? {
        paths.push(format!("{folder}/{}", entry?.file_name().to_string_lossy()));
    }
    paths.retain(|path| path.ends_with(".dbg"));
    paths.sort();
    ensure!(!paths.is_empty(), "no listings in {folder}");
    Ok(paths)
}

/// `count` values from `strategy`, the same on every run.
pub fn cases<S: Strategy>(count: usize, strategy: S) -> impl Iterator<Item = S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |_| strategy.new_tree(&mut runner).expect("no filters").current())
}

/// The linear addresses of `len` bytes in the program's segment.
pub fn linear(offset: u16, len: usize) -> Range<u32> {
    let start = Address::new(PSP_SEGMENT, offset).linear();
    start..start + len as u32
}

/// Fails if the program has written outside `allowed` and the top of its stack.
#[track_caller]
pub fn assert_wrote_only(machine: &Machine<'_>, allowed: &[Range<u32>]) {
    let stack = linear(0xFFC0, 0x40);
    let mut written = machine.written();
    written.retain(|at| !allowed.iter().chain([&stack]).any(|range| range.contains(at)));
    assert!(written.is_empty(), "wrote to {written:05X?}");
}

/// A machine whose command tail is followed by letters, as an earlier command may leave there.
pub fn with_tail<'p>(program: &'p Program, arguments: &str) -> Result<Machine<'p>> {
    let mut machine = program.machine_with(arguments)?;
    let past_cr = 0x81 + " ".len() + arguments.len() + "\r".len();
    machine.write(past_cr as u16, &vec![b'J'; 0x100 - past_cr]);
    Ok(machine)
}

/// How a program ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Ending {
    pub errorlevel: u8,
    pub output: String,
}

/// A program that has been written to a temporary folder.
pub struct ComFile {
    folder: TempDir,
    name: String,
}

impl ComFile {
    pub fn new(program: &Program) -> Result<ComFile> {
        let file = ComFile { folder: TempDir::new()?, name: program.name() };
        std::fs::write(file.folder.path().join(&file.name), program.bytes())?;
        Ok(file)
    }

    /// Runs the file itself, with no help from its listing.
    pub fn run(&self, arguments: &str) -> Result<Ending> {
        let tail = if arguments.is_empty() { String::new() } else { format!(" {arguments}") };
        let mut pc = Pc::new(Config { model: Model::I8088, junk: true, ..Config::default() });
        pc.load(&self.name, &std::fs::read(self.folder.path().join(&self.name))?, tail.as_bytes())?;
        let mut host = Buffers::default();
        match pc.run(&mut host, spellcom::DEFAULT_MAX_STEPS) {
            Stop::Exit(errorlevel) => {
                Ok(Ending { errorlevel, output: String::from_utf8(host.output)? })
            }
            stop => bail!("{} {arguments}: {stop:?}", self.name),
        }
    }

    pub fn run_in_dosbox(&self, arguments: &str) -> Result<Ending> {
        let ran = Command::new(shared("dosbox-run"))
            .current_dir(self.folder.path())
            .args([&self.name, arguments])
            .output()
            .context("cannot start dosbox-run")?;
        ensure!(ran.stderr.is_empty(), "{}", String::from_utf8_lossy(&ran.stderr));
        let errorlevel = ran.status.code().context("dosbox-run was killed")?.try_into()?;
        Ok(Ending { errorlevel, output: String::from_utf8(ran.stdout)? })
    }
}
