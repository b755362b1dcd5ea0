//! What can go wrong.

use std::fmt;
use std::path::PathBuf;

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
}

/// The same as `Display`, so that a failed `#[test]` shows the source line.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
