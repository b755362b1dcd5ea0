//! What can go wrong.

use std::fmt;
use std::path::PathBuf;

use spellcom_emulator::pc::{KeysError, LoadError};

use crate::report::{Format, Report, printable};

/// Why a listing could not be built, or a routine could not be called to its end.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("cannot read {}: {cause}", printable(&path.to_string_lossy()))]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The listing has errors.
    #[error("{}", .0.render(Format::Plain).trim_end())]
    Build(Report),
    /// A call, a test or a run went wrong, or was described wrongly.
    #[error("{}", .0.render(Format::Plain).trim_end())]
    Run(Report),
    /// DOS would not load the program or its arguments.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The keys to type are not written as `--keys` takes them.
    #[error(transparent)]
    Keys(#[from] KeysError),
}

/// The same as `Display`, so that a failed `#[test]` shows the source line.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
