//! The options of every command that assembles.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use spellcom::assembler::MAX_SOURCE_BYTES;
use spellcom::{Build, Dialect, Program};

use crate::{files, messages};

pub const STANDARD_INPUT: &str = "<stdin>";

#[derive(clap::Args)]
pub struct DialectOption {
    /// The DEBUG whose encodings to use, for files with no ;@dialect line [default: classic]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Dialect::ALL.map(Dialect::name)).try_map(|name| name.parse::<Dialect>()))]
    pub dialect: Option<Dialect>,
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub dialect: DialectOption,

    /// A folder for #include to look in
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Listings {
    /// The listings of one program; - is standard input
    #[arg(required = true, value_name = "LISTING")]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub options: Options,
}

impl Options {
    pub fn prepare(&self, paths: &[PathBuf]) -> Result<Build> {
        let mut build = self.dialect.dialect.into_iter().fold(Build::new(), Build::dialect);
        build = self.include_dirs.iter().fold(build, Build::include_dir);
        paths.iter().try_fold(build, |build, path| match files::is_standard(path) {
            true => Ok(build.text(STANDARD_INPUT, files::read(path, MAX_SOURCE_BYTES)?)),
            false => Ok(build.file(path)),
        })
    }

    pub fn build(&self, paths: &[PathBuf]) -> Result<&'static Program> {
        finish(self.prepare(paths)?)
    }
}

pub fn finish(build: Build) -> Result<&'static Program> {
    Ok(keep(build.build()?))
}

/// Shows the warnings of a program, and never frees it: that would only take time.
pub fn keep(program: Program) -> &'static Program {
    messages::show(&program.warnings());
    Box::leak(Box::new(program))
}

impl Listings {
    pub fn build(&self) -> Result<&'static Program> {
        self.options.build(&self.paths)
    }
}
