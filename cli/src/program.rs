//! A listing that has been built.

use std::path::Path;

use spellcom_assembler::Assembly;

use crate::Error;
use crate::report::Report;

/// A program that built with no errors.
#[derive(Debug)]
pub struct Program {
    assembly: Assembly,
}

impl Program {
    pub(crate) fn new(assembly: Assembly) -> Result<Program, Error> {
        let program = Program { assembly };
        if program.assembly.has_errors() {
            Err(Error::Build(program.warnings()))
        } else {
            Ok(program)
        }
    }

    /// The file that it writes; the last one, if it writes several.
    pub fn bytes(&self) -> &[u8] {
        self.assembly.files().last().map_or(&[], |file| &file.bytes)
    }

    /// The name for a file that no `n` command names: the first listing's stem in capitals, with `.COM`.
    pub fn default_name(&self) -> String {
        let listing = self
            .assembly
            .sources()
            .iter()
            .next()
            .map(|source| source.name())
            .filter(|name| !name.ends_with('>'));
        let stem = listing.and_then(|name| Path::new(name).file_stem()?.to_str());
        format!("{}.COM", stem.unwrap_or("program").to_uppercase())
    }

    /// The value of a label or a `#define`, or of any expression.
    pub fn address(&self, name: &str) -> Option<u16> {
        self.assembly.prompt().with(name, 0).as_word().ok()
    }

    /// What the assembler had to say all the same.
    pub fn warnings(&self) -> Report {
        Report::new(self.assembly.sources(), self.assembly.diagnostics())
    }

    /// Its lines, names and memory.
    pub fn assembly(&self) -> &Assembly {
        &self.assembly
    }
}
